//! `${{NAME}}`, `$[file('…')]` and `[[key]]`: text that a build or a localisation fills in.

use std::ops::Range;

/// The length of the `${{NAME}}` that `text` starts with.
pub fn variable_length(text: &str) -> Option<usize> {
    enclosed(text, "${{", "}}", |character| {
        character.is_alphanumeric() || "_-. ".contains(character)
    })
}

fn length(text: &str) -> Option<usize> {
    variable_length(text)
        .or_else(|| enclosed(text, "$[file(", ")]", |character| !")[".contains(character)))
        .or_else(|| localisation_length(text))
}

fn localisation_length(text: &str) -> Option<usize> {
    // `[[0]]` is a list in a list.
    if text.get(2..)?.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    enclosed(text, "[[", "]]", |character| character.is_alphanumeric() || character == '_')
}

fn enclosed(text: &str, open: &str, close: &str, allowed: fn(char) -> bool) -> Option<usize> {
    let inside = text.strip_prefix(open)?;
    let length = inside.find(|character| !allowed(character))?;
    (length > 0 && inside[length..].starts_with(close)).then_some(open.len() + length + close.len())
}

pub fn ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    memchr::memchr2_iter(b'$', b'[', text.as_bytes()).filter_map(move |start| {
        if start < end {
            return None;
        }
        end = start + length(&text[start..])?;
        Some(start..end)
    })
}

pub fn is_in(text: &str) -> bool {
    ranges(text).next().is_some()
}

pub fn is_whole(text: &str) -> bool {
    length(text) == Some(text.len())
}

/// `text` with each placeholder replaced by what `filling` makes of its range.
pub fn fill<T: AsRef<str>>(text: &str, filling: impl Fn(Range<usize>) -> T) -> String {
    let mut filled = String::new();
    let mut copied = 0;
    for range in ranges(text) {
        filled.extend([&text[copied..range.start], filling(range.clone()).as_ref()]);
        copied = range.end;
    }
    filled + &text[copied..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_each_kind_and_no_look_alike() {
        let text = "${{HOST}}/$[file('a.txt')]/[[key]]/${name}/$[[0]]/${{}}";
        assert_eq!(super::fill(text, |_| "*"), "*/*/*/${name}/$[[0]]/${{}}");
    }
}
