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
    let Outcome::Unproved { name, span, verdict, reason, seems_uncited, has_an_unreachable_server } =
        *outcome
    else {
        return;
    };
    let tool = name.map_or("what the plugin discovers".to_owned(), quote);
    let help = match verdict {
        _ if has_an_unreachable_server => {
            "give the plugin an address that Copilot can reach; if the build puts one in, ignore `unreachable-server` in citecheck.json"
        }
        _ if seems_uncited => {
            "it seems to need no citation: if so, add it to `uncited` in citecheck.json, as --init does"
        }
        "dead" | "suspect" => "fix that, and check a response again",
        _ => {
            "check a response that has results, for example from an entry of `calls` in \
             citecheck.json; if it needs no citation, list it under `uncited` there"
        }
    };
    let message = format!("{tool} does not pass the gate: its verdict is `{verdict}` ({reason})");
    sink.report(Finding::new(message, span.clone(), help).only_with_a_snippet_of_a_file());
}
