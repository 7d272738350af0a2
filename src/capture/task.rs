//! MCP results which say that more is to come: a task, or a request for input.

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::json::Node;

/// The members of a result that tell how far a call is. Python clients write them in snake case.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Progress {
    #[serde(alias = "result_type")]
    result_type: Option<String>,
    #[serde(alias = "task_id")]
    task_id: Option<String>,
    status: Option<TaskStatus>,
    #[serde(rename = "ttl", alias = "ttlMs", alias = "ttl_ms", deserialize_with = "is_present")]
    has_a_lifetime: bool,
    pub poll_interval_ms: Option<f64>,
    /// 2025-11-25 nests the task in the result.
    task: Option<Box<Progress>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    Working,
    InputRequired,
    Completed,
    Failed,
    #[serde(other)]
    Other,
}

impl Progress {
    pub fn of(result: &Value) -> Self {
        let object = result.as_object();
        object.and_then(|object| Self::deserialize(object).ok()).unwrap_or_default()
    }

    pub fn needs_input(&self) -> bool {
        self.result_type.as_deref() == Some("input_required")
    }

    /// An API's record may have a `taskId` and a `status` too, but it has no lifetime.
    pub fn is_a_task(&self) -> bool {
        let Self { task_id, status, has_a_lifetime, .. } = self.task();
        self.result_type.as_deref() == Some("task")
            || task_id.is_some() && status.is_some() && *has_a_lifetime
    }

    pub fn task_id(&self) -> Option<&str> {
        self.task().task_id.as_deref()
    }

    pub fn status(&self) -> Option<TaskStatus> {
        self.task().status
    }

    fn task(&self) -> &Self {
        self.task.as_deref().unwrap_or(self)
    }
}

/// The result or the error that a task has ended with. Since 2026-07-28 the task holds it.
fn outcome(task: &Value) -> Option<Result<&Value, &Value>> {
    let filled = |key| task.get(key).filter(|member| !member.is_null());
    match Some(Progress::of(task)).filter(Progress::is_a_task)?.status? {
        TaskStatus::Completed => filled("result").map(Ok),
        TaskStatus::Failed => {
            ["error", "statusMessage", "status_message"].into_iter().find_map(filled).map(Err)
        }
        _ => None,
    }
}

pub(super) fn outcome_in(task: Node<'_>) -> Option<Result<Node<'_>, Node<'_>>> {
    Some(outcome(task.value)?.map(|result| task.at(result)).map_err(|error| task.at(error)))
}

/// Whether the call that this result answers goes on.
pub fn is_unfinished(result: &Value) -> bool {
    let progress = Progress::of(result);
    progress.needs_input() || progress.is_a_task() && outcome(result).is_none()
}

fn is_present<'de, D: Deserializer<'de>>(member: D) -> Result<bool, D::Error> {
    IgnoredAny::deserialize(member).map(|_| true)
}
