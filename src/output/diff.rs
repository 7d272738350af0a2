//! `--diff`: what `--fix` would write, as a patch for `git apply`. It is never masked.

use std::io::{self, Write};

use owo_colors::OwoColorize;
use similar::TextDiff;

use super::escape::inert;

/// `name` is the file's path from the working directory, with `/`.
pub fn patch(name: &str, old: &str, new: &str) -> String {
    // Git ends a line at LF alone, and a name with a space at a tab.
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let end = if name.contains(' ') { "\t" } else { "" };
    let diff = TextDiff::from_slices(&old, &new);
    let mut patch = format!("--- a/{name}{end}\n+++ b/{name}{end}\n");
    for hunk in diff.unified_diff().iter_hunks() {
        patch += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            patch += &format!("{}{}", change.tag(), change.value());
            if !change.value().ends_with('\n') {
                patch += "\n\\ No newline at end of file\n";
            }
        }
    }
    patch
}

/// The patch for a reader, in colour and with nothing in it that acts on a terminal.
pub fn write_styled(output: &mut dyn Write, patch: &str) -> io::Result<()> {
    for line in patch.lines() {
        let line = line.split('\t').map(inert).collect::<Vec<_>>().join("\t");
        match line.chars().next() {
            Some('+') => writeln!(output, "{}", line.green())?,
            Some('-') => writeln!(output, "{}", line.red())?,
            _ => writeln!(output, "{line}")?,
        }
    }
    Ok(())
}
