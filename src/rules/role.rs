//! Whether a tool searches, reads or changes something. Verdicts and automatic calls both ask here.

use super::ToolSchema;
use crate::manifest::{Function, Mapping};
use crate::schema::{Effect, Entry};
use crate::suggest::{ToolName, Verb, names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Search,
    Read,
    /// There is positive evidence that it changes something.
    Action,
    /// Its name or its manifest speaks of a change or an export, which is too little for an action.
    MayChange,
    Unclear,
}

impl Role {
    pub fn of(name: &str, function: Option<&Function>, schema: &ToolSchema) -> Self {
        let name = ToolName::of(name);
        if is_an_action(&name, function, schema) {
            return Self::Action;
        }
        let needs_consent =
            function.is_some_and(|it| it.updates_state() || it.asks_for_confirmation());
        // The toolkit writes a confirmation for each POST, also for a search.
        let is_a_posted_read = name.is_like_a_read()
            && schema.effect() == Effect::Posts
            && !function.is_some_and(Function::updates_state);
        match name.verb {
            Verb::Change | Verb::ReadAndChange | Verb::Export => Self::MayChange,
            _ if needs_consent && !is_a_posted_read => Self::MayChange,
            Verb::Search => Self::Search,
            Verb::Read => Self::Read,
            Verb::PossibleChange | Verb::Unknown => Self::Unclear,
        }
    }

    /// Whether a call changes nothing. A name counts only with the user's word, `trusts_names`.
    pub fn is_safe(self, effect: Effect, trusts_names: bool) -> bool {
        match self {
            Self::Action | Self::MayChange => false,
            Self::Search | Self::Read => effect == Effect::Reads || trusts_names,
            Self::Unclear => effect == Effect::Reads,
        }
    }

    pub fn is_named_like_a_read(self) -> bool {
        matches!(self, Self::Search | Self::Read)
    }
}

fn is_an_action(name: &ToolName, function: Option<&Function>, schema: &ToolSchema) -> bool {
    let effect = schema.effect();
    if effect == Effect::Consequential || name.verb == Verb::Change && effect != Effect::Reads {
        return true;
    }
    if name.is_like_a_read() {
        return false;
    }
    let is_confirmed = function.is_some_and(Function::asks_for_confirmation);
    let is_a_sign = match effect {
        Effect::HintsAtAChange => return true,
        Effect::Posts => is_confirmed || name.verb == Verb::PossibleChange || is_a_receipt(schema),
        _ => is_confirmed,
    };
    is_a_sign && !returns_records(function, schema)
}

/// Whether the result is described, and has no title, text or answer.
fn is_a_receipt(schema: &ToolSchema) -> bool {
    const CONTENT: &str = "title text answer answers content body summary response reply output";
    let members = schema.response.names();
    !members.is_empty() && !members.iter().any(|name| names::ends_in(name, CONTENT))
        || schema.entry.is_some_and(Entry::returns_nothing)
}

fn returns_records(function: Option<&Function>, schema: &ToolSchema) -> bool {
    let data_path = function.and_then(|function| function.mapping.data_path.valid());
    let selected = data_path.and_then(|path| schema.response.walk(path).ok());
    selected.is_some_and(|selected| !selected.elements().names().is_empty())
        || schema.lists_elsewhere().best().is_some()
        || schema.has_an_inferred_list()
            && schema.items(&Mapping::default()).is_some_and(|item| !item.names().is_empty())
}
