//! The disk as one project sees it. The project is built anew when the disk changes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ignore::WalkBuilder;

use super::{FileList, FileSystem, is_json, is_never_entered};
use crate::project::read;
use crate::source::Origin;

#[derive(Default)]
pub struct CachedDisk {
    /// These folders are projects of their own, so a search skips them.
    left_out: Vec<PathBuf>,
    /// Following links takes a system call for each part of a path, which adds up to most of a check.
    /// A path that is not there has none.
    real_paths: RefCell<HashMap<OsString, Option<PathBuf>>>,
}

impl CachedDisk {
    pub fn without(left_out: Vec<PathBuf>) -> Self {
        Self { left_out, real_paths: RefCell::default() }
    }
}

impl FileSystem for CachedDisk {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.real_path(file)?;
        // Opening a named pipe would wait for ever.
        if !fs::metadata(file)?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        read::bytes(file)
    }

    fn start_of_a_large_file(&self, file: &Path) -> Option<Vec<u8>> {
        const LARGE: u64 = 256 << 10;
        const START: u64 = 16 << 10;
        fs::metadata(file).ok().filter(|it| it.is_file() && it.len() > LARGE)?;
        read::within_limit(fs::File::open(file).ok()?.take(START), START).ok()
    }

    fn origin(&self, file: &Path) -> Origin {
        Origin::File(file.to_owned())
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let known = self.real_paths.borrow().get(path.as_os_str()).cloned();
        let real = match known {
            Some(real) => real,
            // Most files that are looked for are absent, and one system call can tell that.
            None => match fs::metadata(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                found => Some(found.and_then(|_| fs::canonicalize(path))?),
            },
        };
        self.real_paths.borrow_mut().insert(path.into(), real.clone());
        real.ok_or(io::Error::new(io::ErrorKind::NotFound, "it is not there"))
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
        let walk = project_walk(folder).sort_by_file_name(Ord::cmp).build();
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
        listing.files.retain(|file| !self.left_out.iter().any(|other| file.starts_with(other)));
        listing
    }
}

/// Only `.gitignore` counts, so that all checkouts agree and `.generated` is entered.
pub fn project_walk(folder: &Path) -> WalkBuilder {
    let is_in_a_repository = folder.ancestors().any(|ancestor| ancestor.join(".git").exists());
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).parents(true).git_ignore(true).require_git(is_in_a_repository);
    walk.filter_entry(|entry| !is_never_entered(entry.file_name()));
    walk
}
