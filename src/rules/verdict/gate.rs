//! The release gate.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Level};
use crate::rules::{Check, Outcome, Rule, Sink};

pub static UNPROVED: Rule = Rule {
    name: "unproved",
    level: Level::Off,
    summary: "No response has proved a function",
    explanation: "A run without findings may still know nothing. This rule reports each function \
        whose verdict is neither `proved` nor `uncited`, unless it has an error already. It is off \
        by default: `-D unproved` makes it the gate for a release. An `ignore` entry for this rule \
        lets a function through that is not meant to be cited.",
    checks: &[Check::Outcome(check)],
};

fn check(outcome: &Outcome, sink: &mut Sink) {
    let Outcome::Unproved { name, span, verdict, reason } = *outcome else { return };
    let tool = name.map_or("what the plugin discovers".to_owned(), quote);
    let help = match verdict {
        "dead" | "suspect" => "mend that, and check a response again",
        _ => {
            "check a response that has results, from a call or a recording; if it is not meant to be \
            cited, `ignore` this rule for it in citecheck.json"
        }
    };
    let message = format!("{tool} is not proved: its verdict is `{verdict}` ({reason})");
    sink.report(Finding::new(message, span.clone(), help));
}
