//! A client for every revision of the Model Context Protocol, over HTTP or standard input.

mod call;
mod channel;
mod connection;

mod handshake;
pub(super) mod message;
mod mirror;
mod stdio;
mod streamable;
#[cfg(test)]
mod tests;
mod transport;

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};

use super::deadline::Deadline;
use super::{Answer, CallError, Endpoint, MOST_REPLY_BYTES};
use crate::capture::next_cursor;
use connection::Connection;

const MOST_PAGES: usize = 1000;

/// Several threads may call at once. Dropping the client ends its session or its process.
pub struct McpClient {
    connection: Connection,
    timeout: Duration,
}

impl McpClient {
    /// The timeout holds for the handshake, for the whole tool list, and for each call.
    pub fn connect(endpoint: &Endpoint, timeout: Duration) -> Result<Self, CallError> {
        Ok(Self { connection: Connection::open(endpoint, Deadline::after(timeout))?, timeout })
    }

    /// The entries of every page, in the server's order.
    pub fn list_tools(&self) -> Result<Vec<Value>, CallError> {
        let deadline = Deadline::after(self.timeout);
        let mut tools = Vec::new();
        let mut cursors = HashSet::new();
        let mut bytes = 0;
        let mut parameters = json!({});
        for _ in 0..MOST_PAGES {
            let answer = self.connection.request("tools/list", &parameters, deadline)?;
            bytes += answer.body.len();
            if bytes > MOST_REPLY_BYTES {
                return Err(CallError::TooLarge);
            }
            let page = message::result::<Value>(&answer).filter(|page| page["tools"].is_array());
            let mut page = page.ok_or_else(|| CallError::NoToolList {
                reply: self.connection.channel.describe(&answer),
            })?;
            tools.extend(page["tools"].as_array_mut().into_iter().flat_map(std::mem::take));
            let Some(cursor) = next_cursor(&page) else { return Ok(tools) };
            parameters = json!({"cursor": cursor});
            if !cursors.insert(cursor.to_owned()) {
                break;
            }
        }
        Err(CallError::EndlessToolList)
    }

    /// Ends a process that is stuck, so that its successor finds its files and ports free.
    pub fn close(&self) {
        self.connection.channel.close();
    }

    /// Whether the server answers anything within this time.
    pub fn is_free(&self, patience: Duration) -> bool {
        let outcome = self.connection.request("ping", &json!({}), Deadline::after(patience));
        !matches!(outcome, Err(CallError::TimedOut(_)))
    }

    /// Calls a tool, given as its entry in the list or as `{"name": …}`. The answer is the
    /// message with the final result or error, also when the call became a task.
    pub fn call(&self, tool: &Value, arguments: &Value) -> Result<Answer, CallError> {
        call::call(&self.connection, tool, arguments, Deadline::after(self.timeout))
    }
}
