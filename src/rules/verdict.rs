//! Rules about what is settled for a tool: that it is not a source, the gate, and the config's entries.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Level};
use crate::rules::{Check, NoSource, Rule, Sink, Tool, ToolSchema, UnusedEntry};

pub static NOTHING_TO_CITE: Rule = Rule {
    name: "nothing-to-cite",
    summary: "The function is not a source, so no citation is expected of it",
    explanation: "An action that returns a receipt has no page to link to, and a widget tool shows \
        its own interface. Such a function gets the verdict `uncited`, and this note in place of \
        the findings about missing citations. Only the JSON report and `-v` show the note. To \
        decide for yourself which functions need no citation, list them under `uncited` in \
        `citecheck.json`.",
    checks: &[Check::Tool(nothing_to_cite)],
    repeats_the_verdict: true,
    ..Rule::NOTE
};

fn nothing_to_cite(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let (Some(no_source), Some(name), Some(node)) = (tool.no_source, tool.name, tool.name_node)
    else {
        return;
    };
    let message = format!("{} has nothing to cite: {}", quote(name), no_source.reason());
    let help = match (no_source, tool.function) {
        (NoSource::Declared, _) => "if it should be cited, remove it from `uncited`",
        (_, Some(_)) => "if it should be cited, return a link for it as `url`, and map that",
        (_, None) => "if it should be cited, return a link for it as `url`",
    };
    sink.report(Finding::new(message, node.span(), help));
}

/// `check/gate.rs` holds the gate, and makes this rule's findings.
pub static UNPROVED: Rule = Rule {
    name: "unproved",
    summary: "A function does not pass the release gate",
    explanation: "A run without findings may still know nothing. The gate passes a function that is \
        `proved`, that the config lists under `uncited`, or that is hidden from the model. It also \
        passes one that is `likely` and is declared to change data, as a PUT is. A guess from a \
        name passes nothing. This rule reports every other function, unless it has an error already \
        or the config accepts it, and shows the entries to paste. It is off by default, and \
        `-D unproved` turns it on.",
    level: Level::Off,
    ..Rule::NOTE
};

pub static UNUSED_IGNORE: Rule = Rule {
    name: "unused-ignore",
    summary: "An entry of the config's `ignore` or `uncited` matches nothing",
    explanation: "The finding of this entry is gone, and the entry would hide a new one. Remove it from \
        `citecheck.json`, or correct the name of its function. An entry about replies is not reported \
        while its function has none.",
    checks: &[Check::UnusedEntry(unused)],
    ..Rule::WARNING
};

fn unused(UnusedEntry { key, span }: &UnusedEntry, sink: &mut Sink) {
    let message = format!("this `{key}` entry matches nothing");
    let help = "remove the entry, or correct the name in it";
    sink.report(Finding::new(message, (*span).clone(), help));
}
