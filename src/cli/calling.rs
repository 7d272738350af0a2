//! The first step of a run: starts and calls each server, and gives its replies to the workspace.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::plan::{self, Plan};
use super::run::{Calling, Run, Target};
use super::servers::{self, PlannedServer};
use super::streams::{Streams, show_progress};
use crate::capture::Body;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::live::{self, Deadline, Endpoint, ServerCommand, StartedServer};
use crate::manifest::Files;
use crate::output::printable;
use crate::sign_in::{self, Person, SignIn};
use crate::survey::{self, Connection, History, ServerToCall, Settings, Survey};

/// The servers that citecheck has started. They may serve the pages too, so they run until the links are opened.
#[derive(Default)]
pub struct RunningServers {
    started: Vec<Started>,
    connections: Vec<Connection>,
}

struct Started {
    command: ServerCommand,
    process: StartedServer,
    /// It is the label of a server whose call has failed inside this process.
    crashed: Option<String>,
}

/// Under `--live`, a server that fails leaves the others to be checked, and is returned.
pub fn call_servers(
    run: &Run,
    calling: &Calling,
    plan: &mut Plan,
    history: &mut History,
    streams: Streams,
) -> Result<(RunningServers, Vec<Failure>)> {
    let (files, mut running) = (plan.workspace.files(), RunningServers::default());
    if !files.unparsed_plugins.is_empty() {
        streams.aside("the server was not called, because a plugin manifest does not parse");
        return Ok((running, Vec::new()));
    }
    let servers = servers::of(calling, &plan.config.servers, &files)?;
    let settings = Settings {
        timeout: run.timeout,
        asked: &calling.asked,
        has_several_servers: servers.len() > 1,
        policy: &plan.config.policy,
        function: run.input.function.as_deref(),
        query: calling.query.as_deref(),
        arguments: &calling.arguments,
        calls_reads: calling.calls_reads,
        progress: &show_progress,
    };
    let tell = |line: &str| {
        show_progress("");
        streams.aside(line);
    };
    let person = Person { tell: &tell, patience: calling.time_to_sign_in };
    // One server may use another, so all are started before the first call.
    let readiness = match calling.target {
        Target::Configured { starts_them: true } => running.start_all(&servers, run.timeout),
        _ => servers.iter().map(|_| Ok(())).collect(),
    };
    let (mut surveys, mut failures) = (Vec::new(), Vec::new());
    for (server, readiness) in servers.iter().zip(readiness) {
        match readiness.and_then(|()| call(server, &files, &settings, history, &person)) {
            Ok((survey, connection)) => {
                running.note_a_crash_in(server, &survey);
                running.connections.extend(run.checks_links.then_some(connection));
                surveys.push(survey);
            }
            Err(failure) if !run.calls_the_configured_servers() => return Err(failure.into()),
            Err(failure) => failures.push(Failure::at(&server.to_call.label, failure)),
        }
    }
    if !failures.is_empty() {
        plan.workspace.note_a_failed_server();
    }
    for (name, _) in calling.asked.iter().filter(|_| servers.len() > 1) {
        let mut calls = surveys.iter().flat_map(|survey| &survey.replies);
        if !calls.any(|(call, _)| call.name.function == *name) {
            failures
                .push(Failure::new(format!("`--call` names {}, which no server has", quote(name))));
        }
    }
    for Survey { server, replies } in surveys {
        plan.workspace.add_server(server, replies);
    }
    Ok((running, failures))
}

impl RunningServers {
    /// Says of each server whether it is ready.
    fn start_all(
        &mut self,
        servers: &[PlannedServer],
        timeout: Duration,
    ) -> Vec<Result<(), Failure>> {
        // Every address is tried before any command runs, since one process may serve several.
        let free: Vec<_> =
            servers.iter().map(|server| ensure_it_is_free(server, timeout)).collect();
        let ready = servers
            .iter()
            .zip(free)
            .map(|(server, free)| free.and_then(|()| self.start(server, timeout)));
        ready.collect()
    }

    fn start(&mut self, server: &PlannedServer, timeout: Duration) -> Result<(), Failure> {
        let (Some(command), Endpoint::Http(http)) = (&server.start, &server.to_call.endpoint)
        else {
            return Ok(());
        };
        let shared = self.started.iter().position(|started| started.command == *command);
        if shared.is_none() {
            let process = StartedServer::start(command)?;
            self.started.push(Started { command: command.clone(), process, crashed: None });
        }
        show_progress(&format!("{}: starting", server.to_call.label));
        let ready = self.started[shared.unwrap_or(self.started.len() - 1)]
            .process
            .wait_for(&http.url, timeout);
        show_progress("");
        Ok(ready?)
    }

    fn note_a_crash_in(&mut self, server: &PlannedServer, survey: &Survey) {
        let own = self.started.iter_mut().find(|it| Some(&it.command) == server.start.as_ref());
        if let Some(started) = own.filter(|_| has_an_internal_error(survey)) {
            started.crashed = Some(server.to_call.label.clone());
        }
    }

    /// The reply to a crash rarely says why, and the user cannot see the output of a server that citecheck started.
    pub fn stop(self, streams: Streams) {
        for Started { process, crashed, .. } in self.started {
            let Some(label) = crashed else { continue };
            let output = process.last_output();
            if !output.is_empty() {
                streams.quote(format_args!(
                    "{label}: a call failed in the server, whose output ends with:\n{output}"
                ));
            }
        }
    }
}

fn ensure_it_is_free(server: &PlannedServer, timeout: Duration) -> Result<(), Failure> {
    match (&server.start, &server.to_call.endpoint) {
        (Some(_), Endpoint::Http(http))
            if live::is_answered(&http.url, Deadline::after(timeout)) =>
        {
            Err(Failure::new(format!(
                "{} answers already, and may run old code, so `start` was not run; stop that \
                 server, or add --no-start to use it",
                http.url.origin().ascii_serialization()
            )))
        }
        _ => Ok(()),
    }
}

fn has_an_internal_error(survey: &Survey) -> bool {
    let mut replies = survey.replies.iter().flat_map(|(_, response)| response.replies());
    replies.any(|reply| matches!(reply.body, Body::HttpError(status, ..) if status.code >= 500))
}

fn call(
    server: &PlannedServer,
    files: &Files,
    settings: &Settings,
    history: &mut History,
    person: &Person,
) -> Result<(Survey, Connection), Failure> {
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

pub fn log_out(run: &Run, streams: Streams) -> Result<()> {
    for address in servers::addresses(run, &plan::config_of(run)?.servers)? {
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
