//! One fault on many items, as one finding.

use std::collections::HashMap;
use std::mem::discriminant;

use crate::card::{CardFault, FaultKind};
use crate::diagnostic::Finding;
use crate::diagnostic::wording::count;
use crate::resolve::Citation;
use crate::rules::ResolvedReply;
use crate::rules::faulty::place;

/// The items on which one expression has one kind of fault.
pub struct FaultGroup<'a> {
    pub fault: &'a CardFault<'a>,
    pub first: &'a Citation<'a>,
    last_item: usize,
    items: usize,
}

/// The groups of those faults that are `wanted`.
pub fn groups<'a>(
    resolved: &ResolvedReply<'a>,
    wanted: impl Fn(&CardFault, &Citation) -> bool,
) -> Vec<FaultGroup<'a>> {
    /// A response can bring a different template for every item.
    const MOST: usize = 100;
    let mut groups: Vec<FaultGroup> = Vec::new();
    let mut indexes = HashMap::new();
    for (item, (first, card)) in
        resolved.citations().iter().zip(&resolved.cards.by_item).enumerate()
    {
        for fault in card.expansion.faults.iter().filter(|fault| wanted(fault, first)) {
            let element_fault = match &fault.kind {
                FaultKind::Element(element_fault) => Some(discriminant(element_fault)),
                _ => None,
            };
            let key = (fault.written(), discriminant(&fault.kind), element_fault);
            let index = *indexes.entry(key).or_insert(groups.len());
            if let Some(group) = groups.get_mut(index) {
                group.items += usize::from(group.last_item != item);
                group.last_item = item;
            } else if index < MOST {
                groups.push(FaultGroup { fault, first, last_item: item, items: 1 });
            }
        }
    }
    groups
}

/// A fault in this member of this type of element leaves a button that opens nothing.
pub fn is_a_button_link(kind: &str, key: &str) -> bool {
    kind == "Action.OpenUrl" && key == "url"
}

impl FaultGroup<'_> {
    pub fn is_all(&self, resolved: &ResolvedReply) -> bool {
        self.items == resolved.cards.by_item.len()
    }

    pub fn is_in_a_button_link(&self) -> bool {
        let string = self.fault.string;
        string.lineage(string.document.root()).into_iter().nth_back(1).is_some_and(|element| {
            let kind = element.text_of("type").unwrap_or_default();
            element.members().any(|(key, member)| {
                member.identity() == string.identity() && is_a_button_link(kind, key)
            })
        })
    }

    pub fn extent(&self, resolved: &ResolvedReply) -> String {
        match resolved.cards.by_item.len() {
            1 => "on the item".to_owned(),
            whole => format!("on {} of {}", self.items, count(whole, "item")),
        }
    }

    pub fn finding(&self, message: String, help: String) -> Finding {
        let label = format!("first on {}", place(self.first.item, self.first.payload));
        Finding::new(message, self.fault.span(), help).also(self.first.item.span(), label)
    }
}
