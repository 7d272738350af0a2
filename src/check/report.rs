//! The result of a check, which is all that an output format sees.

use std::rc::Rc;

use super::findings::Fault;
use super::{CallRecord, Judgement, NextCommand, Preview, Reason, Server, Verdict};
use crate::capture::Reply;
use crate::diagnostic::{Failure, Finding, Fix, Level};
use crate::resolve::Status;
use crate::rules::{Rule, UNPROVED};
use crate::source::{Refusal, Source};
use crate::suggest::ReplyKind;

#[derive(Default)]
pub struct Report<'r> {
    pub previews: Vec<Preview<'r>>,
    /// They come in the order of their files and places.
    pub diagnostics: Vec<Diagnostic>,
    /// These notes only repeat a verdict, so most formats leave them out.
    pub quiet_notes: Vec<Diagnostic>,
    pub servers: &'r [Server],
    pub calls: Vec<CheckedCall<'r>>,
    /// What could not be checked, such as a recording of no function. The rest was checked.
    pub failures: Vec<Failure>,
    /// There is one for each tool.
    pub judgements: Vec<Judgement>,
    pub next: Option<NextCommand>,
    /// What could not be decided, a sentence each.
    pub unchecked: Vec<String>,
    /// Limits that one file passed, while the rest was checked.
    pub refusals: Vec<Refusal>,
    /// How many cards came after the budget for all cards was spent.
    pub cards_past_budget: usize,
    /// What `--fix` has done.
    pub fixed: Vec<Diagnostic>,
    /// These count the links that `--check-links` could and could not judge.
    pub links_checked: usize,
    pub links_not_checked: usize,
    pub manifests: usize,
    pub has_an_unparsed_manifest: bool,
    pub has_mcp_runtime: bool,
    /// Several plugins discover their tools, and nothing says whose the one list is.
    pub has_rival_servers: bool,
    pub has_responses: bool,
    pub has_read_a_pipe: bool,
    /// A server was called.
    pub is_live: bool,
    /// Functions to which a response gave a clickable citation.
    pub functions_proved: usize,
    /// Functions without a response.
    pub functions_linted: usize,
}

/// A call that citecheck made, with what the check made of its reply.
pub struct CheckedCall<'r> {
    pub record: &'r CallRecord,
    pub reply: &'r Reply<'r>,

    pub(super) is_of_an_uncited_tool: bool,
    pub kind: ReplyKind,
    /// The worst finding about this reply.
    pub fault: Option<Fault>,
    /// The config says that it finds nothing or fails, and it does.
    pub is_as_expected: bool,
}

impl CheckedCall<'_> {
    /// What this reply alone says of its tool, if it gave no clickable citation.
    pub fn verdict(&self) -> Verdict {
        match &self.fault {
            _ if self.is_of_an_uncited_tool => Verdict::Uncited,
            Some(fault) => Reason::Fault(fault.clone()).verdict(),
            None => Verdict::Unknown,
        }
    }
}

#[derive(Clone)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub level: Level,
    pub function: Option<String>,
    /// The plugin manifest that it is about.
    pub manifest: Option<Rc<Source>>,
    pub finding: Finding,
}

impl Diagnostic {
    /// The fix, unless its file lies in a zip.
    pub fn applicable_fix(&self) -> Option<&Fix> {
        self.finding.fixes.fix.as_ref().filter(|fix| fix.can_be_written())
    }

    pub(super) fn identity(&self) -> (&str, usize, &str, &str) {
        let span = &self.finding.primary.span;
        (&span.source.name, span.range.start, self.rule.name, &self.finding.message)
    }
}

#[derive(Default)]
pub struct Totals {
    pub clickable: usize,
    pub unlinked: usize,
    pub skipped: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub fixable: usize,
    /// These have no safe fix, and one suggestion that is the best.
    pub fixable_unsafely: usize,
}

impl Report<'_> {
    pub fn show_quiet_notes(&mut self) {
        self.diagnostics.append(&mut self.quiet_notes);
        self.diagnostics.sort_by(|left, right| left.identity().cmp(&right.identity()));
    }

    /// Keeps what is about some functions, and the errors about whole files, which may be why they
    /// fail. `None` stands for a tool that nothing named.
    pub fn narrow_to(&mut self, functions: &[Option<String>]) {
        let is_it = |name: &Option<String>| functions.contains(name);
        self.previews.retain(|preview| is_it(&preview.function));
        self.judgements.retain(|judgement| is_it(&judgement.name));
        for findings in [&mut self.diagnostics, &mut self.quiet_notes] {
            findings.retain(|found| {
                is_it(&found.function) || found.function.is_none() && found.level == Level::Error
            });
        }
    }

    /// A server's failure is the cause of these, and their advice would lead away from it.
    pub fn drop_gate_findings_without_a_call(&mut self) {
        let uncalled = self.judgements.iter().filter(|it| it.lacks_a_server());
        let uncalled: Vec<_> = uncalled.map(|it| &it.name).collect();
        self.diagnostics
            .retain(|found| found.rule != &UNPROVED || !uncalled.contains(&&found.function));
    }

    /// The previews that are not samples.
    pub fn responses(&self) -> impl Iterator<Item = &Preview<'_>> {
        self.previews.iter().filter(|preview| !preview.is_sample)
    }

    pub fn count_of(&self, verdict: Verdict) -> usize {
        self.judgements.iter().filter(|judgement| judgement.verdict == verdict).count()
    }

    /// Of the findings, it counts those that are given.
    pub fn totals<'d>(&self, findings: impl IntoIterator<Item = &'d Diagnostic>) -> Totals {
        let mut totals = Totals::default();
        for citation in self.responses().flat_map(|preview| &preview.citations) {
            *match citation.status {
                Status::Clickable => &mut totals.clickable,
                Status::Unlinked => &mut totals.unlinked,
                Status::Skipped => &mut totals.skipped,
            } += 1;
        }
        for diagnostic in findings {
            *match diagnostic.level {
                Level::Error => &mut totals.errors,
                Level::Warning => &mut totals.warnings,
                Level::Note | Level::Off => &mut totals.notes,
            } += 1;
            totals.fixable += usize::from(diagnostic.applicable_fix().is_some());
            let fixes = &diagnostic.finding.fixes;
            totals.fixable_unsafely +=
                usize::from(fixes.fix.is_none() && fixes.best().is_some_and(Fix::can_be_written));
        }
        totals
    }
}
