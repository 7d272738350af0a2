//! Finds a revision that both sides speak.

use serde_json::{Value, json};
use ureq::http::HeaderMap;

use super::channel::{Channel, client_info, compose};
use super::message;
use super::transport::{Outgoing, STATELESS};
use crate::live::deadline::Deadline;
use crate::live::error::excerpt;
use crate::live::{Answer, CallError};

/// The revisions that begin with `initialize`, the newest first.
const STATEFUL: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const UNSUPPORTED_REVISION: i32 = -32022;
/// Only a stateless server sends these: a wrong header, and a capability that the client lacks.
const STATELESS_ERRORS: [i32; 2] = [-32020, -32021];

#[derive(Clone, Copy)]
pub struct Agreement {
    pub revision: &'static str,
    /// The server runs a call as a task when it is asked to, as in 2025-11-25.
    pub offers_tasks: bool,
}

impl Agreement {
    pub fn is_stateless(self) -> bool {
        self.revision == STATELESS
    }
}

/// Tries both kinds of handshake. If both fail, what `initialize` got says the most, because a
/// stateless server names its revisions there too.
pub fn negotiate(channel: &Channel, deadline: Deadline) -> Result<Agreement, CallError> {
    if channel.is_http {
        return match discover(channel, deadline)? {
            Some(agreement) => Ok(agreement),
            None => initialize(channel, deadline),
        };
    }
    // A stateful server may ignore or die of any other first message, and its silence looks like
    // a slow start. A stateless one must refuse `initialize`, so this order needs no guessing.
    match initialize(channel, deadline) {
        Err(
            refusal @ (CallError::RefusedHandshake { .. } | CallError::NoCommonRevision { .. }),
        ) => match discover(channel, deadline) {
            Ok(Some(agreement)) => Ok(agreement),
            Err(stateless @ CallError::RefusedHandshake { .. }) => Err(stateless),
            _ => Err(refusal),
        },
        outcome => outcome,
    }
}

pub fn initialize(channel: &Channel, deadline: Deadline) -> Result<Agreement, CallError> {
    let parameters =
        json!({"protocolVersion": STATEFUL[0], "capabilities": {}, "clientInfo": client_info()});
    let request =
        Outgoing { method: "initialize", parameters, revision: None, mirrored: HeaderMap::new() };
    let answer = match channel.request(&request, deadline) {
        Err(CallError::Interrupted { cause }) => Err(CallError::RefusedHandshake { reply: cause }),
        outcome => outcome,
    }?;
    let result: Value = message::result(&answer).unwrap_or_default();
    let offered = &result["protocolVersion"];
    let Some(revision) = STATEFUL.into_iter().find(|revision| offered == revision) else {
        let offered = if offered.is_null() { supported_instead(&answer) } else { offered.clone() };
        return Err(match offered {
            Value::Null => CallError::RefusedHandshake { reply: channel.describe(&answer) },
            _ => CallError::NoCommonRevision { offered: excerpt(offered.to_string().as_bytes()) },
        });
    };
    channel.notify("notifications/initialized", json!({}), revision, deadline)?;
    let offers_tasks = result.pointer("/capabilities/tasks/requests/tools/call").is_some();
    Ok(Agreement { revision, offers_tasks })
}

/// There is no agreement if the server does not speak the stateless revision.
fn discover(channel: &Channel, deadline: Deadline) -> Result<Option<Agreement>, CallError> {
    let request = compose("server/discover", &json!({}), STATELESS);
    let mut answer = match channel.request(&request, deadline) {
        // A stateful server may hang up on a method that it does not know.
        Err(CallError::Interrupted { .. }) => return Ok(None),
        outcome => outcome?,
    };
    // A refusal that lists a revision of ours asks for another try, as during a rollout.
    if lists_stateless(&supported_instead(&answer)) {
        answer = channel.request(&request, deadline)?;
    }
    if STATELESS_ERRORS.iter().any(|code| error_in(&answer)["code"] == *code) {
        return Err(CallError::RefusedHandshake { reply: channel.describe(&answer) });
    }
    let result: Value = message::result(&answer).unwrap_or_default();
    let is_spoken = lists_stateless(&result["supportedVersions"]);
    Ok(is_spoken.then_some(Agreement { revision: STATELESS, offers_tasks: false }))
}

/// The revisions that a server names when it refuses ours, or else null.
fn supported_instead(answer: &Answer) -> Value {
    let error = error_in(answer);
    if error["code"] == UNSUPPORTED_REVISION {
        error["data"]["supported"].clone()
    } else {
        Value::Null
    }
}

fn error_in(answer: &Answer) -> Value {
    serde_json::from_slice::<Value>(&answer.body).unwrap_or_default()["error"].clone()
}

fn lists_stateless(revisions: &Value) -> bool {
    revisions.as_array().is_some_and(|revisions| revisions.contains(&STATELESS.into()))
}
