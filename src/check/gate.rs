//! The release gate: which functions pass, whether the run does, and the finding for each that fails.

use serde_json::json;

use super::facts::Facts;
use super::findings::VerdictFault;
use super::ignoring::Ignoring;
use super::{Policy, Reason, SkipReason, Verdict};
use crate::diagnostic::wording::{list, one_line, quote};
use crate::diagnostic::{Finding, Level};
use crate::rules::{Basis, Rule, RuleFindings, UNPROVED};
use crate::source::Span;

pub enum Gate {
    Passed,
    /// It holds the `reason` of each entry of `ignore` that lets the function through.
    Accepted(Vec<String>),
    Failed(Shortfall),
}

pub enum Shortfall {
    /// An error is reported, and names the cause.
    Error,
    /// This rule is reported on its plugin.
    Plugin(&'static Rule),
    /// The config does not ignore these rules, of which the reason names the worst.
    Unaccepted { reason: Reason, rules: Vec<&'static Rule> },
}

/// What the report says about a tool, after levels and ignores.
#[derive(Clone, Copy, Default)]
pub struct Reported {
    pub has_an_error: bool,
    /// A rule that is reported on its plugin, and fails the gate.
    pub on_its_plugin: Option<&'static Rule>,
}

impl Gate {
    pub(super) fn is_on(policy: &Policy) -> bool {
        policy.level_of(&UNPROVED) != Level::Off
    }

    /// The first line that applies decides. No line reads a guess.
    pub(super) fn of(facts: &Facts, reported: Reported, ignoring: &Ignoring) -> Self {
        // A recording does not stand in for a server that was surveyed.
        let observed = facts.surveyed.as_ref().unwrap_or(&facts.observed);
        let reason = Reason::of(facts, observed);
        let verdict = reason.verdict();

        if reported.has_an_error {
            return Self::Failed(Shortfall::Error);
        }
        if let Some(rule) = reported.on_its_plugin {
            return Self::Failed(Shortfall::Plugin(rule));
        }
        if verdict == Verdict::Proved {
            return Self::Passed;
        }
        if facts.no_source.is_some_and(|why| why.basis() == Basis::Declared) {
            return Self::Passed;
        }
        // To prove this function, a call would have to change data.
        if verdict == Verdict::Likely && facts.role.declared.changes_data() {
            return Self::Passed;
        }

        let faults: Vec<_> = observed.faults.iter().filter(|fault| fault.concerns(facts)).collect();
        let has_a_citation = observed.clickable > 0 && observed.inconclusive.is_none();
        let mut to_ignore: Vec<_> = faults.iter().map(|fault| fault.rule).collect();
        if !has_a_citation || to_ignore.is_empty() {
            to_ignore.push(&UNPROVED);
        }
        to_ignore.sort_by_key(|rule| rule.name);
        to_ignore.dedup();
        let entry_for = |rule| ignoring.take_by_name(rule, facts.key());
        let rules: Vec<_> =
            to_ignore.iter().copied().filter(|it| entry_for(it).is_none()).collect();
        if rules.is_empty() {
            let entries = to_ignore.into_iter().filter_map(entry_for);
            return Self::Accepted(entries.filter_map(|entry| entry.reason.clone()).collect());
        }
        let unaccepted = faults.into_iter().filter(|fault| rules.contains(&fault.rule));
        let reason = match VerdictFault::worst(unaccepted) {
            Some(fault) if facts.no_source.is_none() => Reason::Fault(fault.clone()),
            _ => reason,
        };
        Self::Failed(Shortfall::Unaccepted { reason, rules })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Accepted(_) => "accepted",
            Self::Failed(_) => "failed",
        }
    }

    /// A function with an error has no such finding, and neither has one whose server failed.
    pub(super) fn finding(
        &self,
        facts: &Facts,
        place: impl FnOnce() -> Option<Span>,
    ) -> Option<RuleFindings> {
        let (cause, help) = match self {
            Self::Passed | Self::Accepted(_) | Self::Failed(Shortfall::Error) => return None,
            Self::Failed(_) if facts.has_lost_its_server => return None,
            Self::Failed(Shortfall::Plugin(rule)) => (
                format!("its plugin has `{}`", rule.name),
                format!(
                    "fix that finding; if your build takes care of it, add `{}` to `ignore` in citecheck.json",
                    one_line(&json!({"rule": rule.name, "reason": "…"}))
                ),
            ),
            Self::Failed(Shortfall::Unaccepted { reason, rules }) => {
                (cause(facts, reason), help(facts, reason, rules))
            }
        };
        let tool = facts.name.as_ref().map_or("what the plugin discovers".to_owned(), quote);
        let finding =
            Finding::new(format!("{tool} does not pass the gate: {cause}"), place()?, help);
        Some((&UNPROVED, vec![finding.only_with_a_snippet_of_a_file()]))
    }
}

/// How the functions of a run did at the gate.
#[derive(Clone, Copy, Default)]
pub struct GateTotals {
    pub passed: usize,
    pub accepted: usize,
    pub failed: usize,
}

impl GateTotals {
    pub(super) fn of<'g>(gates: impl Iterator<Item = &'g Gate>) -> Self {
        let mut totals = Self::default();
        for gate in gates {
            match gate {
                Gate::Passed => totals.passed += 1,
                Gate::Accepted(_) => totals.accepted += 1,
                Gate::Failed(_) => totals.failed += 1,
            }
        }
        totals
    }

    /// Whether the run passes. `is_whole` says that everything could be checked.
    pub fn is_passed(self, errors: usize, is_whole: bool) -> bool {
        is_whole && errors == 0 && self.failed == 0 && self.passed + self.accepted > 0
    }
}

fn cause(facts: &Facts, reason: &Reason) -> String {
    let words = reason.in_words(facts.name.as_deref());
    let is_only_recorded =
        facts.has_a_response() && facts.surveyed.as_ref().is_some_and(|it| it.replies == 0);
    match (reason, &facts.not_called) {
        (Reason::NoSource(..), _) => {
            format!("only a guess says that it needs no citation ({words})")
        }
        (Reason::Fault(_), _) => words,
        (_, Some(why)) if is_only_recorded => {
            format!("it was not called, because {why}, and a recording does not prove a server")
        }
        (_, Some(why)) => format!("it was not called, because {why}"),
        _ => format!("its verdict is `{}` ({words})", reason.verdict().name()),
    }
}

fn help(facts: &Facts, reason: &Reason, rules: &[&'static Rule]) -> String {
    let Some(name) = &facts.name else {
        return "check it with its server, or with a list of its tools".to_owned();
    };
    let entry = |rule: &&Rule| json!({"rule": rule.name, "function": name, "reason": "…"});
    let entries = list(rules.iter().map(|rule| format!("`{}`", one_line(&entry(rule)))), "and");
    let to_accept = format!("add {entries} to `ignore` in citecheck.json");
    let to_list = format!("add `{}` to `uncited` in citecheck.json", json!(name));
    let may_change_data =
        matches!(facts.not_called, Some(SkipReason::MayChange | SkipReason::NotMarkedSafe));

    if let Reason::Fault(_) = reason {
        format!("fix that, and check a response again; to accept it, {to_accept}")
    } else if facts.seems_uncited && !facts.may_be_a_source {
        format!("if it needs no citation, {to_list}, as --init does")
    } else if facts.role.is_an_action() && reason.verdict() == Verdict::Likely {
        format!(
            "if a call would change data, so that only its schema can speak for it, {to_accept}"
        )
    } else if let Some(step) = &facts.step {
        format!("add {step} to get a response; if it needs no citation, {to_list}")
    } else if may_change_data || facts.role.is_an_action() {
        format!(
            "if it needs no citation, {to_list}; if it only reads, mark it as read-only, or give it an entry in `calls`"
        )
    } else {
        format!(
            "check a response that has results, for example from an entry of `calls`; if it needs no citation, {to_list}"
        )
    }
}
