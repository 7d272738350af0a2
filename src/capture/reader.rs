//! Finds the replies in a capture: one for each tool result, failure or plain response.

use std::rc::Rc;

use super::rpc::{self, AskedFor, Envelope, Message, OtherMessage, Pending};
use super::{Body, Capture, Context, Layer, Reply, ToolResult, Transfer, recording, task};
use crate::json::Node;
use crate::source::{Refusal, Source};

impl Capture {
    /// The replies, and whether one of them would read otherwise as MCP.
    pub(super) fn replies(&self, context: Context) -> Result<(Vec<Reply<'_>>, bool), Refusal> {
        let mut reader = Reader {
            source: &self.source,
            context,
            pending: Pending::default(),
            replies: Vec::new(),
            other: (OtherMessage::Nothing, None),
            unrelated_error: None,
            is_ambiguous: false,
        };
        for transfer in &self.transfers {
            reader.read(transfer)?;
        }
        if reader.replies.is_empty() {
            let (other, node) = reader.other;
            let body = reader.unrelated_error.map_or(Body::NoResult(other, node), Body::RpcError);
            reader.push(Vec::new(), None, body);
        }
        Ok((reader.replies, reader.is_ambiguous))
    }
}

struct Reader<'a> {
    source: &'a Rc<Source>,
    context: Context,
    pending: Pending<'a>,
    replies: Vec<Reply<'a>>,
    other: (OtherMessage, Option<Node<'a>>),
    /// The refusal of some other method, which matters only if no tool answered.
    unrelated_error: Option<Node<'a>>,
    is_ambiguous: bool,
}

impl<'a> Reader<'a> {
    fn push(&mut self, mut layers: Vec<Layer>, tool: Option<&'a str>, body: Body<'a>) {
        if let Body::Mcp(result) = &body {
            layers.push(if result.texts_with_json().next().is_some() {
                Layer::TextBlock
            } else {
                Layer::McpResult
            });
        }
        self.replies.push(Reply { source: self.source, layers, tool, body, recorded_bytes: None });
    }

    fn skip(&mut self, other: OtherMessage, node: Node<'a>) {
        if other > self.other.0 {
            self.other = (other, Some(node));
        }
    }

    fn read(&mut self, transfer: &'a Transfer) -> Result<(), Refusal> {
        let documents = &transfer.messages.documents;
        let mut layers: Vec<_> = transfer.status.iter().map(|_| Layer::Http).collect();
        match &transfer.status {
            Some(status) if status.code >= 400 => {
                let first = documents.first().map(|document| document.root());
                self.push(layers, None, Body::HttpError(status, &transfer.body, first));
                return Ok(());
            }
            Some(_) if transfer.body.range.is_empty() => return Ok(()),
            _ if transfer.is_event_stream => layers.push(Layer::Events),
            _ if documents.len() > 1 => layers.push(Layer::Lines),
            _ => {}
        }
        let mut plain = Vec::new();
        for document in documents {
            for message in rpc::unbatch(document) {
                let is_batched = message.identity() != document.root().identity();
                if rpc::is_message(message) {
                    let envelope =
                        is_batched.then_some(Layer::Batch).into_iter().chain([Layer::JsonRpc]);
                    self.read_rpc(message, layers.iter().copied().chain(envelope).collect())?;
                } else {
                    plain.extend(self.read_bare(message, &layers)?);
                }
            }
        }
        // Lines of plain JSON are one response, so a broken line spoils it.
        let is_transcript = documents.iter().flat_map(rpc::unbatch).any(rpc::is_message);
        match &transfer.messages.error {
            Some(error) => self.push(layers, None, Body::Unparsed(error)),
            None if plain.is_empty() || is_transcript => {}
            None => self.push(layers, None, Body::Plain(plain)),
        }
        Ok(())
    }

    fn read_rpc(&mut self, message: Node<'a>, layers: Vec<Layer>) -> Result<(), Refusal> {
        match Envelope::of(message.value).into_message() {
            Some(Message::Request { method, id }) => {
                self.pending.note_request(&method, &id, message);
                self.skip(OtherMessage::Request, message);
            }
            Some(Message::Notification) => self.skip(OtherMessage::Notification, message),
            _ => self.read_rpc_reply(message, layers)?,
        }
        Ok(())
    }

    fn read_rpc_reply(&mut self, message: Node<'a>, mut layers: Vec<Layer>) -> Result<(), Refusal> {
        let (is_related, tool) = match self.pending.answered_by(message) {
            Some(AskedFor::Other) => (false, None),
            Some(AskedFor::ToolCall(tool)) => (true, tool),
            None => (true, None),
        };
        let (mut error, mut result) =
            (message.non_null_member(&["error"]), message.non_null_member(&["result"]));
        if let Some(outcome) = result.and_then(task::outcome_in) {
            layers.push(Layer::Task);
            (error, result) = (outcome.err(), outcome.ok());
        }
        match (error, result) {
            (Some(error), _) if is_related => self.push(layers, tool, Body::RpcError(error)),
            (Some(error), _) => self.unrelated_error = Some(error),
            (None, None) => self.skip(OtherMessage::Reply, message),
            (None, Some(result)) => {
                // A sampling reply has `content` too.
                let answer = if result.has("role") {
                    None
                } else {
                    ToolResult::recognise(result, Context::Mcp)?
                };
                match (answer, OtherMessage::of_enveloped_result(result)) {
                    (Some(answer), None | Some(OtherMessage::Reply)) => {
                        self.push(layers, tool, Body::Mcp(answer))
                    }
                    (None, None) if is_related => {
                        self.push(layers, tool, Body::Plain(vec![result]))
                    }
                    (_, other) => self.skip(other.unwrap_or(OtherMessage::Reply), result),
                }
            }
        }
        Ok(())
    }

    /// Reads a value that has no envelope, and gives it back if it is a plain payload.
    fn read_bare(
        &mut self,
        message: Node<'a>,
        layers: &[Layer],
    ) -> Result<Option<Node<'a>>, Refusal> {
        let is_inspected = |result: &Node| {
            result.value.is_object()
                && message.keys().all(|key| matches!(key, "result" | "appInfo"))
        };
        let inspected = message.get("result").filter(is_inspected);
        if recording::is_marked(message) {
            let recorded_bytes = message.get("bytes").and_then(|bytes| bytes.read().ok());
            let (layers, body) = (vec![Layer::Recording], recording::read(message)?);
            self.replies.push(Reply {
                source: self.source,
                layers,
                tool: None,
                body,
                recorded_bytes,
            });
            return Ok(None);
        }
        let mut layers = layers.to_vec();
        layers.extend(inspected.map(|_| Layer::Inspector));
        let (mut body, mut context) = (inspected.unwrap_or(message), self.context);
        if let Some(outcome) = task::outcome_in(body) {
            layers.push(Layer::Task);
            match outcome {
                Ok(result) => (body, context) = (result, Context::Mcp),
                Err(error) => {
                    self.push(layers, None, Body::RpcError(error));
                    return Ok(None);
                }
            }
        }
        if let Some(other) = OtherMessage::of_result(body) {
            self.skip(other, body);
        } else if let Some(result) = ToolResult::recognise(body, context)? {
            self.push(layers, None, Body::Mcp(result));
        } else {
            self.is_ambiguous |= ToolResult::recognise(body, Context::Mcp)?.is_some();
            return Ok(Some(message));
        }
        Ok(None)
    }
}
