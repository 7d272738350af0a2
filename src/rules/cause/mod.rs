//! Why a reply has no items to speak of. It is worked out once, and one rule speaks for it.

mod encoding;
mod items;
mod outside;
mod text;

pub use items::{Miss, Wrapper};
pub use outside::DataPlace;
pub use text::tried_to_be_json;

use super::ResolvedReply;
use crate::capture::{Body, OtherMessage};
use crate::json::{Node, SyntaxError};
use crate::manifest::Key;
use crate::suggest::{self, ReplyKind};

pub enum Cause<'a> {
    Unparsed(&'a SyntaxError),
    /// The reply itself says that the call failed.
    CallFailed,
    /// The call got no answer, for the cause in this string.
    NoAnswer(Node<'a>),
    /// Only a note was recorded of the reply.
    NotKept,
    /// This payload is plainly an error.
    ErrorBody(Node<'a>),
    NoResult(OtherMessage, Option<Node<'a>>),
    TextIsNoJson(Node<'a>),
    /// It holds the result's `content`.
    NoTextBlock(Node<'a>),
    /// A text block holds this second MCP result.
    SecondResult(Node<'a>),
    JsonInAString {
        payload: Node<'a>,
        string: Node<'a>,
    },
    /// The data is outside the text blocks, at this node.
    Outside(DataPlace<'a>, Node<'a>),
    TargetsWrapper(Miss<'a>, Wrapper),
    NoMatch(Miss<'a>),
    /// `data_path` selects strings, numbers or booleans.
    Scalars,
    /// The items merely surround this list.
    AroundTheList(Node<'a>),
    /// Inference gets this payload, which is not a list and no record.
    ScalarPayload(Node<'a>),
    /// The list is empty or `null`. Without a payload, the list is the result's `content`.
    Empty {
        payload: Option<Node<'a>>,
        list: Node<'a>,
    },
}

impl<'a> Cause<'a> {
    /// The outermost cause, since each layer must be sound before the next can be read.
    pub fn of(resolved: &ResolvedReply<'a>) -> Option<Self> {
        match &resolved.reply.body {
            Body::Unparsed(error) => return Some(Self::Unparsed(error)),
            Body::NoResult(other, node) => return Some(Self::NoResult(*other, *node)),
            Body::NoAnswer(cause) => return Some(Self::NoAnswer(*cause)),
            Body::Note(_) => return Some(Self::NotKept),
            body if body.is_a_failure() => return Some(Self::CallFailed),
            _ => {}
        }
        if let Some(cause) = text::cause(resolved) {
            return Some(cause);
        }
        if resolved.kind == ReplyKind::Error {
            return Some(Self::ErrorBody(resolved.payloads[0]));
        }
        if let Some((payload, list)) = suggest::empty_hits(resolved.resolution) {
            return Some(Self::Empty { payload: Some(payload), list });
        }
        if resolved.resolution.clickable() > 0 {
            return None;
        }
        if let Some(cause) = encoding::cause(resolved).or_else(|| outside::cause(resolved)) {
            return Some(cause);
        }
        if resolved.tool.is_unreadable(Key::DataPath) {
            return None;
        }
        items::cause(resolved)
    }
}
