//! Files as they are saved.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ignore::WalkBuilder;

use super::{FileList, FileSystem, is_json, is_never_entered};
use crate::project::read;
use crate::source::Origin;

pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        // Opening a named pipe would wait for ever.
        if !fs::metadata(file)?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        read::bytes(file)
    }

    fn origin(&self, file: &Path) -> Origin {
        Origin::File(file.to_owned())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        // Most files that are looked for are absent, and one system call can tell that.
        fs::metadata(path)?;
        fs::canonicalize(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name())
            .collect()
    }

    fn json_files(&self, folder: &Path) -> FileList {
        // Only `.gitignore` counts, so that all checkouts agree and `.generated` is entered.
        let walk = WalkBuilder::new(folder)
            .standard_filters(false)
            .parents(true)
            .git_ignore(true)
            .require_git(folder.ancestors().any(|ancestor| ancestor.join(".git").exists()))
            .filter_entry(|entry| !is_never_entered(entry.file_name()))
            .sort_by_file_name(Ord::cmp)
            .build();
        let mut listing = FileList::default();
        for entry in walk {
            match entry {
                Err(error) => listing.skipped.push(error.to_string()),
                Ok(entry) if entry.path_is_symlink() && !entry.path().is_file() => {
                    let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                    listing.skipped.push(format!(
                        "{}: a symbolic link that does not lead to a file",
                        name.display()
                    ));
                }
                Ok(entry) if is_json(entry.path()) && entry.path().is_file() => {
                    listing.files.push(entry.into_path());
                }
                Ok(_) => {}
            }
        }
        listing
    }
}
