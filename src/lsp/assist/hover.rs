//! What a path selects, and what is known of a function. The text reads well as Markdown and as it is.

use super::binding;
use super::site::{CursorTarget, Site};
use super::values::Values;
use crate::check::{FunctionData, Shown};
use crate::diagnostic::wording::{count, shorten};
use crate::json::Node;
use crate::json::path::JsonPath;
use crate::lsp::recordings::PlaceOfRecordings;
use crate::manifest::Field;
use crate::output::printable;
use crate::resolve::{Assumptions, Selection};
use crate::workspace::Workspace;

const MOST_SHOWN: usize = 3;
const LONGEST_FIELD: usize = 200;

pub fn of_path(site: &Site, data: &FunctionData) -> Option<String> {
    let (written, values) = (site.written(), Values::of(data));
    let (summary, selected) = match site.subject {
        CursorTarget::DataPath => items(data)?,
        CursorTarget::Binding(_) if written.is_empty() => return None,
        CursorTarget::Binding(_) => binding_fields(site, data)?,
        _ => {
            let path = JsonPath::new(&written)?;
            fields(|base| path.select(base).next(), &site.bases(data))?
        }
    };
    let origin = if data.is_sample {
        " in a sample made from the schema".to_owned()
    } else if is_from_one_file(data) {
        format!(" in {}", code(&data.payloads.first()?.document.source().name))
    } else {
        " in the recordings".to_owned()
    };
    let mut text = format!("{} {summary}{origin}\n", code(&written));
    for node in selected {
        let path = node.path_from(node.document.root());
        text += &format!("\n- {}", code(&values.show_in_full(&path, node)));
    }
    Some(text)
}

fn is_from_one_file(data: &FunctionData) -> bool {
    let mut names = data.payloads.iter().map(|payload| &payload.document.source().name);
    names.next().is_some_and(|first| names.all(|name| name == first))
}

/// A name that no item has may be that of a mapped field. In a call it may also be a function or its variable.
fn binding_fields<'a>(site: &Site, data: &FunctionData<'a>) -> Option<(String, Vec<Node<'a>>)> {
    let (path, bases) = (binding::query(&site.written())?, site.bases(data));
    let name = path.last_name().filter(|_| path.segments().len() == 1).unwrap_or_default();
    let field = Field::ALL.into_iter().find(|field| field.key().eq_ignore_ascii_case(name));
    let mapped = field.and_then(|field| data.mapping.fields[field].valid());
    let select = |base| binding::select(&path, base).or_else(|| mapped?.select(base).next());
    fields(select, &bases)
        .filter(|(_, found)| !found.is_empty() || !binding::is_in_a_call(&site.span))
}

fn items<'a>(data: &FunctionData<'a>) -> Option<(String, Vec<Node<'a>>)> {
    let data_path = &data.mapping.data_path;
    data_path.valid()?;
    let selection = Selection::new(data_path, data.payloads, &mut Assumptions::default());
    let first = selection.items().take(MOST_SHOWN).map(|(_, item)| item).collect();
    Some((format!("selects {}", count(selection.items().count(), "item")), first))
}

fn fields<'a>(
    select: impl Fn(Node<'a>) -> Option<Node<'a>>,
    bases: &[Node<'a>],
) -> Option<(String, Vec<Node<'a>>)> {
    if bases.is_empty() {
        return None;
    }
    let mut found: Vec<_> = bases.iter().copied().filter_map(select).collect();
    let filled = found.iter().filter(|node| !node.value.is_null()).count();
    found.truncate(MOST_SHOWN);
    Some((format!("has a value on {filled} of {}", count(bases.len(), "item")), found))
}

pub fn of_function(
    site: &Site,
    workspace: &mut Workspace,
    recordings: &PlaceOfRecordings,
) -> Option<String> {
    let files = workspace.files();
    let source = files.manifest_at(&site.file)?;
    let (manifest, name) = (Some(source.name.clone()), site.written());
    let report = workspace.check().ok()?;
    // A manifest that does not parse has one verdict, without a name.
    let mut judgements =
        report.judgements.iter().filter(|it| it.facts.manifest_name() == manifest.as_deref());
    let judgement = judgements.find(|it| it.facts.name.as_ref().is_none_or(|own| *own == name))?;
    let mut text =
        format!("{} is {}: {}\n", code(&name), judgement.verdict.name(), judgement.explanation());
    if judgement.lacks_a_real_response() {
        text +=
            &format!("\nNext, {}\n", code(&recordings.next_step(judgement.facts.name.as_deref())));
    }
    let own = report
        .previews
        .iter()
        .filter(|it| it.manifest == manifest && it.function == judgement.facts.name);
    let citations = own.flat_map(|preview| preview.shown().map(move |shown| (preview, shown)));
    for (index, (preview, Shown { citation, texts, .. })) in citations.take(MOST_SHOWN).enumerate()
    {
        let link = preview.obstacle(citation).map(Into::into).or(texts[Field::Url].clone());
        let parts = texts[Field::Title].iter().chain(&link);
        let parts: Vec<_> = parts.map(|part| code(&shorten(part, LONGEST_FIELD))).collect();
        text += &format!("\n{}. {}", index + 1, parts.join(" · "));
    }
    if let more @ 1.. = judgement.facts.observed.items.saturating_sub(MOST_SHOWN) {
        text += &format!("\n\nand {more} more");
    }
    Some(text)
}

/// A user's text as a code span, in which Markdown and HTML mean nothing.
fn code(text: &str) -> String {
    let text = printable(text);
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser};

    use super::*;

    #[test]
    fn a_code_span_cannot_be_left() {
        for text in ["![a](b)", "`<img src=x>`", "a``` [b](command:c) `", "\\"] {
            let markdown = format!("- {}", code(text));
            let inline = |event: &Event| !matches!(event, Event::Start(_) | Event::End(_));
            let events: Vec<_> = Parser::new(&markdown).filter(inline).collect();
            assert_eq!(events, [Event::Code(text.into())]);
        }
    }
}
