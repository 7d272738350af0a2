//! `--fix` and `--diff`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::streams::Streams;
use crate::check::Diagnostic;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::count;
use crate::output::{diff, printable};
use crate::project::{read, write};
use crate::source::path;
use crate::workspace::{AppliedFixes, FileChange, Workspace};

pub fn print_diff(AppliedFixes { changes, fixed }: &AppliedFixes, streams: Streams) -> Result<()> {
    let working = read::absolute(Path::new("."))?;
    let mut patch = String::new();
    for FileChange { file, original, text } in changes {
        let name = path::with_slashes(&path::relative(&working, file));
        let mark = match write::marked_encoding(file) {
            Some(encoding) if encoding == encoding_rs::UTF_8 => "\u{feff}",
            Some(_) => {
                streams.aside(format_args!(
                    "{} is UTF-16, which only --fix can fix",
                    printable(&name)
                ));
                ""
            }
            None => "",
        };
        patch += &diff::patch(&name, &format!("{mark}{}", original.text), &format!("{mark}{text}"));
    }
    if streams.is_for_a_reader() {
        streams.styled(|output| diff::write_styled(output, &patch))?;
    } else {
        Streams::plain(|output| output.write_all(patch.as_bytes()))?;
    }
    let (fixes, files) = (count(fixed.len(), "change"), count(changes.len(), "file"));
    streams.aside(format_args!("--fix would make {fixes} in {files}"));
    Ok(())
}

/// Gives the findings that were fixed. A file that cannot be written joins `failures`.
pub fn write(
    AppliedFixes { changes, mut fixed }: AppliedFixes,
    workspace: &mut Workspace,
    failures: &mut Vec<Failure>,
) -> Vec<Diagnostic> {
    for FileChange { file, original, text } in changes {
        match write::edited_file(&original, &text) {
            Ok(()) => workspace.set_text(&file, &text),
            Err(failure) => {
                failures.push(failure);
                fixed.retain(|fixed| {
                    fixed.applicable_fix().is_some_and(|fix| fix.source.name != original.name)
                });
            }
        }
    }
    fixed
}
