//! Which findings count, and at what level.

use std::collections::{HashMap, HashSet};

use super::Call;
use super::roster::Member;
use crate::diagnostic::Level;
use crate::rules::Rule;
use crate::source::Span;

#[derive(Default)]
pub struct Policy {
    /// The keys are names of rules.
    pub levels: HashMap<&'static str, Level>,
    pub ignores: Vec<Ignore>,
    pub calls: Vec<Call>,
    /// The config may speak of plugins that this run does not check.
    pub is_partial: bool,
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
    pub fn of(roster: &[Member<'a, '_>]) -> Self {
        let names = |is_wanted: fn(&Member) -> bool| {
            roster
                .iter()
                .filter(|member| is_wanted(member))
                .filter_map(|member| member.name)
                .collect()
        };
        Self {
            declared: names(|member| member.function.is_some()),
            answered: names(|member| !member.pairings.is_empty()),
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
