//! The names under which secrets travel.

use crate::source::{Vocabulary, words};

/// Only the letters at the end of a name count, so that an escape before it, such as `\u0026`, does no harm.
#[inline(always)]
fn has_an_ending(name: &str, endings: &[&str]) -> bool {
    // These tokens only say where a list goes on.
    const POSITIONS: [&str; 8] = [
        "pagetoken",
        "pagingtoken",
        "nexttoken",
        "continuationtoken",
        "skiptoken",
        "deltatoken",
        "synctoken",
        "progresstoken",
    ];
    // Every key of a large reply comes here. So its letters are gathered without an allocation, and
    // this function is inlined, which turns each ending into a comparison with a constant.
    let mut tail = [0; 20];
    let letters = name.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b'.'));
    for (place, letter) in tail.iter_mut().rev().zip(letters.rev()) {
        *place = letter.to_ascii_lowercase();
    }
    let is_its_end = |ending: &&str| tail.ends_with(ending.as_bytes());
    endings.iter().any(is_its_end) && !POSITIONS.iter().any(is_its_end)
}

/// What is left of an escape before the name, such as `%26`, does not count.
fn is(name: &str, names: &'static str) -> bool {
    let name =
        ["u0026", "26", "3F", "3f"].iter().fold(name, |it, escape| it.trim_start_matches(escape));
    Vocabulary(names).has_in_any_case(name)
}

pub fn is_a_secret_member(name: &str) -> bool {
    const ENDINGS: [&str; 20] = [
        "token",
        "secret",
        "password",
        "passwd",
        "passphrase",
        "pwd",
        "authorization",
        "cookie",
        "apikey",
        "privatekey",
        "secretkey",
        "accesskey",
        "accountkey",
        "subscriptionkey",
        "functionskey",
        "connectionstring",
        "credential",
        "credentials",
        "jwt",
        "bearer",
    ];
    has_an_ending(name, &ENDINGS)
}

pub fn is_a_secret_parameter(name: &str) -> bool {
    is_a_secret_member(name)
        || has_an_ending(name, &["signature", "tempauth", "sessionid"])
        || is(name, "sig auth sas")
}

/// A short `key` or `code` names a record, as in `?key=LIB-1`. A long one is a credential.
pub fn is_secret_if_long(name: &str) -> bool {
    is(name, "key code")
}

/// The whole rest of such a header's line is secret.
pub fn is_a_header(name: &str) -> bool {
    has_an_ending(name, &["authorization", "cookie"]) || name.contains('-')
}

/// What the name of an option or a variable says of its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Secret,
    /// `JIRA_PROJECT_KEY` and `TOKEN_FILE` hold a secret only if the value is not plain.
    Weak,
    None,
}

impl Hint {
    /// A word of a credential counts anywhere in the name, as in `SECRET_TAVILY` or `API_KEY_PROD`.
    pub fn of(name: &str) -> Self {
        const ABOUT_ONE: &str = "file path dir url uri endpoint id name header type mode field";
        let words = words(name);
        if is(name, "PWD OLDPWD") || name.starts_with("--no-") {
            return Self::None;
        }
        let names_a_secret = |length: usize| {
            let (start, word) = (words[..length].concat(), &words[length - 1]);
            is_a_secret_member(&start) || is(word, "pass pat pw") || start.ends_with("adminkey")
        };
        let is_about_one = words.last().is_some_and(|last| is(last, ABOUT_ONE));
        let has_a_strong_word = (1..=words.len()).any(names_a_secret);
        if has_a_strong_word && !is_about_one {
            Self::Secret
        } else if has_a_strong_word || words.iter().any(|word| is_a_weak_word(word)) {
            Self::Weak
        } else {
            Self::None
        }
    }
}

fn is_a_weak_word(word: &str) -> bool {
    is(word, "key code dsn") || is_a_secret_parameter(word)
}

/// Whether a header or a parameter of this name carries a credential, whatever its value.
pub fn is_a_credential(name: &str) -> bool {
    let last_word = name.rsplit(['_', '-']).next().unwrap_or_default();
    Hint::of(name) == Hint::Secret || is_a_weak_word(last_word) || is_a_secret_parameter(name)
}

/// `-u`, `--proxy-user`: an option that takes `name:password`.
pub fn takes_a_user(name: &str) -> bool {
    words(name).iter().any(|word| is(word, "u user username login basic auth"))
}

pub fn is_a_standard_header(name: &str) -> bool {
    const NAMES: &str = "accept accept-encoding accept-language cache-control content-type host \
        mcp-protocol-version origin referer user-agent";
    is(name, NAMES)
}

/// `X-Tenant`, `X-Toolsets`: a header that chooses what a server does, and opens nothing.
pub fn is_a_public_setting(name: &str) -> bool {
    const WORDS: &str = "tenant toolset toolsets tools version locale language region env \
        environment site host domain org organization workspace project mode format readonly port";
    words(name).last().is_some_and(|last| is(last, WORDS)) || has_an_ending(name, &["readonly"])
}

/// `Bearer`: the word before a credential.
pub fn is_a_scheme(word: &str) -> bool {
    is(word, "bearer basic token digest apikey api-key negotiate")
}
