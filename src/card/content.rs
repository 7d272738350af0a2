//! What an expanded card shows, in the order of reading, without its layout.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Default)]
pub struct CardContent {
    pub texts: Vec<String>,
    pub pictures: Vec<String>,
    pub buttons: Vec<Button>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, expecting = "a button")]
pub struct Button {
    pub text: Option<String>,
    pub link: Option<String>,
}

impl CardContent {
    pub fn of(card: &Value) -> Self {
        let mut content = Self::default();
        content.add(card);
        content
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
                self.buttons.push(Button { text: text("title"), link: text("url") });
            }
            "Image" => self.pictures.extend(text("url")),
            "RichTextBlock" => {
                let runs = element["inlines"].as_array().into_iter().flatten();
                self.texts
                    .push(runs.filter_map(|run| shown(run.get("text").unwrap_or(run))).collect());
            }
            "TextRun" => {}
            // A fact and a choice have a title and a value. An input has a label and a value.
            _ => {
                let parts: Vec<_> =
                    ["text", "label", "title", "value"].into_iter().filter_map(text).collect();
                self.texts.extend((!parts.is_empty()).then(|| parts.join(": ")));
            }
        }
        let background = &element["backgroundImage"];
        self.pictures.extend(shown(background.get("url").unwrap_or(background)));
        const HOLDERS: [&str; 13] = [
            "body",
            "items",
            "columns",
            "rows",
            "cells",
            "facts",
            "choices",
            "inlines",
            "images",
            "pages",
            "selectAction",
            "actions",
            "card",
        ];
        for key in HOLDERS {
            match (key, &element[key]) {
                // An image of an ImageSet needs no type.
                ("images", Value::Array(images)) => {
                    self.pictures.extend(images.iter().filter_map(|image| shown(&image["url"])));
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
