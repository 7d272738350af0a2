//! Payloads in which the mapping does not arrive at the records.

use super::Cause;
use crate::capture::Layer;
use crate::json::Node;
use crate::json::path::{JsonPath, Segment, Selector};
use crate::manifest::{Field, Key, Path};
use crate::rules::ResolvedReply;
use crate::suggest::{LOOKED_AT, Proposal, names};

#[derive(Clone, Copy)]
pub enum Wrapper {
    McpResult,
    PythonResult,
    JsonRpc,
}

/// How far a `data_path` that selects nothing gets.
pub struct Miss<'a> {
    pub path: &'a JsonPath,
    pub written: Node<'a>,
    /// The first segment that selects nothing.
    pub segment: &'a Segment,
    is_at_the_start: bool,
    /// The first node that the segments before it select.
    pub reached: Node<'a>,
    pub payload: Node<'a>,
}

pub fn cause<'a>(resolved: &ResolvedReply<'a>) -> Option<Cause<'a>> {
    if let Some(miss) = Miss::of(resolved) {
        return Some(match miss.wrapper(resolved) {
            Some(wrapper) => Cause::TargetsWrapper(miss, wrapper),
            None if miss.has_reached_an_empty_list() => {
                Cause::Empty { payload: Some(miss.payload), list: miss.reached }
            }
            None => Cause::NoMatch(miss),
        });
    }
    let is_inferred = resolved.tool.mapping.data_path == Path::Absent;
    if resolved.citations().is_empty() {
        return Some(
            match (resolved.resolution.selection.nodes.first(), resolved.payloads.first()) {
                (Some(&(payload, list)), _) => Cause::Empty { payload: Some(payload), list },
                (None, Some(&payload)) => Cause::ScalarPayload(payload),
                (None, None) => {
                    Cause::Empty { payload: None, list: resolved.reply.tool_result()?.content() }
                }
            },
        );
    }
    let are_scalars = resolved.citations().iter().all(|citation| {
        let item = citation.item.value;
        !item.is_object() && !item.is_array() && citation.link.is_none()
    });
    if are_scalars && !is_inferred {
        return Some(Cause::Scalars);
    }
    wrapped_list(resolved).map(Cause::AroundTheList)
}

impl<'a> Miss<'a> {
    fn of(resolved: &ResolvedReply<'a>) -> Option<Self> {
        if !resolved.resolution.selection.nodes.is_empty() {
            return None;
        }
        let path = resolved.tool.mapping.data_path.valid()?;
        let written = resolved.tool.value_of(Key::DataPath)?;
        path.segments().iter().enumerate().rev().find_map(|(index, segment)| {
            let start = path.part(0..index)?;
            let reach = |&payload: &Node<'a>| Some((start.select(payload).next()?, payload));
            let (reached, payload) = resolved.payloads.iter().find_map(reach)?;
            Some(Self { path, written, segment, is_at_the_start: index == 0, reached, payload })
        })
    }

    fn wrapper(&self, resolved: &ResolvedReply) -> Option<Wrapper> {
        if !self.is_at_the_start {
            return None;
        }
        let result = resolved.reply.tool_result();
        let layers = &resolved.reply.layers;
        let is_enveloped = layers.contains(&Layer::JsonRpc)
            || layers.contains(&Layer::Inspector)
            || layers.contains(&Layer::Recording) && result.is_some();
        let structured = result.and_then(|result| result.structured_content());
        let is_wrapped = structured.is_some_and(|data| data.has("result"));
        match self.segment.name()? {
            "content" | "structuredContent" | "structured_content" if result.is_some() => {
                Some(Wrapper::McpResult)
            }
            "result" if is_wrapped && self.path.segments().len() == 1 => {
                Some(Wrapper::PythonResult)
            }
            "result"
                if is_enveloped || result.is_some() && self.path.as_str().contains("content") =>
            {
                Some(Wrapper::JsonRpc)
            }
            _ => None,
        }
    }

    fn has_reached_an_empty_list(&self) -> bool {
        let wants_elements =
            !matches!(self.segment.selector, Selector::Name(_) | Selector::Descendants);
        let is_empty = self.reached.value.as_array().is_some_and(Vec::is_empty)
            || self.reached.value.is_null() && !self.is_at_the_start;
        wants_elements && is_empty
    }
}

/// The list that the items merely surround. A record may have lists of its own, such as its labels.
fn wrapped_list<'a>(resolved: &ResolvedReply<'a>) -> Option<Node<'a>> {
    let citations = resolved.citations();
    if citations.iter().any(|citation| citation.link.is_some() || !citation.item.value.is_object())
    {
        return None;
    }
    let Proposal { mapping, score, .. } =
        resolved.better_data_paths().best().filter(|best| best.score.has_list)?;
    let path = mapping.data_path.valid()?;
    let list = resolved.payloads.iter().find_map(|&payload| path.select(payload).next())?;
    if !citations.iter().take(LOOKED_AT).any(|citation| list.is_within(citation.item)) {
        return None;
    }
    let has_title = citations.iter().any(|citation| citation.found(Field::Title).is_some());
    let has_own_link = || {
        let links = resolved.better_links();
        links.ranked.iter().any(|link| link.score.is_for_readers() && is_outside_lists(link))
    };
    let name = path.last_name().unwrap_or_default();
    let is_main_list = names::is_results(name) || citations.len() == 1 && !names::is_parts(name);
    let is_wrapper = match (has_title, resolved.resolution.resolved_fields()) {
        (_, 0) => score.fields > 0 || citations.len() == 1 && !has_own_link(),
        (false, _) => score.clickable > 0 || score.titled > 0 && !has_own_link(),
        (true, _) => is_main_list && score.clickable > 0 && score.titled > 0 && !has_own_link(),
    };
    is_wrapper.then_some(list)
}

fn is_outside_lists(link: &Proposal) -> bool {
    link.path(Field::Url).is_some_and(JsonPath::is_only_names)
}
