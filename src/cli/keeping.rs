//! The last step of a run: `--record` and `--init` keep what the report has learnt.

use std::path::Path;

use anyhow::Result;

use super::run::{Calling, Run};
use super::servers;
use crate::check::Report;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{count, list};
use crate::init::{self, Initialised, NewServer};
use crate::manifest::Files;
use crate::project::config::Config;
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
