//! Which addresses the page may link to or load.

use crate::output::escape::printable;
use crate::resolve::link;
use crate::source::secret;

/// Only an absolute http(s) URL becomes a link, and not one with a secret, which would be shown.
pub fn href(text: &str) -> Option<String> {
    let url = link::parse(text)?;
    if secret::mask(text) != text || text.contains(secret::MASK) {
        return None;
    }
    Some(if printable(text) == text { text.trim().to_owned() } else { url.into() })
}

pub fn image_source(text: &str) -> Option<String> {
    let is_embedded = ["png", "jpeg", "gif", "webp"]
        .iter()
        .any(|format| text.starts_with(&format!("data:image/{format};base64,")));
    if is_embedded { Some(printable(text)) } else { href(text) }
}
