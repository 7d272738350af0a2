//! Text that stands in for saved files, or for files that do not exist yet.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{FileList, FileSystem, is_json, next_names};
use crate::source::Origin;

#[derive(Clone)]
pub struct Unsaved {
    saved: Rc<dyn FileSystem>,
    /// The keys are real paths.
    contents: BTreeMap<PathBuf, Rc<[u8]>>,
}

impl Unsaved {
    pub fn over(saved: Rc<dyn FileSystem>) -> Self {
        Self { saved, contents: BTreeMap::new() }
    }

    pub fn set(&mut self, file: &Path, content: &[u8]) {
        self.contents.insert(self.key(file), content.into());
    }

    /// It is the same for every way to one file.
    pub fn key(&self, file: &Path) -> PathBuf {
        self.saved.real_path(file).unwrap_or_else(|_| file.to_owned())
    }

    fn files_from(&self, path: &Path) -> impl Iterator<Item = &PathBuf> {
        self.contents.range(path.to_owned()..).map(|(file, _)| file)
    }
}

impl FileSystem for Unsaved {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        match self.contents.get(&self.key(file)) {
            Some(content) => Ok(content.to_vec()),
            None => self.saved.read(file),
        }
    }

    fn start_of_a_large_file(&self, file: &Path) -> Option<Vec<u8>> {
        let is_unsaved = self.contents.contains_key(&self.key(file));
        if is_unsaved { None } else { self.saved.start_of_a_large_file(file) }
    }

    fn origin(&self, file: &Path) -> Origin {
        self.saved.origin(file)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let is_unsaved = self.files_from(path).next().is_some_and(|file| file.starts_with(path));
        if is_unsaved { Ok(path.to_owned()) } else { self.saved.real_path(path) }
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        [self.saved.names_in(folder), next_names(self.files_from(folder), folder)].concat()
    }

    fn json_files(&self, folder: &Path) -> FileList {
        let mut listing = self.saved.json_files(folder);
        // A file that is saved, and was not listed, is one that git ignores.
        let is_new = |file: &&PathBuf| is_json(file) && self.saved.real_path(file).is_err();
        let inside = self.files_from(folder).take_while(|file| file.starts_with(folder));
        listing.files.extend(inside.filter(is_new).cloned());
        listing
    }
}
