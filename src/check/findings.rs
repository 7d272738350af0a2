//! Collects what the rules find, stage by stage.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use super::pairing::{Pairing, ReplyPosition};
use super::tool_replies::ToolReplies;
use super::{Diagnostic, ToolKey};
use crate::diagnostic::wording::without_name;
use crate::diagnostic::{Finding, Impact};
use crate::manifest::Plugin;
use crate::rules::{self, Rule, RuleFindings, Stage, Tool};
use crate::source::Source;

/// What a finding is about.
#[derive(Clone, Default)]
pub struct Subject {
    pub manifest: Option<Rc<Source>>,
    pub function: Option<String>,
    /// It is the index of the tool's judgement.
    pub tool: Option<usize>,
    pub reply: Option<ReplyPosition>,
    is_a_recording: bool,
}

impl Subject {
    pub fn plugin(plugin: &Plugin) -> Self {
        Self { manifest: Some(plugin.source().clone()), ..Self::default() }
    }

    pub fn tool(tool: &ToolReplies) -> Self {
        let plugin = tool.plugin.map(Self::plugin).unwrap_or_default();
        Self { function: tool.name.map(str::to_owned), tool: Some(tool.index), ..plugin }
    }

    /// A function that the project no longer has.
    pub fn function(name: &str) -> Self {
        Self { function: Some(name.to_owned()), ..Self::default() }
    }

    pub fn reply(tool: &ToolReplies, pairing: &Pairing) -> Self {
        let is_a_recording = pairing.response.is_recorded();
        Self { reply: Some(pairing.position), is_a_recording, ..Self::tool(tool) }
    }

    pub fn key(&self) -> ToolKey<'_> {
        ToolKey { manifest: self.manifest.as_deref(), name: self.function.as_deref() }
    }
}

/// What one rule has found in one stage. A card that functions share has several subjects.
pub struct Batch {
    pub rule: &'static Rule,
    pub findings: Vec<Finding>,
    pub subjects: Vec<Subject>,
}

impl Batch {
    /// Its findings at the default level of its rule, for the first subject.
    pub fn into_diagnostics(self) -> impl Iterator<Item = Diagnostic> {
        let Subject { manifest, function, .. } =
            self.subjects.into_iter().next().unwrap_or_default();
        let (rule, level) = (self.rule, self.rule.level);
        self.findings.into_iter().map(move |finding| Diagnostic {
            rule,
            level,
            function: function.clone(),
            manifest: manifest.clone(),
            finding,
        })
    }
}

/// What lowers a verdict, whatever the level of its rule is set to.
#[derive(Clone)]
pub struct VerdictFault {
    pub rule: &'static Rule,
    pub impact: Impact,
    pub site: FaultSite,
    cause: Rc<str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FaultSite {
    /// It is in the tool's own entry, its card, or a reply of today.
    Tool,
    Recording,
    /// It is in the plugin or in a file, and is reported there.
    Elsewhere,
}

impl VerdictFault {
    fn of((rule, findings): &RuleFindings) -> Option<Self> {
        let impact = |finding: &Finding| finding.impact.unwrap_or(rule.impact);
        let worst = findings.iter().min_by_key(|finding| Reverse(impact(finding)))?;
        let cause = worst.cause.as_ref().unwrap_or(&worst.message);
        (impact(worst) > Impact::None).then(|| Self {
            rule,
            impact: impact(worst),
            site: FaultSite::Tool,
            cause: cause.as_str().into(),
        })
    }

    /// The faults of its plugin and its files that break a tool.
    pub(super) fn around(tool: &Tool) -> impl Iterator<Item = Self> {
        rules::ALL.iter().filter_map(|&rule| {
            let cause = (rule.breaks)(tool)?.into();
            Some(Self { rule, impact: rule.impact, site: FaultSite::Elsewhere, cause })
        })
    }

    pub(super) fn worst<'f>(faults: impl IntoIterator<Item = &'f Self>) -> Option<&'f Self> {
        faults.into_iter().min_by_key(|Self { rule, impact, .. }| {
            let severity = (*impact, rule.replaces_lesser_findings, rule.level);
            (Reverse(severity), rule.precedence)
        })
    }

    pub(super) fn worst_among(found: &[RuleFindings]) -> Option<Self> {
        Self::worst(&found.iter().filter_map(Self::of).collect::<Vec<_>>()).cloned()
    }

    pub(super) fn in_words(&self, function: Option<&str>) -> String {
        format!("{} [{}]", without_name(&self.cause, function), self.rule.name)
    }
}

#[derive(Default)]
pub struct Findings {
    pub batches: Vec<Batch>,
    /// The keys are the indexes of tools.
    faults: HashMap<usize, Vec<VerdictFault>>,
}

impl Findings {
    pub fn add(&mut self, stage: Stage, subjects: &[Subject]) {
        self.add_found(rules::run(stage), subjects);
    }

    pub fn add_found(&mut self, all: Vec<RuleFindings>, subjects: &[Subject]) {
        for found in all {
            if let Some(fault) = VerdictFault::of(&found) {
                for subject in subjects {
                    let Some(tool) = subject.tool else { continue };
                    let site =
                        if subject.is_a_recording { FaultSite::Recording } else { fault.site };
                    self.faults
                        .entry(tool)
                        .or_default()
                        .push(VerdictFault { site, ..fault.clone() });
                }
            }
            let (rule, findings) = found;
            self.batches.push(Batch { rule, findings, subjects: subjects.to_vec() });
        }
    }

    pub fn take_faults_of(&mut self, tool: &ToolReplies) -> Vec<VerdictFault> {
        self.faults.remove(&tool.index).unwrap_or_default()
    }
}
