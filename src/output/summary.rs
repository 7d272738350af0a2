//! The last lines of a report: the summary, and the next step.

use std::collections::BTreeMap;

use super::groups::FindingGroup;
use super::rows::Standing;
use super::{NextCommand, RunReport, printable};
use crate::check::{ApprovalTotals, GateTotals, LinkTotals, Report};
use crate::diagnostic::Difference;
use crate::diagnostic::wording::{count, list, shell_word};

pub fn line(run: &RunReport, groups: &[FindingGroup]) -> String {
    parts(run, groups).join(" · ")
}

pub fn parts(run: &RunReport, groups: &[FindingGroup]) -> Vec<String> {
    let report = run.report;
    let totals = report.totals(groups.iter().map(|group| group.first));
    let mut parts = Vec::new();
    if report.manifests > 1 {
        parts.push(count(report.manifests, "plugin manifest"));
    }
    if report.manifests == 0 {
        parts.push("no manifest, so Copilot must infer the citations".to_owned());
    }
    match totals.clickable + totals.unlinked + totals.skipped {
        _ if !report.has_responses() => parts.push("no response".to_owned()),
        0 => parts.push("no citations".to_owned()),
        all => parts.push(format!("{} of {} clickable", totals.clickable, count(all, "citation"))),
    }
    if report.has_samples && report.previews.is_empty() {
        parts.push("no sample, since no schema describes a response".to_owned());
    }
    if totals.exempt > 0 {
        parts.push(format!("{} without a page, as the config says", totals.exempt));
    }
    let LinkTotals { checked, not_checked, commonest_reason } = &report.links;
    if let Some(reason) = commonest_reason {
        let which = if *not_checked > 1 { "most often " } else { "" };
        let reason = printable(reason);
        parts.push(format!(
            "{} checked, {not_checked} not checked ({which}since {reason})",
            count(*checked, "link")
        ));
    } else if *checked > 0 {
        parts.push(format!("{} checked", count(*checked, "link")));
    }
    parts.extend(approved(report));
    parts.extend(verdicts(report));
    if !run.fixed.is_empty() {
        parts.push(format!("{} fixed", FindingGroup::of(run.fixed, report).len()));
    }
    let levels = [(totals.errors, "error"), (totals.warnings, "warning"), (totals.notes, "note")];
    let levels: Vec<_> = levels
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    parts.push(if levels.is_empty() { "no findings".to_owned() } else { levels.join(", ") });
    let quick_fixes = totals.fixable + totals.fixable_unsafely;
    if run.is_for_an_editor && quick_fixes > 0 {
        parts.push(format!("{quick_fixes} with a quick fix"));
    }
    if !run.is_for_an_editor && totals.fixable > 0 {
        parts.push(format!("--fix can fix {}", totals.fixable));
    }
    if !run.is_for_an_editor && totals.fixable_unsafely > 0 {
        let more = if totals.fixable > 0 { " more" } else { "" };
        parts.push(format!("--fix --unsafe-fixes can try {}{more}", totals.fixable_unsafely));
    }
    if !report.later_versions.is_empty() {
        let names = printable(&list(report.later_versions.iter().cloned(), "and"));
        parts.push(format!("the version of {names} is later than citecheck knows, so what is new in it is not checked"));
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

/// "2 approved calls compared", "1 record new, 0 gone", "1 call not approved".
fn approved(report: &Report) -> Vec<String> {
    let ApprovalTotals { new_records, gone_records, compared_calls, unapproved_calls } =
        report.approved;
    let mut parts = Vec::new();
    if compared_calls > 0 {
        parts.push(format!("{} compared", count(compared_calls, "approved call")));
    }
    if new_records + gone_records > 0 {
        parts.push(format!("{} new, {gone_records} gone", count(new_records, "record")));
    }
    if unapproved_calls > 0 && report.approval.is_none() {
        parts.push(format!("{} without approved citations", count(unapproved_calls, "call")));
    }
    parts
}

/// The lines of a difference, each with its sign as a diff has them.
pub fn difference_lines(difference: &Difference) -> impl Iterator<Item = (char, &str)> {
    let Difference { subject, before, after } = difference;
    let subject = Some(subject).filter(|it| before.as_ref() != Some(it));
    let lines = [('@', subject), ('-', before.as_ref()), ('+', after.as_ref())];
    lines.into_iter().filter_map(|(sign, text)| Some((sign, text?.as_str())))
}

/// "gate failed: 3 passed, 1 accepted, 2 failed".
pub fn gate_line(run: &RunReport) -> Option<String> {
    let (passes, GateTotals { passed, accepted, failed }) =
        (run.passes_the_gate()?, run.report.gate?);
    let counts =
        format!("{} passed, {accepted} accepted, {failed} failed", count(passed, "function"));
    let unchecked_links = run.report.links.not_checked;
    Some(if passes && unchecked_links > 0 {
        format!("gate passed: {counts}; {} could not be checked", count(unchecked_links, "link"))
    } else if passes {
        format!("gate passed: {counts}")
    } else if !run.failures.is_empty() {
        format!("gate failed: not everything could be checked; {counts}")
    } else if failed == 0 && run.report.has_an_error() {
        format!("gate failed: an error is reported; {counts}")
    } else {
        format!("gate failed: {counts}")
    })
}

/// The purpose, and the words of the command if there is one.
pub fn next_step(run: &RunReport) -> Option<(String, Option<Vec<String>>)> {
    let NextCommand { purpose, arguments, .. } = run.next.as_ref()?;
    let purpose = format!("next, {}", printable(purpose));
    let Some(arguments) = arguments else { return Some((purpose, None)) };
    let words = arguments.iter().map(|word| printable(&shell_word(word)));
    Some((purpose + ":", Some(["citecheck".to_owned()].into_iter().chain(words).collect())))
}

/// "5 functions: 3 proved, 2 unknown".
fn verdicts(report: &Report) -> Option<String> {
    let standings: Vec<_> = report.judgements.iter().map(|it| Standing::of(it, report)).collect();
    if let [only] = standings[..] {
        return Some(format!("verdict: {}", only.name()));
    }
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    standings.iter().for_each(|standing| *counts.entry(standing).or_default() += 1);
    let counts: Vec<_> =
        counts.iter().rev().map(|(it, number)| format!("{number} {}", it.name())).collect();
    let functions = count(standings.len(), "function");
    (!counts.is_empty()).then(|| format!("{functions}: {}", counts.join(", ")))
}
