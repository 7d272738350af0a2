//! An app package, and the folders that the Agents Toolkit keeps in and around it.

use std::path::{Path, PathBuf};

use super::store::Store;
use crate::manifest::Kind;
use crate::source::path::is_generated;

/// A package must give its app manifest this name, so it is where to look.
pub const APP_MANIFEST: &str = "manifest.json";

/// The package of a manifest that no app manifest above it claims.
pub fn own_folder(manifest: &Path) -> PathBuf {
    let folder = folder_of(manifest);
    if is_generated(folder) { folder_of(folder) } else { folder }.to_owned()
}

/// The file of the Agents Toolkit project that builds a package.
pub fn toolkit_file(store: &Store, package: &Path) -> Option<PathBuf> {
    project_file(store, package, &["m365agents.yml", "teamsapp.yml"])
}

pub fn is_in_typespec(store: &Store, package: &Path) -> bool {
    project_file(store, package, &["tspconfig.yaml"]).is_some()
}

fn project_file(store: &Store, package: &Path, names: &[&str]) -> Option<PathBuf> {
    let projects = package.ancestors().take(if store.is_in_a_zip(package) { 0 } else { 2 });
    projects
        .flat_map(|project| names.iter().map(|name| project.join(name)))
        .find(|file| store.real_path(file).is_ok())
}

/// The folder `build` of a package, if the file lies in one. Its copies are renamed, and their
/// references are not.
pub fn build_folder_of<'f>(store: &mut Store, file: &'f Path) -> Option<&'f Path> {
    if store.is_in_a_zip(file) {
        return None;
    }
    file.ancestors().filter(|folder| folder.ends_with("build")).find(|build| {
        let package = folder_of(build);
        package.file_name().is_some_and(|name| name.eq_ignore_ascii_case("appPackage"))
            || matches!(store.recognise(&package.join(APP_MANIFEST)), Ok(Some(Kind::App)))
    })
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
