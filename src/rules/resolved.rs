//! One reply, resolved with one tool's mapping.

use std::cell::OnceCell;

use super::cause::Cause;
use super::citation::are_wrong_items;
use super::faulty::FaultyCitations;
use super::{Expectation, Tool, fixes};
use crate::capture::Reply;
use crate::card::Cards;
use crate::diagnostic::Fixes;
use crate::json::Node;
use crate::manifest::{Field, Key};
use crate::resolve::{Citation, LinkAnswer, Resolution};
use crate::suggest::{self, MissedRecords, Proposals, ReplyKind};

pub struct ResolvedReply<'a> {
    pub tool: &'a Tool<'a>,
    pub choice: &'a Choice,
    pub reply: &'a Reply<'a>,
    pub payloads: &'a [Node<'a>],
    pub resolution: &'a Resolution<'a>,
    pub cards: &'a Cards<'a>,
    pub kind: ReplyKind,
    pub expectation: Option<&'a Expectation>,
    /// Why the reply has no items to speak of.
    pub(super) cause: Option<Cause<'a>>,
    data_paths: OnceCell<Proposals>,
}

impl<'a> ResolvedReply<'a> {
    pub fn new(
        tool: &'a Tool<'a>,
        choice: &'a Choice,
        (reply, payloads, kind): (&'a Reply<'a>, &'a [Node<'a>], ReplyKind),
        resolution: &'a Resolution<'a>,
        cards: &'a Cards<'a>,
    ) -> Self {
        let data_paths = OnceCell::new();
        let resolved = Self {
            tool,
            choice,
            reply,
            payloads,
            resolution,
            cards,
            kind,
            expectation: None,
            cause: None,
            data_paths,
        };
        Self { cause: Cause::of(&resolved), ..resolved }
    }

    /// Whether findings about single citations would add to what is already said.
    pub fn has_citations_to_judge(&self) -> bool {
        match self.cause {
            Some(Cause::ErrorBody(_) | Cause::Empty { .. }) => false,
            _ if self.resolution.clickable() > 0 => true,
            Some(_) => false,
            None => !self.tool.is_unreadable(Key::DataPath),
        }
    }

    /// A card that is filled from the wrong items fails because of `data_path`. Only a source
    /// gets the `missing-url` that says so.
    pub fn has_cards_to_judge(&self) -> bool {
        self.tool.no_source.is_some() || !are_wrong_items(self)
    }

    pub fn citations(&self) -> &'a [Citation<'a>] {
        &self.resolution.citations
    }

    /// The citations that have a fault, if there are any.
    pub(super) fn faulty(
        &self,
        has_fault: impl Fn(&Citation<'a>) -> bool,
    ) -> Option<FaultyCitations<'a>> {
        let citations = self.citations().iter().filter(|citation| has_fault(citation));
        FaultyCitations::new(citations.collect(), self.citations().len())
    }

    /// What `--check-links` found behind a citation's link.
    pub fn answer_of(&self, citation: &Citation) -> Option<&LinkAnswer> {
        self.tool.link_answers.get(citation.clickable_url()?)
    }

    /// The search runs once, for the first rule that asks.
    pub fn better_data_paths(&self) -> &Proposals {
        self.data_paths.get_or_init(|| suggest::data_paths(self.tool.mapping, self.payloads))
    }

    /// Records that give no citation, unless an error says why.
    pub fn missed_records(&self) -> Option<MissedRecords<'a>> {
        let is_unexplained = match self.cause {
            Some(Cause::Empty { .. }) => true,
            Some(_) => false,
            None => self.resolution.clickable() > 0,
        };
        if !is_unexplained {
            return None;
        }
        suggest::missed_records(self.tool.mapping, self.resolution, self.payloads)
    }

    pub fn better_links(&self) -> Proposals {
        suggest::links(self.tool.mapping, self.resolution, self.payloads)
    }

    /// Whether no item has a usable value for a field whose path is valid.
    pub fn never_finds(&self, field: Field) -> bool {
        self.tool.mapping.fields[field].valid().is_some()
            && !self.citations().is_empty()
            && self.citations().iter().all(|citation| citation.found(field).is_none())
    }

    /// The edits that adopt the best of `proposals`.
    pub fn fixes(&self, proposals: &Proposals) -> Fixes {
        fixes::proved(self.tool, proposals, self.tool.mapping, self.choice.is_guess())
    }
}

pub enum Choice {
    Flag,
    Request,
    /// citecheck made the call, or the sample.
    Own,
    FileName,
    Only,
    /// It holds the names of the other candidates, if they would give another result.
    BestFit(Vec<String>),
    /// It holds the other plugins that have a function of this name, and would give another result.
    BestNamesake(Vec<String>),
    /// No function is declared.
    Discovery,
}

impl Choice {
    pub fn is_guess(&self) -> bool {
        matches!(self, Self::BestFit(_) | Self::BestNamesake(_))
    }
}
