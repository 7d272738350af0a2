//! What a client does with each message that arrives.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::capture::{Envelope, Message};
use crate::live::Answer;
use crate::source::without_bom;

const METHOD_NOT_FOUND: i32 = -32601;

#[derive(Debug, PartialEq)]
pub enum Incoming {
    /// It has no id if the server could not read ours. It may be malformed.
    Reply {
        id: Option<u64>,
    },
    /// A request from the server, with what to send back.
    Request {
        response: Value,
    },
    Notification,
    /// Something that is not JSON-RPC.
    Stray,
}

#[derive(Deserialize)]
struct Success<T> {
    result: T,
}

/// The messages of a batch, which 2025-03-26 allows, or else the one message.
pub fn unbatch(bytes: &[u8]) -> Vec<&[u8]> {
    match serde_json::from_slice::<Vec<&RawValue>>(bytes) {
        Ok(batch) => batch.into_iter().map(|message| message.get().as_bytes()).collect(),
        Err(_) => vec![bytes],
    }
}

pub fn classify(bytes: &[u8]) -> Incoming {
    if !without_bom(bytes).trim_ascii_start().starts_with(b"{") {
        return Incoming::Stray;
    }
    let Ok(envelope) = serde_json::from_slice::<Envelope>(without_bom(bytes)) else {
        return classify_malformed(bytes);
    };
    match envelope.into_message() {
        None => Incoming::Stray,
        Some(Message::Request { method, id }) => {
            Incoming::Request { response: respond(&method, &id) }
        }
        Some(Message::Notification) => Incoming::Notification,
        Some(Message::Reply { id: Some(Value::String(id)) }) => {
            Incoming::Reply { id: id.parse().ok() }
        }
        Some(Message::Reply { id }) => Incoming::Reply { id: id.and_then(|id| id.as_u64()) },
    }
}

/// The `result` of a successful reply, if it has the shape asked for.
pub fn result<T: DeserializeOwned>(answer: &Answer) -> Option<T> {
    if answer.has_error_status() {
        return None;
    }
    let success: Success<T> = serde_json::from_slice(without_bom(&answer.body)).ok()?;
    Some(success.result)
}

/// A malformed reply is worth a finding, so it must still reach the call that it answers.
fn classify_malformed(bytes: &[u8]) -> Incoming {
    // An item may have an `id` too, so only the start and the end of the envelope are searched.
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?-u)^[^{]*\{[^{\[]*"id"\s*:\s*(\d+)|"id"\s*:\s*(\d+)[^{}\]]*\}\s*$"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let id = ID.captures(bytes).and_then(|found| {
        let (_, [digits]) = found.extract();
        str::from_utf8(digits).ok()?.parse().ok()
    });
    let is_message = memchr::memmem::find(bytes, br#""jsonrpc""#).is_some();
    if is_message && id.is_some() { Incoming::Reply { id } } else { Incoming::Stray }
}

/// This client declares no capability, so a ping is all that it serves.
fn respond(method: &str, id: &Value) -> Value {
    if method == "ping" {
        return json!({"jsonrpc": "2.0", "id": id, "result": {}});
    }
    let error = json!({"code": METHOD_NOT_FOUND, "message": "citecheck serves only ping"});
    json!({"jsonrpc": "2.0", "id": id, "error": error})
}

#[cfg(test)]
mod tests {
    use super::{Incoming, classify, unbatch};

    #[test]
    fn finds_the_call_that_a_reply_answers() {
        let deep = format!(r#"{{"id":7,"result":{}{}}}"#, "[".repeat(9000), "]".repeat(9000));
        for reply in [
            r#"{"jsonrpc":"2.0","id":7,"result":null}"#,
            r#"{"jsonrpc":"2.0","id":"7","error":{}}"#,
            "\u{feff}{\"id\":7,\"result\":{}}",
            r#"{"jsonrpc":"2.0","id":7,"result":{"id":1,"score":NaN}}"#,
            r#"{"result":{"id":1,"score":NaN},"id":7,"jsonrpc":"2.0"}"#,
            r#"{"jsonrpc":"2.0","id":7,"result":{"cut"#,
            &deep,
        ] {
            assert_eq!(classify(reply.as_bytes()), Incoming::Reply { id: Some(7) }, "{reply}");
        }
    }

    #[test]
    fn a_log_is_no_message() {
        for log in ["Listening", "{", "[1,2,3,4,5]", r#"{"level":30,"method":"GET","id":7}"#] {
            assert_eq!(classify(log.as_bytes()), Incoming::Stray, "{log}");
        }
    }

    #[test]
    fn the_messages_of_a_batch_keep_their_bytes() {
        assert_eq!(unbatch(br#"[{"a": 1.0}, {"b":2}]"#), [&br#"{"a": 1.0}"#[..], br#"{"b":2}"#]);
    }
}
