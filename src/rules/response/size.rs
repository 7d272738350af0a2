//! Responses with no items, with too many, or with too much text.

use crate::diagnostic::{Finding, Impact};
use crate::json::Node;
use crate::resolve::MOST_RESULTS;
use crate::rules::cause::Cause;
use crate::rules::faulty::place;
use crate::rules::{Check, ResolvedReply, Rule, Sink};

pub static EMPTY_RESULTS: Rule = Rule {
    name: "empty-results",
    summary: "The list is there and empty, so nothing was proved",
    explanation: "A response without hits is valid, but it tests none of the properties. \
        The link of a search's own wrapper proves nothing either, and neither do records that the \
        config lists under `uncited`. Capture a call that finds something. Beside a response that \
        proves the function, an empty one is not a finding.",
    checks: &[Check::Reply(empty)],
    is_only_for_sources: true,
    ..Rule::WARNING
};

fn empty(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::Empty { payload, list }) = resolved.cause else { return };
    let is_unexpected = resolved
        .expectation
        .is_some_and(|it| !it.expected.is_met_by(resolved.kind, resolved.resolution));
    if resolved.tool.has_a_proof || is_unexpected || resolved.missed_records().is_some() {
        return;
    }
    let name = payload.map_or("`content`".to_owned(), |payload| place(list, payload));
    let finding = if resolved.resolution.exempt.is_empty() {
        let state = if list.value.is_null() { "is null" } else { "is empty" };
        let message = "the response has no items, so nothing was proved";
        Finding::new(message, list.span(), "capture a call that finds something")
            .labelled(format!("{name} {state}"))
    } else {
        let message = "no item of the response needs a link, so nothing was proved";
        let help = "capture a call that finds a record with a page; if this function never returns one, \
            replace its entry in `uncited` with its name alone";
        Finding::new(message, list.span(), help)
            .labelled(format!("{name} has only records that the config lists under `uncited`"))
    };
    sink.report(finding);
}

pub static TOO_MANY_RESULTS: Rule = Rule {
    name: "too-many-results",
    summary: "The response has more than 25 items",
    explanation: "Microsoft documents a limit of 25 items for a plugin response, and does not say what happens \
        to the rest. Return the best 25, and offer paging.",
    checks: &[Check::Citations(too_many)],
    is_only_for_sources: true,
    ..Rule::WARNING
};

const MOST_BYTES: usize = 16 << 10;
const OVERSIZED_BYTES: usize = 10 * MOST_BYTES;

fn too_many(resolved: &ResolvedReply, sink: &mut Sink) {
    let resolution = resolved.resolution;
    let Some((_, first_extra)) = resolution.selection.items().nth(MOST_RESULTS) else { return };
    let items = resolution.citations.len() + resolution.exempt.len();
    let finding = Finding::new(
        format!("{items} items are more than the documented limit of {MOST_RESULTS}"),
        first_extra.span(),
        format!("return at most {MOST_RESULTS}, and offer paging"),
    );
    sink.report(finding.labelled(format!("item {}", MOST_RESULTS + 1)));
}

pub static LARGE_RESPONSE: Rule = Rule {
    name: "large-response",
    summary: "The response's text is over 16 KB, so later items may be cut off",
    explanation: "Microsoft documents a limit of 4,096 tokens for what a plugin gives the model, \
        which is about 16 KB of text, and says that the limit changes. An item that is cut off \
        cannot be cited. Put the best items first, and shorten or leave out long fields.",
    checks: &[Check::Citations(too_large)],
    ..Rule::NOTE
};

fn too_large(resolved: &ResolvedReply, sink: &mut Sink) {
    let bytes = resolved.reply.text_bytes();
    // Too many items are the likelier cause, and have their own finding.
    if bytes <= MOST_BYTES || bytes > OVERSIZED_BYTES || resolved.citations().len() > MOST_RESULTS {
        return;
    }
    let Some(span) = resolved.payloads.first().copied().map(Node::span) else { return };
    sink.report(Finding::new(
        format!(
            "the response has {} KB of text, so later items may be cut off",
            bytes.div_ceil(1024)
        ),
        span.first_line(),
        "put the best items first, and shorten or leave out long fields, to stay under about 16 KB",
    ));
}

pub static OVERSIZED_RESPONSE: Rule = Rule {
    name: "oversized-response",
    summary: "The response's text is over 160 KB, so the call may fail as a whole",
    explanation: "This is ten times the limit that Microsoft documents for what a plugin gives the \
        model. Plugin authors report that Copilot then drops the whole response, and cites nothing. \
        Return fewer items, and a snippet in place of each whole text.",
    checks: &[Check::Citations(oversized)],
    impact: Impact::Suspect,
    is_only_for_sources: true,
    ..Rule::WARNING
};

fn oversized(resolved: &ResolvedReply, sink: &mut Sink) {
    let bytes = resolved.reply.text_bytes();
    if bytes > OVERSIZED_BYTES {
        let message = format!(
            "the response has {} KB of text, so the call may fail as a whole",
            bytes.div_ceil(1024)
        );
        let help =
            "return fewer items, and shorten or leave out long fields, to stay under about 16 KB";
        sink.report(
            Finding::new(message, resolved.reply.source.span(0..0), help).without_snippet(),
        );
    }
}
