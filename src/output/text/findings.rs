//! The findings, as text.

use std::collections::HashSet;
use std::io::{self, Write};

use owo_colors::OwoColorize;

use super::{Layout, snippet};
use crate::check::Diagnostic;
use crate::diagnostic::grouped;
use crate::diagnostic::wording::list;
use crate::output::escape::printable;
use crate::output::groups::FindingGroup;
use crate::rules;
use crate::source::Origin;

/// A rule that fires more often is shown in full once, and then as a list.
const MOST_IN_FULL: usize = 3;

pub fn write_fixed(output: &mut dyn Write, fixed: &[Diagnostic]) -> io::Result<()> {
    for Diagnostic { rule, finding, .. } in fixed {
        let Some(fix) = &finding.fixes.fix else { continue };
        let place = match fix.edits.first() {
            Some(edit) if fix.source.name != finding.primary.span.source.name => {
                fix.source.span(edit.range.clone())
            }
            _ => finding.primary.span.clone(),
        };
        let heading = format!("fixed[{}]", rule.name);
        writeln!(
            output,
            "{}: {}",
            heading.green().bold(),
            printable(&format!("{place}: {}", fix.title))
        )?;
    }
    if fixed.is_empty() { Ok(()) } else { writeln!(output) }
}

/// What `--approve` has accepted.
pub fn write_approved(
    output: &mut dyn Write,
    changes: &[Diagnostic],
    layout: Layout,
) -> io::Result<()> {
    for Diagnostic { rule, finding, .. } in changes {
        let heading = format!("approved[{}]", rule.name);
        writeln!(
            output,
            "{}: {}",
            heading.green().bold(),
            layout.hanging(&printable(&finding.message), heading.len() + 2)
        )?;
        snippet::differences(&finding.differences)
            .iter()
            .try_for_each(|line| writeln!(output, "  {line}"))?;
        writeln!(output)?;
    }
    Ok(())
}

/// Errors come last, where a terminal leaves them in view.
pub fn write(output: &mut dyn Write, groups: &[FindingGroup], layout: Layout) -> io::Result<()> {
    let of_rule = |rule| groups.iter().filter(|group| group.first.rule == rule).collect::<Vec<_>>();
    let mut by_rule: Vec<_> =
        rules::ALL.iter().map(|rule| of_rule(*rule)).filter(|groups| !groups.is_empty()).collect();
    by_rule.sort_by_key(|groups| groups[0].first.level);

    for groups in by_rule {
        let in_full = if groups.len() > layout.at_most(MOST_IN_FULL) { 1 } else { groups.len() };
        for group in &groups[..in_full] {
            writeln!(output, "{}\n", snippet::render(group, layout.width))?;
        }
        if in_full < groups.len() {
            write_list(output, groups[0], &groups[1..], layout)?;
        }
    }
    Ok(())
}

fn write_list(
    output: &mut dyn Write,
    FindingGroup { first, help: first_help, .. }: &FindingGroup,
    rest: &[&FindingGroup],
    layout: Layout,
) -> io::Result<()> {
    let heading = format!(
        "{} more of {}[{}]; -v shows them in full",
        rest.len(),
        first.level.name(),
        first.rule.name
    );
    writeln!(output, "{}", heading.bold())?;
    let cause =
        |group: &FindingGroup| group.first.finding.cause_for(group.first.function.as_deref());
    let mut said = HashSet::from([first_help]);
    for groups in grouped(rest, |group| (cause(group), &group.help)) {
        writeln!(output, "  {}", layout.hanging(&printable(&cause(groups[0])), 2))?;
        for group in &groups {
            writeln!(output, "    {}", layout.hanging(&place(group), 6).dimmed())?;
        }
        let help = &groups[0].help;
        if said.insert(help) {
            writeln!(output, "    {} {}", "help:".cyan(), layout.hanging(&printable(help), 10))?;
        }
    }
    writeln!(output)
}

/// "ai-plugin.json:14:21 (search, browse)".
fn place(group: &FindingGroup) -> String {
    let span = &group.first.finding.primary.span;
    let mut functions: Vec<_> =
        group.members().filter_map(|found| found.function.clone()).collect();
    functions.dedup();
    let functions = printable(&list(functions, "and"));
    // A line and a column are of no use in a reply that is not in a file.
    match span.source.origin {
        _ if functions.is_empty() => printable(&span.to_string()),
        Origin::Server => functions,
        _ => format!("{} ({functions})", printable(&span.to_string())),
    }
}
