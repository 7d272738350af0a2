//! Whether a tool is a source. When in doubt, it is.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema};

pub static NOTHING_TO_CITE: Rule = Rule {
    name: "nothing-to-cite",
    summary: "The function is not a source, so no citation is expected of it",
    explanation: "An action that returns a receipt has no page to link to, and a widget tool shows \
        its own interface. Such a function gets the verdict `uncited`, and this note in place of \
        the findings about missing citations. Only the JSON report and `-v` show the note. To \
        decide for yourself which functions need no citation, list them under `uncited` in \
        `citecheck.json`.",
    checks: &[Check::Tool(check)],
    ..Rule::NOTE
};

fn check(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let (Some(no_source), Some(name), Some(node)) = (tool.no_source, tool.name, tool.name_node)
    else {
        return;
    };
    let message = format!("{} has nothing to cite: {}", quote(name), no_source.reason());
    let help = match (no_source, tool.function) {
        (NoSource::Declared, _) => "if it should be cited, remove it from `uncited`",
        (_, Some(_)) => "if it should be cited, return a link for it as `url`, and map that",
        (_, None) => "if it should be cited, return a link for it as `url`",
    };
    sink.report(Finding::new(message, node.span(), help));
}

/// Why a tool is not a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoSource {
    Declared,
    Hidden,
    Action,
    Widget,
    Status,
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
