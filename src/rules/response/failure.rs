//! Captures that hold no answer from the tool.

use crate::capture::{Body, OtherMessage, message_in};
use crate::diagnostic::Finding;
use crate::diagnostic::wording::shorten;
use crate::rules::cause::Cause;
use crate::rules::{Check, ResolvedReply, Rule, Sink};
use crate::source::Span;

pub static TOOL_ERROR: Rule = Rule {
    name: "tool-error",
    summary: "The call failed: `isError`, a JSON-RPC error, an HTTP status from 400, or a body that is an error",
    explanation: "A failed call has nothing to cite, and proves nothing about the manifest. The finding quotes \
        the server's message. A body counts as an error where `data_path` finds no records in it, and it has the \
        form of RFC 9457, an `error` member, or a status from 400. Fix the call or the server, and capture \
        again.",
    checks: &[Check::Reply(tool_error), Check::Reply(error_body), Check::Reply(no_answer)],
    ..Rule::ERROR
};

fn tool_error(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::CallFailed) = resolved.cause else { return };
    let body = &resolved.reply.body;
    let (words, place) = (body.error_message(), body.error_node());
    sink.report(match body {
        Body::Mcp(result) => {
            failure("the tool reported an error", words, place.unwrap_or(result.node).span())
        }
        Body::RpcError(error) => {
            let code = error.get("code").map(|code| format!(" {}", code.value)).unwrap_or_default();
            let event = format!("the server answered with JSON-RPC error{}", shorten(&code, 20));
            failure(&event, words, place.unwrap_or(*error).span())
        }
        Body::HttpError(status, ..) => {
            let event = format!("the server answered with HTTP {}", status.code);
            failure(&event, words, status.span.clone()).without_snippet()
        }
        _ => return,
    });
}

fn error_body(resolved: &ResolvedReply, sink: &mut Sink) {
    if let Some(Cause::ErrorBody(body)) = resolved.cause {
        sink.report(failure(
            "the response is an error",
            Some(message_in(body)),
            body.span().first_line(),
        ));
    }
}

fn no_answer(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::NoAnswer(cause)) = resolved.cause else { return };
    let message = format!("the call failed: {}", shorten(cause.as_str().unwrap_or_default(), 400));
    let help = "make the call succeed; Copilot waits 45 s, as Microsoft documents";
    sink.report(Finding::new(message, cause.span(), help).without_snippet());
}

/// `words` are the server's own.
fn failure(event: &str, words: Option<String>, span: Span) -> Finding {
    let Some(words) = words else { return Finding::new(event, span, help(event, "")) };
    let message = format!("{event}: {}", shorten(&words, 200));
    Finding::new(message, span, help(event, &words))
}

fn help(event: &str, words: &str) -> &'static str {
    // A status inside the server's words is that of another service, which the server has called.
    let failure = format!("{event} {}", words.replace("HTTP 4", "")).to_lowercase();
    let known = [
        ("http 406", "send `Accept: application/json, text/event-stream`"),
        ("not acceptable", "send `Accept: application/json, text/event-stream`"),
        ("http 404", "check the address, which for an API includes its base path, such as `/api`"),
        ("http 401", "send a valid token, and check again"),
        (
            "http 403",
            "the server does not allow this call; give the account the permission, or the token the scope",
        ),
        (
            "session id",
            "call `initialize` first and send back its `Mcp-Session-Id`, \
            or capture with the MCP Inspector",
        ),
        (
            "invalid tools/call result",
            r#"return MCP blocks: `{content: [{type: "text", text: JSON.stringify(data)}]}`"#,
        ),
    ];
    known.into_iter().find(|(sign, _)| failure.contains(sign)).map_or(
        "fix the call or the server, and check again; the server's log may show the cause",
        |(_, help)| help,
    )
}

pub static NOT_A_TOOL_RESULT: Rule = Rule {
    name: "not-a-tool-result",
    summary: "The capture holds no tool result",
    explanation: "A handshake, a tool list, a request, a task or a request for input says nothing \
        about citations. Capture the final reply to a `tools/call`. A tool list can be given to \
        `--tools`.",
    checks: &[Check::Reply(not_a_tool_result)],
    ..Rule::ERROR
};

fn not_a_tool_result(resolved: &ResolvedReply, sink: &mut Sink) {
    const CALL: &str = "capture the reply to a `tools/call` request";
    let Some(Cause::NoResult(other, node)) = resolved.cause else { return };
    let (held, help) = match other {
        OtherMessage::Nothing => {
            ("an empty body", "capture a reply that has one; after a 3xx status, curl needs `-L`")
        }
        OtherMessage::Notification => {
            ("only notifications", "let the stream run until the result arrives")
        }
        OtherMessage::Reply => ("only replies to other methods", CALL),
        OtherMessage::Handshake => ("only a handshake", CALL),
        OtherMessage::Request => {
            ("a request without its reply", "capture what the server sends back")
        }
        OtherMessage::ToolList => (
            "a tool list",
            "capture the reply to a `tools/call` request, or give this list to `--tools`",
        ),
        OtherMessage::Task => ("a task", "wait for the task to complete, and capture its result"),
        OtherMessage::InputRequired => {
            ("an `input_required` result", "repeat the call with the input, and capture that reply")
        }
    };
    let span = node.map_or(resolved.reply.source.span(0..0), |node| node.span().first_line());
    let mut finding =
        Finding::new(format!("the capture holds {held}, not a tool result"), span, help);
    // The start may be an HTTP head, and a request may carry credentials.
    if matches!(other, OtherMessage::Nothing | OtherMessage::Request) {
        finding = finding.without_snippet();
    }
    sink.report(finding);
}
