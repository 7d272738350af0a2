//! Files that do not parse, or parse into less than was written.

use crate::capture::looks_like_a_head;
use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::json::{Damage, SyntaxCause, SyntaxError, edit};
use crate::manifest::{Files, Kind};
use crate::rules::cause::Cause;
use crate::rules::{Check, ResolvedReply, Rule, Sink};

pub static INVALID_JSON: Rule = Rule {
    name: "invalid-json",
    summary: "A file does not parse",
    explanation: "Manifests, cards and responses must be strict JSON; an OpenAPI file may also be \
        YAML. The finding names the cause, such as a comment, a trailing comma, a Python repr or \
        an HTML error page. Nothing else in the file is checked until it parses. `--fix` removes \
        the trailing commas of a project's file, if they are its only fault.",
    checks: &[Check::Files(in_files), Check::Reply(in_reply)],
    breaks: |tool| tool.damaged_file(Damage::Unparsed),
    ..Rule::ERROR
};

const ONLY_THE_SERVER: &str =
    "capture only what the server sends: use `curl -si`, not `-v`, and log to standard error";

fn in_files(files: &Files, sink: &mut Sink) {
    for error in &files.unparsed {
        sink.report(finding(error).fixed_by(edit::without_trailing_commas(&error.span.source)));
    }
}

fn in_reply(resolved: &ResolvedReply, sink: &mut Sink) {
    let Some(Cause::Unparsed(error)) = resolved.cause else { return };
    let (text, start) = (&error.span.source.text, error.span.range.start);
    let line_start = text[..start].rfind(['\r', '\n']).map_or(0, |end| end + 1);
    let mut finding = finding(error);
    let is_log = text.contains("\"jsonrpc\"") || text.contains("\n< HTTP/");
    if is_log && matches!(error.cause, SyntaxCause::Prose | SyntaxCause::ProseAround) {
        finding.help = ONLY_THE_SERVER.to_owned();
    }
    if text[line_start..].lines().next().is_some_and(looks_like_a_head) {
        finding = finding.without_snippet();
    }
    sink.report(finding);
}

fn finding(SyntaxError { span, cause }: &SyntaxError) -> Finding {
    let format = if matches!(cause, SyntaxCause::Yaml(_)) { "YAML" } else { "JSON" };
    Finding::new(
        format!("{} is not valid {format}: {}", span.source.name, cause.problem()),
        span.clone(),
        cause.advice(),
    )
}

pub static DUPLICATE_KEY: Rule = Rule {
    name: "duplicate-key",
    summary: "A key appears twice in one object of a manifest or card",
    explanation: "JSON does not say which of two equal keys counts, and parsers differ. citecheck \
        reads the later one. Keep one of them.",
    checks: &[Check::Files(duplicate_keys)],
    ..Rule::WARNING
};

fn duplicate_keys(files: &Files, sink: &mut Sink) {
    let authored = files.documents.iter().filter(|(kind, _)| *kind <= Kind::Card);
    for [earlier, later] in authored.flat_map(|(_, document)| document.repeated_keys()) {
        let key = quote(later.text().trim_matches('"'));
        let help = "remove one of them, or merge their values";
        sink.report(
            Finding::new(format!("{key} appears twice in one object"), later, help)
                .labelled("citecheck reads this one")
                .also(earlier, "it first appears here"),
        );
    }
}
