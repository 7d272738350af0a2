//! Calls whose answer is not what it should be, or not what it was.

use crate::diagnostic::wording::count;
use crate::diagnostic::{Finding, Level};
use crate::json::Node;
use crate::resolve::RESULTS_ALIASES;
use crate::rules::cause::Cause;
use crate::rules::{Check, Outcome, ResolvedReply, Rule, Sink};
use crate::source::Span;

/// What the config says that a call gives.
#[derive(Clone)]
pub struct Expectation {
    pub expected: Expected,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    /// It holds the fewest clickable citations.
    Citations(usize),
    Empty,
    Error,
}

impl Expected {
    pub fn is_met_by(self, resolved: &ResolvedReply) -> bool {
        match (self, &resolved.cause) {
            (Self::Citations(fewest), _) => resolved.resolution.clickable() >= fewest,
            (Self::Error, cause) => matches!(cause, Some(Cause::CallFailed | Cause::ErrorBody(_))),
            // Many tools say in prose that they found nothing, or leave their list out.
            (
                Self::Empty,
                Some(Cause::Empty { .. } | Cause::NoMatch(_) | Cause::TextIsNoJson(_)),
            ) => {
                let best = resolved.better_data_paths().best();
                let mut texts =
                    resolved.reply.tool_result().into_iter().flat_map(|it| it.texts_without_json());
                best.is_none_or(|best| best.score.clickable == 0)
                    && !texts.any(|text| text.as_str().is_some_and(|text| text.contains("://")))
            }
            // Go and others write an empty list as `null`.
            (Self::Empty, _) => {
                let has_no_list = |payload: &Node| {
                    RESULTS_ALIASES
                        .iter()
                        .any(|it| payload.get(it).is_some_and(|list| list.value.is_null()))
                };
                resolved.resolution.clickable() == 0 && resolved.payloads.iter().any(has_no_list)
            }
        }
    }
}

pub static UNEXPECTED_RESULT: Rule = Rule {
    name: "unexpected-result",
    level: Level::Error,
    summary: "A call's `expect` is not met",
    explanation: "An entry of `calls` in `citecheck.json` can say what the call gives: the fewest \
        clickable citations, `\"empty\"` or `\"error\"`. That holds for the server's reply, and for \
        the recording of that call. A reply that is empty or an error as expected has no finding.",
    checks: &[Check::Reply(unexpected)],
};

fn unexpected(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Expectation { expected, span }) = resolved.expectation else { return };
    if expected.is_met_by(resolved) {
        return;
    }
    let wanted = match expected {
        Expected::Citations(fewest) => format!("at least {}", count(*fewest, "clickable citation")),
        Expected::Empty => "no results".to_owned(),
        Expected::Error => "an error".to_owned(),
    };
    let given = match (&resolved.cause, resolved.resolution.clickable()) {
        (Some(Cause::CallFailed | Cause::ErrorBody(_)), _) => "an error".to_owned(),
        (Some(Cause::NoAnswer(_)), _) => "no answer".to_owned(),
        (_, 0) if !resolved.citations().is_empty() => "only items without a link".to_owned(),
        (_, clickable) => count(clickable, "clickable citation"),
    };
    let message = format!("{} has {given}, and should have {wanted}", resolved.reply.source.name);
    sink.report(Finding::new(
        message,
        span.clone(),
        "mend the server or the mapping, or change `expect`",
    ));
}

pub static STALE_RECORDING: Rule = Rule {
    name: "stale-recording",
    level: Level::Warning,
    summary: "The server now answers a recorded call in a way that changes its verdict or its fields",
    explanation: "A check of recordings says what the server once did. When citecheck calls the \
        server, the reply takes the place of its recording, and the two are compared. Other titles \
        or another number of items are no change. Record the call again with `--record`.",
    checks: &[Check::Outcome(stale)],
};

fn stale(outcome: &Outcome, sink: &mut Sink) {
    let Outcome::StaleRecording { recording, change } = *outcome else { return };
    let message = format!("{} is out of date: {change}", recording.name);
    let help = "record the call again with `--record`, or remove the file";
    sink.report(Finding::new(message, recording.span(0..0), help).without_snippet());
}
