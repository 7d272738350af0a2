//! Following references from a manifest down to every file that it needs.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::Gitignore;

use super::locate::{Located, locate};
use super::store::{Parsed, Store};
use crate::diagnostic::wording::quote;
use crate::json::Document;
use crate::manifest::{Breakage, BrokenReference, Files, Kind, PluginFile, Reference};
use crate::source::placeholder;

/// The folder that references may not leave, and its app manifest.
pub struct Package {
    pub folder: PathBuf,
    pub app: Option<Rc<Document<'static>>>,
}

/// What has been read so far, from any PATH.
#[derive(Default)]
pub struct Loaded {
    pub files: Files,
    visited: HashSet<(PathBuf, Kind)>,
}

pub struct Loader<'p> {
    pub store: &'p mut Store,
    pub loaded: &'p mut Loaded,
    exclude: &'p Gitignore,
    waiting: VecDeque<(PathBuf, Kind, Rc<Document<'static>>)>,
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

impl<'p> Loader<'p> {
    pub fn new(store: &'p mut Store, exclude: &'p Gitignore, loaded: &'p mut Loaded) -> Self {
        Self { store, exclude, loaded, waiting: VecDeque::new() }
    }

    pub fn has_loaded(&self, file: &Path, kind: Kind) -> bool {
        self.loaded.visited.contains(&(self.store.key(file), kind))
    }

    pub fn is_excluded(&self, file: &Path) -> bool {
        !self.exclude.is_empty()
            && file.starts_with(self.exclude.path())
            && self.exclude.matched_path_or_any_parents(file, false).is_ignore()
    }

    pub fn load(&mut self, file: &Path, kind: Kind, package: &Package) {
        self.visit(file, kind);
        while let Some((file, kind, document)) = self.waiting.pop_front() {
            if kind == Kind::Plugin {
                self.loaded
                    .files
                    .plugins
                    .push(PluginFile { manifest: document.clone(), app: package.app.clone() });
            }
            if kind <= Kind::Card {
                self.loaded.files.authored.push(document.clone());
            }
            for reference in kind.references(document.root()) {
                self.follow(&reference, folder_of(&file), package);
            }
        }
    }

    fn visit(&mut self, file: &Path, kind: Kind) -> Parsed {
        let parsed = self.store.parse(file, kind);
        if self.loaded.visited.insert((self.store.key(file), kind)) {
            match parsed.clone() {
                Parsed::Document(document) => {
                    self.waiting.push_back((file.to_owned(), kind, document))
                }
                Parsed::Broken(error) => {
                    if kind == Kind::Plugin {
                        self.loaded.files.unparsed_plugins.push(error.span.source.clone());
                    }
                    self.loaded.files.unparsed.push(error);
                }
                Parsed::Refused(refusal) => self.loaded.files.refusals.push(refusal),
                Parsed::Unreadable(_) => {}
            }
        }
        parsed
    }

    fn follow(&mut self, reference: &Reference, folder: &Path, package: &Package) {
        let &Reference { node, written, kind } = reference;
        if placeholder::is_in(written) {
            let holder = &node.document.source().name;
            self.loaded.files.passed_over.push(format!(
                "{holder}: the {} {}, whose path holds a placeholder",
                kind.name(),
                quote(written)
            ));
            return;
        }
        let Located { file, mut breakage } = locate(self.store, &package.folder, folder, written);
        let file = file.filter(|file| kind > Kind::Plugin || !self.is_excluded(file));
        match file.map(|file| self.visit(&file, kind)) {
            Some(Parsed::Document(document)) => self.loaded.files.references.insert(node, document),
            Some(Parsed::Unreadable(cause)) => breakage = Some(Breakage::Unreadable(cause)),
            Some(Parsed::Broken(_)) => self.loaded.files.references.mark_as_broken(node),
            Some(Parsed::Refused(_)) | None => {}
        }
        if let Some(breakage) = breakage {
            let (span, written) = (node.span(), written.to_owned());
            self.loaded.files.references.mark_as_broken(node);
            self.loaded.files.broken_references.push(BrokenReference {
                span,
                written,
                kind,
                breakage,
            });
        }
    }
}
