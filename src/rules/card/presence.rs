//! Citations whose card is empty, or not there.

use crate::card::{ItemCard, elements};
use crate::diagnostic::wording::{quote, share};
use crate::diagnostic::{Finding, Level};
use crate::manifest::Key;
use crate::resolve::{Citation, Status};
use crate::rules::attempt::Faulty;
use crate::rules::{Attempt, Check, Rule, Sink};

fn shown<'a>(attempt: &Attempt<'a>) -> impl Iterator<Item = (&'a Citation<'a>, &'a ItemCard<'a>)> {
    let with_cards = attempt.citations().iter().zip(&attempt.cards.by_item);
    with_cards.filter(|(citation, _)| citation.status != Status::Skipped)
}

pub static CARD_BLANK: Rule = Rule {
    name: "card-blank",
    level: Level::Warning,
    summary: "The expanded card shows nothing",
    explanation: "Every element was dropped by `$when`, repeated over an empty list, or left \
        without text, and the reader gets an empty box. Keep one element that always shows, such \
        as the title.",
    checks: &[Check::Citations(blank)],
};

fn blank(attempt: &Attempt, sink: &mut Sink) {
    let is_blank = |card: &ItemCard| {
        !card.has_faulty_template
            && card.expansion.faults.is_empty()
            && card.expansion.card.as_ref().is_some_and(|card| !elements::shows_something(card))
    };
    let blank: Vec<_> = shown(attempt).filter(|(_, card)| is_blank(card)).collect();
    let Some(&(first, &ItemCard { template: Some(template), .. })) = blank.first() else { return };
    let finding = Finding::new(
        share(blank.len(), attempt.citations().len(), "card", ["is blank", "are blank"]),
        template.get("body").unwrap_or(template).key_span().first_line(),
        "keep one element that always shows, such as the title",
    );
    sink.report(finding.also(first.item.span(), "nothing shows for this item"));
}

pub static TEMPLATE_SELECTOR_NO_MATCH: Rule = Rule {
    name: "template-selector-no-match",
    level: Level::Warning,
    summary: "`template_selector` leads to no card, and there is no static one",
    explanation: "`template_selector` picks a string from the item. That string is a JSONPath into \
        the payload, such as `$.templates.note`, and must lead to an Adaptive Card. Correct the \
        server, or add a `static_template` as the default.",
    checks: &[Check::Citations(selector_no_match)],
};

fn selector_no_match(attempt: &Attempt, sink: &mut Sink) {
    let tool = attempt.tool;
    let Some(selector) = tool.function.and_then(|function| function.template_selector.valid())
    else {
        return;
    };
    if tool.value_of(Key::StaticTemplate).is_some() {
        return;
    }
    let without_card = shown(attempt).filter(|(_, card)| card.template.is_none());
    let citations = without_card.map(|(citation, _)| citation).collect();
    let Some(faulty) = Faulty::new(citations, attempt.citations().len()) else { return };
    let message =
        faulty.share("item", ["gets no card", "get no card"]) + " from `template_selector`";
    let help = "give each item the path of a card in the response, such as `$.templates.note`, \
        or add a `static_template`";
    let finding =
        faulty.finding(message, help, |citation| match selector.first(citation.item.value) {
            Some((value, _)) => (citation.item.at(value), "leads to no Adaptive Card".to_owned()),
            None => (citation.item, format!("has nothing at {}", quote(selector))),
        });
    sink.report(finding.also(tool.span_of(Key::TemplateSelector), "selected here"));
}
