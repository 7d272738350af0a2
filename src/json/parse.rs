//! From JSON text to a value, within the limits.

use std::ops::Range;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::diagnosis::diagnose;
use super::token::{Token, punctuation, tokens};
use super::tree::Tree;
use super::{SyntaxCause, Text};
use crate::diagnostic::Edit;
use crate::source::{Limit, Refusal, Span, character_at};

#[derive(Clone)]
pub struct SyntaxError {
    pub span: Span,
    pub cause: SyntaxCause,
}

#[derive(Clone)]
pub enum ParseError {
    Syntax(SyntaxError),
    Refused(Refusal),
}

/// A parse error whose place is not looked up yet, because most text blocks that fail are prose.
pub enum ParseFault {
    Syntax(Range<usize>, SyntaxCause),
    Limit(usize, Limit),
}

impl ParseFault {
    pub fn locate(self, text: &Text) -> ParseError {
        match self {
            Self::Syntax(range, cause) => {
                ParseError::Syntax(SyntaxError { span: text.span(range), cause })
            }
            Self::Limit(offset, limit) => {
                ParseError::Refused(limit.passed_at(text.span(offset..offset)))
            }
        }
    }
}

/// Refuses text that held bytes of another encoding.
pub fn check_encoding(text: &Text) -> Result<(), ParseFault> {
    let offset = text.source().is_malformed.then(|| text.as_str().find('\u{fffd}')).flatten();
    offset.map_or(Ok(()), |offset| {
        Err(ParseFault::Syntax(character_at(text.as_str(), offset), SyntaxCause::Encoding))
    })
}

pub fn value(text: &str) -> Result<Value, ParseFault> {
    first_value_length(text)?;
    measured_value(text)
}

/// Parses text that `first_value_length` has found to be within the limits.
pub fn measured_value(text: &str) -> Result<Value, ParseFault> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    // Its own limit is 127.
    deserializer.disable_recursion_limit();
    let parsed = Tree::deserialize(&mut deserializer);
    parsed
        .and_then(|Tree(value)| deserializer.end().map(|()| value))
        .map_err(|error| syntax_fault(text, &error))
}

/// Like `value`, but a `${{NAME}}` that stands for a whole value is read as a string.
pub fn value_with_placeholders(text: &str) -> Result<Value, ParseFault> {
    let bare: Vec<_> = tokens(text).filter(|(token, _)| *token == Token::Placeholder).collect();
    let rewrite = |spelling: fn(&str) -> String| {
        let edit = |range: &Range<usize>| Edit {
            range: range.clone(),
            text: spelling(&text[range.clone()]),
        };
        Edit::apply_all(text, &bare.iter().map(|(_, range)| edit(range)).collect::<Vec<_>>())
    };
    if bare.is_empty() {
        return value(text);
    }
    // Spelt at their own length first, so that a fault keeps its offset.
    value(&rewrite(|placeholder| format!("\"{}\"", &placeholder[2..])))?;
    value(&rewrite(|placeholder| format!("\"{placeholder}\"")))
}

/// Measures before a tree is built, which for a refused file could take gigabytes.
pub fn first_value_length(text: &str) -> Result<usize, ParseFault> {
    if !text.trim_ascii_start().starts_with(['{', '[']) {
        return Ok(tokens(text).next().map_or(text.len(), |(_, range)| range.end));
    }
    let mut commas_by_level: Vec<usize> = Vec::new();
    for (token, offset) in punctuation(text) {
        match (token, commas_by_level.last_mut()) {
            (Token::Open, _) => commas_by_level.push(0),
            (Token::Close, _) => drop(commas_by_level.pop()),
            (Token::Comma, Some(commas)) => *commas += 1,
            _ => {}
        }
        let limit = match commas_by_level.last() {
            None => return Ok(offset + 1),
            Some(&commas) if commas >= Limit::Items.most() => Limit::Items,
            Some(_) if commas_by_level.len() > Limit::Nesting.most() => Limit::Nesting,
            Some(_) => continue,
        };
        return Err(match serde_json::from_str::<IgnoredAny>(&text[..=offset]) {
            Err(error) if !error.is_eof() => syntax_fault(text, &error),
            _ => ParseFault::Limit(offset, limit),
        });
    }
    Ok(text.len())
}

fn syntax_fault(text: &str, error: &serde_json::Error) -> ParseFault {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let (range, cause) = diagnose(text, (line_start + error.column()).saturating_sub(1), error);
    ParseFault::Syntax(range, cause)
}
