//! The segments of a path. serde_json_path keeps its syntax tree private.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    Name(String),
    Index,
    Wildcard,
    Slice,
    Filter,
    Union,
    /// Any segment that starts with `..`.
    Descendants,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub range: Range<usize>,
    pub selector: Selector,
}

impl Segment {
    /// Whether it selects one node at most.
    pub fn is_singular(&self) -> bool {
        matches!(self.selector, Selector::Name(_) | Selector::Index)
    }

    pub fn name(&self) -> Option<&str> {
        match &self.selector {
            Selector::Name(name) => Some(name),
            _ => None,
        }
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

/// The characters outside string literals, with their offsets.
pub fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quote = None;
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, character)| {
        let was_quoted = quote.is_some();
        quote = match quote {
            None => Some(character).filter(|character| "'\"".contains(*character)),
            Some(open) if character == open && !is_escaped => None,
            Some(open) => Some(open),
        };
        is_escaped = !is_escaped && character == '\\';
        !was_quoted && quote.is_none()
    })
}

/// The length of the bracketed selection that `text` starts with, if it is closed.
pub fn bracket_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    unquoted(text).find_map(|(offset, character)| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        (depth == 0).then_some(offset + 1)
    })
}

/// The segments that follow the `$` at the start of a valid query, up to whatever ends it.
pub fn split(text: &str) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut end = 1;
    loop {
        let rest = text[end..].trim_ascii_start();
        let start = text.len() - rest.len();
        let body = rest.trim_start_matches('.');
        let dots = rest.len() - body.len();
        let (length, selector) = if body.starts_with('[') {
            let Some(length) = bracket_length(body) else { return segments };
            (length, bracketed(body[1..length - 1].trim_ascii()))
        } else if dots == 0 {
            return segments;
        } else if body.starts_with('*') {
            (1, Selector::Wildcard)
        } else {
            let name =
                body.split(|character| !is_name_character(character)).next().unwrap_or_default();
            (name.len(), Selector::Name(name.to_owned()))
        };
        end = start + dots + length;
        segments.push(Segment {
            range: start..end,
            selector: if dots > 1 { Selector::Descendants } else { selector },
        });
    }
}

fn bracketed(inside: &str) -> Selector {
    let holds = |wanted| unquoted(inside).any(|(_, character)| character == wanted);
    match inside.chars().next() {
        Some('?') => Selector::Filter,
        _ if holds(',') => Selector::Union,
        Some('*') => Selector::Wildcard,
        Some('\'' | '"') => unescape(inside).map_or(Selector::Union, Selector::Name),
        _ if holds(':') => Selector::Slice,
        _ => Selector::Index,
    }
}

/// Respells a name as a JSON string, which differs only in how quotes are escaped.
pub fn unescape(literal: &str) -> Option<String> {
    let mut json = String::from('"');
    let mut characters = literal.get(1..literal.len() - 1)?.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => json += "\\\"",
            '\\' => match characters.next()? {
                '\'' => json.push('\''),
                escaped => json.extend(['\\', escaped]),
            },
            _ => json.push(character),
        }
    }
    serde_json::from_str(&(json + "\"")).ok()
}
