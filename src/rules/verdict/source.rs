//! Tools that are not sources.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::rules::{Check, NoSource, Rule, Sink, Tool, ToolSchema};

pub static NOTHING_TO_CITE: Rule = Rule {
    name: "nothing-to-cite",
    summary: "The function is not a source, so no citation is expected of it",
    explanation: "An action that returns a receipt has no page to link to, and a widget tool shows \
        its own interface. Such a function gets the verdict `uncited`, and this note in place of \
        the findings about missing citations. Only the JSON report and `-v` show the note. To \
        decide for yourself which functions need no citation, list them under `uncited` in \
        `citecheck.json`.",
    checks: &[Check::Tool(check)],
    ..Rule::NOTE
};

fn check(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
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
