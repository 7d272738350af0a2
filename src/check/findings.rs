//! Collects what the rules find, and turns it into diagnostics under the policy.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::policy::{Coverage, Ignoring};
use super::roster::Member;
use super::{Diagnostic, Policy};
use crate::diagnostic::{Finding, Fix, Level};
use crate::manifest::Plugin;
use crate::rules::{Outcome, Rule, Stage};
use crate::source::Source;
use crate::suggest::Doubt;

/// What a finding is about.
#[derive(Clone, Default)]
pub struct Subject {
    manifest: Option<Rc<Source>>,
    function: Option<String>,
}

impl Subject {
    pub fn plugin(plugin: &Plugin) -> Self {
        Self { manifest: Some(plugin.root.document.source().clone()), ..Self::default() }
    }

    pub fn tool(member: &Member) -> Self {
        let plugin = member.plugin.map(Self::plugin).unwrap_or_default();
        Self { function: member.name.map(str::to_owned), ..plugin }
    }
}

/// What one rule has found in one stage. A card that functions share has several subjects.
struct Batch {
    rule: &'static Rule,
    findings: Vec<Finding>,
    subjects: Vec<Subject>,
}

#[derive(Default)]
pub struct Findings(Vec<Batch>);

impl Findings {
    pub fn add(&mut self, stage: Stage, subjects: &[Subject]) {
        for (rule, findings) in stage.run() {
            self.0.push(Batch { rule, findings, subjects: subjects.to_vec() });
        }
    }

    pub fn judge(mut self, policy: &Policy, coverage: &Coverage) -> Vec<Diagnostic> {
        let mut ignoring = Ignoring::new(policy);
        let mut diagnostics = self.apply(policy, &mut ignoring);
        for ignore in policy.ignores.iter().filter(|ignore| !ignoring.is_used(ignore)) {
            if coverage.can_judge(ignore, policy) {
                self.add(
                    Stage::Outcome(&Outcome::UnusedIgnore(&ignore.span)),
                    &[Subject::default()],
                );
            }
        }
        diagnostics.extend(self.apply(policy, &mut ignoring));
        doubt_rival_fixes(&mut diagnostics);
        diagnostics.sort_by(|left, right| left.identity().cmp(&right.identity()));
        // Results that share a fault say the same thing.
        diagnostics.dedup_by(|later, earlier| {
            let is_repeat = later.identity() == earlier.identity();
            if is_repeat && earlier.finding.cures.fix.is_none() && later.finding.cures.fix.is_some()
            {
                std::mem::swap(later, earlier);
            }
            is_repeat
        });
        diagnostics
    }

    /// Takes the batches, and gives those of their findings that count.
    fn apply(&mut self, policy: &Policy, ignoring: &mut Ignoring) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for Batch { rule, findings, mut subjects } in self.0.drain(..) {
            subjects.retain(|subject| !ignoring.silences(rule, subject.function.as_deref()));
            let level = policy.level_of(rule);
            let Some(Subject { manifest, function }) = subjects.first() else { continue };
            if level == Level::Off {
                continue;
            }
            diagnostics.extend(findings.into_iter().map(|finding| {
                let (function, manifest) = (function.clone(), manifest.clone());
                Diagnostic { rule, level, function, manifest, finding }
            }));
        }
        diagnostics
    }
}

/// Where two responses each prove a different value for one place, neither is the one cure.
fn doubt_rival_fixes(diagnostics: &mut [Diagnostic]) {
    let place = |rule: &'static Rule, fix: &Fix| {
        (rule.name, Rc::as_ptr(&fix.source), fix.edits.first().map(|edit| edit.range.start))
    };
    let mut titles_by_place: HashMap<_, HashSet<_>> = HashMap::new();
    for Diagnostic { rule, finding, .. } in diagnostics.iter() {
        if let Some(fix) = finding.cures.best() {
            titles_by_place.entry(place(rule, fix)).or_default().insert(fix.title.clone());
        }
    }
    for Diagnostic { rule, finding, .. } in diagnostics {
        let cures = &mut finding.cures;
        if cures.best().is_some_and(|fix| titles_by_place[&place(rule, fix)].len() > 1) {
            cures.doubt(&Doubt::Tied.to_string());
            cures.suggestions.iter_mut().for_each(|suggestion| suggestion.is_sole_best = false);
        }
    }
}
