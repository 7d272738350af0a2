//! Fixing a copy of the project and checking it again, until nothing more can be fixed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::harm::Baseline;
use super::round::{FixMode, Round};
use crate::check::{self, Diagnostic, FixDoubts, Inputs, Report};
use crate::diagnostic::Failure;
use crate::json::{Document, Text};
use crate::project::Project;
use crate::source::{Origin, Source};

/// Each fix improves its function, so this only guards against a fault in a rule.
const MOST_ROUNDS: usize = 100;

/// A file as it was read, and its text as the fixes leave it.
pub struct FileChange {
    pub file: PathBuf,
    pub original: Rc<Source>,
    pub text: String,
}

#[derive(Default)]
pub struct AppliedFixes {
    pub changes: Vec<FileChange>,
    /// Each finding is at its place before its own fix.
    pub fixed: Vec<Diagnostic>,
}

pub struct FixOutcome {
    pub applied: AppliedFixes,
    pub harms: FixDoubts,
}

pub struct FixLoop<'s> {
    pub project: &'s Project,
    pub inputs: &'s Inputs,
    /// The report on the project as it is.
    pub first: &'s Report<'s>,
}

impl FixLoop<'_> {
    pub fn settle(&self, mode: FixMode, held_back: &FixDoubts) -> Result<FixOutcome, Failure> {
        let mut draft = self.project.clone();
        let mut changes = BTreeMap::new();
        let mut fixed = Vec::new();
        let mut baseline = Baseline::default();
        let mut latest = None;
        for _ in 0..MOST_ROUNDS {
            let report = latest.as_ref().unwrap_or(self.first);
            baseline.extend(report);
            let round = Round::of(report, mode, held_back);
            if round.fixed.is_empty() {
                let applied = AppliedFixes { changes: changes.into_values().collect(), fixed };
                return Ok(FixOutcome { applied, harms: baseline.harms_in(report) });
            }
            fixed.extend(round.fixed);
            for (source, text) in round.texts {
                let Origin::File(file) = source.origin.clone() else { continue };
                ensure_it_parses(&source, &text)?;
                draft.set_text(&file, &text);
                let change = FileChange { file, original: source.clone(), text: String::new() };
                changes.entry(source.name.clone()).or_insert(change).text = text;
            }
            latest = Some(check::check(&draft.files(), self.inputs, &FixDoubts::default())?);
        }
        Err(Failure::new(
            "the fixes keep changing the file, so nothing is written; this is a bug in citecheck",
        ))
    }
}

fn ensure_it_parses(original: &Source, text: &str) -> Result<(), Failure> {
    let name = &original.name;
    let fixed = Source::new(name.clone(), Origin::Made, text.to_owned());
    if Document::project_file(Text::Slice(fixed.whole())).is_ok() {
        return Ok(());
    }
    Err(Failure::new(format!(
        "a fix would break {name}, so nothing is written; this is a bug in citecheck"
    )))
}
