//! Rules that hold a function against its OpenAPI operation or MCP tool.

pub mod citable;
pub mod function;
pub mod paths;
pub mod url;

use super::Described;
use crate::manifest::Mapping;
use crate::resolve::Resolution;
use crate::suggest::{self, Proposals};

/// The fields that may hold a link to the item's page, going by the schema.
fn likely_links(described: &Described, mapping: &Mapping) -> Proposals {
    let sample = described.sample();
    let resolution = Resolution::new(mapping, &sample);
    resolution.map(|it| suggest::page_links(mapping, &it, &sample)).unwrap_or_default()
}
