//! A tool of the server, and whether citecheck may call it by itself.

use super::Settings;
use crate::check::{Inventory, SkipReason, ToolKey, ToolPlace};
use crate::live::Header;
use crate::manifest::Mapping;
use crate::rules::{Basis, Mark, Purpose, Role, SourceEvidence};
use crate::schema::{Entry, Input};
use crate::suggest::ToolName;

pub struct Callable<'c, 'a> {
    pub name: &'a str,
    pub key: ToolKey<'a>,
    pub words: ToolName,
    pub entry: &'c Entry<'a>,
    /// A header that the user gives is not among them.
    pub inputs: Vec<Input<'a>>,
    pub mapping: Mapping,
    pub role: Role,
    /// The config lists it under `uncited`, or it is hidden from the model.
    is_left_out: bool,
}

impl<'c, 'a> Callable<'c, 'a> {
    pub fn of(
        inventory: &'c Inventory<'a>,
        (place, name): (ToolPlace, &'a str),
        headers: &[Header],
        settings: &Settings,
    ) -> Option<Self> {
        let (schema, function) = (inventory.describe(place, Some(name)), inventory.function(place));
        let entry = schema.entry?;
        let is_given = |input: &Input| {
            input.is_a_header()
                && headers.iter().any(|header| header.name().eq_ignore_ascii_case(input.name))
        };
        let role = Role::of(name, function, &schema);
        let key = inventory.key(place, Some(name));
        let evidence = SourceEvidence {
            is_declared_uncited: settings.policy.declares_uncited(key),
            ..SourceEvidence::described(function, &schema, role)
        };
        Some(Self {
            name,
            key,
            words: ToolName::of(name),
            entry,
            inputs: entry.inputs().into_iter().filter(|input| !is_given(input)).collect(),
            mapping: function.map(|function| function.mapping.clone()).unwrap_or_default(),
            role,
            is_left_out: evidence
                .against_a_source()
                .is_some_and(|why| why.basis() == Basis::Declared),
        })
    }

    /// What keeps it from being called automatically.
    pub fn skip_reason(&self, trusts_names: bool) -> Option<SkipReason> {
        let is_only_unmarked =
            self.role.declared == Mark::Unmarked && self.role.guessed != Purpose::MayChange;
        if self.role.is_an_action() {
            Some(SkipReason::Action)
        } else if self.is_left_out {
            Some(SkipReason::NotASource)
        } else if self.role.is_safe(trusts_names) {
            None
        } else if is_only_unmarked {
            Some(SkipReason::NotMarkedSafe)
        } else {
            Some(SkipReason::MayChange)
        }
    }
}
