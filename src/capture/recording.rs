//! The files that `--record` writes. Each is a JSON object with the member `citecheck`, which holds
//! the version of its format. Version 1 marked only its notes, and kept replies as they came.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::mcp::{DECODED_TEXT, ToolResult};
use super::reply::{Body, Reply};
use super::{Block, Context};
use crate::json::Node;
use crate::source::Refusal;

/// A function's name has no `+`, and that of a tool is escaped, so no reply takes this file.
pub const TOOL_LIST: &str = "tools+list.json";
const MARK: &str = "citecheck";
const VERSION: u32 = 2;

pub fn is_the_tool_list(file: &Path) -> bool {
    file.file_stem() == Path::new(TOOL_LIST).file_stem()
}

/// Puts the mark before the members of an object.
pub fn marked(object: Value) -> Value {
    let mut members = Map::from_iter([(MARK.to_owned(), VERSION.into())]);
    if let Value::Object(own) = object {
        members.extend(own);
    }
    members.into()
}

pub fn is_marked(message: Node) -> bool {
    message.value[MARK].is_u64()
}

/// A reply that is not JSON cannot hold the mark. Its mark is a head of only a status, which no server sends.
pub fn with_a_head(text: String) -> String {
    if has_our_head(&text) { text } else { format!("HTTP/1.1 200\n\n{text}") }
}

pub fn has_our_head(text: &str) -> bool {
    let mut lines = text.lines();
    let status = lines.next().and_then(|line| line.strip_prefix("HTTP/1.1 "));
    status.is_some_and(|status| status.parse::<u16>().is_ok()) && lines.next() == Some("")
}

pub fn of_no_answer(cause: &str) -> Value {
    marked(json!({"outcome": "no-answer", "cause": cause}))
}

/// A reply without what differs from run to run, and with the JSON of its text blocks decoded, so
/// that a person can read it and its diff. It is none for a reply that must be kept as it came.
pub fn of_reply(reply: &Reply) -> Option<Value> {
    let bytes = reply.text_bytes();
    Some(match &reply.body {
        Body::Mcp(result) => marked(json!({"bytes": bytes, "result": decoded(result)?})),
        Body::Plain(payloads) => {
            let payloads: Vec<_> = payloads.iter().map(|payload| payload.value).collect();
            marked(json!({"bytes": bytes, "payloads": payloads}))
        }
        Body::RpcError(error) => marked(json!({"error": error.value})),
        _ => return None,
    })
}

fn decoded(result: &ToolResult) -> Option<Value> {
    let mut members = result.node.value.as_object()?.clone();
    // A task's result names its task in `_meta`.
    members.shift_remove("_meta");
    let entries = members.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten();
    for (entry, block) in entries.zip(&result.blocks) {
        if let Block::Json(document) = block {
            *entry = json!({"type": "text", DECODED_TEXT: document.root().value});
        }
    }
    Some(members.into())
}

/// What a marked message stands for.
pub(super) fn read(message: Node<'_>) -> Result<Body<'_>, Refusal> {
    if let Some(result) = message.get("result")
        && let Some(result) = ToolResult::recognise(result, Context::Recording)?
    {
        return Ok(Body::Mcp(result));
    }
    Ok(if let Some(payloads) = message.get("payloads") {
        Body::Plain(payloads.elements().collect())
    } else if let Some(error) = message.get("error") {
        Body::RpcError(error)
    } else {
        message.get("cause").map_or(Body::Note(message), Body::NoAnswer)
    })
}
