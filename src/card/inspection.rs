//! A card, or a piece of one, held against the table of elements.
//!
//! A template is surveyed once. On an item, only what a binding gives is surveyed.

use serde_json::Value;

use super::address;
use super::elements::UNKNOWN;
use super::kind::{ElementKind, ElementMember, MemberContent, Purpose, Slot, Support};
use crate::json::kind_of;
use crate::resolve::link::Defect;

/// A member, as one kind has it.
#[derive(Clone, Copy)]
pub struct MemberRole {
    pub kind: &'static ElementKind,
    pub member: &'static ElementMember,
    is_needed: bool,
}

/// Why the renderer or Copilot does less with a card than its author meant.
pub enum ElementFault {
    /// It holds the `type`, if one is stated.
    UnknownType(Slot, Option<String>),
    Unsupported(&'static ElementKind, Support),
    Misspelt {
        written: String,
        meant: &'static str,
        kind: &'static ElementKind,
    },
    Absent(MemberRole),
    /// It holds the kind of value that is there.
    WrongType(MemberRole, &'static str),
    DeadAddress(MemberRole, Defect, String),
}

#[derive(Default)]
pub struct Inspection<'v> {
    pub element_faults: Vec<(&'v Value, ElementFault)>,
    pub hosts: Vec<(&'v Value, Purpose, String)>,
    /// The strings of which nothing can be told until they are bound.
    pub unbound_strings: Vec<(&'v Value, MemberRole)>,
}

impl<'v> Inspection<'v> {
    pub fn of_card(card: &'v Value) -> Self {
        let mut inspection = Self::default();
        inspection.part(card, Slot::Implied("AdaptiveCard"));
        inspection
    }

    pub fn of_member(value: &'v Value, role: MemberRole) -> Self {
        let mut inspection = Self::default();
        inspection.member(value, role);
        inspection
    }

    fn part(&mut self, part: &'v Value, slot: Slot) {
        let Some(members) = part.as_object() else { return };
        let stated = part.get("type");
        let known = slot.kind_of(part);
        if known.is_none()
            && !members.contains_key("fallback")
            && !stated.is_some_and(is_filled_in_later)
        {
            let name = stated.map(|name| super::value::stringify(Some(name)).into_owned());
            self.element_faults
                .push((stated.unwrap_or(part), ElementFault::UnknownType(slot, name)));
        }
        let kind = known.unwrap_or(&UNKNOWN);
        if let Some(support) = kind.lacks {
            self.element_faults
                .push((stated.unwrap_or(part), ElementFault::Unsupported(kind, support)));
        }
        let slips = known.map(|kind| self.slips(part, kind)).unwrap_or_default();
        for member in kind.members() {
            let role = MemberRole { kind, member, is_needed: member.is_needed_in(part) };
            // What a misspelt member holds is checked too, so that one run names every fault.
            let misspelt = slips.iter().find(|(meant, _)| *meant == member.key);
            match members.get(member.key).or(misspelt.map(|(_, value)| *value)) {
                Some(value) => self.member(value, role),
                None => self.absent(stated.unwrap_or(part), role),
            }
        }
        if let Some(fallback) = part.get("fallback") {
            self.part(fallback, slot);
        }
    }

    /// Notes each misspelt member, and gives the name that was meant with the value.
    fn slips(
        &mut self,
        part: &'v Value,
        kind: &'static ElementKind,
    ) -> Vec<(&'static str, &'v Value)> {
        let mut slips = Vec::new();
        for (key, value) in part.as_object().into_iter().flatten() {
            if let Some(meant) = kind.meant_by(key)
                && part.get(meant).is_none()
            {
                self.element_faults
                    .push((value, ElementFault::Misspelt { written: key.clone(), meant, kind }));
                slips.push((meant, value));
            }
        }
        slips
    }

    fn member(&mut self, value: &'v Value, role: MemberRole) {
        match (role.member.content, value) {
            (_, Value::Null) => self.absent(value, role),
            (MemberContent::Address(purpose), Value::String(text)) => {
                self.address(value, text, purpose, role);
            }
            (MemberContent::Background, Value::String(text)) => {
                self.address(value, text, Purpose::Picture, role);
            }
            _ if is_filled_in_later(value) => self.unbound_strings.push((value, role)),
            (MemberContent::Text, Value::String(_)) => {}
            (MemberContent::Background, Value::Object(_)) => {
                self.part(value, Slot::Implied("BackgroundImage"));
            }
            (MemberContent::One(slot), Value::Object(_)) => self.part(value, slot),
            (MemberContent::FilledList(_), Value::Array(parts)) if parts.is_empty() => {
                self.absent(value, role);
            }
            (MemberContent::List(slot) | MemberContent::FilledList(slot), Value::Array(parts)) => {
                parts.iter().for_each(|part| self.part(part, slot));
            }
            // `$data` makes a list of an object.
            (
                MemberContent::List(slot) | MemberContent::FilledList(slot),
                Value::Object(members),
            ) if members.contains_key("$data") => {
                self.part(value, slot);
            }
            _ => self.element_faults.push((value, ElementFault::WrongType(role, kind_of(value)))),
        }
    }

    fn address(&mut self, value: &'v Value, text: &str, purpose: Purpose, role: MemberRole) {
        if text.trim().is_empty() {
            self.absent(value, role);
        } else if let Some(defect) = address::defect(text, purpose) {
            self.element_faults
                .push((value, ElementFault::DeadAddress(role, defect, text.to_owned())));
        } else if let Some(host) = address::host(text) {
            self.hosts.push((value, purpose, host));
        } else if is_filled_in_later(value) {
            self.unbound_strings.push((value, role));
        }
    }

    fn absent(&mut self, place: &'v Value, role: MemberRole) {
        if role.is_needed {
            self.element_faults.push((place, ElementFault::Absent(role)));
        }
    }
}

/// Whether it is a string with a binding or a placeholder in it.
pub fn is_filled_in_later(value: &Value) -> bool {
    value.as_str().and_then(address::written_start).is_some()
}
