//! One JSON value, or several that each start on a line of their own.

use super::messages::Messages;
use crate::json::{Document, Text};
use crate::source::{Refusal, Span};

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
