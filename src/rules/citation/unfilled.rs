//! Links that the server has built wrongly from a record's values.

use crate::diagnostic::wording::quote;
use crate::manifest::Field;
use crate::resolve::Citation;
use crate::rules::{Check, ResolvedReply, Rule, Sink};
use crate::suggest::{self, UnfilledPart};

pub static UNFILLED_URL: Rule = Rule {
    name: "unfilled-url",
    summary: "A value is missing in a link, or two URLs are joined",
    explanation: "A link such as `/notes/undefined`, `/None`, `?id=null`, `%7Bid%7D`, `/:id`, `/[object Promise]` or \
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

pub static UNESCAPED_URL: Rule = Rule {
    name: "unescaped-url",
    summary: "A value was put into a link without escaping, and cuts it",
    explanation: "In `/kb/c# guide`, the `#` ends the address, and the browser opens `/kb/c`. A `%` that \
        starts no escape makes many servers answer 400. Escape each value where the server builds \
        the link. A space alone is not reported, since browsers repair it.",
    checks: &[Check::Citations(unescaped)],
    ..Rule::DOUBTED_LINK
};

fn unescaped(resolved: &ResolvedReply, sink: &mut Sink) {
    let problem = |citation: &Citation| unescaped_mark(citation.clickable_url()?.trim());
    let Some(faulty) = resolved.faulty(|citation| problem(citation).is_some()) else { return };
    let message = faulty
        .share("link", ["has a value that is not escaped", "have a value that is not escaped"]);
    let help = "escape the value where the server builds the link: `encodeURIComponent(value)` in JavaScript, `quote(value, safe=\"\")` in Python";
    sink.report(
        faulty.finding(message, help, |it| super::mark_link(it, problem(it).unwrap_or_default())),
    );
}

fn unescaped_mark(link: &str) -> Option<&'static str> {
    if let Some((address, fragment)) = link.split_once('#') {
        // A route and a parameter stand after a `#` by design, as in `#/kb/Hive care` and `#search=hive care`.
        let first_word = fragment.split(' ').next().unwrap_or_default();
        let is_by_design = first_word.starts_with(['/', '!']) || first_word.contains('=');
        if address.ends_with(' ') || (fragment.contains(' ') && !is_by_design) {
            return Some("is cut at its `#`");
        }
    }
    let starts_an_escape = |rest: &str| {
        rest.as_bytes().get(..2).is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit))
    };
    (!link.split('%').skip(1).all(starts_an_escape)).then_some("has a `%` that starts no escape")
}

#[cfg(test)]
mod tests {
    use super::unescaped_mark;

    #[test]
    fn only_what_cuts_a_link_is_unescaped() {
        for link in
            ["/kb/c# guide", "/kb/error #42", "/kb/a#b c", "/sale/50% off", "/sale/50%", "/?q=%é"]
        {
            assert!(unescaped_mark(link).is_some(), "{link}");
        }
        for link in [
            "/Shared Documents/a.pdf#page=2",
            "/a%20b#c",
            "/#/kb/Hive care",
            "/a#:~:text=hive care",
            "/50%25",
            "/kb#",
        ] {
            assert_eq!(unescaped_mark(link), None, "{link}");
        }
    }
}
