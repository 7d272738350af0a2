//! A built package, read in memory. Its entries have paths as if the zip were a folder.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::{FileList, FileSystem, is_json, is_never_entered, next_names};
use crate::project::read;
use crate::source::{Limit, Origin, path};

pub struct Archive {
    path: PathBuf,
    zip: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    indexes: BTreeMap<PathBuf, usize>,
    unpacked: Cell<usize>,
}

impl Archive {
    pub fn open(path: PathBuf, bytes: Vec<u8>) -> Result<Self, ZipError> {
        let zip = ZipArchive::new(Cursor::new(bytes))?;
        let mut indexes = BTreeMap::new();
        for (index, name) in zip.file_names().enumerate() {
            // Windows PowerShell's Compress-Archive writes backslashes.
            let name = name?.replace('\\', "/");
            let entry = path::normalise(&path.join(&name));
            if entry.starts_with(&path) && !name.ends_with('/') {
                indexes.insert(entry, index);
            }
        }
        Ok(Self { path, zip: RefCell::new(zip), indexes, unpacked: Cell::new(0) })
    }
}

impl FileSystem for Archive {
    fn read(&self, entry: &Path) -> io::Result<Vec<u8>> {
        let index = *self.indexes.get(entry).ok_or(io::ErrorKind::IsADirectory)?;
        if self.unpacked.get() > Limit::ArchiveBytes.most() {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        let mut zip = self.zip.borrow_mut();
        let file = zip.by_index(index)?;
        let stated_size = file.size();
        let bytes = read::within_limit(file, stated_size);
        let size = bytes.as_ref().map_or(Limit::FileBytes.most(), Vec::len);
        self.unpacked.set(self.unpacked.get() + size);
        bytes
    }

    fn origin(&self, _: &Path) -> Origin {
        Origin::Archive(self.path.clone())
    }

    fn real_path(&self, entry: &Path) -> io::Result<PathBuf> {
        Ok(entry.to_owned())
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        next_names(self.indexes.range(folder.to_owned()..).map(|(entry, _)| entry), folder)
    }

    fn json_files(&self, folder: &Path) -> FileList {
        let is_entered = |entry: &Path| {
            entry.strip_prefix(folder).is_ok_and(|inside| !inside.iter().any(is_never_entered))
        };
        let entries = self.indexes.keys().filter(|entry| is_json(entry) && is_entered(entry));
        FileList { files: entries.cloned().collect(), skipped: Vec::new() }
    }
}
