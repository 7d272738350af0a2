//! `--html`: one page that approximates what the reader sees. It has no script, and askama escapes
//! every value.

mod address;
mod card;
mod card_style;
mod markdown;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;

use super::escape::{as_sent, flowing_as_sent};
use super::groups::FindingGroup;
use super::rows::{self, Row, Standing};
use super::window::Window;
use super::{RunReport, summary};
use crate::check::{Diagnostic, Judgement, Preview, Shown};
use crate::diagnostic::Difference;
use crate::json::SyntaxError;
use crate::manifest::Field;
use crate::resolve::{Citation, Status};

/// Four times what Microsoft documents as the limit; a page of a million would not open.
const MOST_CITATIONS: usize = 100;
const MOST_FIRST_FINDINGS: usize = 10;

/// Functions, each with the number of its section.
type NumberedNames = Vec<(usize, String)>;

#[derive(Template)]
#[template(path = "page.html", config = "src/output/html/askama.toml")]
struct Page {
    summary: String,
    /// It says whether the gate is passed, and has its line.
    gate: Option<(bool, String)>,
    next_step: Option<NextStep>,
    failures: Vec<Vec<String>>,
    /// These lead to the findings, which may be screens away.
    first_findings: Vec<FindingLink>,
    /// There are none if only one tool was checked.
    rows: Vec<PageRow>,
    functions: Vec<FunctionSection>,
    /// These are about no one function.
    findings: Vec<PageFinding>,
}

/// A finding in one line, which leads to the whole.
struct FindingLink {
    number: usize,
    level: &'static str,
    message: Vec<String>,
    place: String,
}

struct NextStep {
    purpose: Vec<String>,
    command: Option<Vec<String>>,
}

struct PageRow {
    verdict: &'static str,
    reason: Vec<String>,
    /// A plugin is named where there are several. Each name has the number of its section.
    plugins: Vec<(Option<String>, NumberedNames)>,
}

struct FunctionSection {
    number: usize,
    name: String,
    manifest: Option<String>,
    verdict: &'static str,
    reason: Vec<String>,
    responses: Vec<ResponseSection>,
    findings: Vec<PageFinding>,
    /// These stand in full with another function.
    shared_findings: Vec<FindingLink>,
    /// Samples were asked for, and it has none.
    lacks_a_sample: bool,
}

struct ResponseSection {
    is_sample: bool,
    route: String,
    flyouts: Vec<Flyout>,
    more: usize,
    assumptions: Vec<&'static str>,
}

struct Flyout {
    number: usize,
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
    /// Its function has a card, and this item has none.
    lacks_its_card: bool,
}

struct PageFinding {
    number: usize,
    level: &'static str,
    rule: &'static str,
    place: String,
    message: Vec<String>,
    help: Vec<String>,
    /// Before the mark, the mark, and after it.
    snippet: Option<[String; 3]>,
    label: Vec<String>,
    /// Each has the title of a citation, the approved value, and today's.
    differences: Vec<[String; 3]>,
    elsewhere: Option<Vec<String>>,
    suggestions: Vec<Vec<String>>,
}

pub fn write(mut output: impl Write, run: &RunReport) -> io::Result<()> {
    let (report, mut groups) = (run.report, FindingGroup::all(run));
    groups.sort_by_key(|group| Reverse((group.first.level, group.first.rule.impact)));
    let names_plugins = report.manifests > 1;
    let mut functions: Vec<_> = report
        .judgements
        .iter()
        .enumerate()
        .map(|(number, it)| function(number, it, Standing::of(it, report), names_plugins))
        .collect();
    let judgements = report.judgements.iter().enumerate();
    let numbers: HashMap<_, _> = judgements
        .rev()
        .map(|(number, it)| ((it.facts.manifest_name(), it.facts.name.as_deref()), number))
        .collect();

    for preview in &report.previews {
        if let Some(&number) =
            numbers.get(&(preview.manifest.as_deref(), preview.function.as_deref()))
        {
            functions[number].responses.push(response(preview));
        }
    }
    let mut findings = Vec::new();
    for (number, group) in groups.iter().enumerate() {
        let number_of = |found: &Diagnostic| {
            let manifest = found.manifest.as_ref().map(|manifest| manifest.name.as_str());
            let only = (report.judgements.len() == 1).then_some(0);
            numbers.get(&(manifest, found.function.as_deref())).copied().or(only)
        };
        let Some(home) = number_of(group.first) else {
            findings.push(finding(number, group));
            continue;
        };
        functions[home].findings.push(finding(number, group));
        for found in &group.others {
            if let Some(other) = number_of(found).filter(|other| *other != home) {
                functions[other].shared_findings.push(link_to(number, found));
            }
        }
    }
    for function in &mut functions {
        let is_known = report.judgements[function.number].facts.name.is_some();
        function.lacks_a_sample = report.has_samples && is_known && function.responses.is_empty();
    }
    functions.sort_by_key(|function| Standing::of(&report.judgements[function.number], report));

    let rows = if functions.len() > 1 { Row::all(report) } else { Vec::new() };
    let page = Page {
        summary: if functions.is_empty() && !run.failures.is_empty() {
            "nothing could be checked".to_owned()
        } else {
            summary::line(run, &groups)
        },
        gate: run.passes_the_gate().zip(summary::gate_line(run)),
        next_step: summary::next_step(run)
            .map(|(purpose, command)| NextStep { purpose: pieces(&purpose), command }),
        failures: run
            .failures
            .iter()
            .map(|failure| pieces(&as_sent(&failure.to_string())))
            .collect(),
        first_findings: groups
            .iter()
            .enumerate()
            .take(if rows.is_empty() { 0 } else { MOST_FIRST_FINDINGS })
            .map(|(number, it)| link_to(number, it.first))
            .collect(),
        rows: rows.iter().map(|it| row(it, names_plugins)).collect(),
        functions,
        findings,
    };
    page.write_into(&mut output)
}

fn row(row: &Row, names_plugins: bool) -> PageRow {
    let plugin = |functions: &[(usize, &Judgement)]| {
        let manifest = functions[0].1.facts.manifest_name().filter(|_| names_plugins);
        (
            manifest.map(as_sent),
            functions.iter().map(|(number, it)| (*number, rows::name(it))).collect(),
        )
    };
    PageRow {
        verdict: row.standing.name(),
        reason: pieces(&row.reason()),
        plugins: row.by_plugin().map(plugin).collect(),
    }
}

fn function(
    number: usize,
    judgement: &Judgement,
    standing: Standing,
    names_plugins: bool,
) -> FunctionSection {
    FunctionSection {
        number,
        name: rows::name(judgement),
        manifest: judgement.facts.manifest_name().filter(|_| names_plugins).map(as_sent),
        verdict: standing.name(),
        reason: pieces(&as_sent(&standing.explanation(judgement))),
        responses: Vec::new(),
        findings: Vec::new(),
        shared_findings: Vec::new(),
        lacks_a_sample: false,
    }
}

fn link_to(number: usize, Diagnostic { level, finding, .. }: &Diagnostic) -> FindingLink {
    let (message, place) =
        (pieces(&as_sent(&finding.message)), as_sent(&finding.primary.span.to_string()));
    FindingLink { number, level: level.name(), message, place }
}

/// Every second piece stood between backticks.
fn pieces(text: &str) -> Vec<String> {
    text.split('`').map(str::to_owned).collect()
}

fn response(preview: &Preview) -> ResponseSection {
    ResponseSection {
        is_sample: preview.is_sample,
        route: as_sent(
            &preview
                .arguments_in_short()
                .into_iter()
                .chain([preview.route()])
                .collect::<Vec<_>>()
                .join(" · "),
        ),
        flyouts: flyouts(preview),
        more: preview.citations.len().saturating_sub(MOST_CITATIONS),
        assumptions: preview.assumptions.iter().map(|assumption| assumption.statement()).collect(),
    }
}

/// Where there are too many, those that lead to no page are drawn before any other is.
fn flyouts(preview: &Preview) -> Vec<Flyout> {
    let is_sound = |it: &Citation| {
        let leads_to_a_page = it.status == Status::Clickable && preview.link_fault(it).is_none();
        leads_to_a_page || preview.is_exempt(it)
    };
    let mut drawn: Vec<_> = (0..preview.citations.len()).collect();
    drawn.sort_by_key(|index| is_sound(&preview.citations[*index]));
    drawn.truncate(MOST_CITATIONS);
    drawn.sort_unstable();
    drawn.into_iter().map(|index| flyout(preview, index + 1, &preview.shown_at(index))).collect()
}

fn flyout(preview: &Preview, number: usize, Shown { citation, texts, card }: &Shown) -> Flyout {
    let field = |field| texts[field].as_deref();
    Flyout {
        number,
        status: match citation.status {
            Status::Clickable if preview.link_fault(citation).is_some() => "broken",
            Status::Clickable => "clickable",
            _ if preview.is_exempt(citation) => "uncited",
            Status::Unlinked => "dead",
            Status::Skipped => "skipped",
        },
        title: field(Field::Title).map(flowing_as_sent),
        subtitle: field(Field::Subtitle).map(flowing_as_sent),
        label: field(Field::Label).map(flowing_as_sent),
        href: if citation.status == Status::Clickable {
            field(Field::Url).and_then(address::href)
        } else {
            None
        },
        url: field(Field::Url).map(as_sent),
        thumbnail: field(Field::ThumbnailUrl)
            .and_then(|it| address::image_source(it, preview.is_sample)),
        obstacle: preview.obstacle(citation).as_deref().map(as_sent),
        card: card.as_ref().map(|card| card::Painter { is_a_sample: preview.is_sample }.card(card)),
        lacks_its_card: card.is_none() && preview.has_cards(),
    }
}

fn finding(number: usize, group: &FindingGroup) -> PageFinding {
    let Diagnostic { rule, level, finding, .. } = group.first;
    let span = &finding.primary.span;
    let snippet = finding.shows_snippet.then(|| {
        let window = Window::on_the_record(span, Window::WIDEST);
        let (text, mark) = (&window.text, window.range_of(span));
        let before =
            if text.contains('\n') { &text[..mark.start] } else { text[..mark.start].trim_start() };
        [before, &text[mark.clone()], &text[mark.end..]].map(str::to_owned)
    });
    let pieces = |text: &str| pieces(&as_sent(text));
    PageFinding {
        number,
        level: level.name(),
        rule: rule.name,
        place: as_sent(&span.to_string()),
        message: pieces(&finding.message),
        help: pieces(&group.help),
        snippet,
        label: pieces(&finding.primary.text),
        differences: finding
            .differences
            .iter()
            .map(|Difference { subject, before, after }| {
                [Some(subject), before.as_ref(), after.as_ref()]
                    .map(|it| it.map(|it| flowing_as_sent(it)).unwrap_or_default())
            })
            .collect(),
        elsewhere: group.elsewhere().as_deref().map(pieces),
        suggestions: finding.fixes.suggestions.iter().map(|it| pieces(&it.in_words())).collect(),
    }
}

/// An earlier page, with the syntax error that keeps it from being drawn again.
pub fn with_a_syntax_error(page: &str, error: &SyntaxError) -> String {
    #[derive(Template)]
    #[template(
        ext = "html",
        source = r#"<p class="stale finding error" role="alert">{{ place }}: {{ problem }}. This is the last page that could be drawn.</p>"#
    )]
    struct Banner {
        place: String,
        problem: String,
    }
    let banner = Banner {
        place: as_sent(&error.span.to_string()),
        problem: as_sent(&error.cause.problem().to_string()),
    };
    page.replacen("<body>", &format!("<body>\n{banner}"), 1)
}

/// Whether a file is a page that citecheck has written, in any release.
pub fn is_own_page(text: &str) -> bool {
    text.trim_start().starts_with("<!DOCTYPE html>")
        && text.contains("<title>Citation preview · citecheck</title>")
}
