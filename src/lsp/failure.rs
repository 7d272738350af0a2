//! What ends a run of the command line is one more underline in an editor.

use std::rc::Rc;

use gen_lsp_types::Position;

use super::position::Encoding;
use crate::diagnostic::Failure;
use crate::source::{Source, Span, character_at};

#[derive(Clone)]
pub struct PlacedFailure {
    pub span: Span,
    pub message: String,
}

impl PlacedFailure {
    /// A failure is a sentence, which starts with its place if it has one. Any other stands at the
    /// top of the first source.
    pub fn among(sources: &[Rc<Source>], failure: &Failure) -> Option<Self> {
        let sentence = failure.to_string();
        let named = sources.iter().find_map(|source| {
            let rest = sentence.strip_prefix(&source.name)?;
            rest.starts_with([':', ' ']).then_some((source, rest))
        });
        if let Some(placed) = named.and_then(|(source, rest)| Self::at_its_position(source, rest)) {
            return Some(placed);
        }
        let source = named.map(|(source, _)| source).or(sources.first())?;
        Some(Self { span: source.whole().first_line(), message: sentence })
    }

    /// `rest` reads ":2:14: this must be an array".
    fn at_its_position(source: &Rc<Source>, rest: &str) -> Option<Self> {
        let (place, message) = rest.strip_prefix(':')?.split_once(": ")?;
        let (line, column) = place.split_once(':')?;
        let from_zero = |number: &str| number.parse::<u32>().ok()?.checked_sub(1);
        let position = Position { line: from_zero(line)?, character: from_zero(column)? };
        let start = Encoding::Utf32.offset(&source.text, position);
        let rest = &source.text[start..];
        let end = match rest.strip_prefix('"').and_then(|string| string.find('"')) {
            Some(length) => start + length + 2,
            None => character_at(&source.text, start).end,
        };
        Some(Self { span: source.span(start..end).first_line(), message: message.to_owned() })
    }
}
