//! Findings as the protocol's diagnostics, sent for each file in which they have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message,
    PublishDiagnosticsParams, Uri,
};

use super::documents::Documents;
use super::transport;
use super::unit::Unit;
use crate::check;
use crate::diagnostic::{Failure, Finding, Label, Level};
use crate::output::printable;
use crate::source::{Source, Span};

/// What the editor shows. A file without findings has no entry.
#[derive(Default)]
pub struct Published(BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)>);

impl Published {
    /// The `edited` files are sent even if nothing is new, so that the editor knows their present
    /// version to be checked.
    pub fn update(
        &mut self,
        units: &[Unit],
        edited: &BTreeSet<PathBuf>,
        documents: &Documents,
    ) -> io::Result<()> {
        let mut present = by_file(units, documents);
        let is_checked =
            |file: &&PathBuf| units.iter().any(|unit| unit.has_a_plugin && unit.has_read(file));
        for file in self.0.keys().chain(edited.iter().filter(is_checked)) {
            present.entry(file.clone()).or_default();
        }
        for (file, diagnostics) in present {
            let Some(uri) = documents.uri_of(&file) else { continue };
            let version = documents.version_of(&file);
            let mut is_shown = false;
            if let Some((old_uri, old)) = self.0.remove(&file) {
                is_shown = old_uri == uri && old == diagnostics && !edited.contains(&file);
                // A client may take two spellings of a URI for two files.
                if old_uri != uri {
                    publish(&old_uri, None, &[])?;
                }
            }
            if !is_shown {
                publish(&uri, version, &diagnostics)?;
            }
            if !diagnostics.is_empty() {
                self.0.insert(file, (uri, diagnostics));
            }
        }
        Ok(())
    }
}

fn publish(uri: &Uri, version: Option<i32>, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let parameters =
        PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics: diagnostics.to_vec() };
    transport::notify("textDocument/publishDiagnostics", parameters)
}

fn by_file(units: &[Unit], documents: &Documents) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut add = |span: &Span, diagnostic| {
        if let Some(file) = span.source.file() {
            by_file.entry(file.to_owned()).or_default().push(diagnostic);
        }
    };
    for unit in units {
        for found in &unit.diagnostics {
            for label in underlined(found) {
                add(&label.span, diagnostic(found, label, documents));
            }
        }
        for PlacedFailure { span, message } in &unit.failures {
            add(span, plain(span, Level::Error, printable(message), documents));
        }
    }
    // Two units may share a file.
    for diagnostics in by_file.values_mut() {
        diagnostics.sort_by_key(|it| (it.range.start.line, it.range.start.character));
        diagnostics.dedup();
    }
    by_file
}

/// A finding in a recording is also shown on the path that leads to it, where the author types.
pub fn underlined(found: &check::Diagnostic) -> impl Iterator<Item = &Label> {
    let Finding { primary, secondary, .. } = &found.finding;
    let is_in_the_manifest = |label: &Label| {
        found.manifest.as_ref().is_some_and(|it| it.origin == label.span.source.origin)
    };
    let where_it_is_typed = if found.finding.marks_its_second_label {
        secondary.first()
    } else if is_in_the_manifest(primary) {
        None
    } else {
        secondary.iter().find(|label| is_in_the_manifest(label))
    };
    [primary].into_iter().chain(where_it_is_typed)
}

/// The finding as it is shown at one of its labels.
pub fn diagnostic(found: &check::Diagnostic, at: &Label, documents: &Documents) -> Diagnostic {
    let Finding { message, primary, help, .. } = &found.finding;
    let help = format!("help: {help}");
    let lines = [message, &primary.text, &help].into_iter().filter(|line| !line.is_empty());
    let message = lines.map(|line| printable(line)).collect::<Vec<_>>().join("\n");
    let others = found.finding.labels().filter(|label| !std::ptr::eq(*label, at));
    let related: Vec<_> = others.filter_map(|label| related(label, documents)).collect();
    Diagnostic {
        code: Some(Code::String(found.rule.name.to_owned())),
        related_information: (!related.is_empty()).then_some(related),
        ..plain(&at.span, found.level, message, documents)
    }
}

fn plain(span: &Span, level: Level, message: String, documents: &Documents) -> Diagnostic {
    let severity = match level {
        Level::Error => DiagnosticSeverity::Error,
        Level::Warning => DiagnosticSeverity::Warning,
        Level::Note | Level::Off => DiagnosticSeverity::Information,
    };
    Diagnostic {
        range: documents.range(span),
        severity: Some(severity),
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message: Message::String(message),
        ..Diagnostic::default()
    }
}

fn related(label: &Label, documents: &Documents) -> Option<DiagnosticRelatedInformation> {
    let uri = documents.uri_of(label.span.source.file()?)?;
    let location = Location { uri, range: documents.range(&label.span) };
    Some(DiagnosticRelatedInformation { location, message: printable(&label.text) })
}

#[derive(Clone)]
pub struct PlacedFailure {
    pub span: Span,
    pub message: String,
}

impl PlacedFailure {
    /// A failure without a place stands at the top of the source that it names, or else of the first.
    pub fn among(sources: &[Rc<Source>], failure: &Failure) -> Option<Self> {
        if let Some(location) = &failure.location
            && let Some(source) = sources.iter().find(|source| source.name == location.source_name)
        {
            let span = source.span(location.range.clone()).first_line();
            return Some(Self { span, message: location.message.clone() });
        }
        let message = failure.to_string();
        let is_named = |source: &&Rc<Source>| {
            message.strip_prefix(&source.name).is_some_and(|rest| rest.starts_with([':', ' ']))
        };
        let source = sources.iter().find(is_named).or(sources.first())?;
        Some(Self { span: source.whole().first_line(), message })
    }
}
