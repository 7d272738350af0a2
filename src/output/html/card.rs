//! An expanded card, reduced to what the page draws.

use askama::Template;
use serde_json::Value;

use super::address;
use super::markdown::{self, Line, TextRun};
use crate::diagnostic::wording::shorten;
use crate::output::card::{children, text};
use crate::output::escape::{flowing, printable};
use crate::source::secret;

/// Classes are chosen from our own lists, so no value of a card reaches a style.
#[derive(Template)]
#[template(path = "card.html", config = "src/output/html/askama.toml")]
pub enum Element {
    Text {
        classes: String,
        lines: Vec<Line>,
    },
    Image {
        classes: String,
        source: String,
        description: String,
    },
    Facts {
        facts: Vec<[Self; 2]>,
    },
    Group {
        classes: String,
        children: Vec<Self>,
    },
    Table {
        has_header: bool,
        rows: Vec<Vec<Self>>,
    },
    Action {
        title: String,
        href: Option<String>,
    },
    /// A labelled box.
    Other {
        label: String,
    },
}

impl Element {
    pub fn of(element: &Value) -> Self {
        let all = |key| children(element, key).map(Self::of);
        let group = |layout: &str, children| Self::Group {
            classes: format!("{layout} {}", classes(element)),
            children,
        };
        match element["type"].as_str().unwrap_or("Container") {
            "TextBlock" => Self::markdown(classes(element), &element["text"]),
            "RichTextBlock" => {
                group("inlines", children(element, "inlines").map(Self::run).collect())
            }
            "Image" => Self::image(element),
            "ImageSet" => group("images", children(element, "images").map(Self::image).collect()),
            "FactSet" => {
                let fact = |fact: &Value| {
                    ["title", "value"].map(|key| Self::markdown(String::new(), &fact[key]))
                };
                Self::Facts { facts: children(element, "facts").map(fact).collect() }
            }
            "ColumnSet" => group("columns", all("columns").collect()),
            "ActionSet" => group("actions", all("actions").collect()),
            "AdaptiveCard" | "Container" | "Column" | "TableCell" => {
                let selection = element.get("selectAction").map(Self::of);
                let actions: Vec<_> = all("actions").chain(selection).collect();
                let actions = (!actions.is_empty())
                    .then(|| Self::Group { classes: "actions".to_owned(), children: actions });
                group("stack", all("body").chain(all("items")).chain(actions).collect())
            }
            "Table" => {
                let rows = children(element, "rows")
                    .map(|row| children(row, "cells").map(Self::of).collect());
                let has_header =
                    element["firstRowAsHeader"] != false && element["firstRowAsHeaders"] != false;
                Self::Table { has_header, rows: rows.collect() }
            }
            action if action.starts_with("Action.") => Self::Action {
                title: flowing(&element.get("title").map_or(action.to_owned(), text)),
                href: match element["url"].as_str() {
                    Some(url) if action.starts_with("Action.OpenUrl") => address::href(url),
                    _ => None,
                },
            },
            other => Self::Other { label: flowing(other) },
        }
    }

    fn markdown(classes: String, source: &Value) -> Self {
        Self::Text { classes, lines: markdown::lines(&secret::mask(&text(source))) }
    }

    /// A TextRun knows no Markdown.
    fn run(run: &Value) -> Self {
        let plain = TextRun {
            text: printable(&text(run.get("text").unwrap_or(run)).replace(['\r', '\n', '\t'], " ")),
            is_bold: false,
            is_italic: run["italic"] == true,
            href: run["selectAction"]["url"].as_str().and_then(address::href),
        };
        Self::Text { classes: classes(run), lines: vec![Line { marker: None, runs: vec![plain] }] }
    }

    fn image(image: &Value) -> Self {
        let url = text(&image["url"]);
        match address::image_source(&url) {
            Some(source) => Self::Image {
                classes: classes(image),
                source,
                description: flowing(&text(&image["altText"])),
            },
            None => Self::Other { label: format!("Image {}", shorten(&flowing(&url), 80)) },
        }
    }
}

fn classes(element: &Value) -> String {
    const CHOICES: [(&str, &[&str]); 6] = [
        ("size", &["small", "medium", "large", "extralarge", "stretch"]),
        ("weight", &["lighter", "bolder"]),
        ("color", &["accent", "good", "warning", "attention"]),
        ("style", &["emphasis", "accent", "good", "warning", "attention", "person", "heading"]),
        ("horizontalAlignment", &["center", "right"]),
        ("width", &["auto"]),
    ];
    let chosen = CHOICES.into_iter().filter_map(|(key, choices)| {
        let written = element[key].as_str()?;
        Some(format!(
            "{key}-{}",
            choices.iter().find(|choice| choice.eq_ignore_ascii_case(written))?
        ))
    });
    let flags = ["isSubtle", "separator", "wrap", "strikethrough", "underline", "highlight"]
        .into_iter()
        .filter(|flag| element[flag] == true);
    chosen.chain(flags.map(str::to_owned)).collect::<Vec<_>>().join(" ")
}
