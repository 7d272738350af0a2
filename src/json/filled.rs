//! A source with its placeholders filled in, and the way back to what was written.

use std::ops::Range;
use std::rc::Rc;

use crate::diagnostic::Edit;
use crate::source::{Source, Span};

pub struct Filled {
    pub(super) source: Rc<Source>,
    pub(super) text: String,
    fillings: Vec<Filling>,
}

struct Filling {
    written: Range<usize>,
    filled: Range<usize>,
}

impl Filled {
    /// The edits are in order, and do not overlap.
    pub fn new(source: Rc<Source>, edits: &[Edit]) -> Self {
        let mut fillings: Vec<Filling> = Vec::new();
        for Edit { range, text } in edits {
            let start = fillings
                .last()
                .map_or(range.start, |last| last.filled.end + range.start - last.written.end);
            fillings.push(Filling { written: range.clone(), filled: start..start + text.len() });
        }
        Self { text: Edit::apply_all(&source.text, edits), source, fillings }
    }

    /// A range that reaches into a value takes in its whole placeholder.
    pub(super) fn span(&self, Range { start, end }: Range<usize>) -> Span {
        let first = self.fillings.partition_point(|filling| filling.filled.start <= start);
        let start = match self.fillings[..first].last() {
            Some(filling) if start < filling.filled.end => filling.written.start,
            Some(filling) => filling.written.end + start - filling.filled.end,
            None => start,
        };
        let last = self.fillings.partition_point(|filling| filling.filled.start < end);
        let end = match self.fillings[..last].last() {
            Some(filling) => filling.written.end + end.saturating_sub(filling.filled.end),
            None => end,
        };
        self.source.span(start..end.max(start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_leads_back_to_what_was_written() {
        let edits = [(2..5, "long"), (5..8, ""), (9..12, "é")]
            .map(|(range, text)| Edit { range, text: text.into() });
        let filled = Filled::new(Source::named("test", "ab<1><2>c<3>d"), &edits);
        assert_eq!(filled.text, "ablongcéd");
        for (range, written) in [
            (0..2, "ab"),
            (3..4, "<1>"),
            (1..7, "b<1><2>c"),
            (6..7, "c"),
            (7..10, "<3>d"),
            (6..6, ""),
        ] {
            assert_eq!(filled.span(range).text(), written);
        }
    }
}
