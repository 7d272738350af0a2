//! What is known of a template's elements before any item, and what is left to check on each.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::inspection::{ElementFault, Inspection, MemberRole};
use super::kind::Purpose;
use crate::json::Node;
use crate::manifest::is_card;

/// A host that a card loads or opens.
pub struct CardAddress<'a> {
    /// The string in the template.
    pub string: Node<'a>,
    pub purpose: Purpose,
    pub host: String,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub element_faults: Vec<(Node<'a>, ElementFault)>,
    /// The first use of each host that is written out.
    pub addresses: Vec<CardAddress<'a>>,
    /// No item could make the card show anything.
    pub is_blank: bool,
    /// A fault may be why the card shows nothing.
    pub may_lose_content: bool,
    hosts: HashSet<String>,
    roles_by_string: HashMap<usize, MemberRole>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(card: Node<'a>) -> Self {
        if !is_card(card) {
            return Self::default();
        }
        let Inspection { element_faults, hosts, unbound_strings } = Inspection::of_card(card.value);
        let mut outline = Self {
            is_blank: !shows_something(card.value),
            may_lose_content: element_faults
                .iter()
                .any(|(_, element_fault)| !matches!(element_fault, ElementFault::Unsupported(..))),
            element_faults: element_faults
                .into_iter()
                .map(|(value, element_fault)| (card.at(value), element_fault))
                .collect(),
            ..Self::default()
        };
        for (value, purpose, host) in hosts {
            if outline.hosts.insert(host.clone()) {
                outline.addresses.push(CardAddress { string: card.at(value), purpose, host });
            }
        }
        let roles =
            unbound_strings.into_iter().map(|(value, role)| (card.at(value).identity(), role));
        outline.roles_by_string = roles.collect();
        outline
    }

    /// The faults and the further hosts in what a string has become on an item.
    ///
    /// `is_plain` says that the string only names a field, so that nothing in it chose the value.
    pub(super) fn check(
        &self,
        string: Node<'a>,
        value: &Value,
        is_plain: bool,
    ) -> (Vec<ElementFault>, Vec<CardAddress<'a>>) {
        let Some(&role) = self.roles_by_string.get(&string.identity()) else {
            return Default::default();
        };
        // Text that an item lacks leaves a gap, as does a picture that `if` has blanked. A button
        // stays in view, and is dead.
        let may_be_empty = match role.member.content.purpose() {
            None => true,
            Some(Purpose::Picture | Purpose::Media) => !is_plain,
            Some(Purpose::Link | Purpose::Dialog) => false,
        };
        if may_be_empty && super::value::is_empty(Some(value)) {
            return Default::default();
        }
        let Inspection { element_faults, mut hosts, .. } = Inspection::of_member(value, role);
        hosts.retain(|(_, _, host)| !self.hosts.contains(host));
        (
            element_faults.into_iter().map(|(_, element_fault)| element_fault).collect(),
            hosts
                .into_iter()
                .map(|(_, purpose, host)| CardAddress { string, purpose, host })
                .collect(),
        )
    }
}

/// Whether a card, or a part of it, shows anything. A binding counts as text.
pub(super) fn shows_something(part: &Value) -> bool {
    let is_filled = |key| !super::value::to_text(&part[key]).trim().is_empty();
    let holds_something = || {
        ["body", "items", "columns", "actions", "facts", "images", "inlines", "rows", "cells"]
            .into_iter()
            .any(|key| shows_something(&part[key]))
    };
    match (part, part["type"].as_str()) {
        (Value::Array(parts), _) => parts.iter().any(shows_something),
        (Value::String(text), _) => !text.trim().is_empty(),
        _ if !part.is_object() || part["isVisible"] == false => false,
        (_, Some("TextBlock" | "TextRun")) => is_filled("text"),
        (_, Some("Image" | "ImageRun")) => is_filled("url"),
        (_, None | Some("Fact")) if ["title", "value", "url"].into_iter().any(is_filled) => true,
        (
            _,
            None
            | Some(
                "AdaptiveCard" | "Container" | "ColumnSet" | "Column" | "ActionSet" | "FactSet"
                | "Fact" | "ImageSet" | "RichTextBlock" | "Table" | "TableRow" | "TableCell",
            ),
        ) => is_filled("backgroundImage") || holds_something(),
        _ => true,
    }
}
