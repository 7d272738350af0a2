//! The Markdown that GitHub shows on the page of a workflow run. All of users' text stands in code.

use super::escape::printable;
use super::groups::FindingGroup;
use super::rows::{self, Row};
use super::{RunReport, summary};
use crate::diagnostic::wording::{list, shorten};
use crate::rules::Precedence;

/// GitHub refuses a summary over 1 MiB, and a reader wants far less.
const MOST_ENTRIES: usize = 20;
const LONGEST_TEXT: usize = 300;

pub fn text(run: &RunReport) -> String {
    let groups = FindingGroup::all(run);
    let mut lines = vec![match summary::gate_line(run) {
        Some(line) => format!("### citecheck: {line}"),
        None => "### citecheck".to_owned(),
    }];
    lines.extend([String::new(), code(&summary::line(run, &groups)), String::new()]);
    add_section(
        &mut lines,
        "Not checked",
        run.failures.iter().map(|it| format!("- {}", code(&it.to_string()))),
    );

    let changes = run.diagnostics().filter(|found| found.rule.precedence == Precedence::Comparison);
    let changes = changes.map(|found| {
        let mut entry = format!("- {}", code(&found.finding.message));
        let differences = &found.finding.differences[..found.finding.differences.len().min(3)];
        // Each line in the fence starts with a sign of ours, so that none can close it.
        let lines = differences.iter().flat_map(summary::difference_lines);
        let lines: String =
            lines.map(|(sign, text)| format!("\n  {sign} {}", one_short_line(text))).collect();
        if !lines.is_empty() {
            entry += &format!("\n  ```diff{lines}\n  ```");
        }
        entry
    });
    add_section(&mut lines, "Changed citations", changes);

    let verdicts = Row::all(run.report).into_iter().map(|row| {
        let names =
            list(row.functions.iter().map(|(_, judgement)| code(&rows::name(judgement))), "and");
        format!("- **{}** {names}: {}", row.standing.name(), code(&row.reason()))
    });
    add_section(&mut lines, "Verdicts", verdicts);
    lines.join("\n") + "\n"
}

fn add_section(lines: &mut Vec<String>, heading: &str, mut entries: impl Iterator<Item = String>) {
    let shown: Vec<_> = entries.by_ref().take(MOST_ENTRIES).collect();
    if shown.is_empty() {
        return;
    }
    lines.extend([format!("#### {heading}"), String::new()]);
    lines.extend(shown);
    if let more @ 1.. = entries.count() {
        lines.push(format!("- and {more} more"));
    }
    lines.push(String::new());
}

/// Nothing in a code span is markup, a link or a mention. It needs a longer run of backticks than it holds.
fn code(text: &str) -> String {
    let text = one_short_line(text);
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    format!("{fence} {text} {fence}")
}

fn one_short_line(text: &str) -> String {
    printable(&shorten(text, LONGEST_TEXT))
}
