//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::read;
use super::system::{CachedDisk, FileSystem};
use crate::diagnostic::Failure;
use crate::source::{Origin, Source};

const TEMPORARY_PREFIX: &str = ".citecheck-";
const RANDOM_LETTERS: usize = 8;
const TEMPORARY_SUFFIX: &str = ".tmp";

/// Gives the file of `original` the text `fixed`, whole or not at all.
pub fn edited_file(original: &Source, fixed: &str) -> Result<(), Failure> {
    let Origin::File(path) = &original.origin else { return Ok(()) };
    edit(path, &original.text, fixed).map_err(|error| {
        Failure::at(format_args!("cannot write {}, which is left as it was", original.name), error)
    })
}

fn edit(path: &Path, original: &str, fixed: &str) -> io::Result<()> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let present = read::bytes(path)?;
    let is_unchanged = || Ok(read::bytes(path)? == encode_like(&present, original));
    replace(path, None, |output| output.write_all(&encode_like(&present, fixed)), is_unchanged)
}

/// Makes or replaces a file. A stream such as `/dev/stdout` cannot be replaced, and is written to.
pub fn whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return write(&mut fs::File::create(path)?);
    }
    replace(path, None, write, || Ok(true))
}

/// Like `whole`, for a file that only the user may read. On Windows, the user's own folder sees to that.
pub fn private(path: &Path, content: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    let permissions = Some(std::os::unix::fs::PermissionsExt::from_mode(0o600));
    #[cfg(not(unix))]
    let permissions = None;
    replace(path, permissions, |output| output.write_all(content), || Ok(true))
}

/// Writes a temporary file beside `path`, and then renames it.
fn replace(
    path: &Path,
    permissions: Option<fs::Permissions>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    is_unchanged: impl FnOnce() -> io::Result<bool>,
) -> io::Result<()> {
    // Renaming onto the real path keeps a link a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let present = fs::metadata(&path).ok();
    if present.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let folder = path.parent().unwrap_or(&path);
    remove_leftovers(folder);
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).rand_bytes(RANDOM_LETTERS).suffix(TEMPORARY_SUFFIX);
    // A file that is made in this way gets the usual permissions, not those of a temporary file.
    let temporary = builder.make_in(folder, |file| fs::File::create_new(file))?;
    let file = temporary.as_file();
    // The lock ends with the process, and so tells a write in progress from a leftover.
    file.try_lock().ok();
    if let Some(metadata) = present {
        // Only root may give a file away, and only root's runs change its owner.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(file, Some(metadata.uid()), Some(metadata.gid())).ok();
        }
        file.set_permissions(metadata.permissions())?;
    }
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    let mut output = BufWriter::new(file);
    write(&mut output)?;
    output.into_inner()?.sync_all()?;
    if !is_unchanged()? {
        return Err(io::Error::other("it has changed since it was read"));
    }
    temporary.persist(&path)?;
    Ok(())
}

/// A write that was killed could not remove its temporary file, so the next write does.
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
    Some(Encoding::for_bom(&CachedDisk::default().read(file).ok()?)?.0)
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
        let error = edit(&path, "older", "fixed").unwrap_err();
        assert_eq!(error.to_string(), "it has changed since it was read");
        assert_eq!(fs::read_to_string(&path).unwrap(), "newer");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
