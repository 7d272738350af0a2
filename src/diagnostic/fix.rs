//! Fixes are text edits, so that the rest of a file stays as it is.

use std::ops::Range;
use std::rc::Rc;

use crate::source::{Origin, Source, placeholder};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    /// Edits that merely touch count too: each assumes the commas beside it.
    pub fn collides_with(&self, other: &Self) -> bool {
        self.range.start <= other.range.end && other.range.start <= self.range.end
    }

    /// Applies edits that do not overlap.
    pub fn apply_all<'e>(text: &str, edits: impl IntoIterator<Item = &'e Self>) -> String {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let mut edited = String::with_capacity(text.len());
        let mut copied = 0;
        for edit in edits {
            edited.extend([&text[copied..edit.range.start], &edit.text]);
            copied = edit.range.end;
        }
        edited + &text[copied..]
    }
}

#[derive(Clone)]
pub struct Fix {
    /// It reads as an order: "rename `dataPath` to `data_path`".
    pub title: String,
    /// The function whose mapping it changes, where its finding is about the whole plugin.
    pub function: Option<String>,
    pub source: Rc<Source>,
    pub edits: Vec<Edit>,
}

impl Fix {
    /// A zip is never edited.
    pub fn can_be_written(&self) -> bool {
        matches!(self.source.origin, Origin::File(_))
    }

    /// A fix may move a placeholder, and must not put one environment's value in its place.
    pub fn keeps_placeholders(&self) -> bool {
        self.edits.iter().all(|Edit { range, .. }| {
            let removed = &self.source.text[range.clone()];
            placeholder::ranges(removed)
                .all(|it| self.edits.iter().any(|edit| edit.text.contains(&removed[it.clone()])))
        })
    }
}

/// A fix that is in doubt.
#[derive(Clone)]
pub struct Suggestion {
    pub fix: Fix,
    pub reason: String,
    /// No other mapping is as good, the present one included.
    pub is_sole_best: bool,
}

impl Suggestion {
    pub fn in_words(&self) -> String {
        format!("{}; in doubt, because {}", self.fix.title, self.reason)
    }
}

/// The edits that may fix a finding.
#[derive(Clone, Default)]
pub struct Fixes {
    /// This one is safe.
    pub fix: Option<Fix>,
    pub suggestions: Vec<Suggestion>,
}

impl Fixes {
    /// The fix, or else the suggestion that has no equal.
    pub fn best(&self) -> Option<&Fix> {
        let sole_best = self.suggestions.iter().find(|suggestion| suggestion.is_sole_best);
        self.fix.as_ref().or(sole_best.map(|suggestion| &suggestion.fix))
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Fix) -> bool) {
        self.fix.take_if(|fix| !is_kept(fix));
        self.suggestions.retain(|suggestion| is_kept(&suggestion.fix));
    }

    /// Makes a suggestion of the fix.
    pub fn doubt(&mut self, reason: &str) {
        if let Some(fix) = self.fix.take() {
            self.suggestions.push(Suggestion {
                fix,
                reason: reason.to_owned(),
                is_sole_best: true,
            });
        }
    }
}
