//! An MCP server that answers from a table, and what it was asked.

use serde_json::{Map, Value, json};

use crate::mock::{Mock, Response};
use crate::samples::text_block;
use crate::sandbox::{elements, text};
use crate::server::mcp;

/// A server that answers as a case's file says. The file maps each tool to its members in
/// `tools/list`, beside `needs`, `takes`, `returns`, `blocks`, `only` and `fails`.
pub fn scripted(script: Value) -> Mock {
    let listed = |(name, tool): (&String, &Value)| {
        let inputs = [&tool["needs"], &tool["takes"]].into_iter().flat_map(elements);
        let properties: Map<_, _> =
            inputs.map(|it| (text(it).to_owned(), json!({"type": "string"}))).collect();
        let mut listed = json!({"name": name, "inputSchema": {"type": "object", "properties": properties, "required": elements(&tool["needs"])}});
        for key in ["annotations", "_meta", "inputSchema", "outputSchema"]
            .into_iter()
            .filter(|key| tool.get(key).is_some())
        {
            listed[key] = tool[key].clone();
        }
        listed
    };
    mcp(
        script.as_object().unwrap().iter().map(listed).collect(),
        move |request, name, arguments| {
            let tool = &script[name];
            let is_known = tool["only"]
                .as_object()
                .into_iter()
                .flatten()
                .all(|(key, value)| arguments[key] == *value);
            let failure = tool["fails"].as_str().or((!is_known).then_some("not found"));
            let block =
                |value: &Value| text_block(value.as_str().map_or(value.to_string(), str::to_owned));
            let blocks: Vec<_> = match (failure, tool.get("blocks")) {
                (Some(words), _) => vec![text_block(words)],
                (_, Some(blocks)) => elements(blocks).iter().map(block).collect(),
                _ => vec![block(&tool["returns"])],
            };
            Response::json(request.reply(json!({"content": blocks, "isError": failure.is_some()})))
        },
    )
}

/// Each is a tool's name with its arguments, in the order of the calls.
pub fn calls(server: &Mock) -> Vec<String> {
    let requests = server.requests().into_iter().filter(|it| it.action() == "tools/call");
    let written = |call: &Value| format!("{} {}", text(&call["name"]), call["arguments"]);
    requests.map(|request| written(&request.json()["params"])).collect()
}

pub fn at(server: &Mock, more: &str) -> String {
    format!("--server {} {more}", server.url("/mcp"))
}

/// A tool that is marked read-only, requires these texts, and returns this.
pub fn reading(needs: &[&str], returns: impl Into<Value>) -> Value {
    json!({"annotations": {"readOnlyHint": true}, "needs": needs, "returns": returns.into()})
}
