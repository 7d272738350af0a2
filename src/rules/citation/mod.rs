//! Rules about the fields of the citations.

pub mod broken;
pub mod fields;
pub mod hosts;
pub mod links;
pub mod markup;
pub mod root;
pub mod title;
pub mod unfilled;
pub mod url;

use super::ResolvedReply;
use crate::diagnostic::wording::quote;
use crate::json::Node;
use crate::manifest::{Field, Key};
use crate::resolve::{Citation, FieldOutcome};

/// Where a field is missing from an item, and how.
fn gap<'a>(resolved: &ResolvedReply, field: Field, citation: &Citation<'a>) -> (Node<'a>, String) {
    match (citation.fields[field], resolved.tool.mapping.fields[field].valid()) {
        (outcome @ FieldOutcome::Unusable(value, _), _) => {
            (citation.item.at(value), outcome.problem().to_owned())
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
fn is_explained(resolved: &ResolvedReply, field: Field) -> bool {
    resolved.tool.is_unreadable(Key::Field(field)) || root::is_from_root(resolved, field)
}

/// Whether the items are so unlike the mapping that `data_path` is the likelier fault.
pub(super) fn are_wrong_items(resolved: &ResolvedReply) -> bool {
    let has_a_field = resolved.citations().iter().any(|citation| citation.resolved_fields() > 0);
    if has_a_field || Field::ALL.into_iter().any(|field| root::is_from_root(resolved, field)) {
        return false;
    }
    let best = resolved.better_data_paths().best();
    best.is_some_and(|best| best.score.clickable > 0 && best.score.titled > 0)
}
