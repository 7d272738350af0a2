//! What cannot be decided. It is not a finding, and `-v` lists it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::inventory::{Inventory, Serves};
use super::pairing::Pairing;
use super::tool_replies::ToolReplies;
use crate::card::{CardFault, Cards, FaultKind, Template};
use crate::diagnostic::wording::{count, quote, quote_all};
use crate::json::Node;

use crate::manifest::{Description, Domains, Files, Path, Plugin, Use, Version};
use crate::resolve::{Citation, LinkAnswer, LinkAnswers};
use crate::rules::{Tool, ToolSchema};
use crate::source::{Limit, placeholder};

/// What `--check-links` could and could not judge.
#[derive(Default)]
pub struct LinkTotals {
    pub checked: usize,
    pub not_checked: usize,
    pub commonest_reason: Option<String>,
}

pub fn among_links(answers: &LinkAnswers) -> (Vec<String>, LinkTotals) {
    let (mut notes, mut reasons) = (Vec::new(), BTreeMap::<_, usize>::new());
    for (link, answer) in answers {
        if let LinkAnswer::NotChecked(why) = answer {
            notes.push(format!("the link {}, since {why}", quote(link)));
            *reasons.entry(why).or_default() += 1;
        }
    }
    notes.sort();
    let totals = LinkTotals {
        checked: answers.len() - notes.len(),
        not_checked: notes.len(),
        commonest_reason: reasons
            .into_iter()
            .max_by_key(|(_, count)| *count)
            .map(|(why, _)| why.clone()),
    };
    (notes, totals)
}

/// The manifests of a later version than citecheck knows.
pub fn later_versions(files: &Files) -> Vec<String> {
    let agents =
        files.agents.iter().filter(|agent| agent.minor().is_none()).map(|agent| &agent.manifest);
    let plugins = files
        .plugins
        .iter()
        .map(|plugin| &plugin.manifest)
        .filter(|it| Version::of(it.root()) == Version::Newer);
    agents.chain(plugins).map(|manifest| manifest.source().name.clone()).collect()
}

pub fn in_package(files: &Files) -> Vec<String> {
    let note =
        |name| format!("{name}: what is new in its version, which is later than citecheck knows");
    later_versions(files).into_iter().map(note).collect()
}

/// A server may have more tools than its plugin lists.
pub fn on_servers(inventory: &Inventory) -> Vec<String> {
    let mut notes = Vec::new();
    for (index, known) in inventory.current_servers() {
        let (Serves::Runtime(plugin, _), Some(catalog)) = (known.serves, &known.catalog) else {
            continue;
        };
        let unlisted: Vec<_> =
            catalog.names().filter(|name| inventory.place_on(index, name).is_none()).collect();
        if !unlisted.is_empty() {
            let names = quote_all(unlisted, "and");
            let note = format!("the server's {names}, which the plugin does not offer to Copilot");
            notes.extend(about(&inventory.plugins[plugin], vec![note]));
        }
    }
    notes
}

pub fn in_plugin(plugin: &Plugin) -> Vec<String> {
    let mut notes = Vec::new();
    let mut remote = HashSet::new();
    for runtime in &plugin.runtimes.all {
        if let Description::Remote(url) = runtime.description
            && remote.insert(url)
        {
            notes.push(format!("the remote OpenAPI file {}", quote(url)));
        }
    }
    if Version::of(plugin.root) == Version::Older {
        notes.push("its structure, since its version is older than v2.1".into());
    }
    if let Use::Unknown(why) = plugin.file.used {
        notes.push(format!("whether an agent uses it, since {why}"));
    }
    if plugin.domains.is_none() && plugin.functions.iter().any(|function| function.card.is_some()) {
        notes.push("the hosts in its cards, since no app manifest was found".into());
    }
    if plugin.file.is_of_connectors {
        notes.push(
            "whether Copilot cites the tools of `agentConnectors` by inference, which is assumed"
                .into(),
        );
    } else {
        notes.extend(behind_placeholders(plugin));
    }
    about(plugin, notes)
}

/// The paths of `response_semantics` are listed with their functions.
fn behind_placeholders(plugin: &Plugin) -> Vec<String> {
    let mut notes = Vec::new();
    let mut note = |holder: Node, whose: &str| {
        let mut keys = BTreeSet::new();
        holder.for_each_string("", &mut |key, _, text| {
            if placeholder::is_in(text) && !text.starts_with("$.") {
                keys.insert(key);
            }
        });
        if !keys.is_empty() {
            notes.push(format!("{} of {whose}, which holds a placeholder", quote_all(keys, "and")));
        }
    };
    note(plugin.root, "the manifest");
    let cards = plugin.functions.iter().filter_map(|function| function.card);
    let descriptions = plugin.runtimes.all.iter().filter_map(|runtime| match runtime.description {
        Description::OpenApi(root) => root.get("paths"),
        _ => None,
    });
    let mut seen = HashSet::from([plugin.name()]);
    for holder in cards.clone().chain(descriptions) {
        let name = &holder.document.source().name;
        if seen.insert(name) {
            note(holder, name);
        }
    }
    if plugin.domains.as_ref().is_some_and(Domains::has_a_placeholder) && cards.count() > 0 {
        notes.push("the hosts in its cards that a placeholder in `validDomains` may cover".into());
    }
    notes
}

pub fn in_tool(tool: &Tool, schema: &ToolSchema) -> Vec<String> {
    let (Some(plugin), Some(function)) = (tool.plugin, tool.function) else { return Vec::new() };
    let Some(semantics) = function.semantics else { return Vec::new() };
    let name = quote(function.name);
    let mut notes = Vec::new();
    for (key, _) in semantics.paths().filter(|(key, _)| *function.path(*key) == Path::Unknown) {
        notes.push(format!("`{key}` of {name}, which holds a placeholder"));
    }
    if !schema.response.is_present() {
        notes.push(format!(
            "the paths of {name} against a schema, since none describes its response"
        ));
    }
    about(plugin, notes)
}

pub fn in_template(tool: &ToolReplies, template: &Template) -> Vec<String> {
    let (Some(plugin), Some(name)) = (tool.plugin, tool.name) else { return Vec::new() };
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

/// A test server's replies do not show which host the real cards will have.
pub fn on_a_test_host(tool: &Tool, citations: &[Citation], cards: &Cards) -> Vec<String> {
    let (Some(plugin), Some(_)) = (tool.plugin, tool.domains()) else { return Vec::new() };
    let Some(host) = tool.test_host(citations) else { return Vec::new() };
    let mut addresses = cards.by_item.iter().flat_map(|card| &card.expansion.addresses);
    if !addresses.any(|address| address.host == host) {
        return Vec::new();
    }
    let note =
        format!("the host that its cards have in place of {} on the real server", quote(host));
    about(plugin, vec![note])
}

fn is_not_evaluated(fault: &CardFault) -> bool {
    matches!(fault.kind, FaultKind::NotEvaluated)
}

fn about(plugin: &Plugin, notes: Vec<String>) -> Vec<String> {
    notes.into_iter().map(|note| format!("{}: {note}", plugin.name())).collect()
}
