//! What the listener knows so far: the server's tools, and two replies of each function.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::time::Duration;

use serde_json::json;
use url::Url;

use super::credentials::Credentials;
use super::identify::{self, IdentifiedCall};
use super::mcp::Conversation;
use super::queue::{SeenReply, SeenRequest};
use crate::capture::{CallName, Capture, Reply, Response};
use crate::check::{
    CallRecord, ChosenBy, Inventory, NotCalled, Report, RuntimePlace, Server, ServerOrigin,
    SkipReason, Verdict,
};
use crate::diagnostic::{Failure, Level};
use crate::live::{Answer, Endpoint, HttpServer};
use crate::manifest::{Files, Kind};
use crate::resolve::Resolution;
use crate::source::{Limit, Origin, Source, secret};
use crate::suggest::{LOOKED_AT, ReplyKind};
use crate::survey::{self, ServerToCall, Survey};

const MOST_FUNCTIONS: usize = 10_000;
/// Clients renew their tokens, and each known secret slows all masking.
const MOST_CREDENTIALS: usize = 16;

/// A reply of a function.
pub struct HeardCall {
    runtime: Option<RuntimePlace>,
    is_of_mcp: bool,
    pub record: CallRecord,
    reply: Rc<Source>,
    /// It is not an error, a status or an empty list.
    has_records: bool,
    credentials: Credentials,
}

/// Which reply of each function is wanted.
#[derive(Clone, Copy)]
pub enum Pick {
    /// The report has this one, so that a good reply hides no bad one.
    Worst,
    /// `--record` and `--init` keep this one.
    LatestGood,
}

struct KeptCalls {
    worst: Rc<HeardCall>,
    severity: Severity,
    /// The plugin and the tool list, as they were when `worst` was judged.
    setting: (u64, usize),
    latest_good: Rc<HeardCall>,
}

/// How bad one reply is. A reply that shows nothing, such as one without hits, is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Severity {
    has_an_error: bool,
    fails_the_gate_by_a_fault: bool,
    is_dead: bool,
    is_suspect: bool,
    is_proved: bool,
    has_a_warning: bool,
}

impl Severity {
    /// The report is about this one reply.
    fn of(report: &Report) -> Self {
        let has = |level| report.diagnostics.iter().any(|found| found.level == level);
        Self {
            has_an_error: has(Level::Error),
            fails_the_gate_by_a_fault: report
                .judgements
                .iter()
                .any(|it| it.is_faulty() && it.fails_the_gate()),
            is_dead: report.count_of(Verdict::Dead) > 0,
            is_suspect: report.count_of(Verdict::Suspect) > 0,
            is_proved: report.count_of(Verdict::Proved) > 0,
            has_a_warning: has(Level::Warning),
        }
    }
}

pub struct ListeningSession {
    url: Url,
    address: ServerToCall,
    timeout: Duration,
    /// `--init` may keep the calls of unmarked tools that are named like a read.
    trusts_names: bool,
    conversation: Conversation,
    /// The keys have a function's name after its plugin.
    kept: BTreeMap<(Option<RuntimePlace>, String), KeptCalls>,
    noted: Vec<Credentials>,
}

impl ListeningSession {
    pub fn new(url: &Url, timeout: Duration, trusts_names: bool) -> Self {
        secret::note_address(url);
        let endpoint = Endpoint::Http(HttpServer::new(url.clone(), Vec::new()));
        let address =
            ServerToCall { label: url.origin().ascii_serialization(), endpoint, plugin: None };
        Self {
            url: url.clone(),
            address,
            timeout,
            trusts_names,
            conversation: Conversation::default(),
            kept: BTreeMap::new(),
            noted: Vec::new(),
        }
    }

    pub fn note_request(&mut self, request: &SeenRequest) {
        self.note(Credentials::of(&request.head, None));
        self.conversation.note(request);
    }

    /// An error is a line that says why a call is not checked.
    pub fn take_in(
        &mut self,
        SeenReply { request, answer, duration }: &SeenReply,
        files: &Files,
    ) -> Vec<Result<HeardCall, String>> {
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
                    self.server_so_far()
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

        let heard = |(call, answer): (Result<IdentifiedCall, Failure>, Result<Answer, String>)| {
            let call = call.map_err(|failure| format!("a call was not checked: {failure}"))?;
            let name = call.name.clone();
            let heard =
                answer.map_err(Failure::new).and_then(|it| self.hear(call, it, request, *duration));
            heard.map_err(|why| format!("{name}: the reply was not checked, because {why}"))
        };
        calls.into_iter().map(heard).collect()
    }

    pub fn has_heard_nothing(&self) -> bool {
        self.kept.is_empty() && self.conversation.tools.is_none()
    }

    /// A call's server, with this one reply.
    pub fn survey_of(&self, call: &HeardCall) -> Result<Survey, Failure> {
        let replies = vec![(call.record.clone(), Response::read(call.reply.clone())?)];
        Ok(Survey { server: self.server(call.runtime.clone(), call.is_of_mcp)?, replies })
    }

    /// `report` is the check of this one reply.
    pub fn keep(&mut self, call: HeardCall, report: &Report, files: &Files) {
        let (call, severity) = (Rc::new(call), Severity::of(report));
        let setting = (fingerprint(files, call.runtime.as_ref()), self.conversation.list_changes);
        let key = (call.runtime.clone(), call.record.name.function.clone());
        let first =
            || KeptCalls { worst: call.clone(), severity, setting, latest_good: call.clone() };
        let kept = self.kept.entry(key).or_insert_with(first);
        if severity >= kept.severity || setting != kept.setting {
            (kept.worst, kept.severity, kept.setting) = (call.clone(), severity, setting);
        }
        if call.has_records || !kept.latest_good.has_records {
            kept.latest_good = call;
        }
    }

    /// Each server that was seen, with one reply of each function.
    pub fn surveys(&self, files: &Files, pick: Pick) -> Result<Vec<Survey>, Failure> {
        let picked = || {
            self.kept.values().map(|kept| match pick {
                Pick::Worst => &kept.worst,
                Pick::LatestGood => &kept.latest_good,
            })
        };
        let mut runtimes: BTreeMap<_, _> =
            picked().map(|call| (call.runtime.clone(), call.is_of_mcp)).collect();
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
            let calls = picked().filter(|call| call.runtime == runtime);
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

    /// The marks of a tool count from the page that lists it, also before the list has ended.
    fn server_so_far(&self) -> Result<Server, Failure> {
        let Conversation { tools, pages_so_far, .. } = &self.conversation;
        if pages_so_far.is_empty() {
            return self.server(None, true);
        }
        let known: Vec<_> = tools.iter().flatten().chain(pages_so_far).collect();
        let list = json!({"tools": known, "nextCursor": "more"}).to_string();
        let list =
            Capture::read(Source::new("<the server's tools>".to_owned(), Origin::Server, list))?;
        Ok(Server::new(ServerOrigin::Called, Some(list)))
    }

    fn server(&self, runtime: Option<RuntimePlace>, is_of_mcp: bool) -> Result<Server, Failure> {
        let tools = self.conversation.tools.as_ref().filter(|_| is_of_mcp);
        let list = tools.map(|tools| Capture::read(survey::tool_list_source(tools))).transpose()?;
        Ok(Server { runtime, ..Server::new(ServerOrigin::Called, list) })
    }

    /// The error ends a sentence that says why the reply is not checked.
    fn hear(
        &mut self,
        call: IdentifiedCall,
        answer: Answer,
        request: &SeenRequest,
        duration: Duration,
    ) -> Result<HeardCall, Failure> {
        let credentials = Credentials::of(&request.head, call.api_key.as_deref());
        self.note(credentials.clone());
        if let Some(status @ (300..=399 | 401 | 403)) = answer.status {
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
            is_safe: call.role.is_safe(self.trusts_names),
            uses_a_record: false,
            first_page: None,
            duration,
            timeout: self.timeout,
        };
        let has_records = !kind.is_a_failure_or_empty() && kind != ReplyKind::Status;
        let key = (call.runtime.clone(), call.name);
        let others = || {
            self.kept
                .iter()
                .filter(|(other, _)| **other != key)
                .map(|(_, kept)| kept.worst.reply.text.len() + kept.latest_good.reply.text.len())
        };
        if others().count() >= MOST_FUNCTIONS
            || others().sum::<usize>() + reply.text.len() > Limit::AllReplyBytes.most()
        {
            return Err(Limit::AllReplyBytes.passed_at(&reply.name).into());
        }
        let IdentifiedCall { runtime, is_of_mcp, .. } = call;
        Ok(HeardCall { runtime, is_of_mcp, record, reply, has_records, credentials })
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
            let calls = self.kept.values().flat_map(|kept| [&kept.worst, &kept.latest_good]);
            calls.for_each(|call| call.credentials.note());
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
    let is_a_receipt = || !call.is_a_source && !has_a_link();
    call.role.is_an_action() && (kind.is_a_failure() || is_a_receipt())
}

/// It changes with the text of a plugin's manifest, and of each file that the manifest names.
fn fingerprint(files: &Files, runtime: Option<&RuntimePlace>) -> u64 {
    let mut hasher = DefaultHasher::new();
    let manifests = files.plugins.iter().map(|plugin| &plugin.manifest);
    for manifest in manifests.filter(|it| runtime.is_some_and(|own| it.source().is_at(&own.plugin)))
    {
        manifest.source().text.hash(&mut hasher);
        for reference in Kind::Plugin.references(manifest.root()) {
            files
                .references
                .target(reference.node)
                .map(|it| &it.document.source().text)
                .hash(&mut hasher);
        }
    }
    hasher.finish()
}
