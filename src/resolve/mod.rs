//! Records what Copilot would make of a response, and how. Rules judge that record.

mod assumption;
mod citation;
mod items;
pub mod link;
mod link_answer;
mod link_pattern;

pub use assumption::{Assumption, Assumptions};
pub use citation::{Citation, FieldOutcome, Status};
pub use items::{RESULTS_ALIASES, Selection};
pub use link_answer::{LinkAnswer, LinkAnswers, LinkFault};
pub use link_pattern::{LinkPattern, LinkPatterns, Wildcard};

use crate::json::Node;
use crate::manifest::{Mapping, Mode};
use crate::source::Limit;

/// Microsoft documents this limit for the items of a plugin's response.
pub const MOST_RESULTS: usize = 25;

pub struct Resolution<'a> {
    pub mode: Mode,
    pub selection: Selection<'a>,
    /// One for each item that is not exempt, skipped ones too.
    pub citations: Vec<Citation<'a>>,
    /// The config says that these records need no link, so no rule judges them.
    pub exempt: Vec<Citation<'a>>,
    pub assumptions: Assumptions,
}

impl<'a> Resolution<'a> {
    /// None if there are more items than the limit.
    pub fn new(mapping: &Mapping, payloads: &[Node<'a>]) -> Option<Self> {
        let mut assumptions = Assumptions::default();
        let selection = Selection::new(&mapping.data_path, payloads, &mut assumptions);
        let is_within_limit = selection.items().nth(Limit::Items.most()).is_none();
        is_within_limit.then(|| Self::of_selection(mapping, selection, assumptions, usize::MAX))
    }

    /// Resolves no more than the first `most` items.
    pub fn of_first(most: usize, mapping: &Mapping, payloads: &[Node<'a>]) -> Self {
        let mut assumptions = Assumptions::default();
        let selection = Selection::new(&mapping.data_path, payloads, &mut assumptions);
        Self::of_selection(mapping, selection, assumptions, most)
    }

    fn of_selection(
        mapping: &Mapping,
        selection: Selection<'a>,
        mut assumptions: Assumptions,
        most: usize,
    ) -> Self {
        let mode = mapping.mode();
        let resolve =
            |(payload, item)| Citation::resolve(payload, item, mapping, mode, &mut assumptions);
        let mut citations: Vec<_> = selection.items().take(most).map(resolve).collect();
        let matches = selection.matches_of(&mapping.exemptions);
        let is_exempt = |it: &mut Citation| matches.contains(&std::ptr::from_ref(it.item.value));
        let exempt = if matches.is_empty() {
            Vec::new()
        } else {
            citations.extract_if(.., is_exempt).collect()
        };
        Self { mode, selection, citations, exempt, assumptions }
    }

    pub fn clickable(&self) -> usize {
        self.citations.iter().filter(|citation| citation.status == Status::Clickable).count()
    }

    pub fn resolved_fields(&self) -> usize {
        self.citations.iter().map(Citation::resolved_fields).sum()
    }
}
