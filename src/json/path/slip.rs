//! What the author of an invalid path meant.

use std::ops::Range;

use super::segment::{bracket_length, is_name_character, unquoted};
use super::{JsonPath, member};
use crate::source::{character_at, placeholder};

pub struct Slip {
    /// The characters at fault.
    pub range: Range<usize>,
    pub problem: String,
    pub reading: Reading,
}

pub enum Reading {
    /// The one path that can be meant.
    Certain(JsonPath),
    Likely(JsonPath),
    /// The text builds a value, which no path can do.
    Template,
    /// Only the pattern of a `match` or a `search` is wrong.
    Pattern,
    Unknown,
}

pub fn explain(text: &str, error: &serde_json_path::ParseError) -> Slip {
    if let Some(slip) = template(text) {
        return slip;
    }
    let mut rewriter =
        Rewriter { text, path: String::from("$"), first_slip: None, is_certain: true };
    let path = rewriter.rewrite().and_then(|()| JsonPath::new(&rewriter.path));
    let reading = match path {
        Some(path) if rewriter.is_certain && !placeholder::is_in(text) => Reading::Certain(path),
        Some(path) => Reading::Likely(path),
        None => Reading::Unknown,
    };
    let (range, problem) = rewriter.first_slip.unwrap_or_else(|| {
        let range = character_at(text, error.position());
        let problem = match (error.message(), &text[range.clone()]) {
            (_, "") => "the path ends too soon".to_owned(),
            (message, character) if message.contains("parser error") => {
                format!("`{character}` is not allowed here")
            }
            (message, _) => message.to_owned(),
        };
        (range, problem)
    });
    Slip { range, problem, reading }
}

/// `https://host/$.id`, `${{HOST}}/$.id`, `$.first + $.last`.
fn template(text: &str) -> Option<Slip> {
    let outside_brackets = text.split('[').next()?;
    let is_url = outside_brackets.contains("://")
        || outside_brackets.contains('/') && outside_brackets.contains(['$', '{']);
    let joins_paths = ["$.", "${"]
        .iter()
        .any(|start| outside_brackets.trim_start().rfind(start).is_some_and(|at| at > 0));
    let problem = if is_url {
        "this is a URL or a URL template"
    } else if joins_paths {
        "this joins text and values"
    } else {
        return None;
    };
    Some(Slip { range: 0..text.len(), problem: problem.to_owned(), reading: Reading::Template })
}

/// Reads a path leniently and spells it as RFC 9535 does.
struct Rewriter<'t> {
    text: &'t str,
    path: String,
    first_slip: Option<(Range<usize>, String)>,
    is_certain: bool,
}

impl Rewriter<'_> {
    fn note(&mut self, range: Range<usize>, problem: impl Into<String>) {
        self.first_slip.get_or_insert((range, problem.into()));
    }

    fn rewrite(&mut self) -> Option<()> {
        let Range { mut start, end } = self.root()?;
        while start < end {
            let rest = &self.text[start..end];
            start += if rest.starts_with('[') {
                self.bracket(start, end)
            } else {
                self.dotted(start, end)?
            };
        }
        Some(())
    }

    /// Reads what stands for `$`, and gives the range of the segments.
    fn root(&mut self) -> Option<Range<usize>> {
        let trimmed = self.text.trim();
        let start = self.text.len() - self.text.trim_start().len();
        let end = start + trimmed.len();
        if trimmed.is_empty() {
            self.note(0..self.text.len(), "the path is empty");
            return None;
        }
        if trimmed.len() < self.text.len() {
            self.note(
                character_at(self.text, if start > 0 { 0 } else { end }),
                "a path must not have a space around it",
            );
        }
        let first = character_at(self.text, start);
        let braces = ["${", "{{", "{"]
            .into_iter()
            .find(|open| trimmed.starts_with(open) && trimmed.ends_with('}'));
        if let Some(open) = braces {
            self.note(start..end, "this is the syntax of a card template");
            return Some(start + open.len()..start + trimmed.trim_end_matches('}').len());
        }
        if let Some(segments) = trimmed.strip_prefix('$') {
            if segments.starts_with(is_name_character) {
                self.note(character_at(self.text, first.end), "a dot is missing after `$`");
            }
            return Some(first.end..end);
        }
        self.note(first.clone(), "a path starts with `$`");
        // With a space it is more likely a fixed text than a name.
        self.is_certain = !trimmed.contains(' ');
        Some(if trimmed.starts_with("@.") { first.end } else { start }..end)
    }

    /// Reads `.name`, or a name that lacks its dot, and gives its length.
    fn dotted(&mut self, start: usize, end: usize) -> Option<usize> {
        let rest = &self.text[start..end];
        let body = rest.trim_start_matches('.');
        let dots = rest.len() - body.len();
        // OData annotations have dots in their names.
        let is_annotation = body.starts_with('@');
        let name = body
            .split(|character| character == '[' || character == '.' && !is_annotation)
            .next()?;
        let at = start + dots;
        if dots > 2 || name.contains(['(', '|', '+', ',', '/', ']', '{', '}', '?', '=', '\'', '"'])
        {
            return None;
        }
        let segment = if name == "*" {
            ".*".to_owned()
        } else if name.is_empty() {
            if dots == 1 {
                self.note(
                    start..at,
                    if body.is_empty() {
                        "no name follows this dot"
                    } else {
                        "there must be no dot before `[`"
                    },
                );
            }
            String::new()
        } else if name.bytes().all(|byte| byte.is_ascii_digit()) {
            self.note(at..at + name.len(), "an index goes in brackets");
            // A long number is as likely to be a key, such as a year.
            self.is_certain &= name.len() <= 2;
            format!("[{name}]")
        } else {
            let odd = name.char_indices().find(|&(index, character)| {
                !is_name_character(character) || index == 0 && character.is_ascii_digit()
            });
            if let Some((index, character)) = odd {
                self.note(
                    character_at(self.text, at + index),
                    format!("a name with `{character}` here needs brackets and quotes"),
                );
            }
            let is_known = ["@odata.", "@microsoft.", "@search."]
                .iter()
                .any(|prefix| name.starts_with(prefix));
            // With other signs, as in `$.url#top`, the author may have meant to add text to the value.
            let is_a_name = name.chars().all(|it| is_name_character(it) || "-@:$.".contains(it));
            self.is_certain &= is_a_name && (is_known || !name.contains('.'));
            member(name)
        };
        if dots == 2 {
            self.path += if segment.starts_with('.') { "." } else { ".." };
        }
        self.path += &segment;
        Some(dots + name.len())
    }

    /// Reads `[…]`, and gives its length.
    fn bracket(&mut self, start: usize, end: usize) -> usize {
        let rest = &self.text[start..end];
        let Some(length) = bracket_length(rest) else {
            self.note(start..start + 1, "this `[` is never closed");
            self.is_certain = false;
            if rest.len() > 1 {
                self.path.extend([rest, "]"]);
            }
            return rest.len();
        };
        let inside = &rest[1..length - 1];
        let is_bare_name = inside
            .starts_with(|first: char| first.is_alphabetic() || "_@".contains(first))
            && inside
                .chars()
                .all(|character| is_name_character(character) || "-.@".contains(character));
        let segment = if inside.trim().is_empty() {
            self.note(start..start + length, "`[]` is the syntax of jq");
            "[*]".to_owned()
        } else if is_bare_name {
            self.note(start + 1..start + length - 1, "a name in brackets needs quotes");
            // One letter is more likely a stand-in for an index, as in `[i]`.
            self.is_certain &= inside.len() > 1;
            member(inside)
        } else {
            self.operators(start, &rest[..length])
        };
        self.path += &segment;
        length
    }

    fn operators(&mut self, start: usize, selection: &str) -> String {
        let mut written = selection.to_owned();
        if let Some(curly) = selection.find(['‘', '’', '“', '”'])
            && !selection.contains(['\'', '"'])
        {
            self.note(character_at(self.text, start + curly), "quotes must be straight");
            return written.replace(['‘', '’', '“', '”'], "'");
        }
        let is_lone = |offset: usize| {
            !selection[..offset].ends_with(['=', '!', '<', '>'])
                && !selection[offset + 1..].starts_with(['=', '~'])
        };
        let lone: Vec<_> = unquoted(selection)
            .filter(|&(offset, character)| character == '=' && is_lone(offset))
            .collect();
        for (inserted, (offset, _)) in lone.into_iter().enumerate() {
            self.note(start + offset..start + offset + 1, "a filter compares with `==`");
            written.insert(offset + inserted, '=');
        }
        written
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::path::PathError;

    #[test]
    fn marks_the_slip_and_reads_what_was_meant() {
        for (text, marked, meant) in [
            ("results", "r", "$.results"),
            ("data.items[0]", "d", "$.data.items[0]"),
            ("@.url", "@", "$.url"),
            ("$url", "u", "$.url"),
            ("$.url ", " ", "$.url"),
            ("$.my-field", "-", "$['my-field']"),
            ("$..my-field", "-", "$..['my-field']"),
            ("$.@odata.id", "@", "$['@odata.id']"),
            ("$.a.0.b", "0", "$.a[0].b"),
            ("$.a.[0]", ".", "$.a[0]"),
            ("$.a.", ".", "$.a"),
            (".a[]", ".", "$.a[*]"),
            ("$.a[]", "[]", "$.a[*]"),
            ("$[title]", "title", "$.title"),
            ("$[‘a b’]", "‘", "$['a b']"),
            ("${url}", "${url}", "$.url"),
            ("$.a[?@.b='x=y']", "=", "$.a[?@.b=='x=y']"),
            ("$.results[", "[", "likely $.results"),
            ("$.@meta.title", "@", "likely $['@meta.title']"),
            ("$.url#top", "#", "likely $['url#top']"),
            ("$.name - Ticket", " ", "likely $['name - Ticket']"),
            ("$.dc:title", ":", "$['dc:title']"),
            ("Our handbook", "O", "likely $['Our handbook']"),
            ("https://example.com/{id}", "https://example.com/{id}", "template"),
            ("$.first + $.last", "$.first + $.last", "template"),
            ("$.a.length()", "(", "unknown"),
            ("", "", "unknown"),
        ] {
            let Err(PathError::Invalid(slip)) = JsonPath::parse(text) else {
                panic!("{text} is valid")
            };
            let reading = match slip.reading {
                Reading::Certain(path) => path.to_string(),
                Reading::Likely(path) => format!("likely {path}"),
                Reading::Template => "template".to_owned(),
                Reading::Unknown | Reading::Pattern => "unknown".to_owned(),
            };
            assert_eq!((&text[slip.range], reading.as_str()), (marked, meant), "{text}");
        }
    }
}
