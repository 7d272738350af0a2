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

pub fn message_in(error: Node) -> String {
    let names = ["message", "error_description", "error", "detail", "title", "errors"];
    match (error.non_null_member(&names).or(error.elements().next()), error.as_str()) {
        (Some(inner), _) => message_in(inner),
        (None, Some(text)) => on_one_line(text),
        (None, None) => on_one_line(&error.value.to_string()),
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().take(200).collect::<Vec<_>>().join(" ")
}
