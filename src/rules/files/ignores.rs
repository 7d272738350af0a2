//! The config's own faults.

use crate::diagnostic::Finding;
use crate::rules::{Check, Outcome, Rule, Sink};

pub static UNUSED_IGNORE: Rule = Rule {
    name: "unused-ignore",
    summary: "An entry of the config's `ignore` or `uncited` matches nothing",
    explanation: "The finding of this entry is gone, and the entry would hide a new one. Remove it from \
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
