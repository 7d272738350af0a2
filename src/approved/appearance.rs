//! What a reader sees of one citation.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The order of the fields is that of the file, where a reviewer reads the title before its link.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a citation")]
pub struct Appearance {
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtitle: Option<String>,
    pub link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thumbnail: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub card_texts: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub card_pictures: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub card_buttons: Vec<Button>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a button")]
pub struct Button {
    pub text: Option<String>,
    pub link: Option<String>,
}

impl Appearance {
    /// Adds what an expanded card shows, in the order of reading. Its layout is left out.
    pub fn with_card(mut self, card: &Value) -> Self {
        self.add(card);
        self
    }

    /// Puts each of its texts through `mask`.
    pub fn masked(mut self, mask: impl Fn(&str) -> String) -> Self {
        let fields = [&mut self.title, &mut self.subtitle, &mut self.link, &mut self.thumbnail];
        let buttons = self.card_buttons.iter_mut().flat_map(|it| [&mut it.text, &mut it.link]);
        let lists = self.card_texts.iter_mut().chain(&mut self.card_pictures);
        for text in fields.into_iter().chain(buttons).flatten().chain(lists) {
            *text = mask(text);
        }
        self
    }

    fn add(&mut self, element: &Value) {
        let text = |key: &str| shown(&element[key]);
        match element {
            Value::Array(elements) => return elements.iter().for_each(|it| self.add(it)),
            Value::Object(members) if members.get("isVisible") != Some(&false.into()) => {}
            _ => return,
        }
        match element["type"].as_str().unwrap_or_default() {
            action if action.starts_with("Action.") => {
                self.card_buttons.push(Button { text: text("title"), link: text("url") });
            }
            "Image" => self.card_pictures.extend(text("url")),
            "RichTextBlock" => {
                let runs = element["inlines"].as_array().into_iter().flatten();
                self.card_texts.push(runs.filter_map(|run| shown(run.get("text").unwrap_or(run))).collect());
            }
            "TextRun" => {}
            // A fact and a choice have a title and a value. An input has a label and a value.
            _ => {
                let parts: Vec<_> = ["text", "label", "title", "value"].into_iter().filter_map(text).collect();
                self.card_texts.extend((!parts.is_empty()).then(|| parts.join(": ")));
            }
        }
        let background = &element["backgroundImage"];
        self.card_pictures.extend(shown(background.get("url").unwrap_or(background)));
        const HOLDERS: [&str; 13] = [
            "body", "items", "columns", "rows", "cells", "facts", "choices", "inlines", "images",
            "pages", "selectAction", "actions", "card",
        ];
        for key in HOLDERS {
            match (key, &element[key]) {
                // An image of an ImageSet needs no type.
                ("images", Value::Array(images)) => {
                    self.card_pictures.extend(images.iter().filter_map(|image| shown(&image["url"])));
                }
                (_, inner) => self.add(inner),
            }
        }
    }
}

fn shown(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
