//! Data that was turned into text once too often.

use crate::diagnostic::Finding;
use crate::rules::cause::Cause;
use crate::rules::faulty::place;
use crate::rules::{Check, ResolvedReply, Rule, Sink};

pub static DOUBLE_ENCODED: Rule = Rule {
    name: "double-encoded",
    summary: "Where the items should be, there is a string that holds JSON, or a second MCP result",
    explanation: "Microsoft documents one round of parsing. JSON that was serialised twice stays a \
        string. In the Python SDK, a tool that returns its own `{\"content\": […]}` has that \
        wrapped again. Return the data itself, serialised once.",
    checks: &[Check::Reply(second_result), Check::Reply(json_in_a_string)],
    is_only_for_sources: true,
    ..Rule::ERROR
};

fn second_result(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::SecondResult(result)) = resolved.cause else { return };
    sink.report(Finding::new(
        "the text block holds a second MCP result",
        result.get("content").unwrap_or(result).key_span(),
        "return the data itself, as in `return {\"results\": results}`; the SDK adds `content`",
    ));
}

fn json_in_a_string(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::JsonInAString { payload, string }) = resolved.cause else { return };
    let finding = Finding::new(
        "the data is JSON inside a string, which is not parsed again",
        string.span(),
        "serialise once: remove the inner `JSON.stringify` or `json.dumps`, or parse this string \
        before returning it",
    );
    sink.report(finding.labelled(format!("{} is a string", place(string, payload))));
}
