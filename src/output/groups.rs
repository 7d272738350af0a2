//! One cause in many places, which text and HTML show and count once.

use super::RunReport;
use crate::check::{Diagnostic, Report};
use crate::diagnostic::grouped;
use crate::diagnostic::wording::{list, quote, without_name};
use crate::rules::{Basis, link_or_uncited};

pub struct FindingGroup<'r> {
    pub first: &'r Diagnostic,
    pub others: Vec<&'r Diagnostic>,
    pub help: String,
}

impl<'r> FindingGroup<'r> {
    pub fn all(run: &RunReport<'r>) -> Vec<Self> {
        Self::of(run.diagnostics(), run.report)
    }

    /// Findings of one plugin share a group if they differ only in their function and their place.
    /// The groups of a plugin's copies are then merged.
    pub fn of(findings: impl IntoIterator<Item = &'r Diagnostic>, report: &Report) -> Vec<Self> {
        let in_a_plugin = grouped(findings, |found| {
            // The replies of a server without a manifest have a name each, and one author.
            let plugin =
                (found.manifest.is_some() || found.function.is_none()).then(|| file_of(found));
            (plugin, found.level, decision(found))
        });
        let of_copies = grouped(in_a_plugin, |group| {
            let (first, span) = (group[0], &group[0].finding.primary.span);
            let file_name = file_of(first).rsplit('/').next();
            (
                file_name,
                &first.function,
                first.level,
                decision(first),
                span.first_line().text().to_owned(),
            )
        });
        let group = |copies: Vec<Vec<&'r Diagnostic>>| {
            let help = shared_help(&copies[0], report);
            let mut others = copies.concat();
            Self { first: others.remove(0), others, help }
        };
        of_copies.into_iter().map(group).collect()
    }

    pub fn members(&self) -> impl Iterator<Item = &'r Diagnostic> {
        [self.first].into_iter().chain(self.others.iter().copied())
    }

    /// "the same for `a` and `b`": the other functions, or else the other copies or places.
    pub fn elsewhere(&self) -> Option<String> {
        let place = |found: &&Diagnostic| match &found.function {
            _ if found.manifest.is_some() && file_of(found) != file_of(self.first) => {
                file_of(found).to_owned()
            }
            Some(name) if found.function != self.first.function => quote(name),
            _ => found.finding.primary.span.to_string(),
        };
        let mut places: Vec<_> = self.others.iter().map(place).collect();
        places.dedup();
        (!places.is_empty()).then(|| format!("the same for {}", list(places, "and")))
    }
}

fn file_of(found: &Diagnostic) -> &str {
    &found.manifest.as_ref().unwrap_or(&found.finding.primary.span.source).name
}

/// What the author must decide. All functions without any link have the same, whichever rule reports them.
fn decision(found: &Diagnostic) -> Option<(&str, String, String)> {
    let (finding, function) = (&found.finding, found.function.as_deref());
    (!finding.has_no_link_at_all).then(|| {
        (found.rule.name, finding.cause_for(function), without_name(&finding.help, function))
    })
}

fn shared_help(group: &[&Diagnostic], report: &Report) -> String {
    let first = group[0];
    if !first.finding.has_no_link_at_all {
        return first.finding.help.clone();
    }
    // With an `uncited` list nothing is guessed any more, so it must name the plugin's actions too.
    let plugin = first.manifest.as_ref().map(|manifest| manifest.name.as_str());
    let facts =
        report.judgements.iter().map(|it| &it.facts).filter(|it| it.manifest_name() == plugin);
    let guessed = facts.filter(|it| it.no_source.is_some_and(|why| why.basis() == Basis::Guessed));
    let mut names: Vec<_> = group.iter().filter_map(|found| found.function.as_deref()).collect();
    names.dedup();
    names.extend(guessed.filter_map(|it| it.name.as_deref()));
    link_or_uncited(&names)
}
