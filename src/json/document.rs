//! A parsed text that can say where each of its values is written.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::layout::{Layout, TextPlace};
use super::parse::{self, ParseError, ParseFault};
use super::token::{Token, key_name, tokens};
use super::{Node, Text, yaml};
use crate::source::{Refusal, Source, Span};

#[derive(Clone, Copy)]
enum Syntax {
    Json,
    Yaml,
}

/// The lifetime is that of the document whose string holds this one's text, if there is one.
pub struct Document<'a> {
    pub(super) text: Text<'a>,
    syntax: Syntax,
    /// Boxed, because the layout knows values by their address.
    root: Box<Value>,
    /// The layout without the tails of long arrays, which is all that most findings need.
    outline: OnceCell<Layout>,
    layout: OnceCell<Layout>,
}

impl<'a> Document<'a> {
    pub fn json(text: Text<'a>) -> Result<Self, ParseError> {
        Self::parse(text, Syntax::Json, parse::value)
    }

    /// JSON that a build completes, so that a bare `${{NAME}}` may stand for a value.
    pub fn project_file(text: Text<'a>) -> Result<Self, ParseError> {
        Self::parse(text, Syntax::Json, parse::value_with_placeholders)
    }

    pub fn json_or_yaml(text: Text<'a>) -> Result<Self, ParseError> {
        if text.as_str().trim_start().starts_with('{') {
            Self::project_file(text)
        } else {
            Self::parse(text, Syntax::Yaml, yaml::value)
        }
    }

    /// The JSON that a string holds, if it holds any.
    pub fn within(string: Node<'a>) -> Result<Option<Self>, Refusal> {
        let text = Text::Quoted(string);
        match parse::value(text.as_str()) {
            Ok(root) => Ok(Some(Self::new(text, Syntax::Json, root))),
            Err(ParseFault::Syntax(..)) => Ok(None),
            Err(ParseFault::Limit(offset, limit)) => {
                Err(limit.passed_at(text.span(offset..offset)))
            }
        }
    }

    /// The value that `span` starts with, and what follows it on later lines.
    pub fn first_in(span: &Span) -> Result<(Self, Span), ParseError> {
        let whole = span.range.len();
        let length = parse::first_value_length(span.text())
            .map_err(|fault| fault.locate(&Text::Slice(span.clone())))?;
        let after = span.text()[length..].trim_start_matches([' ', '\t']);
        let is_alone = after.is_empty() || after.starts_with(['\r', '\n']);
        // Prose can only be told from its whole, and a lone word is as likely to be its first line.
        let length =
            if is_alone && span.text().starts_with(['{', '[', '"']) { length } else { whole };
        let document =
            Self::parse(Text::Slice(span.part(0..length)), Syntax::Json, parse::measured_value)?;
        Ok((document, span.part(length..whole).trim_start()))
    }

    fn parse(
        text: Text<'a>,
        syntax: Syntax,
        read: fn(&str) -> Result<Value, ParseFault>,
    ) -> Result<Self, ParseError> {
        match parse::check_encoding(&text).and_then(|()| read(text.as_str())) {
            Ok(root) => Ok(Self::new(text, syntax, root)),
            Err(fault) => Err(fault.locate(&text)),
        }
    }

    fn new(text: Text<'a>, syntax: Syntax, root: Value) -> Self {
        Self {
            text,
            syntax,
            root: Box::new(root),
            outline: OnceCell::new(),
            layout: OnceCell::new(),
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { document: self, value: &self.root }
    }

    pub(super) fn is_yaml(&self) -> bool {
        matches!(self.syntax, Syntax::Yaml)
    }

    /// The length of its text, in bytes.
    pub fn length(&self) -> usize {
        self.text.as_str().len()
    }

    pub fn source(&self) -> &Rc<Source> {
        self.text.source()
    }

    pub(super) fn place(&self, value: &Value) -> Option<TextPlace> {
        const OUTLINED_ELEMENTS: usize = 100;
        let (text, root) = (self.text.as_str(), &*self.root);
        match self.syntax {
            Syntax::Yaml => self.layout.get_or_init(|| yaml::layout(text, root)).place(value),
            Syntax::Json => [(&self.outline, OUTLINED_ELEMENTS), (&self.layout, usize::MAX)]
                .into_iter()
                .find_map(|(cell, most)| {
                    cell.get_or_init(|| Layout::of_json(text, root, most)).place(value)
                }),
        }
    }

    /// The first `${{NAME}}` that stands outside a string in the file.
    pub fn bare_placeholder(&self) -> Option<Span> {
        let source = self.source();
        tokens(&source.text)
            .find(|(token, _)| *token == Token::Placeholder)
            .map(|(_, range)| source.span(range))
    }

    /// Each key that repeats an earlier one of its JSON object, after that earlier one.
    pub fn repeated_keys(&self) -> Vec<[Span; 2]> {
        let text = self.text.as_str();
        let mut keys_by_level = Vec::new();
        let mut repeated = Vec::new();
        let mut previous = 0..0;
        for (token, range) in tokens(text) {
            match (token, keys_by_level.last_mut()) {
                (Token::Open, _) => keys_by_level.push(HashMap::new()),
                (Token::Close, _) => drop(keys_by_level.pop()),
                (Token::Colon, Some(keys)) => {
                    if let Some(earlier) =
                        keys.insert(key_name(&text[previous.clone()]), previous.clone())
                    {
                        repeated.push([self.text.span(earlier), self.text.span(previous)]);
                    }
                }
                _ => {}
            }
            previous = range;
        }
        repeated
    }
}

#[cfg(test)]
impl Document<'static> {
    pub fn of(text: &str) -> Self {
        let parsed = Self::json_or_yaml(Text::Slice(Source::named("test", text).whole()));
        parsed.unwrap_or_else(|_| panic!("{text} does not parse"))
    }
}
