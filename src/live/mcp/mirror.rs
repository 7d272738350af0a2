//! The headers in which 2026-07-28 repeats parts of a request, so that a gateway can route it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use ureq::http::{HeaderMap, HeaderName, HeaderValue};

use crate::live::CallError;
use crate::schema::DATA_KEYWORDS;

const ANNOTATION: &str = "x-mcp-header";

pub fn of_request(method: &str, parameters: &Value) -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.insert("mcp-method", encode(method));
    if let Some(name) = parameters["name"].as_str().or(parameters["taskId"].as_str()) {
        headers.insert("mcp-name", encode(name));
    }
    headers
}

/// The arguments that the tool's schema marks. MCP forbids calling a tool with an invalid mark.
pub fn of_arguments(schema: &Value, arguments: &Value) -> Result<HeaderMap, CallError> {
    let mut marked = Vec::new();
    collect(schema, arguments, &mut marked).map_err(CallError::InvalidHeaderMark)?;
    let mut headers = HeaderMap::new();
    for (name, argument) in marked {
        match argument {
            Value::Null => None,
            Value::String(text) => headers.insert(name, encode(text)),
            _ => headers.insert(name, encode(&argument.to_string())),
        };
    }
    Ok(headers)
}

fn collect<'a>(
    schema: &Value,
    argument: &'a Value,
    marked: &mut Vec<(HeaderName, &'a Value)>,
) -> Result<(), &'static str> {
    for (keyword, content) in schema.as_object().into_iter().flatten() {
        if keyword == ANNOTATION {
            let name = header_name(content).ok_or("is not a header name")?;
            if !is_primitive(&schema["type"]) {
                return Err("marks something other than a string, an integer or a boolean");
            }
            if marked.iter().any(|(other, _)| *other == name) {
                return Err("repeats another");
            }
            marked.push((name, argument));
        } else if keyword == "properties" {
            for (name, property) in content.as_object().into_iter().flatten() {
                collect(property, &argument[name], marked)?;
            }
        } else if !DATA_KEYWORDS.contains(&keyword.as_str()) && holds_annotation(content) {
            return Err("is not reached through `properties` alone");
        }
    }
    Ok(())
}

fn header_name(annotation: &Value) -> Option<HeaderName> {
    let suffix = annotation.as_str().filter(|suffix| !suffix.is_empty())?;
    format!("mcp-param-{suffix}").parse().ok()
}

/// A schema without a `type` passes, as it may say the same through `anyOf`.
fn is_primitive(kind: &Value) -> bool {
    match kind {
        Value::Array(kinds) => kinds.iter().all(|kind| kind == "null" || is_primitive(kind)),
        _ => matches!(kind.as_str(), None | Some("string" | "integer" | "boolean")),
    }
}

fn holds_annotation(schema: &Value) -> bool {
    match schema {
        Value::Object(members) => {
            members.get(ANNOTATION).is_some_and(Value::is_string)
                || members.values().any(holds_annotation)
        }
        Value::Array(items) => items.iter().any(holds_annotation),
        _ => false,
    }
}

fn encode(text: &str) -> HeaderValue {
    let is_printable = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let looks_encoded = text.starts_with("=?base64?") && text.ends_with("?=");
    let value = if is_printable && text.trim() == text && !looks_encoded {
        text.to_owned()
    } else {
        format!("=?base64?{}?=", BASE64_STANDARD.encode(text))
    };
    value.parse().expect("printable ASCII is a valid header value")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{encode, of_arguments};

    #[test]
    fn encodes_what_a_header_cannot_hold() {
        assert_eq!(encode("north pole"), "north pole");
        assert_eq!(encode("Köln"), "=?base64?S8O2bG4=?=");
        assert_eq!(encode(" a"), "=?base64?IGE=?=");
        assert_eq!(encode("a\nb"), "=?base64?YQpi?=");
        assert_eq!(encode("=?base64??="), "=?base64?PT9iYXNlNjQ/Pz0=?=");
    }

    #[test]
    fn mirrors_the_marked_arguments_that_are_given() {
        let schema = json!({"properties": {
            "absent": {"type": "string", "x-mcp-header": "Absent"},
            "page": {"properties": {"size": {"type": "integer", "x-mcp-header": "Size"}}},
            "query": {"type": "string"},
        }});
        let headers = of_arguments(&schema, &json!({"page": {"size": 5}, "query": "a"})).unwrap();
        assert_eq!(format!("{headers:?}"), r#"{"mcp-param-size": "5"}"#);
    }

    #[test]
    fn refuses_an_invalid_mark() {
        for properties in [
            json!({"a": {"x-mcp-header": ""}}),
            json!({"a": {"x-mcp-header": "Two words"}}),
            json!({"a": {"type": "number", "x-mcp-header": "A"}}),
            json!({"a": {"x-mcp-header": "Same"}, "b": {"x-mcp-header": "SAME"}}),
            json!({"a": {"items": {"x-mcp-header": "A"}}}),
        ] {
            let schema = json!({"properties": properties});
            assert!(of_arguments(&schema, &json!({})).is_err(), "{schema}");
        }
    }
}
