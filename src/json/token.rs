//! The tokens of JSON text with their offsets. serde_json judges the syntax; this only measures.

use std::borrow::Cow;
use std::ops::Range;

use crate::source::placeholder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Open,
    Close,
    Comma,
    Colon,
    String,
    /// `${{NAME}}` outside a string.
    Placeholder,
    /// A number, a keyword, or something that is not JSON.
    Word,
}

pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    tokens_from(text, 0)
}

pub fn tokens_from(text: &str, offset: usize) -> impl Iterator<Item = (Token, Range<usize>)> {
    let bytes = text.as_bytes();
    let mut end = offset;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &bytes[start..];
        let (token, length) = match rest[0] {
            b'{' | b'[' => (Token::Open, 1),
            b'}' | b']' => (Token::Close, 1),
            b',' => (Token::Comma, 1),
            b':' => (Token::Colon, 1),
            b'"' => (Token::String, string_length(rest)),
            _ => match placeholder::variable_length(&text[start..]) {
                Some(length) => (Token::Placeholder, length),
                None => (Token::Word, rest.iter().position(ends_word).unwrap_or(rest.len())),
            },
        };
        end = start + length;
        Some((token, start..end))
    })
}

/// Only the brackets and commas, with their offsets. This is twice as quick as reading all tokens.
pub fn punctuation(text: &str) -> impl Iterator<Item = (Token, usize)> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, byte) = (end, *bytes.get(end)?);
            end += if byte == b'"' { string_length(&bytes[start..]) } else { 1 };
            match byte {
                b'{' | b'[' => return Some((Token::Open, start)),
                b'}' | b']' => return Some((Token::Close, start)),
                b',' => return Some((Token::Comma, start)),
                _ => {}
            }
        }
    })
}

fn ends_word(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || b"{}[],:\"".contains(byte)
}

fn string_length(bytes: &[u8]) -> usize {
    let is_escaped = |quote: usize| {
        bytes[..quote].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
    };
    let mut offset = 1;
    while let Some(distance) = memchr::memchr(b'"', &bytes[offset..]) {
        let quote = offset + distance;
        if !is_escaped(quote) {
            return quote + 1;
        }
        offset = quote + 1 + length_without_an_end(&bytes[quote - 1..]);
    }
    bytes.len()
}

/// How many bytes after the first two surely do not end a string. JSON in a text block has an
/// escaped quote every few bytes, so whole blocks are tested at once.
fn length_without_an_end(bytes: &[u8]) -> usize {
    const BLOCK: usize = 32;
    let mut length = 0;
    while let Some(block) = bytes[length..].first_chunk::<{ BLOCK + 2 }>() {
        let mut may_end = false;
        for at in 0..BLOCK {
            let has_one_backslash = (block[at] != b'\\') & (block[at + 1] == b'\\');
            may_end |= (block[at + 2] == b'"') & !has_one_backslash;
        }
        if may_end {
            break;
        }
        length += BLOCK;
    }
    length
}

/// The name that a key of a parsed document spells.
pub fn key_name(literal: &str) -> Cow<'_, str> {
    if literal.contains('\\') {
        Cow::Owned(serde_json::from_str(literal).unwrap_or_default())
    } else {
        Cow::Borrowed(literal.trim_matches('"'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_ends_at_its_own_quote_wherever_that_falls_in_a_block() {
        for piece in ["a", "\"", "\\", "\\\"", "\"a\\"] {
            for (repeats, ending) in (0..80).flat_map(|it| [(it, ""), (it, "\\"), (it, "\"")]) {
                let literal =
                    serde_json::json!(format!("\"{}{ending}", piece.repeat(repeats))).to_string();
                let text = format!("{literal}{}", r#", "\"""#.repeat(20));
                assert_eq!(string_length(text.as_bytes()), literal.len(), "{literal}");
                let cut = &literal.as_bytes()[..literal.len() - 1];
                assert_eq!(string_length(cut), cut.len(), "{literal}");
            }
        }
    }
}
