//! Between an editor's URIs and the real paths by which a project knows its files.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::percent_encode;
use url::Url;

use crate::project::read;
use crate::source::path::RESERVED;

/// There is none for a URI that names no file, such as `untitled:` or `git:`.
pub fn real_path(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?;
    Some(read::absolute_allowing_missing(&url.to_file_path().ok()?))
}

pub fn of_path(path: &Path) -> Option<Uri> {
    Some(Uri(Url::from_file_path(path).ok()?.into()))
}

/// A folder that is open in the editor.
pub struct OpenFolder {
    uri: Uri,
    pub path: PathBuf,
}

impl OpenFolder {
    pub fn new(uri: Uri) -> Option<Self> {
        Some(Self { path: real_path(&uri)?, uri })
    }

    /// It keeps the editor's spelling of the folder, which may lead through a link.
    pub fn uri_of(&self, file: &Path) -> Option<Uri> {
        let mut uri = self.uri.0.strip_suffix('/').unwrap_or(&self.uri.0).to_owned();
        for name in file.strip_prefix(&self.path).ok()? {
            uri.push('/');
            uri.extend(percent_encode(name.as_encoded_bytes(), RESERVED));
        }
        Some(Uri(uri))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_as_the_editor_names_its_folder() {
        let folder = OpenFolder::new("file:///c%3A/no%20such/".into()).unwrap();
        let file = folder.path.join("é #1").join("100%.json");
        let uri = folder.uri_of(&file).unwrap();
        assert_eq!(uri.0, "file:///c%3A/no%20such/%C3%A9%20%231/100%25.json");
        assert_eq!(real_path(&uri), Some(file));
        assert_eq!(real_path(&"file:///c:/no such".into()), Some(folder.path));
    }

    #[test]
    fn other_schemes_name_no_file() {
        for uri in ["untitled:Untitled-1", "git:/a/b.json?ref", "https://example.com/a.json", ""] {
            assert_eq!(real_path(&uri.into()), None);
        }
    }
}
