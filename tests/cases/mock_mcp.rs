//! An MCP server over stdio that answers from a table, and logs each call to `called.log`.

use std::fs::{self, File};
use std::io::{self, Write};

use serde_json::{Value, json};

use crate::sandbox::text;
use crate::table;

pub fn serve(file: &str) {
    let tools: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let Some(id) = request.get("id") else { continue };
        let (name, arguments) = (&request["params"]["name"], &request["params"]["arguments"]);
        let (key, body) = match text(&request["method"]) {
            "initialize" => {
                let server = json!({"name": "mock", "version": "1"});
                (
                    "result",
                    json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": server}),
                )
            }
            "tools/list" => ("result", json!({"tools": table::tools(&tools)})),
            "tools/call" => {
                let mut log = File::options().create(true).append(true).open("called.log").unwrap();
                writeln!(log, "{}", json!([name, arguments])).unwrap();
                ("result", table::result(&tools[text(name)], arguments))
            }
            _ => ("error", json!({"code": -32601, "message": "Method not found"})),
        };
        println!("{}", json!({"jsonrpc": "2.0", "id": id, key: body}));
    }
}
