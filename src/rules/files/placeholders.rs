//! Placeholders that a build would not fill in.

use std::collections::HashMap;
use std::rc::Rc;

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::json::{Document, Node};
use crate::manifest::{Files, Kind, Lack, Unfilled};
use crate::rules::{Check, Rule, Sink};
use crate::source::placeholder;

pub static UNFILLED_PLACEHOLDER: Rule = Rule {
    name: "unfilled-placeholder",
    summary: "A placeholder has no value, is malformed, or is in a place where the toolkit does not fill it in",
    explanation: "The Agents Toolkit fills in `${{NAME}}` and `$[file('…')]` when it builds the \
        package, and stops at a name without a value. It leaves other spellings as they are. It \
        fills nothing in a plugin's paths to its card, OpenAPI and tools files, nor in a tools file, \
        and no `$[file('…')]` in an OpenAPI file. Missing values are reported only under `--env`, \
        which reads neither the `.user` file nor a `SECRET_` value.",
    checks: &[Check::Files(without_a_value), Check::Files(never_filled)],
    ..Rule::WARNING
};

/// What a file lacks in several places is one finding.
fn without_a_value(files: &Files, sink: &mut Sink) {
    if files.unfilled.is_empty() {
        return;
    }
    let apps = files.documents.iter().filter(|(kind, _)| *kind == Kind::App);
    // The toolkit makes up the app's id where it has none.

    let ids: HashMap<_, _> = apps
        .filter_map(|(_, app)| Some((Rc::as_ptr(app.source()), app.root().get("id")?.span().range)))
        .collect();
    let mut places: HashMap<_, Vec<&Unfilled>> = HashMap::new();
    for place in &files.unfilled {
        let file = Rc::as_ptr(&place.span.source);
        if !ids.get(&file).is_some_and(|id| id.contains(&place.span.range.start)) {
            places.entry((file, &place.lack)).or_default().push(place);
        }
    }
    for unfilled in places.into_values() {
        let times = if unfilled.len() > 1 {
            format!(", in {} places", unfilled.len())
        } else {
            String::new()
        };
        let (message, help) = match &unfilled[0].lack {
            Lack::Variable { name, env_file } => (
                format!("{} has no value in {env_file}{times}", quote(name)),
                format!("add `{name}=…` there, or run `atk provision` if that sets it"),
            ),
            Lack::File(cause) => (
                format!("the file cannot be included{times}: {cause}"),
                "name a `.txt` or `.md` file in or below the manifest's folder".to_owned(),
            ),
        };
        sink.report(Finding::new(message, unfilled[0].span.clone(), help));
    }
}

fn never_filled(files: &Files, sink: &mut Sink) {
    for (kind, document) in &files.documents {
        if *kind == Kind::Plugin {
            in_references(document, sink);
        }
        // Prose may quote any syntax.
        const PROSE: [&str; 6] =
            ["description", "summary", "instructions", "example", "full", "short"];
        document.root().for_each_string("", &mut |key, node, text| {
            if text.contains(['{', '[']) && !PROSE.iter().any(|word| key.starts_with(word)) {
                in_string(*kind, node, text, sink);
            }
        });
    }
}

fn in_references(plugin: &Document, sink: &mut Sink) {
    for reference in Kind::Plugin.references(plugin.root()).iter().filter(|it| it.is_unfillable) {
        sink.report(Finding::new(
            format!("the toolkit opens the {} before it fills in this path", reference.kind.name()),
            reference.node.span(),
            "write the path out, and put the placeholder inside that file",
        ));
    }
}

fn in_string(kind: Kind, node: Node, text: &str, sink: &mut Sink) {
    for (range, name) in placeholder::malformed(text) {
        let name = name.trim_start_matches("env.").replace(['-', '.', ' '], "_");
        let meant = format!("${{{{{name}}}}}");
        let help = match placeholder::name_of(&meant) {
            Some(_) => format!("write `{meant}`"),
            None => "a name has ASCII letters, digits and `_`, and does not start with a digit"
                .to_owned(),
        };
        let message =
            format!("{} is not a placeholder that the toolkit fills", quote(&text[range.clone()]));
        sink.report(Finding::new(message, node.span_within(range), help));
    }
    for range in placeholder::ranges(text) {
        let written = &text[range.clone()];
        let argument = placeholder::inclusion(written).map(|(it, _)| placeholder::innermost(it).0);
        let (problem, help) = match (kind, argument) {
            (Kind::Tools, _) if written.starts_with('$') => (
                "stays as it is, since the toolkit only copies a tools file",
                "write the value out, or put the tools into the plugin manifest",
            ),
            (Kind::OpenApi, Some(_)) => (
                "stays as it is, since the toolkit includes no file in an OpenAPI file",
                "write the text out",
            ),
            (_, Some(it)) if !it.starts_with('\'') && placeholder::name_of(it).is_none() => {
                ("has no path in single quotes", "write `$[file('name.txt')]`")
            }
            _ => continue,
        };
        sink.report(Finding::new(
            format!("{} {problem}", quote(written)),
            node.span_within(range),
            help,
        ));
    }
}
