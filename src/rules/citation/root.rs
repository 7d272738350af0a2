//! Properties that start from the payload.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::json::path::{JsonPath, Segment};
use crate::manifest::{Field, Key};
use crate::resolve::FieldOutcome;
use crate::rules::advice::{self, Advice};
use crate::rules::{Check, ResolvedReply, Rule, Sink};
use crate::suggest::{self, Proposal};

pub static PROPERTY_FROM_ROOT: Rule = Rule {
    name: "property-from-root",
    summary: "A property is written from the payload's root, not from the item",
    explanation: "In `properties`, `$` is one item that `data_path` selected. With `\"data_path\": \
        \"$.results\"`, write `$.url`, not `$.results[0].url`. A value outside the item cannot be \
        reached. `--fix` shortens the path.",
    checks: &[Check::Citations(check)],
    ..Rule::ERROR
};

pub fn is_from_root(resolved: &ResolvedReply, field: Field) -> bool {
    let mapping = resolved.tool.mapping;
    let Some(path) = mapping.fields[field].valid() else { return false };
    let mut outcomes = resolved.citations().iter().map(|citation| citation.fields[field]);
    if resolved.citations().is_empty() || !outcomes.all(|it| matches!(it, FieldOutcome::NoMatch)) {
        return false;
    }
    let repeats_data_path = path.segments().len() > 1
        && first_name(path).is_some()
        && first_name(path) == mapping.data_path.valid().and_then(first_name);
    // `$.url` is meant for the item, even if the payload happens to have a `url` too.
    let is_plain = path.segments().len() == 1
        && path.last_name().is_some_and(|name| field.aliases().contains(&name));
    repeats_data_path
        || !is_plain && resolved.payloads.iter().any(|payload| path.first(payload.value).is_some())
}

fn first_name(path: &JsonPath) -> Option<&str> {
    path.segments().first().and_then(Segment::name)
}

fn check(resolved: &ResolvedReply, sink: &mut Sink) {
    let tool = resolved.tool;
    for field in Field::ALL.into_iter().filter(|field| is_from_root(resolved, *field)) {
        let key = Key::Field(field);
        let (Some(path), Some(span)) = (tool.mapping.fields[field].valid(), tool.span_of(key))
        else {
            continue;
        };
        let Advice { help, fixes } = advice(resolved, field, path);
        let message = format!("`{key}` is written from the root, but its `$` is one item");
        sink.report(
            Finding::new(message, span, help)
                .labelled(format!("no item has {}", quote(path)))
                .also(tool.span_of(Key::DataPath), "the items are already selected here")
                .with_fixes(fixes),
        );
    }
}

fn advice(resolved: &ResolvedReply, field: Field, path: &JsonPath) -> Advice {
    let Some(tail) = suggest::relative_to_items(path, resolved.citations()) else {
        return Advice::in_words(
            "a property cannot leave its item; make the server repeat the value in each item",
        );
    };
    let old = resolved.tool.mapping;
    let proposal = Proposal::new(old.clone().with_field(field, tail.clone()), resolved.payloads);
    let help = match field {
        Field::Url => advice::proof(&proposal, old),
        _ => format!("write {}", advice::entry(Key::Field(field), &tail)),
    };
    Advice { help, fixes: resolved.fixes(&proposal.into()) }
}
