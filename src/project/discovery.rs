//! Which files are manifests to start from, and which package each belongs to.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::config::FILE_NAME;
use super::filling::Filler;
use super::loader::{Loader, Package};
use super::locate::{TEMPLATE_SUFFIX, locate};
use super::package::{self, APP_MANIFEST, folder_of};
use super::store::{Parsed, Store};
use crate::diagnostic::Failure;
use crate::json::{Document, Node};
use crate::manifest::{Kind, Reference, Runtime};
use crate::source::path::GENERATED;
use crate::source::placeholder;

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
        self.is_walking = true;
        let listing = self.store.listing();
        self.loaded.files.skipped.extend(listing.skipped.iter().cloned());
        let is_a_nested_config = |file: &PathBuf| {
            file.ends_with(FILE_NAME) && !self.store.is_at_the_top(file) && !self.is_excluded(file)
        };
        self.loaded.files.has_a_nested_config |= listing.files.iter().any(is_a_nested_config);
        let mut manifests = Vec::new();
        for file in &listing.files {
            if !self.is_excluded(file)
                && let Some(kind) = self.recognise(file)
            {
                match package::build_folder_of(self.store, file) {
                    Some(build) => self.loaded.files.skipped.push(format!(
                        "{}: the copies that a build has left; check its zip instead",
                        self.store.name(build)
                    )),
                    None if self.has_been_built(file) => {
                        let name = self.store.name(file);
                        self.loaded.files.skipped.push(format!(
                            "{name}: a template, since the file that is made from it is checked"
                        ));
                        self.loaded.files.has_a_skipped_template = true;
                    }
                    None => manifests.push((kind, file)),
                }
            }
        }
        manifests.sort();
        for (kind, file) in manifests {
            if !self.has_loaded(file, kind) {
                self.load_manifest(file, kind);
            }
        }
    }

    /// Whether it is `name.template.json`, and `name.json` lies beside it.
    fn has_been_built(&mut self, file: &Path) -> bool {
        let stem = file.file_name().and_then(|name| name.to_str()?.strip_suffix(TEMPLATE_SUFFIX));
        stem.is_some_and(|stem| {
            self.store.folder(folder_of(file)).spelling(format!("{stem}.json").as_ref()).is_some()
        })
    }

    fn recognise(&mut self, file: &Path) -> Option<Kind> {
        match self.store.recognise(file) {
            Ok(kind) => return kind,
            // All of a package is the plugin's. A repository may hold large data of any kind.
            Err(Parsed::Refused(refusal)) if self.store.is_in_a_zip(file) => {
                self.loaded.files.refusals.push(refusal);
            }
            Err(Parsed::Refused(refusal)) => self.loaded.files.skipped.push(refusal.to_string()),
            Err(Parsed::Unreadable(cause)) => {
                let failure = Failure::unreadable(self.store.name(file), cause);
                self.loaded.files.unreadable.push(failure);
            }
            Err(Parsed::Document(_) | Parsed::Broken(_)) => {}
        }
        None
    }

    fn load_manifest(&mut self, file: &Path, kind: Kind) {
        if kind != Kind::App {
            let package = self.enclosing_package(file);
            return self.load(file, kind, &package);
        }
        let mut package = self.package(package::own_folder(file));
        // The toolkit packs TypeSpec's copy of the app manifest in place of the source.
        let generated = package.folder.join(GENERATED);
        let compiled = self.store.folder(&generated);
        let is_replaced =
            file.ends_with(APP_MANIFEST) && compiled.spelling(APP_MANIFEST.as_ref()).is_some();
        let file = if is_replaced { generated.join(APP_MANIFEST) } else { file.to_owned() };
        package.app = self.document(&file, Kind::App, &package);
        let is_compiled = compiled.names().next().is_some();
        if !is_compiled
            && let Some(app) = &package.app
            && self.awaits_compiling(app.root(), &package.folder)
        {
            return self.loaded.files.uncompiled.push(app.source().span(0..0));
        }
        self.load(&file, kind, &package);
        // The compiler alone leaves the app manifest without its agent.
        for file in
            compiled.names().filter(|name| name.ends_with(".json")).map(|name| generated.join(name))
        {
            if !self.is_excluded(&file) && self.recognise(&file) == Some(Kind::Agent) {
                self.load(&file, Kind::Agent, &package);
            }
        }
    }

    /// A TypeSpec project may describe only an API, beside an agent that is written by hand.
    fn awaits_compiling(&mut self, app: Node, folder: &Path) -> bool {
        let is_missing = |store: &mut Store, reference: &Reference| {
            reference.kind == Kind::Agent && locate(store, folder, folder, reference).file.is_none()
        };
        package::is_in_typespec(self.store, folder)
            && Runtime::connectors(app).next().is_none()
            && Kind::App
                .references(app)
                .iter()
                .all(|it| !placeholder::is_in(&it.written) && is_missing(self.store, it))
    }

    fn package(&mut self, folder: PathBuf) -> Package {
        // A zip was filled in when it was built.
        let name = if self.store.is_in_a_zip(&folder) { None } else { self.environment };
        let environment = name.map(|name| self.filled.environment(self.store, &folder, name));
        self.loaded.environments.extend(environment.as_ref().map(|it| it.failure.clone()));
        Package { folder, app: None, environment }
    }

    pub fn document(
        &mut self,
        file: &Path,
        kind: Kind,
        package: &Package,
    ) -> Option<Rc<Document<'static>>> {
        let parsed = match &package.environment {
            Some(environment) => {
                let filler = Filler { store: self.store, environment, folder: folder_of(file) };
                self.filled.parse(filler, file, kind).0
            }
            None => self.store.parse(file, kind),
        };
        match parsed {
            Parsed::Document(document) => Some(document),
            _ => None,
        }
    }

    fn enclosing_package(&mut self, file: &Path) -> Package {
        for folder in folder_of(file).ancestors().take(MOST_FOLDERS_UP) {
            let candidate = folder.join(APP_MANIFEST);
            if let Ok(Some(Kind::App)) = self.store.recognise(&candidate) {
                let mut package = self.package(package::own_folder(&candidate));
                if self.chains(&package).files.contains(file) {
                    package.app = self.document(&candidate, Kind::App, &package);
                }
                return package;
            }
        }
        self.package(package::own_folder(file))
    }
}
