//! The keys and types inside `response_semantics`.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::{quote, quote_all};
use crate::json::path::JsonPath;
use crate::json::{Node, kind_of};
use crate::manifest::{Key, Semantics, UnknownKey};
use crate::rules::advice::{self, Advice};
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema};
use crate::source::placeholder;

pub static INVALID_RESPONSE_SEMANTICS: Rule = Rule {
    name: "invalid-response-semantics",
    summary: "`response_semantics` has a misspelt or unknown key, a value of the wrong type, or no \
        `data_path`",
    explanation: "Every version of the manifest schema spells these keys in snake_case, requires \
        `data_path`, and wants each path as a string. Microsoft's page on citations writes \
        `staticTemplate`, which the schemas reject; citecheck reports it and still previews its \
        card. `--fix` renames a misspelt key.",
    checks: &[Check::Tool(misspelt_block), Check::Tool(keys), Check::Tool(types)],
    ..Rule::ERROR
};

fn misspelt_block(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let Some(function) = tool.function else { return };
    let Some(capabilities) = function.node.get("capabilities") else { return };
    for (key, block) in function.misspelt_semantics() {
        let message = format!("{} is misspelt, so all of it is ignored", quote(key));
        sink.report(
            Finding::new(message, block.key_span(), "write `response_semantics`")
                .fixed_by(super::renaming(capabilities, (key, block), Semantics::NAME)),
        );
    }
}

fn keys(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let Some(function) = tool.function else { return };
    let Some(semantics) = function.semantics.filter(|it| it.node.value.is_object()) else { return };
    let unknown_keys = semantics.unknown_keys();
    for unknown in &unknown_keys {
        if unknown.meant.is_some() || !function.version.allows_unknown_keys() {
            sink.report(unknown_key(unknown));
        }
    }
    let is_misspelt = unknown_keys.iter().any(|unknown| unknown.meant == Some(Key::DataPath));
    if semantics.get(Key::DataPath).is_none() && !is_misspelt {
        sink.report(no_data_path(tool, semantics));
    }
}

fn unknown_key(
    &UnknownKey { name, value, parent, allowed, meant, is_misspelling }: &UnknownKey,
) -> Finding {
    let holder = if allowed == Key::INNER { Key::Properties.name() } else { Semantics::NAME };
    let help = match meant {
        Some(meant) if allowed.contains(&meant) && parent.has(meant.name()) => {
            format!("remove it: `{meant}` is already there")
        }
        Some(meant) if allowed.contains(&meant) => format!("write `{meant}`"),
        Some(meant) if meant.is_property() => format!("write `{meant}` inside `properties`"),
        Some(meant) => format!("write `{meant}` beside `properties`, not inside it"),
        None => format!("remove it; the keys here are {}", quote_all(allowed, "and")),
    };
    let fix = match meant {
        Some(meant) if is_misspelling => super::renaming(parent, (name, value), meant.name()),
        _ => None,
    };
    Finding::new(format!("{} is not a key of `{holder}`", quote(name)), value.key_span(), help)
        .fixed_by(fix)
}

fn no_data_path(tool: &Tool, semantics: Semantics) -> Finding {
    let Advice { help, fixes } = match advice::replacement(tool, Key::DataPath) {
        Some(proved) => Advice { help: format!("add `data_path`: {}", proved.help), ..proved },
        None => Advice::in_words(
            "add `\"data_path\": \"$.results\"` for a list under `results`, or \
            `\"data_path\": \"$\"` for one record",
        ),
    };
    Finding::new("`response_semantics` has no `data_path`", semantics.node.key_span(), help)
        .with_fixes(fixes)
}

fn types(tool: &Tool, _: &ToolSchema, sink: &mut Sink) {
    let Some(semantics) = tool.function.and_then(|function| function.semantics) else { return };
    let template = semantics.get(Key::StaticTemplate);
    let objects = [
        (
            Semantics::NAME,
            Some(semantics.node),
            r#"`{"data_path": "$.results", "properties": {…}}`"#,
        ),
        ("properties", semantics.get(Key::Properties), r#"`{"title": "$.title", "url": "$.url"}`"#),
        ("static_template", template, r#"the card itself, or `{"file": "card.json"}`"#),
    ];
    for (name, node, example) in objects {
        if let Some(node) = node
            && !node.value.is_object()
            && !is_placeholder(node)
        {
            sink.report(wrong_type(name, node, "an object", &format!("write {example}")));
        }
    }
    let file = template.and_then(|template| template.get("file"));
    let strings = [
        ("file", file, "write the card's path in quotes"),
        ("oauth_card_path", semantics.get(Key::OauthCardPath), "write a string, or remove the key"),
    ];
    for (name, node, help) in strings {
        if let Some(node) = node
            && !node.value.is_string()
        {
            sink.report(wrong_type(name, node, "a string", help));
        }
    }
    for (key, node) in semantics.paths().filter(|(_, node)| !node.value.is_string()) {
        sink.report(path_is_no_string(key, node));
    }
    if let (Some(template), Some(_)) = (template, file)
        && let Some((key, node)) = template.members().find(|(key, _)| *key != "file")
    {
        sink.report(Finding::new(
            format!("{} cannot be used together with `file`", quote(key)),
            node.key_span(),
            "give either the card itself or `file` alone",
        ));
    }
}

/// A build may turn a placeholder into a value of any type.
fn is_placeholder(node: Node) -> bool {
    node.as_str().is_some_and(placeholder::is_whole)
}

fn path_is_no_string(key: Key, node: Node) -> Finding {
    // Authors write `{"json_path": "$.title"}` or `["$.title"]`.
    if let [only] = node.children().take(2).collect::<Vec<_>>()[..]
        && let Some(path) = only.as_str().and_then(JsonPath::new)
    {
        let fix = super::respelling(key, node, &path);
        return wrong_type(key.name(), node, "a string", &fix.title).fixed_by(fix);
    }
    wrong_type(key.name(), node, "a string", "write a JSONPath in quotes, or remove the key")
}

fn wrong_type(name: &str, node: Node, wanted: &str, help: &str) -> Finding {
    let message = format!("`{name}` must be {wanted}, and is {}", kind_of(node.value));
    Finding::new(message, node.span(), help)
}
