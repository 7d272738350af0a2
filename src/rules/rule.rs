//! What a rule is.

use super::Check;
use crate::diagnostic::{Finding, Impact, Level};

pub struct Rule {
    pub name: &'static str,
    pub level: Level,
    /// One line, without a full stop.
    pub summary: &'static str,
    /// Markdown: why it matters, and what to do.
    pub explanation: &'static str,
    pub checks: &'static [Check],
    pub impact: Impact,
    /// It is about missing citations, so it is silent on a tool that is not a source.
    pub is_only_for_sources: bool,
}

impl Rule {
    /// Each rule is built on one of these three.
    pub(super) const NOTE: Self = Self {
        name: "",
        level: Level::Note,
        summary: "",
        explanation: "",
        checks: &[],
        impact: Impact::None,
        is_only_for_sources: false,
    };
    pub(super) const WARNING: Self = Self { level: Level::Warning, ..Self::NOTE };
    pub(super) const ERROR: Self = Self { level: Level::Error, impact: Impact::Dead, ..Self::NOTE };
    pub fn needs_a_response(&self) -> bool {
        self.checks.iter().all(|check| matches!(check, Check::Reply(_) | Check::Citations(_)))
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A rule that has fired, with its findings.
pub type Found = (&'static Rule, Vec<Finding>);
