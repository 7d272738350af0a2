//! References that lead to no usable file.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::json::Damage;
use crate::manifest::{BrokenReference, Files, ReferenceFault};
use crate::rules::{Check, Rule, Sink};

pub static MISSING_FILE: Rule = Rule {
    name: "missing-file",
    summary: "A referenced file is not there, or lies outside the app package",
    explanation: "An agent, plugin, card, OpenAPI or tools file is looked for relative to the file \
        that names it, and only inside the folder of the app manifest. A reference whose letter \
        case differs from the file's works on Windows and fails on Linux, so it is reported on \
        every system. A tools file without a list of tools counts as missing.",
    checks: &[Check::Files(check)],
    breaks: |tool| tool.damaged_file(Damage::Missing),
    ..Rule::ERROR
};

fn check(files: &Files, sink: &mut Sink) {
    for reference in &files.broken_references {
        sink.report(finding(reference));
    }
}

fn finding(reference: &BrokenReference) -> Finding {
    let (problem, help) = match &reference.fault {
        ReferenceFault::NotThere(Some(similar)) => {
            ("is not there".to_owned(), format!("did you mean {}?", quote(similar)))
        }
        ReferenceFault::NotThere(None) => (
            "is not there".to_owned(),
            "add the file, or give its path relative to this file".to_owned(),
        ),
        ReferenceFault::LetterCase(spelt) => (
            "differs from the file's name in letter case".to_owned(),
            format!(
                "write {}: the other spelling works on Windows and fails on Linux, as in CI",
                quote(spelt)
            ),
        ),
        ReferenceFault::OutsidePackage => (
            "lies outside the app package".to_owned(),
            "move the file into the package, and give its relative path".to_owned(),
        ),
        ReferenceFault::NoToolList => (
            "has no list of `tools`".to_owned(),
            "save the server's result of `tools/list` in it, which is `{\"tools\": […]}`"
                .to_owned(),
        ),
        ReferenceFault::Unreadable(cause) => {
            (format!("cannot be read: {cause}"), "make it an ordinary, readable file".to_owned())
        }
    };
    Finding::new(
        format!("the {} {} {problem}", reference.kind.name(), quote(&reference.written)),
        reference.span.clone(),
        help,
    )
}
