//! A value together with the document that it is written in.

use std::ops::Range;

use serde_json::Value;

use super::layout::{TextPlace, address};
use super::{Document, Text, path, text};
use crate::source::{Span, placeholder};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub document: &'a Document<'a>,
    pub value: &'a Value,
}

impl<'a> Node<'a> {
    /// Another value of the same document.
    pub fn at(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    pub fn get(self, key: &str) -> Option<Self> {
        Some(self.at(self.value.get(key)?))
    }

    /// A member that is there and not `null`, under any of its spellings.
    pub fn non_null_member(self, spellings: &[&str]) -> Option<Self> {
        spellings.iter().filter_map(|key| self.get(key)).find(|member| !member.value.is_null())
    }

    pub fn has(self, key: &str) -> bool {
        self.value.get(key).is_some()
    }

    pub fn as_str(self) -> Option<&'a str> {
        self.value.as_str()
    }

    /// The string under `key`.
    pub fn text_of(self, key: &str) -> Option<&'a str> {
        self.get(key)?.as_str()
    }

    /// The members of an object; none for any other value.
    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        self.value
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(key, value)| (key.as_str(), self.at(value)))
    }

    pub fn keys(self) -> impl Iterator<Item = &'a str> + Clone {
        self.members().map(|(key, _)| key)
    }

    /// The elements of an array; none for any other value.
    pub fn elements(self) -> impl Iterator<Item = Self> + Clone {
        self.value.as_array().into_iter().flatten().map(move |value| self.at(value))
    }

    /// The elements of the array under `key`.
    pub fn elements_of(self, key: &str) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.get(key).into_iter().flat_map(Self::elements)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.members().map(|(_, member)| member).chain(self.elements())
    }

    /// Tells this node from an equal value elsewhere.
    pub fn identity(self) -> usize {
        address(self.value)
    }

    pub fn span(self) -> Span {
        self.document.text.span(self.place().value)
    }

    /// The key that this value stands under, or else the value.
    pub fn key_span(self) -> Span {
        let place = self.place();
        self.document.text.span(place.key.unwrap_or(place.value))
    }

    /// Where `range` of this string's value is written, escapes and all.
    pub fn span_within(self, range: Range<usize>) -> Span {
        let written = self.written();
        // YAML has other escapes than JSON, and folds lines.
        let is_verbatim = written.get(1..written.len().saturating_sub(1)) == self.as_str();
        if !written.starts_with('"') || self.document.is_yaml() && !is_verbatim {
            return self.span();
        }
        let (start, inner) = (self.place().value.start, text::range_in_literal(written, range));
        self.document.text.span(start + inner.start..start + inner.end)
    }

    /// The value as its document spells it.
    pub fn written(self) -> &'a str {
        &self.document.text.as_str()[self.place().value]
    }

    /// Whether this string was written with a placeholder, which may since have been filled in.
    pub fn has_a_placeholder(self) -> bool {
        match self.document.text {
            Text::Filled(_) => placeholder::is_in(self.span().text()),
            _ => self.as_str().is_some_and(placeholder::is_in),
        }
    }

    /// Each string at or below this value, after the key that it or its list stands under.
    pub fn for_each_string(self, key: &'a str, visit: &mut impl FnMut(&'a str, Self, &'a str)) {
        if let Some(text) = self.as_str() {
            visit(key, self, text);
        }
        self.members().for_each(|(key, member)| member.for_each_string(key, visit));
        self.elements().for_each(|element| element.for_each_string(key, visit));
    }

    pub fn is_within(self, ancestor: Self) -> bool {
        self.lineage(ancestor).len() > 1
    }

    /// The JSONPath from `ancestor` down to this value.
    pub fn path_from(self, ancestor: Self) -> String {
        let mut path = String::from("$");
        for pair in self.lineage(ancestor).windows(2) {
            let is_child = |node: Node| node.identity() == pair[1].identity();
            match pair[0].elements().position(is_child) {
                Some(index) => path += &format!("[{index}]"),
                None => path.extend(
                    pair[0]
                        .members()
                        .find(|(_, node)| is_child(*node))
                        .map(|(key, _)| path::member(key)),
                ),
            }
        }
        path
    }

    /// The nodes from `ancestor` down to this one, both included; none if it lies elsewhere.
    pub fn lineage(self, ancestor: Self) -> Vec<Self> {
        let mut trail = Vec::new();
        search(ancestor, self.identity(), &mut trail);
        trail
    }

    pub(super) fn place(self) -> TextPlace {
        if let Some(place) = self.document.place(self.value) {
            return place;
        }
        let lineage = self.lineage(self.document.root());
        assert!(!lineage.is_empty(), "a node was paired with another document than its own");
        // What a YAML alias or merge brought in is not written here, but its nearest ancestor is.
        let inherited = lineage.iter().rev().find_map(|node| self.document.place(node.value));
        inherited.unwrap_or(TextPlace { key: None, value: 0..self.document.text.as_str().len() })
    }
}

/// Leaves the way from `node` to `target` in `trail`, if there is one.
fn search<'a>(node: Node<'a>, target: usize, trail: &mut Vec<Node<'a>>) -> bool {
    trail.push(node);
    let found =
        node.identity() == target || node.children().any(|child| search(child, target, trail));
    if !found {
        trail.pop();
    }
    found
}

/// The text as it stands between the quotes of a JSON string.
pub fn escaped(text: &str) -> String {
    let literal = Value::from(text).to_string();
    literal[1..literal.len() - 1].to_owned()
}

/// "an object", "null": what a value is, for a sentence.
pub fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_later_of_two_equal_keys_is_located() {
        let document = Document::of(r#"{"a": {"b": 1}, "\u0061": {"b": 22}}"#);
        assert_eq!(document.root().get("a").unwrap().get("b").unwrap().span().text(), "22");
        assert_eq!(document.repeated_keys().len(), 1);
    }

    #[test]
    fn a_place_inside_a_string_is_found_through_its_escapes() {
        let outer =
            Document::of(r#"{"text": "{\"t\": \"\ud83d\udc1d\\né\", \"my key\": [null]}"}"#);
        let inner = Document::within(outer.root().get("text").unwrap()).unwrap().unwrap();
        let list = inner.root().get("my key").unwrap();
        let null = list.elements().next().unwrap();
        assert_eq!(null.span().text(), "null");
        assert_eq!(list.key_span().text(), r#"\"my key\""#);
        assert_eq!(null.path_from(inner.root()), "$['my key'][0]");
    }

    #[test]
    #[should_panic = "another document"]
    fn a_value_of_another_document_gets_no_place() {
        let (one, other) = (Document::of(r#"{"a": 1}"#), Document::of(r#"{"a": 1}"#));
        one.root().at(other.root().value).span();
    }

    #[test]
    fn a_bare_placeholder_is_a_value() {
        let document = Document::of(r#"{"on": ${{FLAG}}, "next": 1}"#);
        assert_eq!(document.root().text_of("on"), Some("${{FLAG}}"));
        assert_eq!(document.root().get("next").unwrap().span().text(), "1");
    }
}
