//! Links that can be clicked, and still fail the reader.

use std::collections::HashMap;

use url::Position;

use super::mark_link;
use super::url::other_link;
use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::json::Node;
use crate::json::path::Segment;
use crate::manifest::{Field, Key};
use crate::resolve::{Citation, LinkAnswer, Status, link};
use crate::rules::advice::Advice;
use crate::rules::faulty::{FaultyCitations, place};
use crate::rules::{Check, ResolvedReply, Rule, Sink, Tool, ToolSchema, server_address};
use crate::source::secret;
use crate::suggest::{LOOKED_AT, addresses, names};

pub static URL_IS_IMAGE: Rule = Rule {
    name: "url-is-image",
    summary: "The link is the item's picture",
    explanation: "The Agents Toolkit maps `url` to an image field when it generates a manifest, \
        and the reader who clicks then gets a bare picture. Map the picture as `thumbnail_url`, \
        and `url` to the item's page. Without a response, citecheck goes by the field's name. With \
        one, `--fix` maps the page if only one field holds it.",
    checks: &[Check::Tool(picture_by_name), Check::Citations(picture_by_value)],
    ..Rule::DOUBTED_LINK
};

const MAP_THE_PAGE: &str =
    "map the picture as `thumbnail_url`, and `url` to a link to the item's page";

fn picture_by_name(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let (Some(path), Some(name)) = (tool.mapping.fields[Field::Url].valid(), tool.name) else {
        return;
    };
    if tool.has_a_response() || !names::leads_to_a_picture(path) {
        return;
    }
    if let Some(span) = tool.span_of(Key::URL) {
        let message = format!("{} links its citations to a picture, {}", quote(name), quote(path));
        sink.report(Finding::new(message, span, MAP_THE_PAGE));
    }
}

fn picture_by_value(resolved: &ResolvedReply, sink: &mut Sink) {
    let path = resolved.tool.mapping.fields[Field::Url].valid();
    let mut links = resolved.citations().iter().filter_map(Citation::clickable_url);
    // One picture among documents is a search hit like any other.
    let are_all_pictures =
        path.is_some_and(names::leads_to_a_picture) || links.all(addresses::is_picture);
    let suspected = resolved.faulty(|citation| {
        let thumbnail = citation.found(Field::ThumbnailUrl).and_then(Node::as_str);
        citation.status == Status::Clickable && (are_all_pictures || thumbnail == citation.url())
    });
    let Some(faulty) = settled_by_opening(resolved, suspected, &LinkAnswer::Picture) else {
        return;
    };
    let message = faulty.share("citation", ["links to a picture", "link to a picture"]);
    sink.report(with_another_link(resolved, &faulty, message, "is a picture", MAP_THE_PAGE));
}

/// What the opened links answered outweighs how any link looks.
fn settled_by_opening<'a>(
    resolved: &ResolvedReply<'a>,
    suspected: Option<FaultyCitations<'a>>,
    fault: &LinkAnswer,
) -> Option<FaultyCitations<'a>> {
    if resolved.tool.link_answers.is_empty() {
        return suspected;
    }
    let confirmed = resolved.faulty(|citation| resolved.answer_of(citation) == Some(fault));
    confirmed.or(suspected
        .filter(|it| !it.any(|citation| resolved.answer_of(citation) == Some(&LinkAnswer::Page))))
}

/// The help is `fallback` where the items have no better link.
fn with_another_link(
    resolved: &ResolvedReply,
    faulty: &FaultyCitations,
    message: String,
    mark: &str,
    fallback: &str,
) -> Finding {
    let Advice { help, fixes } = other_link(resolved).unwrap_or(Advice::in_words(fallback));
    faulty
        .finding(message, help, |citation| mark_link(citation, mark))
        .also(resolved.tool.span_of(Key::URL), "mapped here")
        .with_fixes(fixes)
}

pub static URL_IS_API: Rule = Rule {
    name: "url-is-api",
    summary: "The link is an API endpoint",
    explanation: "The reader who clicks gets raw JSON, or is asked for a token. Many APIs use `url` \
        or `self` for their own address, and keep the page in a field such as `html_url`. The \
        address of the plugin's own MCP server is not a page either. A page about an API is not reported, nor one endpoint among pages. `--fix` maps the page if a \
        field is known to hold it.",
    checks: &[Check::Citations(endpoints)],
    ..Rule::DOUBTED_LINK
};

fn endpoints(resolved: &ResolvedReply, sink: &mut Sink) {
    let faulty = if is_the_address_of_a_resource(resolved) {
        resolved.faulty(|citation| citation.status == Status::Clickable)
    } else if look_like_endpoints(resolved) {
        resolved
            .faulty(|citation| citation.clickable_url().is_some_and(addresses::may_be_an_endpoint))
    } else {
        to_the_server_itself(resolved)
    };
    let Some(faulty) = settled_by_opening(resolved, faulty, &LinkAnswer::Json) else { return };
    let message = faulty.share("citation", ["links to an API endpoint", "link to an API endpoint"]);
    let fallback = "make the server return the address of the item's page";
    sink.report(with_another_link(resolved, &faulty, message, "is for programs", fallback));
}

/// JSON:API, HAL and OData say that these members hold the address of the data, whatever it looks like.
fn is_the_address_of_a_resource(resolved: &ResolvedReply) -> bool {
    let Some(path) = resolved.tool.mapping.fields[Field::Url].valid() else { return false };
    let names: Vec<_> = path.segments().iter().filter_map(Segment::name).collect();
    match names[..] {
        ["links", "self"] | ["links", "self", "href"] => {
            let mut items = resolved.citations().iter().take(LOOKED_AT);
            items.all(|it| it.item.has("type") && it.item.has("attributes"))
        }
        ["_links", "self"] | ["_links", "self", "href"] => true,
        [.., last] => last.starts_with("@odata."),
        [] => false,
    }
}

/// The citations whose link is the address at which Copilot calls the plugin's MCP server.
fn to_the_server_itself<'a>(resolved: &ResolvedReply<'a>) -> Option<FaultyCitations<'a>> {
    let runtimes = resolved.tool.plugin?.runtimes.all.iter().filter(|runtime| runtime.is_mcp);
    let servers: Vec<_> =
        runtimes.filter_map(|runtime| link::parse(&server_address(runtime)?.url)).collect();
    // A server at the root of a site shares its address with the site's pages.
    let servers = servers.iter().filter(|server| server.path() != "/");
    let servers: Vec<_> =
        servers.map(|server| server[..Position::AfterPath].trim_end_matches('/')).collect();
    resolved.faulty(|citation| {
        let address = citation.clickable_url().and_then(|link| link.split(['?', '#']).next());
        address.is_some_and(|address| servers.contains(&address.trim_end_matches('/')))
    })
}

fn look_like_endpoints(resolved: &ResolvedReply) -> bool {
    let links = || resolved.citations().iter().filter_map(Citation::clickable_url).take(LOOKED_AT);
    let is_the_rule =
        |is_so: fn(&str) -> bool| links().filter(|it| is_so(it)).count() * 2 > links().count();
    if !is_the_rule(addresses::may_be_an_endpoint) || links().all(addresses::is_picture) {
        return false;
    }
    // One mark of an API is enough where the item has a page beside it.
    is_the_rule(addresses::is_an_endpoint)
        || resolved.better_links().best().is_some_and(|best| {
            best.score.is_for_readers() && best.path(Field::Url).is_some_and(names::names_a_page)
        })
}

pub static DUPLICATE_URL: Rule = Rule {
    name: "duplicate-url",
    summary: "Different items share one link",
    explanation: "A citation should take the reader to its own source. One link for several items \
        is often the site's home page or the search itself. Return a link for each item. Parts of one \
        page, which have one title, may share its link.",
    checks: &[Check::Citations(duplicates)],
    ..Rule::DOUBTED_LINK
};

fn duplicates(resolved: &ResolvedReply, sink: &mut Sink) {
    let mut first_by_url = HashMap::with_capacity(resolved.citations().len());
    let mut repeats = Vec::new();
    for citation in resolved.citations() {
        // Two links that differ in a secret are the same in a recording.
        let Some(url) = citation.clickable_url().filter(|url| !secret::is_masked(url)) else {
            continue;
        };
        let first: &Citation = first_by_url.entry(url).or_insert(citation);
        let title = |it: &Citation| it.found(Field::Title).map(|title| title.value.clone());
        let is_a_part_of_it = || title(first).is_some() && title(first) == title(citation);
        if !std::ptr::eq(first, citation)
            && first.item.value != citation.item.value
            && !is_a_part_of_it()
        {
            repeats.push(citation);
        }
    }
    let Some(faulty) = FaultyCitations::new(repeats, resolved.citations().len()) else { return };
    let repeat = faulty.first();
    let first_use = repeat.url().and_then(|url| first_by_url[url].found(Field::Url));
    let verbs = ["repeats the link of another item", "repeat the link of another item"];
    let help = other_link(resolved)
        .map_or("make the server return a link of its own for each item".to_owned(), |advice| {
            advice.help
        });
    let (link, words) = mark_link(repeat, "is the same link");
    sink.report(
        Finding::new(faulty.share("item", verbs), link.span(), help)
            .labelled(format!("{} {words}", place(link, repeat.payload)))
            .also(first_use.map(Node::span), "first used here"),
    );
}
