//! The config's own faults.

use crate::diagnostic::{Finding, Level};
use crate::rules::{Check, Outcome, Rule, Sink};

pub static UNUSED_IGNORE: Rule = Rule {
    name: "unused-ignore",
    level: Level::Warning,
    summary: "An entry of the config's `ignore` silenced nothing",
    explanation: "An entry that has outlived its finding would hide the next one. Remove it from \
        `citecheck.json`, or correct the name of its function.",
    checks: &[Check::Outcome(check)],
};

fn check(outcome: &Outcome, sink: &mut Sink) {
    let Outcome::UnusedIgnore(entry) = *outcome else { return };
    sink.report(Finding::new(
        "this `ignore` entry silenced nothing",
        entry.clone(),
        "remove the entry, or correct its rule or function",
    ));
}
