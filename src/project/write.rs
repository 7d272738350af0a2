//! Writing a mended manifest so that nothing is lost.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::read;
use super::system::{Disk, FileSystem};
use crate::diagnostic::Failure;
use crate::source::{Origin, Source};

const TEMPORARY_PREFIX: &str = ".citecheck-";
const RANDOM_LETTERS: usize = 8;
const TEMPORARY_SUFFIX: &str = ".tmp";

/// Gives the file of `original` the text `fixed`, whole or not at all.
pub fn edited_file(original: &Source, fixed: &str) -> Result<(), Failure> {
    let Origin::File(path) = &original.origin else { return Ok(()) };
    replace(path, &original.text, fixed).map_err(|error| {
        Failure::at(format_args!("cannot write {}, which is left as it was", original.name), error)
    })
}

fn replace(path: &Path, original: &str, fixed: &str) -> io::Result<()> {
    // Renaming onto the real path keeps a link a link.
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is no ordinary file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let present = read::bytes(&path)?;
    let folder = path.parent().unwrap_or(&path);
    remove_leftovers(folder);
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).rand_bytes(RANDOM_LETTERS).suffix(TEMPORARY_SUFFIX);
    let mut temporary = builder.tempfile_in(folder)?;
    // The lock ends with the process, and so tells a write in progress from a leftover.
    temporary.as_file().try_lock().ok();
    temporary.write_all(&encode_like(&present, fixed))?;
    // Only root may give a file away, and only root's runs change its owner.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid())).ok();
    }
    temporary.as_file().set_permissions(metadata.permissions())?;
    temporary.as_file().sync_all()?;
    if read::bytes(&path)? != encode_like(&present, original) {
        return Err(io::Error::other("it has changed since it was read"));
    }
    temporary.persist(&path)?;
    Ok(())
}

/// A write that was killed could not remove its temporary file. It also left its manifest unmended,
/// so the next `--fix` comes here again.
fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let middle = name
            .to_str()
            .and_then(|it| it.strip_prefix(TEMPORARY_PREFIX)?.strip_suffix(TEMPORARY_SUFFIX));
        let is_ours = middle.is_some_and(|middle| middle.len() == RANDOM_LETTERS)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_ours && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// The encoding that a saved file's byte order mark names, if it has one.
pub fn marked_encoding(file: &Path) -> Option<&'static Encoding> {
    Some(Encoding::for_bom(&Disk.read(file).ok()?)?.0)
}

/// `text` with the encoding and the byte order mark of `model`. encoding_rs cannot encode UTF-16.
fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(model).unwrap_or((encoding_rs::UTF_8, 0));
    let mut bytes = model[..mark_length].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.bytes());
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plugin.json");
        fs::write(&path, "newer").unwrap();
        let error = replace(&path, "older", "mended").unwrap_err();
        assert_eq!(error.to_string(), "it has changed since it was read");
        assert_eq!(fs::read_to_string(&path).unwrap(), "newer");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
