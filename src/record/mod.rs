//! `--record`: the replies of a checked run as files, from which a later check gets the same verdicts.

mod content;
mod folder;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::capture::{CallName, recording};
use crate::check::{Report, ServerOrigin};
use crate::diagnostic::Failure;
use crate::manifest::Files;
use crate::project::config::Config;
use crate::project::{read, recordings, write};
use content::{Recording, Worth};
use folder::ServerFolders;

/// What became of each file in the folders that were recorded into.
#[derive(Default)]
pub struct Recorded {
    /// Each was made for a server that is not the one in the main folder.
    pub new_folders: Vec<PathBuf>,
    pub added: Vec<PathBuf>,
    pub replaced: Vec<PathBuf>,
    pub unchanged: Vec<PathBuf>,
    /// These are good recordings, and their call gave an error, no hits or only a note this time.
    pub kept: Vec<PathBuf>,
    /// This run made no call for these.
    pub left_over: Vec<PathBuf>,
}

pub fn record(
    report: &Report,
    files: &Files,
    root: &Path,
    config: &Config,
) -> Result<Recorded, Failure> {
    let present = if root.exists() { recordings::files_in(root)? } else { Vec::new() };
    let mut folders = ServerFolders::read(root, &present)?;
    let mut recorded = Recorded::default();
    let mut writes = Vec::new();
    for (index, server) in
        report.servers.iter().enumerate().filter(|(_, it)| it.origin == ServerOrigin::Called)
    {
        let folder = folders.claim(server);
        if folder != root && !folder.exists() {
            recorded.new_folders.push(folder.clone());
        }
        let own: Vec<_> = present.iter().filter(|file| file.parent() == Some(&folder)).collect();
        let mut names = FileNames::of(&own);
        let mut planned =
            vec![(folder.join(recording::TOOL_LIST), Recording::of_tool_list(server, &folder))];
        for call in report.calls.iter().filter(|call| call.record.server == index) {
            planned.push((
                folder.join(names.claim(&call.record.name)),
                Recording::of_call(call, &config.policy.redact),
            ));
        }
        let planned_files: HashSet<_> = planned.iter().map(|(file, _)| file).collect();
        recorded
            .left_over
            .extend(own.into_iter().filter(|file| !planned_files.contains(file)).cloned());
        for (file, recording) in planned {
            folder::ensure_it_stays_inside(&file, root)?;
            match file.exists().then(|| read::file(&file)).transpose()? {
                Some(old) if recording.is_the_same_as(&old) => recorded.unchanged.push(file),
                Some(old) if recording.worth < Worth::of_present(&old) => recorded.kept.push(file),
                Some(old) => {
                    folder::ensure_it_is_a_recording(&old, &file, &present, files, config)?;
                    recorded.replaced.push(file.clone());
                    writes.push((file, recording));
                }
                None => {
                    recorded.added.push(file.clone());
                    writes.push((file, recording));
                }
            }
        }
    }
    // Nothing is written before every file has been found replaceable.
    for (file, recording) in writes {
        let written = fs::create_dir_all(file.parent().unwrap_or(root))
            .and_then(|()| write::whole(&file, |output| output.write_all(&recording.bytes())));
        written.map_err(|error| Failure::unwritable(&file, error))?;
    }
    Ok(recorded)
}

/// The names of the files in one folder, which must differ also where letter case does not count.
struct FileNames {
    by_call: HashMap<CallName, String>,
    in_lowercase: HashSet<String>,
}

impl FileNames {
    fn of(present: &[&PathBuf]) -> Self {
        let name = |file: &Path| Some(file.file_name()?.to_str()?.to_owned());
        let replaceable =
            present.iter().filter(|file| file.extension().is_some_and(|it| it == "json"));
        Self {
            by_call: replaceable
                .filter_map(|file| Some((CallName::of_file(file)?.abridged(), name(file)?)))
                .collect(),
            in_lowercase: present
                .iter()
                .filter_map(|file| Some(name(file)?.to_lowercase()))
                .collect(),
        }
    }

    /// A call keeps the file that it has.
    fn claim(&mut self, call: &CallName) -> String {
        let new = || call.file_name(|name| self.in_lowercase.contains(&name.to_lowercase()));
        let name = self.by_call.get(&call.abridged()).cloned().unwrap_or_else(new);
        self.in_lowercase.insert(name.to_lowercase());
        name
    }
}
