//! What an Adaptive Card is made of.

use serde_json::Value;

use crate::json::Node;

#[rustfmt::skip]
const ELEMENTS: &[&str] = &[
    "TextBlock", "RichTextBlock", "Image", "ImageSet", "FactSet", "Container", "ColumnSet", "Table",
    "ActionSet", "Media", "Input.Text", "Input.Number", "Input.Date", "Input.Time", "Input.Toggle",
    "Input.ChoiceSet",
    // What Microsoft 365 hosts add to the open schema.
    "Accordion", "Badge", "Carousel", "Chart.Donut", "Chart.Gauge", "Chart.HorizontalBar",
    "Chart.HorizontalBar.Stacked", "Chart.Line", "Chart.Pie", "Chart.VerticalBar",
    "Chart.VerticalBar.Grouped", "CodeBlock", "Component", "CompoundButton", "Icon", "Input.Rating",
    "LoopComponent", "ProgressBar", "ProgressRing", "Rating", "TabSet",
];

#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    "Action.OpenUrl", "Action.Submit", "Action.Execute", "Action.ShowCard",
    "Action.ToggleVisibility", "Action.OpenUrlDialog", "Action.InsertImage", "Action.Popover",
    "Action.ResetInputs", "Action.RunCommands",
];

/// A place in a card where the renderer goes by `type`.
pub struct Slot<'a> {
    pub node: Node<'a>,
    /// "element" or "action".
    pub noun: &'static str,
    pub types: &'static [&'static str],
}

pub fn is_card(node: Node) -> bool {
    node.text_of("type") == Some("AdaptiveCard")
}

/// Whether the host of its `url` must be in `validDomains`.
pub fn has_address(element: Node) -> bool {
    matches!(element.text_of("type"), Some("Image" | "Action.OpenUrl"))
}

/// Every element and action of a card.
pub fn slots(card: Node<'_>) -> Vec<Slot<'_>> {
    let mut slots = Vec::new();
    collect(card, &mut slots);
    slots
}

fn collect<'a>(parent: Node<'a>, slots: &mut Vec<Slot<'a>>) {
    for (key, member) in parent.members() {
        let kind = match key {
            "body" | "items" => Some(("element", ELEMENTS)),
            "actions" | "selectAction" | "inlineAction" => Some(("action", ACTIONS)),
            // These hold parts whose type is implied.
            "columns" | "rows" | "cells" | "images" | "inlines" | "pages" | "card" => None,
            _ => continue,
        };
        for node in member.elements().chain([member]).filter(|node| node.value.is_object()) {
            let is_typed_image = key == "images" && node.has("type");
            let kind = if is_typed_image { Some(("image", &["Image"][..])) } else { kind };
            slots.extend(kind.map(|(noun, types)| Slot { node, noun, types }));
            collect(node, slots);
        }
    }
}

/// Whether an expanded card, or a part of it, shows anything.
pub fn shows_something(part: &Value) -> bool {
    let is_filled = |key| !super::value::to_text(&part[key]).trim().is_empty();
    let any = |keys: &[&str]| keys.iter().any(|key| shows_something(&part[key]));
    match (part, part["type"].as_str()) {
        (Value::Array(parts), _) => parts.iter().any(shows_something),
        (Value::String(text), _) => !text.trim().is_empty(),
        _ if !part.is_object() || part["isVisible"] == false => false,
        (_, Some("TextBlock" | "TextRun")) => is_filled("text"),
        (_, Some("Image")) => is_filled("url"),
        (
            _,
            None
            | Some(
                "AdaptiveCard" | "Container" | "ColumnSet" | "Column" | "ActionSet" | "FactSet"
                | "Fact" | "ImageSet" | "RichTextBlock" | "Table" | "TableRow" | "TableCell",
            ),
        ) => {
            ["title", "value", "url", "backgroundImage"].into_iter().any(is_filled)
                || any(&[
                    "body", "items", "columns", "actions", "facts", "images", "inlines", "rows",
                    "cells",
                ])
        }
        _ => true,
    }
}
