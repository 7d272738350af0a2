//! `--format json`. This is a contract: members may be added, and none is renamed or removed.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::RunReport;
use super::escape::write_json;
use crate::check;
use crate::diagnostic;
use crate::manifest::{Field, Mode};
use crate::resolve::Status;
use crate::source::{Span, secret};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct JsonReport<'r> {
    version: u32,
    previews: Vec<JsonPreview<'r>>,
    diagnostics: Vec<JsonDiagnostic<'r>>,
    fixed: Vec<JsonDiagnostic<'r>>,
    approved: Vec<JsonDiagnostic<'r>>,
    functions: Vec<JsonFunction<'r>>,
    not_checked: Vec<String>,
    summary: Summary,
    next: Option<&'r [String]>,
    error: Option<String>,
}

#[derive(Serialize)]
struct JsonPreview<'r> {
    manifest: Option<&'r str>,
    response: &'r str,
    function: Option<&'r str>,
    arguments: Option<&'r Value>,
    mode: &'static str,
    sample: bool,
    layers: Vec<&'static str>,
    assumptions: Vec<&'static str>,
    #[serde(serialize_with = "one_by_one")]
    citations: &'r check::Preview<'r>,
}

#[derive(Serialize)]
struct JsonCitation<'r> {
    status: &'static str,
    title: Option<Cow<'r, str>>,
    subtitle: Option<Cow<'r, str>>,
    url: Option<Cow<'r, str>>,
    thumbnail_url: Option<Cow<'r, str>>,
    information_protection_label: Option<Cow<'r, str>>,
    card: Option<Value>,
}

#[derive(Serialize)]
struct JsonFunction<'r> {
    manifest: Option<&'r str>,
    name: Option<&'r str>,
    verdict: &'static str,
    reason: String,
    cause: Option<&'static str>,
    clickable: usize,
    items: usize,
    fields: Option<Vec<String>>,
    milliseconds: Option<u128>,
    gate: Option<&'static str>,
}

#[derive(Serialize)]
struct JsonDiagnostic<'r> {
    rule: &'static str,
    level: &'static str,
    message: String,
    help: String,
    function: Option<&'r str>,
    #[serde(flatten)]
    place: JsonPlace<'r>,
    related: Vec<Related<'r>>,
    changes: Vec<JsonChange>,
    fix: Option<JsonFix<'r>>,
    suggestions: Vec<JsonSuggestion<'r>>,
}

#[derive(Serialize)]
struct JsonPlace<'r> {
    file: &'r str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Related<'r> {
    message: String,
    #[serde(flatten)]
    place: JsonPlace<'r>,
}

#[derive(Serialize)]
struct JsonChange {
    citation: String,
    before: Option<String>,
    after: Option<String>,
}

#[derive(Serialize)]
struct JsonFix<'r> {
    description: String,
    edits: Vec<JsonEdit<'r>>,
}

#[derive(Serialize)]
struct JsonSuggestion<'r> {
    description: String,
    reason: String,
    edits: Vec<JsonEdit<'r>>,
}

#[derive(Serialize)]
struct JsonEdit<'r> {
    #[serde(flatten)]
    place: JsonPlace<'r>,
    text: &'r str,
}

#[derive(Serialize)]
struct Summary {
    manifests: usize,
    clickable: usize,
    unlinked: usize,
    skipped: usize,
    errors: usize,
    warnings: usize,
    notes: usize,
    functions_proved: usize,
    functions_linted: usize,
    fixable: usize,
    fixed: usize,
    links_checked: usize,
    links_not_checked: usize,
    calls_compared: usize,
    calls_not_approved: usize,
    records_new: usize,
    records_gone: usize,
    verdicts: Map<String, Value>,
    gate: Option<&'static str>,
}

/// It has the quiet notes too, since a program can leave them out by itself.
pub fn write(output: impl Write, run: &RunReport) -> io::Result<()> {
    let report = run.report;
    let check::Totals { clickable, unlinked, skipped, errors, warnings, notes, fixable, .. } =
        report.totals(&report.diagnostics);
    let &check::Report { manifests, functions_linted, .. } = report;
    let functions_proved =
        report.judgements.iter().filter(|it| it.facts.observed.clickable > 0).count();
    let fixed = run.fixed.len();
    let causes: Vec<_> = run.failures.iter().map(ToString::to_string).collect();
    let report = JsonReport {
        version: VERSION,
        next: run.next.as_ref().and_then(|next| next.arguments.as_deref()),
        error: (!causes.is_empty()).then(|| masked(&causes.join("\n"))),
        previews: report.previews.iter().map(preview).collect(),
        diagnostics: report.diagnostics.iter().map(diagnostic).collect(),
        fixed: run.fixed.iter().map(diagnostic).collect(),
        approved: run.approved_changes().iter().map(diagnostic).collect(),
        functions: report.judgements.iter().map(|it| function(it, report.gate.is_some())).collect(),
        not_checked: report
            .refusals
            .iter()
            .map(ToString::to_string)
            .chain(report.unchecked.iter().cloned())
            .map(|note| masked(&note))
            .collect(),
        summary: Summary {
            manifests,
            clickable,
            unlinked,
            skipped,
            errors,
            warnings,
            notes,
            functions_proved,
            functions_linted,
            fixable,
            fixed,
            links_checked: report.links.checked,
            links_not_checked: report.links.not_checked,
            calls_compared: report.approved.compared_calls,
            calls_not_approved: if report.approval.is_some() {
                0
            } else {
                report.approved.unapproved_calls
            },
            records_new: report.approved.new_records,
            records_gone: report.approved.gone_records,
            verdicts: check::Verdict::ALL
                .into_iter()
                .rev()
                .map(|verdict| (verdict.name().to_owned(), report.count_of(verdict).into()))
                .collect(),
            gate: run.passes_the_gate().map(|passes| if passes { "passed" } else { "failed" }),
        },
    };
    write_json(output, &report)
}

fn function(judgement: &check::Judgement, has_a_gate: bool) -> JsonFunction<'_> {
    let facts = &judgement.facts;
    JsonFunction {
        manifest: facts.manifest_name(),
        name: facts.name.as_deref(),
        verdict: judgement.verdict.name(),
        reason: masked(&judgement.explanation()),
        cause: judgement.reason.rule().map(|rule| rule.name),
        clickable: facts.observed.clickable,
        items: facts.observed.items,
        fields: facts.fields.as_ref().map(|names| names.iter().map(|name| masked(name)).collect()),
        milliseconds: facts.slowest_call.map(|duration| duration.as_millis()),
        gate: has_a_gate.then(|| judgement.gate.name()),
    }
}

fn preview<'r>(preview: &'r check::Preview) -> JsonPreview<'r> {
    JsonPreview {
        manifest: preview.manifest.as_deref(),
        response: &preview.response,
        function: preview.function.as_deref(),
        arguments: preview.arguments.as_ref(),
        mode: match preview.mode {
            Mode::Explicit => "explicit",
            Mode::Inferred => "inferred",
        },
        sample: preview.is_sample,
        layers: preview.layers.iter().map(|layer| layer.name()).collect(),
        assumptions: preview.assumptions.iter().map(|assumption| assumption.name()).collect(),
        citations: preview,
    }
}

fn one_by_one<S: Serializer>(preview: &&check::Preview, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(preview.shown().map(|check::Shown { citation, mut texts, card }| {
        let mut text = |field| texts[field].take().map(without_secrets);
        JsonCitation {
            status: match citation.status {
                Status::Clickable => "clickable",
                Status::Unlinked => "unlinked",
                Status::Skipped => "skipped",
            },
            title: text(Field::Title),
            subtitle: text(Field::Subtitle),
            url: text(Field::Url),
            thumbnail_url: text(Field::ThumbnailUrl),
            information_protection_label: text(Field::Label),
            card: card.as_ref().map(secret::mask_in),
        }
    }))
}

fn without_secrets(text: Cow<'_, str>) -> Cow<'_, str> {
    match text {
        Cow::Borrowed(text) => secret::mask(text),
        Cow::Owned(text) => masked(&text).into(),
    }
}

fn diagnostic(diagnostic: &check::Diagnostic) -> JsonDiagnostic<'_> {
    let finding = &diagnostic.finding;
    let related = finding.secondary.iter().map(|label| Related {
        message: masked(&label.text),
        place: place(&label.span.source.name, &label.span),
    });
    JsonDiagnostic {
        rule: diagnostic.rule.name,
        level: diagnostic.level.name(),
        message: masked(&finding.message),
        help: masked(&finding.help),
        function: diagnostic.function.as_deref(),
        place: place(&finding.primary.span.source.name, &finding.primary.span),
        related: related.collect(),
        changes: finding.differences.iter().map(change).collect(),
        fix: finding.fixes.fix.as_ref().map(fix),
        suggestions: finding.fixes.suggestions.iter().map(suggestion).collect(),
    }
}

fn change(
    diagnostic::Difference { subject, before, after }: &diagnostic::Difference,
) -> JsonChange {
    JsonChange {
        citation: masked(subject),
        before: before.as_deref().map(masked),
        after: after.as_deref().map(masked),
    }
}

fn fix(fix: &diagnostic::Fix) -> JsonFix<'_> {
    let edits = fix.edits.iter().map(|edit| JsonEdit {
        place: place(&fix.source.name, &fix.source.span(edit.range.clone())),
        text: &edit.text,
    });
    JsonFix { description: masked(&fix.title), edits: edits.collect() }
}

fn suggestion(suggestion: &diagnostic::Suggestion) -> JsonSuggestion<'_> {
    let JsonFix { description, edits } = fix(&suggestion.fix);
    JsonSuggestion { description, reason: masked(&suggestion.reason), edits }
}

fn masked(text: &str) -> String {
    secret::mask(text).into_owned()
}

fn place<'r>(file: &'r str, span: &Span) -> JsonPlace<'r> {
    let (start, end) = (span.start(), span.end());
    JsonPlace {
        file,
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
    }
}
