//! Finding manifests, following their references, the config, and writing fixes.

pub mod config;
mod discovery;
mod editing;
mod environment;
mod filling;
mod folder;
mod loader;
mod local_server;
mod locate;
mod package;
pub mod read;
pub mod recordings;
mod store;
mod system;
mod usage;
pub mod write;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::Gitignore;

pub use editing::Consulted;
pub use environment::EnvironmentName;
pub use local_server::ProjectFolders;
pub use system::{is_never_entered, project_walk};

use crate::diagnostic::Failure;
use crate::manifest::Files;
use filling::FilledFiles;
use loader::{Loaded, Loader};
use store::Store;
use system::{Archive, CachedDisk};

/// The places to look for plugins in. It has none when no manifest is checked.
#[derive(Clone, Default)]
pub struct Project {
    roots: Vec<Root>,
    environment: Option<EnvironmentName>,
    /// It is read once, and again after a change.
    files: Option<Rc<Files>>,
}

#[derive(Clone)]
struct Root {
    store: Store,
    filled: FilledFiles,
    /// The manifest to start from. A folder or a zip has none, and is searched.
    manifest: Option<PathBuf>,
    exclude: Rc<Gitignore>,
}

impl Project {
    fn add_root(&mut self, store: Store, manifest: Option<PathBuf>, exclude: Gitignore) {
        let (filled, exclude) = (FilledFiles::default(), Rc::new(exclude));
        self.roots.push(Root { store, filled, manifest, exclude });
        self.files = None;
    }

    pub fn add_folder(&mut self, path: &Path, exclude: Gitignore) -> Result<(), Failure> {
        let store = Store::new(path, &read::absolute(path)?, Rc::new(CachedDisk::default()));
        self.add_root(store, None, exclude);
        Ok(())
    }

    /// Adds a manifest or a zip. Its content is given, since a pipe can be read only once.
    pub fn add_file(&mut self, path: &Path, content: Vec<u8>) -> Result<(), Failure> {
        let absolute = read::absolute(path)?;
        if is_zip(&content) {
            let archive = Archive::open(absolute.clone(), content).map_err(|error| {
                Failure::unreadable(format_args!("the zip {}", path.display()), error)
            })?;
            let store = Store::new(path, &absolute, Rc::new(archive));
            self.add_root(store, None, Gitignore::empty());
        } else {
            let mut store = Store::new(path, &absolute, Rc::new(CachedDisk::default()));
            store.set(&absolute, &content);
            self.add_root(store, Some(absolute), Gitignore::empty());
        }
        Ok(())
    }

    /// Names the environment whose values fill in the placeholders. It is set before anything is read.
    pub fn set_environment(&mut self, name: Option<EnvironmentName>) {
        self.environment = name;
    }

    /// Reads every plugin with all that it names. Only what has changed is parsed again.
    pub fn files(&mut self) -> Rc<Files> {
        let files = self.files.take().unwrap_or_else(|| Rc::new(self.load()));
        self.files.insert(files).clone()
    }

    fn load(&mut self) -> Files {
        let mut loaded = Loaded::default();
        for Root { store, filled, manifest, exclude } in &mut self.roots {
            let mut loader =
                Loader::new(store, filled, exclude, self.environment.as_ref(), &mut loaded);
            match manifest {
                Some(manifest) => loader.load_given(manifest),
                None => loader.load_found(),
            }
        }
        // Among several projects, one may lack an environment that the others have.
        if loaded.environments.iter().all(Option::is_some)
            && let Some(Some(failure)) = loaded.environments.pop()
        {
            loaded.files.unreadable.push(failure);
            loaded.files.unfilled.clear();
        }
        loaded.files
    }

    /// Puts a text in the place of a file, in memory only. The path must be absolute.
    pub fn set_text(&mut self, file: &Path, text: &str) {
        self.files = None;
        for Root { store, filled, .. } in &mut self.roots {
            if store.set(file, text.as_bytes()) {
                *filled = FilledFiles::default();
            }
            filled.forget(&store.key(file));
        }
    }
}

pub fn is_zip(content: &[u8]) -> bool {
    content.starts_with(b"PK\x03\x04") || content.starts_with(b"PK\x05\x06")
}
