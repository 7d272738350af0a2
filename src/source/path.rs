//! File paths as text. Nothing here touches the disk.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

/// These are percent-encoded in one part of a URI.
pub const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Without `.`, and with `..` taken off the folder before it.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match (component, normal.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// The way from `folder` to `target`, which are both absolute.
pub fn relative(folder: &Path, target: &Path) -> PathBuf {
    let shared = folder
        .components()
        .zip(target.components())
        .take_while(|(left, right)| left == right)
        .count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(target.components().skip(shared)).collect()
}

/// With `/` on every system, as references and URIs are written.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// TypeSpec compiles into this folder of the app package.
pub const GENERATED: &str = ".generated";

pub fn is_generated(folder: &Path) -> bool {
    folder.ends_with(GENERATED)
}
