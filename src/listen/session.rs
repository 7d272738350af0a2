//! What the listener knows so far: the server's tools, and one reply of each function.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use url::Url;

use super::credentials::Credentials;
use super::identify::{self, IdentifiedCall};
use super::mcp::Conversation;
use super::queue::{SeenReply, SeenRequest};
use crate::capture::{CallName, Capture, Reply, Response};
use crate::check::{
    CallRecord, ChosenBy, Inventory, NotCalled, RuntimePlace, Server, ServerOrigin, SkipReason,
};
use crate::diagnostic::Failure;
use crate::live::{Answer, Endpoint, HttpServer};
use crate::manifest::Files;
use crate::resolve::Resolution;
use crate::rules::Role;
use crate::source::{Limit, Source, secret};
use crate::suggest::{LOOKED_AT, ReplyKind};
use crate::survey::{self, ServerToCall, Survey};

const MOST_FUNCTIONS: usize = 10_000;
/// Clients renew their tokens, and each known secret slows all masking.
const MOST_CREDENTIALS: usize = 16;

/// What came of a reply that belongs to a function.
pub enum ReplyOutcome {
    /// It holds the function's name, and its server with this one reply.
    ToCheck(String, Box<Survey>),
    /// It holds a line that says why there is nothing to check.
    Skipped(String),
}

struct KeptCall {
    runtime: Option<RuntimePlace>,
    is_of_mcp: bool,
    record: CallRecord,
    reply: Rc<Source>,
    /// It is not an error, a status or an empty list, so none of those replaces it.
    has_records: bool,
    credentials: Credentials,
}

pub struct ListeningSession {
    url: Url,
    address: ServerToCall,
    timeout: Duration,
    conversation: Conversation,
    /// The keys have a function's name after its plugin.
    kept: BTreeMap<(Option<RuntimePlace>, String), KeptCall>,
    noted: Vec<Credentials>,
}

impl ListeningSession {
    pub fn new(url: &Url, timeout: Duration) -> Self {
        secret::note_address(url);
        let endpoint = Endpoint::Http(HttpServer::new(url.clone(), Vec::new()));
        let address =
            ServerToCall { label: url.origin().ascii_serialization(), endpoint, plugin: None };
        Self {
            url: url.clone(),
            address,
            timeout,
            conversation: Conversation::default(),
            kept: BTreeMap::new(),
            noted: Vec::new(),
        }
    }

    pub fn note_request(&mut self, request: &SeenRequest) {
        self.note(Credentials::of(&request.head, None));
        self.conversation.note(request);
    }

    pub fn take_in(
        &mut self,
        SeenReply { request, answer, duration }: &SeenReply,
        files: &Files,
    ) -> Vec<ReplyOutcome> {
        let ended = match answer {
            Ok(answer) => self
                .conversation
                .calls_ended_by(request, answer)
                .into_iter()
                .map(|(call, answer)| (call, Ok(answer)))
                .collect(),
            Err(_) => {
                Vec::from_iter(Conversation::tool_of(request).map(|call| (call, answer.clone())))
            }
        };
        let mut calls: Vec<_> = ended
            .into_iter()
            .map(|(call, answer)| {
                (
                    self.server(None, true)
                        .and_then(|server| identify::tool(call, server, files, &self.address)),
                    answer,
                )
            })
            .collect();
        if calls.is_empty() {
            calls.extend(
                identify::operation(request, files, &self.address, &self.url)
                    .map(|call| (Ok(call), answer.clone())),
            );
        }

        let outcome_of =
            |(call, answer): (Result<IdentifiedCall, Failure>, Result<Answer, String>)| {
                let call = call.map_err(|failure| format!("a call was not checked: {failure}"))?;
                let name = call.name.clone();
                let outcome = answer
                    .map_err(Failure::new)
                    .and_then(|answer| self.keep(call, answer, request, *duration));
                outcome
                    .map(|survey| ReplyOutcome::ToCheck(name.clone(), Box::new(survey)))
                    .map_err(|why| format!("{name}: the reply was not checked, because {why}"))
            };
        calls
            .into_iter()
            .map(outcome_of)
            .map(|outcome| outcome.unwrap_or_else(ReplyOutcome::Skipped))
            .collect()
    }

    /// Each server that was seen, with the replies that were kept of it.
    pub fn surveys(&self, files: &Files) -> Result<Vec<Survey>, Failure> {
        let mut runtimes: BTreeMap<_, _> =
            self.kept.values().map(|call| (call.runtime.clone(), call.is_of_mcp)).collect();
        if self.conversation.tools.is_some() && !runtimes.values().any(|is_of_mcp| *is_of_mcp) {
            runtimes.insert(
                identify::mcp_runtime(
                    files,
                    &self.address,
                    &self.server(None, true)?.tool_names(),
                )?,
                true,
            );
        }
        let survey = |(runtime, is_of_mcp): (Option<RuntimePlace>, bool)| {
            let calls = self.kept.values().filter(|call| call.runtime == runtime);
            let replies = calls
                .map(|call| Ok((call.record.clone(), Response::read(call.reply.clone())?)))
                .collect::<Result<Vec<_>, Failure>>()?;
            let mut server = self.server(runtime.clone(), is_of_mcp)?;
            let plugins = files.read_plugins();
            let inventory =
                Inventory::new(&plugins, std::slice::from_ref(&server), &files.references);
            let unseen = inventory
                .tools_of(0)
                .map(|(_, name)| name.to_owned())
                .filter(|name| !self.kept.contains_key(&(runtime.clone(), name.clone())));
            let not_called = unseen
                .map(|name| (name, NotCalled { why: SkipReason::NotSeen, next: None }))
                .collect();
            drop(inventory);
            server.not_called = not_called;
            Ok(Survey { server, replies })
        };
        runtimes.into_iter().map(survey).collect()
    }

    fn server(&self, runtime: Option<RuntimePlace>, is_of_mcp: bool) -> Result<Server, Failure> {
        let tools = self.conversation.tools.as_ref().filter(|_| is_of_mcp);
        let list = tools.map(|tools| Capture::read(survey::tool_list_source(tools))).transpose()?;
        Ok(Server { runtime, ..Server::new(ServerOrigin::Called, list) })
    }

    /// The error ends a sentence that says why the reply is not checked.
    fn keep(
        &mut self,
        call: IdentifiedCall,
        answer: Answer,
        request: &SeenRequest,
        duration: Duration,
    ) -> Result<Survey, Failure> {
        let credentials = Credentials::of(&request.head, call.api_key.as_deref());
        self.note(credentials.clone());
        if let Some(status @ (304 | 401 | 403)) = answer.status {
            return Err(Failure::new(format!("the server answered HTTP {status}")));
        }
        let name = CallName { function: call.name.clone(), label: None };
        let reply = survey::reply_source(&name, &Ok(answer));
        let response = Response::read(reply.clone())?;
        let first = &response.replies()[0];
        let kind = ReplyKind::with_mapping(first, &call.mapping);
        if is_only_a_receipt(&call, first, kind) {
            return Err(Failure::new("the function is an action, and its reply has no link"));
        }

        // A model chose the arguments, so an error on them need not be the server's fault.
        let has_a_guess = call.arguments.as_object().is_some_and(|members| !members.is_empty());
        let record = CallRecord {
            server: 0,
            name,
            arguments: call.arguments,
            chosen_by: ChosenBy::Citecheck { has_a_guess },
            is_a_read: call.is_a_read,
            duration,
            timeout: self.timeout,
        };
        let has_records = !kind.is_a_failure_or_empty() && kind != ReplyKind::Status;
        let key = (call.runtime.clone(), call.name);
        let others = || {
            self.kept
                .iter()
                .filter(|(other, _)| **other != key)
                .map(|(_, call)| call.reply.text.len())
        };
        if others().count() >= MOST_FUNCTIONS
            || others().sum::<usize>() + reply.text.len() > Limit::AllReplyBytes.most()
        {
            return Err(Limit::AllReplyBytes.passed_at(&reply.name).into());
        }
        if has_records || self.kept.get(&key).is_none_or(|earlier| !earlier.has_records) {
            self.kept.insert(
                key,
                KeptCall {
                    runtime: call.runtime.clone(),
                    is_of_mcp: call.is_of_mcp,
                    record: record.clone(),
                    reply,
                    has_records,
                    credentials,
                },
            );
        }
        Ok(Survey {
            server: self.server(call.runtime, call.is_of_mcp)?,
            replies: vec![(record, response)],
        })
    }

    /// Old credentials are forgotten, except those of the calls that are kept.
    fn note(&mut self, credentials: Credentials) {
        if self.noted.contains(&credentials) {
            return;
        }
        if self.noted.len() == MOST_CREDENTIALS {
            self.noted.clear();
            secret::forget_all();
            secret::note_address(&self.url);
            self.kept.values().for_each(|call| call.credentials.note());
        }
        credentials.note();
        self.noted.push(credentials);
    }
}

/// Whether an action's reply says nothing about citations. A dead link does, and so does a link
/// that is missing where the plugin describes one.
fn is_only_a_receipt(call: &IdentifiedCall, reply: &Reply, kind: ReplyKind) -> bool {
    let has_a_link = || {
        let resolution = Resolution::of_first(LOOKED_AT, &call.mapping, &reply.payloads());
        resolution.citations.iter().any(|citation| citation.link.is_some())
    };
    call.role == Role::Action && (kind.is_a_failure() || !call.is_a_source && !has_a_link())
}
