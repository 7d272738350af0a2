//! What a call of a tool does. What is declared about it stands apart from what is guessed, so that
//! no guess can pass the gate or overrule a mark.

use super::ToolSchema;
use crate::manifest::Function;
use crate::schema::{Effect, Entry};
use crate::suggest::{ToolName, Verb, names};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Role {
    pub declared: Mark,
    pub guessed: Purpose,
}

/// What an HTTP method, a tool's annotations or the manifest declare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    /// It is a GET, or has `readOnlyHint: true`.
    ReadOnly,
    /// It is a PUT, a PATCH or a DELETE, or has `x-openai-isConsequential: true`.
    Consequential,
    /// Its `security_info` has `ResourceStateUpdate`.
    UpdatesState,
    /// It has a hint of a change or a confirmation, or is a GET that returns nothing.
    MayChange,
    #[default]
    Unmarked,
}

/// What the name and the look of the result suggest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    Search,
    Read,
    Action,
    /// Its name speaks of a change or an export, which is too little for an action.
    MayChange,
    #[default]
    Unclear,
}

impl Role {
    pub fn of(name: &str, function: Option<&Function>, schema: &ToolSchema) -> Self {
        let name = ToolName::of(name);
        let guessed = match name.verb {
            _ if looks_like_an_action(&name, function, schema) => Purpose::Action,
            Verb::Change | Verb::ReadAndChange | Verb::Export => Purpose::MayChange,
            Verb::Search => Purpose::Search,
            Verb::Read => Purpose::Read,
            Verb::PossibleChange | Verb::Unknown => Purpose::Unclear,
        };
        Self { declared: Mark::of(&name, function, schema), guessed }
    }

    /// Whether a call changes nothing. A name can stop a call. It starts one only on the user's
    /// word, `trusts_names`, and never against a mark.
    pub fn is_safe(self, trusts_names: bool) -> bool {
        match self.declared {
            Mark::Consequential | Mark::UpdatesState | Mark::MayChange => false,
            Mark::ReadOnly => !matches!(self.guessed, Purpose::Action | Purpose::MayChange),
            Mark::Unmarked => trusts_names && self.is_named_like_a_read(),
        }
    }

    pub fn is_an_action(self) -> bool {
        self.declared == Mark::Consequential || self.guessed == Purpose::Action
    }

    pub fn is_named_like_a_read(self) -> bool {
        matches!(self.guessed, Purpose::Search | Purpose::Read)
    }
}

impl Mark {
    fn of(name: &ToolName, function: Option<&Function>, schema: &ToolSchema) -> Self {
        let effect = schema.effect();
        // The toolkit writes a confirmation for each POST, also for a search.
        let is_a_posted_read = effect == Effect::Posts && name.is_like_a_read();
        let is_confirmed = function.is_some_and(Function::asks_for_confirmation);
        match effect {
            Effect::Consequential => Self::Consequential,
            _ if function.is_some_and(Function::updates_state) => Self::UpdatesState,
            _ if is_confirmed && !is_a_posted_read => Self::MayChange,
            Effect::HintsAtAChange { .. } => Self::MayChange,
            Effect::Reads if schema.entry.is_some_and(Entry::returns_nothing) => Self::MayChange,
            Effect::Reads => Self::ReadOnly,
            Effect::Posts | Effect::Unknown => Self::Unmarked,
        }
    }

    pub fn changes_data(self) -> bool {
        matches!(self, Self::Consequential | Self::UpdatesState)
    }
}

fn looks_like_an_action(name: &ToolName, function: Option<&Function>, schema: &ToolSchema) -> bool {
    let effect = schema.effect();
    if name.verb == Verb::Change && effect != Effect::Reads {
        return true;
    }
    if name.is_like_a_read() {
        return false;
    }
    let is_confirmed = function.is_some_and(Function::asks_for_confirmation);
    let is_a_sign = match effect {
        Effect::HintsAtAChange { is_beside_a_read_only_tool: true } => return true,
        Effect::Posts => is_confirmed || name.verb == Verb::PossibleChange || is_a_receipt(schema),
        _ => is_confirmed,
    };
    is_a_sign && !schema.returns_records(function)
}

/// Whether the result is described, and has no title, text or answer.
fn is_a_receipt(schema: &ToolSchema) -> bool {
    let members = schema.response.names();
    let has_only_other_members =
        !members.is_empty() && !members.iter().any(|name| names::is_content(name));
    has_only_other_members || schema.entry.is_some_and(Entry::returns_nothing)
}
