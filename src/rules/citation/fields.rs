//! Titles and the optional fields.

use crate::diagnostic::wording::{count, quote};
use crate::diagnostic::{Finding, Level};
use crate::manifest::{Field, Key, Mode, Path};
use crate::rules::attempt::place;
use crate::rules::{Attempt, Check, Described, Rule, Sink, Tool, remedy};
use crate::suggest::{self, Proposals};

pub static MISSING_TITLE: Rule = Rule {
    name: "missing-title",
    level: Level::Warning,
    summary: "With explicit `properties`, the title is unmapped or unusable",
    explanation: "The title is the text that the reader clicks. Microsoft documents the host name \
        as a fallback only for inference. Map `title` to a field that every item fills. `--fix` \
        does so when only one field fits.",
    checks: &[Check::Tool(unmapped_title), Check::Citations(unusable_title)],
};

fn unmapped_title(tool: &Tool, _: &Described, sink: &mut Sink) {
    let help = r#"add `"title": "$.title"`, with the field that names an item"#;
    if !tool.has_a_response()
        && let Some(finding) = not_mapped(tool, help)
    {
        sink.report(finding);
    }
}

fn not_mapped(tool: &Tool, help: &str) -> Option<Finding> {
    if tool.mapping.mode() == Mode::Inferred
        || tool.mapping.fields[Field::Title] != Path::Absent
        || tool.is_unreadable(Key::TITLE)
    {
        return None;
    }
    let message = format!("{} maps no `title`", quote(tool.name?));
    Some(Finding::new(message, tool.value_of(Key::Properties)?.key_span(), help))
}

fn unusable_title(attempt: &Attempt, sink: &mut Sink) {
    if attempt.resolution.mode == Mode::Inferred {
        return;
    }
    let Some(faulty) = attempt.faulty(|citation| {
        citation.found(Field::Title).is_none() && !citation.item.value.is_null()
    }) else {
        return;
    };
    if super::is_explained(attempt, Field::Title) || super::are_wrong_items(attempt) {
        return;
    }
    let tool = attempt.tool;
    let mut proposals = suggest::titles(tool.mapping, attempt.resolution, attempt.payloads);
    let titled = attempt.citations().len() - faulty.count();
    proposals.retain(|proposal| proposal.score.titled > titled);
    let help = title_help(&proposals);
    let finding = not_mapped(tool, &help).unwrap_or_else(|| {
        let message = faulty.share("citation", ["has no title", "have no title"]);
        let finding =
            faulty.finding(message, help, |citation| super::gap(attempt, Field::Title, citation));
        if faulty.is_all() {
            finding.also(tool.span_of(Key::TITLE), "mapped here")
        } else {
            finding
        }
    });
    sink.report(finding.cured_by(attempt.cures(&proposals)));
}

fn title_help(proposals: &Proposals) -> String {
    let proofs = proposals.leaders().iter().filter_map(|proposal| {
        let entry = remedy::entry(Key::TITLE, proposal.path(Field::Title)?);
        Some(format!("{entry} gives {}", count(proposal.score.titled, "title")))
    });
    let proofs: Vec<_> = proofs.collect();
    if proofs.is_empty() {
        return "have the server return a title for every item, and map it".to_owned();
    }
    proofs.join("; or ")
}

pub static PROPERTY_NO_MATCH: Rule = Rule {
    name: "property-no-match",
    level: Level::Warning,
    summary: "A mapped subtitle, thumbnail or label is usable on no item",
    explanation: "These fields are optional, so a gap in some items is fine. A path that gives \
        nothing on any item is probably misspelt, or leads to an object or a list. Correct it, or \
        remove it.",
    checks: &[Check::Citations(no_match)],
};

fn no_match(attempt: &Attempt, sink: &mut Sink) {
    let Attempt { tool, resolution, payloads, .. } = *attempt;
    for field in [Field::Subtitle, Field::ThumbnailUrl, Field::Label] {
        if !attempt.never_finds(field)
            || super::is_explained(attempt, field)
            || super::are_wrong_items(attempt)
        {
            continue;
        }
        let key = Key::Field(field);
        let (Some(path), Some(span)) = (tool.mapping.fields[field].valid(), tool.span_of(key))
        else {
            continue;
        };
        let help = match suggest::property(key, path, tool.mapping, resolution, payloads) {
            Some(meant) => format!("did you mean {}?", remedy::entry(key, &meant)),
            None => "select a field that holds text, or remove the property".to_owned(),
        };
        let first = &attempt.citations()[0];
        let (node, gap) = super::gap(attempt, field, first);
        sink.report(
            Finding::new(format!("{} gives no item a `{key}`", quote(path)), span, help)
                .also(node.span(), format!("{} {gap}", place(node, first.payload))),
        );
    }
}
