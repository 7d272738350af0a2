//! The last lines of a report: the summary, and the next step.

use super::groups::FindingGroup;
use super::printable;
use crate::check::{NextCommand, Report, Verdict};
use crate::diagnostic::wording::{count, shell_word};

pub fn line(report: &Report, groups: &[FindingGroup]) -> String {
    parts(report, groups).join(" · ")
}

pub fn parts(report: &Report, groups: &[FindingGroup]) -> Vec<String> {
    let totals = report.totals(groups.iter().map(|group| group.first));
    let mut parts = Vec::new();
    if report.manifests > 1 {
        parts.push(count(report.manifests, "plugin manifest"));
    }
    if report.manifests == 0 {
        parts.push("no manifest, so Copilot must infer the citations".to_owned());
    }
    match totals.clickable + totals.unlinked + totals.skipped {
        _ if !report.has_responses => parts.push("no response".to_owned()),
        0 => parts.push("no citations".to_owned()),
        all => parts.push(format!("{} of {} clickable", totals.clickable, count(all, "citation"))),
    }
    match (report.links_checked, report.links_not_checked) {
        (0, 0) => {}
        (checked, 0) => parts.push(format!("{} checked", count(checked, "link"))),
        (checked, others) => parts.push(format!(
            "{} checked, {others} not checked (-v says why)",
            count(checked, "link")
        )),
    }
    parts.extend(verdicts(report));
    if !report.fixed.is_empty() {
        parts.push(format!("{} fixed", report.fixed.len()));
    }
    let levels = [(totals.errors, "error"), (totals.warnings, "warning"), (totals.notes, "note")];
    let levels: Vec<_> = levels
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    parts.push(if levels.is_empty() { "no findings".to_owned() } else { levels.join(", ") });
    if totals.fixable > 0 {
        parts.push(format!("--fix can fix {}", totals.fixable));
    }
    if totals.fixable_unsafely > 0 {
        let more = if totals.fixable > 0 { " more" } else { "" };
        parts.push(format!("--fix --unsafe-fixes can try {}{more}", totals.fixable_unsafely));
    }
    if !report.refusals.is_empty() {
        parts.push(format!("{} past a limit and not checked", report.refusals.len()));
    }
    if report.cards_past_budget > 0 {
        parts.push(format!(
            "{} past the budget and not checked",
            count(report.cards_past_budget, "card")
        ));
    }
    parts
}

/// The purpose, and the words of the command if there is one.
pub fn next_step(report: &Report) -> Option<(String, Option<Vec<String>>)> {
    Some(match report.next.as_ref()? {
        NextCommand::Run { purpose, arguments } => {
            let words = arguments.iter().map(|word| printable(&shell_word(word)));
            (
                format!("next, {}:", printable(purpose)),
                Some(["citecheck".to_owned()].into_iter().chain(words).collect()),
            )
        }
        NextCommand::InWords(words) => (format!("next, {}", printable(words)), None),
    })
}

/// "5 functions: 3 proved, 2 unknown".
fn verdicts(report: &Report) -> Option<String> {
    if let [only] = &report.judgements[..] {
        return Some(format!("verdict: {}", only.verdict.name()));
    }
    let counts =
        Verdict::ALL.into_iter().rev().map(|verdict| (report.count_of(verdict), verdict.name()));
    let counts: Vec<_> = counts
        .filter(|(number, _)| *number > 0)
        .map(|(number, name)| format!("{number} {name}"))
        .collect();
    let functions = count(report.judgements.len(), "function");
    (!counts.is_empty()).then(|| format!("{functions}: {}", counts.join(", ")))
}
