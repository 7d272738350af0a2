//! Calls whose answer is not what it should be, or not what it was.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::count;

use crate::rules::{
    CallEvent, Check, Expectation, Expected, Precedence, ResolvedReply, Rule, Sink,
};
use crate::suggest::ReplyKind;

pub static UNEXPECTED_RESULT: Rule = Rule {
    name: "unexpected-result",
    summary: "A call's `expect` is not met",
    explanation: "An entry of `calls` in `citecheck.json` can say what the call gives: the lowest \
        number of clickable citations, `\"empty\"` or `\"error\"`. That holds for the server's reply, and for \
        the recording of that call. A reply that is empty or an error as expected has no finding. \
        Where another error names the cause, this one is left out.",
    checks: &[Check::Reply(unexpected)],
    precedence: Precedence::Symptom,
    ..Rule::ERROR
};

fn unexpected(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Expectation { expected, span }) = resolved.expectation else { return };
    if expected.is_met_by(resolved.kind, resolved.resolution) {
        return;
    }
    let wanted = match expected {
        Expected::Citations(fewest) => format!("at least {}", count(*fewest, "clickable citation")),
        Expected::Empty => "no results".to_owned(),
        Expected::Error => "an error".to_owned(),
    };
    let has_only_exempt_items =
        resolved.resolution.citations.is_empty() && !resolved.resolution.exempt.is_empty();
    let given = match resolved.kind {
        _ if has_only_exempt_items => "only items that `uncited` names".to_owned(),
        ReplyKind::Cited => count(resolved.resolution.clickable(), "clickable citation"),
        kind => kind.in_words().to_owned(),
    };
    let message = format!("expected {wanted}, but {} has {given}", resolved.reply.source.name);
    let has_results = matches!(resolved.kind, ReplyKind::Cited | ReplyKind::Empty);
    let help = match expected {
        Expected::Citations(_) if has_only_exempt_items => {
            "if that is right, write `\"expect\": 0`"
        }
        // No other `expect` would make a failed call or a dead citation right.
        Expected::Citations(_) if !has_results => "fix the server or the mapping",
        _ => "fix the server or the mapping, or change `expect`",
    };
    sink.report(Finding::new(message, span.clone(), help));
}

pub static STALE_RECORDING: Rule = Rule {
    name: "stale-recording",
    summary: "The server now answers a recorded call in a way that changes its verdict or its fields",
    explanation: "A check of recordings says what the server once did. When citecheck calls the \
        server, the reply takes the place of its recording, and the two are compared. Other titles \
        or another number of items are not a change. Record the call again with `--record`.",
    checks: &[Check::Call(stale)],
    ..Rule::WARNING
};

fn stale(event: &CallEvent, sink: &mut Sink) {
    let CallEvent::StaleRecording { recording, change } = *event else { return };
    let message = format!("{} is out of date: {change}", recording.name);
    let help = "record the call again with `--record`, or remove the file";
    sink.report(Finding::new(message, recording.span(0..0), help).without_snippet());
}

pub static SLOW_RESPONSE: Rule = Rule {
    name: "slow-response",
    summary: "A call took more than two thirds of `--timeout`",
    explanation: "Microsoft documents that Copilot waits 45 seconds for a plugin, and advises a \
        margin of one third. A call that is this slow in a test may fail under load. Return fewer \
        results, or do less work for each.",
    checks: &[Check::Call(slow)],
    ..Rule::WARNING
};

fn slow(event: &CallEvent, sink: &mut Sink) {
    let CallEvent::Answered { reply, duration, timeout } = *event else { return };
    // A call that has timed out is an error.
    if duration * 3 > timeout * 2 && duration < timeout {
        let message = format!(
            "the call took more than two thirds of the {} s that it may take",
            timeout.as_secs_f64()
        );
        let help = "make the server answer sooner, since under load this call may time out";
        sink.report(Finding::new(message, reply.span(0..0), help).without_snippet());
    }
}
