//! What the author can do in an editor to give a function a real response.

use std::path::Path;

use crate::capture::CallName;
use crate::source::path;

/// Each folder is named from the project's own.
pub enum PlaceOfRecordings {
    Configured(String),
    /// It looks like one, and no config names it.
    Unnamed(String),
    None,
}

impl PlaceOfRecordings {
    pub fn of(project: &Path, configured: Option<&Path>) -> Self {
        if let Some(folder) = configured {
            return Self::Configured(path::with_slashes(&path::relative(project, folder)));
        }
        let mut usual = ["responses", "tests/responses", "test/responses"].into_iter();
        usual
            .find(|name| project.join(name).is_dir())
            .map_or(Self::None, |name| Self::Unnamed(name.to_owned()))
    }

    pub fn next_step(&self, function: Option<&str>) -> String {
        let file = CallName { function: function.unwrap_or("tool").to_owned(), label: None }
            .file_name(|_| false);
        match self {
            Self::Configured(folder) => format!("save a real response as {folder}/{file}"),
            Self::Unnamed(folder) => format!(
                "add \"responses\": \"{folder}\" to citecheck.json, since no config names that folder"
            ),
            Self::None => format!(
                "save a real response as responses/{file}, and add \"responses\": \"responses\" to citecheck.json"
            ),
        }
    }
}
