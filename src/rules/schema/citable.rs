//! Schemas that inference can make nothing of.

use super::paths::RECORD_AGAIN;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Impact};
use crate::json::path::{JsonPath, without_root};
use crate::manifest::{Field, Key, Mode, Path};
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema, advice, fixes};
use crate::schema::Shape;
use crate::suggest::{self, Proposals, names, singular};

pub static NOT_CITABLE: Rule = Rule {
    name: "not-citable",
    summary: "By its schema, inference can never cite what a function returns",
    explanation: "The schema has one record or a list of them without a URL alias, or a list under a key that is \
        not a results alias. Rename the fields in the server, or declare `response_semantics`. With `--tools`, \
        this is checked for every tool that a plugin discovers at run time.",
    checks: &[Check::Tool(check), Check::Tool(against_a_recording)],
    impact: Impact::Dead,
    is_only_for_sources: true,
    ..Rule::WARNING
};

/// Why a schema cannot be cited, and what would help.
struct Obstacle {
    problem: String,
    /// It is an order to the server.
    advice: String,
    proposals: Proposals,
}

fn check(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    if tool.mapping.mode() == Mode::Explicit
        || tool.has_a_response()
        || tool.is_unreadable(Key::DataPath)
    {
        return;
    }
    let (Some(name), Some(name_node)) = (tool.name, tool.name_node) else { return };
    let Some(item) = schema.items(tool.mapping) else { return };
    if item.names().is_empty() || !lacks_url_alias(&item) || holds_only_words(&item) {
        return;
    }
    let Obstacle { problem, advice, proposals } =
        list_elsewhere(tool, schema).unwrap_or_else(|| no_link(tool, schema));
    let blocks = proposals.map_leaders(|leader| suggest::whole_block(leader, &schema.sample()));
    let help = match blocks.best() {
        None => advice::open_choice(&proposals).unwrap_or_else(|| advice::link_or_uncited(&[name])),
        Some(block) if tool.function.is_some() => {
            let entries = advice::entries(&block.mapping.changes_from(tool.mapping));
            format!(
                "{advice}; or, as a guess from the schema, map {entries} in `response_semantics`"
            )
        }
        Some(block) => advice::for_a_discovered_tool(&advice, block),
    };
    sink.report(
        Finding::new(
            format!("{} can never be cited: {problem}", quote(name)),
            name_node.span(),
            help,
        )
        .also(item.span(), "as the schema says, unless it is out of date")
        .with_fixes(fixes::drafted(tool, &blocks))
        .without_any_link_if(proposals.best().is_none()),
    );
}

fn against_a_recording(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    let (Some(alias), Some(name), Some(name_node)) =
        (tool.inferred_link, tool.name, tool.name_node)
    else {
        return;
    };
    let Some(item) = schema.items(tool.mapping).filter(|item| item.member(alias).is_absent())
    else {
        return;
    };
    if tool.has_only_recordings && !item.names().is_empty() {
        let message = format!(
            "the recording of {} has its links in `{alias}`, which the schema does not have",
            quote(name)
        );
        let finding = Finding::new(message, name_node.span(), RECORD_AGAIN);
        sink.report(finding.also(item.span(), "as the schema says").suspect_if(true));
    }
}

/// `{"tags": ["a", "b"], "total": 2}` holds no record.
fn holds_only_words(item: &Shape) -> bool {
    let is_words = |name: &&str| {
        let member = item.member(name);
        member.is_list() && member.elements().has_type("string") && !names::is_link(&singular(name))
    };
    item.names().iter().any(is_words)
        && item.names().iter().all(|name| is_words(name) || names::is_paging(name))
}

fn lacks_url_alias(item: &Shape) -> bool {
    Field::Url.aliases().iter().all(|alias| item.member(alias).is_absent())
}

/// The response is taken for one record, and is only the object around the records.
fn list_elsewhere(tool: &Tool, schema: &ToolSchema) -> Option<Obstacle> {
    if tool.mapping.data_path != Path::Absent || schema.has_an_inferred_list() {
        return None;
    }
    let mut proposals = schema.lists_elsewhere();
    let best = proposals.best()?;
    let path = quote(best.mapping.data_path.valid()?);
    let mut problem = format!("its records are at {path}, where inference does not look");
    let advice = match (best.score.clickable, best.path(Field::Url)) {
        (0, _) => {
            problem += ", and they have no link";
            proposals = Proposals::default();
            "return them as `results`, each with a `url`".to_owned()
        }
        (_, Some(url)) => {
            problem += ", and they have no URL alias";
            format!("return them as `results`, with {} as `url`", member(url))
        }
        (_, None) => "return them as `results`".to_owned(),
    };
    Some(Obstacle { problem, advice, proposals })
}

fn no_link(tool: &Tool, schema: &ToolSchema) -> Obstacle {
    let proposals = schema.likely_links(tool.mapping);
    let advice = match proposals.best().and_then(|best| best.path(Field::Url)) {
        Some(url) if names::names_a_page(url) => format!("return {} as `url`", member(url)),
        Some(url) => format!("return {} as `url`, if that is the record's own page", member(url)),
        None => "return a `url` for each record".to_owned(),
    };
    Obstacle { problem: "its records have no URL alias".to_owned(), advice, proposals }
}

fn member(path: &JsonPath) -> String {
    quote(without_root(path.as_str()))
}
