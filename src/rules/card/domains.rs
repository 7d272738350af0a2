//! Hosts that a card uses and the app manifest does not list.

use std::collections::HashSet;

use crate::card::{CardAddress, Purpose, Template};
use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::manifest::{Domains, Listing};
use crate::rules::{Check, ResolvedReply, Rule, Sink};

pub static CARD_DOMAIN_NOT_LISTED: Rule = Rule {
    name: "card-domain-not-listed",
    summary: "A host that a card loads or opens is not in `validDomains`",
    explanation: "Microsoft asks for every domain that a card uses in the app manifest. It \
        documents that Copilot does not render an image from another host, that Teams warns before \
        it opens such a link, and that a dialog needs its domain listed. Backgrounds, icons and \
        posters count as images. `*` is exactly one segment: `*.example.com` covers \
        `a.example.com`, but neither `example.com` nor `a.b.example.com`. This is checked when \
        citecheck finds the app manifest, and no placeholder in the list could be the host. \
        A test server on your machine that the config's `links` names need not be listed.",
    checks: &[Check::Template(written_hosts), Check::Cards(bound_hosts)],
    ..Rule::WARNING
};

fn written_hosts(template: &Template, domains: Option<&Domains>, sink: &mut Sink) {
    let Some(domains) = domains else { return };
    for address in &template.outline.addresses {
        if domains.listing(&address.host) == Listing::NotListed {
            sink.report(not_listed(address, domains));
        }
    }
}

/// Each host gets one finding.
fn bound_hosts(resolved: &ResolvedReply, sink: &mut Sink) {
    /// Search results can link to a different site each.
    const MOST: usize = 5;
    let Some(domains) = resolved.tool.domains() else { return };
    let addresses = resolved.cards.by_item.iter().flat_map(|card| &card.expansion.addresses);
    let mut seen = HashSet::new();
    let unlisted = addresses.filter(|CardAddress { host, .. }| {
        seen.insert(host) && domains.listing(host) == Listing::NotListed
    });
    let test_host = resolved.tool.test_host(resolved.citations());
    for address in unlisted.take(MOST) {
        let mut finding = not_listed(address, domains);
        if test_host.as_ref() == Some(&address.host) {
            // Only an empty list is sure to lack the real server's host.
            if !domains.is_empty() {
                continue;
            }
            finding.help = format!(
                "this is your test server; add the host that the real server sends to `validDomains` in {}",
                domains.file_name()
            );
        }
        sink.report(finding);
    }
}

fn not_listed(CardAddress { string, purpose, host }: &CardAddress, domains: &Domains) -> Finding {
    let effect = match purpose {
        Purpose::Picture => "the image is not shown",
        Purpose::Link => "Teams warns of the link",
        Purpose::Dialog => "the dialog may not load",
        Purpose::Media => "the media may not play",
    };
    let entry = quote(format!("\"{host}\""));
    let mut help = format!("add {entry} to `validDomains` in {}", domains.file_name());
    if let Some(near) = domains.near_miss(host) {
        help += &format!("; in {}, `*` is exactly one whole segment", quote(near));
    }
    let message = format!("{} is not in `validDomains`, so {effect}", quote(host));
    Finding::new(message, string.span(), help).also(domains.span(), "not listed here")
}
