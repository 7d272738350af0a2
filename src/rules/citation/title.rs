//! Citations without a title.

use std::collections::HashSet;

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::json::path::without_root;
use crate::manifest::{Field, Key, Mapping, Mode, Path};
use crate::resolve::{Citation, FieldOutcome, Resolution};
use crate::rules::{Check, ResolvedReply, Rule, Sink, Tool, ToolSchema, advice, fixes};
use crate::suggest::{self, LOOKED_AT, Proposals, addresses, names};

pub static MISSING_TITLE: Rule = Rule {
    name: "missing-title",
    summary: "The title is unmapped, unusable or has a missing value, or every citation shows the same host name",
    explanation: "The title is the text that the reader clicks. Microsoft documents the host name as a fallback \
        only for inference, and then all citations of one site look the same. Several titles such as `TK-5: undefined` show that the \
        server reads a field that is not there. The finding lists the fields that \
        could serve. `--fix` maps one if it is the only field that is named like a title.",
    checks: &[
        Check::Tool(unmapped),
        Check::Citations(unusable),
        Check::Citations(only_the_host),
        Check::Citations(unfilled),
    ],
    is_only_for_sources: true,
    ..Rule::WARNING
};

fn unmapped(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    if tool.has_a_response() {
        return;
    }
    let Some(mut finding) =
        not_mapped(tool, r#"add `"title": "$.title"`, with the field that names an item"#)
    else {
        return;
    };
    let sample = schema.sample();
    let mut titles = Resolution::new(tool.mapping, &sample)
        .map(|resolution| suggest::titles(tool.mapping, &resolution, &sample))
        .unwrap_or_default();
    titles.retain(|title| title.path(Field::Title).is_some_and(names::leads_through_a_title));
    if let Some(choice) = advice::open_choice(&titles) {
        finding.help = choice;
    } else if let Some(path) = titles.best().and_then(|best| best.path(Field::Title)) {
        finding.help =
            format!("the schema has a likely title: add {}", advice::entry(Key::TITLE, path));
    }
    sink.report(finding.with_fixes(fixes::drafted(tool, &titles)));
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

fn unusable(resolved: &ResolvedReply, sink: &mut Sink) {
    if resolved.resolution.mode == Mode::Inferred {
        return;
    }
    let Some(faulty) = resolved.faulty(|citation| {
        citation.found(Field::Title).is_none() && !citation.item.value.is_null()
    }) else {
        return;
    };
    if super::is_explained(resolved, Field::Title) || super::are_wrong_items(resolved) {
        return;
    }
    let tool = resolved.tool;
    let mut proposals = suggest::titles(tool.mapping, resolved.resolution, resolved.payloads);
    let titled = resolved.citations().len() - faulty.count();
    proposals.retain(|proposal| proposal.score.titled > titled);
    let help = help(&proposals, tool.mapping);
    let finding = not_mapped(tool, &help).unwrap_or_else(|| {
        let message = faulty.share("citation", ["has no title", "have no title"]);
        let finding =
            faulty.finding(message, help, |citation| super::gap(resolved, Field::Title, citation));
        if faulty.is_all() {
            finding.also(tool.span_of(Key::TITLE), "mapped here")
        } else {
            finding
        }
    });
    sink.report(finding.with_fixes(resolved.fixes(&proposals)));
}

fn help(proposals: &Proposals, old: &Mapping) -> String {
    let Some(best) = proposals.best().and_then(|best| best.path(Field::Title)) else {
        return "make the server return a title for every item, and map it".to_owned();
    };
    let proofs = advice::proofs(proposals, old).unwrap_or_default();
    if names::leads_through_a_title(best) || proposals.open_choice().is_some() {
        return proofs;
    }
    format!(
        "no field is named like a title; as a guess, {proofs}; or else make the server return one"
    )
}

fn only_the_host(resolved: &ResolvedReply, sink: &mut Sink) {
    let is_untitled = |outcome| matches!(outcome, FieldOutcome::HostName);
    let Some(faulty) = resolved.faulty(|citation| is_untitled(citation.fields[Field::Title]))
    else {
        return;
    };
    if faulty.count() < 2 || faulty.count() < resolved.resolution.clickable() {
        return;
    }
    let untitled = resolved.citations().iter().filter(|it| is_untitled(it.fields[Field::Title]));
    let hosts: HashSet<_> =
        untitled.take(LOOKED_AT).filter_map(|it| it.text(Field::Title)).collect();
    let Ok([host]) = <[_; 1]>::try_from(Vec::from_iter(hosts)) else { return };
    let mut titles = suggest::titles(resolved.tool.mapping, resolved.resolution, resolved.payloads);
    // A snippet is already shown, as the subtitle.
    titles.retain(|title| {
        !title.path(Field::Title).and_then(|it| it.last_name()).is_some_and(names::is_subtitle)
    });
    let Some(path) = titles.best().and_then(|best| best.path(Field::Title)) else { return };
    let advice = format!("return {} as `title`", quote(without_root(path.as_str())));
    let help = advice::beyond_inference(resolved, &advice, &titles).unwrap_or(advice);
    let message =
        format!("all {} citations have the title {}, their host", faulty.count(), quote(host));
    let finding =
        faulty.finding(message, help, |citation| super::gap(resolved, Field::Title, citation));
    sink.report(finding.with_fixes(resolved.fixes(&titles)));
}

fn unfilled(resolved: &ResolvedReply, sink: &mut Sink) {
    let missing_value = |citation: &Citation| {
        let part = suggest::unfilled_in_title(citation.found(Field::Title)?.as_str()?)?;
        // A manual has pages that are named `null` and `undefined`.
        let is_about_it = citation
            .url()
            .is_some_and(|link| addresses::is_a_reference_page(link) && link.contains(part));
        (!is_about_it).then(|| quote(part))
    };
    // One such title may be what a person has typed.
    let Some(faulty) =
        resolved.faulty(|it| missing_value(it).is_some()).filter(|it| it.count() > 1)
    else {
        return;
    };
    let message = faulty.share("title", ["has a missing value", "have a missing value"]);
    let help =
        "where the server builds the title, the value is missing; check the name of its field";
    sink.report(faulty.finding(message, help, |citation| {
        let title = citation.found(Field::Title).unwrap_or(citation.item);
        (title, format!("has {}", missing_value(citation).unwrap_or_default()))
    }));
}
