//! What ends a run of the command line is one more underline in an editor.

use std::rc::Rc;

use crate::diagnostic::Failure;
use crate::source::{Source, Span};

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
