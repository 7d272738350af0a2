//! Strings that must be JSONPaths.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Fixes};
use crate::json::Node;
use crate::json::path::{JsonPath, PathError, Reading, Slip};
use crate::manifest::Key;
use crate::resolve::{Assumptions, Selection};
use crate::rules::advice::{self, Advice};
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema};

pub static INVALID_JSONPATH: Rule = Rule {
    name: "invalid-jsonpath",
    summary: "A path is not JSONPath as RFC 9535 defines it",
    explanation: "`data_path` and each property must be a JSONPath. It starts with `$`; a name \
        with `-`, `@` or a space goes in brackets, as in `$['@odata.id']`; an index goes in \
        brackets without a dot. A path selects a value and cannot build one, so a URL must come \
        whole from the server. `--fix` fixes a mistake if only one correction is possible.",
    checks: &[Check::Tool(invalid)],
    ..Rule::ERROR
};

fn errors<'a>(tool: &Tool<'a>) -> impl Iterator<Item = (Key, Node<'a>, PathError)> {
    let semantics = tool.function.and_then(|function| function.semantics);
    let paths = semantics.into_iter().flat_map(|semantics| semantics.paths());
    paths
        .filter(|(key, _)| tool.is_unreadable(*key))
        .filter_map(|(key, node)| Some((key, node, JsonPath::parse(node.as_str()?).err()?)))
}

fn invalid(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    for (key, node, error) in errors(tool) {
        let PathError::Invalid(Slip { range, problem, reading }) = error else { continue };
        if is_a_constant(tool, schema, key, node) {
            sink.report(constant(tool, key, node));
            continue;
        }
        let Advice { help, fixes } =
            advice(tool, key, node, by_evidence(reading, tool, schema, key, node));
        let message = format!("`{key}` is not a valid JSONPath: {problem}");
        sink.report(Finding::new(message, node.span_within(range), help).with_fixes(fixes));
    }
}

/// `Library answer` is meant to be shown as it is, unless the items have a member of that name.
fn is_a_constant(tool: &Tool, schema: &ToolSchema, key: Key, node: Node) -> bool {
    let text = node.as_str().unwrap_or_default().trim();
    let is_a_phrase = text.contains(' ') || text.starts_with(char::is_uppercase);
    if !key.is_property() || !is_a_phrase || text.contains(['$', '@', '[', '{', '/']) {
        return false;
    }
    let name = text.split('.').next().unwrap_or_default();
    !JsonPath::to_member(name).is_some_and(|path| is_in_the_items(&path, tool, schema))
}

fn is_in_the_items(path: &JsonPath, tool: &Tool, schema: &ToolSchema) -> bool {
    let payloads: Vec<_> = tool.evidence.payloads().collect();
    let selection = Selection::new(&tool.mapping.data_path, &payloads, &mut Assumptions::default());
    selection.items().any(|(_, item)| path.first(item.value).is_some())
        || schema
            .items(tool.mapping)
            .is_some_and(|item| item.walk(path).is_ok_and(|field| field.is_present()))
}

/// A property that may be a fixed text, such as `color.png`, is certain to be a path only if the items have it.
fn by_evidence(
    reading: Reading,
    tool: &Tool,
    schema: &ToolSchema,
    key: Key,
    node: Node,
) -> Reading {
    let text = node.as_str().unwrap_or_default();
    let may_be_an_address = text.contains('.') && text.starts_with(char::is_alphanumeric);
    match reading {
        Reading::Certain(path) | Reading::Likely(path)
            if key.is_property() && is_in_the_items(&path, tool, schema) =>
        {
            Reading::Certain(path)
        }
        Reading::Certain(path) if key.is_property() && may_be_an_address => Reading::Likely(path),
        reading => reading,
    }
}

fn constant(tool: &Tool, key: Key, node: Node) -> Finding {
    let mut help =
        "select a field of the item, or make the server add this text to each item".to_owned();
    let mut fixes = Fixes::default();
    if let Some(replacement) = advice::replacement(tool, key) {
        help = format!("{help}: {}", replacement.help);
        fixes = replacement.fixes;
        fixes.doubt("the manifest asks for a fixed text, not for this field");
    }
    let message =
        format!("`{key}` is not a valid JSONPath: it is a fixed text, which a path cannot give");
    Finding::new(message, node.span(), help).with_fixes(fixes)
}

fn advice(tool: &Tool, key: Key, node: Node, reading: Reading) -> Advice {
    let help = match reading {
        Reading::Certain(path) => {
            let fix = super::respelling(key, node, &path);
            let help = fix.title.clone();
            return Advice { help, fixes: Fixes { fix: Some(fix), ..Fixes::default() } };
        }
        Reading::Pattern => {
            return Advice::in_words(
                r"use only classes such as `[a-z]` or `\p{L}`, groups, `|` and repeats; for either letter case, write `[Aa]`",
            );
        }
        Reading::Likely(path) if key.is_property() && tool.has_a_proof => format!(
            "select a field of the item; none has anything at {}, and a path cannot give a fixed text",
            quote(path)
        ),
        Reading::Likely(path) => format!("did you mean {}?", advice::entry(key, &path)),
        Reading::Template => format!(
            "a path cannot build a value: make the server return it whole, and select it, as in \
            `$.{key}`"
        ),
        Reading::Unknown => {
            "write a path such as `$.results`, `$.items[0].url` or `$['my-field']`".to_owned()
        }
    };
    advice::replacement(tool, key).unwrap_or(Advice::in_words(help))
}

pub static JSONPATH_TOO_COMPLEX: Rule = Rule {
    name: "jsonpath-too-complex",
    summary: "A path is past citecheck's limits",
    explanation: "A short path can take minutes to parse or select millions of nodes. citecheck \
        takes 1,024 bytes, nesting 8, two `..`, unions whose widths multiply to 16, and `$` in a \
        filter only as a singular query. These limits are citecheck's, not Copilot's. Return a \
        flat list from the server and name it directly.",
    checks: &[Check::Tool(too_complex)],
    ..Rule::ERROR
};

fn too_complex(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    for (key, node, error) in errors(tool) {
        let PathError::TooComplex(range, excess) = error else { continue };
        sink.report(Finding::new(
            format!("`{key}` is too complex to check: {}", excess.problem()),
            node.span_within(range),
            "name the list or the field directly, as in `$.results`",
        ));
    }
}
