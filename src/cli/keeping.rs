//! The last step of a run: `--record`, `--init` and `--approve` keep what the report has learnt.

use std::path::Path;

use anyhow::Result;

use super::run::{Calling, Run};
use super::servers;
use crate::approved::{self, Approvals};
use crate::check::{Approval, LeftOut, Report};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{count, list};
use crate::init::{self, Initialised, NewServer};
use crate::manifest::Files;
use crate::project::config::Config;
use crate::project::{read, write};
use crate::record::{self, Recorded};
use crate::source::path;

#[derive(Default)]
pub struct Kept {
    /// These tell the user what was written.
    pub lines: Vec<String>,
    pub failures: Vec<Failure>,
}

pub fn keep(run: &Run, config: &Config, files: &Files, report: &Report) -> Kept {
    let mut outcomes = Vec::new();
    if let Some(calling) = run.calling.as_ref().filter(|_| report.is_live()) {
        outcomes.extend(run.record.as_ref().map(|folder| record(report, files, folder, config)));
        outcomes.extend(run.init.then(|| init(report, run, calling, config)));
    }
    outcomes.extend(report.approval.as_ref().map(|approval| approve(approval, &config.approvals)));
    let mut kept = Kept::default();
    for outcome in outcomes {
        match outcome {
            Ok(lines) => kept.lines.extend(lines),
            Err(error) => kept.failures.push(Failure::new(format!("{error:#}"))),
        }
    }
    kept
}

fn record(report: &Report, files: &Files, folder: &Path, config: &Config) -> Result<Vec<String>> {
    let Recorded { new_folders, added, replaced, unchanged, kept, left_over } =
        record::record(report, files, folder, config)?;
    let written = count(added.len() + replaced.len() + unchanged.len(), "file");
    let mut lines = vec![format!(
        "recorded {written} in {}; they hold the server's data, so read them before you commit them",
        folder.display()
    )];
    for (files, what) in [
        (new_folders, "a new folder, since the other recordings are of another server"),
        (replaced, "replaced"),
        (kept, "kept, since its call gave an error, no hits or nothing to record"),
        (left_over, "kept, since this run did not make its call"),
    ] {
        lines.extend(files.iter().map(|file| format!("  {}: {what}", path::with_slashes(file))));
    }
    Ok(lines)
}

fn init(report: &Report, run: &Run, calling: &Calling, config: &Config) -> Result<Vec<String>> {
    let server = servers::on_the_command_line(calling)?.map(|endpoint| NewServer {
        endpoint,
        client_id: calling.client_id.clone(),
        scope: calling.scope.clone(),
        redirect_uri: calling.redirect_uri.clone(),
    });
    let Initialised { file, additions, command, open_points } =
        init::init(report, config, server.as_ref(), &run.input.path)?;
    let mut lines = vec![if additions.is_empty() {
        format!("{} already has everything that this run found", file.display())
    } else {
        format!("wrote {}: added {}", file.display(), list(additions, "and"))
    }];
    lines.extend(command.map(|command| format!("the server's command is written as: {command}")));
    if !open_points.is_empty() {
        lines.push("still to decide:".to_owned());
        lines.extend(open_points.iter().map(|point| format!("  - {point}")));
    }
    Ok(lines)
}

fn approve(approval: &Approval, present: &Approvals) -> Result<Vec<String>> {
    let Approval { calls, added, dropped, left_out, .. } = approval;
    let name = path::with_slashes(&path::relative(&read::absolute(Path::new("."))?, &present.file));
    let (text, old) = (approved::text_of(calls), present.source());
    let citations = calls.iter().map(|call| call.citations.len()).sum();
    let content = format!("{} of {}", count(citations, "citation"), count(calls.len(), "call"));
    // A checkout may have changed the line ends, which is not a reason to touch the file.
    let mut lines = vec![if old.is_some_and(|old| old.text.lines().eq(text.lines())) {
        format!("{name} is unchanged, with {content}")
    } else if calls.is_empty() && old.is_none() {
        format!("no call could be approved, so {name} was not written")
    } else {
        let written = write::whole(&present.file, |output| output.write_all(text.as_bytes()));
        written.map_err(|error| Failure::unwritable(Path::new(&name), error))?;
        format!(
            "wrote {content} to {name}; it holds titles and links of real records, so read it before you commit it"
        )
    }];
    lines.extend(added.iter().filter(|_| old.is_some()).map(|call| format!("  {call}: added")));
    lines.extend(
        dropped
            .iter()
            .map(|call| format!("  {call}: removed, since this call or recording is gone")),
    );
    lines.extend(left_out.iter().map(|(call, why)| {
        let why = match why {
            LeftOut::Action => "left out, since an action gives a new record each time",
            LeftOut::ArgumentsOfARecord => "left out, since its arguments came from another record; --init fixes them in `calls`",
            LeftOut::TooManyCards => "left out, since its cards are past the budget",
            LeftOut::Error => "not approved, since it has an error",
        };
        format!("  {call}: {why}")
    }));
    Ok(lines)
}
