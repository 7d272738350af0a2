//! An MCP server with sessions, on top of the mock.

use serde_json::{Value, json};

use crate::mock::{Mock, Request, Response};

pub const SESSION: &str = "session-1";

/// `respond` gets each call of a tool, with the tool's name and its arguments.
pub fn mcp(
    tools: Value,
    respond: impl Fn(&Request, &str, &Value) -> Response + Send + Sync + 'static,
) -> Mock {
    Mock::start(move |request| match request.action().as_str() {
        "initialize" => {
            let greeting = json!({
                "protocolVersion": "2025-11-25",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "handbook", "version": "1"},
            });
            Response::json(request.reply(greeting)).header("Mcp-Session-Id", SESSION)
        }
        _ if request.header("mcp-session-id") != Some(SESSION) => Response::new(400, "no session"),
        "tools/list" => Response::json(request.reply(json!({"tools": tools}))),
        "tools/call" => {
            let call = &request.json()["params"];
            respond(request, call["name"].as_str().unwrap_or_default(), &call["arguments"])
        }
        "GET" => Response::new(405, ""),
        _ => Response::new(202, ""),
    })
}

/// A tool that only reads, and requires these texts.
pub fn reader(name: &str, required: &[&str]) -> Value {
    let properties: Value =
        required.iter().map(|name| (*name, json!({"type": "string"}))).collect();
    let schema = json!({"type": "object", "properties": properties, "required": required});
    json!({"name": name, "inputSchema": schema, "annotations": {"readOnlyHint": true}})
}

/// An event stream whose one text block holds the payload.
pub fn answer(request: &Request, payload: impl ToString) -> Response {
    let result = json!({"content": [{"type": "text", "text": payload.to_string()}]});
    Response::events(format!("event: message\ndata: {}\n\n", request.reply(result)))
}
