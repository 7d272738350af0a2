//! Links and titles in which a value is missing.

use super::addresses;
use crate::source::Vocabulary;

const WORDS_FOR_NOTHING: [&str; 4] = ["undefined", "null", "None", "NaN"];

pub enum UnfilledPart<'u> {
    /// It is what a language prints for no value, such as `undefined`.
    Word(&'u str),
    /// It is a parameter of a route, such as `:id` or `%7Bid%7D`.
    Template(&'u str),
    /// A part of the host is empty, as in `https://.example.com`.
    EmptyHostPart,
    /// A second address starts in the path.
    SecondAddress,
}

/// `title` is the item's, which tells a page about `undefined` from a link that lacks its id.
pub fn unfilled_part<'u>(
    url: &'u str,
    title: impl FnOnce() -> Option<String>,
) -> Option<UnfilledPart<'u>> {
    if !may_have_one(url) {
        return None;
    }
    let after_scheme = url.trim().split_once("//")?.1;
    let (host, rest) =
        after_scheme.split_at(after_scheme.find(['/', '?', '#']).unwrap_or(after_scheme.len()));
    let mut labels = host.trim_end_matches('.').split('.');
    if labels
        .clone()
        .any(|label| label.is_empty() || label.starts_with('-') || label.ends_with('-'))
    {
        return Some(UnfilledPart::EmptyHostPart);
    }
    if let Some(word) = labels
        .next()
        .filter(|label| matches!(*label, "undefined" | "None" | "null") && labels.count() > 1)
    {
        return Some(UnfilledPart::Word(word));
    }
    let (path, parameters) = rest.split_at(rest.find(['?', '#']).unwrap_or(rest.len()));
    if has_a_second_address(after_scheme, path) {
        return Some(UnfilledPart::SecondAddress);
    }
    if let Some(template) = encoded_template(rest).or_else(|| path.split('/').find(is_a_parameter))
    {
        return Some(UnfilledPart::Template(template));
    }
    let word = path
        .split('/')
        .chain(values(parameters))
        .find_map(|value| word_for_nothing(value).or(printed_object(value)))?;
    let is_about_it = title().is_some_and(|title| {
        let mut words = title.split(|character: char| !character.is_alphanumeric());
        // A title that is only the word lacks the same value, unless a manual has a page of that name.
        words.any(|other| other.eq_ignore_ascii_case(word.trim_matches(['<', '>'])))
            && (title.len() > word.len() || addresses::is_a_reference_page(url))
    });
    (!is_about_it).then_some(UnfilledPart::Word(word))
}

/// Every link of a long list comes here, and nearly none has any of these marks.
fn may_have_one(url: &str) -> bool {
    let bytes = url.as_bytes();
    let colons = memchr::memchr_iter(b':', bytes).count();
    let has_an_odd_dot = memchr::memchr2_iter(b'.', b'-', bytes)
        .any(|at| matches!(bytes[..=at], [.., b'/' | b'.', _] | [.., b'-', b'.']));
    colons > 1
        || has_an_odd_dot
        || memchr::memchr3(b'%', b'[', b'<', bytes).is_some()
        || WORDS_FOR_NOTHING.iter().any(|word| url.contains(word))
}

/// It may have an extension or a prefix, as in `undefined.html`, `TK-undefined` and `12-undefined`.
fn word_for_nothing(value: &str) -> Option<&str> {
    let stem = value.split('.').next()?;
    let is_a_key = |prefix: &str| {
        prefix.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    };
    let word =
        stem.split_once('-').filter(|(prefix, _)| is_a_key(prefix)).map_or(stem, |(_, word)| word);
    (WORDS_FOR_NOTHING.contains(&word) && value.matches('.').count() < 2).then_some(word)
}

/// What a language prints for an object that is not the value: `[object Promise]`, `<nil>`, `<coroutine object …>`.
fn printed_object(value: &str) -> Option<&str> {
    let text = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
    let is_javascript = text.contains("[object ") || text.contains("[object+");
    // The id of a mail stands in angle brackets too.
    let is_in_angle_brackets = text.starts_with('<') && text.ends_with('>') && !text.contains('@');
    (is_javascript || is_in_angle_brackets).then_some(value)
}

/// A part of a title that is nothing but a missing value, as in `TK-5: undefined`.
pub fn unfilled_in_title(title: &str) -> Option<&str> {
    let may_have_one = title.contains("[object ")
        || title.contains("<nil>")
        || WORDS_FOR_NOTHING.iter().any(|word| title.contains(word));
    if !may_have_one {
        return None;
    }
    let parts =
        title.split(" - ").flat_map(|part| part.split([':', '|', '·', '–', '—', '#', '(', ')']));
    parts.map(str::trim).find(|part| {
        let is_an_object =
            *part == "<nil>" || (part.starts_with("[object ") && part.ends_with(']'));
        is_an_object || part.split(' ').all(|word| WORDS_FOR_NOTHING.contains(&word))
    })
}

/// The values that pick a record, and the steps of a route in the fragment. An option such as
/// `?sort=null` leaves the page as it is.
fn values(parameters: &str) -> impl Iterator<Item = &str> {
    const OPTIONS: Vocabulary =
        Vocabulary("utm ref sort order filter cursor lang language locale theme tab view");
    parameters.split(['?', '#', '&', '/']).filter_map(|part| match part.split_once('=') {
        Some((name, _)) if OPTIONS.has_a_word_of(name) => None,
        Some((_, value)) => Some(value),
        None => Some(part),
    })
}

/// SharePoint's `/:w:/` is none.
fn is_a_parameter(segment: &&str) -> bool {
    segment.strip_prefix(':').is_some_and(is_a_name)
}

fn encoded_template(text: &str) -> Option<&str> {
    text.match_indices("%7").find_map(|(start, _)| {
        let inside = text[start + 2..].strip_prefix(['B', 'b'])?;
        let length = inside.find('%')?;
        let is_closed = inside[length..].get(..3)?.eq_ignore_ascii_case("%7D");
        (is_closed && is_a_name(&inside[..length])).then(|| &text[start..start + length + 6])
    })
}

fn is_a_name(text: &str) -> bool {
    const LONGEST: usize = 31;
    text.len() <= LONGEST
        && text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
}

/// An archive or a proxy takes an address as its path by design.
fn has_a_second_address(after_scheme: &str, path: &str) -> bool {
    let Some(colon) = path.find("://") else { return false };
    let before = &after_scheme[..after_scheme.find("://").unwrap_or_default()];
    let is_by_design =
        ["archive", "proxy", "cache", "redirect", "reader", "jina", "doi", "urldefense"];
    path[..colon].trim_end_matches('s').ends_with("http")
        && !is_by_design.iter().any(|word| before.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_unfilled(address: &str, title: &str) -> bool {
        unfilled_part(&format!("https://{address}"), || Some(title.to_owned())).is_some()
    }

    #[test]
    fn missing_values_are_found() {
        let addresses = "a.example/notes/undefined a.example/None/edit a.example/note?id=null \
            a.example/notes/%7Bid%7D a.example/notes/:id a.example/#/notes/undefined \
            a.example/notes/NaN.html a.example/https://a.example/1 a.example/$%7bnote.id%7d \
            a.example/%5Bobject%20Promise%5D a.example/kb/<nil> a.example/?id=%3Cnil%3E a.example/TK-undefined";
        addresses.split(' ').for_each(|address| assert!(is_unfilled(address, "Bees"), "{address}"));
        assert!(is_unfilled("a.example/notes/undefined", "undefined"));
    }

    #[test]
    fn a_title_lacks_a_value_only_as_a_whole_part() {
        for title in [
            "TK-5: undefined",
            "None - Bees",
            "undefined undefined",
            "Bees ([object Promise])",
            "Note #null",
        ] {
            assert!(unfilled_in_title(title).is_some(), "{title}");
        }
        for title in [
            "Why undefined is not a function",
            "None of the above",
            "TK-5: null pointer",
            "not-null",
            "Bees: ",
        ] {
            assert_eq!(unfilled_in_title(title), None, "{title}");
        }
    }

    #[test]
    fn look_alikes_are_none() {
        let addresses = "a.example/null-safety a.example/?sort=none a.example/1?utm_source=undefined \
            a.example/:w:/r/sites/a a.example/Doc.aspx?doc=%7BA1B2C3D4-0000-0000-0000-00000000000A%7D \
            web.archive.org/web/2020/https://a.example a.example/login?next=https://a.example/1 \
            a.example/?state=%7B%22a%22%3A1%7D a.example/wiki/Category:Bees null.example \
            a.example/mail/%3C12@a.example%3E a.example/vector<bool> a.example/not-null a.example/?tags[]=1";
        addresses
            .split(' ')
            .for_each(|address| assert!(!is_unfilled(address, "Bees"), "{address}"));
        assert!(!is_unfilled("a.example/js/undefined", "undefined - JavaScript"));
        assert!(!is_unfilled("developer.example.org/js/null", "null"));
    }
}
