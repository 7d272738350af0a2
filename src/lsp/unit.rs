//! The plugins that share a config and its recordings, which are checked together.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::documents::Documents;
use super::findings::PlacedFailure;
use super::focus::Focus;
use super::recordings::PlaceOfRecordings;
use crate::check::Diagnostic;
use crate::diagnostic::Failure;
use crate::project::config::{self, Config, FILE_NAME};
use crate::project::{Project, read, recordings};
use crate::source::{Origin, Source, path};
use crate::watch::WatchedPlace;
use crate::workspace::Workspace;

pub struct Unit {
    /// It is a folder, or a manifest that is open outside all folders.
    pub start: PathBuf,
    pub workspace: Workspace,
    pub diagnostics: Vec<Diagnostic>,
    pub failures: Vec<PlacedFailure>,
    /// Why something could not be checked, whether or not it has a place in a file.
    pub reasons: Vec<Failure>,
    pub has_a_plugin: bool,
    pub is_due: bool,
    /// The last check was of one plugin, and may have missed an effect on another.
    pub is_provisional: bool,
    /// These files have changed since the last check.
    edited: BTreeSet<PathBuf>,
    focuses: Vec<Focus>,
    /// These are the config and what is read with it.
    settings: Vec<Rc<Source>>,
    mistakes: Vec<Failure>,
    is_partial: bool,
    responses_folder: Option<PathBuf>,
    recordings: BTreeMap<PathBuf, Rc<Source>>,
    /// Why the responses folder or a recording could not be read, by its path.
    unread: BTreeMap<PathBuf, Failure>,
}

impl Unit {
    /// It leaves the `nested` folders to units of their own, and gives those that its config does not
    /// exclude. `last_good` is the last text of its config that had no mistake.
    pub fn load(
        start: &Path,
        nested: &[PathBuf],
        documents: &Documents,
        last_good: &mut Option<Rc<Source>>,
    ) -> (Self, Vec<PathBuf>) {
        let mut unread = BTreeMap::new();
        let read_so_far = RefCell::new(Vec::new());
        let reader = |file: &Path| {
            let text = source(start, &read::absolute(file)?, documents)?;
            read_so_far.borrow_mut().push(text.clone());
            Ok(text)
        };
        let (config, mistakes) =
            Config::load_what_is_right(None, start, &reader, last_good.as_ref());
        if mistakes.is_empty() {
            last_good.clone_from(&config.source);
        }
        let is_excluded =
            |folder: &Path| config::is_excluded(&config.exclude, &folder.join(FILE_NAME));
        let included = nested.iter().filter(|folder| !is_excluded(folder)).cloned().collect();
        let mut project = Project::default();
        if let Some(manifest) = documents.buffers.get(start) {
            let added = project.add_file(start, manifest.text.clone().into_bytes());
            unread.extend(added.err().map(|failure| (start.to_owned(), failure)));
        } else {
            project = Project::of_edited_folder(start, config.exclude.clone(), nested.to_vec());
        }
        let mut unit = Self {
            start: start.to_owned(),
            // The config may speak of the plugins in the nested folders too.
            is_partial: config.policy.is_partial || !nested.is_empty() || !mistakes.is_empty(),
            mistakes,
            workspace: Workspace::new(project, &config),
            diagnostics: Vec::new(),
            failures: Vec::new(),
            reasons: Vec::new(),
            has_a_plugin: false,
            is_due: true,
            is_provisional: false,
            edited: BTreeSet::new(),
            focuses: Vec::new(),
            settings: read_so_far.into_inner(),
            responses_folder: config.responses.as_deref().map(read::absolute_allowing_missing),
            recordings: BTreeMap::new(),
            unread,
        };
        unit.load_recordings(documents);
        for (file, buffer) in &documents.buffers {
            unit.workspace.set_text(file, &buffer.text);
        }
        (unit, included)
    }

    fn load_recordings(&mut self, documents: &Documents) {
        let Some(folder) = self.responses_folder.clone() else { return };
        let mut files = recordings::files_in(&folder).unwrap_or_else(|failure| {
            self.unread.insert(folder, failure);
            Vec::new()
        });
        files.retain(|file| !documents.buffers.contains_key(file));
        files.extend(documents.buffers.keys().filter(|file| self.is_a_recording(file)).cloned());
        for file in files {
            self.load_recording(file, documents);
        }
    }

    fn load_recording(&mut self, file: PathBuf, documents: &Documents) {
        let loaded = source(&self.start, &file, documents).and_then(|source| {
            self.recordings.insert(file.clone(), source.clone());
            self.workspace.set_recording(source)
        });
        match loaded {
            Ok(()) => self.unread.remove(&file),
            Err(failure) => self.unread.insert(file, failure),
        };
    }

    fn is_a_recording(&self, file: &Path) -> bool {
        let place = self.responses_folder.clone().map(WatchedPlace::Recordings);
        place.is_some_and(|place| place.holds(file)) && !recordings::is_clutter(file)
    }

    /// Whether the last check has read the file.
    pub fn has_read(&self, file: &Path) -> bool {
        self.recordings.contains_key(file)
            || self.settings.iter().any(|source| source.file() == Some(file))
            || self.workspace.project().has_parsed(file)
    }

    /// Takes up the text of a buffer.
    pub fn update(&mut self, file: &Path, documents: &Documents) {
        let Some(buffer) = documents.buffers.get(file) else { return };
        let is_a_recording = self.is_a_recording(file);
        if is_a_recording
            || WatchedPlace::Tree(self.start.clone()).holds(file)
            || self.has_read(file)
        {
            self.is_due = true;
            self.edited.insert(file.to_owned());
        }
        // Any file may be named by the next edit of a manifest.
        self.workspace.set_text(file, &buffer.text);
        if is_a_recording {
            self.load_recording(file.to_owned(), documents);
        }
    }

    pub fn check(&mut self) {
        self.is_due = false;
        let edited = std::mem::take(&mut self.edited);
        self.is_provisional = self.check_one_plugin(&edited).is_some();
        if !self.is_provisional {
            self.check_all();
        }
    }

    /// It gives nothing if the edits are not within one plugin.
    fn check_one_plugin(&mut self, edited: &BTreeSet<PathBuf>) -> Option<()> {
        let focus = Focus::sole(&self.focuses, edited)?;
        let found = self.workspace.check_one(&focus.manifest, &focus.recordings, |report| {
            focus.is_served_by(&report).then_some(report.diagnostics)
        })?;
        self.diagnostics.retain(|old| !focus.owns(old));
        self.diagnostics.extend(found.into_iter().filter(|new| focus.owns(new) && !new.is_quiet()));
        Some(())
    }

    fn check_all(&mut self) {
        self.focuses.clear();
        self.diagnostics.clear();
        self.failures.clear();
        let files = self.workspace.files();
        // Without this, recordings would be checked as those of tools that are discovered.
        self.has_a_plugin = files.has_something_to_check();
        if !self.has_a_plugin {
            let refusals = files.refusals.iter().cloned().map(Failure::from);
            self.reasons = refusals.chain(files.unreadable.iter().cloned()).collect();
            return;
        }
        let mut failures: Vec<_> =
            self.mistakes.iter().chain(self.unread.values()).cloned().collect();
        self.workspace.set_partial(self.is_partial);
        match self.workspace.check() {
            Ok(report) => {
                let named = self.recordings.iter().map(|(file, it)| (&*it.name, &**file));
                self.focuses = Focus::of_each(&files, &report, &named.collect());
                self.diagnostics = report.diagnostics;
                self.diagnostics.retain(|found| !found.is_quiet());
                failures.extend(report.failures);
            }
            Err(failure) => failures.push(failure),
        }
        failures.dedup();
        let authored = files.documents.iter().map(|(_, document)| document.source());
        let unparsed = files.unparsed.iter().map(|error| &error.span.source);
        let sources = self.settings.iter().chain(authored).chain(unparsed);
        let sources: Vec<_> = sources.chain(self.recordings.values()).cloned().collect();
        self.failures.extend(failures.iter().filter_map(|it| PlacedFailure::among(&sources, it)));
        self.reasons = failures;
    }

    /// The manifest of the plugin that has this card, description or recording.
    pub fn plugin_of(&self, file: &Path) -> Option<&Path> {
        self.focuses
            .iter()
            .filter(|focus| focus.has(file))
            .map(|focus| focus.manifest.as_path())
            .min()
    }

    pub fn place_of_recordings(&self) -> PlaceOfRecordings {
        let project = self.start.ancestors().find(|it| it.is_dir()).unwrap_or(&self.start);
        PlaceOfRecordings::of(project, self.responses_folder.as_deref())
    }

    pub fn places(&self) -> impl Iterator<Item = WatchedPlace> {
        let recordings = self.responses_folder.clone().map(WatchedPlace::Recordings);
        WatchedPlace::of_consulted(self.workspace.project().consulted()).chain(recordings)
    }
}

/// The text of a buffer or else of the saved file, named from `start`.
fn source(start: &Path, file: &Path, documents: &Documents) -> Result<Rc<Source>, Failure> {
    let folder = if start.is_dir() { start } else { start.parent().unwrap_or(start) };
    let name = path::relative(folder, file).display().to_string();
    let origin = Origin::File(file.to_owned());
    Ok(match documents.buffers.get(file) {
        Some(buffer) => Source::new(name, origin, buffer.body().to_owned()),
        None => Source::decode(name, origin, &read::content(file)?),
    })
}
