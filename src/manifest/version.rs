//! The version that a plugin manifest states.

use super::structure::{Minor, numbers};
use crate::json::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// Before v2.1. It is not checked.
    Older,
    Known(Minor),
    /// Checked as v2.4, but it may have keys that v2.4 lacks.
    Newer,
    /// Missing, a placeholder, or no version at all. Checked like `Newer`.
    Unstated,
}

impl Version {
    pub const NAMES: [&'static str; 4] = ["v2.1", "v2.2", "v2.3", "v2.4"];
    const LATEST: Minor = Self::NAMES.len() as Minor;

    pub fn of(root: Node) -> Self {
        match root.text_of("schema_version").and_then(|version| numbers(version.strip_prefix('v')?))
        {
            None => Self::Unstated,
            Some((2, minor @ 1..=Self::LATEST)) => Self::Known(minor),
            Some((..=1, _) | (2, 0)) => Self::Older,
            Some(_) => Self::Newer,
        }
    }

    /// The version whose tables apply.
    pub fn minor(self) -> Minor {
        if let Self::Known(minor) = self { minor } else { Self::LATEST }
    }

    pub fn allows_unknown_keys(self) -> bool {
        matches!(self, Self::Newer | Self::Unstated)
    }
}
