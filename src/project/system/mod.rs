//! Where the files of a project come from: the disk, a zip, or text that is not saved.

mod archive;
mod disk;
mod unsaved;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

pub use archive::Archive;
pub use disk::{CachedDisk, project_walk};
pub use unsaved::Unsaved;

use crate::source::Origin;

/// All paths are absolute.
pub trait FileSystem {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>>;

    /// The first bytes of a file that is too large to read without a reason.
    fn start_of_a_large_file(&self, _: &Path) -> Option<Vec<u8>> {
        None
    }

    fn origin(&self, file: &Path) -> Origin;

    /// Where a path leads once links are followed.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    fn names_in(&self, folder: &Path) -> Vec<OsString>;

    /// The JSON files under a folder, at any depth.
    fn json_files(&self, folder: &Path) -> FileList;
}

#[derive(Default)]
pub struct FileList {
    pub files: Vec<PathBuf>,
    /// There is a sentence for each thing that was not entered, such as a link to a folder.
    pub skipped: Vec<String>,
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

pub fn is_never_entered(folder: &OsStr) -> bool {
    folder == "node_modules" || folder == ".git" || folder == "__MACOSX"
}

/// The names that lead from `folder` towards those of the sorted `files` that lie under it.
fn next_names<'f>(files: impl Iterator<Item = &'f PathBuf>, folder: &Path) -> Vec<OsString> {
    let inside = files.map_while(|file| file.strip_prefix(folder).ok());
    inside.filter_map(|inside| Some(inside.iter().next()?.to_owned())).collect()
}
