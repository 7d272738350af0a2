//! A finding in rustc's manner.

use annotate_snippets::{AnnotationKind, Group, Level as Heading, Origin, Renderer, Snippet};
use owo_colors::OwoColorize;

use super::escape::printable;
use super::window::Window;
use crate::check::Diagnostic;
use crate::diagnostic::{Edit, Fix, Label, Level};

/// Windows are already short, so the renderer must not cut them again.
const WIDTH: usize = 1000;
/// The renderer follows a path with a column that it counts from the window's start. That is cut
/// off at this character, which `printable` keeps out of all other text.
const END_OF_PLACE: char = '\u{85}';

pub fn render(diagnostic: &Diagnostic) -> String {
    let finding = &diagnostic.finding;
    let heading = match diagnostic.level {
        Level::Error => Heading::ERROR,
        Level::Warning => Heading::WARNING,
        Level::Note | Level::Off => Heading::NOTE,
    };
    let mut group = Group::with_title(
        heading.primary_title(printable(&finding.message)).id(diagnostic.rule.name),
    );
    for (window, labels) in windows(finding.labels()) {
        let place = printable(&labels[0].span.to_string());
        if !finding.shows_snippet {
            group = group.element(Origin::path(place));
            continue;
        }
        let annotations = labels.iter().map(|label| {
            let kind = if std::ptr::eq(*label, &finding.primary) {
                AnnotationKind::Primary
            } else {
                AnnotationKind::Context
            };
            kind.span(window.range_of(&label.span))
                .label((!label.text.is_empty()).then(|| printable(&label.text)))
        });
        let snippet =
            Snippet::source(window.text.clone()).line_start(window.span.start().line).fold(false);
        group =
            group.element(snippet.path(format!("{place}{END_OF_PLACE}")).annotations(annotations));
    }
    group = group.element(Heading::HELP.message(printable(&finding.help)));
    if let Some(fix) = &finding.fixes.fix {
        group = group.element(Heading::HELP.with_name("fix").message(changed_lines(fix)));
    }
    for suggestion in &finding.fixes.suggestions {
        let words = printable(&suggestion.in_words());
        group = group.element(Heading::HELP.with_name("suggestion").message(words));
    }
    let rendered = Renderer::styled().term_width(WIDTH).render(&[group]);
    rendered
        .lines()
        .filter_map(|line| line.split(END_OF_PLACE).next())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Labels that are close together share a window.
fn windows<'f>(labels: impl Iterator<Item = &'f Label>) -> Vec<(Window, Vec<&'f Label>)> {
    let mut windows: Vec<(Window, Vec<_>)> = Vec::new();
    for label in labels {
        match windows.iter_mut().find(|(window, _)| window.holds(&label.span)) {
            Some((_, labels)) => labels.push(label),
            None => windows.push((Window::around(&label.span), vec![label])),
        }
    }
    windows
}

/// The lines that a fix changes, as it leaves them.
fn changed_lines(fix: &Fix) -> String {
    const MOST_LINES: usize = 12;
    let mut lines = Vec::new();
    // Of a move, the arrival says it all.
    let only_removes = fix.edits.iter().all(|edit| edit.text.is_empty());
    let mut shown: Vec<_> =
        fix.edits.iter().filter(|edit| only_removes || !edit.text.is_empty()).collect();
    shown.sort_by_key(|edit| edit.range.start);
    let mut rest = &shown[..shown.len().min(MOST_LINES + 1)];
    while let Some(edit) = rest.first() {
        let span_of = |edit: &Edit| fix.source.span(edit.range.clone());
        let before = Window::around(&span_of(edit));
        // Edits of one line are shown together.
        let together =
            1 + rest[1..].iter().take_while(|other| before.holds(&span_of(other))).count();
        let in_window =
            |edit: &&Edit| Edit { range: before.range_of(&span_of(edit)), text: edit.text.clone() };
        let edits: Vec<_> = rest[..together].iter().map(in_window).collect();
        rest = &rest[together..];
        let after = Edit::apply_all(&before.text, &edits).replace('\t', "    ");
        // The line before a new member only gains a comma.
        let changed: Vec<_> =
            after.lines().skip(usize::from(edit.text.lines().next() == Some(","))).collect();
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
