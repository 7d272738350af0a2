//! What a rule is. The check knows rules only by these fields, and names none but the gate's own.

use super::{Check, Tool};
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
    /// For a rule that reports on a file or a plugin, this says how that fault breaks one tool.
    pub breaks: fn(&Tool) -> Option<&'static str>,
    pub precedence: Precedence,
    /// It is about missing citations, so it is silent on a tool that is not a source.
    pub is_only_for_sources: bool,
    /// It doubts the value of `url`, so no fix that writes such a `url` is safe.
    pub doubts_the_link: bool,
    /// No function of a plugin passes the gate while this is reported on the plugin.
    pub fails_the_gate: bool,
    /// In a folder's check, it stands in the place of its plugin's warnings and notes.
    pub replaces_lesser_findings: bool,
    /// Its note says what the verdict says already, so only JSON and `-v` show it.
    pub repeats_the_verdict: bool,
    /// It also checks `agentConnectors`, which stand in an app manifest and are no plugin manifest.
    pub covers_connectors: bool,
}

/// One cause is one error, so a finding is left out where its reply has an error of an earlier kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Cause,
    /// It says only that a reply is not what the config expects.
    Symptom,
    /// It says that citations differ from the approved ones. That comes and goes with the data.
    Comparison,
}

impl Rule {
    /// Each rule is built on one of these four.
    pub(super) const NOTE: Self = Self {
        name: "",
        level: Level::Note,
        summary: "",
        explanation: "",
        checks: &[],
        impact: Impact::None,
        breaks: |_| None,
        precedence: Precedence::Cause,
        is_only_for_sources: false,
        doubts_the_link: false,
        fails_the_gate: false,
        replaces_lesser_findings: false,
        repeats_the_verdict: false,
        covers_connectors: false,
    };
    pub(super) const WARNING: Self = Self { level: Level::Warning, ..Self::NOTE };
    pub(super) const DOUBTED_LINK: Self =
        Self { impact: Impact::Suspect, doubts_the_link: true, ..Self::WARNING };
    pub(super) const ERROR: Self = Self { level: Level::Error, impact: Impact::Dead, ..Self::NOTE };

    /// Whether a run without replies cannot tell if the rule would fire.
    pub fn is_about_replies(&self) -> bool {
        self.checks.iter().any(Check::is_about_replies)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A rule that has fired, with its findings.
pub type RuleFindings = (&'static Rule, Vec<Finding>);
