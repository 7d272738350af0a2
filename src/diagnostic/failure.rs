//! Why something could not be checked at all.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

use crate::source::{Refusal, Span};

/// A sentence that names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    sentence: String,
    /// It is for an editor to underline.
    pub location: Option<FailurePlace>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailurePlace {
    pub source_name: String,
    pub range: Range<usize>,
    /// It is the sentence without its place.
    pub message: String,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { sentence: message.into(), location: None }
    }

    /// "citecheck.json:2:14: this must be an array".
    pub fn in_source(span: Span, message: impl Display) -> Self {
        let (source_name, message) = (span.source.name.clone(), message.to_string());
        let failure = Self::at(&span, &message);
        Self { location: Some(FailurePlace { source_name, range: span.range, message }), ..failure }
    }

    pub fn at(place: impl Display, message: impl Display) -> Self {
        Self::new(format!("{place}: {message}"))
    }

    pub fn unwritable(file: &Path, cause: impl Display) -> Self {
        Self::new(format!("cannot write {}: {cause}", file.display()))
    }

    pub fn unreadable(name: impl Display, cause: impl Display) -> Self {
        Self::new(format!("cannot read {name}: {cause}"))
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.to_string())
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.sentence)
    }
}

impl std::error::Error for Failure {}
