//! `--diff`: what `--fix` would write, as a patch for `git apply`. It is never masked.

use std::io::{self, Write};

use diffy::Line;
use owo_colors::OwoColorize;

use super::escape::inert;

/// `name` is the file's path from the working directory, with `/`.
pub fn patch(name: &str, old: &str, new: &str) -> String {
    // Git ends a name with a space at a tab.
    let end = if name.contains(' ') { "\t" } else { "" };

    let mut patch = format!("--- a/{name}{end}\n+++ b/{name}{end}\n");
    for hunk in diffy::create_patch(old, new).hunks() {
        patch += &format!("@@ -{} +{} @@\n", hunk.old_range(), hunk.new_range());
        for line in hunk.lines() {
            let (sign, text) = match line {
                Line::Context(text) => (' ', text),
                Line::Delete(text) => ('-', text),
                Line::Insert(text) => ('+', text),
            };
            patch += &format!("{sign}{text}");
            if !text.ends_with('\n') {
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
