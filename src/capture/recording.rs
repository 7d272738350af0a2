//! Recordings: how their files are named, and what stands in one in place of a reply.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::json;

use super::{Body, rpc, task};
use crate::json::Node;

/// One call of a function. Several calls of one function differ in their label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallName {
    pub function: String,
    pub label: Option<String>,
}

impl CallName {
    /// `search.no-hits.sse` is the call `no-hits` of `search`.
    pub fn of_file(file: &Path) -> Option<Self> {
        let name = file.file_name()?.to_str()?;
        let (function, rest) = name.split_once('.').unwrap_or((name, ""));
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let label = rest.rsplit_once('.').map(|(label, _)| decoded(label));
        Some(Self { function: decoded(function), label })
    }

    /// A file's name without its extension. A server may put a dot or a slash into a tool's name.
    pub fn stem(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
        let parts = [&self.function].into_iter().chain(&self.label);
        parts
            .map(|part| utf8_percent_encode(part, ESCAPED).to_string())
            .collect::<Vec<_>>()
            .join(".")
    }
}

/// A function's name has no `+`, and that of a tool is escaped, so no reply takes this file.
pub const TOOL_LIST_STEM: &str = "tools+list";

pub fn is_the_tool_list(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| stem == TOOL_LIST_STEM)
}

const MARK: &str = "citecheck";
const VERSION: u32 = 1;

/// What is kept of a result that holds no link. The result itself may be anything.
pub fn note_of_no_source() -> String {
    format!("{}\n", json!({MARK: VERSION, "outcome": "no-source"}))
}

pub fn note_of_no_answer(cause: &str) -> String {
    format!("{}\n", json!({MARK: VERSION, "outcome": "no-answer", "cause": cause}))
}

pub(super) fn note_in(message: Node<'_>) -> Option<Body<'_>> {
    if *message.get(MARK)?.value != VERSION {
        return None;
    }
    match message.text_of("outcome")? {
        "no-source" => Some(Body::NoSource),
        "no-answer" => message.get("cause").map(Body::NoAnswer),
        _ => None,
    }
}

/// A JSON-RPC reply without what differs from run to run: its id, and the task around its result.
pub fn stable_form(message: Node) -> Option<String> {
    if !rpc::is_message(message) {
        return None;
    }
    let outcome = match message.filled(&["error"]) {
        Some(error) => Err(error),
        None => {
            let result = message.get("result")?;
            task::outcome(result).unwrap_or(Ok(result))
        }
    };
    let (key, node) = outcome.map_or_else(|error| ("error", error), |result| ("result", result));
    // A task's result names its task in `_meta`.
    let members = node.members().filter(|(name, _)| *name != "_meta");
    let members: Vec<_> =
        members.map(|(name, it)| format!("{}:{}", json!(name), it.written())).collect();
    let value = if node.value.is_object() {
        format!("{{{}}}", members.join(","))
    } else {
        node.written().to_owned()
    };
    Some(format!("{{\"jsonrpc\":\"2.0\",\"id\":1,\"{key}\":{value}}}\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_survives_as_a_file_name() {
        for (function, label) in [("search", None), ("../notes.find", Some("no hits.2"))] {
            let name = CallName { function: function.into(), label: label.map(Into::into) };
            let file = format!("{}.json", name.stem());
            assert!(!file.contains('/') && !file.starts_with('.'));
            assert_eq!(CallName::of_file(Path::new(&file)), Some(name));
        }
    }
}
