//! What an MCP server answers that is given as a table. The table maps each tool to its members in
//! `tools/list`, beside `needs`, `takes`, `returns`, `pages`, `blocks`, `only` and `fails`.

use serde_json::{Map, Value, json};

use crate::samples::text_block;
use crate::sandbox::{elements, text};

pub fn tools(table: &Value) -> Value {
    let listed = |(name, tool): (&String, &Value)| {
        let inputs = [&tool["needs"], &tool["takes"]].into_iter().flat_map(elements);
        let properties: Map<_, _> =
            inputs.map(|it| (text(it).to_owned(), json!({"type": "string"}))).collect();
        let schema = json!({"type": "object", "properties": properties, "required": elements(&tool["needs"])});
        let mut listed = json!({"name": name, "inputSchema": schema});
        for key in ["annotations", "_meta", "inputSchema", "outputSchema"] {
            if let Some(member) = tool.get(key) {
                listed[key] = member.clone();
            }
        }
        listed
    };
    table.as_object().unwrap().iter().map(listed).collect()
}

pub fn result(tool: &Value, arguments: &Value) -> Value {
    let mut needed = tool["only"].as_object().into_iter().flatten();
    let is_known = needed.all(|(key, value)| arguments[key] == *value);
    let failure = tool["fails"].as_str().or((!is_known).then_some("not found"));
    let block = |value: &Value| text_block(value.as_str().map_or(value.to_string(), str::to_owned));
    let page = tool["pages"].get(text(&arguments["cursor"]));
    let blocks: Vec<_> = match (failure, tool.get("blocks"), page.or(tool.get("returns"))) {
        (Some(words), ..) => vec![text_block(words)],
        (_, Some(blocks), _) => elements(blocks).iter().map(block).collect(),
        (.., Some(value)) => vec![block(value)],
        _ => vec![text_block("Done.")],
    };
    json!({"content": blocks, "isError": failure.is_some()})
}
