//! Hosts that a card uses and the app manifest does not list.

use std::collections::HashSet;

use crate::card::{Template, elements};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Level};
use crate::json::Node;
use crate::manifest::{Domains, Listing};
use crate::resolve::link;
use crate::rules::{Attempt, Check, Rule, Sink};

pub static CARD_DOMAIN_NOT_LISTED: Rule = Rule {
    name: "card-domain-not-listed",
    level: Level::Warning,
    summary: "The host of a card's image or `Action.OpenUrl` is not in `validDomains`",
    explanation: "Microsoft documents that Copilot does not render an image from a host that the \
        app manifest does not list, and that Teams warns before it opens such a link. \
        `*.example.com` covers the subdomains. This is checked when citecheck finds the app \
        manifest, and no placeholder in the list could be the host.",
    checks: &[Check::Template(written_hosts), Check::Citations(bound_hosts)],
};

/// The host of an element's `url`, if the template spells it out.
fn written_host(element: Node) -> Option<String> {
    let url = element.text_of("url")?;
    let authority_end = url.match_indices(['/', '?', '#']).nth(2).map_or(url.len(), |(end, _)| end);
    link::host(Some(&url[..authority_end]).filter(|start| !start.contains(['$', '{', '[']))?)
}

fn written_hosts(template: &Template, domains: Option<&Domains>, sink: &mut Sink) {
    let Some(domains) = domains else { return };
    let elements = elements::slots(template.node).into_iter().map(|slot| slot.node);
    let uses = elements
        .filter(|element| elements::has_address(*element))
        .filter_map(|element| Some((element, written_host(element)?)));
    report_unlisted(uses, domains, sink);
}

fn bound_hosts(attempt: &Attempt, sink: &mut Sink) {
    let Some(domains) = attempt.tool.domains() else { return };
    let addresses = attempt.cards.by_item.iter().flat_map(|card| &card.expansion.addresses);
    let uses = addresses
        .filter(|address| !address.url.contains("${") && written_host(address.element).is_none())
        .filter_map(|address| Some((address.element, link::host(&address.url)?)));
    report_unlisted(uses, domains, sink);
}

/// Each host gets one finding.
fn report_unlisted<'a>(
    uses: impl Iterator<Item = (Node<'a>, String)>,
    domains: &Domains,
    sink: &mut Sink,
) {
    /// Search results can link to a different site each.
    const MOST: usize = 5;
    let mut seen = HashSet::new();
    let unlisted = uses.filter(|(_, host)| {
        seen.insert(host.clone()) && domains.listing(host) == Listing::NotListed
    });
    for (element, host) in unlisted.take(MOST) {
        let effect = if element.text_of("type") == Some("Image") {
            "the image is not shown"
        } else {
            "Teams warns of the link"
        };
        let entry = quote(format!("\"{host}\""));
        let finding = Finding::new(
            format!("{} is not in `validDomains`, so {effect}", quote(host)),
            element.get("url").unwrap_or(element).span(),
            format!("add {entry} to `validDomains` in {}", domains.file_name()),
        );
        sink.report(finding.also(domains.span(), "not listed here"));
    }
}
