//! What a server says when a call fails.

use super::{Block, Body};
use crate::json::Node;

impl Body<'_> {
    /// The server's own words, on one line.
    pub fn error_message(&self) -> Option<String> {
        match self {
            Self::Mcp(_) | Self::RpcError(_) => self.error_node().map(message_in),
            Self::Plain(payloads) => payloads.first().copied().map(message_in),
            Self::HttpError(_, _, Some(json)) => Some(message_in(*json)),
            Self::HttpError(_, body, None) => {
                let line = body.first_line();
                let is_prose = !line.text().is_empty() && !line.text().starts_with('<');
                is_prose.then(|| on_one_line(line.text()))
            }
            _ => None,
        }
    }

    pub fn error_node(&self) -> Option<Node<'_>> {
        match self {
            Self::Mcp(result) => result.blocks.iter().find_map(|block| match block {
                Block::Text(text) => Some(*text),
                Block::Json(document) => Some(document.root()),
                Block::Decoded(json) => Some(*json),
                _ => None,
            }),
            Self::RpcError(error) => Some(error.get("message").unwrap_or(*error)),
            _ => None,
        }
    }
}

/// A message such as "Validation Failed" often has its reason in a second member.
pub fn message_in(error: Node) -> String {
    let names = ["message", "error_description", "error", "title", "detail", "details", "errors"];
    let members = names.into_iter().filter_map(|name| error.non_null_member(&[name]));
    let says_something = |it: &Node| {
        it.as_str().is_some_and(|text| !text.trim().is_empty()) || it.children().next().is_some()
    };
    let mut parts: Vec<_> = members
        .chain(error.elements().take(1))
        .filter(says_something)
        .take(2)
        .map(message_in)
        .collect();
    parts.dedup();
    match error.as_str() {
        Some(text) => on_one_line(text),
        None if parts.is_empty() => on_one_line(&error.value.to_string()),
        None => parts.join(": "),
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().take(200).collect::<Vec<_>>().join(" ")
}
