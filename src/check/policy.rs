//! Which findings count, and at what level.

use std::collections::HashMap;

use serde_json::Value;

use crate::capture::CallName;
use crate::diagnostic::Level;
use crate::resolve::{LinkPattern, Wildcard};
use crate::rules::{Expectation, Expected, Rule};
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

/// An entry of the config's `calls`.
#[derive(Clone)]
pub struct Call {
    pub name: CallName,
    pub arguments: Value,
    pub expectation: Option<Expectation>,
    pub span: Span,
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
}
