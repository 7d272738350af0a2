//! A tool of the server, and whether citecheck may call it by itself.

use super::Settings;
use crate::check::{Hindrance, Inventory, ToolPlace};
use crate::live::Header;
use crate::manifest::Mapping;
use crate::rules::Role;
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
    is_a_source: bool,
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
        Some(Self {
            name,
            words: ToolName::of(name),
            entry,
            inputs: entry.inputs().into_iter().filter(|input| !is_given(input)).collect(),
            mapping: function.map(|function| function.mapping.clone()).unwrap_or_default(),
            role: Role::of(name, function, &schema),
            is_a_source: !settings.policy.declares_uncited(name)
                && !schema.is_marked(Entry::is_hidden_from_the_model),
        })
    }

    pub fn is_safe(&self, trusts_names: bool) -> bool {
        self.role.is_safe(self.entry.effect(), trusts_names)
    }

    /// What keeps it from being called automatically.
    pub fn hindrance(&self, trusts_names: bool) -> Option<Hindrance> {
        match self.role {
            Role::Action => Some(Hindrance::Action),
            _ if !self.is_a_source => Some(Hindrance::NotASource),
            Role::MayChange => Some(Hindrance::MayChange),
            _ => (!self.is_safe(trusts_names)).then_some(Hindrance::NotMarkedSafe),
        }
    }
}
