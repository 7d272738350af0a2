//! How wide the text report is, and how much it shows.

use crate::output::wrap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub(super) verbosity: Verbosity,
    pub(super) width: usize,
}

impl Layout {
    /// Without a terminal, the report has the widest layout.
    pub fn new(verbosity: Verbosity, terminal_width: Option<usize>) -> Self {
        const NARROWEST: usize = 50;
        const WIDEST: usize = 120;
        Self { verbosity, width: terminal_width.unwrap_or(WIDEST).clamp(NARROWEST, WIDEST) }
    }

    pub(super) fn is_verbose(self) -> bool {
        self.verbosity == Verbosity::Verbose
    }

    pub(super) fn at_most(self, normally: usize) -> usize {
        if self.is_verbose() { usize::MAX } else { normally }
    }

    /// Printable text after a label of `indent` columns, with its further lines below the first.
    pub(super) fn hanging(self, text: &str, indent: usize) -> String {
        wrap::lines(text, self.width.saturating_sub(indent)).join(&format!("\n{:indent$}", ""))
    }
}
