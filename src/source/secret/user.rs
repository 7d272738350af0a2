//! The user part of a URL.

use std::ops::Range;

/// No address that is longer is searched to its end, which keeps a scan linear.
const LONGEST: usize = 2048;

/// `colon` may be that of `scheme://`, also where JSON has escaped the slashes.
pub fn after_scheme(text: &str, colon: usize) -> Option<Range<usize>> {
    let rest = text[colon + 1..].trim_start_matches(['/', '\\']);
    let start = text.len() - rest.len();
    if text[colon..start].matches('/').count() != 2 {
        return None;
    }
    let rest = &rest[..crate::source::character_start(rest, LONGEST)];
    if !authority(rest).contains([':', '@']) {
        return None;
    }
    let ends_it = |character: char| character.is_whitespace() || "\"`<>".contains(character);
    let address = rest.split(ends_it).next()?.trim_end_matches('\\');
    let length = if has_a_password(address) {
        // A password may hold any character. Without an `@`, the text was cut off inside it.
        let ats = || address.match_indices('@').map(|(at, _)| at);
        let is_before_a_host = |at: &usize| {
            let host = authority(&address[at + 1..]);
            host.contains('.') && !host.contains('@')
        };
        ats().find(is_before_a_host).or(ats().next_back()).unwrap_or(address.len())
    } else {
        authority(address).rfind('@')?
    };
    Some(start..start + length)
}

fn authority(address: &str) -> &str {
    address.split(['/', '\\', '?', '#']).next().unwrap_or_default()
}

/// Whether what follows the first colon is a password, and no port.
fn has_a_password(address: &str) -> bool {
    let Some((name, _)) = authority(address).split_once(':') else { return false };
    let after = &address[name.len() + 1..];
    let is_an_address = name.starts_with('[') || name.ends_with("http") || name.ends_with("https");
    if is_an_address || after.is_empty() || after.starts_with(['$', '{']) && !after.contains('@') {
        return false;
    }
    let after_digits = after.trim_start_matches(|character: char| character.is_ascii_digit());
    let may_be_a_port = after_digits.len() < after.len()
        && !after_digits.starts_with(|next: char| next.is_alphanumeric() || next == '@');
    let may_be_a_host = name.contains('.') || name == "localhost";
    !may_be_a_port || authority(address).contains('@') || !may_be_a_host && after.contains('@')
}
