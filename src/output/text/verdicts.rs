//! The table of verdicts, as text.

use std::io::{self, Write};

use owo_colors::{OwoColorize, Style};
use unicode_width::UnicodeWidthStr;

use super::Layout;
use crate::check::{Judgement, Report, Verdict};
use crate::diagnostic::wording::count;
use crate::output::escape::printable;
use crate::output::rows::{self, Row, Standing};
use crate::output::wrap;

/// The table of one plugin or server fits on a screen.
const MOST_LINES: usize = 40;
/// The longest verdict has this many letters.
const USUAL_LABEL: usize = 7;
const MARGINS: usize = 4;
const WIDEST_NAMES: usize = 32;

/// How much of each row is shown. The first level that fits on a screen is used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Everything,
    SixLinesOfNames,
    OneLineOfNames,
    OneLine,
}

pub fn write(output: &mut dyn Write, report: &Report, layout: Layout) -> io::Result<()> {
    let standings = report.judgements.iter().map(|it| Standing::of(it, report).name().len());
    let Some(widest) = standings.max() else { return Ok(()) };
    let label_width = widest.max(USUAL_LABEL);
    let width = layout.width - label_width - MARGINS;
    let lines = if report.manifests > 1 {
        Row::all(report)
            .iter()
            .flat_map(|row| with_standing(row.standing, label_width, lines_by_plugin(row, width)))
            .collect()
    } else {
        table_that_fits(report, label_width, width, layout.is_verbose())
    };
    writeln!(output, "{}\n", lines.join("\n"))
}

fn table_that_fits(
    report: &Report,
    label_width: usize,
    width: usize,
    is_verbose: bool,
) -> Vec<String> {
    let table = |rows: &[Row], detail| -> Vec<_> {
        let widths = rows.iter().map(|row| names(&row.functions, usize::MAX).width());
        let column =
            widths.filter(|names| *names <= WIDEST_NAMES.min(width / 3)).max().unwrap_or(0);
        rows.iter()
            .flat_map(|row| {
                with_standing(row.standing, label_width, lines_of(row, detail, column, width))
            })
            .collect()
    };
    let (all, rows) = (Row::all(report), Row::coarse(report));
    if is_verbose {
        return table(&all, Detail::Everything);
    }
    for rows in [&all, &rows] {
        for detail in [Detail::SixLinesOfNames, Detail::OneLineOfNames] {
            let lines = table(rows, detail);
            if lines.len() <= MOST_LINES {
                return lines;
            }
        }
    }

    let mut lines = table(&rows, Detail::OneLine);
    lines.truncate(MOST_LINES - 1);
    let note = match rows.len() - lines.len() {
        0 => "-v shows each row in full".to_owned(),
        more => format!("… and {}; -v shows them", count(more, "more row")),
    };
    lines.push(format!("  {}", note.dimmed()));
    lines
}

fn lines_of(row: &Row, detail: Detail, column: usize, width: usize) -> Vec<String> {
    let most_names = match detail {
        Detail::Everything => usize::MAX,
        Detail::SixLinesOfNames => 6 * width,
        _ => width,
    };
    let reason = row.reason();
    if detail == Detail::OneLine {
        let names = wrap::cut(&names(&row.functions, width / 3), width / 3);
        return vec![format!(
            "{names}  {}",
            wrap::cut(&reason, width - names.width() - 2).dimmed()
        )];
    }
    let names = names(&row.functions, most_names);
    // A word is never broken, so a reason with a long one needs the whole width.
    let longest_word = reason.split(' ').map(str::width).max().unwrap_or(0);
    let has_own_lines = names.width() > column || column + 2 + longest_word > width;
    let indent = if has_own_lines { 2 } else { column + 2 };
    let reason = wrap::lines(&reason, width - indent);
    let indented = |line: &String| format!("{:indent$}{}", "", line.dimmed());
    if has_own_lines {
        return wrap::lines(&names, width).into_iter().chain(reason.iter().map(indented)).collect();
    }
    let first = format!("{names}{}{}", " ".repeat(indent - names.width()), reason[0].dimmed());
    [first].into_iter().chain(reason[1..].iter().map(indented)).collect()
}

fn lines_by_plugin(row: &Row, width: usize) -> Vec<String> {
    let mut lines = wrap::lines(&row.reason(), width);
    for functions in row.by_plugin() {
        let plugin = printable(functions[0].1.facts.manifest_name().unwrap_or("no manifest"));
        let entry = wrap::lines(&format!("{plugin}: {}", names(functions, usize::MAX)), width - 4);
        let indent = |index| if index == 0 { 2 } else { 4 };
        lines.extend(
            entry
                .iter()
                .enumerate()
                .map(|(index, line)| format!("{}{}", " ".repeat(indent(index)), line.dimmed())),
        );
    }
    lines
}

/// As many names as fit in `width`, and a count of the rest.
fn names(functions: &[(usize, &Judgement)], width: usize) -> String {
    const ROOM_FOR_THE_COUNT: usize = 14;
    let mut names = rows::name(functions[0].1);
    for (index, (_, function)) in functions.iter().enumerate().skip(1) {
        let name = rows::name(function);
        if width < usize::MAX && names.width() + name.width() + 2 + ROOM_FOR_THE_COUNT > width {
            return format!("{names} and {} more", functions.len() - index);
        }
        names.extend([", ", &name]);
    }
    names
}

fn with_standing(
    standing: Standing,
    width: usize,
    lines: Vec<String>,
) -> impl Iterator<Item = String> {
    let style = match standing {
        Standing::Proved => Style::new().green(),
        Standing::Open(Verdict::Dead) => Style::new().red(),
        Standing::Open(Verdict::Suspect | Verdict::Unknown) => Style::new().yellow(),
        Standing::Open(_) | Standing::Accepted => Style::new(),
    };
    lines.into_iter().enumerate().map(move |(index, line)| match index {
        0 => format!("  {}  {line}", format!("{:width$}", standing.name()).style(style.bold())),
        _ => format!("  {:width$}  {line}", ""),
    })
}
