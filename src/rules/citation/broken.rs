//! Links that were opened, and led to no page.

use super::mark_link;
use crate::card::{CardContent, ItemCard};
use crate::diagnostic::wording::quote;
use crate::resolve::{Citation, LinkFault, MOST_RESULTS};
use crate::rules::faulty::FaultyCitations;
use crate::rules::{Check, ResolvedReply, Rule, Sink};

pub static BROKEN_LINK: Rule = Rule {
    name: "broken-link",
    summary: "Under `--check-links`, a link leads to no page",
    explanation: "A link can look right and still give every reader an error, as after a route is \
        renamed. `--check-links` opens the links of each reply's first 25 citations, and the buttons \
        that the config's `links` covers. This rule reports 404 and 410, a status from 500 that comes twice, a loop \
        of redirects, a redirect to the home page, a host that does not exist, and no answer from a host \
        that is within reach. citecheck is not signed in, and some sites answer 404 to anyone who is \
        not. For such a site, ignore this rule for that function.",
    checks: &[Check::Citations(links), Check::Citations(buttons)],
    ..Rule::DOUBTED_LINK
};

fn links(resolved: &ResolvedReply, sink: &mut Sink) {
    if resolved.tool.link_answers.is_empty() {
        return;
    }
    let fault = |citation: &Citation| resolved.tool.fault_of(citation.clickable_url()?);
    let Some(faulty) = resolved.faulty(|citation| fault(citation).is_some()) else { return };
    let Some(first) = fault(faulty.first()) else { return };
    let message = faulty.share("link", ["leads to no page", "lead to no page"]);
    let mark = |citation: &_| mark_link(citation, &fault(citation).unwrap_or(first).problem());
    sink.report(
        faulty.finding(message, help(first), mark).caused_by(format!("a link {}", first.problem())),
    );
}

fn buttons(resolved: &ResolvedReply, sink: &mut Sink) {
    if resolved.tool.link_answers.is_empty() {
        return;
    }
    // A button that opens the citation's own link has the finding of that link.
    let broken_button = |citation: &Citation, card: &ItemCard| {
        let buttons = CardContent::of(card.expansion.card.as_ref()?).buttons;
        let mut links = buttons
            .into_iter()
            .filter_map(|button| button.link)
            .filter(|it| Some(&**it) != citation.url());
        links.find_map(|link| Some((resolved.tool.fault_of(&link)?, link)))
    };
    let cards = resolved.citations().iter().zip(&resolved.cards.by_item).take(MOST_RESULTS);
    let (citations, buttons): (Vec<_>, Vec<_>) = cards
        .filter_map(|(citation, card)| Some((citation, broken_button(citation, card)?)))
        .unzip();
    let Some(faulty) = FaultyCitations::new(citations, resolved.citations().len()) else { return };
    let (fault, link) = &buttons[0];
    let share = faulty.share(
        "card",
        ["has a button that leads to no page", "have a button that leads to no page"],
    );
    let message = format!("{share}: {} {}", quote(link), fault.problem());
    let finding = faulty
        .finding(message, help(*fault), |citation| (citation.item, "has such a card".to_owned()));
    let card = resolved.tool.template.map(|it| it.node.span().first_line());
    sink.report(
        finding.also(card, "the card").caused_by(format!("a card's button {}", fault.problem())),
    );
}

fn help(fault: LinkFault) -> &'static str {
    match fault {
        LinkFault::Status(500..) => "the site fails on this page; its log says why",
        LinkFault::Status(_) => {
            "build links to pages that exist; some sites answer 404 to anyone who is not signed in, so open one in your browser first"
        }
        LinkFault::NoSuchHost => {
            "correct the host in the code or the setting that builds the links"
        }
        LinkFault::Loop => {
            "fix the site's redirects; some sites need a cookie to end them, so open one in your browser first"
        }
        LinkFault::HomePage => {
            "build links to pages that exist; some sites send anyone who is not signed in to the home page, so open one in your browser first"
        }
        LinkFault::Silence => {
            "start the site that serves these pages, or correct the port or the route in the links"
        }
    }
}
