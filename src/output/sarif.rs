//! SARIF 2.1.0, within what GitHub's code scanning accepts.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, utf8_percent_encode};
use serde_json::{Value, json};

use super::RunReport;
use super::anchor::{Anchor, anchor, file_in};
use super::escape::{printable, write_json};
use crate::check::Diagnostic;
use crate::diagnostic::{Fix, Level};
use crate::rules::{self, Rule};
use crate::source::Span;
use crate::source::path::RESERVED;

pub fn write(output: impl Write, run: &RunReport, root: &Path) -> io::Result<()> {
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules::ALL.iter().copied().map(rule).collect::<Value>(),
    });
    let results: Value = run.diagnostics().map(|diagnostic| result(diagnostic, root)).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    write_json(output, &log)
}

/// Whether a file is a log that citecheck has written, in any release.
pub fn is_own_log(text: &str) -> bool {
    let log: Value = serde_json::from_str(text).unwrap_or_default();
    let is_ours = |run: &Value| run["tool"]["driver"]["name"] == env!("CARGO_PKG_NAME");
    log["version"] == "2.1.0" && log["runs"].as_array().is_some_and(|runs| runs.iter().all(is_ours))
}

fn rule(rule: &Rule) -> Value {
    let configuration = match rule.level {
        Level::Off => json!({ "enabled": false }),
        level => json!({ "level": level.name() }),
    };
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.explanation },
        "help": { "text": rule.explanation, "markdown": rule.explanation },
        "defaultConfiguration": configuration,
    })
}

fn result(diagnostic: &Diagnostic, root: &Path) -> Value {
    let Anchor { file, span, text } = anchor(diagnostic, root);
    let mut result = json!({
        "ruleId": diagnostic.rule.name,
        "ruleIndex": rules::ALL.iter().position(|rule| rule.name == diagnostic.rule.name),
        "level": diagnostic.level.name(),
        "message": message(text.each_ref()),
        "locations": [{ "physicalLocation": location(&file, span) }],
    });
    let related = diagnostic.finding.secondary.iter().enumerate().filter_map(|(id, label)| {
        let location = location(&file_in(root, &label.span.source)?, Some(&label.span));
        Some(json!({ "id": id, "physicalLocation": location, "message": message([&label.text]) }))
    });
    result["relatedLocations"] = related.collect();
    if let Some(applicable) = diagnostic.applicable_fix() {
        result["fixes"] = json!([fix(applicable, root)]);
    }
    result
}

/// In a SARIF message, `[text](target)` is a link, and `{0}` is a placeholder (section 3.11.5).
fn message<const N: usize>(lines: [&String; N]) -> Value {
    let lines = lines.map(|line| printable(line).replace("](", "\\]("));
    let text = lines.join("\n").replace('{', "{{").replace('}', "}}");
    json!({ "text": text })
}

fn location(file: &str, span: Option<&Span>) -> Value {
    let region = span
        .map_or(json!({ "startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1 }), region);
    json!({ "artifactLocation": artifact(file), "region": region })
}

fn artifact(file: &str) -> Value {
    const ESCAPED: &AsciiSet = &RESERVED.remove(b'/');
    json!({ "uri": utf8_percent_encode(file, ESCAPED).to_string() })
}

fn region(span: &Span) -> Value {
    let (start, end) = (span.start(), span.end());
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
}

fn fix(fix: &Fix, root: &Path) -> Value {
    let replacements = fix.edits.iter().map(|edit| {
        let deleted = region(&fix.source.span(edit.range.clone()));
        json!({ "deletedRegion": deleted, "insertedContent": { "text": edit.text } })
    });
    let file = file_in(root, &fix.source).unwrap_or_else(|| fix.source.name.clone());
    json!({
        "description": message([&fix.title]),
        "artifactChanges": [{
            "artifactLocation": artifact(&file),
            "replacements": replacements.collect::<Value>(),
        }],
    })
}
