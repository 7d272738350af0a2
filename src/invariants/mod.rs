//! What must hold for any input. The property tests and the fuzz targets both call these.

#[cfg(test)]
mod properties;
pub mod readers;

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use crate::check::{Provenance, Report};
use crate::diagnostic::Failure;
use crate::json::path::{JsonPath, PathError, Reading};
use crate::json::{Document, Node, ParseError, Text};
use crate::output::{
    self,
    text::{Layout, Verbosity},
};
use crate::project::Project;
use crate::project::config::Config;
use crate::source::{Origin, Source};
use crate::workspace::{FixMode, Workspace};

const RESPONSE: &str = r#"{"hits": [
    {"name": "Bees", "link": "https://example.com/1", "tags": ["a"], "price": 1.5, "note": null},
    {"name": "Wasps", "link": "https://example.com/2", "tags": [], "owner": {"name": "é"}}
]}"#;

fn manifest_with(semantics: &Value) -> String {
    let function = json!({"name": "search", "capabilities": {"response_semantics": semantics}});
    json!({"schema_version": "v2.4", "functions": [function]}).to_string()
}

fn parse(text: &str) -> Result<Document<'static>, ParseError> {
    Document::json(Text::Slice(Source::named("text", text).whole()))
}

/// The manifest stands in memory for a file that does not exist.
fn workspace(manifest: &str, responses: &[&[u8]]) -> Result<Workspace, Failure> {
    let mut project = Project::default();
    project.add_file(Path::new("unsaved-plugin.json"), manifest.into())?;
    let mut workspace = Workspace::new(project, &Config::default());
    for response in responses {
        let source = Source::decode("response".to_owned(), Origin::StandardInput, response);
        workspace.add_response(source, Provenance::Given)?;
    }
    Ok(workspace)
}

/// A check may fail only by passing a limit, and then there is no report.
fn with_report<T>(manifest: &str, response: &[u8], read: impl FnOnce(&Report) -> T) -> Option<T> {
    let checked = workspace(manifest, &[response])
        .and_then(|mut workspace| workspace.check().map(|report| read(&report)));
    checked.inspect_err(|failure| assert!(is_excused(failure), "{failure}")).ok()
}

/// A request in a capture may name a tool that the manifest lacks.
fn is_excused(failure: &Failure) -> bool {
    ["the limit of", "which is not a function"]
        .iter()
        .any(|words| failure.to_string().contains(words))
}

/// Every format can be written, and none lets a command or a control character through.
fn render(report: &Report) {
    let report = &output::RunReport { shows_quiet_notes: true, ..output::RunReport::of(report) };
    let mut text = Vec::new();
    output::text::write(&mut text, report, Layout::new(Verbosity::Verbose, None)).unwrap();
    let mut text = anstream::adapter::strip_str(&String::from_utf8(text).unwrap()).to_string();
    assert!(
        !text
            .lines()
            .any(|line| line.trim_start().starts_with("::")
                && !line.trim_start().starts_with("::: ")),
        "{text}"
    );
    let mut json = Vec::new();
    output::json::write(&mut json, report).unwrap();
    text += &String::from_utf8(json).unwrap();
    assert!(
        !text.contains("##[") && !text.contains(['\u{1b}', '\r', '\u{9b}', '\u{202e}']),
        "{text}"
    );
    output::github::write(io::sink(), report, Path::new("")).unwrap();
    output::sarif::write(io::sink(), report, Path::new("")).unwrap();
    output::html::write(io::sink(), report).unwrap();
}

/// A checked response never passes with a dead or missing citation.
pub fn capture(bytes: &[u8]) {
    let explicit =
        json!({"data_path": "$.results", "properties": {"title": "$.title", "url": "$.url"}});
    for manifest in
        [manifest_with(&explicit), r#"{"runtimes": [{"type": "RemoteMCPServer"}]}"#.to_owned()]
    {
        with_report(&manifest, bytes, |report| {
            let totals = report.totals(&report.diagnostics);
            let is_sound = totals.unlinked + totals.skipped == 0
                && report.previews.iter().all(|preview| preview.clickable() > 0);
            let says_why = |name: &str| ["empty-results", "records-not-cited"].contains(&name);
            let is_explained = report.diagnostics.iter().any(|found| says_why(found.rule.name));
            assert!(is_sound || is_explained || totals.errors > 0);
            render(report);
        });
    }
}

/// Each value's place spells that value, also inside a string. Each error's place can be shown.
pub fn positions(text: &str) {
    fn verify(node: Node, spelling: &dyn Fn(&str) -> String) {
        let written = spelling(node.span().text());
        let Ok(again) = parse(&written) else { panic!("{written}") };
        assert_eq!(again.root().value, node.value);
        node.children().take(20).for_each(|child| verify(child, spelling));
    }
    let Ok(outer) = parse(&Value::from(text).to_string()) else { panic!() };
    match Document::json(Text::Quoted(outer.root())) {
        Ok(inner) => verify(inner.root(), &|escaped| {
            serde_json::from_str(&format!("\"{escaped}\"")).unwrap()
        }),
        Err(ParseError::Syntax(error)) => {
            let Err(ParseError::Syntax(plain)) = parse(text) else { panic!("{text}") };
            let marked: String =
                serde_json::from_str(&format!("\"{}\"", error.span.text())).unwrap();
            assert_eq!(marked, plain.span.text());
        }
        Err(ParseError::Refused(_)) => {}
    }
    if let Ok(plain) = parse(text) {
        verify(plain.root(), &str::to_owned);
    }
}

/// A path is understood as the library understands it, and the fix of a slip keeps its names.
pub fn path(text: &str) {
    match JsonPath::parse(text) {
        Ok(path) => {
            let Ok(data) = parse(RESPONSE) else { panic!() };
            assert_eq!(path.segments().last().map_or(1, |segment| segment.range.end), text.len());
            assert_eq!(
                path.first(data.root().value).map(|(value, _)| value),
                path.select(data.root()).next().map(|node| node.value)
            );
        }
        Err(PathError::Invalid(slip)) => {
            assert!(text.get(slip.range).is_some());
            if let Reading::Certain(meant) = slip.reading {
                let names = |path: &str| {
                    path.replace(|character: char| !character.is_ascii_alphabetic(), "")
                };
                assert_ne!(meant.as_str(), text);
                assert!(
                    text.contains(char::is_control) || names(meant.as_str()) == names(text),
                    "{meant}"
                );
            }
        }
        Err(PathError::TooComplex(range, _)) => assert!(text.get(range).is_some()),
        Err(PathError::Unknown) => {}
    }
    let manifest = manifest_with(&json!({"data_path": text, "properties": {"url": text}}));
    with_report(&manifest, RESPONSE.as_bytes(), render).expect("a path passes no limit of a run");
}

/// An expression gives a card within the limits, a finding, or a refusal.
pub fn expression(text: &str) {
    let body = json!([
        {"type": "TextBlock", "text": text},
        {"type": "Container", "$data": text, "items": [{"type": "Image", "$when": text}]},
    ]);
    let manifest = manifest_with(
        &json!({"data_path": "$.hits", "static_template": {"type": "AdaptiveCard", "body": body}}),
    );
    with_report(&manifest, RESPONSE.as_bytes(), |report| {
        let is_noticed = !report.refusals.is_empty()
            || report.diagnostics.iter().any(|found| found.rule.name.contains("card"));
        let is_within_limit = |card: &Value| card["body"].as_array().unwrap().len() <= 10_000;
        assert_eq!(report.previews[0].citations.len(), 2);
        let mut cards = report.previews[0].with_cards().map(|(_, card)| card);
        assert!(cards.all(|card| card.map_or(is_noticed, is_within_limit)));
        render(report);
    });
}

/// Fixes leave valid JSON, and settle in one run.
pub fn fixes(manifest: &str) {
    for mode in [FixMode::Safe, FixMode::Suggestions] {
        let Ok(mut workspace) = workspace(manifest, &[RESPONSE.as_bytes()]) else { return };
        let applied = match workspace.fix(mode) {
            Ok(applied) => applied,
            Err(failure) => return assert!(is_excused(&failure), "{failure}: {manifest}"),
        };
        for change in applied.changes {
            workspace.set_text(&change.file, &change.text);
        }
        render(&workspace.check().unwrap());
        assert_eq!(workspace.fix(mode).unwrap().fixed.len(), 0, "{manifest}");
    }
}
