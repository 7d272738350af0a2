//! A finding in rustc's manner.

use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Group, Level as Heading, Origin, Renderer, Snippet};
use owo_colors::OwoColorize;

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::wording::shorten;
use crate::diagnostic::{Difference, Edit, Fix, Label, Level};
use crate::output::escape::printable;
use crate::output::groups::FindingGroup;
use crate::output::window::{Window, is_shown_as_a_reply};
use crate::output::{summary, wrap};

/// Windows are already short, so the renderer must not cut them again.
const WIDTH: usize = 1000;
/// The renderer follows a path with a column that it counts from the window's start. That is cut
/// off at this character, which `printable` keeps out of all other text.
const END_OF_PLACE: char = '\u{85}';

/// The line numbers and the frame take at most this many columns.
const GUTTER: usize = 9;

pub fn render(findings: &FindingGroup, width: usize) -> String {
    let diagnostic = findings.first;
    let finding = &diagnostic.finding;
    let heading = match diagnostic.level {
        Level::Error => Heading::ERROR,
        Level::Warning => Heading::WARNING,
        Level::Note | Level::Off => Heading::NOTE,
    };
    let wrapped = |text: &str, label: &str| {
        wrap::lines(&printable(text), width.saturating_sub(label.len() + GUTTER + 2)).join("\n")
    };
    let title = heading
        .primary_title(wrapped(&finding.message, diagnostic.rule.name))
        .id(diagnostic.rule.name);
    let mut group = Group::with_title(title);

    let mut notes = Vec::new();
    for (window, labels) in windows(finding.labels(), width - GUTTER) {
        let span = &labels[0].span;
        let place = if window.is_of_a_reply() {
            printable(&span.source.name)
        } else {
            printable(&span.to_string())
        };
        if !finding.shows_snippet {
            group = group.element(Origin::path(place));
            continue;
        }
        let mut annotations = Vec::new();
        for label in labels {
            let kind = if std::ptr::eq(label, &finding.primary) {
                AnnotationKind::Primary
            } else {
                AnnotationKind::Context
            };
            let range = window.range_of(&label.span);
            let mut text = Some(printable(&label.text)).filter(|text| !text.is_empty());
            let column = window.text[..range.end].lines().last().map_or(0, str::width);
            // A label that does not fit beside its mark goes below the snippet.
            let moved = text.take_if(|text| GUTTER + column + text.width() >= width);
            notes.extend(moved.filter(|_| kind == AnnotationKind::Primary));
            annotations.push(kind.span(range).label(text));
        }
        let snippet =
            Snippet::source(window.text.clone()).line_start(window.first_line()).fold(false);
        group =
            group.element(snippet.path(format!("{place}{END_OF_PLACE}")).annotations(annotations));
    }

    for note in notes.into_iter().chain(findings.elsewhere()) {
        group = group.element(Heading::NOTE.message(wrapped(&note, "note")));
    }
    if !finding.differences.is_empty() {
        group = group.element(
            Heading::NOTE
                .with_name("changed")
                .message(differences(&finding.differences).join("\n")),
        );
    }
    group = group.element(Heading::HELP.message(wrapped(&findings.help, "help")));
    if let Some(fix) = &finding.fixes.fix {
        group = group.element(Heading::HELP.with_name("fix").message(changed_lines(fix)));
    }
    for suggestion in &finding.fixes.suggestions {
        let words = wrapped(&suggestion.in_words(), "suggestion");
        group = group.element(Heading::HELP.with_name("suggestion").message(words));
    }

    let rendered = Renderer::styled().term_width(WIDTH).render(&[group]);
    rendered
        .lines()
        .filter_map(|line| line.split(END_OF_PLACE).next())
        .collect::<Vec<_>>()
        .join("\n")
}

/// The approved value above today's, for the first few citations.
pub fn differences(differences: &[Difference]) -> Vec<String> {
    const MOST_SHOWN: usize = 3;
    const LONGEST: usize = 500;
    let line = |(sign, text): (char, &str)| {
        let text = printable(&shorten(text, LONGEST));
        match sign {
            '-' => format!("- {text}").red().to_string(),
            '+' => format!("+ {text}").green().to_string(),
            _ => format!("in {text}"),
        }
    };
    differences.iter().take(MOST_SHOWN).flat_map(summary::difference_lines).map(line).collect()
}

/// Labels that are close together share a window.
fn windows<'f>(
    labels: impl Iterator<Item = &'f Label>,
    width: usize,
) -> Vec<(Window, Vec<&'f Label>)> {
    let mut windows: Vec<(Window, Vec<&Label>)> = Vec::new();
    for label in labels {
        // One record of a reply shows its fault as well as three.
        let is_a_reply = is_shown_as_a_reply(&label.span.source, width);
        if is_a_reply
            && windows
                .iter()
                .any(|(_, shown)| Rc::ptr_eq(&shown[0].span.source, &label.span.source))
        {
            continue;
        }
        match windows.iter_mut().find(|(window, _)| window.holds(&label.span)) {
            Some((_, labels)) => labels.push(label),
            None => windows.push((Window::on_the_record(&label.span, width), vec![label])),
        }
    }
    windows
}

/// The lines that a fix changes, as it leaves them.
fn changed_lines(fix: &Fix) -> String {
    const MOST_LINES: usize = 12;
    let mut lines = Vec::new();
    // A fix that moves text shows only the insertion.
    let only_removes = fix.edits.iter().all(|edit| edit.text.is_empty());
    let mut shown: Vec<_> =
        fix.edits.iter().filter(|edit| only_removes || !edit.text.is_empty()).collect();
    shown.sort_by_key(|edit| edit.range.start);
    let mut rest = &shown[..shown.len().min(MOST_LINES + 1)];
    while let Some(edit) = rest.first() {
        let span_of = |edit: &Edit| fix.source.span(edit.range.clone());
        let before = Window::around(&span_of(edit), Window::WIDEST);
        // Edits of one line are shown together.
        let together =
            1 + rest[1..].iter().take_while(|other| before.holds(&span_of(other))).count();
        let in_window =
            |edit: &&Edit| Edit { range: before.range_of(&span_of(edit)), text: edit.text.clone() };
        let edits: Vec<_> = rest[..together].iter().map(in_window).collect();
        rest = &rest[together..];
        let after = Edit::apply_all(&before.text, &edits).replace('\t', "    ");
        // The line before a new member only gains a comma.
        let starts_with_a_lone_comma = edit.text.lines().next() == Some(",");
        let changed: Vec<_> = after.lines().skip(usize::from(starts_with_a_lone_comma)).collect();
        let indentation = changed
            .iter()
            .map(|line| line.len() - line.trim_start_matches(' ').len())
            .min()
            .unwrap_or(0);
        lines.extend(changed.iter().map(|line| printable(&line[indentation..])));
    }
    let more = (lines.len() > MOST_LINES).then(|| "…".to_owned());
    lines
        .into_iter()
        .take(MOST_LINES)
        .chain(more)
        .map(|line| line.green().to_string())
        .collect::<Vec<_>>()
        .join("\n")
}
