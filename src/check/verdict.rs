//! What is known of each tool. "No findings" must never be mistaken for "it works".

use super::facts::{Facts, Inconclusive, Observed, Outlook};
use super::findings::{FaultSite, VerdictFault};
use crate::diagnostic::Impact;
use crate::diagnostic::wording::count;
use crate::rules::{NoSource, Rule};

/// The order is that of reports, from the worst news to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Dead,
    Suspect,
    Unknown,
    Likely,
    Uncited,
    Proved,
}

impl Verdict {
    pub const ALL: [Self; 6] =
        [Self::Dead, Self::Suspect, Self::Unknown, Self::Likely, Self::Uncited, Self::Proved];

    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "dead",
            Self::Suspect => "suspect",
            Self::Unknown => "unknown",
            Self::Likely => "likely",
            Self::Uncited => "uncited",
            Self::Proved => "proved",
        }
    }
}

pub const NOT_COMPILED: &str =
    "this TypeSpec project is not compiled yet; compile it, as with `atk package`";

/// What decided a verdict.
#[derive(Clone)]
pub enum Reason {
    /// The tool is not a source. The fault is an error that it still has.
    NoSource(NoSource, Option<VerdictFault>),
    Fault(VerdictFault),
    Citations(usize),
    Inconclusive(Inconclusive),
    /// Its replies have no item with a link, and no fault either.
    NoItems,
    /// No reply says anything, so only the manifest and the schema do.
    Outlook(Outlook),
}

impl Reason {
    /// The first line that applies decides.
    pub(super) fn of(facts: &Facts, observed: &Observed) -> Self {
        let faults = || observed.faults.iter().filter(|fault| fault.concerns(facts));
        if let Some(why) = facts.no_source {
            let is_an_error =
                |it: &&VerdictFault| it.impact == Impact::Dead && it.site != FaultSite::Elsewhere;
            Self::NoSource(why, VerdictFault::worst(faults().filter(is_an_error)).cloned())
        } else if let Some(fault) = VerdictFault::worst(faults()) {
            Self::Fault(fault.clone())
        } else if let Some(inconclusive) = &observed.inconclusive {
            Self::Inconclusive(inconclusive.clone())
        } else if observed.clickable > 0 {
            Self::Citations(observed.clickable)
        } else if observed.replies > 0 && facts.outlook != Outlook::Placeholder {
            Self::NoItems
        } else {
            Self::Outlook(facts.outlook)
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::NoSource(..) => Verdict::Uncited,
            Self::Fault(fault) if fault.impact == Impact::Suspect => Verdict::Suspect,
            Self::Fault(_) | Self::Outlook(Outlook::ManifestDoesNotParse) => Verdict::Dead,
            Self::Citations(_) => Verdict::Proved,
            Self::Outlook(Outlook::SchemaHasTheLink) => Verdict::Likely,
            Self::Inconclusive(_) | Self::NoItems | Self::Outlook(_) => Verdict::Unknown,
        }
    }

    pub fn rule(&self) -> Option<&'static Rule> {
        match self {
            Self::Fault(fault) => Some(fault.rule),
            _ => None,
        }
    }

    pub(super) fn in_words(&self, function: Option<&str>) -> String {
        match self {
            Self::NoSource(why, None) => why.reason().to_owned(),
            Self::NoSource(why, Some(fault)) => {
                format!("{}; but {}", why.reason(), fault.in_words(function))
            }
            Self::Fault(fault) => fault.in_words(function),
            Self::Citations(number) => count(*number, "clickable citation"),
            Self::Inconclusive(inconclusive) => inconclusive.in_words(),
            Self::NoItems => "no response has an item with a link".to_owned(),
            Self::Outlook(outlook) => outlook.in_words().to_owned(),
        }
    }
}

impl VerdictFault {
    /// Missing citations are not a fault of a tool that is not a source.
    pub(super) fn concerns(&self, facts: &Facts) -> bool {
        facts.no_source.is_none() || !self.rule.is_only_for_sources
    }
}

impl Inconclusive {
    fn in_words(&self) -> String {
        match self {
            Self::Reply(kind, Some(words)) => format!("it returned {} ({words})", kind.in_words()),
            Self::Reply(kind, None) if kind.is_a_failure_or_empty() => {
                format!("it returned {}", kind.in_words())
            }
            Self::Reply(kind, None) => {
                format!("it returned {}; add links, or list it under `uncited`", kind.in_words())
            }
            Self::OldNote => {
                "its recording is a note of version 1, which proves nothing; record again"
                    .to_owned()
            }
        }
    }
}

impl Outlook {
    fn in_words(self) -> &'static str {
        match self {
            Self::SchemaHasTheLink => "no response, but its schema has the link",
            Self::SchemaIsSilent => {
                "no response, and its schema does not show whether it has a link"
            }
            Self::NoSchema => "no response and no schema",
            Self::Placeholder => "a placeholder decides its paths, and --env fills it in",
            Self::ToolsAreNotKnown => "its tools are not known",
            Self::ManifestDoesNotParse => "the manifest does not parse",
            Self::NotCompiled => NOT_COMPILED,
        }
    }
}
