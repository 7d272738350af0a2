//! Where the files lie that a check depends on.

use std::path::{Path, PathBuf};

use crate::approved;
use crate::project::config::FILE_NAME;
use crate::project::{Consulted, is_never_entered, project_walk};

/// Each holds a real path, where nothing need exist yet.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum WatchedPlace {
    File(PathBuf),
    /// The project files in a folder, where a missing one may turn up.
    Folder(PathBuf),
    /// The project files at any depth, except for those that git ignores.
    Tree(PathBuf),
    /// All files at any depth, except for hidden ones.
    Recordings(PathBuf),
}

impl WatchedPlace {
    /// A manifest or a folder of them, and each config and approved file that could apply to it.
    pub fn around(start: &Path) -> impl Iterator<Item = Self> {
        let own = if start.is_dir() { Self::Tree } else { Self::File };
        let in_folder = |folder: &Path| {
            [FILE_NAME, approved::FILE_NAME].map(|name| Self::File(folder.join(name)))
        };
        let configs = start.ancestors().flat_map(in_folder);
        configs.chain([own(start.to_owned())])
    }

    pub fn of_consulted(Consulted { files, folders }: Consulted) -> impl Iterator<Item = Self> {
        files.into_iter().map(Self::File).chain(folders.into_iter().map(Self::Folder))
    }

    /// It goes by the path alone, which may be that of a deleted file.
    pub fn holds(&self, file: &Path) -> bool {
        match self {
            Self::File(own) => own == file,
            Self::Folder(folder) => file.parent() == Some(folder) && is_a_project_file(file),
            Self::Tree(folder) => file.strip_prefix(folder).is_ok_and(|inside| {
                is_a_project_file(file) && !inside.iter().any(is_never_entered)
            }),
            Self::Recordings(folder) => file.strip_prefix(folder).is_ok_and(|inside| {
                !inside.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
            }),
        }
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        let folder = match self {
            Self::File(file) => return vec![file.clone()],
            Self::Folder(folder) | Self::Tree(folder) | Self::Recordings(folder) => folder,
        };
        let mut walk = project_walk(folder);
        walk.git_ignore(matches!(self, Self::Tree(_)));
        walk.max_depth(matches!(self, Self::Folder(_)).then_some(1));
        // A report that is redirected into the folder must not set off the next one.
        walk.skip_stdout(true);
        let paths = walk.build().flatten().map(ignore::DirEntry::into_path);
        paths.filter(|path| self.holds(path)).collect()
    }
}

fn is_a_project_file(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name == ".gitignore"
        || name.starts_with(".env.")
        || [".json", ".yaml", ".yml"].iter().any(|extension| name.ends_with(extension))
}
