//! Functions that their runtime does not have.

use crate::diagnostic::wording::{quote, quote_all};
use crate::diagnostic::{Finding, Level};
use crate::rules::{Check, Described, Rule, Sink, Tool};
use crate::source::placeholder;

pub static UNKNOWN_FUNCTION: Rule = Rule {
    name: "unknown-function",
    level: Level::Error,
    summary: "A function is no operation or pinned tool of its runtime",
    explanation: "A function's `name` must be an `operationId` of its OpenAPI file, or the name of \
        a tool of its MCP server. Otherwise its `response_semantics` apply to nothing. Correct the \
        name, also in `run_for_functions`.",
    checks: &[Check::Tool(unknown)],
};

fn unknown(tool: &Tool, described: &Described, sink: &mut Sink) {
    let (Some(function), Some(catalog)) = (tool.function, described.missing_from) else { return };
    if function.name.is_empty() || placeholder::is_in(function.name) {
        return;
    }
    let help = match catalog.nearest(function.name) {
        Some(meant) => format!("did you mean {}?", quote(meant)),
        None if catalog.entries.is_empty() => format!("give the {} this name there", catalog.noun),
        None => format!("use {}", quote_all(catalog.names(), "or")),
    };
    let message =
        format!("{} is no {} of {}", quote(function.name), catalog.noun, catalog.file_name);
    sink.report(Finding::new(message, function.name_node().span(), help));
}
