//! From findings to diagnostics: levels, ignores, and the fixes that may be offered.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::facts::Facts;
use super::findings::{Batch, FaultSite, Subject};
use super::gate::Reported;
use super::ignoring::Ignoring;
use super::pairing::ReplyPosition;
use super::{Diagnostic, FixDoubts, Policy};
use crate::diagnostic::{Finding, Fix, Level};
use crate::manifest::Plugin;
use crate::rules::{Precedence, Rule, RuleFindings};
use crate::source::Source;
use crate::suggest::Doubt;

/// Keeps the findings that count.
pub struct FindingFilter<'p> {
    pub policy: &'p Policy,
    pub ignoring: Ignoring<'p>,
    diagnostics: Vec<Diagnostic>,
    /// The earliest kind of error on each reply of a tool. Without a reply, it is on the tool itself.
    errors: HashMap<(usize, Option<ReplyPosition>), Precedence>,
    tools_with_an_error: HashSet<usize>,
    rules_with_an_error: HashSet<&'static str>,
    /// The keys are the names of manifests.
    failing_plugins: HashMap<String, &'static Rule>,
}

impl<'p> FindingFilter<'p> {
    pub fn new(policy: &'p Policy) -> Self {
        Self {
            policy,
            ignoring: Ignoring::new(policy),
            diagnostics: Vec::new(),
            errors: HashMap::new(),
            tools_with_an_error: HashSet::new(),
            rules_with_an_error: HashSet::new(),
            failing_plugins: HashMap::new(),
        }
    }

    /// `facts` has an entry for each tool that a subject names.
    pub fn add(&mut self, mut batches: Vec<Batch>, facts: &[Facts]) {
        batches.sort_by_key(|batch| batch.rule.precedence);
        for Batch { rule, findings, mut subjects } in batches {
            subjects.retain(|subject| {
                let is_a_source = subject.tool.is_none_or(|tool| facts[tool].no_source.is_none());
                let applies = is_a_source || !rule.is_only_for_sources;
                applies
                    && !self.ignoring.silences(rule, subject.key())
                    && !self.has_an_error_before(rule.precedence, subject, facts)
            });
            self.add_as_it_is((rule, findings), &subjects);
        }
    }

    /// No entry of `ignore` silences these findings.
    pub fn add_as_it_is(&mut self, (rule, findings): RuleFindings, subjects: &[Subject]) {
        let level = self.policy.level_of(rule);
        let Some(Subject { manifest, function, .. }) = subjects.first() else { return };
        if level == Level::Off {
            return;
        }
        if level == Level::Error {
            self.rules_with_an_error.insert(rule.name);
            for subject in subjects {
                let Some(tool) = subject.tool else { continue };
                self.tools_with_an_error.insert(tool);
                self.errors.entry((tool, subject.reply)).or_insert(rule.precedence);
            }
        }
        if let Some(manifest) = manifest.as_ref().filter(|_| rule.fails_the_gate) {
            self.failing_plugins.insert(manifest.name.clone(), rule);
        }
        self.diagnostics.extend(findings.into_iter().map(|mut finding| {
            keep_to_the_sources(&mut finding, manifest.as_deref());
            let (function, manifest) = (function.clone(), manifest.clone());
            Diagnostic { rule, level, function, manifest, finding }
        }));
    }

    pub fn has_an_error_before(
        &self,
        precedence: Precedence,
        subject: &Subject,
        facts: &[Facts],
    ) -> bool {
        let Some(tool) = subject.tool.filter(|_| precedence > Precedence::Cause) else {
            return false;
        };
        let errors = [None, subject.reply].map(|reply| self.errors.get(&(tool, reply)));
        errors.into_iter().flatten().any(|earliest| *earliest < precedence)
            || self.has_an_error_elsewhere(&facts[tool])
    }

    fn has_an_error_elsewhere(&self, facts: &Facts) -> bool {
        let mut elsewhere =
            facts.observed.faults.iter().filter(|it| it.site == FaultSite::Elsewhere);
        elsewhere.any(|fault| self.rules_with_an_error.contains(fault.rule.name))
    }

    pub fn reported_on(&self, tool: usize, facts: &Facts) -> Reported {
        Reported {
            has_an_error: self.tools_with_an_error.contains(&tool)
                || self.has_an_error_elsewhere(facts),
            on_its_plugin: facts
                .manifest_name()
                .and_then(|it| self.failing_plugins.get(it))
                .copied(),
        }
    }

    pub fn has_an_error_in(&self, file: &Source) -> bool {
        let mut errors = self.diagnostics.iter().filter(|found| found.level == Level::Error);
        errors.any(|found| found.finding.primary.span.source.name == file.name)
    }

    /// The diagnostics, in the order of their files and places.
    pub fn finish(mut self, plugins: &[Plugin], doubts: &FixDoubts) -> Vec<Diagnostic> {
        drop_lesser_findings(&mut self.diagnostics, plugins);
        doubt_rival_fixes(&mut self.diagnostics);
        for diagnostic in &mut self.diagnostics {
            if let Some(reason) = doubts.reason_against(diagnostic) {
                diagnostic.finding.fixes.doubt(reason);
            }
        }
        in_order_and_once(self.diagnostics)
    }
}

/// In a folder, the lesser faults of a plugin that nothing calls are only noise.
fn drop_lesser_findings(diagnostics: &mut Vec<Diagnostic>, plugins: &[Plugin]) {
    let walked: HashSet<_> =
        plugins.iter().filter(|it| it.file.is_found_by_a_walk).map(Plugin::name).collect();
    let plugin_of = |found: &Diagnostic| walked.get(found.manifest.as_ref()?.name.as_str());
    let replacing = diagnostics.iter().filter(|found| found.rule.replaces_lesser_findings);
    let quiet: HashSet<_> = replacing.filter_map(plugin_of).collect();
    diagnostics.retain(|found| {
        let is_lesser = found.level < Level::Error && !found.rule.replaces_lesser_findings;
        !(is_lesser && plugin_of(found).is_some_and(|plugin| quiet.contains(plugin)))
    });
}

/// No fix changes what a build makes, and the help says where to make it instead.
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

/// Where two responses each prove a different value for one place, neither is the one fix.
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
