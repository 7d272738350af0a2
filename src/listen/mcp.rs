//! Follows an MCP conversation: which reply answers which call, and what the server's tools are.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Value, json};

use super::queue::SeenRequest;
use crate::capture::{self, Envelope, Message, Progress};
use crate::live::{self, Answer};

/// Calls that are never answered must not pile up.
const MOST_AWAITED: usize = 256;
const MOST_TOOLS: usize = 10_000;

#[derive(Clone)]
pub struct ToolCall {
    pub name: String,
    pub arguments: Value,
}

#[derive(Clone)]
enum Question {
    Tool(ToolCall),
    ToolList {
        is_the_first_page: bool,
    },
    /// It holds the id of a task.
    Task(String),
}

#[derive(Default)]
pub struct Conversation {
    /// This is the last list that was seen to its end.
    pub tools: Option<Vec<Value>>,
    /// How often a list has taken the place of another.
    pub list_changes: usize,
    pub pages_so_far: Vec<Value>,
    /// A reply may come on another stream than that of its request. The keys have the session and the id.
    awaited: VecDeque<(String, Question)>,
    tasks: VecDeque<(String, ToolCall)>,
}

impl Conversation {
    pub fn note(&mut self, request: &SeenRequest) {
        for (id, question) in questions(request) {
            remember(&mut self.awaited, key(request, &id), question);
        }
    }

    /// The calls that a body or an event ends, each with its own message.
    pub fn calls_ended_by(
        &mut self,
        request: &Arc<SeenRequest>,
        answer: &Answer,
    ) -> Vec<(ToolCall, Answer)> {
        // Most events of a stream are notifications, for which the request need not be parsed.
        let own = LazyCell::new(|| questions(request));
        let mut ended = Vec::new();
        for bytes in live::unbatch(&answer.body) {
            let message: Value =
                serde_json::from_slice(crate::source::without_bom(bytes)).unwrap_or_default();
            let is_not_a_reply = matches!(
                Envelope::of(&message).into_message(),
                Some(Message::Request { .. } | Message::Notification)
            );
            if is_not_a_reply || bytes.is_empty() && answer.status == Some(202) {
                continue;
            }
            let key = key(request, &message["id"]);
            let awaited = self
                .awaited
                .iter()
                .position(|(other, _)| *other == key)
                .and_then(|index| self.awaited.remove(index));
            // Clients without a session all count from 1, so the request itself says more than its id.
            let question = match &own[..] {
                [(id, only)] if message["id"] == *id || message["id"].is_null() => {
                    Some(only.clone())
                }
                several => {
                    several.iter().find(|(id, _)| message["id"] == *id).map(|(_, it)| it.clone())
                }
            };
            let call = question
                .or(awaited.map(|(_, it)| it))
                .and_then(|question| self.answer(question, &message["result"]));
            ended.extend(
                call.map(|call| (call, Answer { status: answer.status, body: bytes.to_vec() })),
            );
        }
        ended
    }

    /// The tool that a request calls, for a reply that cannot be read.
    pub fn tool_of(request: &SeenRequest) -> Option<ToolCall> {
        questions(request).into_iter().find_map(|(_, question)| match question {
            Question::Tool(call) => Some(call),
            _ => None,
        })
    }

    fn answer(&mut self, question: Question, result: &Value) -> Option<ToolCall> {
        let is_unfinished = capture::is_unfinished(result);
        match question {
            Question::ToolList { is_the_first_page } => self.add_page(result, is_the_first_page),
            Question::Tool(call) if !is_unfinished => return Some(call),
            Question::Tool(call) => {
                remember(&mut self.tasks, Progress::of(result).task_id()?.to_owned(), call)
            }
            Question::Task(_) if is_unfinished => {}
            Question::Task(task) => {
                return self
                    .tasks
                    .iter()
                    .find(|(other, _)| *other == task)
                    .map(|(_, call)| call.clone());
            }
        }
        None
    }

    fn add_page(&mut self, result: &Value, is_the_first_page: bool) {
        let Some(page) = result["tools"].as_array() else { return };
        if is_the_first_page {
            self.pages_so_far.clear();
        } else if self.pages_so_far.is_empty() {
            return;
        }
        // Several clients may page through the list at once.
        self.pages_so_far.retain(|tool| page.iter().all(|new| new["name"] != tool["name"]));
        self.pages_so_far.extend(page.iter().filter(|tool| tool["name"].is_string()).cloned());
        self.pages_so_far.truncate(MOST_TOOLS);
        if capture::next_cursor(result).is_none() {
            let tools = std::mem::take(&mut self.pages_so_far);
            self.list_changes += usize::from(self.tools.as_ref().is_some_and(|old| *old != tools));
            self.tools = Some(tools);
        }
    }
}

fn questions(request: &SeenRequest) -> Vec<(Value, Question)> {
    let question = |bytes: &[u8]| {
        let message: Value = serde_json::from_slice(bytes).ok()?;
        let parameters = &message["params"];
        let question = match message["method"].as_str()? {
            "tools/call" => {
                let arguments = parameters
                    .get("arguments")
                    .filter(|it| it.is_object())
                    .cloned()
                    .unwrap_or(json!({}));
                Question::Tool(ToolCall {
                    name: parameters["name"].as_str()?.to_owned(),
                    arguments,
                })
            }
            "tools/list" => {
                Question::ToolList { is_the_first_page: parameters["cursor"].is_null() }
            }
            "tasks/get" | "tasks/result" => {
                Question::Task(parameters["taskId"].as_str()?.to_owned())
            }
            _ => return None,
        };
        Some((message.get("id")?.clone(), question))
    };
    live::unbatch(&request.body).into_iter().filter_map(question).collect()
}

fn key(request: &SeenRequest, id: &Value) -> String {
    format!("{} {id}", request.head.headers.get("mcp-session-id").unwrap_or_default())
}

fn remember<T>(entries: &mut VecDeque<(String, T)>, key: String, value: T) {
    entries.retain(|(other, _)| *other != key);
    entries.push_front((key, value));
    entries.truncate(MOST_AWAITED);
}
