//! One reply, resolved with one tool's mapping.

use std::cell::OnceCell;

use super::cause::Cause;
use super::{Expectation, Expected, Tool, cures};
use crate::capture::Reply;
use crate::card::Cards;
use crate::diagnostic::wording::{self, shorten};
use crate::diagnostic::{Cures, Finding};
use crate::json::Node;
use crate::json::path::without_root;
use crate::manifest::{Field, Key};
use crate::resolve::{Citation, Resolution};
use crate::suggest::{self, Proposals, Uncited};

/// How the function was chosen.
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

pub struct Attempt<'a> {
    pub tool: &'a Tool<'a>,
    pub choice: &'a Choice,
    pub reply: &'a Reply<'a>,
    pub payloads: &'a [Node<'a>],
    pub resolution: &'a Resolution<'a>,
    pub cards: &'a Cards<'a>,
    pub expectation: Option<&'a Expectation>,
    /// Why the reply has no items to speak of.
    pub(super) cause: Option<Cause<'a>>,
    data_paths: OnceCell<Proposals>,
}

impl<'a> Attempt<'a> {
    pub fn new(
        tool: &'a Tool<'a>,
        choice: &'a Choice,
        (reply, payloads): (&'a Reply<'a>, &'a [Node<'a>]),
        resolution: &'a Resolution<'a>,
        cards: &'a Cards<'a>,
    ) -> Self {
        let data_paths = OnceCell::new();
        let attempt = Self {
            tool,
            choice,
            reply,
            payloads,
            resolution,
            cards,
            expectation: None,
            cause: None,
            data_paths,
        };
        Self { cause: Cause::of(&attempt), ..attempt }
    }

    /// Whether the config says that this call finds nothing or fails, and it does.
    pub fn is_void_as_expected(&self) -> bool {
        self.expectation.is_some_and(|Expectation { expected, .. }| {
            matches!(expected, Expected::Empty | Expected::Error) && expected.is_met_by(self)
        })
    }

    /// Whether findings about single citations would add to what is already said.
    pub fn has_citations_to_judge(&self) -> bool {
        match self.cause {
            Some(Cause::ErrorBody(_)) => false,
            _ if self.resolution.clickable() > 0 => true,
            Some(_) => false,
            None => !self.tool.is_unreadable(Key::DataPath),
        }
    }

    pub fn citations(&self) -> &'a [Citation<'a>] {
        &self.resolution.citations
    }

    /// The citations that have a fault, if there are any.
    pub(super) fn faulty(&self, has_fault: impl Fn(&Citation<'a>) -> bool) -> Option<Faulty<'a>> {
        let citations = self.citations().iter().filter(|citation| has_fault(citation));
        Faulty::new(citations.collect(), self.citations().len())
    }

    /// The search runs once, for the first rule that asks.
    pub fn better_data_paths(&self) -> &Proposals {
        self.data_paths.get_or_init(|| suggest::data_paths(self.tool.mapping, self.payloads))
    }

    /// Records that give no citation, unless an error says why.
    pub fn uncited(&self) -> Option<Uncited<'a>> {
        let is_unexplained = match self.cause {
            Some(Cause::Empty { .. }) => true,
            Some(_) => false,
            None => self.resolution.clickable() > 0,
        };
        if !is_unexplained {
            return None;
        }
        suggest::uncited(self.tool.mapping, self.resolution, self.payloads)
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
    pub fn cures(&self, proposals: &Proposals) -> Cures {
        cures::proved(self.tool, proposals, self.tool.mapping, self.choice.is_guess())
    }
}

/// One or more citations that share a fault, and so share a finding.
pub struct Faulty<'a> {
    citations: Vec<&'a Citation<'a>>,
    /// How many the reply has in all.
    whole: usize,
}

impl<'a> Faulty<'a> {
    pub fn new(citations: Vec<&'a Citation<'a>>, whole: usize) -> Option<Self> {
        (!citations.is_empty()).then_some(Self { citations, whole })
    }

    pub fn first(&self) -> &'a Citation<'a> {
        self.citations[0]
    }

    pub fn count(&self) -> usize {
        self.citations.len()
    }

    pub fn is_all(&self) -> bool {
        self.count() == self.whole
    }

    /// "2 of 3 items have".
    pub fn share(&self, noun: &str, verbs: [&str; 2]) -> String {
        wording::share(self.count(), self.whole, noun, verbs)
    }

    /// A finding that points at the first few, each with what `mark` says of it.
    pub fn finding(
        &self,
        message: String,
        help: impl Into<String>,
        mark: impl Fn(&Citation<'a>) -> (Node<'a>, String),
    ) -> Finding {
        const SHOWN: usize = 3;
        let label = |citation: &Citation<'a>| {
            let (node, text) = mark(citation);
            (node.span(), format!("{} {text}", place(node, citation.payload)))
        };
        let (span, text) = label(self.first());
        let mut finding = Finding::new(message, span, help).labelled(text);
        for citation in self.citations.iter().take(SHOWN).skip(1) {
            let (span, text) = label(citation);
            finding = finding.also(span, text);
        }
        finding
    }
}

/// "results[1].url": where a value stands in its payload.
pub fn place(node: Node, payload: Node) -> String {
    match node.path_from(payload).as_str() {
        "$" => "the payload".to_owned(),
        path => shorten(without_root(path), 80),
    }
}
