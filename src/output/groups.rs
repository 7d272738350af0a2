//! One cause in many places, which text and HTML show and count once.

use super::RunReport;
use crate::check::Diagnostic;
use crate::diagnostic::grouped;
use crate::diagnostic::wording::{list, quote, without_name};

pub struct FindingGroup<'r> {
    pub first: &'r Diagnostic,
    pub others: Vec<&'r Diagnostic>,
}

impl<'r> FindingGroup<'r> {
    /// Findings of one plugin share a group if they differ only in their function and their place.
    pub fn all(run: &RunReport<'r>) -> Vec<Self> {
        let key = |found: &&'r Diagnostic| {
            let (finding, function) = (&found.finding, found.function.as_deref());
            let file = &found.manifest.as_ref().unwrap_or(&finding.primary.span.source).name;
            // The replies of a server without a manifest have a name each, and one author.
            let plugin = (found.manifest.is_some() || function.is_none()).then_some(file);
            (
                found.rule.name,
                plugin,
                finding.cause_for(function),
                without_name(&finding.help, function),
            )
        };
        let groups = grouped(run.diagnostics(), key).into_iter();
        groups.map(|mut others| Self { first: others.remove(0), others }).collect()
    }

    pub fn members(&self) -> impl Iterator<Item = &'r Diagnostic> {
        [self.first].into_iter().chain(self.others.iter().copied())
    }

    /// "the same for `a` and `b`": the other functions, or else the other places.
    pub fn elsewhere(&self) -> Option<String> {
        let place = |found: &&Diagnostic| match &found.function {
            Some(name) if found.function != self.first.function => quote(name),
            _ => found.finding.primary.span.to_string(),
        };
        let mut places: Vec<_> = self.others.iter().map(place).collect();
        places.dedup();
        (!places.is_empty()).then(|| format!("the same for {}", list(places, "and")))
    }
}
