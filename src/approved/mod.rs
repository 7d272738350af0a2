//! Approved citations: what a reader saw when the author last agreed, and how today's differ.

mod change;
mod file;
mod pairing;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::card::{Button, CardContent};

pub use change::{Alike, Change, Comparison, Part, Pattern};
pub use file::{Approvals, ApprovedCall, CallKey, FILE_NAME, Medium, text_of};
pub use pairing::Current;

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

impl Appearance {
    pub fn with_card(self, card: &Value) -> Self {
        let CardContent { texts, pictures, buttons } = CardContent::of(card);
        Self { card_texts: texts, card_pictures: pictures, card_buttons: buttons, ..self }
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
}
