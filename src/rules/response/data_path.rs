//! A `data_path` that selects nothing.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::{quote, quote_all};
use crate::json::kind_of;
use crate::rules::cause::{Cause, Miss, Wrapper};
use crate::rules::faulty::place;
use crate::rules::{Check, ResolvedReply, Rule, Sink, advice};

pub static DATA_PATH_TARGETS_WRAPPER: Rule = Rule {
    name: "data-path-targets-wrapper",
    summary: "`data_path` addresses the MCP or JSON-RPC wrapper, not the payload",
    explanation: "Copilot unwraps each text block first, so `$` is the JSON inside `text`. A path \
        through `content`, `structuredContent` or JSON-RPC's `result` finds nothing there. Write \
        it from inside the text block. `--fix` writes the path that the response proves.",
    checks: &[Check::Reply(targets_wrapper)],
    ..Rule::ERROR
};

fn targets_wrapper(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::TargetsWrapper(miss, wrapper)) = &resolved.cause else { return };
    let wrapper = match wrapper {
        Wrapper::McpResult => "the MCP result",
        Wrapper::PythonResult => "the Python SDK's `structuredContent`",
        Wrapper::JsonRpc => "the JSON-RPC message",
    };
    let message = format!("`data_path` addresses {wrapper}, but `$` is the payload inside it");
    sink.report(
        finding(message, resolved, miss)
            .labelled("this wrapper is already gone")
            .also(miss.payload.span(), "`$` is this"),
    );
}

pub static DATA_PATH_NO_MATCH: Rule = Rule {
    name: "data-path-no-match",
    summary: "`data_path` selects nothing in the response",
    explanation: "With no items there are no citations. The finding marks the first step that \
        finds nothing, and names a path that works on this response. If a Python tool returns a \
        list, its path is `$`. `--fix` writes the path when no other \
        is as good.",
    checks: &[Check::Reply(no_match)],
    ..Rule::ERROR
};

fn no_match(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::NoMatch(miss)) = &resolved.cause else { return };
    let reached = match miss.reached.keys().next() {
        Some(_) => format!("has {}", quote_all(miss.reached.keys(), "and")),
        None => format!("is {}", kind_of(miss.reached.value)),
    };
    let message = format!("{} selects nothing in {}", quote(miss.path), resolved.reply.source.name);
    let label = format!("{} {reached}", place(miss.reached, miss.payload));
    sink.report(
        finding(message, resolved, miss)
            .labelled("nothing matches this")
            .also(miss.reached.key_span(), label),
    );
}

fn finding(message: String, resolved: &ResolvedReply, miss: &Miss) -> Finding {
    Finding::new(
        message,
        miss.written.span_within(miss.segment.range.clone()),
        help(resolved, miss),
    )
    .with_fixes(resolved.fixes(resolved.better_data_paths()))
}

fn help(resolved: &ResolvedReply, miss: &Miss) -> String {
    const PYTHON_LIST: &str = "the Python SDK sends a list as one block per item";
    let proposals = resolved.better_data_paths();
    let has_block_per_item = resolved.payloads.len() > 1
        && resolved.reply.tool_result().is_some()
        && proposals.best().is_none_or(|best| {
            best.mapping.data_path.valid().is_some_and(|path| path.segments().is_empty())
        });
    let wanted = quote(miss.path);
    let remaining = proposals.best().map(|best| advice::remaining_cause(resolved, best));
    let proofs = advice::proofs(proposals, resolved.tool.mapping).zip(remaining);
    match (proofs.map(|(proofs, remaining)| proofs + &remaining), has_block_per_item) {
        (Some(proofs), true) => {
            format!("{proofs}: {PYTHON_LIST}; or return `{{\"results\": items}}`")
        }
        (Some(proofs), false) => proofs,
        (None, true) => format!("{PYTHON_LIST}; make the server return its list at {wanted}"),
        (None, false) => {
            format!(
                "no other path fits the properties; make the server return its list at {wanted}"
            )
        }
    }
}
