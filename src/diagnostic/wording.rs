//! The phrases that messages share.

use std::fmt::Display;

use serde_json::{Value, json};

use super::spelling::nearest;
use crate::source::secret;

/// "1 item", "2 items".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "8,000".
pub fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        higher => format!("{},{:03}", thousands(higher), number % 1000),
    }
}

/// "1 of 3 items has", "2 of 3 items have", "the item has".
pub fn share(part: usize, whole: usize, noun: &str, [singular, plural]: [&str; 2]) -> String {
    match (part, whole) {
        (_, 1) => format!("the {noun} {singular}"),
        (1, _) => format!("1 of {whole} {noun}s {singular}"),
        _ => format!("{part} of {whole} {noun}s {plural}"),
    }
}

/// A user's text, without secrets and cut to `most` characters.
pub fn shorten(text: &str, most: usize) -> String {
    let text = secret::mask(text);
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

pub fn quote(text: impl Display) -> String {
    format!("`{}`", shorten(&text.to_string(), 100))
}

/// A sentence about a function, with "it" in the place of the function's name.
pub fn without_name(sentence: &str, function: Option<&str>) -> String {
    match function {
        Some(name) => sentence.replace(&quote(name), "it").replace("the card of it ", "its card "),
        None => sentence.to_owned(),
    }
}

/// JSON on one line, with the spaces that a person would type.
pub fn one_line(value: &Value) -> String {
    match value {
        Value::Array(elements) => {
            format!("[{}]", elements.iter().map(one_line).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) => {
            let member = |(name, it): (&String, _)| format!("{}: {}", json!(name), one_line(it));
            format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.to_string(),
    }
}

/// A word as a shell takes it. Double quotes work in every shell, so they are used where they can be.
pub fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-.=/:,+".contains(character);
    let is_changed_in_double_quotes =
        word.contains(['"', '$', '`', '!']) || word.contains(r"\\") || word.ends_with('\\');
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if is_changed_in_double_quotes {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}

pub fn command_line(words: &[String]) -> String {
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}

/// A longer list is cut, and its tail is counted.
pub const LONGEST_LIST: usize = 12;

/// "a, b and c".
pub fn list(phrases: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    list_of(phrases, conjunction, |phrase| phrase)
}

pub fn quote_all(names: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    list_of(names, conjunction, quote)
}

fn list_of<T>(
    things: impl IntoIterator<Item = T>,
    conjunction: &str,
    phrase: impl Fn(T) -> String,
) -> String {
    let mut things = things.into_iter();
    let mut shown: Vec<_> = things.by_ref().take(LONGEST_LIST).map(phrase).collect();
    if let more @ 1.. = things.count() {
        shown.push(format!("{more} more"));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => shown.concat(),
    }
}

/// "did you mean `a`?", or all the names there are.
pub fn hint<'n>(written: &str, names: impl IntoIterator<Item = &'n str> + Clone) -> String {
    match nearest(written, names.clone()) {
        Some(name) => format!("did you mean {}?", quote(name)),
        None => format!("use {}", quote_all(names, "or")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_masked_before_the_text_is_cut() {
        assert_eq!(shorten("https://me:secret@host/page", 15), "https://***@hos…");
    }
}
