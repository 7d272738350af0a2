//! How the faults of elements become findings, in a template and on the items.

use std::collections::HashMap;

use super::group::groups;
use crate::card::{CardFault, ElementFault, FaultKind, Template};
use crate::diagnostic::Finding;
use crate::manifest::Field;
use crate::resolve::{Citation, Status};
use crate::rules::{ResolvedReply, Sink};

/// What a rule says of a fault that is its business.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FaultWording {
    pub message: String,
    pub help: String,
    pub opens_nothing: bool,
}

/// A fault that is repeated in one template makes one finding, which points at the first few.
pub fn in_template(
    template: &Template,
    describe: fn(&ElementFault) -> Option<FaultWording>,
    sink: &mut Sink,
) {
    const SHOWN: usize = 3;
    let mut places: Vec<(FaultWording, Vec<_>)> = Vec::new();
    let mut indexes = HashMap::new();
    for (node, element_fault) in &template.outline.element_faults {
        // `invalid-card` speaks of the card's own lists.
        let is_own_list =
            |key| template.node.get(key).is_some_and(|it| it.identity() == node.identity());
        if is_own_list("body") || is_own_list("actions") {
            continue;
        }
        let Some(wording) = describe(element_fault) else { continue };
        let index = *indexes.entry(wording.clone()).or_insert(places.len());
        if index == places.len() {
            places.push((wording, Vec::new()));
        }
        let spans = &mut places[index].1;
        if spans.len() < SHOWN {
            let is_about_key = matches!(element_fault, ElementFault::Misspelt { .. });
            spans.push(if is_about_key { node.key_span() } else { node.span().first_line() });
        }
    }
    for (FaultWording { message, help, opens_nothing }, mut spans) in places {
        let finding = Finding::new(message, spans.remove(0), help).doubting_if(opens_nothing);
        sink.report(
            spans.into_iter().fold(finding, |finding, span| finding.also(span, "here too")),
        );
    }
}

pub fn on_items(
    resolved: &ResolvedReply,
    describe: fn(&ElementFault) -> Option<FaultWording>,
    sink: &mut Sink,
) {
    let is_own_cause = |fault: &CardFault, citation: &Citation| {
        matches!(fault.kind, FaultKind::Element(_)) && !repeats_the_link(fault, citation, resolved)
    };
    for group in groups(resolved, is_own_cause) {
        if let FaultKind::Element(element_fault) = &group.fault.kind
            && let Some(FaultWording { message, help, opens_nothing }) = describe(element_fault)
        {
            sink.report(
                group
                    .finding(format!("{}, {message}", group.extent(resolved)), help)
                    .doubting_if(opens_nothing),
            );
        }
    }
}

/// Whether the address is the citation's own dead or missing link, which has its finding.
fn repeats_the_link(fault: &CardFault, citation: &Citation, resolved: &ResolvedReply) -> bool {
    if citation.status == Status::Clickable {
        return false;
    }
    let link = citation.fields[Field::Url];
    match &fault.kind {
        FaultKind::Element(ElementFault::DeadAddress(_, _, address)) => {
            citation.url() == Some(address)
        }
        FaultKind::Element(ElementFault::Absent(_) | ElementFault::WrongType(..))
            if citation.link.is_none() =>
        {
            let mapped = resolved.tool.mapping.fields[Field::Url].valid();
            let Some(name) = link.alias().or_else(|| mapped?.last_name()) else { return false };
            let mut words = fault.written().split(|it: char| !it.is_alphanumeric() && it != '_');
            words.any(|word| word.eq_ignore_ascii_case(name) || word == Field::Url.key())
        }
        _ => false,
    }
}
