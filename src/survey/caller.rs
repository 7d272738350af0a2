//! Makes one call after another, and keeps a record of each with its reply.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;

use super::arguments::mentions;
use super::callable::Callable;
use super::client::Client;
use super::paging::SecondPage;
use super::records::{FieldKey, RecordPool};
use super::{ServerToCall, Settings};
use crate::capture::{CallName, Reply, ReplyBudget, Response, recording};
use crate::check::{Call, CallRecord, ChosenBy, NotCalled, SkipReason};
use crate::diagnostic::Failure;
use crate::live::{Answer, CallError};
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
    server: &'s ServerToCall,
    history: &'s mut History,
    pub settings: &'s Settings<'s>,
    pub pool: RecordPool,
    pub calls_left: usize,
    pub replies: Vec<(CallRecord, Response)>,
    pub not_called: HashMap<String, NotCalled>,
    /// An API has no handshake at which to refuse a client, so it refuses each call.
    refusals: Vec<CallError>,
}

pub struct Request {
    pub label: Option<String>,
    pub arguments: Value,
    pub chosen_by: ChosenBy,
    pub uses_a_record: bool,
}

impl From<&Call> for Request {
    fn from(call: &Call) -> Self {
        let (label, arguments) = (call.name.label.clone(), call.arguments.clone());
        Self { label, arguments, chosen_by: ChosenBy::Config, uses_a_record: false }
    }
}

pub enum CallOutcome {
    /// It holds the fields that no earlier reply had.
    Answered(Vec<FieldKey>),
    /// It holds the server's message.
    Rejected(String),
    Empty,
}

impl<'s> Caller<'s> {
    pub fn new(
        client: Client,
        server: &'s ServerToCall,
        settings: &'s Settings,
        history: &'s mut History,
    ) -> Self {
        Self {
            client,
            server,
            history,
            settings,
            pool: RecordPool::default(),
            calls_left: 0,
            replies: Vec::new(),
            not_called: HashMap::new(),
            refusals: Vec::new(),
        }
    }

    pub fn call(&mut self, tool: &Callable, request: Request) -> Result<CallOutcome, Failure> {
        let Request { label, arguments, chosen_by, uses_a_record } = request;
        let mut record = CallRecord {
            server: 0,
            name: CallName { function: tool.name.to_owned(), label },
            arguments,
            chosen_by,
            is_safe: tool.role.is_safe(self.settings.calls_reads),
            uses_a_record,
            first_page: None,
            duration: Duration::ZERO,
            timeout: self.settings.timeout,
        };
        let Some(response) = self.response_to(tool, &mut record)? else {
            return Ok(CallOutcome::Answered(Vec::new()));
        };
        let reply = &response.replies()[0];
        let kind = ReplyKind::with_mapping(reply, &tool.mapping);
        if kind.is_a_failure_or_empty() {
            // Leaving an input out was a guess, if the server then asks for it.
            if record.is_automatic() && asks_for_an_input(tool, &record, reply) {
                record.chosen_by = ChosenBy::Citecheck { has_a_guess: true };
            }
            let message =
                kind.is_a_failure().then(|| reply.body.error_message().unwrap_or_default());
            self.replies.push((record, response));
            return Ok(message.map_or(CallOutcome::Empty, CallOutcome::Rejected));
        }
        let new_fields = self.pool.learn(tool, reply);
        let may_page = record.is_safe && self.settings.asked.is_empty();
        let page =
            may_page.then(|| SecondPage::after(tool, &record.arguments, reply, kind)).flatten();
        self.replies.push((record.clone(), response));
        if let Some(page) = page {
            self.call_the_second_page(tool, record, page)?;
        }
        Ok(CallOutcome::Answered(new_fields))
    }

    fn call_the_second_page(
        &mut self,
        tool: &Callable,
        first: CallRecord,
        page: SecondPage,
    ) -> Result<(), Failure> {
        let label =
            first.name.label.as_ref().map_or("page-2".to_owned(), |it| format!("{it}-page-2"));
        let name = CallName { label: Some(label), ..first.name.clone() };
        if self.settings.policy.calls.iter().any(|call| call.name == name) {
            return Ok(());
        }
        // The first page has shown that the other arguments are right.
        let chosen_by = if first.is_automatic() {
            ChosenBy::Citecheck { has_a_guess: false }
        } else {
            first.chosen_by
        };
        let (arguments, first_page) = (page.arguments.clone(), Some(Box::new(first.clone())));
        let mut record = CallRecord { name, arguments, chosen_by, first_page, ..first };
        self.calls_left += 1;
        let response = self.response_to(tool, &mut record)?;
        self.not_called.remove(tool.name);
        let counts =
            |it: &Response| page.counts(ReplyKind::with_mapping(&it.replies()[0], &tool.mapping));
        self.replies.extend(response.filter(counts).map(|response| (record, response)));
        Ok(())
    }

    fn response_to(
        &mut self,
        tool: &Callable,
        record: &mut CallRecord,
    ) -> Result<Option<Response>, Failure> {
        let Some(source) = self.reply_to(tool, record)? else { return Ok(None) };
        self.history.budget.spend(&source)?;
        Ok(Some(Response::read(source)?))
    }

    /// The cause, if the server has refused every call.
    pub fn refusal(&self) -> Option<&CallError> {
        let first_pages = self.replies.iter().filter(|(record, _)| record.first_page.is_none());
        self.refusals.first().filter(|_| self.refusals.len() == first_pages.count())
    }

    /// There is none for an automatic call that could not be made.
    fn reply_to(
        &mut self,
        tool: &Callable,
        record: &mut CallRecord,
    ) -> Result<Option<Rc<Source>>, Failure> {
        let is_safe = record.is_safe;
        let key = format!("{} {} {}", self.server.identity(), record.name, record.arguments);
        if let Some(earlier) = self.history.unrepeatable.get(&key) {
            return Ok(Some(earlier.clone()));
        }
        self.calls_left = self.calls_left.max(1);
        (self.settings.progress)(&format!(
            "{}: waiting for {}, {} to go",
            self.server.label, tool.name, self.calls_left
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
                let refusal = outcome.err().filter(|it| matches!(it, CallError::Unauthorized(_)));
                self.refusals.extend(refusal.filter(|_| record.first_page.is_none()));
                return Ok(Some(source));
            }
        };
        self.not_called.insert(tool.name.to_owned(), NotCalled { why, next: None });
        Ok(None)
    }
}

/// Whether an error names an input that the call left out.
fn asks_for_an_input(tool: &Callable, record: &CallRecord, reply: &Reply) -> bool {
    let message = reply.body.error_message().unwrap_or_default();
    let is_left_out = |name: &str| record.arguments.get(name).is_none();
    tool.inputs.iter().any(|input| is_left_out(input.name) && mentions(&message, input.name))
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
