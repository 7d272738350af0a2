//! From a server's answer to a capture, and what a survey must know of it.

use std::rc::Rc;

use crate::capture::{Body, CallName, Reply};
use crate::json::Node;
use crate::live::{self, Answer, Header};
use crate::manifest::{Field, Mapping};
use crate::resolve::Resolution;
use crate::source::{Origin, Source};
use crate::suggest;

pub fn named(call: &CallName, text: &[u8]) -> Rc<Source> {
    Source::decode(format!("<reply to {}>", call.stem()), Origin::Server, text)
}

/// The body as it came, without secrets. Only a status that matters stands before it.
pub fn capture(
    call: &CallName,
    Answer { status, body }: &Answer,
    headers: &[Header],
) -> Rc<Source> {
    let body = named(call, &live::strike_secrets(body, headers));
    match status {
        Some(status) if *status >= 300 || body.text.trim().is_empty() => {
            named(call, format!("HTTP/1.1 {status}\n\n{}", body.text).as_bytes())
        }
        _ => body,
    }
}

/// Whether the server turned the arguments down. Where it got none, it must say that they are the
/// cause.
pub fn rejects_the_arguments(reply: &Reply, had_arguments: bool) -> bool {
    const INVALID_PARAMETERS: i64 = -32602;
    match &reply.body {
        Body::RpcError(error) => error.value["code"] == INVALID_PARAMETERS,
        Body::HttpError(status, ..) => {
            matches!(status.code, 400 | 422) || had_arguments && status.code == 404
        }
        Body::Mcp(result) if result.is_error() => {
            let mut texts = result.texts_without_json().filter_map(Node::as_str);
            had_arguments
                || texts.any(|text| text.contains("-32602") || text.contains("validation error"))
        }
        _ => false,
    }
}

/// An empty list says nothing of what the tool returns when it finds something.
pub fn is_no_source(reply: &Reply, mapping: &Mapping, had_arguments: bool) -> bool {
    let payloads = reply.payloads();
    let Some(resolution) = Resolution::new(mapping, &payloads) else { return false };
    let is_an_answer = match &reply.body {
        Body::Mcp(result) => !result.is_error() && !result.blocks.is_empty(),
        Body::Plain(_) => true,
        _ => false,
    };
    let is_empty = resolution.citations.is_empty() && !resolution.selection.nodes.is_empty()
        || had_arguments && payloads.iter().any(|payload| has_only_empty_lists(*payload));
    let text = &reply.source.text;
    let has_an_address = ["http:", "https:"].iter().any(|scheme| {
        text.match_indices(scheme)
            .any(|(start, _)| text[start + scheme.len()..].starts_with(['/', '\\']))
    });
    is_an_answer
        && !is_empty
        && !has_an_address
        && !payloads.iter().any(|payload| has_a_link_member(*payload))
        && suggest::error_body(&resolution, &payloads).is_none()
}

fn has_only_empty_lists(payload: Node) -> bool {
    let mut nested =
        payload.children().filter(|it| it.value.is_array() || it.value.is_object()).peekable();
    nested.peek().is_some() && nested.all(|it| it.value.as_array().is_some_and(Vec::is_empty))
}

/// A relative link is a link too, and has a finding of its own.
fn has_a_link_member(node: Node) -> bool {
    let is_one = |(name, member): (&str, Node)| {
        member.value.is_string() && Field::Url.aliases().contains(&name)
    };
    node.members().any(is_one) || node.children().any(has_a_link_member)
}

/// The first record of a reply, whether or not its mapping finds it.
pub fn first_item<'a>(payloads: &[Node<'a>], mapping: &Mapping) -> Option<Node<'a>> {
    let first =
        |mapping: &Mapping| Some(Resolution::of_first(1, mapping, payloads).citations.pop()?.item);
    let own = Resolution::of_first(1, mapping, payloads);
    if own.clickable() > 0 {
        return first(mapping);
    }
    let better = suggest::data_paths(mapping, payloads);
    let list =
        better.best().filter(|best| best.score.has_list).and_then(|best| first(&best.mapping));
    list.or_else(|| first(mapping))
}
