//! JSON as it is while someone types it: the most that can be read, and where the cursor stands.

use std::ops::Range;

use serde_json::{Map, Value};

use super::token::{Token, key_name, tokens};
use crate::source::Limit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DraftStep {
    Key(String),
    Index(usize),
}

pub struct Draft {
    pub root: Value,
    /// The way from the root to the string that holds the cursor.
    pub route: Vec<DraftStep>,
    /// What stands between that string's quotes.
    pub content: Range<usize>,
}

impl Draft {
    /// There is none unless the cursor is in a string that is a value.
    pub fn at(text: &str, cursor: usize) -> Option<Self> {
        let pieces = pieces(text, cursor);
        let mut builder = DraftBuilder::default();
        let mut place = None;
        for (index, DraftToken { token, range }) in pieces.iter().enumerate() {
            let written = &text[range.clone()];
            let is_key = pieces.get(index + 1).is_some_and(|next| next.token == Token::Colon);
            match token {
                Token::Open if builder.open.len() == Limit::Nesting.most() => return None,
                Token::Open => builder.begin(written == "{"),
                Token::Close => builder.end(written == "}"),
                Token::Comma | Token::Colon => {}
                _ if is_key => builder.name(Self::unescape(written)),
                Token::String => {
                    if range.start <= cursor && cursor <= range.end {
                        place = builder.route().map(|route| (route, range.clone()));
                    }
                    builder.add(Self::unescape(written).into());
                }
                Token::Placeholder => builder.add(written.into()),
                Token::Word => builder.add(serde_json::from_str(written).unwrap_or_default()),
            }
        }
        let (route, content) = place?;
        Some(Self { root: builder.finish(), route, content })
    }

    /// What the text between a string's quotes stands for. It is empty if an escape is cut.
    pub fn unescape(content: &str) -> String {
        key_name(&format!("\"{content}\"")).into_owned()
    }
}

/// A token. The range of a string is without its quotes.
struct DraftToken {
    token: Token,
    range: Range<usize>,
}

/// Each line is read by itself, so that a quote that is missing spoils no other.
fn pieces(text: &str, cursor: usize) -> Vec<DraftToken> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for line in text.split(['\r', '\n']) {
        let end = start + line.len();
        let first = pieces.len();
        let is_left_open = read_line(text, start..end, &mut pieces);
        // The string that is being typed is the one that lacks its quote, so it ends at the cursor.
        if is_left_open && (start..end).contains(&cursor) {
            pieces.truncate(first);
            read_line(text, start..cursor, &mut pieces);
            read_line(text, cursor..end, &mut pieces);
        }
        start = end + 1;
    }
    pieces
}

/// Whether the line ends inside a string.
fn read_line(text: &str, line: Range<usize>, pieces: &mut Vec<DraftToken>) -> bool {
    let mut is_left_open = false;
    for (token, range) in tokens(&text[line.clone()]) {
        let mut range = line.start + range.start..line.start + range.end;
        let written = &text[range.clone()];
        if written.starts_with("//") {
            break;
        }
        if token == Token::String {
            let is_closed = written[1..].strip_suffix('"').is_some_and(|content| {
                (content.len() - content.trim_end_matches('\\').len()).is_multiple_of(2)
            });
            range = range.start + 1..range.end - usize::from(is_closed);
            is_left_open = !is_closed;
        }
        pieces.push(DraftToken { token, range });
    }
    is_left_open
}

enum OpenContainer {
    /// It holds the members so far, and the key that waits for its value.
    Object(Map<String, Value>, Option<String>),
    Array(Vec<Value>),
}

#[derive(Default)]
struct DraftBuilder {
    open: Vec<OpenContainer>,
}

impl DraftBuilder {
    fn begin(&mut self, is_object: bool) {
        self.open.push(if is_object {
            OpenContainer::Object(Map::new(), None)
        } else {
            OpenContainer::Array(Vec::new())
        });
    }

    /// A bracket also closes whatever was left open inside it. The root stays open to the end, so
    /// that a bracket too many loses nothing.
    fn end(&mut self, is_object: bool) {
        let is_its_own =
            |open: &OpenContainer| matches!(open, OpenContainer::Object(..)) == is_object;
        if let Some(depth) = self.open.iter().rposition(is_its_own) {
            self.close_down_to(depth.max(1));
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            let value = self.take_innermost();
            self.add(value);
        }
    }

    fn take_innermost(&mut self) -> Value {
        match self.open.pop() {
            Some(OpenContainer::Object(members, _)) => members.into(),
            Some(OpenContainer::Array(elements)) => elements.into(),
            None => Value::Null,
        }
    }

    fn name(&mut self, name: String) {
        if let Some(OpenContainer::Object(_, key)) = self.open.last_mut() {
            *key = Some(name);
        }
    }

    fn add(&mut self, value: Value) {
        match self.open.last_mut() {
            Some(OpenContainer::Object(members, key)) => {
                members.extend(key.take().map(|key| (key, value)));
            }
            Some(OpenContainer::Array(elements)) => elements.push(value),
            None => {}
        }
    }

    /// The way to the next value, if a key waits for it.
    fn route(&self) -> Option<Vec<DraftStep>> {
        let step = |open: &OpenContainer| match open {
            OpenContainer::Object(_, key) => key.clone().map(DraftStep::Key),
            OpenContainer::Array(elements) => Some(DraftStep::Index(elements.len())),
        };
        self.open.iter().map(step).collect()
    }

    fn finish(mut self) -> Value {
        self.close_down_to(1);
        self.take_innermost()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_text_is_read_around_what_is_missing() {
        for marked in [
            r#"{"a": [{"b": "$.|"}], "c": 1}"#,
            r#"{"a": [{"b": "$.|}], "c": 1}"#,
            r#"{"a": [{"b": "$.|"], "c": 1,}}"#,
            "{\"a\": [{\"b\": \"$.|\r\n}] // \"d\": {\n\"c\": 1",
        ] {
            let text = marked.replace('|', "");
            let draft = Draft::at(&text, marked.find('|').unwrap()).unwrap();
            assert_eq!(draft.root, json!({"a": [{"b": "$."}], "c": 1}), "{marked}");
            assert_eq!(
                draft.route,
                [DraftStep::Key("a".into()), DraftStep::Index(0), DraftStep::Key("b".into())]
            );
            assert_eq!(&text[draft.content], "$.");
        }
    }

    #[test]
    fn any_cut_with_any_cursor_gives_a_string_around_the_cursor_or_nothing() {
        let whole = "{\"é\\\"\": [\"\\u00e9\\\\\", ${{A}}, \"\"],\n\"出\": \"🐝\"}]";
        let boundaries = || (0..=whole.len()).filter(|offset| whole.is_char_boundary(*offset));
        for end in boundaries() {
            for cursor in boundaries().take_while(|cursor| *cursor <= end) {
                if let Some(Draft { content, .. }) = Draft::at(&whole[..end], cursor) {
                    assert!(content.start <= cursor && cursor <= content.end && content.end <= end);
                }
            }
        }
    }
}
