//! The record around a place in a reply, decoded and with one member on each line.

use std::borrow::Cow;
use std::ops::Range;

use super::starts_like_json;
use super::token::{Token, tokens};
use crate::diagnostic::wording::shorten;
use crate::source::{Source, Span, secret};

const MOST_MEMBERS: usize = 5;
const MOST_LINES_OF_PROSE: usize = 3;

/// Gives the mark's place in a new text, which has lines of at most `width` characters.
pub fn record_around(mark: &Span, width: usize) -> Option<Span> {
    // An HTTP head or an earlier event may have a lone quote, so the reading starts at the body.
    let before = &mark.source.text[..mark.range.start];
    let start =
        ["\r\n\r\n", "\n\n"].iter().filter_map(|blank| before.rfind(blank)).max().unwrap_or(0);
    let mut text = Cow::Borrowed(&mark.source.text[start..]);
    let mut range = mark.range.start - start..mark.range.end - start;

    let mut is_decoded = false;
    while let Some((inner, inner_range)) = inside_a_string(&text, &range) {
        (text, range, is_decoded) = (inner.into(), inner_range, true);
    }
    let is_json = !is_decoded || serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
    let (excerpt, range) = match (is_json, starts_like_json(&text)) {
        (true, _) => record(&text, range.start, width)?,
        // The fault is in the syntax, so only the exact text can show it.
        (false, true) => return None,
        (false, false) => first_lines(&text, width),
    };
    Some(Source::new(mark.source.name.clone(), mark.source.origin.clone(), excerpt).span(range))
}

/// The text of the string that the mark lies inside, and the mark's place in that text.
fn inside_a_string(text: &str, mark: &Range<usize>) -> Option<(String, Range<usize>)> {
    let (token, literal) = tokens(text).find(|(_, token)| token.end > mark.start)?;
    // A reply that is cut short ends in a string that is not closed.
    let is_a_whole_string = token == Token::String && text[literal.clone()].ends_with('"');
    if !is_a_whole_string || mark.start <= literal.start || mark.end >= literal.end {
        return None;
    }
    let decoded_up_to = |end: usize| {
        serde_json::from_str::<String>(&format!("{}\"", &text[literal.start..end])).ok()
    };
    Some((
        decoded_up_to(literal.end - 1)?,
        decoded_up_to(mark.start)?.len()..decoded_up_to(mark.end)?.len(),
    ))
}

fn first_lines(prose: &str, width: usize) -> (String, Range<usize>) {
    let masked = secret::mask(prose);
    let lines = masked.lines().filter(|line| !line.trim().is_empty()).take(MOST_LINES_OF_PROSE);
    let lines: Vec<_> = lines.map(|line| shorten(line, width * 2 / 3)).collect();
    (lines.join("\n"), 0..lines.first().map_or(0, String::len))
}

/// The object that starts at `offset` or else lies around it, and the part of it to mark.
fn record(text: &str, offset: usize, width: usize) -> Option<(String, Range<usize>)> {
    let mut open = Vec::new();
    for (token, range) in tokens(text).take_while(|(_, range)| range.start <= offset) {
        match token {
            Token::Open => open.push(range.start),
            Token::Close => drop(open.pop()),
            _ => {}
        }
    }
    let start = open.into_iter().rfind(|start| text[*start..].starts_with('{'))?;
    let members = members(text, start);
    let marked = members.iter().rposition(|[key, _]| key.start <= offset);
    let first = marked.map_or(0, |index| (index + 1).saturating_sub(MOST_MEMBERS - 1));

    let (mut excerpt, mut mark) = (String::from("{\n"), 0..1);
    if first > 0 {
        excerpt += "  …\n";
    }
    for (index, [key, value]) in members.iter().enumerate().skip(first).take(MOST_MEMBERS) {
        let value = match &text[value.clone()] {
            "{" => "{…}",
            "[" => "[…]",
            scalar => scalar,
        };
        let line = shorten(&format!("{}: {value}", &text[key.clone()]), width * 2 / 3);
        if marked == Some(index) {
            mark = excerpt.len() + 2..excerpt.len() + 2 + line.len();
        }
        excerpt.extend(["  ", &line, if index + 1 < members.len() { ",\n" } else { "\n" }]);
    }
    excerpt += if first + MOST_MEMBERS < members.len() { "  …\n}" } else { "}" };
    Some((excerpt, mark))
}

/// Each key of the object at `start`, with the first token of its value.
fn members(text: &str, start: usize) -> Vec<[Range<usize>; 2]> {
    let mut members = Vec::new();
    let (mut depth, mut key, mut previous) = (0, None, 0..0);
    for (token, range) in tokens(&text[start..]) {
        let range = start + range.start..start + range.end;
        members.extend(key.take().map(|key| [key, range.clone()]));
        match token {
            Token::Open => depth += 1,
            Token::Close if depth == 1 => break,
            Token::Close => depth -= 1,
            Token::Colon if depth == 1 => key = Some(previous),
            _ => {}
        }
        previous = range;
    }
    members
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::source::character_at;

    fn excerpt(reply: &str, marked: &str) -> (String, String) {
        let start = reply.find(marked).unwrap();
        let span =
            record_around(&Source::named("reply", reply).span(start..start + marked.len()), 60)
                .unwrap();
        (span.source.text.clone(), span.text().to_owned())
    }

    #[test]
    fn a_record_in_a_text_block_is_decoded() {
        let payload = json!({"results": [{"title": "A \"hive\"", "tags": ["a"], "url": null}]});
        let reply =
            json!({"content": [{"type": "text", "text": format!("{payload:#}")}]}).to_string();
        let record = "{\n  \"title\": \"A \\\"hive\\\"\",\n  \"tags\": […],\n  \"url\": null\n}";
        assert_eq!(excerpt(&reply, "null"), (record.to_owned(), "\"url\": null".to_owned()));
    }

    #[test]
    fn a_reply_that_is_cut_short_in_any_character_can_be_shown() {
        let reply = json!({"text": json!({"title": "出張 \"é\" 🐝"}).to_string()}).to_string();
        let boundaries = || reply.char_indices().map(|(offset, _)| offset);
        for end in boundaries() {
            let source = Source::named("reply", &reply[..end]);
            for start in boundaries().take_while(|start| *start < end) {
                let shown = record_around(&source.span(character_at(&reply, start)), 60);
                assert!(shown.is_none_or(|mark| mark.source.text.get(mark.range).is_some()));
            }
        }
    }

    #[test]
    fn prose_is_shown_as_its_first_lines() {
        let reply = json!({"text": "Found:\n\n1. Bees\n2. Tides\n3. Owls"}).to_string();
        assert_eq!(excerpt(&reply, "Found").0, "Found:\n1. Bees\n2. Tides");
    }

    #[test]
    fn a_secret_is_masked_before_its_line_is_cut() {
        let reply = json!({"password": "correct-horse-battery-staple-and-much-more", "url": null})
            .to_string();
        assert!(!excerpt(&reply, "null").0.contains("horse"));
    }
}
