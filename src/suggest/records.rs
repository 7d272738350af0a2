//! Records that have links and give no citation, although the mapping seems to work.

use std::collections::HashSet;

use super::{LOOKED_AT, addresses, link_in, names};
use crate::json::Node;
use crate::json::path::{JsonPath, Selector};
use crate::manifest::{Field, Mapping};
use crate::resolve::{Citation, Resolution, link};
use crate::source::Vocabulary;

pub struct MissedRecords<'a> {
    pub gap: Gap,
    pub payload: Node<'a>,
    /// It is the list of the records, or the one record.
    pub node: Node<'a>,
    pub records: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// The one item is the object around them.
    InsideTheItem,
    /// The one item is the wrapper of a search, and its hits have no links.
    HitsWithoutLinks,
    /// `url` takes the first of them.
    OnlyTheFirst,
    /// They are in a payload that gave no items.
    OtherPayload,
    /// They are elements that `data_path` passes by.
    OtherElements,
    /// They stand beside the list that was selected, which is empty.
    BesideAnEmptyList,
}

pub fn missed_records<'a>(
    mapping: &Mapping,
    resolution: &Resolution<'a>,
    payloads: &[Node<'a>],
) -> Option<MissedRecords<'a>> {
    let payloads = &payloads[..payloads.len().min(LOOKED_AT)];
    if !resolution.exempt.is_empty() && resolution.citations.is_empty() {
        return None;
    }
    if resolution.citations.is_empty() {
        return payloads
            .iter()
            .find_map(|&payload| within(payload, payload, Gap::BesideAnEmptyList));
    }
    let citations = || resolution.citations.iter().take(LOOKED_AT);
    let url = mapping.fields[Field::Url].valid();
    url.and_then(|url| citations().find_map(|citation| only_the_first(url, citation)))
        .or_else(|| inside_an_envelope(resolution))
        .or_else(|| hits_without_links(resolution))
        .or_else(|| in_another_payload(resolution, payloads))
        .or_else(|| in_other_elements(mapping.data_path.valid()?, payloads))
}

fn is_a_source(node: Node) -> bool {
    node.value.is_object()
        && link_in(node).is_some_and(|path| names::stays_in_the_item(&path, None))
}

/// The nearest list of sources at or under `node`, except for the parts of a record and for asides.
fn within<'a>(node: Node<'a>, payload: Node<'a>, gap: Gap) -> Option<MissedRecords<'a>> {
    const DEEPEST: usize = 3;
    let mut level = vec![node];
    for _ in 0..=DEEPEST {
        if let Some(&list) = level.iter().find(|list| list.elements().take(3).any(is_a_source)) {
            return Some(MissedRecords {
                gap,
                payload,
                node: list,
                records: list.elements().count(),
            });
        }
        let members = level.iter().flat_map(|holder| holder.members());
        let containers = members.filter(|(name, member)| {
            member.children().next().is_some() && !names::is_parts(name) && !names::is_aside(name)
        });
        level = containers.map(|(_, member)| member).take(LOOKED_AT).collect();
    }
    None
}

fn only_the_first<'a>(url: &JsonPath, citation: &Citation<'a>) -> Option<MissedRecords<'a>> {
    let segments = url.segments();
    let picks = |selector: &Selector| {
        matches!(
            selector,
            Selector::Index | Selector::Wildcard | Selector::Slice | Selector::Descendants
        )
    };
    if !segments.iter().any(|segment| picks(&segment.selector)) {
        return None;
    }
    let lineage = citation.found(Field::Url)?.lineage(citation.item);
    let list =
        *lineage.iter().find(|node| node.value.as_array().is_some_and(|all| all.len() > 1))?;
    let route = JsonPath::new(&list.path_from(citation.item))?;
    if route.last_name().is_some_and(|name| names::is_parts(name) || names::is_variants(name)) {
        return None;
    }
    let is_a_link = |node: Node| node.as_str().is_some_and(|text| link::parse(text).is_some());
    let records = list.elements().filter(|node| is_a_link(*node) || is_a_source(*node)).count();
    (records > 1).then_some(MissedRecords {
        gap: Gap::OnlyTheFirst,
        payload: citation.payload,
        node: list,
        records,
    })
}

/// The one clickable citation, if its item is an object by itself and not an element of a list.
fn lone_object<'r, 'a>(resolution: &'r Resolution<'a>) -> Option<(&'r Citation<'a>, &'a str)> {
    let [citation] = &resolution.citations[..] else { return None };
    let mut selected = resolution.selection.nodes.iter();
    let is_alone = selected.any(|(_, node)| node.identity() == citation.item.identity());
    is_alone.then_some((citation, citation.clickable_url()?))
}

/// The payload and the list of hits, where the one citation is the wrapper of a search. A record
/// has lists too, so it takes two signs.
fn hits_in_a_wrapper<'a>(resolution: &Resolution<'a>) -> Option<(Node<'a>, Node<'a>)> {
    let (citation, url) = lone_object(resolution)?;
    let wrapper = citation.item;
    if wrapper.keys().any(names::is_an_id) {
        return None;
    }
    let title = citation.found(Field::Title).and_then(Node::as_str);
    let signs = [
        addresses::is_a_listing(url),
        wrapper.keys().any(names::is_paging),
        title.is_none_or(|title| Vocabulary("search results").has_a_word_of(title)),
    ];
    let signs = signs.into_iter().filter(|is_there| *is_there).count();
    let holds_hits = |&(name, list): &(&str, Node)| {
        let is_named_so = names::is_results(name);
        let holds_records = list.value.is_array() && list.elements().all(|it| it.value.is_object());
        let is_something_else =
            names::is_parts(name) || names::is_aside(name) || names::is_variants(name);
        let is_a_list = holds_records || (is_named_so && list.value.is_null());
        is_a_list && !is_something_else && signs + usize::from(is_named_so) >= 2
    };
    let lists = wrapper.members().take(LOOKED_AT).filter(holds_hits);
    let (_, fullest) = lists.max_by_key(|(_, list)| list.elements().count())?;
    Some((citation.payload, fullest))
}

/// The payload and the list of a search that found nothing, and whose wrapper has a link of its own.
pub fn empty_hits<'a>(resolution: &Resolution<'a>) -> Option<(Node<'a>, Node<'a>)> {
    hits_in_a_wrapper(resolution).filter(|(_, hits)| hits.elements().next().is_none())
}

fn hits_without_links<'a>(resolution: &Resolution<'a>) -> Option<MissedRecords<'a>> {
    let (payload, node) = hits_in_a_wrapper(resolution)?;
    let records = node.elements().count();
    let is_unlinked = records > 0 && !node.elements().take(LOOKED_AT).any(is_a_source);
    is_unlinked.then_some(MissedRecords { gap: Gap::HitsWithoutLinks, payload, node, records })
}

/// A record with a page of its own may list others, as an album does its tracks.
fn inside_an_envelope<'a>(resolution: &Resolution<'a>) -> Option<MissedRecords<'a>> {
    let (citation, url) = lone_object(resolution)?;
    let found = within(citation.item, citation.payload, Gap::InsideTheItem)?;
    let is_one_of_them = citation.found(Field::Url)?.is_within(found.node);
    let name = JsonPath::new(&found.node.path_from(citation.item))?;
    let is_an_envelope = addresses::is_a_listing(url)
        || citation.found(Field::Title).is_none()
        || !citation.item.has("id")
            && (name.last_name().is_some_and(names::is_results)
                || citation.item.keys().any(names::is_paging));
    (is_an_envelope && !is_one_of_them).then_some(found)
}

fn in_another_payload<'a>(
    resolution: &Resolution<'a>,
    payloads: &[Node<'a>],
) -> Option<MissedRecords<'a>> {
    if payloads.len() < 2 {
        return None;
    }
    let cited: HashSet<_> = resolution.citations.iter().map(|it| it.payload.identity()).collect();
    let mut others = payloads.iter().filter(|payload| !cited.contains(&payload.identity()));
    others.find_map(|&payload| {
        // The whole result is a payload too, where `content` has entries that are not blocks.
        if payload.has("content") {
            return None;
        }
        let is_a_record =
            payload.keys().any(names::is_title) && !payload.keys().any(names::is_paging);
        let itself = MissedRecords { gap: Gap::OtherPayload, payload, node: payload, records: 1 };
        within(payload, payload, Gap::OtherPayload)
            .or((is_a_record && is_a_source(payload)).then_some(itself))
    })
}

/// A filter or a slice leaves elements out on purpose. An index or a missing member does not.
fn in_other_elements<'a>(path: &JsonPath, payloads: &[Node<'a>]) -> Option<MissedRecords<'a>> {
    let segments = path.segments();
    if segments.iter().any(|segment| matches!(segment.selector, Selector::Filter | Selector::Slice))
    {
        return None;
    }
    let index = segments.iter().position(|segment| segment.name().is_none())?;
    let (before, through) = (path.part(0..index)?, path.part(0..index + 1)?);
    let after = path.part(index + 1..segments.len())?;
    payloads.iter().find_map(|&payload| {
        let list = before.select(payload).next().filter(|list| list.value.is_array())?;
        let followed =
            through.select(payload).take(LOOKED_AT).filter(|it| after.first(it.value).is_some());
        let followed: HashSet<_> = followed.map(Node::identity).collect();
        let mut missed = list.elements().take(LOOKED_AT).filter(|element| {
            !followed.contains(&element.identity())
                && (is_a_source(*element)
                    || within(*element, payload, Gap::OtherElements).is_some())
        });
        let node = missed.next()?;
        Some(MissedRecords { gap: Gap::OtherElements, payload, node, records: 1 + missed.count() })
    })
}
