//! The rows of the table of verdicts, which text and HTML share.

use super::escape::printable;
use crate::check::{Judgement, Reason, Report, SkipReason, Verdict};
use crate::diagnostic::grouped;
use crate::diagnostic::wording::{count, list, shorten};
use crate::suggest::ReplyKind;

/// Functions that share a verdict and a reason.
pub struct Row<'r> {
    pub verdict: Verdict,
    /// Each has its index among the report's judgements.
    pub functions: Vec<(usize, &'r Judgement)>,
    shared_reason: Option<&'static str>,
}

impl<'r> Row<'r> {
    /// The worst verdict comes first, and within it the row with the most functions.
    pub fn all(report: &'r Report) -> Vec<Self> {
        Self::grouped(report, |_| None)
    }

    /// Fewer rows: the tools that failed share one, as do those that need arguments.
    pub fn coarse(report: &'r Report) -> Vec<Self> {
        Self::grouped(report, |judgement| match (&judgement.reason, &judgement.not_called) {
            _ if judgement.verdict != Verdict::Unknown => None,
            (Reason::Inconclusive(kind, _), _) if kind.is_a_failure() => {
                Some("it returned an error on arguments that citecheck chose; -v quotes each")
            }
            (Reason::Inconclusive(ReplyKind::Empty, _), _) => Some("it returned no results"),
            (_, Some(SkipReason::NeedsArguments(_))) => {
                Some("not called, because it needs arguments; -v names them, and --arg gives them")
            }
            _ => None,
        })
    }

    fn grouped(
        report: &'r Report,
        shared_reason: fn(&Judgement) -> Option<&'static str>,
    ) -> Vec<Self> {
        let key = |(_, judgement): &(usize, &Judgement)| {
            let reason =
                || shared_reason(judgement).map_or_else(|| judgement.cause(), str::to_owned);
            (judgement.verdict.name(), (!has_nothing_to_add(judgement)).then(reason))
        };
        let row = |functions: Vec<(usize, &'r Judgement)>| {
            let (_, first) = functions[0];
            Self { verdict: first.verdict, functions, shared_reason: shared_reason(first) }
        };
        let mut rows: Vec<_> =
            grouped(report.judgements.iter().enumerate(), key).into_iter().map(row).collect();
        rows.sort_by_key(|row| (row.verdict, std::cmp::Reverse(row.functions.len())));
        rows
    }

    /// It is printable, and ends with the step that would settle all of its functions, if one would.
    pub fn reason(&self) -> String {
        let (_, first) = self.functions[0];
        if let Some(reason) = self
            .shared_reason
            .filter(|_| self.functions.iter().any(|(_, it)| it.cause() != first.cause()))
        {
            return reason.to_owned();
        }
        let judgements = || self.functions.iter().map(|(_, judgement)| *judgement);
        let reason = match first.reason {
            Reason::Citations(_) if has_nothing_to_add(first) => {
                let citations =
                    count(judgements().map(|it| it.clickable).sum(), "clickable citation");
                if self.functions.len() > 1 { citations + " in total" } else { citations }
            }
            Reason::NoSource(_, None) if judgements().any(|it| it.cause() != first.cause()) => {
                let mut kinds: Vec<_> = judgements()
                    .filter_map(|it| match it.reason {
                        Reason::NoSource(why, _) => Some(why.kind().to_owned()),
                        _ => None,
                    })
                    .collect();
                kinds.sort();
                kinds.dedup();
                format!("these are not sources: {}", list(kinds, "and"))
            }
            _ if judgements().all(|it| it.next_step() == first.next_step()) => first.explanation(),
            _ => first.cause(),
        };
        printable(&reason)
    }

    /// The functions of each plugin in turn.
    pub fn by_plugin(&self) -> impl Iterator<Item = &[(usize, &'r Judgement)]> {
        self.functions.chunk_by(|(_, left), (_, right)| left.manifest == right.manifest)
    }
}

/// All such functions of a verdict share one row.
fn has_nothing_to_add(judgement: &Judgement) -> bool {
    match judgement.reason {
        _ if judgement.has_an_unreachable_server => false,
        Reason::NoSource(_, None) => true,
        Reason::Citations(_) => judgement.not_called.is_none(),
        _ => false,
    }
}

pub fn name(judgement: &Judgement) -> String {
    judgement.name.as_deref().map_or("(any tool)".to_owned(), |name| printable(&shorten(name, 60)))
}
