//! Collects what the rules find, stage by stage.

use std::collections::HashMap;
use std::rc::Rc;

use super::catalogs::Catalogs;
use super::filter::FindingFilter;
use super::policy::Coverage;
use super::roster::Member;
use super::{Diagnostic, Judgement, Policy};
use crate::diagnostic::Finding;
use crate::manifest::Plugin;
use crate::rules::{Outcome, Rule, Stage};
use crate::source::Source;

/// What a finding is about.
#[derive(Clone, Default)]
pub struct Subject {
    pub manifest: Option<Rc<Source>>,
    pub function: Option<String>,
    /// It is the index in the roster.
    pub tool: Option<usize>,
}

impl Subject {
    pub fn plugin(plugin: &Plugin) -> Self {
        Self { manifest: Some(plugin.root.document.source().clone()), ..Self::default() }
    }

    pub fn tool(member: &Member) -> Self {
        let plugin = member.plugin.map(Self::plugin).unwrap_or_default();
        Self { function: member.name.map(str::to_owned), tool: Some(member.index), ..plugin }
    }
}

/// What one rule has found in one stage. A card that functions share has several subjects.
pub struct Batch {
    pub rule: &'static Rule,
    pub findings: Vec<Finding>,
    pub subjects: Vec<Subject>,
}

#[derive(Default)]
pub struct Findings {
    batches: Vec<Batch>,
    /// The rules that have fired, by the index of the tool.
    broken: HashMap<usize, Vec<&'static Rule>>,
}

impl Findings {
    /// Runs a stage, and gives what it has found.
    pub fn add(&mut self, stage: Stage, subjects: &[Subject]) -> Vec<&mut Finding> {
        let first_new = self.batches.len();
        for (rule, findings) in stage.run() {
            for tool in subjects.iter().filter_map(|subject| subject.tool) {
                let broken = self.broken.entry(tool).or_default();
                if !broken.contains(&rule) {
                    broken.push(rule);
                }
            }
            self.batches.push(Batch { rule, findings, subjects: subjects.to_vec() });
        }
        self.batches[first_new..].iter_mut().flat_map(|batch| &mut batch.findings).collect()
    }

    pub fn broken_by(&self, member: &Member) -> &[&'static Rule] {
        self.broken.get(&member.index).map_or(&[], Vec::as_slice)
    }

    /// Applies levels and ignores, and then runs the rules that depend on those.
    pub fn judge(
        mut self,
        policy: &Policy,
        roster: &[Member],
        judgements: &[Judgement],
        catalogs: &Catalogs,
    ) -> Vec<Diagnostic> {
        let mut filter = FindingFilter::new(policy, judgements);
        filter.sift(&mut self.batches);
        for (member, Judgement { verdict, reason, .. }) in roster.iter().zip(judgements) {
            if filter.is_gated(member, *verdict)
                && let Some(span) = &member.span(catalogs)
            {
                let unproved =
                    Outcome::Unproved { name: member.name, span, verdict: verdict.name(), reason };
                self.add(Stage::Outcome(&unproved), &[Subject::tool(member)]);
            }
        }
        filter.sift(&mut self.batches);
        let coverage = Coverage::of(roster);
        for ignore in policy.ignores.iter().filter(|ignore| !filter.ignoring.is_used(ignore)) {
            if coverage.can_judge(ignore, policy) {
                self.add(
                    Stage::Outcome(&Outcome::UnusedIgnore(&ignore.span)),
                    &[Subject::default()],
                );
            }
        }
        filter.sift(&mut self.batches);
        filter.into_diagnostics()
    }
}
