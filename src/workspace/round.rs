//! Choosing the fixes that can be applied together.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use crate::check::{Diagnostic, FixDoubts, Report};
use crate::diagnostic::{Edit, Fixes};
use crate::source::Source;

/// Which fixes are applied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FixMode {
    Safe,
    /// Where there is no safe fix, a suggestion is applied if it has no equal.
    Suggestions,
}

/// One round of fixes. What they uncover, and what had to wait, is found by checking again.
pub struct Round {
    /// Each has the fix that was applied as its fix.
    pub fixed: Vec<Diagnostic>,
    /// Each pair is a file that changes, and its new text.
    pub texts: Vec<(Rc<Source>, String)>,
}

impl Round {
    pub fn of(report: &Report, mode: FixMode, held_back: &FixDoubts) -> Self {
        let mut by_file: BTreeMap<&str, (&Rc<Source>, BTreeMap<usize, &Edit>)> = BTreeMap::new();
        let mut touched = HashSet::new();
        let mut fixed = Vec::new();
        for diagnostic in &report.diagnostics {
            let fixes = &diagnostic.finding.fixes;
            let fix = if mode == FixMode::Safe { fixes.fix.as_ref() } else { fixes.best() };
            let Some(fix) = fix.filter(|fix| fix.can_be_written()) else { continue };
            if held_back.reason_against(diagnostic).is_some() {
                continue;
            }
            let (_, edits) =
                by_file.entry(&fix.source.name).or_insert((&fix.source, BTreeMap::new()));
            let collides = |edit: &Edit| {
                let before = edits.range(..=edit.range.end).next_back();
                before.is_some_and(|(_, taken)| taken.collides_with(edit))
            };
            // A fix was proved on its function as it is now, so each function gets one at a time.
            let subject = (&fix.source.name, diagnostic.function.as_deref().ok_or(&fix.title));
            if !fix.edits.iter().any(collides) && touched.insert(subject) {
                edits.extend(fix.edits.iter().map(|edit| (edit.range.start, edit)));
                let mut applied = diagnostic.clone();
                applied.finding.fixes = Fixes { fix: Some(fix.clone()), suggestions: Vec::new() };
                fixed.push(applied);
            }
        }
        let edited = |(source, edits): (&Rc<Source>, BTreeMap<_, _>)| {
            (source.clone(), Edit::apply_all(&source.text, edits.into_values()))
        };
        Self { fixed, texts: by_file.into_values().map(edited).collect() }
    }
}
