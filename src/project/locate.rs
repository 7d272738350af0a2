//! From a reference to the file that it names, without leaving the app package.

use std::path::{Path, PathBuf};

use super::store::Store;
use crate::manifest::{Kind, Reference, ReferenceFault};
use crate::source::path;

pub const TEMPLATE_SUFFIX: &str = ".template.json";

/// A file whose name differs only in letter case is both found and a fault.
pub struct Located {
    pub file: Option<PathBuf>,
    pub fault: Option<ReferenceFault>,
}

impl From<ReferenceFault> for Located {
    fn from(fault: ReferenceFault) -> Self {
        Self { file: None, fault: Some(fault) }
    }
}

/// `folder` holds the file in which the reference stands.
pub fn locate(store: &mut Store, package: &Path, folder: &Path, reference: &Reference) -> Located {
    // TypeSpec writes its manifests into `.generated`, and leaves their references as they were.
    let sources = if path::is_generated(folder) { folder.parent() } else { None };
    let folders = match (sources, reference.kind) {
        (Some(sources), Kind::Card) => vec![sources.to_owned(), folder.to_owned()],
        (Some(sources), _) => vec![folder.to_owned(), sources.to_owned()],
        (None, Kind::Agent) => vec![folder.to_owned(), folder.join(path::GENERATED)],
        (None, _) => vec![folder.to_owned()],
    };
    let first = locate_from(store, package, &folders[0], &reference.written);
    if first.file.is_some() {
        return first;
    }
    // A project's own build may make `name.json` from `name.template.json`, which is then checked in its place.
    let template =
        reference.written.strip_suffix(".json").map(|stem| format!("{stem}{TEMPLATE_SUFFIX}"));
    let elsewhere = folders.get(1).map(|folder| (folder.as_path(), reference.written.to_string()));
    let others = elsewhere.into_iter().chain(template.map(|name| (folder, name)));
    let mut located = others.map(|(folder, name)| locate_from(store, package, folder, &name));
    located.find(|other| other.file.is_some()).unwrap_or(first)
}

pub fn locate_from(store: &mut Store, package: &Path, folder: &Path, written: &str) -> Located {
    let written = written.replace('\\', "/");
    let is_absolute =
        written.starts_with('/') || written.get(1..2) == Some(":") || written.contains("://");
    let wanted = path::normalise(
        &written.split('/').fold(folder.to_owned(), |wanted, name| wanted.join(name)),
    );
    let (Ok(inside), false) = (wanted.strip_prefix(package), is_absolute) else {
        return ReferenceFault::OutsidePackage.into();
    };
    let reference_to = |file: &Path| path::with_slashes(&path::relative(folder, file));
    // Names are compared with the folder's listing, so that Windows and Linux give the same answer.
    let mut file = package.to_owned();
    for (depth, name) in inside.iter().enumerate() {
        let folder = store.folder(&file);
        let Some(spelt) = folder.spelling(name) else {
            let similar = folder.nearest(name).map(|similar| {
                inside.iter().skip(depth + 1).fold(file.join(similar), |path, name| path.join(name))
            });
            return ReferenceFault::NotThere(similar.as_deref().map(reference_to)).into();
        };
        file.push(spelt);
        match store.real_path(&file) {
            Ok(real) if real.starts_with(package) => {}
            Ok(_) => return ReferenceFault::OutsidePackage.into(),
            Err(error) => return ReferenceFault::Unreadable(error.to_string()).into(),
        }
    }
    Located {
        fault: (file != wanted).then(|| ReferenceFault::LetterCase(reference_to(&file))),
        file: Some(file),
    }
}
