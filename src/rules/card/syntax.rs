//! Templates that are wrong whatever the data.

use crate::card::elements::{self, Slot};
use crate::card::{FaultKind, Template};
use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::{quote, quote_all};
use crate::diagnostic::{Finding, Level};
use crate::json::kind_of;
use crate::manifest::Domains;
use crate::rules::{Check, Rule, Sink};

pub static INVALID_CARD: Rule = Rule {
    name: "invalid-card",
    level: Level::Error,
    summary: "The template is no Adaptive Card, or an expression does not parse",
    explanation: "A template is an object with `\"type\": \"AdaptiveCard\"` whose `body` is an \
        array. One `${…}` that does not parse, or a call with the wrong number of arguments, makes \
        the engine reject the whole card.",
    checks: &[Check::Template(invalid)],
};

fn invalid(template: &Template, _: Option<&Domains>, sink: &mut Sink) {
    let card = template.node;
    if !elements::is_card(card) {
        let span = card.get("type").map_or(card.key_span().first_line(), |stated| stated.span());
        let help = r#"write `{"type": "AdaptiveCard", "version": "1.5", "body": […]}`"#;
        return sink.report(Finding::new("the template is no Adaptive Card", span, help));
    }
    for key in ["body", "actions"] {
        let Some(list) = card.get(key) else { continue };
        let may_become_one = list.has("$data") || list.as_str().is_some_and(|it| it.contains('$'));
        if !list.value.is_array() && !may_become_one {
            sink.report(Finding::new(
                format!("the card's `{key}` must be an array, and is {}", kind_of(list.value)),
                list.key_span(),
                "put `[` and `]` around its elements",
            ));
        }
    }
    for fault in &template.faults {
        if let FaultKind::Syntax(problem) = &fault.kind {
            sink.report(Finding::new(
                format!("the expression does not parse: {problem}"),
                fault.span(),
                "correct the expression; a name with other characters goes in brackets, as in \
                `${$root['my-field']}`",
            ));
        }
    }
}

pub static CARD_UNKNOWN_TYPE: Rule = Rule {
    name: "card-unknown-type",
    level: Level::Warning,
    summary: "A card has an element or action that the renderer drops",
    explanation: "The renderer goes by the exact `type`, and leaves out what it does not know. \
        Microsoft's page on citations itself writes `OpenUrl` for `Action.OpenUrl`. An element \
        with a `fallback` is not reported.",
    checks: &[Check::Template(unknown_types)],
};

fn unknown_types(template: &Template, _: Option<&Domains>, sink: &mut Sink) {
    if !elements::is_card(template.node) {
        return;
    }
    for Slot { node, noun, types } in elements::slots(template.node) {
        if node.has("fallback") {
            continue;
        }
        let Some(stated) = node.get("type") else {
            sink.report(Finding::new(
                format!("this {noun} has no `type`, so it is dropped"),
                node.span().first_line(),
                format!(r#"add a type, such as `"type": "{}"`"#, types[0]),
            ));
            continue;
        };
        if let Some(name) = stated.as_str()
            && !types.contains(&name)
            && !name.contains("${")
        {
            let message = format!("{} is no type of {noun}, so it is dropped", quote(name));
            sink.report(Finding::new(message, stated.span(), type_help(name, noun, types)));
        }
    }
}

fn type_help(name: &str, noun: &str, types: &[&str]) -> String {
    let known = || types.iter().copied();
    match nearest(name, known()).or_else(|| nearest(&format!("Action.{name}"), known())) {
        Some(meant) => format!("write `{meant}`"),
        None if name.starts_with("Action.") && noun == "element" => {
            "put it in the card's `actions`, or in an `ActionSet`".to_owned()
        }
        None => format!("use a type such as {}", quote_all(known().take(4), "or")),
    }
}
