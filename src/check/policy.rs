//! Which findings count, and at what level.

use std::collections::{HashMap, HashSet};

use super::findings::Fault;
use super::tool_replies::ToolReplies;
use super::{Call, Judgement, Reason};
use crate::diagnostic::Level;
use crate::resolve::{LinkPattern, Wildcard};
use crate::rules::{Expected, Role, Rule};
use crate::source::Span;

#[derive(Default)]
pub struct Policy {
    /// The keys are names of rules.
    pub levels: HashMap<&'static str, Level>,
    pub ignores: Vec<Ignore>,
    pub calls: Vec<Call>,
    /// With a list, even an empty one, nothing else is taken for a tool that needs no citation.
    pub uncited: Option<Vec<UncitedEntry>>,
    pub links: Vec<LinkPattern>,
    /// `--init` is about to add the links of the functions that are new to the config.
    pub learns_links: bool,
    /// The config may speak of plugins that this run does not check.
    pub is_partial: bool,
}

pub struct UncitedEntry {
    pub pattern: Wildcard,
    pub span: Span,
}

pub struct Ignore {
    pub rule: &'static Rule,
    /// Without one, the entry is for every function.
    pub function: Option<String>,
    pub span: Span,
}

impl Policy {
    pub fn level_of(&self, rule: &Rule) -> Level {
        self.levels.get(rule.name).copied().unwrap_or(rule.level)
    }

    pub fn declares_uncited(&self, name: &str) -> bool {
        self.uncited.iter().flatten().any(|entry| entry.pattern.matches(name))
    }

    /// The patterns that a function's links must match.
    pub(super) fn links_of(&self, name: Option<&str>) -> &[LinkPattern] {
        let is_new = || self.calls.iter().all(|call| Some(&*call.name.function) != name);
        if self.learns_links && is_new() { &[] } else { &self.links }
    }

    pub(super) fn expects_citations_of(&self, name: &str) -> bool {
        let expectations = self
            .calls
            .iter()
            .filter(|call| call.name.function == name)
            .flat_map(|call| &call.expectation);
        expectations.into_iter().any(|it| matches!(it.expected, Expected::Citations(1..)))
    }

    /// Whether a rule is on, and is not ignored for all functions.
    pub(super) fn reports(&self, rule: &Rule) -> bool {
        self.level_of(rule) != Level::Off
            && !self.ignores.iter().any(|it| it.rule == rule && it.function.is_none())
    }

    pub(super) fn ignores_by_name(&self, rule: &Rule, function: Option<&str>) -> bool {
        function.is_some()
            && self.ignores.iter().any(|it| it.rule == rule && it.function.as_deref() == function)
    }

    /// Whether the gate passes a function that is neither proved nor uncited.
    pub(super) fn lets_pass(&self, judgement: &Judgement, role: Role, faults: &[Fault]) -> bool {
        let is_ignored_by_name =
            |fault: &Fault| self.ignores_by_name(fault.rule, judgement.name.as_deref());
        match judgement.reason {
            // Proving an action would change data.
            Reason::Schema => role == Role::Action,
            Reason::Fault(_) => judgement.clickable > 0 && faults.iter().all(is_ignored_by_name),
            _ => false,
        }
    }
}

/// Whether each entry of `ignore` has silenced something, by its rule and function.
pub struct Ignoring(HashMap<(&'static str, Option<String>), bool>);

impl Ignoring {
    pub fn new(policy: &Policy) -> Self {
        let keys = policy.ignores.iter().map(|ignore| (ignore.rule.name, ignore.function.clone()));
        Self(keys.map(|key| (key, false)).collect())
    }

    pub fn silences(&mut self, rule: &'static Rule, function: Option<&str>) -> bool {
        let mut is_silenced = false;
        for function in [None, function.map(str::to_owned)] {
            if let Some(is_used) = self.0.get_mut(&(rule.name, function)) {
                (*is_used, is_silenced) = (true, true);
            }
        }
        is_silenced
    }

    pub fn is_used(&self, ignore: &Ignore) -> bool {
        self.0[&(ignore.rule.name, ignore.function.clone())]
    }
}

/// The functions that a run has seen, by name.
pub struct Coverage<'a> {
    declared: HashSet<&'a str>,
    answered: HashSet<&'a str>,
}

impl<'a> Coverage<'a> {
    pub fn of(tools: &[ToolReplies<'a, '_>]) -> Self {
        let names = |is_wanted: fn(&ToolReplies) -> bool| {
            tools.iter().filter(|tool| is_wanted(tool)).filter_map(|tool| tool.name).collect()
        };
        Self {
            declared: names(|tool| tool.function.is_some()),
            answered: names(|tool| !tool.pairings.is_empty()),
        }
    }

    /// An entry may be for another part of the project, or for a response that was left out.
    pub fn can_judge(&self, ignore: &Ignore, policy: &Policy) -> bool {
        match ignore.function.as_deref() {
            Some(name) if self.answered.contains(name) => true,
            Some(name) if self.declared.contains(name) => {
                self.answered.is_empty() || !ignore.rule.needs_a_response()
            }
            _ => !policy.is_partial,
        }
    }
}
