//! One tool call, followed through retries and tasks to the message that ends it.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use ureq::http::HeaderMap;

use super::connection::Connection;
use super::{message, mirror};
use crate::capture::{Progress, TaskStatus};
use crate::live::deadline::Deadline;
use crate::live::{Answer, CallError};

/// After so many requests for input, the last one is the answer.
const MOST_RETRIES: usize = 8;
const USUAL_POLL_MILLISECONDS: f64 = 250.0;
const SHORTEST_POLL_MILLISECONDS: f64 = 10.0;

/// A result that asks for input.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Questions {
    input_requests: Option<Map<String, Value>>,
    request_state: Option<String>,
}

pub fn call(
    connection: &Connection,
    tool: &Value,
    arguments: &Value,
    deadline: Deadline,
) -> Result<Answer, CallError> {
    let parameters = json!({"name": tool["name"], "arguments": arguments});
    if connection.agreement.is_stateless() {
        call_stateless(connection, tool, &parameters, deadline)
    } else if connection.agreement.offers_tasks && tool["execution"]["taskSupport"] == "required" {
        call_as_task(connection, parameters, deadline)
    } else {
        connection.request("tools/call", &parameters, deadline)
    }
}

/// In 2025-11-25 the client asks for a task, and `tasks/result` waits for its end.
fn call_as_task(
    connection: &Connection,
    mut parameters: Value,
    deadline: Deadline,
) -> Result<Answer, CallError> {
    parameters["task"] = json!({});
    let answer = connection.request("tools/call", &parameters, deadline)?;
    let progress = progress_of(&answer);
    let Some(id) = progress.task_id() else { return Ok(answer) };
    let task = json!({"taskId": id});
    connection.request("tasks/result", &task, deadline).inspect_err(|_| cancel(connection, &task))
}

/// In 2026-07-28 the server may ask for another try, or turn any call into a task.
fn call_stateless(
    connection: &Connection,
    tool: &Value,
    parameters: &Value,
    deadline: Deadline,
) -> Result<Answer, CallError> {
    let headers = if connection.channel.is_http {
        mirror::of_arguments(&tool["inputSchema"], &parameters["arguments"])?
    } else {
        HeaderMap::new()
    };
    let send = |parameters: &Value| {
        connection.request_with_headers("tools/call", parameters, headers.clone(), deadline)
    };
    let mut answer = send(parameters)?;
    for _ in 0..MOST_RETRIES {
        let Some(retry) = declining_retry(&answer, parameters) else { break };
        answer = send(&retry)?;
    }
    let progress = progress_of(&answer);
    let Some(id) = progress.task_id().filter(|_| progress.is_a_task()) else { return Ok(answer) };
    let task = json!({"taskId": id});
    poll(connection, &task, deadline).inspect_err(|_| cancel(connection, &task))
}

fn poll(connection: &Connection, task: &Value, deadline: Deadline) -> Result<Answer, CallError> {
    loop {
        let answer = connection.request("tasks/get", task, deadline)?;
        let progress = progress_of(&answer);
        let pause = progress.poll_interval_ms.unwrap_or(USUAL_POLL_MILLISECONDS);
        let pause = Duration::from_millis(pause.max(SHORTEST_POLL_MILLISECONDS) as u64);
        match progress.status() {
            Some(TaskStatus::Working) => deadline.pause(pause)?,
            Some(TaskStatus::InputRequired) => {
                // Nobody is there to give the input, so the task would wait for ever.
                cancel(connection, task);
                return Ok(answer);
            }
            _ => return Ok(answer),
        }
    }
}

fn cancel(connection: &Connection, task: &Value) {
    connection.request("tasks/cancel", task, Deadline::for_courtesy()).ok();
}

fn progress_of(answer: &Answer) -> Progress {
    message::result(answer).unwrap_or_default()
}

/// The parameters for another try, which declines each question to the user. There is none
/// if the server needs an input that cannot be declined.
fn declining_retry(answer: &Answer, original: &Value) -> Option<Value> {
    if !progress_of(answer).needs_input() {
        return None;
    }
    let questions: Questions = message::result(answer)?;
    let mut parameters = original.clone();
    for (key, request) in questions.input_requests.iter().flatten() {
        if request["method"] != "elicitation/create" {
            return None;
        }
        parameters["inputResponses"][key] = json!({"action": "decline"});
    }
    if let Some(state) = &questions.request_state {
        parameters["requestState"] = state.as_str().into();
    }
    // The same request again would get the same answer, and might write twice.
    (parameters != *original).then_some(parameters)
}
