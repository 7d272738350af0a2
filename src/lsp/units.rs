//! Divides what is open in the editor into units, and keeps them in step with the disk.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::documents::Documents;
use super::unit::Unit;
use crate::approved;
use crate::manifest::Kind;
use crate::project::Project;
use crate::project::config::FILE_NAME;
use crate::source::Source;
use crate::watch::{WatchedPlace, Watcher};

#[derive(Default)]
pub struct Units {
    pub all: Vec<Unit>,
    pub watcher: Watcher,
    /// False once anything has changed but the text of a buffer.
    pub is_loaded: bool,
    /// The keys are the starts of units.
    last_good_configs: HashMap<PathBuf, Option<Rc<Source>>>,
    places: BTreeSet<WatchedPlace>,
    /// An edit may have named a file that is not watched yet.
    may_lack_places: bool,
}

impl Units {
    pub fn invalidate(&mut self) {
        self.is_loaded = false;
    }

    pub fn look_at_the_disk(&mut self) {
        if self.may_lack_places {
            self.watch_what_was_read();
        }
        if self.watcher.has_changed() {
            self.invalidate();
        }
    }

    /// Takes up the text of a buffer.
    pub fn update(&mut self, file: &Path, documents: &Documents) {
        let is_a_new_start =
            is_a_loose_manifest(file, documents) && !self.all.iter().any(|it| it.start == file);
        if is_a_new_start || file.ends_with(FILE_NAME) || file.ends_with(approved::FILE_NAME) {
            self.invalidate();
        }
        if self.is_loaded {
            self.all.iter_mut().for_each(|unit| unit.update(file, documents));
        }
    }

    /// Checks what has changed, and says whether there was any.
    pub fn check(&mut self, documents: &Documents) -> bool {
        let is_fresh = !std::mem::replace(&mut self.is_loaded, true);
        if is_fresh {
            self.load(documents);
        }
        let is_due = is_fresh || self.all.iter().any(|unit| unit.is_due);
        self.all.iter_mut().filter(|unit| unit.is_due).for_each(Unit::check);
        self.may_lack_places |= is_due;
        if is_fresh {
            self.watch_what_was_read();
        }
        is_due
    }

    /// Makes the next check one of all plugins, wherever the last was of one.
    pub fn confirm(&mut self) {
        self.all.iter_mut().for_each(|unit| unit.is_due |= unit.is_provisional);
    }

    /// The unit that knows the file best. A nested one comes after the one around it.
    pub fn of(&mut self, file: &Path) -> Option<&mut Unit> {
        let reader = self.all.iter().rposition(|unit| unit.has_read(file));
        let index = reader.or_else(|| self.all.iter().rposition(|it| file.starts_with(&it.start)));
        self.all.get_mut(index?)
    }

    fn load(&mut self, documents: &Documents) {
        let folders: Vec<_> = documents.folders.iter().map(|folder| folder.path.clone()).collect();
        let loose = documents.buffers.keys().filter(|file| is_a_loose_manifest(file, documents));
        let starts: Vec<_> = outermost(&folders).into_iter().chain(loose.cloned()).collect();
        // The look comes before the reading, so that a change between the two is not lost.
        self.places = starts.iter().flat_map(|start| WatchedPlace::around(start)).collect();
        self.watch_what_was_read();
        self.watcher.has_changed();
        self.all.clear();
        for start in &starts {
            self.add(start, &Project::configured_below(start), documents);
        }
    }

    fn add(&mut self, start: &Path, configured: &[PathBuf], documents: &Documents) {
        let is_below = |folder: &&PathBuf| folder.starts_with(start) && *folder != start;
        let below: Vec<_> = configured.iter().filter(is_below).cloned().collect();
        let last_good = self.last_good_configs.entry(start.to_owned()).or_default();
        let (unit, nested) = Unit::load(start, &outermost(&below), documents, last_good);
        self.all.push(unit);
        for folder in nested {
            self.add(&folder, &below, documents);
        }
    }

    fn watch_what_was_read(&mut self) {
        let read = self.all.iter().flat_map(Unit::places);
        self.watcher.watch(read.chain(self.places.iter().cloned()).collect());
        self.may_lack_places = false;
    }
}

fn outermost(folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = folders.to_vec();
    folders.sort();
    folders.dedup_by(|later, earlier| later.starts_with(earlier));
    folders
}

fn is_a_loose_manifest(file: &Path, documents: &Documents) -> bool {
    let is_in_a_folder = documents.folders.iter().any(|folder| file.starts_with(&folder.path));
    let is_json = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let buffer = documents.buffers.get(file);
    !is_in_a_folder && is_json && buffer.is_some_and(|it| Kind::of_words(it.body()).is_some())
}
