//! Which entries of the config's `ignore` were used, and which could have been.

use std::collections::{HashMap, HashSet};

use super::tool_replies::ToolReplies;
use super::{Ignore, Policy};
use crate::rules::Rule;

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
