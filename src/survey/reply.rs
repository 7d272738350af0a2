//! From a server's answer to a capture, and what a survey must know of it.

use std::rc::Rc;

use super::arguments::Basis;
use crate::capture::{Body, CallName, Reply};
use crate::diagnostic::wording::shorten;
use crate::json::Node;
use crate::live::Answer;
use crate::manifest::{Field, Mapping};
use crate::resolve::Resolution;
use crate::source::{Origin, Source};
use crate::suggest;

pub fn named(call: &CallName, text: &[u8]) -> Rc<Source> {
    Source::decode(format!("<reply to {}>", call.stem()), Origin::Server, text)
}

/// The body as it came. Only a status that matters stands before it.
pub fn capture(call: &CallName, Answer { status, body }: &Answer) -> Rc<Source> {
    let body = named(call, body);
    match status {
        Some(status) if *status >= 300 || body.text.trim().is_empty() => {
            named(call, format!("HTTP/1.1 {status}\n\n{}", body.text).as_bytes())
        }
        _ => body,
    }
}

/// The server's words, if it turned the arguments down. Where none was guessed, it must say that they
/// are the cause.
pub fn rejection(reply: &Reply, basis: Basis) -> Option<String> {
    const INVALID_PARAMETERS: i64 = -32602;
    const SIGNS: [&str; 5] =
        ["-32602", "validation", "invalid argument", "invalid input", "invalid param"];
    let words = reply.body.error_message().unwrap_or_default();
    let is_rejection = match &reply.body {
        Body::RpcError(error) => error.value["code"] == INVALID_PARAMETERS,
        Body::HttpError(status, ..) => {
            matches!(status.code, 400 | 422) || basis.has_a_guess && status.code == 404
        }
        Body::Mcp(result) if result.is_error() => {
            basis.has_a_guess || SIGNS.iter().any(|sign| words.to_lowercase().contains(sign))
        }
        _ => false,
    };
    let status = match &reply.body {
        Body::HttpError(status, ..) => format!("HTTP {} ", status.code),
        _ => String::new(),
    };
    is_rejection.then(|| shorten((status + &words).trim(), 100).to_string())
}

/// What a reply says of a tool that maps no `url`.
pub enum Yield {
    /// The rules judge it: it has a link or the place for one, an empty list, or an error.
    Something,
    NoLink,
    /// A search gave no list, so it may only have found nothing.
    NoRecords,
}

impl Yield {
    pub fn of(reply: &Reply, mapping: &Mapping, basis: Basis) -> Self {
        let payloads = reply.payloads();
        let Some(resolution) = Resolution::new(mapping, &payloads) else { return Self::Something };
        let is_an_answer = match &reply.body {
            Body::Mcp(result) => {
                let words = reply.body.error_message().unwrap_or_default().to_lowercase();
                !result.is_error() && !result.blocks.is_empty() && !words.starts_with("error")
            }
            Body::Plain(_) => true,
            _ => false,
        };
        let had_arguments = basis.has_the_query || basis.has_a_guess;
        let is_empty = resolution.citations.is_empty() && !resolution.selection.nodes.is_empty()
            || had_arguments && payloads.iter().any(|payload| has_only_empty_lists(*payload));
        let has_a_link =
            has_an_address(&reply.source.text) || payloads.iter().any(|it| has_a_link_member(*it));
        if !is_an_answer
            || is_empty
            || has_a_link
            || suggest::error_body(&resolution, &payloads).is_some()
        {
            Self::Something
        } else if basis.has_the_query && !payloads.iter().any(|payload| has_a_filled_list(*payload))
        {
            Self::NoRecords
        } else {
            Self::NoLink
        }
    }
}

/// JSON may escape the slashes.
fn has_an_address(text: &str) -> bool {
    ["http:/", "https:/", "http:\\", "https:\\"].iter().any(|start| text.contains(start))
}

fn has_only_empty_lists(payload: Node) -> bool {
    let mut nested =
        payload.children().filter(|it| it.value.is_array() || it.value.is_object()).peekable();
    nested.peek().is_some() && nested.all(|it| it.value.as_array().is_some_and(Vec::is_empty))
}

fn has_a_filled_list(node: Node) -> bool {
    node.elements().next().is_some() || node.children().any(has_a_filled_list)
}

/// A link that is relative or `null` was meant as one, and has a finding of its own.
fn has_a_link_member(node: Node) -> bool {
    node.keys().any(|name| Field::Url.aliases().contains(&name))
        || node.children().any(has_a_link_member)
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
