//! Clients for MCP servers and REST APIs. They hand back bytes, and know nothing of rules.

mod authorizer;
mod deadline;
mod error;
mod header;
mod http;
mod links;
mod mcp;
mod process;
mod rest;
mod started;

#[cfg(test)]
#[path = "../../tests/cli/mock.rs"]
mod mock;

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::source::Limit;

pub use authorizer::{Authorizer, Challenge, Reaction};
pub use deadline::Deadline;
pub use error::{CallError, excerpt};
pub use header::Header;
pub use http::{HttpRequest, HttpServer, HttpTransport, LONGEST_IDLE, Socket, redirect_target};
pub use links::{OpenedLinks, open_links};
pub use mcp::McpClient;
#[cfg(any(test, fuzzing))]
pub use mcp::message::classify;
pub use mcp::message::unbatch;
pub use process::{INTERRUPTED, ServerCommand, output_of};
pub use rest::{Location, Operation, Parameter, RequestBody, RestClient, Style};
pub use started::{StartedServer, is_answered};

pub const TOKEN_VARIABLE: &str = "CITECHECK_TOKEN";
pub const CLIENT_SECRET_VARIABLE: &str = "CITECHECK_CLIENT_SECRET";
const MOST_REPLY_BYTES: usize = Limit::FileBytes.most();

/// What a server replied to one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The HTTP status. A server on standard input and output has none.
    pub status: Option<u16>,
    /// The bytes as they came. They may be malformed, and may echo a secret.
    pub body: Vec<u8>,
}

impl Answer {
    fn has_error_status(&self) -> bool {
        self.status.is_some_and(|status| status >= 300)
    }
}

/// Processes and sessions must still be ended after another thread has panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub enum Endpoint {
    Http(HttpServer),
    Stdio(ServerCommand),
}
