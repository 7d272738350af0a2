//! The report for people: previews, findings, verdicts, a summary and the next step.
//!
//! It is always styled. The stream that it goes to strips the styles where they are not wanted.

mod findings;
mod layout;
mod previews;
mod snippet;
mod verdicts;

use std::io::{self, Write};

use owo_colors::{AnsiColors, OwoColorize};

pub use layout::{Layout, Verbosity};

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
