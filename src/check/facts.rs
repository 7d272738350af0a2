//! All that is known of one tool. Its verdict is computed from this alone; the gate also reads the config.

use std::rc::Rc;
use std::time::Duration;

use super::findings::{FaultSite, VerdictFault};
use super::reading::Reading;
use super::{NextStep, SkipReason, ToolKey};
use crate::capture::Body;
use crate::diagnostic::wording::shorten;
use crate::rules::{NoSource, Role};
use crate::source::Source;
use crate::suggest::ReplyKind;

#[derive(Default)]
pub struct Facts {
    pub manifest: Option<Rc<Source>>,
    /// There is none for the tools of a plugin that are not known at all.
    pub name: Option<String>,
    pub role: Role,
    /// Its [`NoSource::basis`] says whether that is declared or only guessed.
    pub no_source: Option<NoSource>,
    /// It would be guessed not to be a source, if the config did not list those.
    pub seems_uncited: bool,
    /// A reply, its schema or a word of its name speaks for a source, whatever else is guessed.
    pub may_be_a_source: bool,
    pub outlook: Outlook,
    pub observed: Observed,
    /// Where the run surveyed its server, this is what was observed without the recordings.
    pub surveyed: Option<Observed>,
    /// Its server has failed, and that failure is reported.
    pub has_lost_its_server: bool,
    pub not_called: Option<SkipReason>,
    /// What would get it a response.
    pub step: Option<NextStep>,
    /// These are the names in the first item of its responses.
    pub fields: Option<Vec<String>>,
    pub slowest_call: Option<Duration>,
}

/// What the manifest and the schema declare about a tool's link, before any reply.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Outlook {
    SchemaHasTheLink,
    SchemaIsSilent,
    NoSchema,
    /// A placeholder decides its `data_path` or its `url`.
    Placeholder,
    #[default]
    ToolsAreNotKnown,
    ManifestDoesNotParse,
    NotCompiled,
}

/// What the rules and some replies have shown of a tool.
#[derive(Default)]
pub struct Observed {
    pub faults: Vec<VerdictFault>,
    pub replies: usize,
    pub clickable: usize,
    pub items: usize,
    /// The newest reply showed nothing about citations, and no reply that is as new proves the tool.
    pub inconclusive: Option<Inconclusive>,
}

#[derive(Clone)]
pub enum Inconclusive {
    /// It holds the server's own words, if they may be quoted.
    Reply(ReplyKind, Option<String>),
    /// It is a recording's note of version 1.
    OldNote,
}

impl Facts {
    pub fn key(&self) -> ToolKey<'_> {
        ToolKey { manifest: self.manifest.as_deref(), name: self.name.as_deref() }
    }

    pub fn manifest_name(&self) -> Option<&str> {
        self.manifest.as_ref().map(|manifest| manifest.name.as_str())
    }

    pub fn has_a_response(&self) -> bool {
        self.observed.replies > 0
    }
}

impl Observed {
    /// The faults are not known yet when the rules need the counts.
    pub(super) fn counts_of<'c>(
        readings: impl Iterator<Item = &'c Reading<'c, 'c>> + Clone,
    ) -> Self {
        let counted = readings.clone().filter(|reading| reading.has_records());
        let clickable = counted.clone().map(|reading| reading.resolution.clickable()).sum();
        let set_aside = readings.clone().filter(|reading| !reading.is_conclusive).last();
        let is_todays = |reading: &Reading| !reading.pairing.response.is_recorded();
        let has_todays_evidence = readings.clone().any(|it| it.is_conclusive && is_todays(it));
        let outweighs_the_proof = set_aside.is_some_and(is_todays) && !has_todays_evidence;
        Self {
            faults: Vec::new(),
            replies: readings.count(),
            clickable,
            items: counted.map(|reading| reading.resolution.citations.len()).sum(),
            inconclusive: set_aside
                .filter(|_| clickable == 0 || outweighs_the_proof)
                .map(Inconclusive::of),
        }
    }

    pub(super) fn with_faults(
        self,
        faults: &[VerdictFault],
        counts: fn(FaultSite) -> bool,
    ) -> Self {
        Self { faults: faults.iter().filter(|it| counts(it.site)).cloned().collect(), ..self }
    }
}

impl Inconclusive {
    fn of(reading: &Reading) -> Self {
        let body = &reading.pairing.reply.body;
        if matches!(body, Body::Note(note) if !note.has("reply")) {
            return Self::OldNote;
        }
        // A status line may be a token, so only a message about an error or no hits is quoted.
        let says_no_hits = reading.kind == ReplyKind::Empty && reading.pairing.payloads.is_empty();
        let is_a_message = reading.kind.is_a_failure() || says_no_hits;
        let words = body.error_message().filter(|_| is_a_message);
        Self::Reply(reading.kind, words.map(|words| shorten(&words, 200)))
    }
}
