//! Which plugin each file belongs to, so that a keystroke costs the check of one plugin, not of all.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::check::{Diagnostic, Report};
use crate::manifest::Files;
use crate::source::Source;

/// One plugin, as the last check of all plugins saw it.
pub struct Focus {
    pub manifest: PathBuf,
    /// The recordings that were paired with it go by these names.
    pub recordings: BTreeSet<String>,
    /// It holds the manifest, the files that it names, and the recordings.
    files: BTreeSet<PathBuf>,
    tools: Vec<Option<String>>,
}

impl Focus {
    pub fn of_each(files: &Files, report: &Report, recordings: &HashMap<&str, &Path>) -> Vec<Self> {
        let mut by_name = HashMap::new();
        for plugin in &files.plugins {
            let source = plugin.manifest.source();
            let Some(manifest) = source.file() else { continue };
            let focus = Self {
                manifest: manifest.to_owned(),
                recordings: BTreeSet::new(),
                files: plugin
                    .named_files(&files.references)
                    .into_iter()
                    .chain([manifest.to_owned()])
                    .collect(),
                tools: Vec::new(),
            };
            by_name.insert(Some(source.name.clone()), focus);
        }
        for judgement in &report.judgements {
            if let Some(focus) =
                by_name.get_mut(&judgement.facts.manifest_name().map(str::to_owned))
            {
                focus.tools.push(judgement.facts.name.clone());
            }
        }
        for preview in &report.previews {
            if let Some(focus) = by_name.get_mut(&preview.manifest) {
                focus.recordings.insert(preview.response.clone());
                focus.files.extend(recordings.get(preview.response.as_str()).map(PathBuf::from));
            }
        }
        by_name.into_values().collect()
    }

    /// The one among several plugins that all the `edited` files belong to, and to no other.
    pub fn sole<'f>(all: &'f [Self], edited: &BTreeSet<PathBuf>) -> Option<&'f Self> {
        let mut touched = all.iter().filter(|focus| !focus.files.is_disjoint(edited));
        let focus = touched.next()?;
        (all.len() > 1 && touched.next().is_none() && edited.is_subset(&focus.files))
            .then_some(focus)
    }

    /// Whether a report on this plugin alone can stand for its part of the whole. With other tools
    /// than before, it would get other recordings.
    pub fn is_served_by(&self, report: &Report) -> bool {
        let tools: Vec<_> = report.judgements.iter().map(|it| it.facts.name.clone()).collect();
        // A manifest that does not parse has one verdict, without a name.
        report.failures.is_empty() && (tools == self.tools || tools == [None])
    }

    pub fn has(&self, file: &Path) -> bool {
        self.files.contains(file)
    }

    pub fn owns(&self, found: &Diagnostic) -> bool {
        let is_own = |source: &Source| source.file().is_some_and(|it| self.files.contains(it));
        is_own(found.manifest.as_ref().unwrap_or(&found.finding.primary.span.source))
    }
}
