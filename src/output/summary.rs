//! The last line of a report.

use crate::check::Report;
use crate::diagnostic::wording::count;

pub fn line(report: &Report) -> String {
    let totals = report.totals();
    let mut parts = Vec::new();
    if report.manifests > 1 {
        parts.push(count(report.manifests, "plugin manifest"));
    }
    match totals.clickable + totals.unlinked + totals.skipped {
        _ if report.previews.is_empty() => parts.push("no response".to_owned()),
        0 => parts.push("no citations".to_owned()),
        all => parts.push(format!("{} of {} clickable", totals.clickable, count(all, "citation"))),
    }
    match (report.functions_proved, report.functions_linted) {
        (0 | 1, 0) if report.previews.len() <= 1 => {}
        (0, linted) if report.previews.is_empty() => {
            parts.push(format!("{} only linted", count(linted, "function")))
        }
        (proved, linted) => parts.push(format!(
            "{} proved by a response, {linted} only linted",
            count(proved, "function")
        )),
    }
    if !report.mended.is_empty() {
        parts.push(format!("{} fixed", report.mended.len()));
    }
    let levels = [(totals.errors, "error"), (totals.warnings, "warning"), (totals.notes, "note")];
    let levels: Vec<_> = levels
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    parts.push(if levels.is_empty() { "no findings".to_owned() } else { levels.join(", ") });
    if totals.fixable > 0 {
        parts.push(format!("--fix can mend {}", totals.fixable));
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
    parts.join(" · ")
}
