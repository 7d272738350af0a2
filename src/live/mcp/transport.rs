//! What the two ways to reach a server have in common.

use serde_json::{Value, json};
use ureq::http::HeaderMap;

use crate::live::deadline::Deadline;
use crate::live::{Answer, CallError};

/// The revision that has no `initialize` and no sessions.
pub const STATELESS: &str = "2026-07-28";

pub trait Transport: Send + Sync {
    /// Sends a request, and serves the server's own requests until the reply comes.
    fn request(&self, id: u64, message: &Outgoing, deadline: Deadline)
    -> Result<Answer, CallError>;

    fn notify(&self, message: &Outgoing, deadline: Deadline) -> Result<(), CallError>;

    /// Ends the server's process, if it has one here.
    fn close(&self) {}
}

pub struct Outgoing<'a> {
    pub method: &'a str,
    pub parameters: Value,
    /// It is unknown only while the handshake runs.
    pub revision: Option<&'static str>,
    /// The parts of the message that HTTP repeats as headers.
    pub mirrored: HeaderMap,
}

impl Outgoing<'_> {
    /// A notification has no id.
    pub fn to_json(&self, id: Option<u64>) -> Value {
        let mut message = json!({"jsonrpc": "2.0"});
        if let Some(id) = id {
            message["id"] = id.into();
        }
        message["method"] = self.method.into();
        message["params"] = self.parameters.clone();
        message
    }
}
