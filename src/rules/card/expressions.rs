//! Expressions that do not give what their author meant.

use std::collections::HashMap;

use crate::card::{Fault, FaultKind, Template};
use crate::diagnostic::wording::{count, quote};
use crate::diagnostic::{Finding, Level};
use crate::json::path;
use crate::manifest::{Domains, Field};
use crate::resolve::Citation;
use crate::rules::attempt::place;
use crate::rules::{Attempt, Check, Rule, Sink};

pub static CARD_UNBOUND_FIELD: Rule = Rule {
    name: "card-unbound-field",
    level: Level::Warning,
    summary: "A binding names a field that the item lacks, so `${x}` stays in the card as text",
    explanation: "The engine leaves a binding that it cannot resolve as it is, for the reader to \
        see. Functions get that text too, so `count(x)` is 4. Names match in any letter case. \
        Guard an optional field with `${if(x, x, '')}`, or its element with `\"$when\": \
        \"${exists(x)}\"`; `coalesce` is no guard.",
    checks: &[Check::Template(strays), Check::Citations(unbound)],
};

fn strays(template: &Template, _: Option<&Domains>, sink: &mut Sink) {
    for fault in template.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::Stray)) {
        sink.report(Finding::new(
            "this `${` starts no binding, and stays as text",
            fault.span(),
            r"write a name and close it with `}`, or write `\\${` for the text itself",
        ));
    }
}

fn unbound(attempt: &Attempt, sink: &mut Sink) {
    for group in groups(attempt) {
        let FaultKind::Unbound(similar) = &group.fault.kind else { continue };
        let name = group.fault.written();
        // `${url}` stands for the citation's link, which has a finding of its own.
        if name == Field::Url.key() && attempt.never_finds(Field::Url) {
            continue;
        }
        if let Some(finding) = odd_name(&group) {
            sink.report(finding);
            continue;
        }
        let (name, extent) = (quote(name), group.extent(attempt));
        let message = format!("{name} is missing {extent}, so the card shows the binding as text");
        sink.report(group.finding(message, cure(&group, similar.as_deref())));
    }
}

/// `${first-name}` subtracts one field from another, even if the item has a `first-name`.
fn odd_name(Group { fault, first, .. }: &Group) -> Option<Finding> {
    let name = fault.expression();
    (first.item.has(name) && path::member(name).starts_with('[')).then(|| {
        Finding::new(
            format!("{} is read as an expression, not as one name", quote(name)),
            fault.string.span_within(fault.binding.clone()),
            format!("write {}", quote(format!("${{$root{}}}", path::member(name)))),
        )
    })
}

fn cure(Group { fault, first, .. }: &Group, similar: Option<&str>) -> String {
    let (name, expression) = (fault.written(), fault.expression());
    let nothing = if fault.string.key_span().text() == "\"$data\"" { "[]" } else { "''" };
    match (similar, name.strip_prefix("$.")) {
        _ if first.item.has(name) => {
            format!("inside `$data`, the item's field is {}", quote(format!("$root.{name}")))
        }
        (Some(similar), _) => format!("did you mean {}?", quote(similar)),
        (_, Some(bare)) => {
            format!("a card has no JSONPath; write {}", quote(format!("${{{bare}}}")))
        }
        _ => format!(
            "bind a field that the item has, or guard it: {}",
            quote(format!("${{if({name}, {expression}, {nothing})}}"))
        ),
    }
}

pub static CARD_EXPRESSION_FAILS: Rule = Rule {
    name: "card-expression-fails",
    level: Level::Warning,
    summary: "An expression throws on an item, or `$when` is not a boolean",
    explanation: "An expression that throws costs the whole card, or stays in it as text. The \
        usual causes are a null inside text, a number sent as a string, and a function that does \
        not exist. `$when` keeps its element only for `true`, so `\"$when\": \"${title}\"` always \
        drops it; write `${exists(title)}`.",
    checks: &[Check::Template(always_fail), Check::Citations(fail_on_items)],
};

const BOOLEAN: &str =
    "write one expression that gives a boolean, such as `${exists(x)}` or `${x == 'a'}`";

fn always_fail(template: &Template, _: Option<&Domains>, sink: &mut Sink) {
    for fault in &template.faults {
        match fault.kind {
            FaultKind::UnknownFunction(similar) => {
                let help = match similar {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => "use a function of the Adaptive Cards expression language".to_owned(),
                };
                let message = format!("there is no function {}", quote(fault.written()));
                sink.report(Finding::new(message, fault.span(), help));
            }
            FaultKind::ConstantCondition => {
                let message = "`$when` is not one `${…}`, so it does not depend on the item";
                sink.report(Finding::new(message, fault.string.span(), BOOLEAN));
            }
            _ => {}
        }
    }
}

fn fail_on_items(attempt: &Attempt, sink: &mut Sink) {
    for group in groups(attempt) {
        let (cause, help) = match &group.fault.kind {
            FaultKind::Throws(cause) => (
                cause.clone(),
                "guard it with `if(…)` or `$when`, or have the server send what it needs",
            ),
            FaultKind::NotBoolean(kind) => {
                (format!("`$when` gives {kind}, not a boolean, so its element is dropped"), BOOLEAN)
            }
            _ => continue,
        };
        let (expression, extent) = (quote(group.fault.written()), group.extent(attempt));
        sink.report(
            group.finding(format!("{expression} fails {extent}: {cause}"), help.to_owned()),
        );
    }
}

/// The items on which one expression has one kind of fault.
struct Group<'a> {
    fault: &'a Fault<'a>,
    first: &'a Citation<'a>,
    last_item: usize,
    items: usize,
}

fn groups<'a>(attempt: &Attempt<'a>) -> Vec<Group<'a>> {
    /// A response can bring a different template for every item.
    const MOST: usize = 100;
    let mut groups: Vec<Group> = Vec::new();
    let mut indexes = HashMap::new();
    for (item, (first, card)) in attempt.citations().iter().zip(&attempt.cards.by_item).enumerate()
    {
        for fault in &card.expansion.faults {
            let key = (fault.written(), std::mem::discriminant(&fault.kind));
            let index = *indexes.entry(key).or_insert(groups.len());
            if let Some(group) = groups.get_mut(index) {
                group.items += usize::from(group.last_item != item);
                group.last_item = item;
            } else if index < MOST {
                groups.push(Group { fault, first, last_item: item, items: 1 });
            }
        }
    }
    groups
}

impl Group<'_> {
    fn extent(&self, attempt: &Attempt) -> String {
        match attempt.cards.by_item.len() {
            1 => "on the item".to_owned(),
            whole => format!("on {} of {}", self.items, count(whole, "item")),
        }
    }

    fn finding(&self, message: String, help: String) -> Finding {
        let label = format!("first on {}", place(self.first.item, self.first.payload));
        Finding::new(message, self.fault.span(), help).also(self.first.item.span(), label)
    }
}
