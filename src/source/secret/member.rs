//! Values that follow a name: a member of JSON, a parameter of a URL, an HTTP header.

use std::ops::Range;

use super::names;

/// `separator` may be a `:`, a `=` or the `%3D` of an address inside an address.
pub fn after_separator(text: &str, separator: usize) -> Option<Range<usize>> {
    let rest = &text[separator..];
    if rest.starts_with(':') {
        return after_colon(text, separator, names::is_a_secret_member);
    }
    let (name, _) = name_before(&text[..separator])?;
    let value = ["=", "%3D", "%3d"].into_iter().find_map(|sign| rest.strip_prefix(sign))?;
    let start = text.len() - value.len();
    let is_secret = names::is_a_secret_parameter(name);
    if !is_secret && !names::is_secret_if_long(name) {
        return None;
    }
    let range = quoted(value).unwrap_or_else(|| 0..parameter_length(value, rest.starts_with('%')));
    let is_long = range.len() >= 20;
    // An empty range still moves the scan past the value.
    Some(start + if is_secret || is_long { range.start } else { range.end }..start + range.end)
}

/// The value of a member or a header whose name is wanted.
pub fn after_colon(
    text: &str,
    colon: usize,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<Range<usize>> {
    let (name, is_name_quoted) = name_before(&text[..colon]).filter(|(name, _)| is_wanted(name))?;
    let spaces = if is_name_quoted { &[' ', '\t', '\r', '\n'][..] } else { &[' '] };
    let value = text[colon + 1..].trim_start_matches(spaces);
    let start = text.len() - value.len();
    let range =
        quoted(value).or_else(|| bracketed(value)).or_else(|| bare(name, is_name_quoted, value))?;
    Some(start + range.start..start + range.end)
}

/// curl's `-H 'Name: value'` and `-u name:password`, where `space` stands before the flag.
pub fn after_curl_flag(text: &str, space: usize) -> Option<Range<usize>> {
    let after =
        |flags: [&str; 2]| flags.into_iter().find_map(|flag| text[space..].strip_prefix(flag));
    if let Some(argument) = after([" -H ", " --header "]) {
        let (start, header) = (text.len() - argument.len(), quoted(argument)?);
        let (name, value) = argument[header.clone()].split_once(": ")?;
        // Our own advice shows headers with a stand-in for the value.
        let is_harmless = matches!(name, "Accept" | "Content-Type") || value.ends_with('>');
        return (!is_harmless).then(|| start + header.end - value.len()..start + header.end);
    }
    let argument = after([" -u ", " --user "])?;
    let start = text.len() - argument.len();
    let user = argument.split(char::is_whitespace).next()?;
    user.contains(':').then(|| start..start + user.len())
}

/// The name that ends `before`, and whether it stands in quotes.
fn name_before(before: &str) -> Option<(&str, bool)> {
    const LONGEST: usize = 64;
    let before = before.strip_suffix(' ').unwrap_or(before);
    let unquoted = QUOTES.into_iter().find_map(|quote| before.strip_suffix(quote));
    let before = unquoted.map_or(before, |unquoted| unquoted.trim_end_matches('\\'));
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    let length = before.bytes().rev().take(LONGEST).take_while(is_part).count();
    (length > 2).then(|| (&before[before.len() - length..], unquoted.is_some()))
}

/// .NET writes the quotes inside a string as `\u0022`.
const QUOTES: [&str; 4] = ["\"", "'", "u0022", "u0027"];

/// What stands between the quotes that `value` starts with, however often they are escaped.
fn quoted(value: &str) -> Option<Range<usize>> {
    let unescaped = value.trim_start_matches('\\');
    let escapes = value.len() - unescaped.len();
    let quote = QUOTES.into_iter().find(|quote| unescaped.starts_with(quote))?;
    let start = escapes + quote.len();
    let rest = &value[start..];
    // Each level of JSON doubles the backslashes, so those of the closing quote fall into step.
    let closes = |at: usize| {
        let backslashes = || at - rest[..at].trim_end_matches('\\').len();
        rest[at..].starts_with(quote) && backslashes() % (2 * escapes + 2) == escapes
    };
    let end = rest.char_indices().find_map(|(at, character)| match character {
        '\r' | '\n' => Some(at),
        _ => closes(at).then(|| at - escapes),
    });
    Some(start..start + end.unwrap_or(rest.len()))
}

fn bracketed(value: &str) -> Option<Range<usize>> {
    value.strip_prefix(['[', '{'])?;
    let mut depth = 0;
    let closing = value.bytes().position(|byte| {
        depth += i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte));
        depth == 0
    });
    Some(1..closing.unwrap_or(value.len()))
}

fn bare(name: &str, is_name_quoted: bool, value: &str) -> Option<Range<usize>> {
    if !is_name_quoted && names::is_a_header(name) {
        let header = value.split(['\r', '\n', '"', '\'', '`', '\\']).next()?;
        // Our own advice has a stand-in for the value.
        let start = if header.ends_with('>') { header.len() } else { 0 };
        return (!is_a_sentence(header)).then_some(start..header.len());
    }
    let word = value.split(|it: char| it.is_whitespace() || ",}]\"'`\\".contains(it)).next()?;
    let is_nothing = matches!(word, "null" | "None" | "true" | "false" | "True" | "False");
    // In "Invalid token: it has expired" a sentence follows.
    let is_prose = value[word.len()..].starts_with(' ') && word.chars().all(char::is_alphabetic);
    (!is_nothing && !is_prose).then_some(0..word.len())
}

/// "Authorization: who may approve a trip" is the subtitle of a page, and not a header.
fn is_a_sentence(value: &str) -> bool {
    let is_a_word = |word: &str| {
        let letters = word.trim_end_matches(['.', ',', '?', '!']);
        letters.len() < 16 && letters.chars().skip(1).all(|it| it.is_lowercase() || it == '-')
    };
    let mut words = value.split_whitespace();
    let has_a_scheme = words.clone().next().is_some_and(names::is_a_scheme);
    !has_a_scheme && words.clone().count() > 2 && words.all(is_a_word)
}

fn parameter_length(value: &str, is_encoded: bool) -> usize {
    let ends_it = |&(at, character): &(usize, char)| match character {
        // JSON may escape a `/` or a `+` of the value.
        '\\' if value[..at].ends_with('\\') => false,
        '\\' => {
            let escaped = value[at..].trim_start_matches('\\');
            !escaped.starts_with('/')
                && !escaped.starts_with("u002B")
                && !escaped.starts_with("u003")
        }
        '%' => is_encoded && value[at..].starts_with("%26"),
        _ => character.is_whitespace() || "&#\"'`<>);".contains(character),
    };
    value.char_indices().find(ends_it).map_or(value.len(), |(at, _)| at)
}
