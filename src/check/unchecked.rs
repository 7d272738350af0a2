//! What cannot be decided. It is no finding, and `-v` lists it.

use super::pairing::Pairing;
use super::roster::Member;
use crate::card::{Cards, Fault, FaultKind, Template};
use crate::diagnostic::wording::{count, quote};
use crate::manifest::structure::Version;
use crate::manifest::{Description, Path, Plugin};
use crate::rules::{Described, Tool};
use crate::source::Limit;

pub fn in_plugin(plugin: &Plugin) -> Vec<String> {
    let mut notes = Vec::new();
    for runtime in &plugin.runtimes.all {
        if let Description::Remote(url) = runtime.description {
            notes.push(format!("the remote OpenAPI file {}", quote(url)));
        }
    }
    match Version::of(plugin.root) {
        Version::Older => notes.push("its structure, since its version is older than v2.1".into()),
        Version::Newer => {
            notes.push("its unknown keys, since its version is newer than v2.4".into())
        }
        _ => {}
    }
    if plugin.domains.is_none() && plugin.functions.iter().any(|function| function.card.is_some()) {
        notes.push("the hosts in its cards, since no app manifest was found".into());
    }
    about(plugin, notes)
}

pub fn in_tool(tool: &Tool, described: &Described) -> Vec<String> {
    let (Some(plugin), Some(function)) = (tool.plugin, tool.function) else { return Vec::new() };
    let Some(semantics) = function.semantics else { return Vec::new() };
    let name = quote(function.name);
    let mut notes = Vec::new();
    for (key, _) in semantics.paths().filter(|(key, _)| *function.path(*key) == Path::Unknown) {
        notes.push(format!("`{key}` of {name}, which holds a placeholder"));
    }
    if !described.response.is_present() {
        notes.push(format!(
            "the paths of {name} against a schema, since none describes its response"
        ));
    }
    about(plugin, notes)
}

pub fn in_template(member: &Member, template: &Template) -> Vec<String> {
    let (Some(plugin), Some(name)) = (member.plugin, member.name) else { return Vec::new() };
    let calls = template.faults.iter().filter(|fault| is_not_evaluated(fault));
    let notes = calls.map(|call| {
        format!("the function {} in the card of {}", quote(call.written()), quote(name))
    });
    about(plugin, notes.collect())
}

pub fn in_cards(cards: &Cards, pairing: &Pairing) -> Vec<String> {
    let mut by_item = cards.by_item.iter().map(|card| &card.expansion.faults);
    let first_with_any = by_item.find(|faults| faults.iter().any(is_not_evaluated));
    let mut notes = Vec::new();
    for fault in first_with_any.into_iter().flatten().filter(|fault| is_not_evaluated(fault)) {
        let file = &fault.string.document.source().name;
        notes.push(format!("{file}: the value of {}", quote(fault.written())));
    }
    if cards.past_budget > 0 {
        let (file, rest) = (&pairing.reply.source.name, count(cards.past_budget, "card"));
        notes.push(format!("{file}: the last {rest}, since {}", Limit::AllCards.excess()));
    }
    notes
}

fn is_not_evaluated(fault: &Fault) -> bool {
    matches!(fault.kind, FaultKind::NotEvaluated)
}

fn about(plugin: &Plugin, notes: Vec<String>) -> Vec<String> {
    notes.into_iter().map(|note| format!("{}: {note}", plugin.name())).collect()
}
