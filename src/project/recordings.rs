//! The files of a responses folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::capture::Capture;
use crate::check::Server;
use crate::diagnostic::Failure;
use crate::source::Source;

/// The recordings and the tool lists, at any depth.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let name = format!("the responses folder {}", folder.display());
    fs::read_dir(folder).map_err(|error| Failure::unreadable(&name, error))?;
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .hidden(true)
        .sort_by_file_name(Ord::cmp)
        .build();
    let mut files = Vec::new();
    for entry in walk {
        let path = entry.map_err(|error| Failure::unreadable(&name, error))?.into_path();
        // Opening a named pipe would wait for ever. A link that leads nowhere is reported when read.
        let is_a_file = path.is_file() || !path.exists();
        if is_a_file && !is_clutter(&path) {
            files.push(path);
        }
    }
    Ok(files)
}

/// Whether it is a README, or something that a system, an editor or a merge has left.
pub fn is_clutter(file: &Path) -> bool {
    const NAMES: [&str; 7] =
        ["readme", "readme.md", "readme.txt", "readme.rst", "thumbs.db", "desktop.ini", "icon\r"];
    const ENDINGS: [&str; 10] = [
        "~",
        "#",
        ".bak",
        ".orig",
        ".rej",
        ".swp",
        ".swo",
        ".tmp",
        ":zone.identifier",
        "\u{f03a}zone.identifier",
    ];
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    NAMES.contains(&&*name)
        || name.starts_with("~$")
        || ENDINGS.iter().any(|end| name.ends_with(end))
}

/// The server of a recorded tool list. If its plugin has moved, the names of its tools find it.
pub fn server(list: Rc<Source>) -> Result<Server, Failure> {
    let mut server = Server::recorded(list)?;
    server.tools.as_ref().map_or(Ok(()), ensure_it_parses)?;
    server.runtime.take_if(|runtime| !runtime.plugin.exists());
    Ok(server)
}

pub fn ensure_it_parses(tool_list: &Capture) -> Result<(), Failure> {
    let Some(error) = tool_list.syntax_error() else { return Ok(()) };
    let message = format!("the tool list is not valid JSON: {}", error.cause.problem());
    Err(Failure::in_source(error.span.clone(), message))
}
