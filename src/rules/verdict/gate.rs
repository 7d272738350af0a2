//! The release gate.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Level};
use crate::rules::{Check, Outcome, Rule, Sink};

pub static UNPROVED: Rule = Rule {
    name: "unproved",
    summary: "A function does not pass the release gate",
    explanation: "A run without findings may still know nothing. The gate passes a function that is \
        `proved` or `uncited`, and an action that is `likely`. It also passes a function that gave a \
        clickable citation, if the config ignores each of its faults for that function. This rule \
        reports every other function, unless it has an error already. It is off by default, and \
        `-D unproved` turns it on. List the functions that need no citation under `uncited` in \
        `citecheck.json`.",
    checks: &[Check::Outcome(check)],
    level: Level::Off,
    ..Rule::NOTE
};

fn check(outcome: &Outcome, sink: &mut Sink) {
    let Outcome::Unproved {
        name,
        span,
        verdict,
        reason,
        is_faulty,
        can_be_accepted,
        seems_uncited,
        has_an_unreachable_server,
    } = *outcome
    else {
        return;
    };
    let tool = name.map_or("what the plugin discovers".to_owned(), quote);
    let help = if has_an_unreachable_server {
        "give the plugin an address that Copilot can reach; if the build puts one in, ignore `unreachable-server` in citecheck.json"
    } else if seems_uncited {
        "it seems to need no citation: if so, add it to `uncited` in citecheck.json, as --init does"
    } else if can_be_accepted {
        "fix that, and check a response again; to accept it, add an entry with both this `function` and that `rule` to `ignore` in citecheck.json"
    } else if is_faulty {
        "fix that, and check a response again"
    } else {
        "check a response that has results, for example from an entry of `calls` in \
             citecheck.json; if it needs no citation, list it under `uncited` there"
    };
    let cause = if has_an_unreachable_server {
        "Copilot cannot reach its server [unreachable-server]".to_owned()
    } else {
        format!("its verdict is `{verdict}` ({reason})")
    };
    let message = format!("{tool} does not pass the gate: {cause}");
    sink.report(Finding::new(message, span.clone(), help).only_with_a_snippet_of_a_file());
}
