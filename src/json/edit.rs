//! Edits to a JSON file that follow the way it is already laid out.

use std::rc::Rc;

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::token::{Token, tokens};
use super::{Node, parse};
use crate::diagnostic::wording::count;
use crate::diagnostic::{Edit, Fix};
use crate::source::Source;

/// The value of a new member.
pub enum Content<'a> {
    New(Value),
    /// A value from elsewhere in the file, which keeps its spelling.
    Moved(Node<'a>),
    /// An object with this one member.
    Nested(&'static str, Box<Self>),
}

/// A fix in the file that holds `node`.
pub fn fix(title: String, node: Node, edits: Vec<Edit>) -> Fix {
    Fix { title, function: None, source: node.document.source().clone(), edits }
}

pub fn replace(node: Node, text: &str) -> Edit {
    Edit { range: node.span().range, text: Value::from(text).to_string() }
}

pub fn rename(member: Node, key: &str) -> Edit {
    Edit { range: member.key_span().range, text: Value::from(key).to_string() }
}

/// Puts a member inside a new object, which takes its place under `key`.
pub fn wrap(member: Node, key: &str) -> Vec<Edit> {
    let (start, end) = (member.key_span().range.start, member.span().range.end);
    let space = Formatting::of(member.document.root()).space;
    let opening =
        Edit { range: start..start, text: format!("{}:{space}{{{space}", Value::from(key)) };
    vec![opening, Edit { range: end..end, text: format!("{space}}}") }]
}

/// Removes a member with the comma that belongs to it.
pub fn remove(member: Node) -> Edit {
    let text = &member.document.source().text;
    let before = text[..member.key_span().range.start].trim_end();
    let end = member.span().range.end;
    let after = text[end..].trim_start();
    let range = match (before.strip_suffix(','), after.strip_prefix(',')) {
        (Some(before), _) => before.len()..end,
        (None, Some(after)) => member.key_span().range.start..text.len() - after.trim_start().len(),
        (None, None) => before.len()..text.len() - after.len(),
    };
    Edit { range, text: String::new() }
}

/// None unless they are all that keeps the file from parsing.
pub fn without_trailing_commas(source: &Rc<Source>) -> Option<Fix> {
    let mut edits = Vec::new();
    let (mut follows_a_value, mut comma) = (false, None);
    for (token, range) in tokens(&source.text) {
        if let (Some(range), Token::Close) = (comma, token) {
            edits.push(Edit { range, text: String::new() });
        }
        comma = (token == Token::Comma && follows_a_value).then_some(range);
        follows_a_value = !matches!(token, Token::Open | Token::Comma | Token::Colon);
    }
    let is_a_fix = !edits.is_empty()
        && !source.is_malformed
        && parse::value_with_placeholders(&Edit::apply_all(&source.text, &edits)).is_ok();
    let title = format!("remove {}", count(edits.len(), "trailing comma"));
    is_a_fix.then(|| Fix { title, function: None, source: source.clone(), edits })
}

/// Adds members at the end of an object.
pub fn append(object: Node, members: Vec<(&str, Content)>) -> Edit {
    extend(object, |style, indentation| {
        members.iter().map(|(key, content)| style.member(key, content, indentation)).collect()
    })
}

/// Adds elements at the end of an array.
pub fn push(array: Node, elements: &[Value]) -> Edit {
    extend(array, |style, indentation| {
        elements.iter().map(|element| style.value(element, indentation)).collect()
    })
}

fn extend(object: Node, write: impl Fn(&Formatting, &str) -> Vec<String>) -> Edit {
    let text = &object.document.source().text;
    let span = object.span().range;
    let mut style = Formatting::of(object.document.root());
    let last = object.children().max_by_key(|member| member.span().range.end);
    let lead = last.map(|last| space_before(text, last.key_span().range.start));
    if lead.is_some_and(|lead| !lead.contains(['\n', '\r'])) {
        style.newline = None;
    }
    let outer = indentation_at(text, span.start);
    let indentation =
        lead.map_or(format!("{outer}{}", style.unit), |lead| last_line(lead).to_owned());
    let comma = format!(",{}", style.gap(&indentation));
    let written = write(&style, &indentation).join(&comma);
    match last.map(|last| last.span().range.end) {
        Some(end) => Edit { range: end..end, text: comma + &written },
        None => Edit {
            range: span.start + 1..span.end - 1,
            text: format!("{}{written}{}", style.gap(&indentation), style.gap(outer)),
        },
    }
}

struct Formatting<'t> {
    /// Absent where members share a line.
    newline: Option<&'static str>,
    unit: &'t str,
    /// What follows a colon: nothing in a minified file.
    space: &'static str,
}

impl<'t> Formatting<'t> {
    fn of(root: Node<'t>) -> Self {
        let text = &root.document.source().text;
        let Some(first) = root.children().next() else {
            let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
            return Self { newline: Some(newline), unit: "  ", space: " " };
        };
        let lead = space_before(text, first.key_span().range.start);
        Self {
            newline: ["\r\n", "\n", "\r"].into_iter().find(|newline| lead.contains(newline)),
            unit: last_line(lead),
            space: if space_before(text, first.span().range.start).is_empty() { "" } else { " " },
        }
    }

    fn gap(&self, indentation: &str) -> String {
        self.newline.map_or(self.space.to_owned(), |newline| format!("{newline}{indentation}"))
    }

    fn braces(&self, members: &str, inner: &str, outer: &str) -> String {
        format!("{{{}{members}{}}}", self.gap(inner), self.gap(outer))
    }

    fn member(&self, key: &str, content: &Content, indentation: &str) -> String {
        let value = match content {
            Content::New(value) => self.value(value, indentation),
            Content::Moved(node) => {
                let old = indentation_at(&node.document.source().text, node.span().range.start);
                node.span().text().replace(&format!("\n{old}"), &format!("\n{indentation}"))
            }
            Content::Nested(key, content) => {
                let inner = format!("{indentation}{}", self.unit);
                self.braces(&self.member(key, content, &inner), &inner, indentation)
            }
        };
        format!("{}:{}{value}", Value::from(key), self.space)
    }

    fn value(&self, value: &Value, indentation: &str) -> String {
        match self.newline {
            Some(_) => self.pretty(value).replace('\n', &self.gap(indentation)),
            None => value.to_string(),
        }
    }

    fn pretty(&self, value: &Value) -> String {
        let mut serializer = Serializer::with_formatter(
            Vec::new(),
            PrettyFormatter::with_indent(self.unit.as_bytes()),
        );
        value.serialize(&mut serializer).expect("a JSON value can be written to memory");
        String::from_utf8_lossy(&serializer.into_inner()).into_owned()
    }
}

fn space_before(text: &str, offset: usize) -> &str {
    &text[text[..offset].trim_end().len()..offset]
}

fn last_line(text: &str) -> &str {
    &text[memchr::memrchr2(b'\r', b'\n', text.as_bytes()).map_or(0, |end| end + 1)..]
}

fn indentation_at(text: &str, offset: usize) -> &str {
    let line = last_line(&text[..offset]);
    &line[..line.len() - line.trim_start().len()]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::Document;

    #[test]
    fn a_new_member_follows_the_layout() {
        for (before, after) in [
            (r#"{"a":{"b":1}}"#, r#"{"a":{"b":1,"c":{"d":2}}}"#),
            ("{\n  \"a\": { \"b\": 1 }\n}", "{\n  \"a\": { \"b\": 1, \"c\": {\"d\":2} }\n}"),
            (
                "{\r\n\t\"a\": {}\r\n}",
                "{\r\n\t\"a\": {\r\n\t\t\"c\": {\r\n\t\t\t\"d\": 2\r\n\t\t}\r\n\t}\r\n}",
            ),
        ] {
            let document = Document::of(before);
            let edit = append(
                document.root().get("a").unwrap(),
                vec![("c", Content::New(json!({"d": 2})))],
            );
            assert_eq!(Edit::apply_all(before, [&edit]), after);
        }
    }

    #[test]
    fn trailing_commas_go_only_if_that_is_the_cure() {
        let fixed = |text| {
            let fix = without_trailing_commas(&Source::named("test", text))?;
            Some(Edit::apply_all(text, &fix.edits))
        };
        assert_eq!(fixed(r#"{"a": [",]", 1,], }"#).unwrap(), r#"{"a": [",]", 1] }"#);
        for text in ["[,]", "[1,,]", "[1,] // why"] {
            assert_eq!(fixed(text), None, "{text}");
        }
    }

    #[test]
    fn a_removed_member_takes_one_comma() {
        for (before, after) in [
            (r#"{ "a": 1, "b": 2 }"#, r#"{ "b": 2 }"#),
            (r#"{ "b": 2, "a": 1 }"#, r#"{ "b": 2 }"#),
            ("{\n  \"a\": 1\n}", "{}"),
        ] {
            let edit = remove(Document::of(before).root().get("a").unwrap());
            assert_eq!(Edit::apply_all(before, [&edit]), after);
        }
    }
}
