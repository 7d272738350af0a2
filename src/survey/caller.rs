//! Makes one call after another, and keeps a record of each with its reply.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;

use super::Settings;
use super::callable::Callable;
use super::client::Client;
use super::records::{FieldKey, RecordPool};
use crate::capture::{CallName, ReplyBudget, Response, recording};
use crate::check::{CallRecord, ChosenBy, NotCalled, SkipReason};
use crate::diagnostic::Failure;
use crate::live::{Answer, CallError};
use crate::schema::Input;
use crate::source::{Origin, Source};
use crate::suggest::ReplyKind;

/// What outlives the survey of one server.
#[derive(Default)]
pub struct History {
    pub budget: ReplyBudget,
    /// The replies to calls that may change data. `--watch` makes each such call only once.
    unrepeatable: HashMap<String, Rc<Source>>,
}

pub struct Caller<'s> {
    pub client: Client,
    /// It names the server in the progress line and in the history.
    label: &'s str,
    history: &'s mut History,
    pub settings: &'s Settings<'s>,
    pub pool: RecordPool,
    pub calls_left: usize,
    pub replies: Vec<(CallRecord, Response)>,
    pub not_called: HashMap<String, NotCalled>,
    /// An API has no handshake at which to refuse a client, so it refuses each call.
    refusals: Vec<CallError>,
}

pub enum CallOutcome {
    /// It holds the fields that no earlier reply had.
    Answered(Vec<FieldKey>),
    RejectedOrEmpty,
}

impl<'s> Caller<'s> {
    pub fn new(
        client: Client,
        label: &'s str,
        settings: &'s Settings,
        history: &'s mut History,
    ) -> Self {
        Self {
            client,
            label,
            history,
            settings,
            pool: RecordPool::default(),
            calls_left: 0,
            replies: Vec::new(),
            not_called: HashMap::new(),
            refusals: Vec::new(),
        }
    }

    pub fn call(
        &mut self,
        tool: &Callable,
        label: Option<String>,
        arguments: Value,
        chosen_by: ChosenBy,
    ) -> Result<CallOutcome, Failure> {
        let name = CallName { function: tool.name.to_owned(), label };
        let (is_safe, timeout) =
            (tool.role.is_safe(self.settings.calls_reads), self.settings.timeout);
        let mut record = CallRecord {
            server: 0,
            name,
            arguments,
            chosen_by,
            is_safe,
            duration: Duration::ZERO,
            timeout,
        };
        let Some(source) = self.reply_to(tool, &mut record)? else {
            return Ok(CallOutcome::Answered(Vec::new()));
        };
        self.history.budget.spend(&source)?;
        let response = Response::read(source)?;
        let reply = &response.replies()[0];
        let outcome = if ReplyKind::with_mapping(reply, &tool.mapping).is_a_failure_or_empty() {
            CallOutcome::RejectedOrEmpty
        } else {
            CallOutcome::Answered(self.pool.learn(tool, reply))
        };
        // Leaving an input out was a guess, if the server then asks for it.
        let words = reply
            .body
            .error_message()
            .filter(|_| matches!(outcome, CallOutcome::RejectedOrEmpty))
            .unwrap_or_default();
        let is_asked_for = |input: &Input| {
            record.arguments.get(input.name).is_none()
                && words
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .any(|word| word == input.name)
        };
        if record.is_automatic() && tool.inputs.iter().any(is_asked_for) {
            record.chosen_by = ChosenBy::Citecheck { has_a_guess: true };
        }
        self.replies.push((record, response));
        Ok(outcome)
    }

    /// The cause, if the server has refused every call.
    pub fn refusal(&self) -> Option<&CallError> {
        self.refusals.first().filter(|_| self.refusals.len() == self.replies.len())
    }

    /// There is none for an automatic call that could not be made.
    fn reply_to(
        &mut self,
        tool: &Callable,
        record: &mut CallRecord,
    ) -> Result<Option<Rc<Source>>, Failure> {
        let is_safe = record.is_safe;
        let key = format!("{} {} {}", self.label, record.name, record.arguments);
        if let Some(earlier) = self.history.unrepeatable.get(&key) {
            return Ok(Some(earlier.clone()));
        }
        self.calls_left = self.calls_left.max(1);
        (self.settings.progress)(&format!(
            "{}: waiting for {}, {} to go",
            self.label, tool.name, self.calls_left
        ));
        self.calls_left -= 1;
        let outcome = if self.client.wait_until_free()? {
            let (outcome, duration) = self.client.call(tool.entry, &record.arguments, is_safe);
            record.duration = duration;
            outcome
        } else {
            Err(CallError::StillBusy)
        };
        let source = reply_source(&record.name, &outcome);
        if !is_safe && !outcome.as_ref().is_err_and(CallError::has_sent_nothing) {
            self.history.unrepeatable.insert(key, source.clone());
        }
        let why = match outcome {
            Err(error) if error.is_fatal() => {
                return Err(Failure::at(format_args!("while calling `{}`", tool.name), error));
            }
            Err(CallError::StillBusy | CallError::Busy { .. }) if record.is_automatic() => {
                SkipReason::ServerIsBusy
            }
            Err(error) if error.is_about_the_request() && record.is_automatic() => {
                SkipReason::CannotSend(error.to_string())
            }
            Err(error) if error.is_about_the_request() => {
                return Err(Failure::at(format_args!("cannot call `{}`", tool.name), error));
            }
            outcome => {
                self.refusals
                    .extend(outcome.err().filter(|it| matches!(it, CallError::Unauthorized(_))));
                return Ok(Some(source));
            }
        };
        self.not_called.insert(tool.name.to_owned(), NotCalled { why, next: None });
        Ok(None)
    }
}

/// The body as it came. Only a status that matters stands before it.
pub fn reply_source(call: &CallName, outcome: &Result<Answer, CallError>) -> Rc<Source> {
    let named = |bytes: &[u8]| Source::decode(format!("<reply to {call}>"), Origin::Server, bytes);
    match outcome {
        Ok(Answer { status: Some(status), body })
            if *status >= 300 || body.trim_ascii().is_empty() =>
        {
            named(format!("HTTP/1.1 {status}\n\n{}", named(body).text).as_bytes())
        }
        Ok(answer) => named(&answer.body),
        Err(error) => {
            named(format!("{:#}\n", recording::of_no_answer(&error.to_string())).as_bytes())
        }
    }
}
