//! Tools that are no source, so that nobody expects a citation of them.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Level};
use crate::manifest::Function;
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema};
use crate::schema::{Effect, Entry};
use crate::source::Origin;
use crate::suggest::{self, names};

pub static NOTHING_TO_CITE: Rule = Rule {
    name: "nothing-to-cite",
    level: Level::Note,
    summary: "The function is no source, so no citation is expected of it",
    explanation: "An action that returns a receipt has no page to link to, and a widget tool shows \
        its own interface, with prose in its text block as Microsoft advises. Such a function maps \
        no `url`, and gets this note in place of the findings about missing citations. An action \
        is known by its HTTP method, its `confirmation` or its MCP annotations; a POST that returns \
        a list of records is a search. A tool that citecheck called unasked is no source if its result \
        holds no link.",
    checks: &[Check::Tool(check)],
};

fn check(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let (Some(no_source), Some(name), Some(node)) = (tool.no_source, tool.name, tool.name_node)
    else {
        return;
    };
    let message = format!("{} has nothing to cite: {}", quote(name), no_source.reason());
    let mapping = if tool.function.is_some() { ", and map that" } else { "" };
    let help = format!("if it should be cited, return a link for it as `url`{mapping}");
    let finding = Finding::new(message, node.span(), help);
    // A server's list of tools is no file to edit.
    let is_in_a_file = node.span().source.origin != Origin::Server;
    sink.report(if is_in_a_file { finding } else { finding.without_snippet() });
}

#[derive(Clone, Copy)]
pub enum NoSource {
    Action,
    Widget,
    /// citecheck called it unasked, and its result held no link.
    NoLink,
}

impl NoSource {
    pub fn of(tool: &Tool, schema: &ToolSchema, held_no_link: bool) -> Option<Self> {
        let maps_a_url = tool.function.is_some_and(Function::maps_a_url);
        if maps_a_url || tool.has_a_proof {
            return None;
        }
        if held_no_link {
            return Some(Self::NoLink);
        }
        let is_a_widget = schema.entry.into_iter().chain(schema.pinned).any(Entry::is_a_widget);
        if is_a_widget && tool.function.is_none_or(|function| function.semantics.is_none()) {
            let may_be_cited = !tool.has_a_response() && schema.promises_a_link(tool.mapping);
            return (!may_be_cited).then_some(Self::Widget);
        }
        (!tool.has_a_response() && is_an_action(tool, schema) && !has_a_link(tool, schema))
            .then_some(Self::Action)
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Action => "it is an action, and no link is known in its result",
            Self::Widget => "it is a widget tool",
            Self::NoLink => "it was called, and its result holds no link",
        }
    }
}

fn is_an_action(tool: &Tool, schema: &ToolSchema) -> bool {
    let name = tool.name.unwrap_or_default();
    let is_confirmed = tool.function.is_some_and(|function| function.asks_for_confirmation());
    let may_be_a_search = || names::is_a_query(name) || returns_records(tool, schema);
    match schema.entry.map_or(Effect::Unknown, Entry::effect) {
        Effect::Reads => false,
        Effect::Changes => names::is_an_action(name) || !may_be_a_search(),
        Effect::Unknown => is_confirmed && !may_be_a_search(),
        Effect::Posts => {
            // Of a POST whose result is not described, the method alone says too little.
            let is_a_receipt = !schema.response.names().is_empty()
                || schema.entry.is_some_and(Entry::returns_nothing);
            (is_a_receipt || is_confirmed || names::is_an_action(name)) && !may_be_a_search()
        }
    }
}

fn returns_records(tool: &Tool, schema: &ToolSchema) -> bool {
    let selected = tool.mapping.data_path.valid().and_then(|path| schema.response.walk(path).ok());
    selected.is_some_and(|selected| !selected.elements().names().is_empty())
        || schema.lists_elsewhere().best().is_some()
        || schema.has_an_inferred_list()
            && schema.items(&Default::default()).is_some_and(|item| !item.names().is_empty())
}

fn has_a_link(tool: &Tool, schema: &ToolSchema) -> bool {
    schema.promises_a_link(tool.mapping)
        || schema.sample().into_iter().any(|payload| suggest::link_in(payload).is_some())
        || schema.likely_links(tool.mapping).best().is_some()
}
