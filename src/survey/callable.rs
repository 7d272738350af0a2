//! A tool of the server, and whether citecheck may call it by itself.

use super::Settings;
use crate::check::{Inventory, SkipReason, ToolPlace};
use crate::live::Header;
use crate::manifest::Mapping;
use crate::rules::{NoSource, Role, SourceEvidence};
use crate::schema::{Entry, Input};
use crate::suggest::ToolName;

pub struct Callable<'c, 'a> {
    pub name: &'a str,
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
        let evidence = SourceEvidence {
            is_declared_uncited: settings.policy.declares_uncited(name),
            ..SourceEvidence::described(function, &schema, role)
        };
        Some(Self {
            name,
            words: ToolName::of(name),
            entry,
            inputs: entry.inputs().into_iter().filter(|input| !is_given(input)).collect(),
            mapping: function.map(|function| function.mapping.clone()).unwrap_or_default(),
            role,
            is_left_out: matches!(
                evidence.against_a_source(),
                Some(NoSource::Declared | NoSource::Hidden)
            ),
        })
    }

    pub fn is_safe(&self, trusts_names: bool) -> bool {
        self.role.is_safe(self.entry.effect(), trusts_names)
    }

    /// What keeps it from being called automatically.
    pub fn skip_reason(&self, trusts_names: bool) -> Option<SkipReason> {
        match self.role {
            Role::Action => Some(SkipReason::Action),
            _ if self.is_left_out => Some(SkipReason::NotASource),
            Role::MayChange => Some(SkipReason::MayChange),
            _ => (!self.is_safe(trusts_names)).then_some(SkipReason::NotMarkedSafe),
        }
    }
}
