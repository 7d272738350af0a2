//! Why something could not be checked at all.

use std::fmt::{self, Display};

use crate::source::Refusal;

/// A sentence that names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// "citecheck.json:2:14: this must be an array".
    pub fn at(place: impl Display, message: impl Display) -> Self {
        Self(format!("{place}: {message}"))
    }

    pub fn unreadable(name: impl Display, cause: impl Display) -> Self {
        Self(format!("cannot read {name}: {cause}"))
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.to_string())
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Failure {}
