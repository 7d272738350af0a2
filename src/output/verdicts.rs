//! The table of verdicts, as text.

use std::io::{self, Write};

use owo_colors::{OwoColorize, Style};

use super::escape::printable;
use crate::check::{Judgement, Report, Verdict};
use crate::diagnostic::wording::{list, shorten};

/// With more tools than this, each verdict gets one line.
const MOST_ROWS: usize = 40;

pub fn name(judgement: &Judgement) -> String {
    judgement.name.as_deref().map_or("(any tool)".to_owned(), |name| printable(&shorten(name, 60)))
}

pub fn write(output: &mut dyn Write, report: &Report, is_in_full: bool) -> io::Result<()> {
    // The reasons of a survey say what to add to the command.
    let is_in_full = is_in_full || report.is_live;
    match report.judgements.len() {
        0 => return Ok(()),
        1 if !is_in_full => return Ok(()),
        rows if rows <= MOST_ROWS || is_in_full => write_rows(output, report)?,
        _ => write_groups(output, &report.judgements)?,
    }
    writeln!(output)
}

fn write_rows(output: &mut dyn Write, report: &Report) -> io::Result<()> {
    let width = report.judgements.iter().map(|it| name(it).chars().count()).max().unwrap_or(0);
    for rows in report.judgements.chunk_by(|left, right| left.manifest == right.manifest) {
        if let Some(manifest) = &rows[0].manifest
            && report.manifests > 1
        {
            writeln!(output, "{}", printable(manifest).underline())?;
        }
        for row in rows {
            let (name, reason) = (name(row), printable(&row.explanation()));
            writeln!(output, "  {}  {name:width$}  {}", styled(row.verdict), reason.dimmed())?;
        }
    }
    Ok(())
}

fn write_groups(output: &mut dyn Write, judgements: &[Judgement]) -> io::Result<()> {
    for verdict in Verdict::ALL {
        let names = list(judgements.iter().filter(|it| it.verdict == verdict).map(name), "and");
        if !names.is_empty() {
            writeln!(output, "  {}  {names}", styled(verdict))?;
        }
    }
    writeln!(output, "  {}", "-v lists each with its reason".dimmed())
}

fn styled(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Proved => Style::new().green(),
        Verdict::Dead => Style::new().red(),
        Verdict::Suspect | Verdict::Unknown => Style::new().yellow(),
        Verdict::Likely | Verdict::Uncited => Style::new(),
    };
    format!("{:7}", verdict.name()).style(style.bold()).to_string()
}
