//! The optional fields.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::manifest::{Field, Key};
use crate::rules::faulty::place;
use crate::rules::{Check, ResolvedReply, Rule, Sink, advice};
use crate::suggest;

pub static PROPERTY_NO_MATCH: Rule = Rule {
    name: "property-no-match",
    summary: "A mapped subtitle, thumbnail or label is usable on no item",
    explanation: "These fields are optional, so a gap in some items is fine. A path that gives nothing for every \
        item is probably misspelt, or leads to an object or a list. Correct it, or remove it.",
    checks: &[Check::Citations(no_match)],
    ..Rule::WARNING
};

fn no_match(resolved: &ResolvedReply, sink: &mut Sink) {
    let ResolvedReply { tool, resolution, payloads, .. } = *resolved;
    for field in [Field::Subtitle, Field::ThumbnailUrl, Field::Label] {
        if !resolved.never_finds(field)
            || super::is_explained(resolved, field)
            || super::are_wrong_items(resolved)
        {
            continue;
        }
        let key = Key::Field(field);
        let (Some(path), Some(span)) = (tool.mapping.fields[field].valid(), tool.span_of(key))
        else {
            continue;
        };
        let help = match suggest::property(key, path, tool.mapping, resolution, payloads) {
            Some(meant) => format!("did you mean {}?", advice::entry(key, &meant)),
            None => "select a field that holds text, or remove the property".to_owned(),
        };
        let first = &resolved.citations()[0];
        let (node, gap) = super::gap(resolved, field, first);
        sink.report(
            Finding::new(format!("{} does not give any item a `{key}`", quote(path)), span, help)
                .also(node.span(), format!("{} {gap}", place(node, first.payload))),
        );
    }
}
