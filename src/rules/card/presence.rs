//! Citations whose card is empty, or not there.

use crate::card::{ItemCard, Template};
use crate::diagnostic::Finding;
use crate::diagnostic::wording::{quote, share};
use crate::json::Node;
use crate::manifest::{Domains, Key, is_kiotas_sample};
use crate::resolve::{Citation, Status};
use crate::rules::faulty::FaultyCitations;
use crate::rules::{Check, ResolvedReply, Rule, Sink, Tool, ToolSchema};

fn with_cards<'a>(
    resolved: &ResolvedReply<'a>,
) -> impl Iterator<Item = (&'a Citation<'a>, &'a ItemCard<'a>)> {
    resolved.citations().iter().zip(&resolved.cards.by_item)
}

pub static CARD_BLANK: Rule = Rule {
    name: "card-blank",
    summary: "The template or the expanded card shows nothing, or a source's card binds nothing",
    explanation: "The template has nothing to show. Or, on an item, every element was dropped by \
        `$when`, repeated over an empty list, or left without text. The reader gets an empty box. \
        Keep one element that always shows, such as the title. A source's card that binds nothing, as a \
        generator's sample does, shows nothing of the item either. That finding stands in the place \
        of the card's other warnings.",
    checks: &[Check::Template(always_blank), Check::Tool(constant), Check::Cards(blank_on_items)],
    ..Rule::WARNING
};

fn blank(message: impl Into<String>, template: Node) -> Finding {
    let span = template.get("body").unwrap_or(template).key_span().first_line();
    Finding::new(message, span, "keep one element that always shows, such as the title")
}

fn always_blank(template: &Template, _: Option<&Domains>, sink: &mut Sink) {
    if template.outline.is_blank && !template.outline.may_lose_content {
        sink.report(blank("the card shows nothing, whatever the item", template.node));
    }
}

fn constant(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let Some(card) = tool.constant_card().map(|template| template.node) else { return };
    let (message, help) = if is_kiotas_sample(card) {
        (
            "the card is still Kiota's sample, and shows nothing of the item",
            "remove `static_template`, or write a card that binds the item's fields",
        )
    } else {
        (
            "the card binds nothing, so it is the same for every item, as a generator's sample is",
            "bind the item's fields, as in `\"text\": \"${title}\"`, or remove `static_template`",
        )
    };
    let span = tool.value_of(Key::StaticTemplate).unwrap_or(card).key_span().first_line();
    sink.report(Finding::new(message, span, help));
}

fn blank_on_items(resolved: &ResolvedReply, sink: &mut Sink) {
    let cards: Vec<_> = with_cards(resolved).filter(|(_, card)| card.is_blank).collect();
    let Some(&(first, &ItemCard { template: Some(template), .. })) = cards.first() else { return };
    let message = share(cards.len(), resolved.citations().len(), "card", ["is blank", "are blank"]);
    sink.report(blank(message, template).also(first.item.span(), "nothing shows for this item"));
}

pub static TEMPLATE_SELECTOR_NO_MATCH: Rule = Rule {
    name: "template-selector-no-match",
    summary: "`template_selector` does not lead to a card, and there is no static one",
    explanation: "`template_selector` picks a string from the item. That string is a JSONPath into \
        the payload, such as `$.templates.note`, and must lead to an Adaptive Card. Correct the \
        server, or add a `static_template` as the default.",
    checks: &[Check::Cards(selector_no_match)],
    ..Rule::WARNING
};

fn selector_no_match(resolved: &ResolvedReply, sink: &mut Sink) {
    let tool = resolved.tool;
    let Some(selector) = tool.selector() else {
        return;
    };
    if tool.value_of(Key::StaticTemplate).is_some() {
        return;
    }
    let without_card = with_cards(resolved).filter(|(citation, card)| {
        let is_record = citation.status != Status::Skipped || citation.item.value.is_object();
        is_record && card.template.is_none()
    });
    let citations = without_card.map(|(citation, _)| citation).collect();
    let Some(faulty) = FaultyCitations::new(citations, resolved.citations().len()) else { return };
    let message =
        faulty.share("item", ["gets no card", "get no card"]) + " from `template_selector`";
    let help = "give each item the path of a card in the response, such as `$.templates.note`, \
        or add a `static_template`";
    let finding =
        faulty.finding(message, help, |citation| match selector.first(citation.item.value) {
            Some((value, _)) => {
                (citation.item.at(value), "does not lead to an Adaptive Card".to_owned())
            }
            None => (citation.item, format!("has nothing at {}", quote(selector))),
        });
    sink.report(finding.also(tool.span_of(Key::TemplateSelector), "selected here"));
}
