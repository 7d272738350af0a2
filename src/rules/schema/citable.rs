//! Schemas that inference can make nothing of.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Level};
use crate::json::path::{JsonPath, without_root};
use crate::manifest::{Field, Key, Mode, Path};
use crate::resolve::RESULTS_ALIASES;
use crate::rules::{Check, Described, Rule, Sink, Tool, remedy};
use crate::schema::Shape;
use crate::suggest::{self, Proposal, Proposals, names};

pub static NOT_CITABLE: Rule = Rule {
    name: "not-citable",
    level: Level::Note,
    summary: "By its schema, inference can never cite what a function returns",
    explanation: "The schema lists records that have no URL alias, or that sit under a key that is \
        no results alias. Rename the fields in the server, or declare `response_semantics`. With \
        `--tools`, this is said of every tool that a plugin discovers at run time.",
    checks: &[Check::Tool(check)],
};

/// Why a schema cannot be cited, and what would help.
struct Obstacle {
    problem: String,
    help: String,
    proposals: Proposals,
}

fn check(tool: &Tool, described: &Described, sink: &mut Sink) {
    if tool.mapping.mode() == Mode::Explicit
        || tool.has_a_response()
        || tool.is_unreadable(Key::DataPath)
    {
        return;
    }
    let (Some(name), Some(item)) = (tool.name, described.items(tool.mapping)) else { return };
    if item.names().is_empty() || !lacks_url_alias(&item) {
        return;
    }
    let function = tool.function.map(|function| function.name_node());
    let Some(name_node) = function.or(described.entry.map(|entry| entry.name_node)) else { return };
    let Obstacle { problem, help, proposals } =
        list_elsewhere(tool, described).unwrap_or_else(|| no_link(tool, described));
    let blocks = proposals.map_leaders(|leader| suggest::whole_block(leader, &described.sample()));
    sink.report(
        Finding::new(
            format!("{} can never be cited: {problem}", quote(name)),
            name_node.span(),
            help,
        )
        .also(item.span(), "as the schema says")
        .cured_by(remedy::drafts(tool, &blocks)),
    );
}

fn lacks_url_alias(item: &Shape) -> bool {
    Field::Url.aliases().iter().all(|alias| item.member(alias).is_absent())
}

/// The response is taken for one record, and is only the object around the records.
fn list_elsewhere(tool: &Tool, described: &Described) -> Option<Obstacle> {
    let response = &described.response;
    if tool.mapping.data_path != Path::Absent
        || response.is_list()
        || RESULTS_ALIASES.into_iter().any(|alias| response.member(alias).is_list())
    {
        return None;
    }
    let mut proposals = suggest::data_paths(tool.mapping, &described.sample());
    proposals.retain(|proposal| proposal.score.has_list && proposal.score.items > 0);
    let best = proposals.best()?;
    let path = best.mapping.data_path.valid()?;
    if is_one_record(tool, described) && !path.last_name().is_some_and(names::is_results) {
        return None;
    }
    let mut problem = format!("its records are at {}, where inference does not look", quote(path));
    let help = match (best.score.clickable, best.path(Field::Url)) {
        (0, _) => {
            problem += ", and they have no link";
            proposals = Proposals::default();
            "return them as `results`, each with a `url`".to_owned()
        }
        (_, Some(url)) => {
            problem += ", and they have no URL alias";
            let cure = format!("return them as `results`, with {} as `url`", member(url));
            format!("{cure}, or declare {}", declaration(tool, best))
        }
        (_, None) => format!("return them as `results`, or declare {}", declaration(tool, best)),
    };
    Some(Obstacle { problem, help, proposals })
}

/// What has a title or a link of its own is a record, and the lists inside it are its parts.
fn is_one_record(tool: &Tool, described: &Described) -> bool {
    let is_flat = |path: &JsonPath| path.segments().iter().all(|segment| segment.name().is_some());
    let links = super::likely_links(described, tool.mapping);
    described.response.names().iter().any(|name| Field::Title.aliases().contains(name))
        || links.ranked.iter().filter_map(|link| link.path(Field::Url)).any(is_flat)
}

fn no_link(tool: &Tool, described: &Described) -> Obstacle {
    let proposals = super::likely_links(described, tool.mapping);
    let help = match proposals.best().and_then(|best| best.path(Field::Url)) {
        Some(url) => format!("return {} as `url`, or map it in `response_semantics`", member(url)),
        None => "return a `url` for each record".to_owned(),
    };
    Obstacle { problem: "its records have no URL alias".to_owned(), help, proposals }
}

fn member(path: &JsonPath) -> String {
    quote(without_root(path.as_str()))
}

fn declaration(tool: &Tool, proposal: &Proposal) -> String {
    remedy::entries(&proposal.mapping.changes_from(tool.mapping))
}
