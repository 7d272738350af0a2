//! Citations that share a fault, and so share a finding.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::{self, shorten};
use crate::json::Node;
use crate::json::path::without_root;
use crate::resolve::Citation;

/// It is never empty.
pub struct FaultyCitations<'a> {
    citations: Vec<&'a Citation<'a>>,
    /// How many the reply has in all.
    whole: usize,
}

impl<'a> FaultyCitations<'a> {
    pub fn new(citations: Vec<&'a Citation<'a>>, whole: usize) -> Option<Self> {
        (!citations.is_empty()).then_some(Self { citations, whole })
    }

    pub fn first(&self) -> &'a Citation<'a> {
        self.citations[0]
    }

    pub fn count(&self) -> usize {
        self.citations.len()
    }

    pub fn any(&self, is_so: impl Fn(&Citation) -> bool) -> bool {
        self.citations.iter().any(|citation| is_so(citation))
    }

    pub fn is_all(&self) -> bool {
        self.count() == self.whole
    }

    /// "2 of 3 items have".
    pub fn share(&self, noun: &str, verbs: [&str; 2]) -> String {
        wording::share(self.count(), self.whole, noun, verbs)
    }

    /// "2 of 3 items". A fault of all has no numbers, so that functions can share its words.
    pub fn extent(&self) -> String {
        if self.is_all() {
            return "every item".to_owned();
        }
        format!("{} of {} items", self.count(), self.whole)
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
