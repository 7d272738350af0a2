//! The config's own faults.

use crate::diagnostic::Finding;
use crate::rules::{Check, Outcome, Rule, Sink};

pub static UNUSED_IGNORE: Rule = Rule {
    name: "unused-ignore",
    summary: "An entry of the config's `ignore` or `uncited` matches nothing",
    explanation: "An entry that has outlived its finding would hide the next one. Remove it from \
        `citecheck.json`, or correct the name of its function.",
    checks: &[Check::Outcome(check)],
    ..Rule::WARNING
};

fn check(outcome: &Outcome, sink: &mut Sink) {
    let Outcome::UnusedEntry { key, entry } = *outcome else { return };
    let message = format!("this `{key}` entry matches nothing");
    sink.report(Finding::new(
        message,
        entry.clone(),
        "remove the entry, or correct the name in it",
    ));
}
