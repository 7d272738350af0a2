//! What came of opening a link. The check gets these as input, and opens nothing itself.

use std::collections::HashMap;

/// The keys are links as they were sent.
pub type LinkAnswers = HashMap<String, LinkAnswer>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkAnswer {
    Page,
    Json,
    Picture,
    /// It holds the HTTP status.
    Gone(u16),
    NoSuchHost,
    /// It holds why, in words that follow "since".
    NotChecked(String),
}
