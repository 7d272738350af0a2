//! Runs what the arguments ask for, and chooses the exit status.

mod arguments;
mod calling;
mod fixing;
mod keeping;
mod live_arguments;
mod operand;
mod operands;
mod pipe;
mod plan;
mod publish;
mod remarks;
mod servers;
mod streams;
mod watching;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::check::Report;
use crate::diagnostic::Failure;
use crate::lsp::{self, Ending};
use crate::output::manual;
use crate::survey::History;
use arguments::{Arguments, Format};
use plan::Plan;
use streams::Streams;

#[derive(Clone, Copy)]
enum ExitStatus {
    Passed = 0,
    Findings = 1,
    CouldNotCheck = 2,
}

pub fn run() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let streams = Streams::new(arguments.color);
    let status = dispatch(&arguments, &matches, streams).unwrap_or_else(|error| {
        streams.error(format_args!("{error:#}"));
        ExitStatus::CouldNotCheck
    });
    ExitCode::from(status as u8)
}

fn dispatch(arguments: &Arguments, matches: &ArgMatches, streams: Streams) -> Result<ExitStatus> {
    if let Some(rule) = arguments.explain {
        streams.styled(|output| manual::explain(output, rule))?;
    } else if arguments.list_rules {
        streams.styled(manual::list)?;
    } else if let Some(shell) = arguments.completions {
        // The generator panics when a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(
            shell,
            &mut Arguments::command(),
            env!("CARGO_PKG_NAME"),
            &mut script,
        );
        Streams::plain(|output| output.write_all(&script))?;
    } else if arguments.lsp {
        return Ok(match lsp::serve()? {
            Ending::AfterShutdown => ExitStatus::Passed,
            // The protocol asks for the status 1.
            Ending::Abrupt => ExitStatus::Findings,
        });
    } else if arguments.watch {
        watching::run(arguments, matches, streams)?;
    } else {
        publish::ensure_nothing_is_overwritten(arguments)?;
        let mut history = History::default();
        let plan = plan::of(arguments, arguments.levels(matches), &mut history.budget)?;
        return lint(arguments, plan, &mut history, streams);
    }
    Ok(ExitStatus::Passed)
}

/// Calls, then checks, then records.
fn lint(
    arguments: &Arguments,
    mut plan: Plan,
    history: &mut History,
    streams: Streams,
) -> Result<ExitStatus> {
    let mut failures = Vec::new();
    if arguments.live.is_given() {
        failures = calling::call_servers(arguments, &mut plan, history, streams)?;
    }
    let has_servers = !plan.servers.is_empty();
    let Plan { mut workspace, redact, .. } = plan;
    if arguments.sample {
        workspace.add_samples(&mut history.budget)?;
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
    let mut report = Report { fixed, ..workspace.check()? };
    if !arguments.live.is_given() {
        report.next_command = Some(arguments.next_command(has_servers));
    }
    if arguments.verbose {
        report.show_quiet_notes();
    }
    let written = publish::to_files(&report, arguments);
    if arguments.format == Format::Json {
        report.show_quiet_notes();
    }
    if !arguments.diff {
        publish::to_standard_output(&report, arguments, streams)?;
    }
    written?;
    remarks::of(&report, arguments).into_iter().for_each(|remark| streams.aside(remark));
    failures.extend(report.refusals.iter().cloned().map(Failure::from));
    failures.extend(report.strays.iter().cloned());
    failures.dedup();
    failures.iter().for_each(|failure| streams.error(failure));
    if let Some(folder) = arguments.live.record.as_ref().filter(|_| report.is_live) {
        keeping::record(&report, &files, folder, &redact, streams)?;
    }
    if arguments.live.init && report.is_live {
        keeping::init(&report, arguments, streams)?;
    }
    let has_findings = report
        .diagnostics
        .iter()
        .any(|diagnostic| arguments.fail_on.is_reached_by(diagnostic.level));
    // Freeing a large response takes a fifth of the run, and the process is about to end.
    if !arguments.watch {
        std::mem::forget(report);
        std::mem::forget(workspace);
    }
    Ok(match (failures.is_empty(), has_findings) {
        (false, _) => ExitStatus::CouldNotCheck,
        (true, true) => ExitStatus::Findings,
        (true, false) => ExitStatus::Passed,
    })
}
