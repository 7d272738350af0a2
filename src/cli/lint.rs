//! One run: it calls, then checks, then keeps what it has learnt, and chooses the exit status.

use anyhow::{Result, ensure};

use super::calling::{self, RunningServers};
use super::keeping::{self, Kept};
use super::next::NextStepChoice;
use super::plan::{self, Plan};
use super::run::{Fixing, Run};
use super::streams::{Streams, show_progress};
use super::{fixing, publish, remarks};
use crate::capture::ReplyBudget;
use crate::check::{Diagnostic, Preview};
use crate::diagnostic::Failure;
use crate::live::{OpenedLinks, open_links};
use crate::output::text::Verbosity;
use crate::output::{RunReport, printable};
use crate::resolve::LinkAnswer;
use crate::survey::History;
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub enum ExitStatus {
    Passed = 0,
    Findings = 1,
    CouldNotCheck = 2,
}

/// What has happened before the check.
#[derive(Default)]
pub struct SoFar {
    pub servers: RunningServers,
    pub failures: Vec<Failure>,
    /// The listener keeps other replies than it reports, and has done so by now.
    pub kept: Option<Kept>,
}

pub fn once(run: &Run, streams: Streams) -> Result<ExitStatus> {
    publish::ensure_nothing_is_overwritten(&run.output)?;
    let mut history = History::default();
    let mut plan = plan::of(run, plan::config_of(run)?, &mut history.budget)?;
    let status = call_and_check(run, &mut plan, &mut history, streams);
    // Freeing a large response takes a fifth of the run, and the process is about to end.
    std::mem::forget(plan);
    status
}

pub fn call_and_check(
    run: &Run,
    plan: &mut Plan,
    history: &mut History,
    streams: Streams,
) -> Result<ExitStatus> {
    let (servers, failures) = match &run.calling {
        Some(calling) => calling::call_servers(run, calling, plan, history, streams)?,
        None => Default::default(),
    };
    check(run, plan, SoFar { servers, failures, kept: None }, &mut history.budget, streams)
}

pub fn check(
    run: &Run,
    Plan { workspace, config, has_read_a_pipe }: &mut Plan,
    SoFar { servers, mut failures, kept }: SoFar,
    budget: &mut ReplyBudget,
    streams: Streams,
) -> Result<ExitStatus> {
    if run.input.makes_samples {
        workspace.add_samples(budget)?;
    }
    let fixed = fix(run, workspace, &mut failures, streams)?;
    if run.checks_links {
        failures.extend(check_links(run, workspace)?);
    }
    servers.stop(streams);

    let files = workspace.files();
    let report = workspace.check()?;
    failures.extend(report.failures.iter().cloned());
    // A report about nothing would pass. A failure already ends the run, and names the real cause.
    let has_something = report.responses().next().is_some() || !failures.is_empty();
    ensure!(
        has_something || !run.output.is_focused,
        "--focus needs a response, and none was given"
    );
    let kept = kept.unwrap_or_else(|| keeping::keep(run, config, &files, &report));
    failures.extend(kept.failures.iter().cloned());
    failures.dedup();

    let choice = NextStepChoice {
        run,
        config,
        files: &files,
        report: &report,
        has_read_a_pipe: *has_read_a_pipe,
    };
    let shown = RunReport {
        report: &report,
        next: if failures.is_empty() { choice.next() } else { None },
        failures,
        fixed: &fixed,
        shows_quiet_notes: run.output.verbosity == Verbosity::Verbose,
        is_for_an_editor: false,
    };
    let shown = publish::everywhere(shown, &run.output, streams)?;
    remarks::of(&shown, run, &files).into_iter().for_each(|remark| streams.aside(remark));
    shown.failures.iter().for_each(|failure| streams.error(failure));
    kept.lines.iter().for_each(|line| streams.aside(printable(line)));

    let has_findings = shown.diagnostics().any(|it| run.output.fail_on.is_reached_by(it.level));
    Ok(match (shown.failures.is_empty(), has_findings) {
        (false, _) => ExitStatus::CouldNotCheck,
        (true, true) => ExitStatus::Findings,
        (true, false) => ExitStatus::Passed,
    })
}

/// Gives the findings that were fixed.
fn fix(
    run: &Run,
    workspace: &mut Workspace,
    failures: &mut Vec<Failure>,
    streams: Streams,
) -> Result<Vec<Diagnostic>> {
    let Some(fixing) = run.fixing else { return Ok(Vec::new()) };
    let applied = workspace.fix(run.fix_mode)?;
    match fixing {
        Fixing::PrintTheDiff => fixing::print_diff(&applied, streams).map(|()| Vec::new()),
        Fixing::Write => Ok(fixing::write(applied, workspace, failures)),
    }
}

/// Gives a failure if no host could be reached.
fn check_links(run: &Run, workspace: &mut Workspace) -> Result<Option<Failure>> {
    let patterns = workspace.policy().links.clone();
    let report = workspace.check()?;
    let links = report.responses().flat_map(|it| it.links_to_open(&patterns)).collect();
    let OpenedLinks { mut answers, failure } =
        open_links(links, &patterns, run.timeout, show_progress);
    for link in report.responses().flat_map(Preview::exempt_links) {
        let why = "the config lists its record under `uncited`";
        answers.entry(link.to_owned()).or_insert_with(|| LinkAnswer::NotChecked(why.to_owned()));
    }
    workspace.set_link_answers(answers);
    Ok(failure)
}
