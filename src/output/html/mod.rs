//! `--html`: one page that approximates what the reader sees. It has no script, and askama escapes
//! every value.

mod card;
mod markdown;

use std::io::{self, Write};

use askama::Template;

use super::escape::{flowing, printable};
use super::window::Window;
use super::{summary, verdicts};
use crate::check::{Diagnostic, Judgement, Preview, Report, Shown, Verdict};
use crate::manifest::Field;
use crate::resolve::{Status, link};
use crate::source::secret;

/// Four times what Microsoft documents as the limit; a page of a million would not open.
const MOST_CITATIONS: usize = 100;

#[derive(Template)]
#[template(path = "page.html", config = "src/output/html/askama.toml")]
struct Page {
    summary: String,
    /// There is a group for each verdict, unless only one tool was checked.
    groups: Vec<VerdictGroup>,
    has_several_manifests: bool,
    sections: Vec<Section>,
    findings: Vec<PageFinding>,
}

struct VerdictGroup {
    verdict: &'static str,
    /// A long group starts folded.
    is_open: bool,
    rows: Vec<Row>,
}

struct Row {
    name: String,
    manifest: String,
    reason: String,
}

struct Section {
    function: String,
    route: String,
    flyouts: Vec<Flyout>,
    more: usize,
    assumptions: Vec<&'static str>,
}

struct Flyout {
    /// A class, and a word for screen readers.
    status: &'static str,
    title: Option<String>,
    subtitle: Option<String>,
    label: Option<String>,
    href: Option<String>,
    url: Option<String>,
    thumbnail: Option<String>,
    obstacle: Option<String>,
    card: Option<card::Element>,
}

struct PageFinding {
    level: &'static str,
    rule: &'static str,
    place: String,
    message: Vec<String>,
    help: Vec<String>,
    /// Before the mark, the mark, and after it.
    snippet: Option<[String; 3]>,
    label: Vec<String>,
    suggestions: Vec<Vec<String>>,
}

pub fn write(mut output: impl Write, report: &Report) -> io::Result<()> {
    let mut diagnostics: Vec<_> = report.diagnostics.iter().collect();
    diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.level));
    let page = Page {
        summary: summary::line(report),
        groups: groups(report),
        has_several_manifests: report.manifests > 1,
        sections: report.previews.iter().map(section).collect(),
        findings: diagnostics.into_iter().map(finding).collect(),
    };
    page.write_into(&mut output)
}

fn groups(report: &Report) -> Vec<VerdictGroup> {
    const MOST_OPEN_ROWS: usize = 12;
    let row = |judgement: &Judgement| Row {
        name: verdicts::name(judgement),
        manifest: printable(judgement.manifest.as_deref().unwrap_or_default()),
        reason: printable(&judgement.explanation()),
    };
    let mut groups = Vec::new();
    for verdict in Verdict::ALL {
        let rows: Vec<_> =
            report.judgements.iter().filter(|it| it.verdict == verdict).map(row).collect();
        if !rows.is_empty() && report.judgements.len() > 1 {
            groups.push(VerdictGroup {
                verdict: verdict.name(),
                is_open: rows.len() <= MOST_OPEN_ROWS,
                rows,
            });
        }
    }
    groups
}

fn section(preview: &Preview) -> Section {
    Section {
        function: printable(preview.function.as_deref().unwrap_or("any tool")),
        route: printable(&format!(
            "{} · {}",
            preview.manifest.as_deref().unwrap_or("no manifest"),
            preview.route()
        )),
        flyouts: preview
            .shown()
            .take(MOST_CITATIONS)
            .map(|shown| flyout(preview, &shown))
            .collect(),
        more: preview.citations.len().saturating_sub(MOST_CITATIONS),
        assumptions: preview.assumptions.iter().map(|assumption| assumption.statement()).collect(),
    }
}

fn flyout(preview: &Preview, Shown { citation, texts, card }: &Shown) -> Flyout {
    let field = |field| texts[field].as_deref();
    Flyout {
        status: match citation.status {
            Status::Clickable => "clickable",
            Status::Unlinked => "dead",
            Status::Skipped => "skipped",
        },
        title: field(Field::Title).map(flowing),
        subtitle: field(Field::Subtitle).map(flowing),
        label: field(Field::Label).map(flowing),
        href: if citation.status == Status::Clickable {
            field(Field::Url).and_then(href)
        } else {
            None
        },
        url: field(Field::Url).map(printable),
        thumbnail: field(Field::ThumbnailUrl).and_then(image_source),
        obstacle: preview.obstacle(citation).as_deref().map(printable),
        card: card.as_ref().map(card::Element::of),
    }
}

fn finding(Diagnostic { rule, level, finding, .. }: &Diagnostic) -> PageFinding {
    let span = &finding.primary.span;
    let snippet = finding.shows_snippet.then(|| {
        let window = Window::around(span);
        let (text, mark) = (&window.text, window.range_of(span));
        let before =
            if text.contains('\n') { &text[..mark.start] } else { text[..mark.start].trim_start() };
        [before, &text[mark.clone()], &text[mark.end..]].map(str::to_owned)
    });
    // Every second piece stood between backticks.
    let pieces = |text: &str| printable(text).split('`').map(str::to_owned).collect();
    PageFinding {
        level: level.name(),
        rule: rule.name,
        place: printable(&span.to_string()),
        message: pieces(&finding.message),
        help: pieces(&finding.help),
        snippet,
        label: pieces(&finding.primary.text),
        suggestions: finding.fixes.suggestions.iter().map(|it| pieces(&it.in_words())).collect(),
    }
}

/// Only an absolute http(s) URL becomes a link, and not one with a secret, which would be shown.
fn href(text: &str) -> Option<String> {
    let url = link::parse(text)?;
    if secret::mask(text) != text || text.contains(secret::MASK) {
        return None;
    }
    Some(if printable(text) == text { text.trim().to_owned() } else { url.into() })
}

/// Whether a file is a page that citecheck has written, in any release.
pub fn is_own_page(text: &str) -> bool {
    text.trim_start().starts_with("<!DOCTYPE html>")
        && text.contains("<title>Citation preview · citecheck</title>")
}

fn image_source(text: &str) -> Option<String> {
    let is_embedded = ["png", "jpeg", "gif", "webp"]
        .iter()
        .any(|format| text.starts_with(&format!("data:image/{format};base64,")));
    if is_embedded { Some(printable(text)) } else { href(text) }
}
