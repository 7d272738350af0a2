//! The first step of a run: calls each server, and gives its replies to the workspace.

use std::io::{self, IsTerminal, Write};

use std::sync::Arc;

use anyhow::Result;

use super::arguments::Arguments;
use super::plan::Plan;
use super::servers::{self, PlannedServer};
use super::streams::Streams;
use crate::capture::Body;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{quote, shorten};
use crate::live::{Endpoint, HttpServer, StartedServer};
use crate::manifest::Files;
use crate::output::printable;
use crate::project::config::Config;
use crate::sign_in::{self, Person, SignIn};
use crate::survey::{self, History, ServerToCall, Settings, Survey};

/// Under `--live`, a server that fails leaves the others to be checked, and is returned.
pub fn call_servers(
    arguments: &Arguments,
    plan: &mut Plan,
    history: &mut History,
    streams: Streams,
) -> Result<Vec<Failure>> {
    let (live, files) = (&arguments.live, plan.workspace.files());
    if !files.unparsed_plugins.is_empty() {
        return Ok(Vec::new());
    }
    let servers = servers::of(arguments, &plan.servers, &files)?;
    let settings = Settings {
        timeout: live.timeout,
        asked: &live.calls()?,
        has_several_servers: servers.len() > 1,
        policy: plan.workspace.policy(),
        function: arguments.function.as_deref(),
        query: live.query.as_deref(),
        arguments: &live.arguments()?,
        calls_reads: live.call_reads,
        progress: &show_progress,
    };
    let tell = |line: &str| {
        show_progress("");
        streams.aside(line);
    };
    let person = Person { tell: &tell, patience: live.time_to_sign_in() };
    let (mut surveys, mut failures) = (Vec::new(), Vec::new());
    // One server may use another, so all that are started stay up until the last call.
    let mut ready = Vec::new();
    for server in &servers {
        match start(server, &settings, streams) {
            Ok(process) => ready.push((server, process)),
            Err(failure) => failures.push(Failure::at(&server.to_call.label, failure)),
        }
    }
    let mut started = Vec::new();
    for (server, process) in ready {
        let label = &server.to_call.label;
        let outcome = call(server, &files, &settings, history, &person);
        let has_crashed = outcome.as_ref().is_ok_and(has_an_internal_error);
        started.extend(process.map(|process| (label, process, has_crashed)));
        match outcome {
            Ok(survey) => surveys.push(survey),
            Err(failure) if !live.live => return Err(failure.into()),
            Err(failure) => failures.push(Failure::at(label, failure)),
        }
    }
    for (label, process, _) in started.into_iter().filter(|(.., has_crashed)| *has_crashed) {
        show_output(label, &process.last_output(), streams);
    }
    for (name, _) in settings.asked.iter().filter(|_| settings.has_several_servers) {
        if !surveys
            .iter()
            .flat_map(|survey| &survey.replies)
            .any(|(call, _)| call.name.function == *name)
        {
            failures
                .push(Failure::new(format!("`--call` names {}, which no server has", quote(name))));
        }
    }
    for Survey { server, replies } in surveys {
        plan.workspace.add_server(server, replies);
    }
    Ok(failures)
}

fn has_an_internal_error(survey: &Survey) -> bool {
    let mut replies = survey.replies.iter().flat_map(|(_, response)| response.replies());
    replies.any(|reply| matches!(reply.body, Body::HttpError(status, ..) if status.code >= 500))
}

/// The reply to a crash rarely says why, and the user cannot see the output of a server that citecheck started.
fn show_output(label: &str, output: &str, streams: Streams) {
    if !output.is_empty() {
        streams.quote(format_args!(
            "{label}: a call failed in the server, whose output ends with:\n{output}"
        ));
    }
}

fn start(
    server: &PlannedServer,
    settings: &Settings,
    streams: Streams,
) -> Result<Option<StartedServer>, Failure> {
    let (Some(command), Endpoint::Http(HttpServer { url, .. })) =
        (&server.start, &server.to_call.endpoint)
    else {
        return Ok(None);
    };
    show_progress(&format!("{}: starting", server.to_call.label));
    let started = StartedServer::start(command, url, settings.timeout);
    show_progress("");
    if let Ok(None) = started {
        let origin = url.origin().ascii_serialization();
        streams.aside(format_args!(
            "{origin} answers already, so that server is used, and `start` is not run"
        ));
    }
    Ok(started?)
}

fn call(
    server: &PlannedServer,
    files: &Files,
    settings: &Settings,
    history: &mut History,
    person: &Person,
) -> Result<Survey, Failure> {
    let mut to_call = server.to_call.clone();
    let mut survey = |to_call: &ServerToCall| {
        show_progress(&format!("{}: connecting", to_call.label));
        let survey = survey::survey(files, to_call, settings, history);
        show_progress("");
        survey
    };
    let Endpoint::Http(http) = &mut to_call.endpoint else { return survey(&to_call) };
    let security = survey::security_of(files, &server.to_call, settings);
    let sign_in = Arc::new(SignIn::new(http, server.client.clone(), security, settings.timeout)?);
    http.authorizer = Some(sign_in.clone());

    loop {
        if sign_in.waits_for_a_person() {
            sign_in.ask(person)?;
        }
        let outcome = survey(&to_call);
        if sign_in.waits_for_a_person() {
            continue;
        }
        if server.client.may_ask_a_person && !sign_in.was_asked_for() && outcome.is_ok() {
            (person.tell)(&format!("{} did not ask for a sign-in", printable(&to_call.label)));
        }
        return outcome;
    }
}

pub fn log_out(arguments: &Arguments, streams: Streams) -> Result<()> {
    let config = Config::load(arguments.config.as_deref(), &arguments.path)?;
    for address in servers::addresses(&arguments.live, &config.servers)? {
        let origin = address.origin().ascii_serialization();
        let outcome = if sign_in::log_out(&address)? {
            "the tokens are removed"
        } else {
            "no tokens were stored for this address"
        };
        streams.aside(format_args!("{origin}: {outcome}"));
    }
    Ok(())
}

/// Each line takes the place of the one before it, so only a terminal gets them.
fn show_progress(line: &str) {
    if io::stderr().is_terminal() {
        write!(io::stderr(), "\r{:79}\r", printable(&shorten(line, 78))).ok();
    }
}
