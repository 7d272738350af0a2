//! An expanded card, laid out as the npm renderer adaptivecards 3.0.6 does with its default host config.

use askama::Template;
use serde_json::Value;

use super::address::{self, Destination};
use super::card_style::{self, Style};
use super::markdown::{self, Line, TextRun};
use crate::card::with_dates_written_out;
use crate::diagnostic::wording::shorten;
use crate::output::card::{children, text};
use crate::output::escape::{as_sent, flowing_as_sent};
use crate::source::secret;

#[derive(Template)]
#[template(path = "card.html", config = "src/output/html/askama.toml")]
pub enum Element {
    Text {
        style: Style,
        lines: Vec<Line>,
    },
    Image {
        frame: Style,
        style: Style,
        source: String,
        description: String,
        selection: Option<Destination>,
    },
    Facts {
        style: Style,
        facts: Vec<[Self; 2]>,
    },
    Group {
        style: Style,
        children: Vec<Self>,
        selection: Option<Destination>,
    },
    Action {
        title: String,
        destination: Destination,
    },
    /// A button that unfolds a card. The page has no script, so it is a `details` element.
    Unfolding {
        title: String,
        card: Box<Self>,
    },
    /// A piece of plain text, such as the value of an input.
    Plain {
        style: Style,
        text: String,
    },
}

pub struct Painter {
    /// The pictures of a sample are made up, and are not loaded.
    pub is_a_sample: bool,
}

impl Painter {
    pub fn card(&self, card: &Value) -> Element {
        self.container(card, Style::of(card, "stack whole"), "default")
    }

    /// There is none where the renderer draws nothing, and so leaves no space either.
    fn element(&self, element: &Value, tone: &str) -> Option<Element> {
        let style = |class| Style::of(element, class);
        Some(match element["type"].as_str().unwrap_or_default() {
            "TextBlock" => markdown_text(style("text").with_most_lines(element), &element["text"])?,
            "RichTextBlock" => group(style("inlines"), children(element, "inlines").map(text_run))?,
            "Image" => self.image(element, style("picture"), &element["size"])?,
            "ImageSet" => {
                let size = element.get("imageSize").cloned().unwrap_or("medium".into());
                let images = children(element, "images")
                    .filter_map(|it| self.image(it, Style::named("picture"), &size));
                group(style("images"), images)?
            }
            "FactSet" => facts(element)?,
            "Container" => self.container(element, style("stack"), tone),
            "ColumnSet" => self.columns(element, tone)?,
            "Table" => self.table(element, tone)?,
            "ActionSet" => group(
                style("actions"),
                children(element, "actions").filter_map(|it| self.action(it)),
            )?,
            input if input.starts_with("Input.") => self::input(element),
            _ if element["fallback"] == "drop" => return None,
            _ if element["fallback"].is_object() => {
                return self.element(&element["fallback"], tone);
            }
            other => not_drawn(if other.is_empty() { "no type" } else { other }),
        })
    }

    /// `tone` is the style of what lies around it. A container with another one has a background and a padding.
    fn container(&self, holder: &Value, style: Style, tone: &str) -> Element {
        let (style, tone) = style.with_tone(holder, tone);
        let elements = children(holder, "body").chain(children(holder, "items"));
        let mut drawn: Vec<_> = elements.filter_map(|it| self.element(it, tone)).collect();
        if holder["type"] == "AdaptiveCard" {
            drawn.extend(group(
                Style::named("actions"),
                children(holder, "actions").filter_map(|it| self.action(it)),
            ));
        }
        Element::Group { style, children: drawn, selection: selection(holder) }
    }

    fn columns(&self, set: &Value, tone: &str) -> Option<Element> {
        let (style, tone) = Style::of(set, "columns").with_tone(set, tone);
        let is_a_column = |it: &&Value| it.get("type").is_none_or(|kind| kind == "Column");
        let columns: Vec<_> = children(set, "columns").filter(is_a_column).collect();
        let all_weights = columns.iter().filter_map(|it| card_style::weight(&it["width"])).sum();
        let column = |it: &&Value| {
            self.container(
                it,
                Style::of(it, "stack column").with_width(&it["width"], all_weights),
                tone,
            )
        };
        let children: Vec<_> = columns.iter().map(column).collect();
        (!children.is_empty()).then(|| Element::Group {
            style,
            children,
            selection: selection(set),
        })
    }

    fn table(&self, table: &Value, tone: &str) -> Option<Element> {
        let one = Value::from(1);
        let widths: Vec<_> =
            children(table, "columns").map(|it| it.get("width").unwrap_or(&one)).collect();
        let all_weights = widths.iter().filter_map(|width| card_style::weight(width)).sum();
        let has_a_header =
            table["firstRowAsHeader"] != false && table["firstRowAsHeaders"] != false;
        let row = |(index, row): (usize, &Value)| {
            let class = if index == 0 && has_a_header { "row header" } else { "row" };
            let (style, tone) = Style::of(row, class).with_tone(row, tone);
            let cell = |(cell, width): (&Value, &&Value)| {
                self.container(
                    cell,
                    Style::of(cell, "stack cell").with_width(width, all_weights),
                    tone,
                )
            };
            group(style, children(row, "cells").zip(&widths).map(cell))
        };
        let class = if table["showGridLines"] == false { "table" } else { "table grid" };
        group(Style::of(table, class), children(table, "rows").enumerate().filter_map(row))
    }

    fn image(&self, image: &Value, frame: Style, size: &Value) -> Option<Element> {
        let url = image["url"].as_str().filter(|url| !url.is_empty())?;
        let Some(source) = address::image_source(url, self.is_a_sample) else {
            return Some(not_drawn(&format!("Image {}", shorten(url, 80))));
        };
        let (style, description) =
            (Style::of_a_picture(image, size), flowing_as_sent(&text(&image["altText"])));
        Some(Element::Image { frame, style, source, description, selection: selection(image) })
    }

    fn action(&self, action: &Value) -> Option<Element> {
        let title = flowing_as_sent(&text(&action["title"]));
        Some(match action["type"].as_str().unwrap_or_default() {
            "Action.ShowCard" => {
                Element::Unfolding { title, card: Box::new(self.card(&action["card"])) }
            }
            kind if kind.starts_with("Action.") => {
                Element::Action { title, destination: Destination::of(action) }
            }
            _ if action["fallback"] == "drop" => return None,
            _ if action["fallback"].is_object() => return self.action(&action["fallback"]),
            other => not_drawn(other),
        })
    }
}

fn group(style: Style, children: impl Iterator<Item = Element>) -> Option<Element> {
    let children: Vec<_> = children.collect();
    (!children.is_empty()).then_some(Element::Group { style, children, selection: None })
}

fn selection(holder: &Value) -> Option<Destination> {
    holder.get("selectAction").map(Destination::of)
}

fn plain(class: &str, text: &str) -> Element {
    Element::Plain { style: Style::named(class), text: flowing_as_sent(text) }
}

fn not_drawn(label: &str) -> Element {
    plain("other", label)
}

/// The renderer shows a text only if it is a string.
fn markdown_text(style: Style, source: &Value) -> Option<Element> {
    let source = source.as_str().filter(|source| !source.is_empty())?;
    Some(Element::Text {
        style,
        lines: markdown::lines(&with_dates_written_out(&secret::mask(source))),
    })
}

/// A TextRun knows no Markdown.
fn text_run(run: &Value) -> Element {
    let source = run.get("text").unwrap_or(run).as_str().unwrap_or_default();
    let plain = TextRun {
        text: as_sent(&with_dates_written_out(source).replace(['\r', '\n', '\t'], " ")),
        is_bold: false,
        is_italic: run["italic"] == true,
        href: run["selectAction"]["url"].as_str().and_then(address::href),
    };
    Element::Text {
        style: Style::of(run, "text"),
        lines: vec![Line { runs: vec![plain], ..Line::default() }],
    }
}

fn facts(set: &Value) -> Option<Element> {
    let cell = |source: &Value| {
        markdown_text(Style::named("text wrap"), source).unwrap_or_else(|| plain("", ""))
    };
    let facts: Vec<_> =
        children(set, "facts").map(|fact| [cell(&fact["title"]), cell(&fact["value"])]).collect();
    (!facts.is_empty()).then(|| Element::Facts { style: Style::of(set, "facts"), facts })
}

/// An input shows its label and its value, and cannot be used.
fn input(input: &Value) -> Element {
    let (label, value) = (text(&input["label"]), text(&input["value"]));
    let suffix = if input["isRequired"] == true { " *" } else { "" };
    let mut parts = Vec::from_iter((!label.is_empty()).then(|| plain("", &(label + suffix))));
    let choice = |is_chosen: bool, title: &Value| {
        plain(if is_chosen { "choice chosen" } else { "choice" }, &text(title))
    };
    let is_chosen = |choice: &&Value| value.split(',').any(|it| choice["value"] == it);
    let lists_its_choices =
        input["isMultiSelect"] == true || text(&input["style"]).eq_ignore_ascii_case("expanded");
    match input["type"].as_str() {
        Some("Input.Toggle") => parts.push(choice(
            input.get("valueOn").map_or("true".to_owned(), text) == value,
            &input["title"],
        )),
        Some("Input.ChoiceSet") if lists_its_choices => {
            parts.extend(children(input, "choices").map(|it| choice(is_chosen(&it), &it["title"])));
        }
        kind => {
            let chosen =
                children(input, "choices").find(is_chosen).map(|choice| text(&choice["title"]));
            let shown = if kind == Some("Input.ChoiceSet") {
                chosen.unwrap_or_default()
            } else {
                value.clone()
            };
            parts.push(if shown.is_empty() {
                plain("field isSubtle", &text(&input["placeholder"]))
            } else {
                plain("field", &shown)
            });
        }
    }
    Element::Group { style: Style::of(input, "input"), children: parts, selection: None }
}
