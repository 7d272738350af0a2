//! Sends a report where the arguments ask for it.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::arguments::Format;
use super::run::Output;
use super::streams::Streams;
use crate::check::Report;
use crate::diagnostic::Failure;
use crate::output::text::Layout;
use crate::output::{RunReport, github, html, job_summary, json, sarif, short, text};
use crate::project::read::{self, repository_root};
use crate::project::write;

/// Gives the report back, with the files that could not be written among its failures.
pub fn everywhere<'r>(
    shown: RunReport<'r>,
    settings: &Output,
    streams: Streams,
) -> Result<RunReport<'r>> {
    let unwritten =
        to_files(&shown, settings).err().map(|error| Failure::new(format!("{error:#}")));
    let failures = shown.failures.into_iter().chain(unwritten).collect();
    let shown = RunReport { failures, ..shown };
    if settings.has_a_report {
        to_standard_output(&shown, settings, streams)?;
        to_the_job_summary(&shown, settings, streams);
    }
    Ok(shown)
}

pub fn to_standard_output(shown: &RunReport, settings: &Output, streams: Streams) -> Result<()> {
    match settings.format {
        Format::Text => streams.styled(|output| {
            text::write(output, shown, Layout::new(settings.verbosity, Streams::terminal_width()))
        }),
        Format::Short => Streams::plain(|output| short::write(output, shown)),
        Format::Json => Streams::plain(|output| json::write(output, shown)),
        Format::Sarif => Streams::plain(|output| sarif::write(output, shown, &repository_root())),
        Format::Github => Streams::plain(|output| github::write(output, shown, &repository_root())),
    }
}

/// Says that nothing could be checked. A program still gets its JSON, and no old page stays green.
pub fn failure(error: &anyhow::Error, settings: &Output, streams: Streams) {
    let (report, cause) = (Report::default(), format!("{error:#}"));
    let shown = RunReport { failures: vec![Failure::new(&cause)], ..RunReport::of(&report) };
    // The cause goes to standard error too, so nothing is lost if these writes fail.
    if settings.format == Format::Json && settings.has_a_report {
        Streams::plain(|output| json::write(output, &shown)).ok();
    }
    let is_an_old_page = |path: &&Path| {
        path.is_file() && read::file(path).is_ok_and(|it| html::is_own_page(&it.text))
    };
    if let Some(page) = settings.html.as_deref().filter(is_an_old_page) {
        to_file(page, |file| html::write(file, &shown)).ok();
    }
    to_the_job_summary(&shown, settings, streams);
    streams.error(cause);
}

/// GitHub gives each step a file, to which other programs of the step may write too.
fn to_the_job_summary(shown: &RunReport, settings: &Output, streams: Streams) {
    let file = env::var_os("GITHUB_STEP_SUMMARY")
        .filter(|it| !it.is_empty() && settings.format == Format::Github);
    let Some(file) = file else { return };
    let opened = File::options().create(true).append(true).open(&file);
    // The format never changes the exit status.
    if let Err(error) =
        opened.and_then(|mut file| file.write_all(job_summary::text(shown).as_bytes()))
    {
        streams.aside(format_args!("the job summary was not written: {error}"));
    }
}

/// `--html response.json` is a forgotten file name, not a wish to lose the response.
pub fn ensure_nothing_is_overwritten(settings: &Output) -> Result<()> {
    ensure_it_is_replaceable("html", settings.html.as_deref(), html::is_own_page)?;
    ensure_it_is_replaceable("sarif", settings.sarif.as_deref(), sarif::is_own_log)?;
    if let (Some(page), Some(log)) = (&settings.html, &settings.sarif)
        && let (Ok(page), Ok(log)) = (read::absolute(page), read::absolute(log))
    {
        let is_a_device = page.exists() && !page.is_file();
        ensure!(page != log || is_a_device, "--html and --sarif name the same file");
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

fn to_files(report: &RunReport, settings: &Output) -> Result<()> {
    if let Some(path) = &settings.sarif {
        to_file(path, |file| sarif::write(file, report, &repository_root()))?;
    }
    settings.html.as_deref().map_or(Ok(()), |path| to_file(path, |file| html::write(file, report)))
}

fn to_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write::whole(path, write).with_context(|| format!("cannot write {}", path.display()))
}
