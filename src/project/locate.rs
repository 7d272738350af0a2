//! From a reference to the file that it names, without leaving the app package.

use std::path::{Path, PathBuf};

use super::store::Store;
use crate::manifest::Breakage;
use crate::source::path;

/// A file whose name differs only in letter case is both found and a breakage.
pub struct Located {
    pub file: Option<PathBuf>,
    pub breakage: Option<Breakage>,
}

impl From<Breakage> for Located {
    fn from(breakage: Breakage) -> Self {
        Self { file: None, breakage: Some(breakage) }
    }
}

pub fn is_generated(folder: &Path) -> bool {
    folder.ends_with(".generated")
}

/// `folder` holds the file in which `written` stands.
pub fn locate(store: &mut Store, package: &Path, folder: &Path, written: &str) -> Located {
    let located = locate_from(store, package, folder, written);
    // TypeSpec writes its manifests into `.generated`, and leaves their references as they were.
    if located.file.is_none()
        && is_generated(folder)
        && let Some(parent) = folder.parent()
    {
        let from_parent = locate_from(store, package, parent, written);
        if from_parent.file.is_some() {
            return from_parent;
        }
    }
    located
}

fn locate_from(store: &mut Store, package: &Path, folder: &Path, written: &str) -> Located {
    let written = written.replace('\\', "/");
    let is_absolute = written.starts_with('/') || written.get(1..2) == Some(":");
    let wanted = path::normalise(
        &written.split('/').fold(folder.to_owned(), |wanted, name| wanted.join(name)),
    );
    let (Ok(inside), false) = (wanted.strip_prefix(package), is_absolute) else {
        return Breakage::OutsidePackage.into();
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
            return Breakage::NotThere(similar.as_deref().map(reference_to)).into();
        };
        file.push(spelt);
        match store.real_path(&file) {
            Ok(real) if real.starts_with(package) => {}
            Ok(_) => return Breakage::OutsidePackage.into(),
            Err(error) => return Breakage::Unreadable(error.to_string()).into(),
        }
    }
    Located {
        breakage: (file != wanted).then(|| Breakage::LetterCase(reference_to(&file))),
        file: Some(file),
    }
}
