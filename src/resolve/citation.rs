//! From an item to its citation.

use std::borrow::Cow;

use serde_json::Value;

use super::link::{self, Link};
use super::{Assumption, Assumptions};
use crate::json::Node;
use crate::manifest::{Field, Mapping, Mode, Path, PerField};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clickable,
    /// Shown, but dead.
    Unlinked,
    /// Not shown.
    Skipped,
}

/// How a field was found, or why it was not. An alias is given where inference chose the member.
#[derive(Clone, Copy)]
pub enum FieldOutcome<'a> {
    Found(&'a Value, Option<&'static str>),
    /// The title, when no alias gave one.
    HostName,
    /// Null, blank or of the wrong type.
    Unusable(&'a Value, Option<&'static str>),
    NoMatch,
    Unmapped,
}

pub struct Citation<'a> {
    pub payload: Node<'a>,
    pub item: Node<'a>,
    pub status: Status,
    pub fields: PerField<FieldOutcome<'a>>,
    /// The fields that are strings. Rules read these in many passes, and a large tree is not in the cache.
    strings: PerField<Option<&'a str>>,
    /// Absent when there is no usable URL.
    pub link: Option<Link>,
}

impl<'a> Citation<'a> {
    pub fn resolve(
        payload: Node<'a>,
        item: Node<'a>,
        mapping: &Mapping,
        mode: Mode,
        assumptions: &mut Assumptions,
    ) -> Self {
        let mut fields = PerField::from_fn(|field| match &mapping.fields[field] {
            Path::Valid(path) => {
                path.first(item.value).map_or(FieldOutcome::NoMatch, |(value, has_more)| {
                    assumptions.add_if(has_more, Assumption::FirstMatch);
                    FieldOutcome::of(field, value, None)
                })
            }
            Path::Absent if mode == Mode::Inferred && field != Field::Label => {
                infer(field, item, assumptions)
            }
            Path::Absent => FieldOutcome::Unmapped,
            Path::Broken | Path::Unknown => FieldOutcome::NoMatch,
        });
        let strings = PerField::from_fn(|field| fields[field].value()?.as_str());
        let link = strings[Field::Url].map(Link::judge);
        let status = match (link, mode) {
            (Some(Link::Public | Link::Private(_)), _) => Status::Clickable,
            (None, Mode::Inferred) => Status::Skipped,
            _ => Status::Unlinked,
        };
        if mode == Mode::Inferred
            && status == Status::Clickable
            && fields[Field::Title].value().is_none()
        {
            fields[Field::Title] = FieldOutcome::HostName;
        }
        for field in Field::ALL {
            assumptions.add_if(
                fields[field].value().is_some_and(|value| !value.is_string()),
                Assumption::ScalarIsText,
            );
            assumptions.add_if(
                matches!(fields[field], FieldOutcome::Unusable(..)),
                Assumption::UnusableIsMissing,
            );
        }
        assumptions.add_if(matches!(link, Some(Link::Dead(_))), Assumption::OtherUrlIsDead);
        Self { payload, item, status, fields, strings, link }
    }

    pub fn found(&self, field: Field) -> Option<Node<'a>> {
        self.fields[field].value().map(|value| self.item.at(value))
    }

    pub fn url(&self) -> Option<&'a str> {
        self.strings[Field::Url]
    }

    pub fn clickable_url(&self) -> Option<&'a str> {
        if self.status == Status::Clickable { self.url() } else { None }
    }

    /// The field as it was sent.
    pub fn text(&self, field: Field) -> Option<Cow<'a, str>> {
        if let Some(text) = self.strings[field] {
            return Some(Cow::Borrowed(text));
        }
        match self.fields[field] {
            // Parsing has lost the spelling of `12.50`.
            FieldOutcome::Found(value, _) if value.is_f64() => {
                Some(Cow::Borrowed(self.item.at(value).written()))
            }
            FieldOutcome::Found(value, _) => Some(Cow::Owned(value.to_string())),
            FieldOutcome::HostName => link::host(self.url()?).map(Cow::Owned),
            _ => None,
        }
    }

    pub fn resolved_fields(&self) -> usize {
        Field::ALL.into_iter().filter(|field| self.fields[*field].value().is_some()).count()
    }
}

impl<'a> FieldOutcome<'a> {
    fn of(field: Field, value: &'a Value, alias: Option<&'static str>) -> Self {
        let is_usable = match value {
            Value::String(text) => !text.trim().is_empty(),
            Value::Number(_) | Value::Bool(_) => matches!(field, Field::Title | Field::Subtitle),
            _ => false,
        };
        if is_usable { Self::Found(value, alias) } else { Self::Unusable(value, alias) }
    }

    pub fn value(self) -> Option<&'a Value> {
        match self {
            Self::Found(value, _) => Some(value),
            _ => None,
        }
    }

    pub fn alias(self) -> Option<&'static str> {
        match self {
            Self::Found(_, alias) | Self::Unusable(_, alias) => alias,
            _ => None,
        }
    }

    /// "is null": why there is no value, to follow the path or alias.
    pub fn problem(self) -> &'static str {
        match self {
            Self::Unusable(Value::Null, _) => "is null",
            Self::Unusable(Value::String(_), _) => "is blank",
            Self::Unusable(Value::Array(_), _) => "is an array",
            Self::Unusable(Value::Object(_), _) => "is an object",
            Self::Unusable(..) => "is not a string",
            Self::Unmapped => "is not mapped",
            _ => "matches nothing",
        }
    }
}

/// The first alias with a usable value, or else the first that is there.
fn infer<'a>(field: Field, item: Node<'a>, assumptions: &mut Assumptions) -> FieldOutcome<'a> {
    let aliases = field.aliases();
    let mut best: Option<((bool, usize), FieldOutcome)> = None;
    // An item has fewer members than there are aliases, and comparing is cheaper than hashing.
    for (key, member) in item.members() {
        let Some(priority) = aliases.iter().position(|alias| *alias == key) else { continue };
        let outcome = FieldOutcome::of(field, member.value, Some(aliases[priority]));
        let rank = (outcome.value().is_none(), priority);
        assumptions.add_if(outcome.value().is_none(), Assumption::UnusableIsMissing);
        if best.is_none_or(|(best, _)| rank < best) {
            best = Some((rank, outcome));
        }
    }
    if best.is_none() {
        let is_miscased = |key: &str| aliases.iter().any(|alias| alias.eq_ignore_ascii_case(key));
        assumptions.add_if(item.keys().any(is_miscased), Assumption::LetterCaseCounts);
    }
    best.map_or(FieldOutcome::NoMatch, |(_, outcome)| outcome)
}
