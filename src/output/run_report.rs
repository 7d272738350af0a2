//! What a run shows: the report of its check, and what the run has done around that.

use crate::check::{Diagnostic, Report};
use crate::diagnostic::{Failure, Level};

pub struct RunReport<'r> {
    pub report: &'r Report<'r>,
    /// All that could not be checked or written, with the report's own failures.
    pub failures: Vec<Failure>,
    /// What `--fix` has done.
    pub fixed: &'r [Diagnostic],
    pub next: Option<NextCommand>,
    pub shows_quiet_notes: bool,
    /// Its reader has quick fixes, and no flags.
    pub is_for_an_editor: bool,
}

/// What a report ends with.
#[derive(Clone)]
pub struct NextCommand {
    /// It reads as "to fix it".
    pub purpose: String,
    /// There are none if the command would need a secret or an unknown address. The purpose then says what to add.
    pub arguments: Option<Vec<String>>,
    /// What else the reader should know before taking the step.
    pub hints: Vec<String>,
}

impl NextCommand {
    pub fn run(purpose: &str, arguments: Vec<String>) -> Self {
        Self { arguments: Some(arguments), ..Self::in_words(purpose.to_owned()) }
    }

    pub fn in_words(purpose: String) -> Self {
        Self { purpose, arguments: None, hints: Vec::new() }
    }
}

impl<'r> RunReport<'r> {
    /// A run that has done nothing but check.
    pub fn of(report: &'r Report<'r>) -> Self {
        let failures = report.failures.clone();
        Self {
            report,
            failures,
            fixed: &[],
            next: None,
            shows_quiet_notes: false,
            is_for_an_editor: false,
        }
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &'r Diagnostic> + use<'r> {
        let shows_all = self.shows_quiet_notes;
        self.report.diagnostics.iter().filter(move |found| shows_all || !found.is_quiet())
    }

    /// What `--approve` has accepted.
    pub fn approved_changes(&self) -> &'r [Diagnostic] {
        self.report.approval.as_ref().map_or(&[], |approval| &approval.changes)
    }

    /// There is no answer unless the gate is on.
    pub fn passes_the_gate(&self) -> Option<bool> {
        let errors = self.diagnostics().filter(|found| found.level == Level::Error).count();
        Some(self.report.gate?.is_passed(errors, self.failures.is_empty()))
    }
}
