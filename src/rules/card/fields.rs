//! Bindings that name no field, or two.

use std::collections::BTreeSet;

use super::group::{FaultGroup, groups};
use crate::card::{CardFault, FaultKind, ItemCard, Template, as_binding, guard, member};
use crate::diagnostic::Finding;
use crate::diagnostic::wording::{quote, quote_all};
use crate::json::path;
use crate::manifest::{Domains, Field, Mode};
use crate::resolve::Citation;
use crate::rules::{Check, ResolvedReply, Rule, Sink};
use crate::suggest::LOOKED_AT;

pub static CARD_UNBOUND_FIELD: Rule = Rule {
    name: "card-unbound-field",
    summary: "A binding names a field that the item lacks, so `${x}` stays in the card as text",
    explanation: "The engine leaves a binding that it cannot resolve as it is, for the reader to \
        see. Functions get that text too, so `count(x)` is 4. Names match in any letter case. \
        Guard an optional field with `${if(x, x, '')}`, or its element with `\"$when\": \
        \"${exists(x)}\"`; `coalesce` is not a guard. If no item has any name that a card \
        binds, that is reported although each is guarded, since the card shows only its fallbacks.",
    checks: &[Check::Template(strays), Check::Cards(unbound), Check::Cards(only_fallbacks)],
    ..Rule::WARNING
};

fn strays(template: &Template, _: Option<&Domains>, sink: &mut Sink) {
    for fault in template.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::Stray)) {
        sink.report(Finding::new(
            "this `${` does not start a binding, and stays as text",
            fault.span(),
            r"write a name and close it with `}`, or write `\\${` for the text itself",
        ));
    }
}

fn unbound(resolved: &ResolvedReply, sink: &mut Sink) {
    let expects_links = resolved.resolution.mode == Mode::Inferred
        || resolved.tool.mapping.fields[Field::Url].valid().is_some();
    let is_own_cause = |fault: &CardFault, citation: &Citation| {
        let FaultKind::Unbound { is_on_item, .. } = fault.kind else { return false };
        // `${url}` stands for the citation's link, which has a finding of its own.
        let is_link = is_on_item && fault.written() == Field::Url.key();
        !(is_link && expects_links && citation.link.is_none())
    };
    for group in groups(resolved, is_own_cause) {
        let FaultKind::Unbound { meant, .. } = &group.fault.kind else { continue };
        if let Some(finding) = odd_name(&group) {
            sink.report(finding.suspect_if(group.is_in_a_button_link()));
            continue;
        }
        let (name, extent) = (quote(group.fault.written()), group.extent(resolved));
        let message = format!("{name} is missing {extent}, so the card shows the binding as text");
        sink.report(
            group
                .finding(message, advice(&group, meant, resolved))
                .suspect_if(group.is_in_a_button_link()),
        );
    }
}

fn only_fallbacks(resolved: &ResolvedReply, sink: &mut Sink) {
    let (cards, Some(template)) = (resolved.cards, resolved.tool.template) else { return };
    let is_quiet = |card: &ItemCard| {
        card.expansion.card.is_some() && card.expansion.faults.is_empty() && !card.is_blank
    };
    let Some((citation, (_, string, range))) =
        resolved.citations().first().zip(template.names.first())
    else {
        return;
    };
    if !cards.bound.is_empty() || !cards.dynamic.is_empty() || !cards.by_item.iter().all(is_quiet) {
        return;
    }
    let names: BTreeSet<_> = template.names.iter().map(|(name, ..)| name).collect();
    // A member that is `null` today is still the field that the card means.
    let has_one =
        |citation: &Citation| names.iter().any(|name| member(citation.item.value, name).is_some());
    if resolved.citations().iter().take(LOOKED_AT).any(has_one) {
        return;
    }
    let message =
        format!("no item has {}, so the card shows only its fallbacks", quote_all(names, "or"));
    let help =
        format!("bind the fields that the items have: {}", quote_all(citation.item.keys(), "and"));
    sink.report(Finding::new(message, string.span_within(range.clone()), help));
}

/// `${first-name}` subtracts one field from another, even if the item has a `first-name`.
fn odd_name(FaultGroup { fault, first, .. }: &FaultGroup) -> Option<Finding> {
    let name = fault.expression();
    (first.item.has(name) && path::member(name).starts_with('[')).then(|| {
        Finding::new(
            format!("{} is read as an expression, not as one name", quote(name)),
            fault.string.span_within(fault.binding.clone()),
            format!("write {}", quote(format!("${{$root{}}}", path::member(name)))),
        )
    })
}

fn advice(group: &FaultGroup, meant: &[String], resolved: &ResolvedReply) -> String {
    let FaultGroup { fault, first, .. } = group;
    let name = fault.written();
    // What other items have is optional, and no mistake.
    let is_optional =
        !group.is_all(resolved) && resolved.cards.has_bound(name) && !first.item.has(name);
    if let Some(bare) = name.strip_prefix("$.") {
        return format!("a card has no JSONPath; write {}", quote(format!("${{{bare}}}")));
    }
    if let Some(counted) = name.strip_suffix(".length") {
        let function = if first.item.text_of(counted).is_some() { "length" } else { "count" };
        return format!(
            "a card has no `.length`; write {}",
            quote(format!("{function}({counted})"))
        );
    }
    match meant {
        [outer] if outer.starts_with("$root") && !name.starts_with("$root") => {
            format!("inside `$data`, the item's field is {}", quote(outer))
        }
        [_, ..] if !is_optional => format!("did you mean {}?", quote_all(meant, "or")),
        [] if !is_optional && first.payload.has(name) && !first.item.has(name) => {
            format!(
                "a card sees only its item, and {} lies outside: send it in each item",
                quote(name)
            )
        }
        _ => format!(
            "bind a field that the item has, or guard it: {}",
            quote(guard(fault.string, name, fault.expression()))
        ),
    }
}

pub static CARD_FIELD_DIFFERS: Rule = Rule {
    name: "card-field-differs",
    summary: "`${url}`, `${title}` or `${subtitle}` names both a field of the item and a mapped \
        one, and they differ",
    explanation: "Microsoft's page on citations says that `properties` fills these names, and its \
        page on cards binds the item's own fields. Where the two differ, the card may show either; \
        the preview assumes the item's. Bind the mapped field by the name that it has in the item. \
        `${$root.url}` is taken to mean the item's own, and is not reported.",
    checks: &[Check::Cards(differs)],
    ..Rule::WARNING
};

fn differs(resolved: &ResolvedReply, sink: &mut Sink) {
    for group in groups(resolved, |fault, _| matches!(fault.kind, FaultKind::Ambiguous(_))) {
        let FaultKind::Ambiguous(field) = group.fault.kind else { continue };
        let Some(mapped) = group.first.found(field) else { continue };
        let (name, path) = (group.fault.written(), mapped.path_from(group.first.item));
        let message = format!(
            "{} may mean the item's own field or the mapped {}, and they differ {}",
            quote(name),
            quote(&path),
            group.extent(resolved)
        );
        // The name of another citation field would have two meanings in its turn.
        let is_bare = path
            .strip_prefix("$.")
            .is_some_and(|name| Field::ALL.iter().all(|field| field.key() != name));
        let spelt = as_binding(&path.replacen('$', if is_bare { "" } else { "$root" }, 1));
        let help = format!(
            "write {} for the citation's {}, or {} for the item's own",
            quote(spelt),
            field.key(),
            quote(format!("$root.{name}"))
        );
        sink.report(group.finding(message, help));
    }
}
