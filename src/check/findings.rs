//! Collects what the rules find, and turns it into diagnostics under the policy.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::catalogs::Catalogs;
use super::policy::{Coverage, Ignoring};
use super::roster::Member;
use super::{Diagnostic, Judgement, Policy, Verdict};
use crate::diagnostic::{Finding, Fix, Level};
use crate::manifest::Plugin;
use crate::rules::{self, Outcome, Rule, Stage};
use crate::source::Source;
use crate::suggest::Doubt;

/// What a finding is about.
#[derive(Clone, Default)]
pub struct Subject {
    manifest: Option<Rc<Source>>,
    function: Option<String>,
    /// It is the index in the roster.
    tool: Option<usize>,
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
struct Batch {
    rule: &'static Rule,
    findings: Vec<Finding>,
    subjects: Vec<Subject>,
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
        let mut sieve = Sieve::new(policy, judgements);
        sieve.sift(&mut self.batches);
        for (member, Judgement { verdict, reason, .. }) in roster.iter().zip(judgements) {
            if sieve.is_gated(member, *verdict)
                && let Some(span) = &member.span(catalogs)
            {
                let unproved =
                    Outcome::Unproved { name: member.name, span, verdict: verdict.name(), reason };
                self.add(Stage::Outcome(&unproved), &[Subject::tool(member)]);
            }
        }
        sieve.sift(&mut self.batches);
        let coverage = Coverage::of(roster);
        for ignore in policy.ignores.iter().filter(|ignore| !sieve.ignoring.is_used(ignore)) {
            if coverage.can_judge(ignore, policy) {
                self.add(
                    Stage::Outcome(&Outcome::UnusedIgnore(&ignore.span)),
                    &[Subject::default()],
                );
            }
        }
        sieve.sift(&mut self.batches);
        in_order(sieve.diagnostics)
    }
}

/// Keeps the findings that count.
struct Sieve<'p> {
    policy: &'p Policy,
    judgements: &'p [Judgement],
    ignoring: Ignoring,
    diagnostics: Vec<Diagnostic>,
    tools_with_an_error: HashSet<usize>,
}

impl<'p> Sieve<'p> {
    fn new(policy: &'p Policy, judgements: &'p [Judgement]) -> Self {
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

    fn sift(&mut self, batches: &mut Vec<Batch>) {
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

    /// Whether `unproved` has something to say of a tool. Finding its place is not free.
    fn is_gated(&self, member: &Member, verdict: Verdict) -> bool {
        let is_wanted =
            self.policy.level_of(&rules::UNPROVED) != Level::Off || !self.policy.ignores.is_empty();
        is_wanted && !verdict.passes_the_gate() && !self.tools_with_an_error.contains(&member.index)
    }
}

/// No cure changes what a build makes, and the help says where to make it instead.
fn keep_to_the_sources(finding: &mut Finding, manifest: Option<&Source>) {
    finding.cures.retain(|fix| fix.keeps_placeholders() && !fix.source.is_generated());
    let source = &finding.primary.span.source;
    if source.is_generated() || manifest.is_some_and(Source::is_generated) {
        finding.help +=
            "; TypeSpec writes `.generated`, so edit the `.tsp` sources and compile again";
    }
}

fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    doubt_rival_fixes(&mut diagnostics);
    diagnostics.sort_by(|left, right| left.identity().cmp(&right.identity()));
    // Results that share a fault say the same thing.
    diagnostics.dedup_by(|later, earlier| {
        let is_repeat = later.identity() == earlier.identity();
        if is_repeat && earlier.finding.cures.fix.is_none() && later.finding.cures.fix.is_some() {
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
