//! JSON-RPC, and the MCP messages in it that are not tool results.

use std::collections::HashMap;

use crate::json::{Document, Node};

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
        let has = |spellings: &[&str]| result.filled(spellings).is_some();
        let result_type = result.filled(&["resultType", "result_type"]).and_then(Node::as_str);
        let is_tool = |tool: Node| {
            tool.has("name") && tool.filled(&["inputSchema", "input_schema"]).is_some()
        };
        if result_type == Some("input_required") {
            Some(Self::InputRequired)
        } else if result_type == Some("task") || is_task(result.get("task").unwrap_or(result)) {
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

fn is_task(node: Node) -> bool {
    node.filled(&["taskId", "task_id"]).is_some()
        && node.has("status")
        && ["ttl", "ttlMs", "ttl_ms"].iter().any(|key| node.has(key))
}

/// What a task has ended with. Since MCP 2026-07-28 the reply to `tasks/get` holds it.
pub fn outcome_of_task(task: Node<'_>) -> Option<Result<Node<'_>, Node<'_>>> {
    if !is_task(task) {
        return None;
    }
    match task.text_of("status")? {
        "completed" => task.filled(&["result"]).map(Ok),
        "failed" => task.filled(&["error", "statusMessage", "status_message"]).map(Err),
        _ => None,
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
    tools_by_task: HashMap<&'a str, Option<&'a str>>,
}

impl<'a> Pending<'a> {
    pub fn note_request(&mut self, message: Node<'a>) {
        let parameter = |name| message.get("params")?.text_of(name);
        let request = match message.text_of("method") {
            Some("tools/call") => AskedFor::ToolCall(parameter("name")),
            Some("tasks/result" | "tasks/get") => AskedFor::ToolCall(
                parameter("taskId").and_then(|task| *self.tools_by_task.get(task)?),
            ),
            // A server numbers its own requests, so their ids say nothing about the client's.
            Some("ping" | "roots/list" | "sampling/createMessage" | "elicitation/create") => return,
            _ => AskedFor::Other,
        };
        self.by_id.extend(message.get("id").map(|id| (id.value.to_string(), request)));
    }

    pub fn answered_by(&mut self, reply: Node<'a>) -> Option<AskedFor<'a>> {
        let request = *self.by_id.get(&reply.get("id")?.value.to_string())?;
        let task = reply
            .get("result")
            .and_then(|result| result.get("task").unwrap_or(result).text_of("taskId"));
        if let (Some(task), AskedFor::ToolCall(tool)) = (task, request) {
            self.tools_by_task.insert(task, tool);
        }
        Some(request)
    }
}
