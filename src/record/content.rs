//! What is kept of a reply: the reply without its secrets, or only a note of what it showed.

use std::path::Path;
use std::rc::Rc;

use serde_json::{Value, json};

use crate::capture::{Body, Response, recording};
use crate::check::{CheckedCall, Server};
use crate::manifest::Mapping;
use crate::project::read;
use crate::source::{Source, path, secret};
use crate::suggest::ReplyKind;

pub struct Recording {
    text: String,
    /// The reply had bytes that are not UTF-8, and a replay must find that fault too.
    is_malformed: bool,
    /// It is not an error, a missing answer or a note, so it may replace a good recording.
    pub is_good: bool,
}

impl Recording {
    pub fn of_tool_list(server: &Server, folder: &Path) -> Self {
        let mut list = json!({});
        if let Some(runtime) =
            server.runtime.as_ref().filter(|runtime| runtime.plugin.is_absolute())
        {
            let plugin = path::relative(&read::absolute_allowing_missing(folder), &runtime.plugin);
            list = json!({"plugin": path::with_slashes(&plugin), "runtime": runtime.index});
        }
        // The schema of an input that is named `password` is not a secret.
        for tools in server.tools.iter().flat_map(|tools| tools.tool_list().pages) {
            list["tools"] = secret::mask_known_in(tools.value).into_owned();
            // Tool names stay unmasked, because recordings are found by name.
            for (index, tool) in tools.elements().enumerate() {
                list["tools"][index]["name"] = tool.value["name"].clone();
            }
        }
        // A listener may have seen calls and no list, and an earlier list is then still the best.
        Self::of_json(&recording::marked(list), server.tools.is_some())
    }

    pub fn of_call(call: &CheckedCall, redact: &[String]) -> Self {
        // An automatic call may return anything, such as the server's environment.
        let is_worth_keeping =
            matches!(call.kind, ReplyKind::Cited | ReplyKind::TitledRecords | ReplyKind::NoAnswer);
        if call.record.is_automatic() && !is_worth_keeping {
            return Self::of_json(&note(call), false);
        }
        let is_good = !call.kind.is_a_failure() || call.is_as_expected;
        match recording::of_reply(call.reply) {
            Some(reply) => Self::of_json(&secret::redacted(&reply, redact), is_good),
            None => {
                let source = call.reply.source;
                Self {
                    text: secret::redacted_text(&source.text, redact),
                    is_malformed: source.is_malformed,
                    is_good,
                }
            }
        }
    }

    fn of_json(value: &Value, is_good: bool) -> Self {
        Self { text: format!("{value:#}\n"), is_malformed: false, is_good }
    }

    /// A checkout may have changed the line ends, which is not a reason to touch the file.
    pub fn is_the_same_as(&self, old: &Source) -> bool {
        old.text.lines().eq(self.text.lines())
    }

    pub fn bytes(&self) -> Vec<u8> {
        if !self.is_malformed {
            return self.text.clone().into_bytes();
        }
        self.text
            .split(char::REPLACEMENT_CHARACTER)
            .map(str::as_bytes)
            .collect::<Vec<_>>()
            .join(&0xff)
    }
}

/// It holds no text of the reply.
fn note(call: &CheckedCall) -> Value {
    recording::marked(json!({
        "outcome": "not-kept",
        "verdict": call.verdict().name(),
        "reason": format!("the call returned {}", call.kind.in_words()),
        "reply": call.kind,
        "rule": call.fault.as_ref().map(|fault| fault.rule.name),
    }))
}

/// Whether a present recording holds a reply that is not an error.
pub fn is_good(old: &Rc<Source>) -> bool {
    Response::read(old.clone()).is_ok_and(|response| {
        response.replies().iter().any(|reply| {
            let kind = ReplyKind::with_mapping(reply, &Mapping::default());
            !matches!(reply.body, Body::Note(_)) && !kind.is_a_failure()
        })
    })
}
