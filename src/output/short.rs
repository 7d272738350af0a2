//! `--format short`: one line for each finding, as editors and problem matchers read it.

use std::io::{self, Write};

use super::RunReport;
use super::escape::printable;
use crate::check::Diagnostic;

pub fn write(mut output: impl Write, run: &RunReport) -> io::Result<()> {
    for Diagnostic { rule, level, finding, .. } in run.diagnostics() {
        let (span, message) = (&finding.primary.span, printable(&finding.message));
        // The name is masked by itself, or a line number after `token:` would pass for a secret.
        let (file, start) = (printable(&span.source.name), span.start());
        let (line, column, level) = (start.line, start.column, level.name());
        writeln!(output, "{file}:{line}:{column}: {level}[{}]: {message}", rule.name)?;
    }
    Ok(())
}
