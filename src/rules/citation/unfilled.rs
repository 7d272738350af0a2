//! Links that the server has not filled in.

use crate::diagnostic::wording::quote;
use crate::manifest::Field;
use crate::resolve::Citation;
use crate::rules::{Check, ResolvedReply, Rule, Sink};
use crate::suggest::{self, UnfilledPart};

pub static UNFILLED_URL: Rule = Rule {
    name: "unfilled-url",
    summary: "A value is missing in a link, or two URLs are joined",
    explanation: "A link such as `/notes/undefined`, `/None`, `?id=null`, `%7Bid%7D`, `/:id` or \
        `https://.example.com` can be clicked, and leads to no page. The code that builds it reads a field that \
        the record lacks. A page whose title has that word, as one about `undefined` does, is not reported.",
    checks: &[Check::Citations(check)],
    ..Rule::DOUBTED_LINK
};

fn check(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(faulty) = resolved.faulty(|citation| unfilled_in(citation).is_some()) else { return };
    let help = match unfilled_in(faulty.first()) {
        Some(UnfilledPart::Template(_)) => {
            "make the server put the item's value in the place of the parameter"
        }
        Some(UnfilledPart::SecondAddress) => {
            "make the server put its base address only before a relative link"
        }
        _ => "where the server builds the link, the value is missing; check the name of its field",
    };
    let message = faulty.share("link", ["is not filled in", "are not filled in"]);
    sink.report(faulty.finding(message, help, |citation| {
        let words = match unfilled_in(citation) {
            Some(UnfilledPart::Word(text) | UnfilledPart::Template(text)) => {
                format!("has {}", quote(text))
            }
            Some(UnfilledPart::EmptyHostPart) => "has an empty part in its host".to_owned(),
            _ => "has a second address in its path".to_owned(),
        };
        super::mark_link(citation, &words)
    }));
}

fn unfilled_in<'a>(citation: &Citation<'a>) -> Option<UnfilledPart<'a>> {
    suggest::unfilled_part(citation.clickable_url()?, || {
        citation.text(Field::Title).map(Into::into)
    })
}
