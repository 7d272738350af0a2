//! Text that was cut, joined or unescaped out of a source, with the way back to it.

use std::ops::Range;

use super::{Filled, Node};
use crate::source::{Source, Span};

pub enum Text<'a> {
    Slice(Span),
    /// Lines joined by LF, as the data of a server-sent event is.
    Joined {
        text: String,
        lines: Vec<Span>,
    },
    Filled(Filled),
    /// What a JSON string holds.
    Quoted(Node<'a>),
}

impl Text<'_> {
    /// Joins one or more lines.
    pub fn join(mut lines: Vec<Span>) -> Self {
        if lines.len() == 1 {
            return Self::Slice(lines.remove(0));
        }
        let text = lines.iter().map(Span::text).collect::<Vec<_>>().join("\n");
        Self::Joined { text, lines }
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Slice(span) => span.text(),
            Self::Joined { text, .. } => text,
            Self::Filled(filled) => &filled.text,
            Self::Quoted(node) => node.value.as_str().unwrap_or_default(),
        }
    }

    pub fn source(&self) -> &std::rc::Rc<Source> {
        match self {
            Self::Slice(span) => &span.source,
            Self::Joined { lines, .. } => &lines[0].source,
            Self::Filled(filled) => &filled.source,
            Self::Quoted(node) => node.document.source(),
        }
    }

    /// Where `range` of this text stands in the source.
    pub fn span(&self, range: Range<usize>) -> Span {
        match self {
            Self::Slice(span) => span.part(range),
            Self::Joined { lines, .. } => {
                self.source().span(unjoin(lines, range.start)..unjoin(lines, range.end))
            }
            Self::Filled(filled) => filled.span(range),
            Self::Quoted(node) => node.span_within(range),
        }
    }
}

fn unjoin(lines: &[Span], mut offset: usize) -> usize {
    let mut end = 0;
    for line in lines {
        if offset <= line.range.len() {
            return line.range.start + offset;
        }
        offset -= line.range.len() + 1;
        end = line.range.end;
    }
    end
}

/// Where `range` of a string's value stands in its `literal`, which starts with the quote.
pub fn range_in_literal(literal: &str, range: Range<usize>) -> Range<usize> {
    let start = skip(literal, 1, range.start);
    start..skip(literal, start, range.len())
}

/// Moves from `offset` over as much of `literal` as spells `length` bytes.
fn skip(literal: &str, mut offset: usize, mut length: usize) -> usize {
    while length > 0 {
        let ahead = &literal.as_bytes()[offset..literal.len().min(offset + length)];
        let Some(plain) = memchr::memchr(b'\\', ahead) else { return offset + ahead.len() };
        let (written, meant) = escape_lengths(&literal[offset + plain..]);
        offset += plain + written;
        length = length.saturating_sub(plain + meant);
    }
    offset
}

/// How many bytes the escape at the start of `text` takes, and how many it stands for.
fn escape_lengths(text: &str) -> (usize, usize) {
    let digits = text.strip_prefix("\\u").and_then(|digits| digits.get(..4));
    match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(char::from_u32) {
        None => (2, 1),
        Some(Some(character)) => (6, character.len_utf8()),
        // A surrogate, whose other half follows in any string that has parsed.
        Some(None) => (12, 4),
    }
}
