//! From findings to diagnostics: levels, ignores, and the cures that may be offered.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::findings::{Batch, Subject};
use super::policy::Ignoring;
use super::roster::Member;
use super::{Diagnostic, Judgement, Policy, Verdict};
use crate::diagnostic::{Finding, Fix, Level};
use crate::rules::{self, Rule};
use crate::source::Source;
use crate::suggest::Doubt;

/// Keeps the findings that count.
pub struct FindingFilter<'p> {
    policy: &'p Policy,
    judgements: &'p [Judgement],
    pub ignoring: Ignoring,
    diagnostics: Vec<Diagnostic>,
    tools_with_an_error: HashSet<usize>,
}

impl<'p> FindingFilter<'p> {
    pub fn new(policy: &'p Policy, judgements: &'p [Judgement]) -> Self {
        let mut ignoring = Ignoring::new(policy);
        // An entry that a tool no longer needs, since it is known to be no source, is no mistake.
        for judgement in judgements.iter().filter(|it| it.verdict == Verdict::Uncited) {
            for rule in rules::FOR_SOURCES {
                ignoring.silences(rule, judgement.name.as_deref());
            }
        }
        Self {
            policy,
            judgements,
            ignoring,
            diagnostics: Vec::new(),
            tools_with_an_error: HashSet::new(),
        }
    }

    pub fn sift(&mut self, batches: &mut Vec<Batch>) {
        for Batch { rule, findings, mut subjects } in batches.drain(..) {
            subjects.retain(|subject| {
                let is_no_source =
                    subject.tool.is_some_and(|it| self.judgements[it].verdict == Verdict::Uncited);
                let is_replaced = is_no_source && rules::FOR_SOURCES.contains(&rule);
                !self.ignoring.silences(rule, subject.function.as_deref()) && !is_replaced
            });
            let level = self.policy.level_of(rule);
            let Some(Subject { manifest, function, .. }) = subjects.first() else { continue };
            if level == Level::Off {
                continue;
            }
            if level == Level::Error {
                self.tools_with_an_error.extend(subjects.iter().filter_map(|subject| subject.tool));
            }
            self.diagnostics.extend(findings.into_iter().map(|mut finding| {
                keep_to_the_sources(&mut finding, manifest.as_deref());
                let (function, manifest) = (function.clone(), manifest.clone());
                Diagnostic { rule, level, function, manifest, finding }
            }));
        }
    }

    pub fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        doubt_rival_fixes(&mut self.diagnostics);
        in_order_and_once(self.diagnostics)
    }

    /// Whether `unproved` has something to say of a tool. Finding its place is not free.
    pub fn is_gated(&self, member: &Member, verdict: Verdict) -> bool {
        let is_wanted =
            self.policy.level_of(&rules::UNPROVED) != Level::Off || !self.policy.ignores.is_empty();
        is_wanted && !verdict.passes_the_gate() && !self.tools_with_an_error.contains(&member.index)
    }
}

/// No cure changes what a build makes, and the help says where to make it instead.
fn keep_to_the_sources(finding: &mut Finding, manifest: Option<&Source>) {
    finding.fixes.retain(|fix| fix.keeps_placeholders() && !fix.source.is_generated());
    let source = &finding.primary.span.source;
    if source.is_generated() || manifest.is_some_and(Source::is_generated) {
        finding.help +=
            "; TypeSpec writes `.generated`, so edit the `.tsp` sources and compile again";
    }
}

fn in_order_and_once(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by(|left, right| left.identity().cmp(&right.identity()));
    // Results that share a fault say the same thing.
    diagnostics.dedup_by(|later, earlier| {
        let is_repeat = later.identity() == earlier.identity();
        if is_repeat && earlier.finding.fixes.fix.is_none() && later.finding.fixes.fix.is_some() {
            std::mem::swap(later, earlier);
        }
        is_repeat
    });
    diagnostics
}

/// Where two responses each prove a different value for one place, neither is the one cure.
fn doubt_rival_fixes(diagnostics: &mut [Diagnostic]) {
    let place = |rule: &'static Rule, fix: &Fix| {
        (rule.name, Rc::as_ptr(&fix.source), fix.edits.first().map(|edit| edit.range.start))
    };
    let mut titles_by_place: HashMap<_, HashSet<_>> = HashMap::new();
    for Diagnostic { rule, finding, .. } in diagnostics.iter() {
        if let Some(fix) = finding.fixes.best() {
            titles_by_place.entry(place(rule, fix)).or_default().insert(fix.title.clone());
        }
    }
    for Diagnostic { rule, finding, .. } in diagnostics {
        let fixes = &mut finding.fixes;
        if fixes.best().is_some_and(|fix| titles_by_place[&place(rule, fix)].len() > 1) {
            fixes.doubt(&Doubt::Tied.to_string());
            fixes.suggestions.iter_mut().for_each(|suggestion| suggestion.is_sole_best = false);
        }
    }
}
