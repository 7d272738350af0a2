//! Explicit properties without a link.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Level};
use crate::manifest::{Field, Key, Mode, Path};
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema, advice, fixes};
use crate::suggest::names;

pub static URL_NOT_MAPPED: Rule = Rule {
    name: "url-not-mapped",
    level: Level::Warning,
    summary: "`properties` maps no `url`, so no citation will be clickable",
    explanation: "Once `properties` maps a field, Copilot infers none of the others, and a \
        citation without a URL is dead. The finding names the likely link in the function's \
        schema, if there is one. With a response, `missing-url` speaks instead. For a function \
        whose result has no page, use `ignore` in `citecheck.json`.",
    checks: &[Check::Tool(check)],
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
    let help = match links.best().and_then(|best| best.path(Field::Url)) {
        Some(path) if names::names_a_page(path) => {
            format!("the schema has a likely link: add {}", advice::entry(Key::URL, path))
        }
        Some(path) => format!(
            "as a guess from the schema, add {}, if that is the item's own page",
            advice::entry(Key::URL, path)
        ),
        None => r#"return a link for each item, and map it, as in `"url": "$.url"`"#.to_owned(),
    };
    let message = format!("{} maps no `url`, so its citations are not clickable", quote(name));
    let finding = Finding::new(message, properties.key_span(), help);
    sink.report(finding.with_fixes(fixes::drafted(tool, &links)));
}
