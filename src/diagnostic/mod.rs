//! What a rule says: a finding, its level, and the edit that fixes it.

mod failure;
mod fix;
pub mod spelling;
pub mod wording;

pub use failure::Failure;
pub use fix::{Edit, Fix, Fixes, Suggestion};

use std::collections::HashMap;
use std::hash::Hash;

use crate::source::{Origin, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What a finding does to the verdict of its function, whatever its level is set to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    None,
    Suspect,
    Dead,
}

#[derive(Clone)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// One value as it was approved, and as it is now.
#[derive(Clone)]
pub struct Difference {
    /// The title of its citation.
    pub subject: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone)]
pub struct Finding {
    pub message: String,
    /// A verdict's row says this, where the message tells only of the effect.
    pub cause: Option<String>,
    pub primary: Label,
    pub secondary: Vec<Label>,
    pub differences: Vec<Difference>,
    /// What to write instead.
    pub help: String,
    pub fixes: Fixes,
    /// Its function's records have no link at all, which is one decision for the whole plugin.
    pub has_no_link_at_all: bool,
    /// Its second label is where the author must act, so an editor underlines that too.
    pub marks_its_second_label: bool,
    /// False where the line may hold a token.
    pub shows_snippet: bool,
    /// It takes the place of the rule's own impact.
    pub impact: Option<Impact>,
}

impl Finding {
    pub fn new(message: impl Into<String>, span: Span, help: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            cause: None,
            primary: Label { span, text: String::new() },
            secondary: Vec::new(),
            differences: Vec::new(),
            help: help.into(),
            fixes: Fixes::default(),
            has_no_link_at_all: false,
            marks_its_second_label: false,
            shows_snippet: true,
            impact: None,
        }
    }

    pub fn labelled(mut self, text: impl Into<String>) -> Self {
        self.primary.text = text.into();
        self
    }

    pub fn caused_by(mut self, cause: impl Into<String>) -> Self {
        self.cause = Some(cause.into());
        self
    }

    /// The cause in words that other functions can share.
    pub fn cause_for(&self, function: Option<&str>) -> String {
        wording::without_name(self.cause.as_ref().unwrap_or(&self.message), function)
    }

    /// Adds a second label, if there is a place for it.
    pub fn also(mut self, span: impl Into<Option<Span>>, text: impl Into<String>) -> Self {
        self.secondary.extend(span.into().map(|span| Label { span, text: text.into() }));
        self
    }

    /// Adds a second label at the place where the author must act.
    pub fn also_marked(self, span: impl Into<Option<Span>>, text: impl Into<String>) -> Self {
        Self { marks_its_second_label: true, ..self.also(span, text) }
    }

    /// Adds a fix that needs no evidence, such as the spelling of a key.
    pub fn fixed_by(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.fix = fix.into();
        self
    }

    pub fn with_fixes(mut self, fixes: Fixes) -> Self {
        self.fixes = fixes;
        self
    }

    pub fn without_any_link_if(self, has_no_link_at_all: bool) -> Self {
        Self { has_no_link_at_all, ..self }
    }

    pub fn without_snippet(mut self) -> Self {
        self.shows_snippet = false;
        self
    }

    /// A server's list of tools is not a file to edit, so a snippet of it would not help.
    pub fn only_with_a_snippet_of_a_file(mut self) -> Self {
        self.shows_snippet &= self.primary.span.source.origin != Origin::Server;
        self
    }

    /// Makes its function `suspect`, in the place of what its rule does to a verdict.
    pub fn suspect_if(mut self, is_so: bool) -> Self {
        self.impact = is_so.then_some(Impact::Suspect);
        self
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        std::iter::once(&self.primary).chain(&self.secondary)
    }
}

/// The things that share a key, in the order in which each key first appears. No group is empty.
pub fn grouped<K: Eq + Hash, T>(
    things: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut indexes) = (Vec::<Vec<T>>::new(), HashMap::new());
    for thing in things {
        let index = *indexes.entry(key(&thing)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(thing),
            None => groups.push(vec![thing]),
        }
    }
    groups
}
