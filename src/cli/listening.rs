//! `--listen`: shows each reply as it passes, and ends with the usual report.

use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::{Context, Result};

use super::arguments::Format;
use super::lint::{self, ExitStatus, SoFar};
use super::plan::{self, Plan};
use super::run::Run;
use super::streams::Streams;
use super::{keeping, publish, servers};
use crate::capture::ReplyBudget;
use crate::check::Scope;
use crate::diagnostic::wording::count;
use crate::diagnostic::{Failure, Level};
use crate::listen::{self, Event, HeardCall, Inbox, ListeningSession, Pick, Queue, SeenReply};
use crate::live::INTERRUPTED;
use crate::output::text::Verbosity;
use crate::output::{RunReport, printable};
use crate::rules::UNPROVED;
use crate::survey::Survey;

/// A reply that has just reached its client may still be on its way to the check.
const LAST_REPLIES: Duration = Duration::from_millis(100);
/// The terminal sends one Ctrl-C to every process, and `npx` and our npm wrapper each send it again.
const ONE_KEYSTROKE: Duration = Duration::from_secs(1);

pub fn run(port: u16, run: &Run, streams: Streams) -> Result<ExitStatus> {
    publish::ensure_nothing_is_overwritten(&run.output)?;
    let routes = listen::routes(&plan_for_one_reply(run)?.workspace.files());
    let url = servers::addresses(run, &[])?.pop().context("--listen needs --server")?;
    let trusts_names = run.calling.as_ref().is_some_and(|calling| calling.calls_reads);
    let mut session = ListeningSession::new(&url, run.timeout, trusts_names);
    let (address, queue, inbox) =
        listen::start(port, &url).with_context(|| format!("cannot listen on 127.0.0.1:{port}"))?;
    inbox.set_routes(routes);
    stop_on_ctrl_c(queue)?;
    streams.aside(format_args!(
        "listening on http://{address}, and passing requests to {}; press Ctrl-C for the report",
        url.origin().ascii_serialization()
    ));

    follow(&inbox, &mut session, run, streams);

    let mut failures = Vec::new();
    if let dropped @ 1.. = inbox.dropped_replies() {
        let replies = count(dropped, "message");
        failures.push(Failure::new(format!("{replies} came too fast, and passed without a check")));
    }
    let mut kept = None;
    if run.init || run.record.is_some() {
        let Plan { mut workspace, config, .. } = plan_with(&session, Pick::LatestGood, run)?;
        kept = Some(keeping::keep(run, &config, &workspace.files(), &workspace.check()?));
    }
    if session.has_heard_nothing() {
        streams.aside("no call of a tool or an operation has passed");
    }
    let mut plan = plan_with(&session, Pick::Worst, run)?;
    let so_far = SoFar { kept, failures, ..SoFar::default() };
    lint::check(run, &mut plan, so_far, &mut ReplyBudget::default(), streams)
}

fn plan_with(session: &ListeningSession, pick: Pick, run: &Run) -> Result<Plan> {
    let mut plan = plan::of(run, plan::config_of(run)?, &mut ReplyBudget::default())?;
    for Survey { server, replies } in session.surveys(&plan.workspace.files(), pick)? {
        plan.workspace.add_server(server, replies);
    }
    Ok(plan)
}

/// The project is read again for each reply, so that an edit counts from the next one on.
fn plan_for_one_reply(run: &Run) -> Result<Plan> {
    let mut config = plan::config_of(run)?;
    // The gate is about the whole run, and not about one reply.
    config.policy.levels.insert(UNPROVED.name, Level::Off);
    plan::of(run, config, &mut ReplyBudget::default())
}

fn stop_on_ctrl_c(queue: Queue) -> Result<()> {
    static FIRST: OnceLock<Instant> = OnceLock::new();
    Ok(ctrlc::set_handler(move || {
        if FIRST.set(Instant::now()).is_ok() {
            let queue = queue.clone();
            thread::spawn(move || {
                thread::sleep(LAST_REPLIES);
                queue.stop();
            });
        } else if FIRST.get().is_some_and(|first| first.elapsed() > ONE_KEYSTROKE) {
            process::exit(INTERRUPTED);
        }
    })?)
}

fn follow(inbox: &Inbox, session: &mut ListeningSession, run: &Run, streams: Streams) {
    loop {
        match inbox.next() {
            Event::Stop => return,
            Event::Request(request) => session.note_request(&request),
            Event::Problem(line) => streams.aside(printable(&line)),
            Event::Reply(reply) => {
                if let Err(error) = check_reply(&reply, inbox, session, run, streams) {
                    streams.error(format_args!("{error:#}"));
                }
            }
        }
    }
}

fn check_reply(
    reply: &SeenReply,
    inbox: &Inbox,
    session: &mut ListeningSession,
    run: &Run,
    streams: Streams,
) -> Result<()> {
    let mut plan = plan_for_one_reply(run)?;
    let files = plan.workspace.files();
    inbox.set_routes(listen::routes(&files));
    // A check uses up its plan, so each further call of a batch needs a new one.
    let mut first_plan = Some(plan);
    for call in session.take_in(reply, &files) {
        match call {
            Ok(call) => {
                let plan = first_plan.take().map_or_else(|| plan_for_one_reply(run), Ok)?;
                check(call, plan, session, run, streams)?;
            }
            Err(line) => streams.aside(printable(&line)),
        }
    }
    Ok(())
}

fn check(
    call: HeardCall,
    Plan { mut workspace, .. }: Plan,
    session: &mut ListeningSession,
    run: &Run,
    streams: Streams,
) -> Result<()> {
    let Survey { server, replies } = session.survey_of(&call)?;
    workspace.add_server(server, replies);
    workspace.set_scope(Scope::Function(call.record.name.function.clone()));
    let files = workspace.files();
    let report = workspace.check()?;
    session.keep(call, &report, &files);
    if run.output.format == Format::Text {
        publish::to_standard_output(&RunReport::of(&report), &run.output, streams)?;
        if run.output.verbosity != Verbosity::Quiet {
            streams.styled(|output| writeln!(output))?;
        }
    }
    Ok(())
}
