//! Links that go to another place than they should.

use super::mark_link;
use crate::diagnostic::wording::quote;
use crate::resolve::Citation;
use crate::resolve::link::{self, Link, Privacy};
use crate::rules::{Check, ResolvedReply, Rule, Sink};

pub static NON_PUBLIC_URL: Rule = Rule {
    name: "non-public-url",
    summary: "The link goes to localhost, a private address, a development tunnel or an internal name, or carries a password, token or signature",
    explanation: "The reader's browser opens the link, not the server. An address from a \
        development setup leads nowhere there, and a secret in a URL is shown to everyone who \
        sees the answer. Build links from the site's public address. \
        For an intranet that readers reach, or for a test server in CI, name the host in the config's `links`.",
    checks: &[Check::Citations(non_public)],
    ..Rule::DOUBTED_LINK
};

fn non_public(resolved: &ResolvedReply, sink: &mut Sink) {
    const PUBLIC: &str = "make the server build links from the site's public address";
    let kinds = [
        (Privacy::Localhost, ["goes to localhost", "go to localhost"], PUBLIC),
        (Privacy::PrivateAddress, ["goes to a private address", "go to a private address"], PUBLIC),
        (Privacy::Tunnel, ["goes to a development tunnel", "go to a development tunnel"], PUBLIC),
        (Privacy::InternalName, ["goes to an internal name", "go to an internal name"], PUBLIC),
        (
            Privacy::Credentials,
            ["carries credentials", "carry credentials"],
            "make the server leave the credentials out, and change them",
        ),
        (
            Privacy::Token,
            ["carries a token or signature", "carry a token or signature"],
            "make the server link to a page that signs the reader in, since a token expires and is shared with the answer",
        ),
    ];
    let is_declared = |citation: &Citation| {
        citation
            .url()
            .and_then(link::parse)
            .is_some_and(|link| resolved.tool.links.names_the_host_of(&link))
    };
    for (privacy, verbs, help) in kinds {
        let is_about_the_host = help == PUBLIC;
        let has_it = |citation: &Citation| {
            citation.link == Some(Link::Private(privacy))
                && !(is_about_the_host && is_declared(citation))
        };
        if let Some(faulty) = resolved.faulty(has_it) {
            let message = faulty.share("link", verbs);
            let help = match faulty.first().url().and_then(link::parse) {
                Some(link) if is_about_the_host => format!(
                    "{help}; for a test server or an intranet, add `\"{}/*\"` to `links` in citecheck.json",
                    link.origin().ascii_serialization()
                ),
                _ => help.to_owned(),
            };
            let finding = faulty.finding(message, help, |citation| mark_link(citation, verbs[0]));
            sink.report(finding.caused_by(format!("the link {} on {}", verbs[0], faulty.extent())));
        }
    }
}

pub static UNEXPECTED_LINK: Rule = Rule {
    name: "unexpected-link",
    summary: "A clickable citation matches no pattern of the config's `links`",
    explanation: "A link to a staging host or to an old route looks as good as a right one. `links` \
        in `citecheck.json` says what the right ones look like, as in \
        `https://example.com/tickets/*`. `*` stands for any text, and in the host it stays within \
        the host. Without `links`, this rule is silent.",
    checks: &[Check::Citations(unexpected)],
    ..Rule::ERROR
};

fn unexpected(resolved: &ResolvedReply, sink: &mut Sink) {
    let patterns = resolved.tool.links;
    if patterns.is_empty() || resolved.tool.links_are_learnt {
        return;
    }
    let is_unexpected = |citation: &Citation| {
        let link = citation.clickable_url().and_then(link::parse);
        link.is_some_and(|link| !patterns.matches(&link))
    };
    if let Some(faulty) = resolved.faulty(is_unexpected) {
        let message =
            faulty.share("link", ["matches no pattern of `links`", "match no pattern of `links`"]);
        let nearest =
            patterns.nearest(faulty.first().url().unwrap_or_default()).unwrap_or_default();
        let help = format!(
            "the nearest pattern is {}; change the server if this link is wrong, or else add a pattern for it to `links` in citecheck.json",
            quote(nearest)
        );
        sink.report(
            faulty.finding(message, help, |citation| mark_link(citation, "is not expected")),
        );
    }
}
