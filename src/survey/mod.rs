//! Calling a server: what is called, with which arguments, and what is kept of each reply.

mod arguments;
mod calling;
mod client;
mod record;
mod reply;
mod target;

use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;

pub use record::{Recorded, record};

use crate::capture::{CallName, Capture};
use crate::check::{Call, Visit};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{hint, quote};
use crate::json::{Document, References, Text};
use crate::live::Endpoint;
use crate::manifest::{Description, Files, Plugin};
use crate::schema::Catalog;
use crate::source::Source;
use calling::{Callable, Calling};
use client::Client;
use target::Target;

pub struct Settings<'s> {
    pub endpoint: Endpoint,

    pub timeout: Duration,
    /// If there are any, nothing else is called. Without arguments, they are filled in.
    pub asked: &'s [(String, Option<Value>)],
    pub configured: &'s [Call],
    /// The config may have calls for plugins that this run does not check.
    pub is_config_partial: bool,
    /// No other function is called.
    pub function: Option<&'s str>,
    pub query: Option<&'s str>,
    /// It is told the name of each tool as its call starts.
    pub progress: &'s (dyn Fn(&str) + Sync),
}

/// What a server has said.
pub struct Survey {
    pub tools: Option<Rc<Source>>,
    pub replies: Vec<Replied>,
    pub visit: Visit,
}

pub struct Replied {
    pub call: CallName,
    pub is_configured: bool,
    pub source: Rc<Source>,
}

pub fn survey(files: &Files, settings: &Settings) -> Result<Survey, Failure> {
    let plugins = files.read_plugins();
    let target = Target::choose(&plugins, settings)?;
    let (client, tools) = Client::connect(settings, target.is_mcp())?;
    let listed = tools.clone().map(Capture::read).transpose()?;
    let inline = match target.description() {
        Description::InlineOpenApi(string) => Document::json_or_yaml(Text::Quoted(string)).ok(),
        _ => None,
    };
    let catalog = catalog(&target, listed.as_ref(), inline.as_ref(), &files.references)?;
    let callables = target.callables(&catalog);
    let mut calling = Calling::new(&client, settings);
    if settings.asked.is_empty() {
        calling.configured(&configured(&callables, &plugins, settings)?)?;
        let is_wanted =
            |callable: &&Callable| settings.function.is_none_or(|it| it == callable.name);
        calling.unasked(callables.iter().filter(is_wanted).collect())?;
    }
    for (name, arguments) in settings.asked {
        let Some(callable) = callables.iter().find(|callable| callable.name == name) else {
            return Err(Failure::at("`--call`", no_such_tool(name, &callables)));
        };
        calling.asked(callable, arguments.as_ref())?;
    }
    let mut survey = calling.finish()?;
    (survey.tools, survey.visit.runtime) = (tools, target.identity());
    Ok(survey)
}

fn catalog<'a>(
    target: &Target<'a>,
    listed: Option<&'a Capture>,
    inline: Option<&'a Document<'a>>,
    references: &'a References,
) -> Result<Catalog<'a>, Failure> {
    let catalog = match (listed, inline, target.description()) {
        (Some(listed), ..) => Catalog::of_tools(&listed.tool_list().pages, references),
        (_, Some(inline), _) => Some(Catalog::of_openapi(inline.root(), references)),
        (.., Description::OpenApi(root)) => Some(Catalog::of_openapi(root, references)),
        _ => None,
    };
    catalog.ok_or_else(|| {
        Failure::new(match (listed, target.description()) {
            (Some(_), _) => "a tool in the server's list has no name",
            (_, Description::Remote(_)) => {
                "the plugin's OpenAPI file is remote, and is never fetched; put a copy into the app \
                package, and name that in `spec.url`"
            }
            _ => "the plugin's OpenAPI file is missing or does not parse; check without --server first",
        })
    })
}

/// The config's calls that are for this server.
fn configured<'c, 'a>(
    callables: &'c [Callable<'c, 'a>],
    plugins: &[Plugin],
    settings: &'c Settings,
) -> Result<Vec<(&'c Callable<'c, 'a>, &'c Call)>, Failure> {
    let mut calls = Vec::new();
    for call in settings.configured {
        let name = call.name.function.as_str();
        let mut functions = plugins.iter().flat_map(|plugin| &plugin.functions);
        match callables.iter().find(|callable| callable.name == name) {
            _ if settings.function.is_some_and(|function| function != name) => {}
            Some(callable) => calls.push((callable, call)),
            // It is another runtime's, or the server lacks it and `unknown-function` says so.
            None if settings.is_config_partial
                || functions.any(|function| function.name == name) => {}
            None => return Err(Failure::at(&call.span, no_such_tool(name, callables))),
        }
    }
    Ok(calls)
}

fn no_such_tool(name: &str, callables: &[Callable]) -> String {
    if callables.is_empty() {
        return format!(
            "{} cannot be called, since the server and the plugin share no tool",
            quote(name)
        );
    }
    let hint = hint(name, callables.iter().map(|callable| callable.name));
    format!("{} is no tool that can be called here; {hint}", quote(name))
}
