//! Where each server's recordings lie, and which files may be replaced.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::capture::{CallName, Capture, recording};
use crate::check::Server;
use crate::diagnostic::Failure;
use crate::manifest::{Files, Kind};
use crate::project::config::{Config, FILE_NAME};
use crate::project::{read, recordings};
use crate::source::Source;

/// The first server has the folder itself, and each further one a folder inside it.
pub struct ServerFolders<'r> {
    root: &'r Path,
    /// The servers that were recorded earlier, and that this run has not met yet.
    earlier: Vec<(PathBuf, Server)>,
    taken: HashSet<PathBuf>,
}

impl<'r> ServerFolders<'r> {
    pub fn read(root: &'r Path, present: &[PathBuf]) -> Result<Self, Failure> {
        let mut earlier = Vec::new();
        for list in present.iter().filter(|file| recording::is_the_tool_list(file)) {
            earlier.push((
                list.parent().unwrap_or(root).to_owned(),
                recordings::server(read::file(list)?)?,
            ));
        }
        Ok(Self {
            root,
            taken: earlier.iter().map(|(folder, _)| folder.clone()).collect(),
            earlier,
        })
    }

    pub fn claim(&mut self, server: &Server) -> PathBuf {
        if let Some(index) =
            self.earlier.iter().position(|(_, earlier)| earlier.is_the_same_as(server))
        {
            return self.earlier.remove(index).0;
        }
        let plugin = server.runtime.as_ref().and_then(|runtime| runtime.plugin.file_stem());
        let name = CallName {
            function: plugin.map_or("server".into(), |it| it.to_string_lossy().to_lowercase()),
            label: None,
        };
        let name = name.file_name(|_| false).replace(".json", "");
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        let inner = [name.clone()].into_iter().chain(numbered).map(|name| self.root.join(name));
        let mut candidates =
            [self.root.to_owned()].into_iter().chain(inner.filter(|folder| !folder.exists()));
        let folder =
            candidates.find(|it| !self.taken.contains(it)).expect("the numbers do not end");
        self.taken.insert(folder.clone());
        folder
    }
}

pub fn ensure_it_stays_inside(file: &Path, root: &Path) -> Result<(), Failure> {
    let mut inside = file.ancestors().take_while(|path| *path != root);
    let is_a_special_file = file.exists() && !file.is_file();
    match inside.find(|path| is_a_special_file || path.is_symlink()) {
        Some(odd) => Err(Failure::at(
            odd.display(),
            "it is a link or not an ordinary file, so nothing was recorded; remove it",
        )),
        None => Ok(()),
    }
}

/// A recording of version 1 and a hand-made one have no mark, so their folder must vouch for them.
pub fn ensure_it_is_a_recording(
    old: &Rc<Source>,
    replaced: &Path,
    present: &[PathBuf],
    files: &Files,
    config: &Config,
) -> Result<(), Failure> {
    if has_the_mark(old) {
        return Ok(());
    }
    let beside = || present.iter().filter(|file| file.parent() == replaced.parent());
    let of_the_project: Vec<_> =
        files.documents.iter().map(|(_, document)| &document.source().origin).collect();
    for file in beside() {
        let Ok(source) = read::file(file) else { continue };
        if of_the_project.contains(&&source.origin) || is_a_project_file(&source) {
            return Err(Failure::new(format!(
                "{} was not replaced, and nothing was recorded, since {} is not a recording; record \
                 into a folder of its own",
                replaced.display(),
                source.name
            )));
        }
    }
    let is_a_list_of_version_1 = |file: &PathBuf| {
        recording::is_the_tool_list(file) && read::file(file).is_ok_and(|list| !has_the_mark(&list))
    };
    let is_configured = config.responses.as_deref().is_some_and(|folder| {
        read::absolute_allowing_missing(replaced)
            .starts_with(read::absolute_allowing_missing(folder))
    });
    if !is_configured && !beside().any(is_a_list_of_version_1) {
        return Err(Failure::new(format!(
            "{} is not a file that --record has written, so nothing was recorded; record into a \
             folder of its own, or name this one under `responses` in {FILE_NAME}",
            replaced.display()
        )));
    }
    Ok(())
}

fn has_the_mark(source: &Rc<Source>) -> bool {
    let is_marked = |capture: Capture| capture.messages().next().is_some_and(recording::is_marked);
    recording::has_our_head(&source.text) || Capture::read(source.clone()).is_ok_and(is_marked)
}

fn is_a_project_file(source: &Rc<Source>) -> bool {
    const NAMES: [&str; 4] = [FILE_NAME, "package.json", "pyproject.toml", "tsconfig.json"];
    let capture = Capture::read(source.clone()).ok();
    let root = capture.as_ref().and_then(|capture| capture.messages().next());
    if root.is_some_and(recording::is_marked) {
        return false;
    }

    source.file().is_some_and(|file| NAMES.iter().any(|name| file.ends_with(name)))
        || Kind::of_words(&source.text).is_some()
        || root.and_then(Kind::of_found).is_some()
        || Kind::of_part(&source.text, root).is_some()
}
