//! `response_semantics` in the wrong place.

use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Fix};
use crate::json::Node;
use crate::json::edit::{self, Content};
use crate::manifest::{Function, Misplaced, Plugin};
use crate::rules::{Check, Rule, Sink, Tool, fixes};

pub static MISPLACED_RESPONSE_SEMANTICS: Rule = Rule {
    name: "misplaced-response-semantics",
    summary: "`response_semantics` is not inside a function's `capabilities`",
    explanation: "Microsoft documents one place for it: \
        `functions[i].capabilities.response_semantics`. At the root, in the root's `capabilities`, \
        directly on a function or on a runtime, it is ignored. `--fix` moves it when only one \
        function can be meant and that one has none.",
    checks: &[Check::Plugin(check)],
    breaks: loses_its_mapping,
    ..Rule::ERROR
};

const TO_EACH_FUNCTION: &str = "give it to each function: \
    `\"functions\": [{\"name\": …, \"capabilities\": {\"response_semantics\": …}}]`";

fn loses_its_mapping(tool: &Tool) -> Option<&'static str> {
    let plugin = tool.plugin?;
    let is_for_a_discovered_tool = plugin.functions.is_empty() && !plugin.misplaced.is_empty();
    let is_its_own = tool.function.is_some_and(|function| function.has_misplaced_semantics);
    (is_its_own || is_for_a_discovered_tool)
        .then_some("`response_semantics` is in a place where Copilot ignores it")
}

fn check(plugin: &Plugin, sink: &mut Sink) {
    for misplaced in &plugin.misplaced {
        sink.report(finding(plugin, misplaced));
    }
}

fn finding(plugin: &Plugin, misplaced: &Misplaced) -> Finding {
    if let Some((key, list)) = misplaced.misspelt_functions(plugin.root) {
        let message = format!("every `response_semantics` under {} is ignored", quote(key));
        return Finding::new(message, list.key_span(), "did you mean `functions`?")
            .fixed_by(super::renaming(plugin.root, (key, list), "functions"));
    }
    let place = match misplaced.route[..] {
        [] => "at the root".to_owned(),
        ["capabilities"] => "in the plugin's own `capabilities`".to_owned(),
        ["functions"] if misplaced.function.is_some() => "directly on the function".to_owned(),
        ["runtimes"] => "on a runtime".to_owned(),
        _ => format!("under {}", quote(misplaced.route.join("."))),
    };
    let owner = owner(plugin, misplaced);
    let help = match owner {
        Some(owner) if owner.semantics.is_some() => {
            format!("remove it, or merge it into the one that {} has", quote(owner.name))
        }
        Some(owner) => format!("move it into the `capabilities` of {}", quote(owner.name)),
        None => TO_EACH_FUNCTION.to_owned(),
    };
    let fix = owner.and_then(|owner| {
        Some(Fix { function: Some(owner.name.to_owned()), ..relocation(owner, misplaced)? })
    });
    let message = format!("`response_semantics` is ignored {place}");
    Finding::new(message, misplaced.node.key_span(), help).fixed_by(fix)
}

/// The only function that can be meant.
fn owner<'p>(plugin: &'p Plugin, misplaced: &Misplaced) -> Option<&'p Function<'p>> {
    if let Some(index) = misplaced.function {
        return plugin.functions.get(index);
    }
    // So many are not a single block that has strayed, and finding each one's owner takes a search.
    const MOST_STRAYS: usize = 100;
    if plugin.misplaced.len() > MOST_STRAYS {
        return None;
    }
    let runtime = misplaced.runtime.and_then(|index| plugin.runtimes.all.get(index));
    let mut candidates = plugin
        .functions
        .iter()
        .filter(|function| runtime.is_none_or(|runtime| runtime.runs(function.name)));
    let first = candidates.next()?;
    candidates.next().is_none().then_some(first)
}

fn relocation(owner: &Function, misplaced: &Misplaced) -> Option<Fix> {
    if owner.semantics.is_some() || owner.misspelt_semantics().next().is_some() {
        return None;
    }
    if let ["functions", holder] = misplaced.route[..]
        && nearest(holder, ["capabilities"]).is_some()
    {
        return super::renaming(owner.node, (holder, owner.node.get(holder)?), "capabilities");
    }
    let title =
        format!("move `response_semantics` into the `capabilities` of {}", quote(owner.name));
    // Where it is the function's only member, nothing would be left to append to.
    if owner.node.children().map(Node::identity).eq([misplaced.node.identity()]) {
        return Some(edit::fix(title, owner.node, edit::wrap(misplaced.node, "capabilities")));
    }
    let arrival = fixes::adopt(owner, Content::Moved(misplaced.node))?;
    let departure = edit::remove(misplaced.node);
    (departure.range.end <= arrival.range.start || arrival.range.end <= departure.range.start)
        .then(|| edit::fix(title, owner.node, vec![departure, arrival]))
}
