//! Data in the parts of an MCP result that Microsoft's pages do not mention.

use super::Cause;
use crate::capture::{Block, ToolResult};
use crate::json::{Document, Node};
use crate::manifest::Mapping;
use crate::rules::ResolvedReply;
use crate::suggest;

pub enum DataPlace<'a> {
    Structured,
    Resource,
    ResourceLink,
    /// A member of the result, of this name.
    Beside(&'a str),
    /// A server without an SDK may leave `type` out, or send an enum's name such as `TEXT`.
    MistypedBlock,
    /// A server without an SDK may keep the capitals of its C# properties, as in this key.
    MiscasedBlock(&'a str),
}

pub fn cause<'a>(resolved: &ResolvedReply<'a>) -> Option<Cause<'a>> {
    if let Some((key, member)) = resolved.payloads.last().and_then(|body| miscased_member(*body)) {
        return Some(Cause::Outside(DataPlace::MiscasedBlock(key), member));
    }
    let result = resolved.reply.tool_result()?;
    for block in &result.blocks {
        if let Block::Foreign(entry) = block {
            let is_mistyped = entry.get("text").is_some_and(holds_citations);
            return is_mistyped.then_some(Cause::Outside(DataPlace::MistypedBlock, *entry));
        }
    }
    let mut places = places(result).into_iter();
    if resolved.payloads.is_empty() {
        return places.next().map(|(place, node)| Cause::Outside(place, node));
    }
    // The text holds JSON, but perhaps only a status or a count.
    let (place, node) = places.take(4).find(|(_, node)| has_citations(&[*node]))?;
    (!has_citations(resolved.payloads)).then_some(Cause::Outside(place, node))
}

fn miscased_member(body: Node<'_>) -> Option<(&str, Node<'_>)> {
    let content = in_any_case(body, "content")?;
    content.1.elements().take(4).find_map(|block| {
        let (kind, text) = (in_any_case(block, "type")?, in_any_case(block, "text")?);
        let mut members = [content, kind, text].into_iter();
        let miscased = members.find(|(key, _)| key.contains(char::is_uppercase))?;
        holds_citations(text.1).then_some(miscased)
    })
}

fn holds_citations(string: Node) -> bool {
    matches!(Document::within(string), Ok(Some(held)) if has_citations(&[held.root()]))
}

fn in_any_case<'a>(object: Node<'a>, name: &str) -> Option<(&'a str, Node<'a>)> {
    object.members().find(|(key, _)| key.eq_ignore_ascii_case(name))
}

fn has_citations(payloads: &[Node]) -> bool {
    suggest::data_paths(&Mapping::default(), payloads)
        .best()
        .is_some_and(|best| best.score.clickable > 0)
}

/// Where a result has data that is in no text block.
pub fn places<'a>(result: &ToolResult<'a>) -> Vec<(DataPlace<'a>, Node<'a>)> {
    // The Python SDK repeats a returned string, or an empty list, as `{"result": …}`.
    let is_echo = |structured: &Node| {
        structured.keys().eq(["result"])
            && structured.children().all(|wrapped| wrapped.children().next().is_none())
    };
    let structured = result
        .structured_content()
        .filter(|structured| structured.children().next().is_some() && !is_echo(structured));
    let blocks = result.blocks.iter().filter_map(|block| match block {
        Block::Resource(node) => Some((DataPlace::Resource, *node)),
        Block::ResourceLink(node) => Some((DataPlace::ResourceLink, *node)),
        _ => None,
    });
    let members = result
        .foreign_members()
        .filter(|(_, member)| result.blocks.is_empty() || member.children().next().is_some());
    let structured = structured.map(|node| (DataPlace::Structured, node));
    structured
        .into_iter()
        .chain(blocks)
        .chain(members.map(|(key, node)| (DataPlace::Beside(key), node)))
        .collect()
}
