//! The rows of the table of verdicts, which text and HTML share.

use super::escape::printable;
use crate::check::{Gate, Inconclusive, Judgement, Reason, Report, Shortfall, SkipReason, Verdict};
use crate::diagnostic::grouped;
use crate::diagnostic::wording::{count, list, shorten};
use crate::suggest::ReplyKind;

/// What a function's row is headed with. A team that reads "dead" on every run learns to ignore the word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The verdict is worse than `proved`.
    Open(Verdict),
    /// The gate is on, and the config lets the function through.
    Accepted,
    Proved,
}

impl Standing {
    pub fn of(judgement: &Judgement, report: &Report) -> Self {
        match judgement.gate {
            Gate::Accepted(_) if report.gate.is_some() => Self::Accepted,
            _ if judgement.verdict == Verdict::Proved => Self::Proved,
            _ => Self::Open(judgement.verdict),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Open(verdict) => verdict.name(),
            Self::Accepted => "accepted",
            Self::Proved => Verdict::Proved.name(),
        }
    }

    /// The reason for a function's standing, without the step that would settle it.
    fn cause(self, judgement: &Judgement) -> String {
        match &judgement.gate {
            Gate::Accepted(reasons) if self == Self::Accepted && reasons.is_empty() => {
                format!("the config gives no reason ({})", judgement.cause())
            }
            Gate::Accepted(reasons) if self == Self::Accepted => reasons.join("; "),
            _ => judgement.cause(),
        }
    }

    pub fn explanation(self, judgement: &Judgement) -> String {
        if self == Self::Accepted { self.cause(judgement) } else { judgement.explanation() }
    }
}

/// Functions that share a standing and a reason.
pub struct Row<'r> {
    pub standing: Standing,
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
        Self::grouped(report, |judgement| match (&judgement.reason, &judgement.facts.not_called) {
            _ if Standing::of(judgement, report) != Standing::Open(Verdict::Unknown) => None,
            (Reason::Inconclusive(Inconclusive::Reply(kind, _)), _) if kind.is_a_failure() => {
                Some("it returned an error on arguments that citecheck chose; -v quotes each")
            }
            (Reason::Inconclusive(Inconclusive::Reply(ReplyKind::Empty, _)), _) => {
                Some("it returned no results")
            }
            (_, Some(SkipReason::NeedsArguments(_))) => {
                Some("not called, because it needs arguments; -v names them, and --arg gives them")
            }
            _ => None,
        })
    }

    fn grouped(
        report: &'r Report,
        shared_reason: impl Fn(&Judgement) -> Option<&'static str>,
    ) -> Vec<Self> {
        let key = |(_, judgement): &(usize, &Judgement)| {
            let standing = Standing::of(judgement, report);
            let reason = || {
                shared_reason(judgement).map_or_else(|| standing.cause(judgement), str::to_owned)
            };
            (standing.name(), (!has_nothing_to_add(judgement, standing)).then(reason))
        };
        let row = |functions: Vec<(usize, &'r Judgement)>| {
            let (_, first) = functions[0];
            Self {
                standing: Standing::of(first, report),
                functions,
                shared_reason: shared_reason(first),
            }
        };
        let mut rows: Vec<_> =
            grouped(report.judgements.iter().enumerate(), key).into_iter().map(row).collect();
        rows.sort_by_key(|row| (row.standing, std::cmp::Reverse(row.functions.len())));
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
            _ if self.standing == Standing::Accepted => self.standing.cause(first),
            Reason::Citations(_) if has_nothing_to_add(first, self.standing) => {
                let citations = count(
                    judgements().map(|it| it.facts.observed.clickable).sum(),
                    "clickable citation",
                );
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
        self.functions.chunk_by(|(_, left), (_, right)| {
            left.facts.manifest_name() == right.facts.manifest_name()
        })
    }
}

/// All such functions of a verdict share one row.
fn has_nothing_to_add(judgement: &Judgement, standing: Standing) -> bool {
    match judgement.reason {
        _ if standing == Standing::Accepted => false,
        _ if matches!(judgement.gate, Gate::Failed(Shortfall::Plugin(_))) => false,
        Reason::NoSource(_, None) => true,
        Reason::Citations(_) => {
            judgement.facts.not_called.is_none()
                && !matches!(judgement.gate, Gate::Failed(Shortfall::Error))
        }
        _ => false,
    }
}

pub fn name(judgement: &Judgement) -> String {
    judgement
        .facts
        .name
        .as_deref()
        .map_or("(any tool)".to_owned(), |name| printable(&shorten(name, 60)))
}
