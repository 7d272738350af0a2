//! The disk as one project sees it. The project is built anew when the disk changes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::{Disk, FileList, FileSystem};
use crate::source::Origin;

#[derive(Default)]
pub struct CachedDisk {
    /// These folders are projects of their own, so a search skips them.
    left_out: Vec<PathBuf>,
    /// Following links takes a system call for each part of a path, which adds up to most of a check.
    real_paths: RefCell<HashMap<OsString, PathBuf>>,
}

impl CachedDisk {
    pub fn without(left_out: Vec<PathBuf>) -> Self {
        Self { left_out, real_paths: RefCell::default() }
    }
}

impl FileSystem for CachedDisk {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        Disk.read(file)
    }

    fn origin(&self, file: &Path) -> Origin {
        Disk.origin(file)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        if let Some(real) = self.real_paths.borrow().get(path.as_os_str()) {
            return Ok(real.clone());
        }
        let real = Disk.real_path(path)?;
        self.real_paths.borrow_mut().insert(path.into(), real.clone());
        Ok(real)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        Disk.names_in(folder)
    }

    fn json_files(&self, folder: &Path) -> FileList {
        let mut listing = Disk.json_files(folder);
        listing.files.retain(|file| !self.left_out.iter().any(|other| file.starts_with(other)));
        listing
    }
}
