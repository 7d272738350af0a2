//! Collects what the rules find, stage by stage.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::tool_replies::ToolReplies;
use crate::diagnostic::{Finding, Impact, Level};
use crate::manifest::Plugin;
use crate::rules::{self, Found, Rule, Stage};
use crate::source::Source;

/// What a finding is about.
#[derive(Clone, Default)]
pub struct Subject {
    pub manifest: Option<Rc<Source>>,
    pub function: Option<String>,
    /// It is the index of the tool's judgement.
    pub tool: Option<usize>,
}

impl Subject {
    pub fn plugin(plugin: &Plugin) -> Self {
        Self { manifest: Some(plugin.root.document.source().clone()), ..Self::default() }
    }

    pub fn tool(tool: &ToolReplies) -> Self {
        let plugin = tool.plugin.map(Self::plugin).unwrap_or_default();
        Self { function: tool.name.map(str::to_owned), tool: Some(tool.index), ..plugin }
    }
}

/// What one rule has found in one stage. A card that functions share has several subjects.
pub struct Batch {
    pub rule: &'static Rule,
    pub findings: Vec<Finding>,
    pub subjects: Vec<Subject>,
}

/// A finding that lowers a verdict.
#[derive(Clone)]
pub struct Fault {
    pub rule: &'static Rule,
    pub impact: Impact,
    pub finding: Rc<Finding>,
}

impl Fault {
    fn of((rule, findings): &Found) -> Option<Self> {
        let impact = |finding: &Finding| finding.impact.unwrap_or(rule.impact);
        let worst = findings.iter().min_by_key(|finding| Reverse(impact(finding)))?;
        (impact(worst) > Impact::None).then(|| Self {
            rule,
            impact: impact(worst),
            finding: Rc::new(worst.clone()),
        })
    }

    pub(super) fn in_words(&self, function: Option<&str>) -> String {
        format!("{} [{}]", self.finding.cause_for(function), self.rule.name)
    }

    /// The worst fault has the lowest rank.
    pub(super) fn rank(&self) -> (Reverse<(Impact, Level)>, bool) {
        // An unmet `expect` is only a symptom where another rule names the cause.
        (Reverse((self.impact, self.rule.level)), self.rule == &rules::UNEXPECTED_RESULT)
    }
}

#[derive(Default)]
pub struct Findings {
    pub batches: Vec<Batch>,
    /// The keys are the indexes of tools.
    faults: HashMap<usize, Vec<Fault>>,
}

impl Findings {
    pub fn add(&mut self, stage: Stage, subjects: &[Subject]) {
        self.add_found(rules::run(stage), subjects);
    }

    pub fn add_found(&mut self, all: Vec<Found>, subjects: &[Subject]) {
        for found in all {
            if let Some(fault) = Fault::of(&found) {
                for tool in subjects.iter().filter_map(|subject| subject.tool) {
                    self.faults.entry(tool).or_default().push(fault.clone());
                }
            }
            self.batches.push(Batch {
                rule: found.0,
                findings: found.1,
                subjects: subjects.to_vec(),
            });
        }
    }

    /// The names of the plugins that a rule has fired on.
    pub fn plugins_with(&self, rule: &Rule) -> HashSet<String> {
        let subjects = self
            .batches
            .iter()
            .filter(|batch| batch.rule == rule)
            .flat_map(|batch| &batch.subjects);
        subjects.filter_map(|subject| Some(subject.manifest.as_ref()?.name.clone())).collect()
    }

    pub fn faults_of(&self, tool: &ToolReplies) -> &[Fault] {
        self.faults.get(&tool.index).map_or(&[], Vec::as_slice)
    }

    pub fn worst_of(found: &[Found]) -> Option<Fault> {
        found.iter().filter_map(Fault::of).min_by_key(Fault::rank)
    }
}
