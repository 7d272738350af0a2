//! Text blocks that hold no JSON.

use super::{Cause, outside};
use crate::json::{Document, Node, ParseError, SyntaxCause, Text, starts_like_json};
use crate::rules::ResolvedReply;

pub fn cause<'a>(resolved: &ResolvedReply<'a>) -> Option<Cause<'a>> {
    let result = resolved.reply.tool_result()?;
    let is_broken = |text: &Node| text.as_str().is_none_or(starts_like_json);
    if let Some(text) = result.texts_without_json().find(is_broken) {
        return Some(Cause::TextIsNoJson(text));
    }
    if !resolved.payloads.is_empty() || result.blocks.is_empty() {
        return None;
    }
    if let Some(text) = result.texts_without_json().take(20).find(|text| tried_to_be_json(*text)) {
        return Some(Cause::TextIsNoJson(text));
    }
    // Prose beside data is allowed, so `data-outside-text-block` reports this reply.
    if !outside::places(result).is_empty() {
        return None;
    }
    let first = result.texts_without_json().next();
    Some(first.map_or(Cause::NoTextBlock(result.content()), Cause::TextIsNoJson))
}

pub fn tried_to_be_json(text: Node) -> bool {
    let Err(ParseError::Syntax(error)) = Document::json(Text::Quoted(text)) else { return false };
    !matches!(error.cause, SyntaxCause::Prose | SyntaxCause::Empty)
}
