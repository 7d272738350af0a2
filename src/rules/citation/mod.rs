//! Rules about the fields of the citations.

pub mod fields;
pub mod holes;
pub mod links;
pub mod root;
pub mod title;
pub mod url;

use super::Attempt;
use crate::diagnostic::wording::quote;
use crate::json::Node;
use crate::manifest::{Field, Key};
use crate::resolve::{Citation, Outcome};

/// Where a field is missing from an item, and how.
fn gap<'a>(attempt: &Attempt, field: Field, citation: &Citation<'a>) -> (Node<'a>, String) {
    match (citation.fields[field], attempt.tool.mapping.fields[field].valid()) {
        (outcome @ Outcome::Unusable(value, _), _) => {
            (citation.item.at(value), outcome.complaint().to_owned())
        }
        (_, Some(path)) => (citation.item, format!("has nothing at {}", quote(path))),
        (_, None) => (citation.item, format!("has no alias of `{}`", field.key())),
    }
}

/// Points at a citation's link, with these words.
fn mark_link<'a>(citation: &Citation<'a>, words: &str) -> (Node<'a>, String) {
    (citation.found(Field::Url).unwrap_or(citation.item), words.to_owned())
}

/// Whether a field's faults follow from one that another rule reports.
fn is_explained(attempt: &Attempt, field: Field) -> bool {
    attempt.tool.is_unreadable(Key::Field(field)) || root::is_from_root(attempt, field)
}

/// Whether the items are so unlike the mapping that `data_path` is the likelier fault.
fn are_wrong_items(attempt: &Attempt) -> bool {
    if attempt.resolution.resolved_fields() > 0
        || Field::ALL.into_iter().any(|field| root::is_from_root(attempt, field))
    {
        return false;
    }
    let best = attempt.better_data_paths().best();
    best.is_some_and(|best| best.score.clickable > 0 && best.score.titled > 0)
}
