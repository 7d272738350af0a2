//! What a front end that stays running needs of a project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::Gitignore;

use super::config::FILE_NAME;
use super::store::Store;
use super::system::{CachedDisk, FileSystem};
use super::{Project, Root};

/// What the reading of a project has depended on, apart from its search.
#[derive(Default)]
pub struct Consulted {
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
}

impl Project {
    /// The plugins under a real path, except for those under `left_out`. Files are named from there.
    pub fn of_edited_folder(folder: &Path, exclude: Gitignore, left_out: Vec<PathBuf>) -> Self {
        let store = Store::new(Path::new(""), folder, Rc::new(CachedDisk::without(left_out)));
        let mut project = Self::default();
        project.add_root(store, None, exclude);
        project
    }

    /// The folders below `folder` that have a config of their own.
    pub fn configured_below(folder: &Path) -> Vec<PathBuf> {
        let files = CachedDisk::default().json_files(folder).files;
        let configs = files.iter().filter(|file| file.ends_with(FILE_NAME));
        let folders = configs.filter_map(|config| config.parent());
        folders.filter(|configured| *configured != folder).map(Path::to_owned).collect()
    }

    /// Makes the first root start from a manifest, or search without one. Gives what it had before.
    pub fn start_from(&mut self, manifest: Option<PathBuf>) -> Option<PathBuf> {
        self.files = None;
        std::mem::replace(&mut self.roots.first_mut()?.manifest, manifest)
    }

    pub fn consulted(&self) -> Consulted {
        let mut consulted = Consulted::default();
        for Root { store, .. } in &self.roots {
            consulted.files.extend(store.parsed_files().cloned());
            consulted.folders.extend(store.listed_folders().cloned());
        }
        consulted
    }

    pub fn has_parsed(&self, file: &Path) -> bool {
        self.roots.iter().any(|Root { store, .. }| {
            let key = store.key(file);
            store.parsed_files().any(|parsed| parsed.as_os_str() == key.as_os_str())
        })
    }
}
