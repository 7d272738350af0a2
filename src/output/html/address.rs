//! Which addresses the page may link to or load.

use serde_json::Value;

use crate::output::escape::{as_sent, printable};
use crate::resolve::link::{self, Defect, Link};
use crate::source::secret;

/// Only an absolute http(s) URL becomes a link, and not one with a secret, which would be shown.
pub fn href(text: &str) -> Option<String> {
    let url = link::parse(text)?;
    if secret::mask(text) != text || text.contains(secret::MASK) {
        return None;
    }
    Some(if printable(text) == text { text.trim().to_owned() } else { url.into() })
}

pub fn image_source(text: &str, is_of_a_sample: bool) -> Option<String> {
    const GREY_SQUARE: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='96' height='96'%3E%3Cpath d='M0 0h96v96H0z' fill='%2388889a55'/%3E%3C/svg%3E";
    if is_of_a_sample
        && link::host(text).is_some_and(|host| host.split('.').nth_back(1) == Some("example"))
    {
        return Some(GREY_SQUARE.to_owned());
    }
    let is_embedded = ["png", "jpeg", "gif", "webp"]
        .iter()
        .any(|format| text.starts_with(&format!("data:image/{format};base64,")));
    if is_embedded { Some(printable(text)) } else { href(text) }
}

/// Where an action leads. One that the page does not link to may still work for a reader.
pub struct Destination {
    pub href: Option<String>,
    pub is_dead: bool,
    /// The browser shows it on hovering.
    pub remark: String,
}

impl Destination {
    pub fn of(action: &Value) -> Self {
        let kind = action["type"].as_str().unwrap_or_default();
        if !kind.starts_with("Action.OpenUrl") {
            let is_dead = matches!(kind, "Action.Submit" | "Action.ToggleVisibility");
            return Self { href: None, is_dead, remark: as_sent(kind) };
        }
        let url = action["url"].as_str().unwrap_or_default();
        let is_dead = match Link::judge(url) {
            Link::Dead(Defect::OtherScheme) => url.trim().to_lowercase().starts_with("javascript:"),
            link => matches!(link, Link::Dead(_)),
        };
        Self { href: href(url).filter(|_| !is_dead), is_dead, remark: as_sent(url) }
    }
}
