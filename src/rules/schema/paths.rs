//! Paths and bindings that the schema contradicts.

use crate::card::{bindings, guard};
use crate::diagnostic::Finding;
use crate::diagnostic::wording::{LONGEST_LIST, quote, quote_all};
use crate::json::Node;
use crate::json::path::{self, JsonPath};
use crate::manifest::{Field, Key, Mode, Path};
use crate::resolve::{Assumptions, Resolution, Selection};
use crate::rules::advice::{self, Advice};
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema, fixes};
use crate::schema::{DeadEnd, Shape};
use crate::suggest::{self, Proposal, Proposals};

pub static PATH_NOT_IN_SCHEMA: Rule = Rule {
    name: "path-not-in-schema",
    summary: "`data_path`, a property or a card binding contradicts the OpenAPI response or \
        `outputSchema`",
    explanation: "The schema lists the members of an object, and the path names another. Either \
        the path is wrong or the schema is stale; a response decides, and then the finding says \
        which. Nothing is reported where the schema does not list the members: an object without listed \
        properties, an explicitly open one, a filter or a remote `$ref`.",
    checks: &[Check::Tool(check)],
    ..Rule::WARNING
};

pub const RECORD_AGAIN: &str = "a recording and the schema disagree, and either may be old: record again first, and \
    change the manifest or the schema only if they still disagree";
const MAY_BE_STALE: &str = "or else the schema is out of date, which a response would show";
const NOTHING_FITS: &str = "use a field that the schema has; or, if the server does send this one, \
    the schema is out of date";

fn stale(tool: &Tool) -> &'static str {
    if tool.has_only_recordings {
        RECORD_AGAIN
    } else {
        "a response shows that it works, so the schema is out of date: update it"
    }
}

fn check(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    let (Some(path), Some(written)) =
        (tool.mapping.data_path.valid(), tool.value_of(Key::DataPath))
    else {
        return;
    };
    if !schema.response.is_present() {
        return;
    }
    let payloads: Vec<_> = tool.evidence.payloads().collect();
    let selection = Selection::new(&tool.mapping.data_path, &payloads, &mut Assumptions::default());
    let item = match schema.response.walk(path) {
        Ok(selected) => selected.items(),
        // The response has its own finding.
        Err(_) if selection.nodes.is_empty() && !payloads.is_empty() => return,
        Err(dead_end) => {
            let advice = if let Some(meant) =
                in_another_case(path, &dead_end).filter(|_| payloads.is_empty())
            {
                advice(
                    tool,
                    &Proposal::new(tool.mapping.clone().with_data_path(meant), &schema.sample())
                        .into(),
                )
            } else if payloads.is_empty() {
                advice(tool, &suggest::data_paths(tool.mapping, &schema.sample()))
            } else {
                Advice::in_words(stale(tool))
            };
            let finding = contradiction(Key::DataPath, path, written, &dead_end, advice);
            return sink.report(finding.suspect_if(tool.may_be_older_than_its_schema()));
        }
    };
    let items: Vec<_> = selection.items().map(|(_, item)| item).collect();
    if items.is_empty()
        && let Some(finding) = wrong_items(tool, schema, &item)
    {
        return sink.report(finding.suspect_if(tool.may_be_older_than_its_schema()));
    }
    properties(tool, schema, &item, &items, sink);
    card(tool, &item, &items, sink);
}

fn fields<'a>(tool: &Tool<'a>) -> impl Iterator<Item = (Key, &'a JsonPath)> + use<'a> {
    let mapping = tool.mapping;
    Field::ALL
        .into_iter()
        .filter_map(|field| Some((Key::Field(field), mapping.fields[field].valid()?)))
}

/// When no property fits what `data_path` selects, and they fit elsewhere, `data_path` is at fault.
fn wrong_items(tool: &Tool, schema: &ToolSchema, item: &Shape) -> Option<Finding> {
    let fits = |path: &JsonPath| {
        let length = path.segments().len();
        let mut tails = (1..length).filter_map(|start| path.part(start..length));
        item.walk(path).is_ok() || tails.any(|tail| item.has(&tail))
    };
    if fields(tool).next().is_none() || fields(tool).any(|(_, path)| fits(path)) {
        return None;
    }
    let mut proposals = suggest::data_paths(tool.mapping, &schema.sample());
    proposals.retain(|proposal| keeps_a_property(proposal, tool, schema));
    proposals.best()?;
    let selector = quote(tool.mapping.data_path.valid()?);
    let missing = quote_all(fields(tool).map(|(key, _)| key), "or");
    let message = format!(
        "by the schema, {selector} selects items in which no path finds a value for {missing}"
    );
    let Advice { help, fixes } = advice(tool, &proposals);
    let finding = Finding::new(message, tool.span_of(Key::DataPath)?, help);
    Some(finding.also(item.span(), has(item)).with_fixes(fixes))
}

fn keeps_a_property(proposal: &Proposal, tool: &Tool, schema: &ToolSchema) -> bool {
    let Some(item) = schema.items(&proposal.mapping) else { return false };
    Field::ALL.into_iter().any(|field| {
        let (Some(new), Some(old)) = (proposal.path(field), tool.mapping.fields[field].valid())
        else {
            return false;
        };
        new.last_name() == old.last_name() && item.has(new)
    })
}

fn properties(tool: &Tool, schema: &ToolSchema, item: &Shape, items: &[Node], sink: &mut Sink) {
    let selector = tool.selector();
    for (key, path) in fields(tool).chain(selector.map(|path| (Key::TemplateSelector, path))) {
        let (Err(dead_end), Some(written)) = (item.walk(path), tool.value_of(key)) else {
            continue;
        };
        let advice = if items.is_empty() {
            property_advice(tool, schema, key, path, &dead_end)
        } else if items.iter().any(|item| path.first(item.value).is_some()) {
            Advice::in_words(stale(tool))
        } else {
            // The response has its own finding.
            continue;
        };
        let is_doubting = key == Key::URL && tool.may_be_older_than_its_schema();
        sink.report(contradiction(key, path, written, &dead_end, advice).suspect_if(is_doubting));
    }
}

/// The path with its missing name as the schema spells it.
fn in_another_case(path: &JsonPath, DeadEnd { parent, segment }: &DeadEnd) -> Option<JsonPath> {
    let segment = &path.segments()[*segment];
    let written = segment.name()?;
    let meant = parent.names().iter().find(|name| name.eq_ignore_ascii_case(written))?;
    let mut text = path.as_str().to_owned();
    text.replace_range(segment.range.clone(), &path::member(meant));
    JsonPath::new(&text)
}

fn property_advice(
    tool: &Tool,
    schema: &ToolSchema,
    key: Key,
    path: &JsonPath,
    dead_end: &DeadEnd,
) -> Advice {
    let sample = schema.sample();
    let meant = in_another_case(path, dead_end).or_else(|| {
        suggest::property(
            key,
            path,
            tool.mapping,
            &Resolution::new(tool.mapping, &sample)?,
            &sample,
        )
    });
    match (meant, key) {
        (Some(meant), Key::Field(field)) => advice(
            tool,
            &Proposal::new(tool.mapping.clone().with_field(field, meant), &sample).into(),
        ),
        (Some(meant), _) => {
            Advice::in_words(format!("did you mean {}?", advice::entry(key, &meant)))
        }
        (None, _) => Advice::in_words(NOTHING_FITS),
    }
}

fn advice(tool: &Tool, proposals: &Proposals) -> Advice {
    let Some(best) = proposals.best() else { return Advice::in_words(NOTHING_FITS) };
    let fixes = fixes::drafted(tool, proposals);
    if let Some(path) = best.mapping.data_path.valid().filter(|_| {
        best.mapping.data_path != tool.mapping.data_path && fixes.suggestions.is_empty()
    }) {
        return Advice::in_words(format!(
            "the schema has the records at {}; it may be out of date, so check a real response before you change the path",
            quote(path)
        ));
    }
    let help = match &best.mapping.changes_from(tool.mapping)[..] {
        [first, rest @ ..] if !rest.is_empty() => {
            let (first, rest) = (advice::entry(first.0, first.1), advice::entries(rest));
            format!("{first} fits the schema, with {rest}")
        }
        changes => format!("{} fits the schema", advice::entries(changes)),
    };
    Advice { help: format!("{help}; {MAY_BE_STALE}"), fixes }
}

fn contradiction(
    key: Key,
    path: &JsonPath,
    written: Node,
    DeadEnd { parent, segment }: &DeadEnd,
    Advice { help, fixes }: Advice,
) -> Finding {
    let span = written.span_within(path.segments()[*segment].range.clone());
    Finding::new(
        format!("`{key}` is {}, but the schema has no such field", quote(path)),
        span,
        help,
    )
    .also(parent.span(), has(parent))
    .with_fixes(fixes)
}

fn has(shape: &Shape) -> String {
    match shape.names() {
        [] if shape.is_list() => "it is an array".to_owned(),
        [] => "it has no members".to_owned(),
        names => format!("it has {}", quote_all(names, "and")),
    }
}

/// All the bindings of the static card share one finding.
fn card(tool: &Tool, item: &Shape, items: &[Node], sink: &mut Sink) {
    let (Some(template), Some(name)) = (tool.template, tool.name) else { return };
    let is_inferred = tool.mapping.mode() == Mode::Inferred;
    let is_given = |field: &Field| is_inferred || tool.mapping.fields[*field] != Path::Absent;
    let fields: Vec<_> = Field::ALL.into_iter().filter(is_given).map(Field::key).collect();
    let mut absent = bindings::absent(template, item, &fields, LONGEST_LIST);
    let others = if absent.len() == LONGEST_LIST { ", and perhaps others" } else { "" };
    // What a response lacks too is left to `card-unbound-field`.
    absent.retain(|binding| {
        items.is_empty() || binding.parent == *item && items.iter().any(|it| it.has(&binding.name))
    });
    let Some(first) = absent.first() else { return };
    let help = match &first.meant(item)[..] {
        _ if !items.is_empty() => stale(tool).to_owned(),
        [] => format!(
            "bind a field that the schema has, or guard it: {}",
            quote(guard(first.string, first.path(), "…"))
        ),
        meant => format!("did you mean {}?", quote_all(meant, "or")),
    };
    let names = quote_all(absent.iter().map(bindings::Absent::path), "and");
    let message = format!(
        "the card of {} binds {names}{others}, which the schema does not have",
        quote(name)
    );
    sink.report(
        Finding::new(message, first.string.span_within(first.range.clone()), help)
            .also(first.parent.span(), has(&first.parent)),
    );
}
