//! The report for people: previews, findings, verdicts, and one summary line.
//!
//! It is always styled. The stream that it goes to strips the styles where they are not wanted.

use std::collections::HashSet;
use std::io::{self, Write};

use owo_colors::OwoColorize;
use serde_json::Value;

use super::escape::{flowing, printable};
use super::{card, snippet, summary, verdicts};
use crate::check::{Diagnostic, Preview, Report, Shown};
use crate::diagnostic::wording::{count, shorten};
use crate::manifest::{Field, Mode};
use crate::resolve::Status;
use crate::rules;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

impl Verbosity {
    fn at_most(self, normally: usize) -> usize {
        if self == Self::Verbose { usize::MAX } else { normally }
    }
}

pub fn write(output: &mut dyn Write, report: &Report, verbosity: Verbosity) -> io::Result<()> {
    if verbosity != Verbosity::Quiet {
        for preview in &report.previews {
            write_preview(output, preview, report.manifests > 1, verbosity)?;
        }
    }
    write_fixed(output, &report.fixed)?;
    write_findings(output, &report.diagnostics, verbosity)?;
    if verbosity == Verbosity::Verbose && !report.unchecked.is_empty() {
        report.unchecked.iter().try_for_each(|note| {
            writeln!(output, "{} {}", "not checked:".bold(), printable(note))
        })?;
        writeln!(output)?;
    }
    if verbosity != Verbosity::Quiet {
        verdicts::write(output, report, verbosity == Verbosity::Verbose)?;
        writeln!(output, "{}", summary::line(report).bold())?;
    }
    Ok(())
}

fn write_preview(
    output: &mut dyn Write,
    preview: &Preview,
    names_manifest: bool,
    verbosity: Verbosity,
) -> io::Result<()> {
    let function = printable(preview.function.as_deref().unwrap_or("any tool"));
    let manifest = match &preview.manifest {
        Some(manifest) if names_manifest => format!(" in {}", printable(manifest)),
        _ => String::new(),
    };
    let doubt = if preview.is_guessed { " (guessed)" } else { "" };
    writeln!(output, "{}{manifest}{doubt} · {}\n", function.bold(), printable(&preview.route()))?;
    if verbosity == Verbosity::Verbose {
        let mode = if preview.mode == Mode::Explicit {
            "as `properties` maps them"
        } else {
            "inferred from aliases"
        };
        writeln!(
            output,
            "  function: {}\n  payloads: {}\n  fields: {mode}",
            preview.choice, preview.payloads
        )?;
        preview
            .assumptions
            .iter()
            .try_for_each(|assumption| writeln!(output, "  assumed: {}", assumption.statement()))?;
        writeln!(output)?;
    }
    let shown = verbosity.at_most(25).min(preview.citations.len());
    for (index, shown) in preview.shown().take(shown).enumerate() {
        let number = format!("[{}]", index + 1);
        let mut lines = citation_lines(preview, &shown, verbosity);
        lines.extend(shown.card.iter().flat_map(|card| card_lines(card, verbosity)));
        writeln!(
            output,
            "  {} {}",
            number.cyan(),
            lines.join(&format!("\n   {}", " ".repeat(number.len())))
        )?;
    }
    if let more @ 1.. = preview.citations.len() - shown {
        writeln!(output, "  {}", format!("… and {more} more; -v lists them").dimmed())?;
    }
    if shown > 0 { writeln!(output) } else { Ok(()) }
}

fn citation_lines(preview: &Preview, shown: &Shown, verbosity: Verbosity) -> Vec<String> {
    let Shown { citation, texts, .. } = shown;
    let prose = |text| prose(text, verbosity);
    let address = |text: &str| printable(&shorten(text, verbosity.at_most(500)));
    let field = |field| texts[field].as_deref();
    let mut lines = vec![match (field(Field::Title), citation.status) {
        (Some(title), Status::Skipped) => prose(title).dimmed().to_string(),
        (Some(title), _) => prose(title).bold().to_string(),
        (None, _) => "(no title)".dimmed().to_string(),
    }];
    lines.extend(field(Field::Subtitle).map(prose));
    lines.extend(field(Field::Url).map(|url| {
        if citation.status == Status::Clickable {
            address(url).blue().underline().to_string()
        } else {
            address(url)
        }
    }));
    lines.extend(preview.obstacle(citation).map(|obstacle| printable(&obstacle).red().to_string()));
    lines.extend(
        field(Field::ThumbnailUrl).map(|url| format!("{} {}", "thumbnail:".dimmed(), address(url))),
    );
    lines
        .extend(field(Field::Label).map(|label| format!("{} {}", "label:".dimmed(), prose(label))));
    let source =
        |field: Field| format!("{} from {}", field.key(), preview.account(citation, field));
    let mut sources = Field::ALL
        .into_iter()
        .filter(|name| field(*name).is_some())
        .map(source)
        .collect::<Vec<_>>();
    if verbosity == Verbosity::Verbose {
        sources.extend(
            Field::INFERABLE
                .into_iter()
                .filter(|name| field(*name).is_none())
                .map(|name| preview.account(citation, name)),
        );
    }
    if !sources.is_empty() && (verbosity == Verbosity::Verbose || preview.mode == Mode::Inferred) {
        lines.push(printable(&sources.join(", ")).dimmed().to_string());
    }
    lines
}

fn card_lines(card: &Value, verbosity: Verbosity) -> Vec<String> {
    let lines = card::lines(card);
    let (shown, rest) = lines.split_at(verbosity.at_most(8).min(lines.len()));
    let more = (!rest.is_empty()).then(|| format!("… and {}", count(rest.len(), "more line")));
    let framed = |line: &String| format!("{} {}", "│".dimmed(), prose(line, verbosity));
    shown.iter().chain(&more).map(framed).collect()
}

fn prose(text: &str, verbosity: Verbosity) -> String {
    flowing(&shorten(text, verbosity.at_most(160)))
}

fn write_fixed(output: &mut dyn Write, fixed: &[Diagnostic]) -> io::Result<()> {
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

/// Errors come last, where a terminal leaves them in view. A rule that fires often is shown in
/// full once, and then as a list.
fn write_findings(
    output: &mut dyn Write,
    diagnostics: &[Diagnostic],
    verbosity: Verbosity,
) -> io::Result<()> {
    let of_rule = |name| {
        diagnostics.iter().filter(|diagnostic| diagnostic.rule.name == name).collect::<Vec<_>>()
    };
    let mut groups: Vec<_> = rules::ALL
        .iter()
        .map(|rule| of_rule(rule.name))
        .filter(|group| !group.is_empty())
        .collect();
    groups.sort_by_key(|group| group[0].level);
    for group in groups {
        let in_full = if group.len() > verbosity.at_most(5) { 1 } else { group.len() };
        group[..in_full]
            .iter()
            .try_for_each(|diagnostic| writeln!(output, "{}\n", snippet::render(diagnostic)))?;
        if in_full < group.len() {
            write_list(output, group[0], &group[1..])?;
        }
    }
    Ok(())
}

fn write_list(output: &mut dyn Write, first: &Diagnostic, rest: &[&Diagnostic]) -> io::Result<()> {
    writeln!(
        output,
        "{}",
        format!(
            "{} more of {}[{}]; -v shows them in full",
            rest.len(),
            first.level.name(),
            first.rule.name
        )
        .bold()
    )?;
    for in_file in rest.chunk_by(|left, right| {
        left.finding.primary.span.source.name == right.finding.primary.span.source.name
    }) {
        writeln!(
            output,
            "  {}",
            printable(&in_file[0].finding.primary.span.source.name).underline()
        )?;
        let mut said = HashSet::from([&first.finding.help]);
        for Diagnostic { finding, .. } in in_file {
            let start = finding.primary.span.start();
            writeln!(
                output,
                "    {} {}",
                format!("{:>7}", format!("{}:{}", start.line, start.column)).dimmed(),
                printable(&finding.message)
            )?;
            if said.insert(&finding.help) {
                writeln!(output, "            {} {}", "help:".cyan(), printable(&finding.help))?;
            }
        }
    }
    writeln!(output)
}
