//! The client against mock servers.

mod stateful;
mod stateless;
#[cfg(unix)]
mod stdio;

use std::time::Duration;

use serde_json::json;

use super::{Endpoint, McpClient};
use crate::live::mock::{Mock, Request};
use crate::live::{CallError, Header};

const PATIENT: Duration = Duration::from_secs(60);
const BRIEF: Duration = Duration::from_millis(200);

fn connect(mock: &Mock) -> Result<McpClient, CallError> {
    let url = mock.url("/mcp").parse().unwrap();
    let headers = vec![Header::bearer("open-sesame").unwrap()];
    McpClient::connect(&Endpoint::Http(crate::live::HttpServer::new(url, headers)), PATIENT)
}

/// Only the calls get little time, so that a busy machine cannot fail the handshake.
fn impatient(client: McpClient) -> McpClient {
    McpClient { timeout: BRIEF, ..client }
}

fn search(client: &McpClient) -> Result<String, CallError> {
    let answer = client.call(&json!({"name": "search"}), &json!({"query": "a"}))?;
    Ok(String::from_utf8(answer.body).unwrap())
}

fn actions(mock: &Mock) -> Vec<String> {
    mock.requests().iter().map(Request::action).collect()
}

fn last_request(mock: &Mock) -> Request {
    mock.requests().pop().unwrap()
}
