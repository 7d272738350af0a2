//! The last step of a run: `--record` and `--init` keep what the report has learnt.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::arguments::Arguments;
use super::servers;
use super::sign_in_arguments::SignInArguments;

use crate::check::Report;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{count, list};
use crate::init::{self, Initialised, NewServer};
use crate::manifest::Files;

use crate::project::config::{Config, FILE_NAME};
use crate::project::read;
use crate::record::{self, Recorded};
use crate::source::path;

/// Gives the lines that tell the user what was written. What cannot be written joins the failures.
pub fn keep(
    report: &mut Report,
    arguments: &Arguments,
    files: &Files,
    redact: &[String],
) -> Vec<String> {
    if !report.is_live {
        return Vec::new();
    }
    let recorded =
        arguments.live.record.as_ref().map(|folder| record(report, files, folder, redact));
    let initialised = arguments.live.init.then(|| init(report, arguments));
    let mut lines = Vec::new();
    for outcome in recorded.into_iter().chain(initialised) {
        match outcome {
            Ok(more) => lines.extend(more),
            Err(error) => report.failures.push(Failure::new(format!("{error:#}"))),
        }
    }
    lines
}

fn record(report: &Report, files: &Files, folder: &Path, redact: &[String]) -> Result<Vec<String>> {
    let Recorded { new_folders, added, replaced, unchanged, kept, left_over } =
        record::record(report, files, folder, redact)?;
    let written = count(added.len() + replaced.len() + unchanged.len(), "file");
    let mut lines = vec![format!(
        "recorded {written} in {}; they hold the server's data, so read them before you commit them",
        folder.display()
    )];
    for (files, what) in [
        (new_folders, "a new folder, since the other recordings are of another server"),
        (replaced, "replaced"),
        (kept, "kept, since its call gave an error or nothing to record"),
        (left_over, "kept, since this run did not make its call"),
    ] {
        lines.extend(files.iter().map(|file| format!("  {}: {what}", path::with_slashes(file))));
    }
    Ok(lines)
}

fn init(report: &Report, arguments: &Arguments) -> Result<Vec<String>> {
    let Config { policy, source, .. } = Config::load(arguments.config.as_deref(), &arguments.path)?;
    let file = source
        .as_ref()
        .map_or_else(|| new_config_file(&arguments.path), |source| source.name.clone().into());
    let endpoint = servers::on_the_command_line(&arguments.live)?;
    let SignInArguments { client_id, scope, .. } = &arguments.sign_in;
    let server = endpoint.map(|endpoint| NewServer {
        endpoint,
        client_id: client_id.clone(),
        scope: scope.clone(),
    });
    let Initialised { additions, open_points } =
        init::init(report, &policy, server.as_ref(), &file, source.as_ref())?;
    let mut lines = vec![if additions.is_empty() {
        format!("{} already has everything that this run found", file.display())
    } else {
        format!("wrote {}: added {}", file.display(), list(additions, "and"))
    }];
    lines.push("to run the gate: citecheck --live -D unproved".to_owned());
    if !open_points.is_empty() {
        lines.push("still to decide:".to_owned());
        lines.extend(open_points.iter().map(|point| format!("  - {point}")));
    }
    Ok(lines)
}

/// It lies in the working directory, if a check of PATH finds it there.
fn new_config_file(checked: &Path) -> PathBuf {
    let is_inside = read::absolute_allowing_missing(checked)
        .starts_with(read::absolute_allowing_missing(Path::new(".")));
    match checked {
        _ if is_inside => FILE_NAME.into(),
        folder if folder.is_dir() => folder.join(FILE_NAME),
        file => file.with_file_name(FILE_NAME),
    }
}
