//! `${{NAME}}`, `$[file('…')]` and `[[key]]`: text that a build or a localisation fills in.

use std::ops::Range;

/// The length of the `${{NAME}}` that `text` starts with.
pub fn variable_length(text: &str) -> Option<usize> {
    enclosed(text, "${{", "}}", is_in_a_name)
}

fn length(text: &str) -> Option<usize> {
    variable_length(text).or_else(|| Some(inclusion(text)?.1)).or_else(|| localisation_length(text))
}

/// The argument of the `$[file(…)]` that `text` starts with, and the length of it all.
pub fn inclusion(text: &str) -> Option<(&str, usize)> {
    let rest = text.strip_prefix("$[")?.trim_start_matches(' ').strip_prefix("file(")?;
    let (inside, after) = rest.split_at(rest.find(['[', ']', '\n'])?);
    let argument = inside.trim_end_matches(' ').strip_suffix(')')?;
    after.starts_with(']').then(|| (argument.trim(), text.len() - after.len() + 1))
}

/// What stands inside each `file(…)` of an argument, and how many there are.
pub fn innermost(mut argument: &str) -> (&str, usize) {
    let mut depth = 0;
    while let Some(inner) = argument.strip_prefix("file(").and_then(|rest| rest.strip_suffix(')')) {
        (argument, depth) = (inner.trim(), depth + 1);
    }
    (argument, depth)
}

/// The name in a whole `${{NAME}}`, if it is one that the Agents Toolkit fills.
pub fn name_of(variable: &str) -> Option<&str> {
    let name = variable.strip_prefix("${{")?.strip_suffix("}}")?.trim_matches(' ');
    let is_a_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_a_name.then_some(name)
}

/// What was surely meant as `${{NAME}}` and is none, each with that name.
pub fn malformed(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let openings = text.match_indices('{').filter(|(start, _)| !text[..*start].ends_with('{'));
    openings.filter_map(|(brace, _)| {
        let inside = text[brace..].trim_start_matches('{');
        let after = inside.trim_start_matches(is_in_a_name);
        let rest = after.trim_start_matches('}');
        let name = inside[..inside.len() - after.len()].trim();
        let start = text[..brace].strip_suffix('$').map_or(brace, str::len);
        let range = start..text.len() - rest.len();
        let (opened, closed) = (text.len() - brace - inside.len(), after.len() - rest.len());
        let is_a_constant = name.len() > 2
            && name.starts_with(|first: char| first.is_ascii_uppercase())
            && !name.contains(|character: char| character.is_lowercase() || character == ' ');
        let is_malformed = match (start < brace, opened, closed) {
            (true, 2, 2) => !name.is_empty() && name_of(&text[range.clone()]).is_none(),
            (true, 2, 1) | (true, 1, 2) | (false, 2, 2) => is_a_constant,
            _ => false,
        };
        is_malformed.then_some((range, name))
    })
}

fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || "_-. ".contains(character)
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
pub fn fill<T: AsRef<str>>(text: &str, mut filling: impl FnMut(Range<usize>) -> T) -> String {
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
        assert_eq!(super::fill("$[ file(file(${{A}})) ]/$['file(']", |_| "*"), "*/$['file(']");
    }

    #[test]
    fn a_slip_is_told_from_other_braces() {
        for slip in
            ["${{MY-HOST}}", "${{ env.HOST }}", "${{HOST}", "${HOST}}", "{{HOST}}", "${{1A}}"]
        {
            let text = format!("https://{slip}/a");
            let found: Vec<_> = super::malformed(&text).map(|(range, _)| &text[range]).collect();
            assert_eq!(found, [slip]);
        }
        let sound =
            "${{HOST}} ${{ a_1 }} ${HOST} {HOST} ${{a: 1}} {{name}} {{DATE(${at})}} ${{}} {{ID}}";
        assert_eq!(super::malformed(sound).count(), 0);
    }
}
