//! Whether a tool is a source. When in doubt, it is.

use super::{Role, ToolSchema};
use crate::manifest::{Function, Mapping};
use crate::schema::Entry;

/// Why a tool is not a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoSource {
    Declared,
    Hidden,
    Action,
    Widget,
    Status,
}

/// How citecheck knows that a tool is not a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The config or the tool's own mark says so.
    Declared,
    Guessed,
}

#[derive(Clone, Copy, Default)]
pub struct SourceEvidence {
    pub is_declared_uncited: bool,
    pub is_hidden_from_the_model: bool,
    /// It maps a `url`, gave a clickable citation, or the config expects citations of it.
    pub is_meant_to_be_cited: bool,
    pub config_has_an_uncited_list: bool,
    /// It is an action that has no response, and no link is known in its result.
    pub is_an_action_without_a_link: bool,
    /// It is a widget tool without `response_semantics`.
    pub is_a_plain_widget: bool,
    /// It takes no input, is not named like a read, and its automatic call returned a status.
    pub gave_only_a_status: bool,
}

impl SourceEvidence {
    /// What the manifest and the schema say, without the config and before any reply.
    pub fn described(function: Option<&Function>, schema: &ToolSchema, role: Role) -> Self {
        let inference = Mapping::default();
        let mapping = function.map_or(&inference, |function| &function.mapping);
        Self {
            is_hidden_from_the_model: schema.is_marked(Entry::is_hidden_from_the_model),
            is_meant_to_be_cited: function.is_some_and(Function::maps_a_url),
            is_an_action_without_a_link: role.is_an_action() && !schema.has_a_link(mapping),
            is_a_plain_widget: schema.is_marked(Entry::is_a_widget)
                && function.is_none_or(|function| function.semantics.is_none()),
            ..Self::default()
        }
    }

    /// The first line that applies decides.
    pub fn against_a_source(self) -> Option<NoSource> {
        let table = [
            (self.is_declared_uncited, Some(NoSource::Declared)),
            (self.is_hidden_from_the_model, Some(NoSource::Hidden)),
            (self.is_meant_to_be_cited, None),
            (self.config_has_an_uncited_list, None),
            (self.is_an_action_without_a_link, Some(NoSource::Action)),
            (self.is_a_plain_widget, Some(NoSource::Widget)),
            (self.gave_only_a_status, Some(NoSource::Status)),
        ];
        table.into_iter().find(|(applies, _)| *applies)?.1
    }
}

impl NoSource {
    pub fn basis(self) -> Basis {
        match self {
            Self::Declared | Self::Hidden => Basis::Declared,
            Self::Action | Self::Widget | Self::Status => Basis::Guessed,
        }
    }

    /// What several such tools are, in a list.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Declared => "listed under `uncited`",
            Self::Hidden => "hidden tools",
            Self::Action => "actions",
            Self::Widget => "widget tools",
            Self::Status => "status tools",
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Declared => "the config lists it under `uncited`",
            Self::Hidden => "it is hidden from the model",
            Self::Action => "it is an action, and no link is known in its result",
            Self::Widget => "it is a widget tool",
            Self::Status => "it takes no input, and returned only a status, a count or one line",
        }
    }
}
