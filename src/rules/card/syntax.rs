//! Templates that are wrong whatever the data.

use super::element_faults::{self, FaultWording};
use crate::card::{ElementFault, FaultKind, Slot, Template, is_filled_in_later};
use crate::diagnostic::Finding;
use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::{quote, quote_all};
use crate::json::kind_of;
use crate::manifest::{Domains, is_card};
use crate::rules::manifest::renaming;
use crate::rules::{Check, Rule, Sink};

pub static INVALID_CARD: Rule = Rule {
    name: "invalid-card",
    summary: "The template is not an Adaptive Card, or an expression does not parse",
    explanation: "A template is an object with `\"type\": \"AdaptiveCard\"` whose `body` is an \
        array. One `${…}` that does not parse, or a call with the wrong number of arguments, makes \
        the engine reject the whole card. A `$ref` in the place of `file` has a safe fix.",
    checks: &[Check::Template(invalid)],
    ..Rule::ERROR
};

fn invalid(template: &Template, _: Option<&Domains>, sink: &mut Sink) {
    let card = template.node;
    if !is_card(card)
        && let Some(reference) = card.get("$ref")
    {
        let help = format!(r#"write `"file": {}`"#, reference.span().text());
        let names_a_file = card.keys().count() == 1
            && reference.as_str().is_some_and(|it| !it.contains(['#', ':']));
        let fix = names_a_file.then(|| renaming(card, ("$ref", reference), "file")).flatten();
        return sink.report(
            Finding::new("a card cannot be given by `$ref`", reference.key_span(), help)
                .fixed_by(fix),
        );
    }
    if !is_card(card) {
        let span = card.get("type").map_or(card.key_span().first_line(), |stated| stated.span());
        let help = r#"write `{"type": "AdaptiveCard", "version": "1.5", "body": […]}`"#;
        return sink.report(Finding::new("the template is not an Adaptive Card", span, help));
    }
    for key in ["body", "actions"] {
        let Some(list) = card.get(key) else { continue };
        let may_become_one = list.has("$data") || is_filled_in_later(list.value);
        if !list.value.is_array() && !may_become_one {
            sink.report(Finding::new(
                format!("the card's `{key}` must be an array, and is {}", kind_of(list.value)),
                list.key_span(),
                if list.value.is_string() {
                    "write a list of elements, and repeat one with `\"$data\": \"${…}\"`"
                } else {
                    "put `[` and `]` around its elements"
                },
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
    summary: "A card has an element or action that the renderer drops",
    explanation: "The renderer goes by the exact `type`, and leaves out what it does not know. \
        Microsoft's page on citations itself writes `OpenUrl` for `Action.OpenUrl`. An element \
        with a `fallback` is not reported.",
    checks: &[
        Check::Template(|template, _, sink| {
            element_faults::in_template(template, unknown_type, sink)
        }),
        Check::Cards(|resolved, sink| element_faults::on_items(resolved, unknown_type, sink)),
    ],
    ..Rule::WARNING
};

fn unknown_type(element_fault: &ElementFault) -> Option<FaultWording> {
    let ElementFault::UnknownType(slot, stated) = element_fault else { return None };
    let noun = slot.noun();
    Some(match stated {
        Some(name) => FaultWording {
            opens_nothing: false,
            message: format!("{} is not a type of {noun}, so it is dropped", quote(name)),
            help: type_help(name, *slot),
        },
        None => FaultWording {
            opens_nothing: false,
            message: format!("this {noun} has no `type`, so it is dropped"),
            help: format!(r#"add a type, such as `"type": "{}"`"#, slot.kinds().next()?.name),
        },
    })
}

fn type_help(name: &str, slot: Slot) -> String {
    let known = || slot.kinds().map(|kind| kind.name);
    match (nearest(name, known()).or_else(|| nearest(&format!("Action.{name}"), known())), slot) {
        (Some(meant), _) => format!("write `{meant}`"),
        (None, Slot::Only(only)) => format!("only the type `{only}` is allowed here"),
        (None, Slot::Element) if name.starts_with("Action.") => {
            "put it in the card's `actions`, or in an `ActionSet`".to_owned()
        }
        _ => format!("use a type such as {}", quote_all(known().take(3), "or")),
    }
}
