//! Links that can be clicked, and still fail the reader.

use std::collections::HashMap;

use super::mark_link;
use super::url::other_link;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Level};
use crate::json::Node;
use crate::manifest::{Field, Key};
use crate::resolve::link::{Link, Privacy};
use crate::resolve::{Citation, Status};
use crate::rules::advice::Advice;
use crate::rules::faulty::{FaultyCitations, place};
use crate::rules::{Check, ResolvedReply, Rule, Sink, Tool, ToolSchema};
use crate::suggest::{LOOKED_AT, addresses, names};

pub static URL_IS_IMAGE: Rule = Rule {
    name: "url-is-image",
    level: Level::Warning,
    summary: "The link is the item's picture",
    explanation: "The Agents Toolkit maps `url` to an image field when it generates a manifest, \
        and the reader who clicks then gets a bare picture. Map the picture as `thumbnail_url`, \
        and `url` to the item's page. Without a response, citecheck goes by the field's name. With \
        one, `--fix` maps the page if only one field holds it.",
    checks: &[Check::Tool(picture_by_name), Check::Citations(picture_by_value)],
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
    let Some(faulty) = resolved.faulty(|citation| {
        let thumbnail = citation.found(Field::ThumbnailUrl).and_then(Node::as_str);
        citation.status == Status::Clickable && (are_all_pictures || thumbnail == citation.url())
    }) else {
        return;
    };
    let message = faulty.share("citation", ["links to a picture", "link to a picture"]);
    sink.report(with_another_link(resolved, &faulty, message, "is a picture", MAP_THE_PAGE));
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
    level: Level::Warning,
    summary: "The link is an API endpoint",
    explanation: "The reader who clicks gets raw JSON, or is asked for a token. Many APIs use `url` \
        or `self` for their own address, and keep the page in a field such as `html_url`. A page \
        about an API is not reported, nor one endpoint among pages. `--fix` maps the page if a \
        field is known to hold it.",
    checks: &[Check::Citations(endpoints)],
};

fn endpoints(resolved: &ResolvedReply, sink: &mut Sink) {
    let links = || resolved.citations().iter().filter_map(Citation::clickable_url).take(LOOKED_AT);
    let is_the_rule =
        |is_so: fn(&str) -> bool| links().filter(|it| is_so(it)).count() * 2 > links().count();
    if !is_the_rule(addresses::may_be_an_endpoint) || links().all(addresses::is_picture) {
        return;
    }
    // One mark of an API is enough where the item has a page beside it.
    let has_a_page = resolved.better_links().best().is_some_and(|best| {
        best.score.is_for_readers() && best.path(Field::Url).is_some_and(names::names_a_page)
    });
    if !has_a_page && !is_the_rule(addresses::is_an_endpoint) {
        return;
    }
    let Some(faulty) =
        resolved.faulty(|it| it.clickable_url().is_some_and(addresses::may_be_an_endpoint))
    else {
        return;
    };
    let message = faulty.share("citation", ["links to an API endpoint", "link to an API endpoint"]);
    let fallback = "have the server return the address of the item's page";
    sink.report(with_another_link(resolved, &faulty, message, "is for programs", fallback));
}

pub static NON_PUBLIC_URL: Rule = Rule {
    name: "non-public-url",
    level: Level::Warning,
    summary: "The link goes to localhost or a private address, or carries a password, token or signature",
    explanation: "The reader's browser opens the link, not the server. An address from a \
        development setup leads nowhere there, and a secret in a URL is shown to everyone who \
        sees the answer. Build links from the site's public address.",
    checks: &[Check::Citations(non_public)],
};

fn non_public(resolved: &ResolvedReply, sink: &mut Sink) {
    const PUBLIC: &str = "have the server build links from the site's public address";
    let kinds = [
        (Privacy::Localhost, ["goes to localhost", "go to localhost"], PUBLIC),
        (Privacy::PrivateAddress, ["goes to a private address", "go to a private address"], PUBLIC),
        (
            Privacy::Credentials,
            ["carries credentials", "carry credentials"],
            "have the server leave the credentials out, and change them",
        ),
        (
            Privacy::Token,
            ["carries a token or signature", "carry a token or signature"],
            "have the server link to a page that signs the reader in, since a token expires and is shared with the answer",
        ),
    ];
    for (privacy, verbs, help) in kinds {
        if let Some(faulty) =
            resolved.faulty(|citation| citation.link == Some(Link::Private(privacy)))
        {
            let message = faulty.share("link", verbs);
            sink.report(faulty.finding(message, help, |citation| mark_link(citation, verbs[0])));
        }
    }
}

pub static DUPLICATE_URL: Rule = Rule {
    name: "duplicate-url",
    level: Level::Warning,
    summary: "Different items share one link",
    explanation: "A citation should take the reader to its own source. One link for several items \
        is often the site's home page or the search itself. Return a link for each item, with a \
        `#fragment` for parts of a page.",
    checks: &[Check::Citations(duplicates)],
};

fn duplicates(resolved: &ResolvedReply, sink: &mut Sink) {
    let mut first_by_url = HashMap::with_capacity(resolved.citations().len());
    let mut repeats = Vec::new();
    for citation in resolved.citations() {
        let Some(url) = citation.clickable_url() else { continue };
        let first: &Citation = first_by_url.entry(url).or_insert(citation);
        if !std::ptr::eq(first, citation) && first.item.value != citation.item.value {
            repeats.push(citation);
        }
    }
    let Some(faulty) = FaultyCitations::new(repeats, resolved.citations().len()) else { return };
    let repeat = faulty.first();
    let first_use = repeat.url().and_then(|url| first_by_url[url].found(Field::Url));
    let verbs = ["repeats the link of another item", "repeat the link of another item"];
    let help = other_link(resolved)
        .map_or("have the server return a link of its own for each item".to_owned(), |advice| {
            advice.help
        });
    let (link, words) = mark_link(repeat, "is the same link");
    sink.report(
        Finding::new(faulty.share("item", verbs), link.span(), help)
            .labelled(format!("{} {words}", place(link, repeat.payload)))
            .also(first_use.map(Node::span), "first used here"),
    );
}
