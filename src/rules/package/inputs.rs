//! Tools and operations that Copilot may drop, or call in the wrong way.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::json::Node;
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema};
use crate::schema::{DATA_KEYWORDS, Entry, Unsupported};

pub static TOOL_MAY_FAIL: Rule = Rule {
    name: "tool-may-fail",
    summary: "A tool or an OpenAPI file uses something that Copilot may not support",
    explanation: "Authors report that Copilot does not send an input that has `x-mcp-header`, and that \
        it drops a tool whose `inputSchema` has a `$ref`. Microsoft's page of known issues lists \
        OpenAPI features that are not supported: `oneOf`, `anyOf`, `allOf`, circular references and \
        nested objects in a request. An OpenAPI file gets one note, for the first of these in the \
        operations that the plugin uses. A value that may only be `null` is not reported.",
    checks: &[Check::Tool(mcp_inputs), Check::Operations(openapi_features)],
    ..Rule::NOTE
};

fn mcp_inputs(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    // Copilot knows a pinned tool only from the manifest's copy.
    let entry = schema.pinned.or(schema.entry).filter(|entry| entry.route.is_none());
    let Some(inputs) =
        entry.and_then(|entry| entry.node().non_null_member(&["inputSchema", "input_schema"]))
    else {
        return;
    };
    let name = quote(tool.name.unwrap_or_default());
    if let Some(header) = keyword(inputs, "x-mcp-header") {
        let message = format!(
            "{name} has an input with `x-mcp-header`; authors report that Copilot does not send that header"
        );
        sink.report(Finding::new(
            message,
            header.key_span(),
            "remove `x-mcp-header`, and read the value from the arguments",
        ));
    }
    if let Some(reference) = keyword(inputs, "$ref") {
        let message = format!(
            "{name} has a `$ref` in its `inputSchema`; authors report that Copilot drops such a tool"
        );
        sink.report(Finding::new(
            message,
            reference.key_span(),
            "write the schema in place of the `$ref`",
        ));
    }
}

/// The first use of a keyword that takes a string. An input of that name has an object instead.
fn keyword<'a>(schema: Node<'a>, name: &str) -> Option<Node<'a>> {
    let mut subschemas = schema
        .members()
        .filter(|(key, _)| !DATA_KEYWORDS.contains(key))
        .map(|(_, member)| member)
        .chain(schema.elements());
    schema
        .get(name)
        .filter(|value| value.value.is_string())
        .or_else(|| subschemas.find_map(|child| keyword(child, name)))
}

fn openapi_features(operations: &[&Entry], sink: &mut Sink) {
    let Some((feature, node)) = Unsupported::first_in(operations) else { return };
    let (what, help) = match feature {
        Unsupported::Combination(keyword) => {
            (format!("`{keyword}`"), "write one flat schema in its place")
        }
        Unsupported::Circle => {
            ("a circular reference".to_owned(), "end the circle with a flat schema")
        }
        Unsupported::NestedInput => (
            "a nested object in a request".to_owned(),
            "move its members to the top of the request",
        ),
    };
    let message = format!("the OpenAPI file uses {what}, which Microsoft lists as not supported");
    sink.report(Finding::new(
        message,
        node.key_span().first_line(),
        format!("if Copilot fails to call the operation, {help}"),
    ));
}
