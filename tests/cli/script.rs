//! An MCP server that answers from a table, and what it was asked.

use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::Strategy;
use serde_json::{Value, json};

use crate::mock::{Mock, Response};
use crate::sandbox::text;
use crate::server::mcp;
use crate::table;

pub fn scripted(script: Value) -> Mock {
    mcp(table::tools(&script), move |request, name, arguments| {
        Response::json(request.reply(table::result(&script[name], arguments)))
    })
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

/// Names of one to four words, among them every kind of verb that citecheck knows.
pub fn tool_name() -> impl Strategy<Value = String> {
    let words = "get list search query find create delete update register export run post book and or \
        drop ping status notes risk history jira next";
    vec(select(words.split_whitespace().collect::<Vec<_>>()), 1..5)
        .prop_map(|words| words.join("_"))
}
