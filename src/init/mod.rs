//! `--init`: writes what a checked run has learnt into `citecheck.json`. It only ever adds.

mod entries;
mod links;
mod open_points;
mod server;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use server::{NewServer, is_the_entry};

use crate::check::Report;
use crate::diagnostic::{Edit, Failure};
use crate::json::edit::{self, Content};
use crate::json::{Document, Node, Text};
use crate::project::config::{Config, FILE_NAME};
use crate::project::{Project, read, write};
use entries::Entries;
use open_points::Written;

pub struct Initialised {
    pub file: PathBuf,
    /// Each is a phrase such as "2 to `calls`".
    pub additions: Vec<String>,
    /// The command of the new server, as it was written.
    pub command: Option<String>,
    /// Each is a sentence about what the author must still decide.
    pub open_points: Vec<String>,
}

/// `new_server` is the server of the command line, and `checked` is PATH.
pub fn init(
    report: &Report,
    config: &Config,
    new_server: Option<&NewServer>,
    checked: &Path,
) -> Result<Initialised, Failure> {
    let present = config.source.as_ref();
    let file = present.map_or_else(|| new_config_file(checked), |it| it.name.clone().into());
    let folder =
        read::absolute_allowing_missing(&file).parent().map(Path::to_owned).unwrap_or_default();
    let called = report.servers.iter().find(|server| server.is_called());
    let is_new = |(new, server): &(&NewServer, _)| {
        !config.servers.iter().any(|old| is_the_entry(old, &new.endpoint, Some(*server)))
    };
    let taken = present.map_or("", |source| &source.text);
    let server = new_server
        .zip(called)
        .filter(is_new)
        .map(|(new, it)| server::entry(new, it, &folder, taken));

    let names_plugins = report.manifests > 1 || plugins_under(&folder, config) > 1;
    let entries =
        Entries { report, policy: &config.policy, folder: names_plugins.then_some(&*folder) };
    let written = Written {
        calls: entries.calls(),
        uncited: entries.uncited(),
        ignored: entries.ignored(),
        links: links::patterns(report, &config.policy),
        server,
    };
    let mut lists = vec![
        ("servers", written.server.iter().map(|server| server.entry.clone()).collect::<Vec<_>>()),
        ("calls", written.calls.iter().map(|(_, entry)| entry.clone()).collect()),
        ("uncited", written.uncited.iter().map(|(_, entry)| entry.clone()).collect()),
        ("ignore", written.ignored.iter().map(|(_, entry)| entry.clone()).collect()),
        ("links", written.links.iter().map(|pattern| pattern.as_str().into()).collect()),
    ];
    lists.retain(|(_, entries)| !entries.is_empty());
    let additions =
        lists.iter().map(|(key, entries)| format!("{} to `{key}`", entries.len())).collect();
    let document = present.and_then(|source| Document::json(Text::Slice(source.whole())).ok());
    match present.zip(document.as_ref()) {
        _ if lists.is_empty() => {}
        Some((source, document)) => write::edited_file(
            source,
            &Edit::apply_all(&source.text, &edits(document.root(), lists)),
        )?,
        None => {
            let text = format!("{:#}\n", Value::from_iter(lists));
            let outcome = write::whole(&file, |output| output.write_all(text.as_bytes()));
            outcome.map_err(|error| Failure::unwritable(&file, error))?;
        }
    }
    Ok(Initialised {
        additions,
        command: written
            .server
            .as_ref()
            .and_then(|it| it.entry["stdio"].as_str().map(str::to_owned)),
        open_points: open_points::of(report, config, &written, &folder),
        file,
    })
}

/// It lies in the working directory, if a check of PATH finds it there.
fn new_config_file(checked: &Path) -> PathBuf {
    let is_inside = read::absolute_allowing_missing(checked)
        .starts_with(read::absolute_allowing_missing(Path::new(".")));
    match checked {
        _ if is_inside => FILE_NAME.into(),
        folder if folder.is_dir() => folder.join(FILE_NAME),
        file => file.with_file_name(FILE_NAME),
    }
}

/// The config is for all of these, also when this run has checked only one.
fn plugins_under(folder: &Path, config: &Config) -> usize {
    let mut project = Project::default();
    project.add_folder(folder, config.exclude.clone()).map_or(0, |()| project.files().plugins.len())
}

fn edits(root: Node, lists: Vec<(&str, Vec<Value>)>) -> Vec<Edit> {
    let (mut edits, mut new_members) = (Vec::new(), Vec::new());
    for (key, entries) in lists {
        match root.get(key) {
            Some(list) => edits.push(edit::push(list, &entries)),
            None => new_members.push((key, Content::New(entries.into()))),
        }
    }
    if !new_members.is_empty() {
        edits.push(edit::append(root, new_members));
    }
    edits
}
