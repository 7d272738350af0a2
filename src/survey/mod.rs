//! Calls a server, and hands back a record of each call with its reply. It judges none of them.

mod arguments;
mod callable;
mod caller;
mod client;
mod operation;
mod paging;
mod planner;
mod records;
mod runtime;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use arguments::{FilledArguments, Leniency, Refused};
use callable::Callable;
use caller::{Caller, Request};
use client::Client;
use serde_json::Value;

use crate::capture::{Capture, Response};
use crate::check::{CallRecord, ChosenBy, Inventory, Policy, Server, ServerOrigin};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{hint, quote};
use crate::live::{CallError, Endpoint, HttpServer, RestClient};
use crate::manifest::{Description, Files, Plugin};
use crate::schema::{ApiAddress, Security};

pub use caller::{History, reply_source};
pub use client::tool_list_source;
pub use runtime::{candidates, choose};

pub struct Survey {
    pub server: Server,
    pub replies: Vec<(CallRecord, Response)>,
}

/// A server that citecheck has started over stdio runs until this is dropped.
pub struct Connection {
    _client: Client,
}

pub fn survey(
    files: &Files,
    to_call: &ServerToCall,
    settings: &Settings,
    history: &mut History,
) -> Result<(Survey, Connection), Failure> {
    let plugins = files.read_plugins();
    let (client, server) = connect(&plugins, to_call, settings)?;
    let inventory = Inventory::new(&plugins, std::slice::from_ref(&server), &files.references);
    let headers = match &to_call.endpoint {
        Endpoint::Http(HttpServer { headers, .. }) => &headers[..],
        Endpoint::Stdio(_) => &[],
    };
    let tools =
        inventory.tools_of(0).filter_map(|tool| Callable::of(&inventory, tool, headers, settings));
    let tools: Vec<_> = tools.collect();
    let mut caller = Caller::new(client, to_call, settings, history);
    if settings.asked.is_empty() {
        call_all(&mut caller, &tools)?;
    } else {
        call_asked(&mut caller, &tools)?;
    }
    if let Some(refusal) = caller.refusal() {
        return Err(refusal.clone().into());
    }
    let Caller { client, replies, not_called, .. } = caller;
    drop(tools);
    drop(inventory);
    let server = Server { not_called, is_surveyed: settings.asked.is_empty(), ..server };
    Ok((Survey { server, replies }, Connection { _client: client }))
}

/// What the plugin that a server is likely to belong to says about its credentials.
pub fn security_of(files: &Files, to_call: &ServerToCall, settings: &Settings) -> Security {
    let plugins = files.read_plugins();
    let candidates =
        runtime::candidates(&plugins, to_call, &settings.named_functions()).unwrap_or_default();
    // An MCP server is tried first, as in `connect`, unless only an API says what it wants.
    let all = candidates.iter().map(|it| Security::of(it.runtime.node, it.runtime.openapi()));
    let says_nothing =
        |it: &Security| it.vault.is_none() && it.api_key.is_none() && it.oauth.is_none();
    all.min_by_key(|it| (says_nothing(it), it.is_of_an_api)).unwrap_or_default()
}

/// Without a manifest, the server is taken for an MCP server whose tools are all discovered.
fn connect(
    plugins: &[Plugin],
    to_call: &ServerToCall,
    settings: &Settings,
) -> Result<(Client, Server), Failure> {
    let endpoint = &to_call.endpoint;
    let candidates = runtime::candidates(plugins, to_call, &settings.named_functions())?;
    let (mcp, apis): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|it| it.runtime.is_mcp);
    if !mcp.is_empty() || apis.is_empty() {
        match Client::of_mcp(endpoint, settings.timeout) {
            Ok((client, list)) => {
                let mut server = Server::new(ServerOrigin::Called, Some(Capture::read(list)?));
                if server.tools.iter().any(|list| list.tool_list().pages.is_empty()) {
                    return Err(Failure::new("a tool in the server's list has no name"));
                }
                server.runtime = runtime::choose(mcp, &server.tool_names())?.map(|it| it.place());
                return Ok((client, server));
            }
            Err(CallError::RefusedHandshake { .. }) if !apis.is_empty() => {}
            Err(error) => return Err(error.into()),
        }
    }
    let (Some(api), Endpoint::Http(server)) = (runtime::choose(apis, &HashSet::new())?, endpoint)
    else {
        unreachable!("an API is a candidate only for an address");
    };
    let root = api.runtime.openapi().ok_or(Failure::new(match api.runtime.description {
        Description::Remote(_) => {
            "the plugin's OpenAPI file is remote, and is never fetched; put a copy into the app \
             package, and name that in `spec.url`"
        }
        _ => "the plugin's OpenAPI file is missing or does not parse; check without a server first",
    }))?;
    let client = RestClient::new(server, settings.timeout);
    let base_path = ApiAddress::of(root)
        .map(|address| address.parts().1.to_owned())
        .filter(|path| path.len() > 1);
    let client = Client::of_api(client, base_path, endpoint, settings.timeout);
    Ok((client, Server { runtime: Some(api.place()), ..Server::new(ServerOrigin::Called, None) }))
}

/// The config's calls go first, in their order, and then the automatic ones.
fn call_all(caller: &mut Caller, tools: &[Callable]) -> Result<(), Failure> {
    let settings = caller.settings;
    let wanted = tools.iter().filter(|tool| settings.function.is_none_or(|name| name == tool.name));
    let by_name: HashMap<_, _> = wanted.clone().map(|tool| (tool.name, tool)).collect();
    caller.calls_left = by_name.len();
    let mut called = HashSet::new();
    for call in &settings.policy.calls {
        if let Some(tool) = by_name.get(&*call.name.function).filter(|tool| call.is_of(tool.key)) {
            caller.call(tool, call.into())?;
            called.insert(tool.name);
        }
    }
    planner::call_automatically(
        caller,
        &wanted.filter(|tool| !called.contains(tool.name)).collect::<Vec<_>>(),
    )
}

/// Without arguments, `--call` makes the config's calls of that function, or else fills them in.
fn call_asked(caller: &mut Caller, tools: &[Callable]) -> Result<(), Failure> {
    let settings = caller.settings;
    let mut asked = Vec::new();
    for (name, arguments) in settings.asked {
        match tools.iter().find(|tool| tool.name == name) {
            Some(tool) => asked.push((tool, arguments)),
            None if settings.has_several_servers => {}
            None => return Err(Failure::at("`--call`", no_such_tool(name, tools))),
        }
    }
    caller.calls_left = asked.len();
    for (tool, arguments) in asked {
        let earlier =
            caller.replies.iter().filter(|(call, _)| call.name.function == tool.name).count();
        let mut configured =
            settings.policy.calls.iter().filter(|it| it.is_of(tool.key)).peekable();
        if arguments.is_none() && earlier == 0 && configured.peek().is_some() {
            for call in configured {
                caller.call(tool, call.into())?;
            }
            continue;
        }
        let filled = || {
            FilledArguments::fill(
                tool,
                settings,
                &caller.pool,
                Leniency::Examples,
                &Refused::default(),
            )
            .values
            .into()
        };
        let arguments = arguments.clone().unwrap_or_else(filled);
        let label = (earlier > 0).then(|| (earlier + 1).to_string());
        caller.call(
            tool,
            Request { label, arguments, chosen_by: ChosenBy::Flag, uses_a_record: false },
        )?;
    }
    Ok(())
}

fn no_such_tool(name: &str, tools: &[Callable]) -> String {
    if tools.is_empty() {
        return format!(
            "{} cannot be called, since the server and the plugin share no tool",
            quote(name)
        );
    }
    let hint = hint(name, tools.iter().map(|tool| tool.name));
    format!("{} is not a tool that can be called here; {hint}", quote(name))
}

#[derive(Clone)]
pub struct ServerToCall {
    /// What messages call it. It holds no secret.
    pub label: String,
    pub endpoint: Endpoint,
    /// The real path of its plugin, if the config names that.
    pub plugin: Option<PathBuf>,
}

impl ServerToCall {
    /// Two servers may have one label. This tells them apart, and may hold a secret.
    fn identity(&self) -> String {
        match &self.endpoint {
            Endpoint::Http(server) => format!("{} {:?}", server.url, self.plugin),
            Endpoint::Stdio(command) => format!("{command:?} {:?}", self.plugin),
        }
    }
}

pub struct Settings<'s> {
    pub timeout: Duration,
    /// If there are any, nothing else is called. Without arguments, they are filled in.
    pub asked: &'s [(String, Option<Value>)],
    /// Another server may have a tool that is asked for.
    pub has_several_servers: bool,
    pub policy: &'s Policy,
    /// No other function is called.
    pub function: Option<&'s str>,
    pub query: Option<&'s str>,
    /// Each is the name of an input, with its value as the user wrote it.
    pub arguments: &'s [(String, String)],
    /// A tool that is named like a read is called without a mark.
    pub calls_reads: bool,
    pub progress: &'s dyn Fn(&str),
}

impl Settings<'_> {
    pub(super) fn named_functions(&self) -> Vec<&str> {
        self.asked.iter().map(|(name, _)| name.as_str()).chain(self.function).collect()
    }
}
