//! Which files are manifests to start from, and which package each belongs to.

use std::path::{Path, PathBuf};

use super::loader::{Loader, Package, folder_of};
use super::locate::{is_generated, locate};
use super::store::Parsed;
use crate::diagnostic::Failure;
use crate::manifest::Kind;

/// A package must give its app manifest this name, so it is where to look.
const APP_MANIFEST: &str = "manifest.json";
const MOST_FOLDERS_UP: usize = 4;

impl Loader<'_> {
    pub fn load_given(&mut self, file: &Path) {
        let kind = match self.store.parse(file, Kind::Plugin) {
            Parsed::Document(document) => Kind::of_given(document.root()),
            Parsed::Broken(error) => Kind::of_words(&error.span.source.text),
            _ => None,
        };
        self.load_manifest(file, kind.unwrap_or(Kind::Plugin));
    }

    /// Apps come first, so that a plugin is reached through its app if it has one.
    pub fn load_found(&mut self) {
        let listing = self.store.listing();
        self.loaded.files.passed_over.extend(listing.passed_over.iter().cloned());
        let mut manifests = Vec::new();
        for file in &listing.files {
            if !self.is_excluded(file)
                && let Some(kind) = self.recognise(file)
            {
                manifests.push((kind, file));
            }
        }
        manifests.sort();
        for (kind, file) in manifests {
            if !self.has_loaded(file, kind) {
                self.load_manifest(file, kind);
            }
        }
    }

    fn recognise(&mut self, file: &Path) -> Option<Kind> {
        match self.store.recognise(file) {
            Ok(kind) => return kind,
            // All of a package is the plugin's. A repository may hold large data of any kind.
            Err(Parsed::Refused(refusal)) if self.store.is_in_a_zip(file) => {
                self.loaded.files.refusals.push(refusal);
            }
            Err(Parsed::Refused(refusal)) => {
                self.loaded.files.passed_over.push(refusal.to_string())
            }
            Err(Parsed::Unreadable(cause)) => {
                let failure = Failure::unreadable(self.store.name(file), cause);
                self.loaded.files.unreadable.push(failure);
            }
            Err(Parsed::Document(_) | Parsed::Broken(_)) => {}
        }
        None
    }

    fn load_manifest(&mut self, file: &Path, kind: Kind) {
        let package = match self.store.parse(file, kind) {
            Parsed::Document(app) if kind == Kind::App => {
                Package { folder: own_package(file), app: Some(app) }
            }
            _ => self.enclosing_package(file),
        };
        self.load(file, kind, &package);
    }

    fn enclosing_package(&mut self, file: &Path) -> Package {
        for folder in folder_of(file).ancestors().take(MOST_FOLDERS_UP) {
            let candidate = folder.join(APP_MANIFEST);
            if let Ok(Some(Kind::App)) = self.store.recognise(&candidate)
                && let Parsed::Document(app) = self.store.parse(&candidate, Kind::App)
            {
                let is_its_app = self.leads_to(&candidate, Kind::App, folder, file);
                return Package { folder: folder.to_owned(), app: is_its_app.then_some(app) };
            }
        }
        Package { folder: own_package(file), app: None }
    }

    fn leads_to(&mut self, manifest: &Path, kind: Kind, package: &Path, target: &Path) -> bool {
        if kind == Kind::Plugin || manifest == target {
            return manifest == target;
        }
        let Parsed::Document(document) = self.store.parse(manifest, kind) else { return false };
        kind.references(document.root()).iter().any(|reference| {
            let file = locate(self.store, package, folder_of(manifest), reference.written).file;
            file.is_some_and(|file| self.leads_to(&file, reference.kind, package, target))
        })
    }
}

fn own_package(manifest: &Path) -> PathBuf {
    let folder = folder_of(manifest);
    if is_generated(folder) { folder_of(folder) } else { folder }.to_owned()
}
