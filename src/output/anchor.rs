//! Where in the repository a finding goes. Standard input and zip entries are not files there.

use std::path::Path;

use crate::check::Diagnostic;
use crate::source::{Origin, Source, Span, path};

pub struct Anchor<'d> {
    /// From the repository's root, with `/`.
    pub file: String,
    pub span: Option<&'d Span>,
    /// The message, after the true place if that is another, and the help.
    pub text: [String; 2],
}

/// The path of a source that is a file of the repository.
pub fn file_in(root: &Path, source: &Source) -> Option<String> {
    let file = source.file()?;
    file.strip_prefix(root).ok().map(path::with_slashes)
}

pub fn anchor<'d>(diagnostic: &'d Diagnostic, root: &Path) -> Anchor<'d> {
    let finding = &diagnostic.finding;
    let own = &finding.primary.span;
    let text = [finding.message.clone(), format!("help: {}", finding.help)];
    if let Some(file) = file_in(root, &own.source) {
        return Anchor { file, span: Some(own), text };
    }
    let displaced =
        |file, span| Anchor { file, span, text: [format!("{own}: {}", text[0]), text[1].clone()] };
    if let Some((file, span)) =
        finding.labels().find_map(|label| Some((file_in(root, &label.span.source)?, &label.span)))
    {
        return displaced(file, Some(span));
    }
    let from_root = |file| path::with_slashes(&path::relative(root, file));
    let manifest = diagnostic.manifest.as_deref().unwrap_or(&own.source);
    match (&own.source.origin, &manifest.origin) {
        (Origin::File(file), _) if file_in(root, manifest).is_none() => {
            Anchor { file: from_root(file), span: Some(own), text }
        }
        (Origin::Archive(file), _) | (_, Origin::File(file) | Origin::Archive(file)) => {
            displaced(from_root(file), None)
        }
        (_, Origin::StandardInput | Origin::Server | Origin::Made) => {
            displaced(".".to_owned(), None)
        }
    }
}
