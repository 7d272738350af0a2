//! What each kind of manifest may hold, as tables.

pub mod agent;
pub mod app;
pub mod plugin;

use std::ops::RangeInclusive;

use crate::json::Node;

/// The number after the dot of a version. Each kind of manifest has one major version.
pub type Minor = u32;

/// "2.4" gives 2 and 4.
pub fn numbers(version: &str) -> Option<(u32, Minor)> {
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    Some((major.parse().ok()?, minor.parse().ok()?))
}

pub enum Type {
    Any,
    Text,
    /// A text without a line break.
    Line,
    Boolean,
    Number(RangeInclusive<f64>),
    /// Anything but an object or `null`.
    DefaultValue,
    TextOrTexts,
    Choice(&'static [&'static str]),
    /// Letters, digits and these characters.
    Name(&'static str),
    List(&'static Type),
    /// A text or a list with so many characters or entries.
    Sized(&'static Type, RangeInclusive<usize>),
    /// A list in which no entry stands twice.
    Unique(&'static Type),
    Object(&'static [Member]),
    /// An object that may have other members too.
    OpenObject(&'static [Member]),
    /// An object that has exactly one of two keys.
    OneOf(&'static Type, [&'static str; 2]),
    /// An object whose members, where their name passes the test, are of one type.
    Map(fn(&str) -> bool, &'static Type),
    /// A value whose form depends on what it holds, or on the version.
    Variant(fn(Node, Minor) -> &'static Type),
}

pub struct Member {
    pub key: &'static str,
    pub of_type: Type,
    pub is_required: bool,
    pub versions: RangeInclusive<Minor>,
}

const fn optional(key: &'static str, of_type: Type) -> Member {
    Member { key, of_type, is_required: false, versions: 0..=Minor::MAX }
}

const fn required(key: &'static str, of_type: Type) -> Member {
    Member { key, of_type, is_required: true, versions: 0..=Minor::MAX }
}

impl Member {
    const fn since(mut self, version: Minor) -> Self {
        self.versions = version..=*self.versions.end();
        self
    }

    const fn until(mut self, version: Minor) -> Self {
        self.versions = *self.versions.start()..=version;
        self
    }
}
