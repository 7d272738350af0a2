//! From whatever was captured to the payloads that `data_path` is applied to.

mod budget;
mod call_name;
mod error_message;
mod events;
mod http;
mod mcp;
mod messages;
mod reader;
pub mod recording;
mod reply;
mod response;
mod rpc;
mod task;

use std::rc::Rc;

pub use budget::ReplyBudget;
pub use call_name::{CallName, abridged};
pub use error_message::message_in;
pub use events::EventReader;
pub use http::{StatusLine, looks_like_a_head};
pub use mcp::{Block, Context, ToolResult};
pub use reply::{Body, Layer, Reply};
pub use response::Response;
pub use rpc::{Envelope, Message, OtherMessage, next_cursor};
pub use task::{Progress, TaskStatus, is_unfinished};

use crate::json::{Node, SyntaxError};
use crate::source::{Refusal, Source, Span};
use messages::Messages;

/// A response file with its transport peeled off.
pub struct Capture {
    pub source: Rc<Source>,
    transfers: Vec<Transfer>,
}

/// The replies to `tools/list` in a capture.
#[derive(Default)]
pub struct ToolList<'a> {
    /// The `tools` arrays.
    pub pages: Vec<Node<'a>>,
    pub has_more: bool,
}

/// One HTTP response, or the whole of a capture that has no head.
struct Transfer {
    status: Option<StatusLine>,
    body: Span,
    is_event_stream: bool,
    messages: Messages,
}

impl Capture {
    pub fn read(source: Rc<Source>) -> Result<Self, Refusal> {
        let transfers = http::split(source.whole()).into_iter().map(|(status, body)| {
            let is_event_stream = events::is_stream(body.text());
            let messages =
                if is_event_stream { events::read(&body) } else { messages::read(&body) }?;
            Ok(Transfer { status, body, is_event_stream, messages })
        });
        Ok(Self { transfers: transfers.collect::<Result<_, _>>()?, source })
    }

    pub fn syntax_error(&self) -> Option<&SyntaxError> {
        self.transfers.iter().find_map(|transfer| transfer.messages.error.as_ref())
    }

    /// Whether it parses, or else has a transport around it that no manifest has.
    pub fn is_sound_or_wrapped(&self) -> bool {
        let is_wrapped =
            |transfer: &Transfer| transfer.status.is_some() || transfer.is_event_stream;
        self.syntax_error().is_none()
            || self.transfers.iter().any(is_wrapped)
            || self.messages().any(rpc::is_message)
    }

    pub fn is_only_a_tool_list(&self) -> bool {
        let Ok((replies, _)) = self.replies(Context::Unknown) else { return false };
        matches!(replies[..], [Reply { body: Body::NoResult(OtherMessage::ToolList, _), .. }])
    }

    pub fn messages(&self) -> impl Iterator<Item = Node<'_>> {
        let documents = self.transfers.iter().flat_map(|transfer| &transfer.messages.documents);
        documents.flat_map(rpc::unbatch)
    }

    pub fn tool_list(&self) -> ToolList<'_> {
        let mut list = ToolList::default();
        for message in self.messages() {
            let result = message.get("result").unwrap_or(message);
            let tools = result.get("tools").unwrap_or(result);
            if tools.value.is_array() && tools.elements().all(|tool| tool.has("name")) {
                list.pages.push(tools);
                list.has_more = next_cursor(result.value).is_some();
            }
        }
        list
    }
}
