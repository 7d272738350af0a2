//! The paths that could stand at the cursor, the likeliest first.

use super::binding;
use super::paths::{ElementStep, PathCandidate, candidates_from};
use super::site::{CursorTarget, Site};
use super::values::Values;
use crate::card;
use crate::check::FunctionData;
use crate::json::Node;
use crate::json::path::JsonPath;
use crate::manifest::{Field, Key, Path};
use crate::resolve::Resolution;
use crate::suggest::{self, LOOKED_AT};

pub struct Offer {
    pub text: String,
    /// The text with the separator that was typed, since a client drops what does not match that.
    pub as_typed: String,
    pub value: String,
}

pub fn offers(site: &Site, data: &FunctionData) -> Option<Vec<Offer>> {
    let is_binding = matches!(site.subject, CursorTarget::Binding(_));
    let read = if is_binding { binding::query } else { JsonPath::new };
    let (parent, separator) = split(&site.typed, if is_binding { "" } else { "$" });
    let (query, bases) = (read(parent)?, site.bases(data));
    let starts = bases.iter().flat_map(|base| query.select(*base)).take(LOOKED_AT).collect();
    let element = if matches!(site.subject, CursorTarget::DataPath) {
        ElementStep::Each
    } else {
        ElementStep::First
    };
    let mut candidates = candidates_from(starts, element);
    if let (CursorTarget::DataPath, "$", "", Some(&value)) =
        (&site.subject, parent, separator, bases.first())
    {
        candidates.insert(0, PathCandidate { segments: String::new(), value });
    }
    let proposed = proposed(&site.subject, data);
    candidates.sort_by_cached_key(|candidate| {
        let path = format!("{parent}{}", candidate.segments);
        let rank = proposed.iter().position(|proposal| *proposal == path);
        (rank.unwrap_or(proposed.len()), !is_of_the_right_kind(&site.subject, candidate.value))
    });

    let values = Values::of(data);
    let mut offers = Vec::new();
    for PathCandidate { segments, value } in candidates {
        let path = format!("{parent}{segments}");
        let text = if is_binding { card::as_binding(&path) } else { path };
        let as_typed = if text.starts_with(&format!("{parent}{separator}")) {
            text.clone()
        } else {
            format!("{parent}{separator}{}", segments.trim_start_matches(['.', '[']))
        };
        offers.push(Offer { value: values.show(&text, value), text, as_typed });
    }
    if parent.is_empty()
        && matches!(&site.subject, CursorTarget::Binding(around) if around.is_empty())
    {
        add_mapped_fields(&mut offers, data, &values);
    }
    if data.is_sample {
        offers.iter_mut().for_each(|offer| offer.value += " (from the schema)");
    }
    (!offers.is_empty()).then_some(offers)
}

/// The finished part of a path, and the `.`, `[` or `['` that starts the segment being typed.
fn split<'t>(typed: &'t str, root: &'t str) -> (&'t str, &'t str) {
    let open_bracket = typed.rfind('[').filter(|&start| !typed[start..].contains(']'));
    let last_dot = typed.rfind('.').filter(|&start| !typed[start..].contains(']'));
    match open_bracket.or(last_dot) {
        Some(0) => (root, ""),
        Some(start) if typed[start..].starts_with("['") => (&typed[..start], "['"),
        Some(start) => (&typed[..start], &typed[start..=start]),
        None if typed.ends_with(']') => (typed, ""),
        None => (root, ""),
    }
}

/// What the search behind the fixes would put there, so that the two agree.
fn proposed(subject: &CursorTarget, data: &FunctionData) -> Vec<String> {
    let FunctionData { payloads, .. } = *data;
    let mut mapping = data.mapping.clone();
    let paths: Vec<_> = match *subject {
        CursorTarget::DataPath => {
            mapping.data_path = Path::Broken;
            let proposals = suggest::data_paths(&mapping, payloads);
            proposals.ranked.into_iter().map(|it| it.mapping.data_path).collect()
        }
        CursorTarget::Property(Key::Field(field @ (Field::Url | Field::Title))) => {
            mapping.fields[field] = Path::Broken;
            let search = if field == Field::Url { suggest::page_links } else { suggest::titles };
            let resolution = Resolution::of_first(LOOKED_AT, &mapping, payloads);
            let proposals = search(&mapping, &resolution, payloads);
            proposals.ranked.iter().map(|it| it.mapping.fields[field].clone()).collect()
        }
        _ => Vec::new(),
    };
    paths.iter().filter_map(Path::valid).map(JsonPath::to_string).collect()
}

fn is_of_the_right_kind(subject: &CursorTarget, node: Node) -> bool {
    match subject {
        CursorTarget::DataPath => node.elements().any(|element| element.value.is_object()),
        _ => node.value.is_string() || node.value.is_number(),
    }
}

/// A card also sees the citation's fields, under names that the item lacks.
fn add_mapped_fields(offers: &mut Vec<Offer>, data: &FunctionData, values: &Values) {
    let resolution = Resolution::of_first(1, data.mapping, data.payloads);
    let Some(citation) = resolution.citations.first() else { return };
    for field in Field::ALL {
        if let Some(path) = data.mapping.fields[field].valid()
            && let Some(value) = citation.fields[field].value()
            && !offers.iter().any(|offer| offer.text == field.key())
        {
            let value = values.show(path.as_str(), citation.item.at(value));
            let text = field.key().to_owned();
            offers.push(Offer { as_typed: text.clone(), text, value });
        }
    }
}
