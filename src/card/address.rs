//! What can be told of an address in a card, of which a part may be bound.

use super::kind::Purpose;
use crate::resolve::link::{self, Defect, Link};
use crate::source::placeholder;

/// The text before the first binding or placeholder, if there is one.
pub fn written_start(text: &str) -> Option<&str> {
    let malformed = placeholder::malformed(text).map(|(range, _)| range);
    let placeholders = placeholder::ranges(text).chain(malformed).map(|range| range.start);
    let end = placeholders.chain(text.find("${")).min()?;
    Some(&text[..end])
}

/// Why the address leads nowhere, whatever is bound into it.
pub fn defect(text: &str, purpose: Purpose) -> Option<Defect> {
    let text = text.trim();
    let judged = match written_start(text) {
        None => text,
        Some(start) if start.contains(['/', '.', '?', '#']) && !start.contains(':') => start,
        // What is bound may still bring the scheme, or complete the host.
        Some(_) => return None,
    };
    let scheme = judged.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
    match (purpose, scheme.as_deref()) {
        (Purpose::Picture | Purpose::Media, Some("data" | "icon")) => None,
        (_, scheme) => match Link::judge(judged) {
            // A button may start a mail, a call or another app.
            Link::Dead(Defect::OtherScheme)
                if purpose == Purpose::Link && !matches!(scheme, Some("javascript" | "file")) =>
            {
                None
            }
            Link::Dead(defect) => Some(defect),
            Link::Public | Link::Private(_) => None,
        },
    }
}

/// The host, if all of it is written out.
pub fn host(text: &str) -> Option<String> {
    let Some(start) = written_start(text) else { return link::host(text) };
    let (authority_end, _) = start.match_indices(['/', '?', '#']).nth(2)?;
    link::host(&start[..authority_end])
}
