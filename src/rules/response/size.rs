//! Responses with no items, or with too many.

use crate::diagnostic::{Finding, Level};
use crate::rules::attempt::place;
use crate::rules::cause::Cause;
use crate::rules::{Attempt, Check, Rule, Sink};

pub static EMPTY_RESULTS: Rule = Rule {
    name: "empty-results",
    level: Level::Warning,
    summary: "The list is there and empty, so nothing was proved",
    explanation: "A response without hits is valid, but it exercises none of the properties. \
        Capture a call that finds something.",
    checks: &[Check::Reply(empty)],
};

fn empty(attempt: &Attempt, sink: &mut Sink) {
    let Some(Cause::Empty { payload, list }) = attempt.cause else { return };
    let name = payload.map_or("`content`".to_owned(), |payload| place(list, payload));
    let state = if list.value.is_null() { "null" } else { "empty" };
    let finding = Finding::new(
        "the response has no items, so nothing was proved",
        list.span(),
        "capture a call that finds something",
    );
    sink.report(finding.labelled(format!("{name} is {state}")));
}

pub static TOO_MANY_RESULTS: Rule = Rule {
    name: "too-many-results",
    level: Level::Warning,
    summary: "The response has more than 25 items",
    explanation: "Microsoft documents a limit of 25 items for a plugin response, and does not say \
        what becomes of the rest. Return the best 25, and offer paging.",
    checks: &[Check::Citations(too_many)],
};

fn too_many(attempt: &Attempt, sink: &mut Sink) {
    const MOST: usize = 25;
    let Some(first_extra) = attempt.citations().get(MOST) else { return };
    let items = attempt.citations().len();
    let finding = Finding::new(
        format!("{items} items are more than the documented limit of {MOST}"),
        first_extra.item.span(),
        format!("return at most {MOST}, and offer paging"),
    );
    sink.report(finding.labelled(format!("item {}", MOST + 1)));
}
