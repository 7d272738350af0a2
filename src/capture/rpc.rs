//! JSON-RPC, and the MCP messages in it that are not tool results.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::task::Progress;
use crate::json::{Document, Node};

/// The members that route a message. The rest is skipped, and costs neither memory nor stack.
#[derive(Default, Deserialize)]
pub struct Envelope {
    jsonrpc: Option<IgnoredAny>,
    id: Option<Value>,
    method: Option<String>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

pub enum Message {
    Request {
        method: String,
        id: Value,
    },
    Notification,
    /// It has no id if the other side could not read that of the request.
    Reply {
        id: Option<Value>,
    },
}

impl Envelope {
    pub fn of(message: &Value) -> Self {
        let object = message.as_object();
        object.and_then(|object| Self::deserialize(object).ok()).unwrap_or_default()
    }

    /// A careless server leaves out `jsonrpc`, and its reply is still known by its other members.
    pub fn into_message(self) -> Option<Message> {
        let has_outcome = self.result.is_some() || self.error.is_some();
        let is_message = self.jsonrpc.is_some() || has_outcome && self.id.is_some();
        is_message.then(|| match (self.method, self.id) {
            (Some(method), Some(id)) if !has_outcome => Message::Request { method, id },
            (Some(_), None) => Message::Notification,
            (_, id) => Message::Reply { id },
        })
    }
}

/// In a capture only `jsonrpc` counts, since an API's record may have an `id` and a `result`.
pub fn is_message(node: Node) -> bool {
    node.has("jsonrpc")
}

/// The messages of a batch, or else the one value.
pub fn unbatch<'a>(document: &'a Document<'a>) -> Vec<Node<'a>> {
    let root = document.root();
    if root.elements().next().is_some_and(is_message) {
        root.elements().collect()
    } else {
        vec![root]
    }
}

/// The cursor of the page that follows this one. Older servers end a list with an empty cursor,
/// but in the stateless revisions, whose results have a `resultType`, that is a valid one.
pub fn next_cursor(page: &Value) -> Option<&str> {
    let member = |spellings: [&str; 2]| spellings.into_iter().find_map(|key| page[key].as_str());
    let is_stateless = member(["resultType", "result_type"]).is_some();
    member(["nextCursor", "next_cursor"]).filter(|cursor| is_stateless || !cursor.is_empty())
}

/// What a capture holds in place of a tool result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OtherMessage {
    // From the least telling to the most: a capture is described by the greatest it holds.
    Nothing,
    Notification,
    Reply,
    Handshake,
    Request,
    ToolList,
    Task,
    InputRequired,
}

impl OtherMessage {
    /// Recognises a result by its members, as clients print results without their envelope.
    pub fn of_result(result: Node) -> Option<Self> {
        let has = |spellings: &[&str]| result.non_null_member(spellings).is_some();
        let progress = Progress::of(result.value);
        let is_tool = |tool: Node| {
            tool.has("name") && tool.non_null_member(&["inputSchema", "input_schema"]).is_some()
        };
        if progress.needs_input() {
            Some(Self::InputRequired)
        } else if progress.is_a_task() {
            Some(Self::Task)
        } else if result.elements_of("tools").next().is_some_and(is_tool) {
            Some(Self::ToolList)
        } else {
            let versions =
                ["protocolVersion", "protocol_version", "supportedVersions", "supported_versions"];
            (has(&["capabilities"]) && has(&versions)).then_some(Self::Handshake)
        }
    }

    /// Results that only their envelope tells from an API's data.
    pub fn of_enveloped_result(result: Node) -> Option<Self> {
        const OTHER_REPLIES: [&str; 10] = [
            "tools",
            "resources",
            "resourceTemplates",
            "prompts",
            "contents",
            "messages",
            "completion",
            "roots",
            "action",
            "role",
        ];
        let is_acknowledgement = result.value.is_object()
            && result.keys().all(|key| matches!(key, "_meta" | "resultType"));
        let is_other = is_acknowledgement || OTHER_REPLIES.iter().any(|key| result.has(key));
        Self::of_result(result).or(is_other.then_some(Self::Reply))
    }
}

/// What a reply answers.
#[derive(Clone, Copy)]
pub enum AskedFor<'a> {
    ToolCall(Option<&'a str>),
    Other,
}

/// The client's requests that await their reply.
#[derive(Default)]
pub struct Pending<'a> {
    by_id: HashMap<String, AskedFor<'a>>,
    tools_by_task: HashMap<String, Option<&'a str>>,
}

impl<'a> Pending<'a> {
    pub fn note_request(&mut self, method: &str, id: &Value, message: Node<'a>) {
        let parameter = |name| message.get("params")?.text_of(name);
        let request = match method {
            "tools/call" => AskedFor::ToolCall(parameter("name")),
            "tasks/result" | "tasks/get" => AskedFor::ToolCall(
                parameter("taskId").and_then(|task| *self.tools_by_task.get(task)?),
            ),
            // A server numbers its own requests, so their ids say nothing about the client's.
            "ping" | "roots/list" | "sampling/createMessage" | "elicitation/create" => return,
            _ => AskedFor::Other,
        };
        self.by_id.insert(id.to_string(), request);
    }

    pub fn answered_by(&mut self, reply: Node<'a>) -> Option<AskedFor<'a>> {
        let request = *self.by_id.get(&reply.get("id")?.value.to_string())?;
        let progress =
            reply.get("result").map(|result| Progress::of(result.value)).unwrap_or_default();
        if let (Some(task), AskedFor::ToolCall(tool)) = (progress.task_id(), request) {
            self.tools_by_task.insert(task.to_owned(), tool);
        }
        Some(request)
    }
}
