//! Explicit properties without a link.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Impact};
use crate::json::path::JsonPath;
use crate::manifest::{Field, Key, Mode, Path};
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema, advice, fixes};
use crate::suggest::{self, names};

pub static URL_NOT_MAPPED: Rule = Rule {
    name: "url-not-mapped",
    summary: "`properties` maps no `url`, so no citation will be clickable",
    explanation: "Once `properties` maps a field, Copilot infers none of the others, and a \
        citation without a URL is dead. The finding names the likely link in the function's \
        schema, if there is one. With a response, `missing-url` is reported instead. For a function \
        whose result has no page, list it under `uncited` in `citecheck.json`.",
    checks: &[Check::Tool(check)],
    impact: Impact::Dead,
    is_only_for_sources: true,
    ..Rule::WARNING
};

fn check(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    let (Some(name), Some(properties)) = (tool.name, tool.value_of(Key::Properties)) else {
        return;
    };
    let is_unmapped =
        tool.mapping.mode() == Mode::Explicit && tool.mapping.fields[Field::Url] == Path::Absent;
    if !is_unmapped || !tool.has_only_empty_lists || tool.is_unreadable(Key::URL) {
        return;
    }
    let links = schema.likely_links(tool.mapping);
    let help = advice::open_choice(&links).or_else(|| {
        match links.best().and_then(|best| best.path(Field::Url)) {
            Some(path) if names::names_a_page(path) => {
                Some(format!("the schema has a likely link: add {}", advice::entry(Key::URL, path)))
            }
            Some(path) => Some(format!(
                "as a guess from the schema, add {}, if that is the item's own page",
                advice::entry(Key::URL, path)
            )),
            None => without_a_likely_link(tool, schema),
        }
    });
    let has_no_link_at_all = help.is_none();
    let message = format!("{} maps no `url`, so its citations are not clickable", quote(name));
    let finding = Finding::new(
        message,
        properties.key_span(),
        help.unwrap_or_else(|| advice::link_or_uncited(&[name])),
    );
    sink.report(
        finding.with_fixes(fixes::drafted(tool, &links)).without_any_link_if(has_no_link_at_all),
    );
}

/// There is no help of its own where nothing hints at a link.
fn without_a_likely_link(tool: &Tool, schema: &ToolSchema) -> Option<String> {
    let mut mapped = Field::ALL.into_iter().filter_map(|field| tool.mapping.fields[field].valid());
    if let Some(path) = mapped.find(|path| names::names_a_page(path)) {
        return Some(format!(
            "{} is named like a link: add {}",
            quote(path),
            advice::entry(Key::URL, path)
        ));
    }
    let mut lists = suggest::data_paths(tool.mapping, &schema.sample());
    lists.retain(|list| {
        let name = list.mapping.data_path.valid().and_then(JsonPath::last_name).unwrap_or_default();
        list.score.is_for_readers() && !names::is_aside(name) && !names::is_parts(name)
    });
    if let Some(list) = lists.best() {
        let entries = advice::entries(&list.mapping.changes_from(tool.mapping));
        return Some(format!(
            "the schema has links in other records; as a guess, cite those with {entries}"
        ));
    }
    let link = advice::link_that_the_card_builds(tool)?;
    Some(format!("{link}; {}", advice::link_or_uncited(tool.name.as_slice())))
}

pub static NULLABLE_URL: Rule = Rule {
    name: "nullable-url",
    summary: "The schema says that the link may be `null`",
    explanation: "The records that were tested may all have a link, and others none. Those give no \
        clickable citation. Give every record a link and make the field required, or test a record \
        that has none.",
    checks: &[Check::Tool(nullable)],
    is_only_for_sources: true,
    ..Rule::NOTE
};

fn nullable(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    if !tool.mapping.exemptions.is_empty() {
        return;
    }
    let Some((field, link)) = schema.link(tool.mapping).filter(|(_, link)| link.is_nullable())
    else {
        return;
    };
    let Some(span) = tool.span_of(Key::URL).or(tool.name_node.map(|name| name.span())) else {
        return;
    };
    let message =
        format!("by the schema, {} may be null, so some records may have no link", quote(field));
    let help = "give every record a link, and say so in the schema; or name the records that have no \
        page with an `items` filter under `uncited` in citecheck.json";
    let finding = Finding::new(message, span, help);
    sink.report(finding.also(link.span_of_null().or_else(|| link.span()), "it may be null"));
}
