//! Notices changes on disk by looking again. Unlike the system's events, that also works on network
//! drives, in containers and for folders that do not exist yet.

mod place;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

pub use place::WatchedPlace;

const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
/// In a large tree, looking takes no more than one part in this many of the time.
const PAUSE_PER_LOOK: u32 = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

#[derive(Default)]
pub struct Watcher {
    places: BTreeSet<WatchedPlace>,
    /// The watcher's owner writes these files and folders itself.
    outputs: Vec<PathBuf>,
    stamps: BTreeMap<PathBuf, Stamp>,
    last_look: Duration,
}

impl Watcher {
    /// The paths must be real.
    pub fn blind_to(outputs: Vec<PathBuf>) -> Self {
        Self { outputs, ..Self::default() }
    }

    /// A change since the last look is still noticed, if it is in a place that stays.
    pub fn watch(&mut self, places: BTreeSet<WatchedPlace>) {
        if places == self.places {
            return;
        }
        let fresh = self.look(places.difference(&self.places));
        self.stamps.retain(|file, _| {
            places.contains(&WatchedPlace::File(file.clone()))
                || places.iter().any(|it| it.holds(file))
        });
        for (file, stamp) in fresh {
            self.stamps.entry(file).or_insert(stamp);
        }
        self.places = places;
    }

    /// Whether a file has come, gone or changed since the last look.
    pub fn has_changed(&mut self) -> bool {
        let start = Instant::now();
        let stamps = self.look(self.places.iter());
        self.last_look = start.elapsed();
        let has_changed = stamps != self.stamps;
        self.stamps = stamps;
        has_changed
    }

    /// Whether a change of this file or folder could matter.
    pub fn covers(&self, path: &Path) -> bool {
        self.places.iter().any(|place| place.holds(path))
            || self.stamps.keys().any(|file| file.starts_with(path))
    }

    /// How long to wait before the next look.
    pub fn pause(&self) -> Duration {
        SHORTEST_PAUSE.max(self.last_look * PAUSE_PER_LOOK)
    }

    fn look<'p>(&self, places: impl Iterator<Item = &'p WatchedPlace>) -> BTreeMap<PathBuf, Stamp> {
        let files: BTreeSet<_> = places.flat_map(WatchedPlace::files).collect();
        let mut stamps = BTreeMap::new();
        let is_an_output = |file: &PathBuf| self.outputs.iter().any(|it| file.starts_with(it));
        for file in files.into_iter().filter(|file| !is_an_output(file)) {
            if let Ok(metadata) = fs::metadata(&file)
                && metadata.is_file()
            {
                let stamp = Stamp { modified: metadata.modified().ok(), length: metadata.len() };
                stamps.insert(file, stamp);
            }
        }
        stamps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_check_could_read_is_a_change() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir(path("node_modules")).unwrap();
        let mut watcher = Watcher::blind_to(vec![path("log.json")]);
        watcher.watch(
            [WatchedPlace::Tree(path("")), WatchedPlace::Recordings(path("responses"))].into(),
        );
        for name in ["log.json", "page.html", "node_modules/a.json"] {
            fs::write(path(name), "{}").unwrap();
            assert!(!watcher.has_changed(), "{name}");
        }
        fs::create_dir(path("responses")).unwrap();
        for name in ["plugin.json", "openapi.yaml", "responses/search.sse"] {
            fs::write(path(name), "{}").unwrap();
            assert!(watcher.has_changed() && !watcher.has_changed(), "{name}");
            fs::remove_file(path(name)).unwrap();
            assert!(watcher.has_changed(), "{name}");
        }
    }

    #[test]
    fn a_change_during_a_check_is_not_lost_when_places_are_added() {
        let folder = tempfile::tempdir().unwrap();
        let (file, tree) =
            (folder.path().join("a.json"), WatchedPlace::Tree(folder.path().to_owned()));
        fs::write(&file, "1").unwrap();
        let mut watcher = Watcher::default();
        watcher.watch([tree.clone()].into());
        fs::write(&file, "12").unwrap();
        watcher.watch([tree, WatchedPlace::File(file)].into());
        assert!(watcher.has_changed());
    }
}
