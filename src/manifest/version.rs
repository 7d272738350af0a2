//! The version that a plugin manifest states.

use Version::{V2_1, V2_2, V2_3, V2_4};

use super::structure::{Minor, numbers};
use crate::json::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// Before v2.1. It is not checked.
    Older,
    V2_1,
    V2_2,
    V2_3,
    V2_4,
    /// Checked as v2.4, but it may have keys that v2.4 lacks.
    Newer,
    /// Missing, a placeholder, or no version at all. Checked like `Newer`.
    Unstated,
}

impl Version {
    pub const KNOWN: [(Self, &'static str); 4] =
        [(V2_1, "v2.1"), (V2_2, "v2.2"), (V2_3, "v2.3"), (V2_4, "v2.4")];

    pub fn of(root: Node) -> Self {
        match root.text_of("schema_version").and_then(|version| numbers(version.strip_prefix('v')?))
        {
            None => Self::Unstated,
            Some((2, minor @ 1..=4)) => Self::KNOWN[minor as usize - 1].0,
            Some((..=1, _) | (2, 0)) => Self::Older,
            Some(_) => Self::Newer,
        }
    }

    /// The version whose tables apply.
    pub fn minor(self) -> Minor {
        match self {
            V2_1 => 1,
            V2_2 => 2,
            V2_3 => 3,
            _ => 4,
        }
    }

    pub fn allows_unknown_keys(self) -> bool {
        self > V2_4
    }
}
