//! Sends a report where the arguments ask for it.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::arguments::{Arguments, Format};
use super::streams::Streams;
use crate::check::Report;
use crate::diagnostic::Failure;
use crate::output::text::{Layout, Verbosity};
use crate::output::{github, html, json, sarif, short, text};
use crate::project::read::{self, repository_root};
use crate::project::write;

pub fn to_standard_output(report: &Report, arguments: &Arguments, streams: Streams) -> Result<()> {
    let verbosity = match (arguments.quiet, arguments.verbose) {
        (true, _) => Verbosity::Quiet,
        (_, true) => Verbosity::Verbose,
        _ => Verbosity::Normal,
    };
    match arguments.format {
        Format::Text => streams.styled(|output| {
            text::write(output, report, Layout::new(verbosity, Streams::terminal_width()))
        }),
        Format::Short => Streams::plain(|output| short::write(output, report)),
        Format::Json => Streams::plain(|output| json::write(output, report)),
        Format::Sarif => Streams::plain(|output| sarif::write(output, report, &repository_root())),
        Format::Github => {
            Streams::plain(|output| github::write(output, report, &repository_root()))
        }
    }
}

/// A program that reads the JSON report gets one even if nothing could be checked.
pub fn failure(error: &anyhow::Error, arguments: &Arguments) {
    if arguments.format == Format::Json && !arguments.diff {
        let report =
            Report { failures: vec![Failure::new(format!("{error:#}"))], ..Report::default() };
        // The cause goes to standard error too, so nothing is lost if this fails.
        Streams::plain(|output| json::write(output, &report)).ok();
    }
}

/// `--html response.json` is a forgotten file name, not a wish to lose the response.
pub fn ensure_nothing_is_overwritten(arguments: &Arguments) -> Result<()> {
    ensure_it_is_replaceable("html", arguments.html.as_deref(), html::is_own_page)?;
    ensure_it_is_replaceable("sarif", arguments.sarif.as_deref(), sarif::is_own_log)?;
    if let (Some(page), Some(log)) = (&arguments.html, &arguments.sarif)
        && let (Ok(page), Ok(log)) = (read::absolute(page), read::absolute(log))
    {
        ensure!(
            page != log || page.exists() && !page.is_file(),
            "--html and --sarif name the same file"
        );
    }
    Ok(())
}

fn ensure_it_is_replaceable(
    flag: &str,
    path: Option<&Path>,
    is_own: fn(&str) -> bool,
) -> Result<()> {
    let Some(path) = path.filter(|path| path.is_file()) else { return Ok(()) };
    let present = read::file(path)?;
    ensure!(
        present.text.trim().is_empty() || is_own(&present.text),
        "{} is not a file that --{flag} has written, and is left as it is; name another: \
        --{flag} report.{flag}",
        path.display()
    );
    Ok(())
}

pub fn to_files(report: &Report, arguments: &Arguments) -> Result<()> {
    if let Some(path) = &arguments.sarif {
        to_file(path, |file| sarif::write(file, report, &repository_root()))?;
    }
    arguments.html.as_deref().map_or(Ok(()), |path| to_file(path, |file| html::write(file, report)))
}

fn to_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write::whole(path, write).with_context(|| format!("cannot write {}", path.display()))
}
