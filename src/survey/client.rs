//! An MCP server or a REST API behind one polite way to call. Calls go one by one, so that none is
//! slow because it waited behind another.

use std::rc::Rc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::operation;
use crate::live::{Answer, CallError, Endpoint, McpClient, RestClient};
use crate::schema::{Entry, OwnAddress};
use crate::source::{Origin, Source};

const MOST_TRIES: usize = 5;
/// This is the longest wait for a server that asks for a pause, or is busy with an earlier call.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Client {
    protocol: Protocol,
    endpoint: Endpoint,
    timeout: Duration,
    /// The server has asked for this pause before the next call.
    pause: Duration,
    /// The last call timed out, and a server with one thread may still be working on it.
    may_be_busy: bool,
    is_stuck: bool,
}

enum Protocol {
    Mcp(McpClient),
    /// It holds a base path to try if the bare origin answers 404.
    Rest(RestClient, Option<String>),
}

impl Client {
    /// Connects to an MCP server, and gives its list of tools too.
    pub fn of_mcp(endpoint: &Endpoint, timeout: Duration) -> Result<(Self, Rc<Source>), CallError> {
        let client = patiently(|| McpClient::connect(endpoint, timeout))?;
        let list = tool_list_source(&patiently(|| client.list_tools())?);
        Ok((Self::new(Protocol::Mcp(client), endpoint, timeout), list))
    }

    pub fn of_api(
        client: RestClient,
        base_path: Option<String>,
        endpoint: &Endpoint,
        timeout: Duration,
    ) -> Self {
        let base_path = base_path.filter(|_| client.base.path() == "/");
        Self::new(Protocol::Rest(client, base_path), endpoint, timeout)
    }

    fn new(protocol: Protocol, endpoint: &Endpoint, timeout: Duration) -> Self {
        Self {
            protocol,
            endpoint: endpoint.clone(),
            timeout,
            pause: Duration::ZERO,
            may_be_busy: false,
            is_stuck: false,
        }
    }

    /// Waits until the server can take a call, and says whether it can.
    pub fn wait_until_free(&mut self) -> Result<bool, CallError> {
        thread::sleep(std::mem::take(&mut self.pause).min(LONGEST_WAIT));
        if !std::mem::take(&mut self.may_be_busy) {
            return Ok(!self.is_stuck);
        }
        match (&mut self.protocol, &self.endpoint) {
            (Protocol::Mcp(client), Endpoint::Stdio(_))
                if !client.is_free(Duration::from_secs(1)) =>
            {
                client.close();
                *client = McpClient::connect(&self.endpoint, self.timeout)?;
            }
            (Protocol::Mcp(client), _) => self.is_stuck = !client.is_free(LONGEST_WAIT),
            (Protocol::Rest(client, _), _) => self.is_stuck = !client.is_free(LONGEST_WAIT),
        }
        Ok(!self.is_stuck)
    }

    /// Gives the answer, and how long it took. Only a call that is safe is sent twice.
    pub fn call(
        &mut self,
        entry: &Entry,
        arguments: &Value,
        is_safe: bool,
    ) -> (Result<Answer, CallError>, Duration) {
        let mut duration = Duration::ZERO;
        let mut timed = || {
            let start = Instant::now();
            let outcome = self.protocol.call(entry, arguments);
            duration = start.elapsed();
            outcome
        };
        let outcome = if is_safe { patiently(timed) } else { timed() };
        match outcome {
            Err(CallError::Busy { pause, .. }) if pause <= LONGEST_WAIT => self.pause = pause,
            Err(CallError::Busy { .. }) => self.is_stuck = true,
            Err(CallError::TimedOut(_)) => self.may_be_busy = true,
            _ => {}
        }
        (outcome, duration)
    }
}

impl Protocol {
    fn call(&mut self, entry: &Entry, arguments: &Value) -> Result<Answer, CallError> {
        let (client, base_path) = match self {
            Self::Mcp(client) => return client.call(entry.node().value, arguments),
            Self::Rest(client, base_path) => (client, base_path),
        };
        if matches!(entry.own_address(), Some(OwnAddress::AnotherHost)) {
            return Err(CallError::OnAnotherHost);
        }
        let operation = operation::of(entry).expect("an API's catalog has only operations");
        let answer = client.call(&operation, arguments)?;
        let is_not_found = |answer: &Answer| answer.status == Some(404);
        if operation.base_path.is_some() {
            return Ok(answer);
        }
        // Any other answer than 404 settles which base is right.
        let Some(path) = base_path.take() else { return Ok(answer) };
        if !is_not_found(&answer) {
            return Ok(answer);
        }
        client.base.set_path(&path);
        let second = client.call(&operation, arguments)?;
        // The record may be what is missing, so the next call tries both bases again.
        if is_not_found(&second) {
            client.base.set_path("/");
            *base_path = Some(path);
        }
        Ok(second)
    }
}

pub fn tool_list_source(tools: &[Value]) -> Rc<Source> {
    Source::new(
        "<the server's tools>".to_owned(),
        Origin::Server,
        format!("{:#}\n", json!({"tools": tools})),
    )
}

/// Sends a request again after the pause that a busy server asks for, or once if its reply breaks off.
fn patiently<T>(mut request: impl FnMut() -> Result<T, CallError>) -> Result<T, CallError> {
    for tries in 1..MOST_TRIES {
        match request() {
            Err(CallError::Busy { pause, .. }) if pause <= LONGEST_WAIT => thread::sleep(pause),
            Err(CallError::Interrupted { .. }) if tries == 1 => {}
            outcome => return outcome,
        }
    }
    request()
}
