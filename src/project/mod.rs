//! Finding manifests, following their references, the config, and writing fixes.

pub mod config;
mod discovery;
mod editing;
mod environment;
mod filling;
mod folder;
mod loader;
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
pub use system::{is_never_entered, project_walk};

use crate::diagnostic::Failure;
use crate::manifest::Files;
use environment::EnvironmentName;
use loader::{Loaded, Loader};
use store::Store;
use system::{Archive, CachedDisk};

/// The places to look for plugins in. It has none when no manifest is checked.
#[derive(Clone, Default)]
pub struct Project {
    roots: Vec<Root>,
    environment: Option<EnvironmentName>,
}

#[derive(Clone)]
struct Root {
    store: Store,
    /// The manifest to start from. A folder or a zip has none, and is searched.
    manifest: Option<PathBuf>,
    exclude: Rc<Gitignore>,
}

impl Project {
    pub fn add_folder(&mut self, path: &Path, exclude: Gitignore) -> Result<(), Failure> {
        let store = Store::new(path, &read::absolute(path)?, Rc::new(CachedDisk::default()));
        self.roots.push(Root { store, manifest: None, exclude: Rc::new(exclude) });
        Ok(())
    }

    /// Adds a manifest or a zip. Its content is given, since a pipe can be read only once.
    pub fn add_file(&mut self, path: &Path, content: Vec<u8>) -> Result<(), Failure> {
        let absolute = read::absolute(path)?;
        let exclude = Rc::new(Gitignore::empty());
        if is_zip(&content) {
            let archive = Archive::open(absolute.clone(), content).map_err(|error| {
                Failure::unreadable(format_args!("the zip {}", path.display()), error)
            })?;
            let store = Store::new(path, &absolute, Rc::new(archive));
            self.roots.push(Root { store, manifest: None, exclude });
        } else {
            let mut store = Store::new(path, &absolute, Rc::new(CachedDisk::default()));
            store.set(&absolute, &content);
            self.roots.push(Root { store, manifest: Some(absolute), exclude });
        }
        Ok(())
    }

    /// Names the environment whose values fill in the placeholders. It is set before anything is read.
    pub fn set_environment(&mut self, name: Option<String>) -> Result<(), Failure> {
        self.environment = name.map(EnvironmentName::new).transpose()?;
        Ok(())
    }

    /// Reads every plugin with all that it names. Only what has changed is parsed again.
    pub fn files(&mut self) -> Files {
        let mut loaded = Loaded::default();
        for Root { store, manifest, exclude } in &mut self.roots {
            let mut loader = Loader::new(store, exclude, self.environment.as_ref(), &mut loaded);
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
        for root in &mut self.roots {
            root.store.set(file, text.as_bytes());
        }
    }
}

pub fn is_zip(content: &[u8]) -> bool {
    content.starts_with(b"PK\x03\x04") || content.starts_with(b"PK\x05\x06")
}
