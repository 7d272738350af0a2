//! The JSON values of one body: one, or several that each start on a line of their own.

use crate::json::{Document, ParseError, SyntaxError, Text};
use crate::source::{Limit, Refusal, Span};

/// The JSON values of a body, and the first thing in it that is not JSON.
#[derive(Default)]
pub struct Messages {
    pub documents: Vec<Document<'static>>,
    pub error: Option<SyntaxError>,
}

impl Messages {
    pub fn add(&mut self, parsed: Result<Document<'static>, ParseError>) -> Result<(), Refusal> {
        match parsed {
            Ok(document) if self.documents.len() == Limit::Items.most() => {
                return Err(Limit::Items.passed_at(document.root().span()));
            }
            Ok(document) => self.documents.push(document),
            Err(ParseError::Syntax(error)) => drop(self.error.get_or_insert(error)),
            Err(ParseError::Refused(refusal)) => return Err(refusal),
        }
        Ok(())
    }
}

pub fn read(body: &Span) -> Result<Messages, Refusal> {
    let mut messages = Messages::default();
    let mut rest = body.clone();
    loop {
        match Document::first_in(&rest) {
            Ok((document, after)) => {
                messages.add(Ok(document))?;
                rest = after;
            }
            Err(error) => {
                messages.add(Err(error))?;
                return read_transcript(&rest, messages);
            }
        }
        if rest.range.is_empty() {
            return Ok(messages);
        }
    }
}

/// A server that logs to standard output breaks one line, and its other messages still count.
fn read_transcript(rest: &Span, mut messages: Messages) -> Result<Messages, Refusal> {
    for line in rest.lines().skip(1) {
        if line.text().starts_with('{') && line.text().contains("\"jsonrpc\"") {
            messages.add(Document::json(Text::Slice(line)))?;
        }
    }
    Ok(messages)
}
