//! The result of a check. It is built whole, and then only read.

use std::rc::Rc;

use super::findings::VerdictFault;
use super::{
    Approval, ApprovalTotals, CallRecord, GateTotals, Judgement, LinkTotals, Preview, Reason,
    Server, Verdict,
};
use crate::capture::Reply;
use crate::diagnostic::{Failure, Finding, Fix, Level};
use crate::resolve::Status;
use crate::rules::Rule;
use crate::source::{Refusal, Source};
use crate::suggest::ReplyKind;

#[derive(Default)]
pub struct Report<'r> {
    pub previews: Vec<Preview<'r>>,
    /// They come in the order of their files and places.
    pub diagnostics: Vec<Diagnostic>,
    /// There is one for each tool.
    pub judgements: Vec<Judgement>,
    /// There are none unless the gate is on.
    pub gate: Option<GateTotals>,
    pub approved: ApprovalTotals,
    /// There is one under `--approve`.
    pub approval: Option<Approval>,
    pub servers: &'r [Server],
    pub calls: Vec<CheckedCall<'r>>,
    /// What could not be checked, such as a recording of no function. The rest was checked.
    pub failures: Vec<Failure>,
    /// What could not be decided, a sentence each.
    pub unchecked: Vec<String>,
    /// Limits that one file passed, while the rest was checked.
    pub refusals: Vec<Refusal>,
    /// How many cards came after the budget for all cards was spent.
    pub cards_past_budget: usize,
    pub links: LinkTotals,
    /// Of these manifests, only what all versions share was checked.
    pub later_versions: Vec<String>,
    pub manifests: usize,
    /// Samples were asked for, whether or not any could be made.
    pub has_samples: bool,
    pub has_mcp_runtime: bool,
    /// Several plugins discover their tools, and nothing says whose the one list is.
    pub has_rival_servers: bool,
    /// Functions without a response.
    pub functions_linted: usize,
}

/// A call that citecheck made, with what the check made of its reply.
pub struct CheckedCall<'r> {
    pub record: &'r CallRecord,
    pub reply: &'r Reply<'r>,
    pub manifest: Option<Rc<Source>>,
    pub(super) is_of_an_uncited_tool: bool,
    pub kind: ReplyKind,
    /// The worst finding about this reply.
    pub fault: Option<VerdictFault>,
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

    /// The names of the manifest and the function that its fix changes.
    pub fn function_to_fix(&self) -> Option<(String, String)> {
        let fix = self.finding.fixes.fix.as_ref()?;
        let function = self.function.as_ref().or(fix.function.as_ref())?;
        Some((fix.source.name.clone(), function.clone()))
    }

    /// Whether it is a note that only repeats a verdict, which most formats leave out.
    pub fn is_quiet(&self) -> bool {
        self.rule.repeats_the_verdict && self.level == Level::Note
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
    /// Of those that are not clickable, the config says that these need no link.
    pub exempt: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub fixable: usize,
    /// These have no safe fix, and one suggestion that is the best.
    pub fixable_unsafely: usize,
}

impl Report<'_> {
    /// Whether a server was called.
    pub fn is_live(&self) -> bool {
        self.servers.iter().any(Server::is_called)
    }

    pub fn has_responses(&self) -> bool {
        self.judgements.iter().any(|judgement| judgement.facts.has_a_response())
    }

    pub fn has_an_error(&self) -> bool {
        self.diagnostics.iter().any(|found| found.level == Level::Error)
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
        for preview in self.responses() {
            for citation in &preview.citations {
                match citation.status {
                    Status::Clickable => totals.clickable += 1,
                    Status::Unlinked => totals.unlinked += 1,
                    Status::Skipped => totals.skipped += 1,
                }
                if citation.status != Status::Clickable && preview.is_exempt(citation) {
                    totals.exempt += 1;
                }
            }
        }
        for diagnostic in findings {
            match diagnostic.level {
                Level::Error => totals.errors += 1,
                Level::Warning => totals.warnings += 1,
                Level::Note | Level::Off => totals.notes += 1,
            }
            totals.fixable += usize::from(diagnostic.applicable_fix().is_some());
            let fixes = &diagnostic.finding.fixes;
            totals.fixable_unsafely +=
                usize::from(fixes.fix.is_none() && fixes.best().is_some_and(Fix::can_be_written));
        }
        totals
    }
}
