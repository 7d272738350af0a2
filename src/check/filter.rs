//! From findings to diagnostics: levels, ignores, and the fixes that may be offered.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::findings::{Batch, Findings, Subject};
use super::ignoring::{Coverage, Ignoring};
use super::inventory::Inventory;
use super::tool_replies::ToolReplies;
use super::{Diagnostic, Judgement, Policy, Verdict};
use crate::diagnostic::{Finding, Fix, Level};
use crate::rules::{self, Outcome, Rule, Stage};
use crate::source::Source;
use crate::suggest::Doubt;

/// Applies levels and ignores, and then runs the rules that depend on those.
pub fn diagnostics(
    mut findings: Findings,
    policy: &Policy,
    tools: &[ToolReplies],
    judgements: &[Judgement],
    inventory: &Inventory,
) -> Vec<Diagnostic> {
    let (ignoring, diagnostics, tools_with_an_error) =
        (Ignoring::new(policy), Vec::new(), HashSet::new());
    let mut filter =
        FindingFilter { policy, judgements, ignoring, diagnostics, tools_with_an_error };
    filter.keep_those_that_count(&mut findings.batches);
    // Finding the place of a tool is not free, so the gate runs only if something asks for it.
    let has_a_gate = policy.level_of(&rules::UNPROVED) != Level::Off || !policy.ignores.is_empty();
    for (tool, judgement) in tools.iter().zip(judgements).filter(|_| has_a_gate) {
        if !judgement.passes_the_gate
            && !filter.tools_with_an_error.contains(&tool.index)
            && let Some(span) = &tool.span(inventory)
        {
            let (verdict, reason) = (judgement.verdict.name(), &judgement.explanation());
            let unproved = Outcome::Unproved {
                name: tool.name,
                span,
                verdict,
                reason,
                is_faulty: judgement.is_faulty(),
                can_be_accepted: judgement.can_be_accepted(),
                seems_uncited: judgement.seems_uncited,
                has_an_unreachable_server: judgement.has_an_unreachable_server,
            };
            findings.add(Stage::Outcome(&unproved), &[Subject::tool(tool)]);
        }
    }
    filter.keep_those_that_count(&mut findings.batches);
    let coverage = Coverage::of(tools);
    let unused = policy.ignores.iter().filter(|ignore| !filter.ignoring.is_used(ignore));
    let ignores = unused
        .filter(|ignore| coverage.can_judge(ignore, policy))
        .map(|ignore| ("ignore", &ignore.span));
    let knows_every_tool = !policy.is_partial && inventory.is_complete();
    let uncited = policy.uncited.iter().flatten().filter(|entry| {
        knows_every_tool
            && !tools.iter().filter_map(|tool| tool.name).any(|name| entry.pattern.matches(name))
    });
    for (key, entry) in ignores.chain(uncited.map(|entry| ("uncited", &entry.span))) {
        findings.add(Stage::Outcome(&Outcome::UnusedEntry { key, entry }), &[Subject::default()]);
    }
    filter.keep_those_that_count(&mut findings.batches);
    if policy.reports(&rules::PLUGIN_NOT_USED) {
        quieten_unused_plugins(&mut filter.diagnostics, inventory);
    }
    doubt_rival_fixes(&mut filter.diagnostics);
    in_order_and_once(filter.diagnostics)
}

/// In a folder, the lesser faults of a plugin that nothing calls are only noise.
fn quieten_unused_plugins(diagnostics: &mut Vec<Diagnostic>, inventory: &Inventory) {
    let unused = inventory.plugins.iter().filter(|it| it.is_unused() && it.file.is_found_by_a_walk);
    let unused: HashSet<_> = unused.map(|plugin| plugin.name()).collect();
    diagnostics.retain(|found| {
        let is_of_one =
            found.manifest.as_ref().is_some_and(|manifest| unused.contains(manifest.name.as_str()));
        !is_of_one || found.level == Level::Error || found.rule == &rules::PLUGIN_NOT_USED
    });
}

/// Keeps the findings that count.
struct FindingFilter<'p> {
    policy: &'p Policy,
    judgements: &'p [Judgement],
    ignoring: Ignoring,
    diagnostics: Vec<Diagnostic>,
    tools_with_an_error: HashSet<usize>,
}

impl FindingFilter<'_> {
    fn keep_those_that_count(&mut self, batches: &mut Vec<Batch>) {
        for Batch { rule, findings, mut subjects } in batches.drain(..) {
            subjects.retain(|subject| {
                let is_no_source =
                    subject.tool.is_some_and(|it| self.judgements[it].verdict == Verdict::Uncited);
                let is_replaced = is_no_source && rule.is_only_for_sources;
                !is_replaced && !self.ignoring.silences(rule, subject.function.as_deref())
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
