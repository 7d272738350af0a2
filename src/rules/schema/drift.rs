//! Pinned tools that the server has changed.

use serde_json::Value;

use super::paths::RECORD_AGAIN;
use crate::diagnostic::Finding;
use crate::diagnostic::wording::{list, quote, quote_all};
use crate::json::Node;
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema};
use crate::source::placeholder;

pub static TOOL_DRIFT: Rule = Rule {
    name: "tool-drift",
    summary: "A pinned tool differs from the server's own list",
    explanation: "Copilot knows a pinned tool only from the copy in the manifest. When the server's schemas, \
        annotations or `_meta` have changed, Copilot may send the wrong arguments, ask for a confirmation that \
        is not needed, or miss a widget. Pin the tool again. citecheck checks the mapping against the server's \
        list, and does not compare descriptions.",
    checks: &[Check::Tool(check)],
    ..Rule::WARNING
};

const MOST_DIFFERENCES: usize = 3;

/// Each has the spelling of the protocol first, and then that of Python's clients.
const COMPARED: [&[&str]; 4] = [
    &["inputSchema", "input_schema"],
    &["outputSchema", "output_schema"],
    &["annotations"],
    &["_meta", "meta"],
];

fn check(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    let (Some(listed), Some(pinned)) = (schema.entry, schema.pinned) else { return };
    let value = |tool: Node, spellings| {
        tool.non_null_member(spellings).map_or(Value::Null, |it| essence(it.value))
    };
    let mut differences = Vec::new();
    let mut first = None;
    for spellings in COMPARED {
        compare(
            &value(pinned.node(), spellings),
            &value(listed.node(), spellings),
            spellings[0],
            &mut differences,
        );
        first = first.or((!differences.is_empty()).then_some(spellings));
    }
    let Some(first) = first else { return };
    differences.truncate(MOST_DIFFERENCES);

    let place =
        |tool: Node, name: Node| tool.non_null_member(first).map_or(name.span(), Node::key_span);
    let finding = Finding::new(
        format!("{} is pinned, but the server {}", quote(pinned.name), list(differences, "and")),
        place(pinned.node(), pinned.name_node),
        "copy the tool from the server's list again",
    );
    let link = |schema: &ToolSchema| schema.link(tool.mapping).map(|(name, _)| name);
    let of_the_pin = ToolSchema::new(Some(pinned));
    let has_both = of_the_pin.response.is_present() && schema.response.is_present();
    // The list of a recorded server may be the older one.
    let is_doubting = tool.has_only_recordings && has_both && link(schema) != link(&of_the_pin);
    let finding = finding.also(place(listed.node(), listed.name_node), "the server has this");
    let help = if is_doubting { RECORD_AGAIN.to_owned() } else { finding.help.clone() };
    sink.report(Finding { help, ..finding }.suspect_if(is_doubting));
}

/// The comparison ignores descriptions, `null`, empty objects and the order of `required`.
fn essence(value: &Value) -> Value {
    let Value::Object(members) = value else {
        return value.as_array().map_or(value.clone(), |all| all.iter().map(essence).collect());
    };
    let mut kept = serde_json::Map::new();
    for (key, member) in members {
        let is_prose = matches!(key.as_str(), "description" | "$schema") && member.is_string();
        let mut member = essence(member);
        if let ("required", Value::Array(names)) = (key.as_str(), &mut member) {
            names.sort_by_key(Value::to_string);
        }
        if !is_prose && !member.is_null() {
            kept.insert(key.clone(), member);
        }
    }
    if kept.is_empty() { Value::Null } else { kept.into() }
}

/// Adds each difference below `route`, in words that follow "the server".
fn compare(pinned: &Value, listed: &Value, route: &str, differences: &mut Vec<String>) {
    if route == "inputSchema.required" {
        return compare_required(pinned, listed, differences);
    }
    match (pinned, listed) {
        // A placeholder in the manifest may become anything.
        (Value::String(text), _) if placeholder::is_in(text) => {}
        (Value::Object(own), Value::Object(others)) => {
            for key in own.keys().chain(others.keys().filter(|key| !own.contains_key(*key))) {
                compare(&pinned[key], &listed[key], &format!("{route}.{key}"), differences);
            }
        }
        (Value::Array(own), Value::Array(others)) if own.len() == others.len() => {
            for (index, (own, other)) in own.iter().zip(others).enumerate() {
                compare(own, other, &format!("{route}[{index}]"), differences);
            }
        }
        _ if pinned == listed => {}
        (Value::Null, _) => differences.push(format!("has added {}", quote(route))),
        (_, Value::Null) => differences.push(format!("has removed {}", quote(route))),
        _ => differences.push(format!("has changed {} to {}", quote(route), quote(listed))),
    }
}

/// A new required argument comes first, since every call without it fails.
fn compare_required(pinned: &Value, listed: &Value, differences: &mut Vec<String>) {
    let only_in = |one: &Value, other: &Value| {
        let is_shared = |name: &&Value| other.as_array().is_some_and(|names| names.contains(name));
        let names = one.as_array().into_iter().flatten().filter(|name| !is_shared(name));
        Some(quote_all(names.filter_map(Value::as_str), "and")).filter(|names| !names.is_empty())
    };
    if let Some(names) = only_in(listed, pinned) {
        differences.insert(0, format!("now requires {names}"));
    }
    differences.extend(only_in(pinned, listed).map(|names| format!("has made {names} optional")));
}
