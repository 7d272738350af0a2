//! `--format github`: workflow commands that put each finding on its line in a pull request.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use super::anchor::{Anchor, anchor};
use super::escape::printable;
use super::groups::FindingGroup;
use super::{RunReport, summary};
use crate::diagnostic::Level;
use crate::diagnostic::wording::shorten;

/// For one step.
const SHOWN_PER_LEVEL: usize = 10;
/// GitHub takes 4,096 characters, and escapes lengthen each of two lines.
const LONGEST_LINE: usize = 650;

pub fn write(mut output: impl Write, run: &RunReport, root: &Path) -> io::Result<()> {
    let mut diagnostics: Vec<_> = run.diagnostics().collect();
    diagnostics.sort_by_key(|diagnostic| Reverse(diagnostic.level));
    for diagnostic in diagnostics {
        let Anchor { file, span, text } = anchor(diagnostic, root);
        let command =
            if diagnostic.level == Level::Note { "notice" } else { diagnostic.level.name() };
        let place = match span.map(|span| (span.start(), span.end())) {
            None => "line=1".to_owned(),
            // GitHub drops the columns of a span of several lines.
            Some((start, end)) if start.line < end.line => {
                format!("line={},endLine={}", start.line, end.line)
            }
            Some((start, end)) => format!(
                "line={},col={},endColumn={}",
                start.line,
                start.column,
                start.column.max(end.column - 1)
            ),
        };
        let lines: Vec<_> = text
            .iter()
            .map(|line| shorten(&printable(line), LONGEST_LINE).replace('%', "%25"))
            .collect();
        let file = printable(&file).replace('%', "%25").replace(':', "%3A").replace(',', "%2C");
        writeln!(
            output,
            "::{command} file={file},{place},title={}::{}",
            diagnostic.rule.name,
            lines.join("%0A")
        )?;
    }
    let totals = run.report.totals(run.diagnostics());
    if totals.errors.max(totals.warnings).max(totals.notes) > SHOWN_PER_LEVEL {
        writeln!(
            output,
            "GitHub shows {SHOWN_PER_LEVEL} annotations of each level; this log has them all."
        )?;
    }
    writeln!(output, "{}", summary::line(run, &FindingGroup::all(run)))?;
    summary::gate_line(run).map_or(Ok(()), |line| writeln!(output, "{line}"))
}
