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
    pub worth: Worth,
}

/// A recording never takes the place of one that is worth more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    /// It is an error, a missing answer or a note.
    Nothing,
    NoHits,
    Good,
}

impl Worth {
    fn of(kind: ReplyKind) -> Self {
        match kind {
            _ if kind.is_a_failure() => Self::Nothing,
            ReplyKind::Empty => Self::NoHits,
            _ => Self::Good,
        }
    }

    pub fn of_present(old: &Rc<Source>) -> Self {
        let Ok(response) = Response::read(old.clone()) else { return Self::Nothing };
        let replies = response.replies().iter().filter(|it| !matches!(it.body, Body::Note(_)));
        let worths =
            replies.map(|reply| Self::of(ReplyKind::with_mapping(reply, &Mapping::default())));
        worths.max().unwrap_or(Self::Nothing)
    }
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
        let worth = if server.tools.is_some() { Worth::Good } else { Worth::Nothing };
        Self::of_json(&recording::marked(list), worth)
    }

    pub fn of_call(call: &CheckedCall, redact: &[String]) -> Self {
        // An automatic call may return anything, such as the server's environment.
        let is_worth_keeping =
            matches!(call.kind, ReplyKind::Cited | ReplyKind::TitledRecords | ReplyKind::NoAnswer);
        if call.record.is_automatic() && !is_worth_keeping {
            return Self::of_json(&note(call), Worth::Nothing);
        }
        let worth = if call.is_as_expected { Worth::Good } else { Worth::of(call.kind) };
        match recording::of_reply(call.reply) {
            Some(reply) => Self::of_json(&secret::redacted(&reply, redact), worth),
            None => {
                let source = call.reply.source;
                Self {
                    text: recording::with_a_head(secret::redacted_text(&source.text, redact)),
                    is_malformed: source.is_malformed,
                    worth,
                }
            }
        }
    }

    fn of_json(value: &Value, worth: Worth) -> Self {
        Self { text: format!("{value:#}\n"), is_malformed: false, worth }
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
