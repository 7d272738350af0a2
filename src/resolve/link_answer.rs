//! What came of opening a link. The check gets these as input, and opens nothing itself.

use std::collections::HashMap;

/// The keys are links as they were sent.
pub type LinkAnswers = HashMap<String, LinkAnswer>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkAnswer {
    /// A made-up address beside it gets no page.
    Page,
    Json,
    Picture,
    Broken(LinkFault),
    /// It holds why, in words that follow "since".
    NotChecked(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkFault {
    Status(u16),
    NoSuchHost,
    Loop,
    HomePage,
    Silence,
}

impl LinkFault {
    /// "answers HTTP 404", to follow the link's name.
    pub fn problem(self) -> String {
        match self {
            Self::Status(status) => format!("answers HTTP {status}"),
            Self::NoSuchHost => "goes to a host that does not exist".to_owned(),
            Self::Loop => "redirects in a loop".to_owned(),
            Self::HomePage => "redirects to the site's home page".to_owned(),
            Self::Silence => "gets no answer".to_owned(),
        }
    }
}
