//! `--listen`: shows each reply as it passes, and ends with the usual report.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ArgMatches;

use super::arguments::{Arguments, Format};
use super::lint::{ExitStatus, check_and_keep};
use super::plan::{self, Plan};
use super::streams::Streams;
use super::{publish, servers};
use crate::capture::ReplyBudget;
use crate::diagnostic::wording::count;
use crate::listen::{self, Event, Inbox, ListeningSession, Queue, ReplyOutcome};
use crate::live::INTERRUPTED;
use crate::output::printable;
use crate::rules;
use crate::survey::Survey;

/// A reply that has just reached its client may still be on its way to the check.
const LAST_REPLIES: Duration = Duration::from_millis(100);

pub fn run(
    port: u16,
    arguments: &Arguments,
    matches: &ArgMatches,
    streams: Streams,
) -> Result<ExitStatus> {
    publish::ensure_nothing_is_overwritten(arguments)?;
    // The project is read again for each reply, so that an edit counts from the next one on.
    let new_plan = || plan::of(arguments, arguments.levels(matches), &mut ReplyBudget::default());
    new_plan()?;
    let url = servers::addresses(&arguments.live, &[])?.pop().context("--listen needs --server")?;
    let mut session = ListeningSession::new(&url, arguments.live.timeout);
    let (address, queue, inbox) =
        listen::start(port, &url).with_context(|| format!("cannot listen on 127.0.0.1:{port}"))?;
    stop_on_ctrl_c(queue)?;
    streams.aside(format_args!(
        "listening on http://{address}, and passing requests to {}; press Ctrl-C for the report",
        url.origin().ascii_serialization()
    ));

    follow(&inbox, &mut session, &new_plan, arguments, streams);

    if let dropped @ 1.. = inbox.dropped_replies() {
        streams.aside(format_args!(
            "{} came faster than they could be checked, and passed without a check",
            count(dropped, "message")
        ));
    }
    let mut plan = new_plan()?;
    let surveys = session.surveys(&plan.workspace.files())?;
    if surveys.is_empty() {
        streams.aside("no call of a tool or an operation has passed");
    }
    surveys
        .into_iter()
        .for_each(|Survey { server, replies }| plan.workspace.add_server(server, replies));
    check_and_keep(arguments, plan, Vec::new(), &mut ReplyBudget::default(), streams)
}

fn stop_on_ctrl_c(queue: Queue) -> Result<()> {
    static WAS_PRESSED: AtomicBool = AtomicBool::new(false);
    Ok(ctrlc::set_handler(move || {
        if WAS_PRESSED.swap(true, Ordering::Relaxed) {
            process::exit(INTERRUPTED);
        }
        let queue = queue.clone();
        thread::spawn(move || {
            thread::sleep(LAST_REPLIES);
            queue.stop();
        });
    })?)
}

fn follow(
    inbox: &Inbox,
    session: &mut ListeningSession,
    new_plan: &dyn Fn() -> Result<Plan>,
    arguments: &Arguments,
    streams: Streams,
) {
    loop {
        let shown = match inbox.next() {
            Event::Stop => return,
            Event::Request(request) => {
                session.note_request(&request);
                continue;
            }
            Event::Problem(line) => {
                streams.aside(printable(&line));
                continue;
            }
            Event::Reply(reply) => new_plan().and_then(|mut plan| {
                let outcomes = session.take_in(&reply, &plan.workspace.files());
                let mut unused = Some(plan);
                outcomes.into_iter().try_for_each(|outcome| {
                    show(outcome, unused.take().map_or_else(new_plan, Ok)?, arguments, streams)
                })
            }),
        };
        if let Err(error) = shown {
            streams.error(format_args!("{error:#}"));
        }
    }
}

fn show(
    outcome: ReplyOutcome,
    mut plan: Plan,
    arguments: &Arguments,
    streams: Streams,
) -> Result<()> {
    match outcome {
        ReplyOutcome::Skipped(line) => streams.aside(printable(&line)),
        ReplyOutcome::ToCheck(function, survey) if arguments.format == Format::Text => {
            plan.workspace.add_server(survey.server, survey.replies);
            let mut report = plan.workspace.check()?;
            report.narrow_to(&[Some(function)]);
            // The gate and the next step are about the whole run, and not about one reply.
            report.diagnostics.retain(|found| found.rule != &rules::UNPROVED);
            report.judgements.iter_mut().for_each(|judgement| judgement.next = None);
            publish::to_standard_output(&report, arguments, streams)?;
            if !arguments.quiet {
                streams.styled(|output| writeln!(output))?;
            }
        }
        ReplyOutcome::ToCheck(..) => {}
    }
    Ok(())
}
