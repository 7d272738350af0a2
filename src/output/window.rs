//! The part of a file that a snippet shows. A line can be 50 MB long.

use std::ops::Range;

use super::escape;
use crate::json::excerpt;
use crate::source::{Origin, Source, Span, character_start, secret};

const MOST_LINES: usize = 6;
/// How far outside a window a secret and its name may reach.
const LONGEST_SECRET: usize = 8192;

pub struct Window {
    span: Span,
    /// It is the mark, where the window shows a decoded record in the place of the text as it came.
    decoded_mark: Option<Span>,
    /// Inert, and with `…` where a line was cut.
    pub text: String,
    /// For each byte of the span, and for its end, the offset in `text`.
    offsets: Vec<usize>,
}

impl Window {
    pub const WIDEST: usize = 111;

    /// A server's reply is one long line, with its JSON in a string. The record in it is shown instead.
    pub fn on_the_record(mark: &Span, width: usize) -> Self {
        let is_a_reply = is_shown_as_a_reply(&mark.source, width);
        match is_a_reply.then(|| excerpt::record_around(mark, width)).flatten() {
            Some(decoded) => {
                Self { decoded_mark: Some(decoded.clone()), ..Self::of(decoded.source.whole()) }
            }
            None => Self::around(mark, width),
        }
    }

    /// A line that is longer than `width` is cut around the mark.
    pub fn around(mark: &Span, width: usize) -> Self {
        let (margin, longest_mark) = (width / 5, width / 3);
        let text = &mark.source.text;
        let (start, end) = (mark.range.start, mark.range.end);
        let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
        let line_start = |at: usize| {
            let from = at.saturating_sub(width);
            text.as_bytes()[from..at]
                .iter()
                .rposition(is_break)
                .map(|index| from + index + 1)
                .or((from == 0).then_some(0))
        };
        let line_end = |at: usize| {
            let to = text.len().min(at + width);
            text.as_bytes()[at..to]
                .iter()
                .position(is_break)
                .map(|index| at + index)
                .or((to == text.len()).then_some(to))
        };
        let is_small = |range: &Range<usize>| {
            let lines = mark.source.span(range.clone());
            range.len() <= MOST_LINES * width
                && lines.lines().count() <= MOST_LINES
                && lines.lines().all(|line| line.range.len() <= width)
        };
        let whole_lines =
            line_start(start).zip(line_end(end)).map(|(start, end)| start..end).filter(is_small);
        let range = whole_lines.unwrap_or_else(|| {
            let from = start.saturating_sub(margin).max(line_start(start).unwrap_or(0));
            let to = character_start(text, end.min(start + longest_mark) + margin);
            mark.source.span(character_start(text, from)..to).first_line().range
        });
        Self::of(mark.source.span(range))
    }

    fn of(span: Span) -> Self {
        let (source, range) = (&span.source.text, &span.range);
        let context_start = character_start(source, range.start.saturating_sub(LONGEST_SECRET));
        let context =
            &source[context_start..character_start(source, range.end + LONGEST_SECRET / 4)];
        let mut secrets = secret::ranges(context);
        secrets.retain(|it| {
            context_start + it.end > range.start && context_start + it.start < range.end
        });
        let is_cut = |neighbour: Option<char>| {
            neighbour.is_some_and(|character| !matches!(character, '\r' | '\n'))
        };
        let mut text = String::from(if is_cut(source[..range.start].chars().next_back()) {
            "…"
        } else {
            ""
        });
        let mut offsets = Vec::with_capacity(range.len() + 1);
        for (offset, character) in span.text().char_indices() {
            offsets.extend(std::iter::repeat_n(text.len(), character.len_utf8()));
            match character {
                '\r' if span.text()[offset..].starts_with("\r\n") => {}
                '\r' | '\n' => text.push('\n'),
                _ if secrets
                    .iter()
                    .any(|it| it.contains(&(range.start + offset - context_start))) =>
                {
                    text.push('*')
                }
                '\t' => text.push('\t'),
                _ => {
                    text += &escape::substitute(&span.text()[..offset], character)
                        .unwrap_or(character.into())
                }
            }
        }
        offsets.push(text.len());
        if is_cut(source[range.end..].chars().next()) {
            text.push('…');
        }
        Self { span, decoded_mark: None, text, offsets }
    }

    pub fn is_of_a_reply(&self) -> bool {
        self.decoded_mark.is_some() || self.span.source.origin == Origin::Server
    }

    pub fn first_line(&self) -> usize {
        self.span.start().line
    }

    pub fn holds(&self, mark: &Span) -> bool {
        std::rc::Rc::ptr_eq(&self.span.source, &mark.source)
            && self.span.range.start <= mark.range.start
            && mark.range.end <= self.span.range.end
    }

    /// Where a mark that starts in this window stands in `text`.
    pub fn range_of(&self, mark: &Span) -> Range<usize> {
        let mark = self.decoded_mark.as_ref().unwrap_or(mark);
        let offset = |at: usize| {
            self.offsets
                [at.clamp(self.span.range.start, self.span.range.end) - self.span.range.start]
        };
        offset(mark.range.start)..offset(mark.range.end)
    }
}

/// A position in standard input leads nowhere, so one long line of it is shown as a server's reply is.
pub fn is_shown_as_a_reply(source: &Source, width: usize) -> bool {
    match source.origin {
        Origin::Server => true,
        Origin::StandardInput => {
            source.text.len() > width && !source.text.trim_end().contains('\n')
        }
        _ => false,
    }
}
