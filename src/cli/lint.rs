//! One run: it calls, then checks, then records, and chooses the exit status.

use anyhow::{Result, ensure};
use clap::ArgMatches;

use super::arguments::{Arguments, Format};
use super::plan::{self, Plan};
use super::streams::Streams;
use super::{calling, fixing, keeping, links, next, publish, remarks};
use crate::capture::ReplyBudget;
use crate::check::Report;
use crate::diagnostic::Failure;
use crate::output::printable;
use crate::survey::History;

#[derive(Clone, Copy)]
pub enum ExitStatus {
    Passed = 0,
    Findings = 1,
    CouldNotCheck = 2,
}

pub fn once(arguments: &Arguments, matches: &ArgMatches, streams: Streams) -> Result<ExitStatus> {
    publish::ensure_nothing_is_overwritten(arguments)?;
    let mut history = History::default();
    let plan = plan::of(arguments, arguments.levels(matches), &mut history.budget)?;
    run(arguments, plan, &mut history, streams)
}

pub fn run(
    arguments: &Arguments,
    mut plan: Plan,
    history: &mut History,
    streams: Streams,
) -> Result<ExitStatus> {
    let mut failures = Vec::new();
    if arguments.live.is_given() {
        failures = calling::call_servers(arguments, &mut plan, history, streams)?;
    }
    check_and_keep(arguments, plan, failures, &mut history.budget, streams)
}

pub fn check_and_keep(
    arguments: &Arguments,
    plan: Plan,
    mut failures: Vec<Failure>,
    budget: &mut ReplyBudget,
    streams: Streams,
) -> Result<ExitStatus> {
    let (has_servers, has_a_server_failed) = (!plan.servers.is_empty(), !failures.is_empty());
    let Plan { mut workspace, redact, .. } = plan;
    if arguments.sample {
        workspace.add_samples(budget)?;
    }
    let files = workspace.files();
    failures.extend(files.unreadable.iter().cloned());
    let mut fixed = Vec::new();
    if arguments.diff {
        fixing::print_diff(&workspace.fix(arguments.fix_mode())?, streams)?;
    } else if arguments.fix {
        let applied = workspace.fix(arguments.fix_mode())?;
        fixed = fixing::write(applied, &mut workspace, &mut failures);
    }
    if arguments.live.check_links {
        links::open(&mut workspace, arguments.live.timeout)?;
    }
    let mut report = Report { fixed, ..workspace.check()? };
    failures.extend(report.refusals.iter().cloned().map(Failure::from));
    failures.append(&mut report.failures);
    failures.dedup();
    report.failures = failures;
    if has_a_server_failed {
        report.drop_gate_findings_without_a_call();
    }
    let kept = keeping::keep(&mut report, arguments, &files, &redact);
    if arguments.focus {
        focus(&mut report, arguments)?;
    } else {
        report.next = next::of(&report, arguments, &files, has_servers);
    }

    if arguments.verbose {
        report.show_quiet_notes();
    }
    if let Err(error) = publish::to_files(&report, arguments) {
        report.failures.push(Failure::new(format!("{error:#}")));
    }
    if arguments.format == Format::Json {
        report.show_quiet_notes();
    }
    if !arguments.diff {
        publish::to_standard_output(&report, arguments, streams)?;
    }
    remarks::of(&report, arguments, &files).into_iter().for_each(|remark| streams.aside(remark));
    report.failures.iter().for_each(|failure| streams.error(failure));
    kept.iter().for_each(|line| streams.aside(printable(line)));

    let is_whole = report.failures.is_empty();
    let has_findings = report
        .diagnostics
        .iter()
        .any(|diagnostic| arguments.fail_on.is_reached_by(diagnostic.level));
    // Freeing a large response takes a fifth of the run, and the process is about to end.
    if !arguments.watch {
        std::mem::forget(report);
        std::mem::forget(workspace);
    }
    Ok(match (is_whole, has_findings) {
        (false, _) => ExitStatus::CouldNotCheck,
        (true, true) => ExitStatus::Findings,
        (true, false) => ExitStatus::Passed,
    })
}

/// Keeps the function of `--function`, or else each that has a response.
fn focus(report: &mut Report, arguments: &Arguments) -> Result<()> {
    let mut functions: Vec<_> = report.responses().map(|it| it.function.clone()).collect();
    // A report about nothing would pass. A failure already ends the run, and names the real cause.
    let has_something = !functions.is_empty() || !report.failures.is_empty();
    ensure!(has_something, "--focus needs a response, and none was given");
    if arguments.function.is_some() {
        functions = vec![arguments.function.clone()];
    }
    report.narrow_to(&functions);
    Ok(())
}
