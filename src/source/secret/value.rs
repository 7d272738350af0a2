//! What a value looks like: a plain word, or a key that a machine has made.

use super::names::Hint;

/// A key has a long run of letters and digits. A word, a date and a host name have none.
pub fn looks_like_a_key(text: &str) -> bool {
    runs(text).any(|run| run.len() >= 24 || (run.len() >= 8 && changes(run) > 0))
}

/// Like `looks_like_a_key`, for a word that no name describes. `server2024` and `python3.11` are none.
pub fn looks_like_a_token(text: &str) -> bool {
    let has_an_extension =
        text.rsplit_once('.').is_some_and(|(_, end)| (1..=4).contains(&end.len()));
    let is_a_file_or_a_package = is_a_path(text) || has_an_extension || text.contains('@');
    let is_random = |run: &str| {
        let is_one_word = run.bytes().all(|byte| byte.is_ascii_lowercase());
        (run.len() >= 24 && !is_one_word) || (run.len() >= 10 && changes(run) >= 3)
    };
    !is_a_file_or_a_package && runs(text).any(is_random)
}

pub fn is_a_path(text: &str) -> bool {
    text.starts_with(['/', '.', '~', '\\']) || matches!(text.get(1..3), Some(":\\" | ":/"))
}

/// `HANDBOOK`, `LIB2`, `tokens.txt`, `8000`: a value that a person has chosen as a name.
pub fn is_plain(text: &str) -> bool {
    let is_a_name = |run: &str| {
        let is_a_short_code =
            run.len() <= 10 && !run.contains(char::is_lowercase) && changes(run) < 2;
        let is_a_long_number = run.len() >= 8 && !run.contains(char::is_alphabetic);
        run.len() < 20
            && !is_a_long_number
            && (changes(run) == 0 || run.len() < 6 || is_a_short_code)
    };
    let has_a_symbol =
        text.contains(|it: char| it.is_ascii_punctuation() && !"_-./:,\\~".contains(it));
    !has_a_symbol && runs(text).all(is_a_name)
}

/// Whether the value of an option or a variable is a secret, going by its name.
pub fn is_a_secret(name: &str, value: &str) -> bool {
    match Hint::of(name) {
        Hint::Secret => true,
        Hint::Weak => !is_plain(value) && !is_a_path(value),
        Hint::None => false,
    }
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}

/// How often a letter follows a digit, or a digit a letter.
fn changes(run: &str) -> usize {
    run.as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count()
}
