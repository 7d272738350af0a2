//! The terms in which the table of elements is written, and the questions that it answers.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::elements::{self, KINDS};
use crate::diagnostic::spelling::nearest;

/// A type of element or action, or a part of one.
pub struct ElementKind {
    pub name: &'static str,
    family: Family,
    members: &'static [ElementMember],
    /// The names of the members whose values are not checked, with spaces between them.
    options: &'static [&'static str],
    pub lacks: Option<Support>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Element,
    Input,
    Action,
    /// A piece of a `RichTextBlock`.
    Run,
    /// It stands only where its parent asks for it.
    Part,
}

/// What an action would need of Copilot.
#[derive(Clone, Copy)]
pub enum Support {
    Submitting,
    Toggling,
}

pub struct ElementMember {
    pub key: &'static str,
    pub content: MemberContent,
    is_needed: bool,
    /// Other members, any of which makes up for this one.
    substitutes: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum MemberContent {
    Text,
    Address(Purpose),
    /// The address of a picture, or an object that holds one.
    Background,
    One(Slot),
    List(Slot),
    /// A list that is of no use when it is empty.
    FilledList(Slot),
}

/// What a card does with an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Picture,
    Media,
    Link,
    Dialog,
}

/// What may stand in a place.
#[derive(Clone, Copy)]
pub enum Slot {
    Element,
    Action,
    Run,
    /// This kind, whose `type` may be left out.
    Only(&'static str),
    /// This kind, whatever its `type` says.
    Implied(&'static str),
}

impl ElementKind {
    pub(super) const fn new(
        name: &'static str,
        family: Family,
        members: &'static [ElementMember],
        options: &'static [&'static str],
    ) -> Self {
        Self { name, family, members, options, lacks: None }
    }

    pub(super) const fn lacking(self, support: Support) -> Self {
        Self { lacks: Some(support), ..self }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &'static ElementMember> + use<> {
        self.members.iter().chain(elements::shared_by(self.family).0)
    }

    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let options = self.options.iter().chain(elements::shared_by(self.family).1);
        self.members().map(|member| member.key).chain(options.flat_map(|names| names.split(' ')))
    }

    /// The member that `key` is a slip for.
    pub(super) fn meant_by(&self, key: &str) -> Option<&'static str> {
        const DIRECTIVES: [&str; 2] = ["$data", "$when"];
        static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| {
            KINDS.iter().flat_map(ElementKind::names).chain(DIRECTIVES).chain(["type"]).collect()
        });
        // A name of another kind, such as `weight` for an image, is not a slip for `height`.
        // A leading sign is how authors switch a member off.
        if KNOWN.contains(key) || key.starts_with(['_', '-', '/', '#']) || key.starts_with("x-") {
            return None;
        }
        let meant = nearest(key, self.names().chain(DIRECTIVES))?;
        // Too many words are one letter away from `id` or `max`.
        let is_distinctive = meant.len() > 3 || meant == "url" || meant.eq_ignore_ascii_case(key);
        is_distinctive.then_some(meant)
    }
}

impl ElementMember {
    pub(super) const fn optional(key: &'static str, content: MemberContent) -> Self {
        Self { key, content, is_needed: false, substitutes: &[] }
    }

    pub(super) const fn needed(key: &'static str, content: MemberContent) -> Self {
        Self { key, content, is_needed: true, substitutes: &[] }
    }

    /// Makes it needed wherever none of `substitutes` is there.
    pub(super) const fn unless(self, substitutes: &'static [&'static str]) -> Self {
        Self { is_needed: true, substitutes, ..self }
    }

    pub(super) fn is_needed_in(&self, part: &Value) -> bool {
        self.is_needed && self.substitutes.iter().all(|key| part.get(key).is_none())
    }
}

impl MemberContent {
    pub fn purpose(self) -> Option<Purpose> {
        match self {
            Self::Address(purpose) => Some(purpose),
            Self::Background => Some(Purpose::Picture),
            _ => None,
        }
    }
}

impl Slot {
    pub fn kinds(self) -> impl Iterator<Item = &'static ElementKind> + Clone {
        KINDS.iter().filter(move |kind| match self {
            Self::Element => matches!(kind.family, Family::Element | Family::Input),
            Self::Action => kind.family == Family::Action,
            Self::Run => kind.family == Family::Run,
            Self::Only(name) | Self::Implied(name) => kind.name == name,
        })
    }

    /// The kind that the renderer takes `part` for.
    pub(super) fn kind_of(self, part: &Value) -> Option<&'static ElementKind> {
        match (self, part.get("type")) {
            (Self::Implied(_), _) | (Self::Only(_), None) => self.kinds().next(),
            (_, stated) => self.kinds().find(|kind| stated.is_some_and(|name| name == kind.name)),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Element => "element",
            Self::Action => "action",
            Self::Run => "inline",
            Self::Only("Image") => "image",
            Self::Only("Column") => "column",
            Self::Only("TableRow") => "row",
            Self::Only("TableCell") => "cell",
            Self::Only(_) | Self::Implied(_) => "part",
        }
    }
}
