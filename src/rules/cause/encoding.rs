//! Data that was turned into text once too often.

use super::Cause;
use crate::capture::{Context, ToolResult};
use crate::json::{Document, Node};
use crate::manifest::Mapping;
use crate::resolve::RESULTS_ALIASES;
use crate::rules::ResolvedReply;
use crate::suggest::{self, Proposal};

/// A fault of the server shows in the first few.
const LOOKED_AT: usize = 20;

pub fn cause<'a>(resolved: &ResolvedReply<'a>) -> Option<Cause<'a>> {
    let payloads = || resolved.payloads.iter().take(LOOKED_AT).copied();
    if let Some(payload) = payloads().find(|payload| is_second_result(resolved, *payload)) {
        return Some(Cause::SecondResult(payload));
    }
    let items = resolved
        .citations()
        .iter()
        .take(LOOKED_AT)
        .map(|citation| (citation.payload, citation.item));
    let mut wholes = payloads().map(|payload| (payload, payload)).chain(items);
    let (payload, string) = wholes
        .find(|(_, node)| held_json(*node).is_some())
        .or_else(|| payloads().find_map(|it| Some((it, member_with_the_items(resolved, it)?))))?;
    Some(Cause::JsonInAString { payload, string })
}

fn is_second_result(resolved: &ResolvedReply, payload: Node) -> bool {
    let Some(outer) = resolved.reply.tool_result() else { return false };
    let Ok(Some(inner)) = ToolResult::recognise(payload, Context::Unknown) else { return false };
    outer.node.identity() != payload.identity()
        && inner.payloads().len() + inner.texts_without_json().count() > 0
}

/// A record may keep JSON in a field by right, so a member counts only if the items are in it.
fn member_with_the_items<'a>(resolved: &ResolvedReply, payload: Node<'a>) -> Option<Node<'a>> {
    let mapping = resolved.tool.mapping;
    let first_name = mapping.data_path.valid().and_then(|path| path.segments().first()?.name());
    for (key, member) in payload.members().take(LOOKED_AT) {
        let Some(inner) = held_json(member) else { continue };
        let has_no_record = resolved.resolution.resolved_fields() == 0;
        if Some(key) == first_name
            || has_no_record
                && (RESULTS_ALIASES.contains(&key) || has_records(inner.root(), mapping))
        {
            return Some(member);
        }
    }
    None
}

fn held_json(string: Node) -> Option<Document> {
    let inner = Document::within(string).ok()??;
    let value = inner.root().value;
    (value.is_object() || value.is_array() || held_json(inner.root()).is_some()).then_some(inner)
}

fn has_records(payload: Node, mapping: &Mapping) -> bool {
    let is_cited = |mapping| Proposal::new(mapping, &[payload]).score.clickable > 0;
    let is_a_list_of_records =
        |node: Node| node.elements().next().is_some_and(|first| first.value.is_object());
    let has_a_list = || {
        let best = suggest::data_paths(mapping, &[payload]).best().map(|best| best.score);
        best.is_some_and(|best| best.has_list && best.items > 0)
            || payload.children().take(LOOKED_AT).any(is_a_list_of_records)
    };
    is_cited(mapping.clone()) || is_cited(Mapping::default()) || has_a_list()
}
