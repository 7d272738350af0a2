//! How well a function fits a reply that nothing names.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::json::Node;
use crate::manifest::{Field, Mapping};
use crate::resolve::Resolution;

#[derive(Clone, Copy)]
pub struct Fit {
    pub clickable: usize,
    pub fields: usize,
    /// It is equal for equal citations.
    pub fingerprint: u64,
}

impl Fit {
    pub fn of(mapping: &Mapping, payloads: &[Node]) -> Self {
        // A mapping past the item limit ranks first, so that the check reports the limit.
        let Some(resolution) = Resolution::new(mapping, payloads) else {
            return Self { clickable: usize::MAX, fields: 0, fingerprint: 0 };
        };
        let mut hasher = DefaultHasher::new();
        for citation in &resolution.citations {
            (citation.status as u8, Field::ALL.map(|field| citation.text(field))).hash(&mut hasher);
        }
        // An empty list and a path that finds nothing differ only in their findings.
        resolution.selection.nodes.is_empty().hash(&mut hasher);
        Self {
            clickable: resolution.clickable(),
            fields: resolution.resolved_fields(),
            fingerprint: hasher.finish(),
        }
    }
}
