//! Items that are not the records, but the object around them or a value inside them.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::{quote, quote_all};
use crate::json::kind_of;
use crate::json::path::without_root;
use crate::manifest::{Field, Key, Path};
use crate::resolve::RESULTS_ALIASES;
use crate::rules::cause::Cause;
use crate::rules::faulty::place;
use crate::rules::{Check, ResolvedReply, Rule, Sink, advice};
use crate::suggest;

pub static DATA_PATH_NOT_ITEMS: Rule = Rule {
    name: "data-path-not-items",
    summary: "`data_path` selects scalars, or the object around the list",
    explanation: "Each selected node, or each element of a selected array, is one item, and the \
        properties are applied to it. `$` on `{\"value\": […]}` makes the whole object one item. \
        Point `data_path` at the list of records. `--fix` writes the path, and shortens the \
        properties to match.",
    checks: &[Check::Reply(not_items)],
    ..Rule::ERROR
};

fn not_items(resolved: &ResolvedReply, sink: &mut Sink) {
    let tool = resolved.tool;
    let Some(path) = tool.mapping.data_path.valid() else { return };
    let Some(first) = resolved.citations().first() else { return };
    let (selected, node, label) = match resolved.cause {
        Some(Cause::Scalars) => (kind_of(first.item.value), first.item, kind_of(first.item.value)),
        Some(Cause::AroundTheList(list)) => ("the object around the list", list, "the list"),
        _ => return,
    };
    let Some(span) = tool.span_of(Key::DataPath) else { return };
    let proposals = resolved.better_data_paths();
    let help = match (advice::proofs(proposals, tool.mapping), proposals.best()) {
        (Some(proofs), Some(best)) => proofs + &advice::remaining_cause(resolved, best),
        _ => "select records that each have a title and a URL".to_owned(),
    };
    let label = format!("{} is {label}", place(node, first.payload));
    sink.report(
        Finding::new(format!("{} selects {selected}, not the records", quote(path)), span, help)
            .also(node.key_span().first_line(), label)
            .with_fixes(resolved.fixes(proposals)),
    );
}

pub static RESULTS_NOT_FOUND: Rule = Rule {
    name: "results-not-found",
    summary: "Inference finds nothing, because the list is under a key that is not an alias",
    explanation: "Without `data_path`, Copilot looks for a list under `results`, `items`, `data`, \
        `value`, `records` or `entries`, at the top of the payload. Rename the key in the server, \
        or declare `response_semantics`. `--fix` writes that block for a declared function.",
    checks: &[Check::Reply(scalar_payload), Check::Reply(list_without_an_alias)],
    is_only_for_sources: true,
    ..Rule::ERROR
};

fn scalar_payload(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::ScalarPayload(payload)) = resolved.cause else { return };
    sink.report(Finding::new(
        format!("the payload is {}, not a list or a record", kind_of(payload.value)),
        payload.span(),
        r#"return `{"results": [{"title": "…", "url": "https://…"}]}`"#,
    ));
}

fn list_without_an_alias(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::AroundTheList(list)) = resolved.cause else { return };
    if resolved.tool.mapping.data_path != Path::Absent {
        return;
    }
    let proposals = resolved.better_data_paths();
    let Some(best) = proposals.best() else { return };
    let Some(path) = best.mapping.data_path.valid() else { return };
    let is_too_deep = path.last_name().is_some_and(|name| RESULTS_ALIASES.contains(&name));
    let (mut advice, label) = if is_too_deep {
        (
            "return it at the top of the payload".to_owned(),
            "inference looks only at the top".to_owned(),
        )
    } else {
        ("return it as `results`".to_owned(), format!("not {}", quote_all(RESULTS_ALIASES, "or")))
    };
    if let Some(url) = best.path(Field::Url) {
        advice += &format!(", with {} as `url`", quote(without_root(url.as_str())));
    }
    let help = advice::beyond_inference(resolved, &advice, proposals).unwrap_or(advice)
        + &advice::remaining_cause(resolved, best);
    let message = format!("the list is at {}, where inference does not look", quote(path));
    let blocks = proposals.map_leaders(|leader| suggest::whole_block(leader, resolved.payloads));
    sink.report(
        Finding::new(message, list.key_span(), help)
            .labelled(label)
            .with_fixes(resolved.fixes(&blocks)),
    );
}
