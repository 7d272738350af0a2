//! Numbered requests over either transport, in the form that a revision asks for.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};
use ureq::http::HeaderMap;

use super::mirror;
use super::stdio::Stdio;
use super::streamable::Streamable;
use super::transport::{Outgoing, STATELESS, Transport};
use crate::live::deadline::Deadline;
use crate::live::error::excerpt;
use crate::live::{Answer, CallError, Endpoint};

pub struct Channel {
    transport: Box<dyn Transport>,
    pub is_http: bool,

    next_id: AtomicU64,
}

impl Channel {
    pub fn open(endpoint: &Endpoint) -> Result<Self, CallError> {
        let transport: Box<dyn Transport> = match endpoint {
            Endpoint::Http(server) => Box::new(Streamable::new(server)),
            Endpoint::Stdio(command) => Box::new(Stdio::start(command)?),
        };
        let is_http = matches!(endpoint, Endpoint::Http(_));
        Ok(Self { transport, is_http, next_id: AtomicU64::new(1) })
    }

    /// Tells the server to stop working on a request that passes its deadline.
    pub fn request(&self, message: &Outgoing, deadline: Deadline) -> Result<Answer, CallError> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let outcome = self.transport.request(id, message, deadline);
        // To a stateless HTTP server, the closed connection has said so already.
        let has_hung_up = self.is_http && message.revision == Some(STATELESS);
        // A task has `tasks/cancel` instead.
        let is_of_a_task =
            message.parameters.get("task").is_some() || message.method.starts_with("tasks/");
        if let (Err(CallError::TimedOut(_)), Some(revision)) = (&outcome, message.revision)
            && !has_hung_up
            && !is_of_a_task
        {
            let parameters = json!({"requestId": id, "reason": "timeout"});
            self.notify("notifications/cancelled", parameters, revision, Deadline::for_courtesy())
                .ok();
        }
        outcome
    }

    pub fn notify(
        &self,
        method: &str,
        parameters: Value,
        revision: &'static str,
        deadline: Deadline,
    ) -> Result<(), CallError> {
        let revision = Some(revision);
        let message = Outgoing { method, parameters, revision, mirrored: HeaderMap::new() };
        self.transport.notify(&message, deadline)
    }

    pub fn close(&self) {
        self.transport.close();
    }

    /// What the server said, for the message of a failure.
    pub fn describe(&self, answer: &Answer) -> String {
        let body = excerpt(&answer.body);
        match answer.status {
            Some(status) if body.is_empty() => format!("HTTP {status} without a body"),
            Some(status) => format!("HTTP {status}, {body}"),
            None => body,
        }
    }
}

/// A request as a revision wants it. Without a session, each one says who is calling.
pub fn compose<'a>(method: &'a str, parameters: &Value, revision: &'static str) -> Outgoing<'a> {
    let mut parameters = parameters.clone();
    let mut mirrored = HeaderMap::new();
    if revision == STATELESS {
        mirrored = mirror::of_request(method, &parameters);
        parameters["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": revision,
            "io.modelcontextprotocol/clientInfo": client_info(),
            "io.modelcontextprotocol/clientCapabilities": {
                "extensions": {"io.modelcontextprotocol/tasks": {}},
            },
        });
    }
    Outgoing { method, parameters, revision: Some(revision), mirrored }
}

pub fn client_info() -> Value {
    json!({"name": "citecheck", "version": env!("CARGO_PKG_VERSION")})
}
