//! `--fix` and `--diff`.

use anyhow::Result;

use super::streams::Streams;
use crate::check::Diagnostic;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::count;
use crate::output::diff;
use crate::project::write;
use crate::workspace::{Change, Mending, Workspace};

pub fn print_diff(Mending { changes, mended }: &Mending, streams: Streams) -> Result<()> {
    streams.styled(|output| {
        changes.iter().try_for_each(|change| diff::write(output, &change.original, &change.text))
    })?;
    let (fixes, files) = (count(mended.len(), "change"), count(changes.len(), "file"));
    streams.aside(format_args!("--fix would make {fixes} in {files}"));
    Ok(())
}

/// Gives the findings that were mended. A file that cannot be written joins `failures`.
pub fn write(
    Mending { changes, mut mended }: Mending,
    workspace: &mut Workspace,
    failures: &mut Vec<Failure>,
) -> Vec<Diagnostic> {
    for Change { file, original, text } in changes {
        match write::mend(&original, &text) {
            Ok(()) => workspace.set_text(&file, &text),
            Err(failure) => {
                failures.push(failure);
                mended.retain(|mended| {
                    mended.applicable_fix().is_some_and(|fix| fix.source.name != original.name)
                });
            }
        }
    }
    mended
}
