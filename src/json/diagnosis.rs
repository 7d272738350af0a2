//! From serde_json's complaint to its cause, and the characters at fault.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::SyntaxCause;
use crate::source::character_at;

type Diagnosis = (Range<usize>, SyntaxCause);

/// Names the cause of `error`, which serde_json met at `offset`, and the characters at fault.
pub fn diagnose(text: &str, offset: usize, error: &serde_json::Error) -> Diagnosis {
    let character = character_at(text, offset);
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    if text.trim().is_empty() {
        return (0..0, SyntaxCause::Empty);
    }
    if error.is_eof() {
        return (character_at(text, text.trim_end().len() - 1), SyntaxCause::CutShort);
    }
    in_a_string(text, character.clone(), message)
        .or_else(|| another_format(text, character.start))
        .or_else(|| stray_word(text, character.start))
        .or_else(|| punctuation(text, character.clone(), message))
        .or_else(|| prose(text, character.start))
        .unwrap_or_else(|| (character, SyntaxCause::Other(message.to_owned())))
}

fn in_a_string(text: &str, character: Range<usize>, message: &str) -> Option<Diagnosis> {
    let read = &text[..character.end];
    if text[character.clone()] == *"\0" {
        Some((character, SyntaxCause::NulCharacter))
    } else if message.contains("surrogate") || message.contains("end of hex escape") {
        let is_surrogate = |start: &usize| {
            let unit = text
                .get(start + 2..start + 6)
                .and_then(|digits| u32::from_str_radix(digits, 16).ok());
            unit.is_some_and(|unit| char::from_u32(unit).is_none())
        };
        let start = read.rmatch_indices("\\u").map(|(start, _)| start).find(is_surrogate)?;
        Some((start..start + 6, SyntaxCause::HalfSurrogate))
    } else if message.contains("invalid escape") {
        Some((read.rfind('\\')?..character.end, SyntaxCause::BadEscape))
    } else if message.contains("control character") {
        let string_start = read.rfind('"')?;
        Some(match read[string_start..].rfind('”') {
            Some(curly) => (character_at(text, string_start + curly), SyntaxCause::CurlyQuotes),
            None => (character, SyntaxCause::ControlCharacter),
        })
    } else {
        None
    }
}

/// Texts that give themselves away by how they start.
fn another_format(text: &str, offset: usize) -> Option<Diagnosis> {
    let opening = text.trim_start();
    let start = text.len() - opening.len();
    let word = word_at(text, start);
    let name_in_list = word_at(text, start + usize::from(opening.starts_with('[')));
    let is_python =
        |name: &Range<usize>, next| !name.is_empty() && text[name.end..].starts_with(next);
    let cause = if opening.starts_with('<') {
        let head = opening.chars().take(500).collect::<String>().to_lowercase();
        let is_html = ["<!doctype html", "<html", "<head", "<body", "<h1"]
            .iter()
            .any(|tag| head.contains(tag));
        let after_tag =
            opening.split_once('>').map_or("", |(_, rest)| rest.trim_start_matches('>'));
        if starts_like_json(after_tag) {
            SyntaxCause::Delimiters
        } else if is_html {
            SyntaxCause::Html
        } else if head.starts_with("<?xml") || text.contains("</") {
            SyntaxCause::Xml
        } else {
            return None;
        }
    } else if opening.starts_with("@{") {
        SyntaxCause::PowerShellObject
    } else if is_python(&word, '=') || is_python(&name_in_list, '(') {
        SyntaxCause::PythonRepr
    } else if opening.starts_with('"') && text[offset..].starts_with(':') {
        return Some((start..offset, SyntaxCause::Fragment));
    } else {
        return None;
    };
    Some((start..character_at(text, start).end.max(word.end), cause))
}

/// Words of the language that wrote the text.
fn stray_word(text: &str, offset: usize) -> Option<Diagnosis> {
    const OBJECT: &str = "[object Object]";
    let word = word_at(text, offset);
    let is_first = text[..word.start].trim().is_empty();
    if let Some(start) = text.find(OBJECT).filter(|start| is_first || start + 1 == word.start) {
        return Some((start..start + OBJECT.len(), SyntaxCause::ObjectObject));
    }
    if is_first && !text[word.end..].trim().is_empty() {
        return None;
    }
    let written = &text[word.clone()];
    let keyword = ["NaN", "Infinity", "undefined"].into_iter().find(|keyword| *keyword == written);
    let python =
        matches!(written, "True" | "False" | "None" | "nan").then_some(SyntaxCause::PythonRepr);
    Some((word, keyword.map(SyntaxCause::Keyword).or(python)?))
}

fn punctuation(text: &str, character: Range<usize>, message: &str) -> Option<Diagnosis> {
    let (before, rest) = text.split_at(character.start);
    let comma = before.trim_end().strip_suffix(',').map(str::len);
    let cause = match rest.chars().next()? {
        '/' if rest.starts_with("//") || rest.starts_with("/*") => {
            return Some((
                character.start..character.start + rest.lines().next()?.len(),
                SyntaxCause::Comment,
            ));
        }
        '#' if !before.trim().is_empty() => SyntaxCause::Comment,
        '}' | ']' if comma.is_some() => {
            return Some((character_at(text, comma?), SyntaxCause::TrailingComma));
        }
        ',' if rest.trim_end() == "," && message.contains("trailing") => SyntaxCause::TrailingComma,
        '\'' if [": None", ": True", ": False"].iter().any(|word| text.contains(word)) => {
            SyntaxCause::PythonRepr
        }
        '\'' => SyntaxCause::SingleQuotes,
        '“' | '”' | '„' | '‘' | '’' => SyntaxCause::CurlyQuotes,
        '\u{a0}' | '\u{200b}' | '\u{feff}' | '\u{3000}' => SyntaxCause::OddSpace,
        letter if letter.is_alphabetic() && message.contains("key must be") => {
            return Some((word_at(text, character.start), SyntaxCause::UnquotedKey));
        }
        '"' | '{' | '[' if message.contains("expected `,`") => SyntaxCause::MissingComma,
        _ => return None,
    };
    Some((character, cause))
}

fn prose(text: &str, offset: usize) -> Option<Diagnosis> {
    let opening = text.trim_start();
    let start = text.len() - opening.len();
    let line = |from: usize| from..from + text[from..].lines().next().map_or(0, str::len);
    if starts_like_json(text) {
        let is_complete = serde_json::from_str::<IgnoredAny>(&text[..offset]).is_ok();
        let is_prose = text[offset..].starts_with(char::is_alphabetic);
        return (is_complete && is_prose).then(|| (line(offset), SyntaxCause::ProseAround));
    }
    let holds_json = text.match_indices(['{', '[']).take(16).any(|(index, _)| {
        let mut values =
            serde_json::Deserializer::from_str(&text[index..]).into_iter::<IgnoredAny>();
        starts_like_json(&text[index..]) && matches!(values.next(), Some(Ok(_)))
    });
    Some(match text.find("```") {
        Some(fence) if holds_json || fence == start => (fence..fence + 3, SyntaxCause::CodeFence),
        _ if holds_json => (line(start), SyntaxCause::ProseAround),
        _ => (line(start), SyntaxCause::Prose),
    })
}

/// `{` or `[{`. A lone `[` also opens a Markdown link.
pub fn starts_like_json(text: &str) -> bool {
    let text = text.trim_start();
    text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{')
}

fn word_at(text: &str, offset: usize) -> Range<usize> {
    let in_word = |character: char| character.is_alphanumeric() || character == '_';
    text[..offset].trim_end_matches(in_word).len()
        ..text.len() - text[offset..].trim_start_matches(in_word).len()
}

#[cfg(test)]
mod tests {
    use super::SyntaxCause;
    use crate::json::parse::{self, ParseFault};

    #[test]
    fn names_the_cause_and_marks_its_characters() {
        for (text, marked, cause) in [
            (" \n", "", SyntaxCause::Empty),
            ("{\0\"\0a\0", "\0", SyntaxCause::NulCharacter),
            ("{\n  // why\n  \"a\": 1}", "// why", SyntaxCause::Comment),
            ("{\"a\": [1,\n]}", ",", SyntaxCause::TrailingComma),
            ("{\"a\": 1\n\"b\": 2}", "\"", SyntaxCause::MissingComma),
            ("{'a': 1}", "'", SyntaxCause::SingleQuotes),
            ("{“a”: 1}", "“", SyntaxCause::CurlyQuotes),
            ("{\"a\": \"b”,\n\"c\": 1}", "”", SyntaxCause::CurlyQuotes),
            ("{ title: 'x' }", "title", SyntaxCause::UnquotedKey),
            ("{'a': None}", "'", SyntaxCause::PythonRepr),
            ("{\"a\": True}", "True", SyntaxCause::PythonRepr),
            ("meta=None content=[]", "meta", SyntaxCause::PythonRepr),
            ("[Note(title='x')]", "[", SyntaxCause::PythonRepr),
            ("@{title=x}", "@", SyntaxCause::PowerShellObject),
            ("Found: [object Object]", "[object Object]", SyntaxCause::ObjectObject),
            ("[object Object],[object Object]", "[object Object]", SyntaxCause::ObjectObject),
            ("{\"é\": NaN}", "NaN", SyntaxCause::Keyword("NaN")),
            ("{\"a\": -Infinity}", "Infinity", SyntaxCause::Keyword("Infinity")),
            (r#"{"a": "x\ud83d"}"#, r"\ud83d", SyntaxCause::HalfSurrogate),
            (r#"{"a": "\ud83d\u2026"}"#, r"\ud83d", SyntaxCause::HalfSurrogate),
            (r#"{"a": "\udc1d"}"#, r"\udc1d", SyntaxCause::HalfSurrogate),
            (r#"{"a": "cards\one"}"#, r"\o", SyntaxCause::BadEscape),
            ("{\"a\": \"x\ty\"}", "\t", SyntaxCause::ControlCharacter),
            ("{\u{a0}\"a\": 1}", "\u{a0}", SyntaxCause::OddSpace),
            ("{\"a\": [1, 2\n", "2", SyntaxCause::CutShort),
            ("\n<!DOCTYPE html><html>", "<", SyntaxCause::Html),
            ("<?xml version='1.0'?>", "<", SyntaxCause::Xml),
            ("<data>\n{\"a\": \"<h1>\"}\n</data>", "<", SyntaxCause::Delimiters),
            ("<<<BEGIN>>> [{}] <<<END>>>", "<", SyntaxCause::Delimiters),
            ("\"results\": []", "\"results\"", SyntaxCause::Fragment),
            ("```json\n{\"a\": 1}\n```", "```", SyntaxCause::CodeFence),
            ("Found 3:\n{\"a\": 1}", "Found 3:", SyntaxCause::ProseAround),
            ("{\"a\": 1}\nThat is all.", "That is all.", SyntaxCause::ProseAround),
            ("None of them match.", "None of them match.", SyntaxCause::Prose),
            ("[Bees](https://example.com)", "[Bees](https://example.com)", SyntaxCause::Prose),
        ] {
            let Err(ParseFault::Syntax(range, found)) = parse::value(text) else {
                panic!("{text} parsed")
            };
            assert_eq!((&text[range], found), (marked, cause), "{text}");
        }
    }
}
