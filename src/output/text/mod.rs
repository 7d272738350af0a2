//! The report for people: previews, findings, verdicts, a summary and the next step.
//!
//! It is always styled. The stream that it goes to strips the styles where they are not wanted.

mod findings;
mod previews;
mod snippet;
mod verdicts;

use std::io::{self, Write};

use owo_colors::{AnsiColors, OwoColorize};

use super::escape::printable;
use super::groups::FindingGroup;
use super::{RunReport, summary, wrap};

pub fn write(output: &mut dyn Write, run: &RunReport, layout: Layout) -> io::Result<()> {
    let (report, groups) = (run.report, FindingGroup::all(run));
    if layout.verbosity == Verbosity::Quiet {
        findings::write_fixed(output, run.fixed)?;
        return findings::write(output, &groups, layout);
    }

    previews::write(output, report, layout)?;
    findings::write_fixed(output, run.fixed)?;
    findings::write_approved(output, run.approved_changes(), layout)?;
    findings::write(output, &groups, layout)?;
    if layout.is_verbose() && !report.unchecked.is_empty() {
        for note in &report.unchecked {
            writeln!(output, "{} {}", "not checked:".bold(), printable(note))?;
        }
        writeln!(output)?;
    }
    verdicts::write(output, report, layout)?;
    let parts = summary::parts(run, &groups);
    writeln!(output, "{}", wrap::joined(&parts, " · ", layout.width).join("\n").bold())?;
    if let Some(line) = summary::gate_line(run) {
        let color =
            if run.passes_the_gate() == Some(true) { AnsiColors::Green } else { AnsiColors::Red };
        writeln!(output, "{}", layout.hanging(&line, 0).color(color).bold())?;
    }
    for hint in run.next.iter().flat_map(|next| &next.hints) {
        writeln!(output, "{}", layout.hanging(&format!("hint: {}", printable(hint)), 6).dimmed())?;
    }
    match summary::next_step(run) {
        Some((purpose, Some(command))) => {
            let line = command.join(" ");
            if purpose.len() + line.len() < layout.width {
                return writeln!(output, "{purpose} {}", line.cyan());
            }
            // The shells of Windows each continue a line in another way, so there it stays whole.
            let lines = if cfg!(windows) {
                vec![line]
            } else {
                wrap::joined(&command, " ", layout.width - 6)
            };
            writeln!(output, "{purpose}\n  {}", lines.join(" \\\n    ").cyan())
        }
        Some((words, None)) => writeln!(output, "{}", layout.hanging(&words, 0)),
        None => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub(super) verbosity: Verbosity,
    pub(super) width: usize,
}

impl Layout {
    /// Without a terminal, the report has the widest layout.
    pub fn new(verbosity: Verbosity, terminal_width: Option<usize>) -> Self {
        const NARROWEST: usize = 50;
        const WIDEST: usize = 120;
        Self { verbosity, width: terminal_width.unwrap_or(WIDEST).clamp(NARROWEST, WIDEST) }
    }

    pub(super) fn is_verbose(self) -> bool {
        self.verbosity == Verbosity::Verbose
    }

    pub(super) fn at_most(self, normally: usize) -> usize {
        if self.is_verbose() { usize::MAX } else { normally }
    }

    /// Printable text after a label of `indent` columns, with its further lines below the first.
    pub(super) fn hanging(self, text: &str, indent: usize) -> String {
        wrap::lines(text, self.width.saturating_sub(indent)).join(&format!("\n{:indent$}", ""))
    }
}
