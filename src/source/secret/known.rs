//! The secrets that this process has given to a server, which the server may echo anywhere.
//!
//! They are kept for the whole process, so that no output can forget to ask for them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use regex::bytes::{Regex, RegexBuilder};
use url::Url;

use super::names;

/// A shorter value would match ordinary words and numbers.
const SHORTEST: usize = 6;

static KNOWN: RwLock<(BTreeSet<String>, Option<Regex>)> = RwLock::new((BTreeSet::new(), None));

/// Notes a header's value, its parts and its decoded form, unless the header is plainly public.
pub fn note_header(name: &str, value: &str) {
    if let Ok(address) = Url::parse(value)
        && address.has_host()
        && !names::is_a_credential(name)
    {
        return note_address(&address);
    }
    let is_mixed =
        |part: &str| part.contains(char::is_numeric) && part.contains(char::is_alphabetic);
    let is_plain = !looks_like_a_key(value) && !value.split([',', ' ', '.']).any(is_mixed);
    if names::is_a_standard_header(name) || names::is_a_public_setting(name) && is_plain {
        return;
    }
    note(value);
    for part in value.split([' ', ';', ',']).filter(|part| !names::is_a_scheme(part)) {
        // A cookie's name is not a secret, but the padding of base64 is part of one.
        let pair = part.split_once('=').filter(|(_, rest)| !rest.trim_matches('=').is_empty());
        let part = pair.map_or(part, |(_, content)| content).trim_matches('"');
        note(part);
        if let Some(decoded) =
            BASE64_STANDARD.decode(part).ok().and_then(|it| String::from_utf8(it).ok())
        {
            note(&decoded);
            note(
                decoded.split_once(':').map_or("", |(user, password)| {
                    if password.is_empty() { user } else { password }
                }),
            );
        }
    }
}

/// Notes the user part of an address, and the keys in its path and its query.
pub fn note_address(address: &Url) {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (user, password) = (decoded(address.username()), address.password().map(decoded));
    if !user.is_empty() {
        let password = password.as_deref().unwrap_or_default();
        note(&BASE64_STANDARD.encode(format!("{user}:{password}")));
    }
    note(&password.unwrap_or(user));
    for segment in address.path_segments().into_iter().flatten().map(decoded) {
        if segment.len() >= 12 && looks_like_a_key(&segment) {
            note(&segment);
        }
    }
    for (name, value) in address.query_pairs() {
        if names::is_a_credential(&name) || looks_like_a_key(&value) {
            note(&value);
        }
    }
}

/// Notes the options of a command that are named like credentials, and those inside its arguments.
pub fn note_command(words: &[String]) {
    for (index, word) in words.iter().enumerate() {
        let next =
            words.get(index + 1).filter(|next| word.starts_with('-') && !next.starts_with('-'));
        match (word.split_once('='), word.split_once(':'), next) {
            _ if Url::parse(word).is_ok_and(|address| address.has_host()) => {
                note_variable("", word)
            }
            (_, Some((name, value)), _) if names::is_a_credential(name) && !name.contains('=') => {
                note_header(name, value.trim());
            }
            // In `sh -c "KEY=value server"` a whole command is one word.
            _ if word.contains(' ') && !word.starts_with('-') => {
                note_command(&word.split_whitespace().map(str::to_owned).collect::<Vec<_>>())
            }
            (Some((name, value)), ..) => note_variable(name, value),
            (.., Some(value)) => note_variable(word, value),
            _ => {}
        }
    }
}

/// Notes a value that is named like a credential, or else the credentials of an address in it.
pub fn note_variable(name: &str, value: &str) {
    if names::is_a_credential(name) {
        note(value.trim());
    } else if let Ok(address) = Url::parse(value)
        && address.has_host()
    {
        note_address(&address);
    }
}

/// A listener sees new tokens without end, so it starts again and notes those that it still needs.
pub fn forget_all() {
    *KNOWN.write().unwrap_or_else(PoisonError::into_inner) = (BTreeSet::new(), None);
}

pub(super) fn is_empty() -> bool {
    KNOWN.read().unwrap_or_else(PoisonError::into_inner).0.is_empty()
}

pub(super) fn ranges(text: &str) -> Vec<Range<usize>> {
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    let echoes = known.1.iter().flat_map(|pattern| pattern.find_iter(text.as_bytes()));
    echoes.map(|echo| echo.range()).filter(|echo| !is_a_word_of_a_name(text, echo)).collect()
}

/// A development password such as `postgres` is also a word of host names and of keys.
fn is_a_word_of_a_name(text: &str, echo: &Range<usize>) -> bool {
    let is_a_word =
        echo.len() < 12 && text[echo.clone()].bytes().all(|byte| byte.is_ascii_lowercase());
    let after = &text[echo.end..];
    let joins = |rest: Option<&str>| rest.is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    is_a_word
        && (text[..echo.start].ends_with('_')
            || joins(after.strip_prefix(['.', '_']))
            || after.trim_start_matches('\\').starts_with("\":"))
}

fn note(secret: &str) {
    let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    if secret.len() < SHORTEST || !known.0.insert(secret.to_owned()) {
        return;
    }
    // The first alternative wins, and in reverse order a secret comes before its own start.
    let alternatives: Vec<_> = known.0.iter().rev().map(|secret| spellings(secret)).collect();
    let pattern =
        RegexBuilder::new(&alternatives.join("|")).unicode(false).size_limit(usize::MAX).build();
    known.1 = Some(pattern.expect("every character of a secret is escaped"));
}

/// A key has a long run of letters and digits. A word, a date and a host name have none.
fn looks_like_a_key(text: &str) -> bool {
    text.split(|character: char| !character.is_ascii_alphanumeric()).any(|run| {
        let has_both = run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
        run.len() >= 24 || run.len() >= 8 && has_both
    })
}

/// A pattern for the secret as it is, in a URL, and in JSON that may itself be in a JSON string.
fn spellings(secret: &str) -> String {
    let spell = |character: char| {
        if character.is_ascii_alphanumeric() {
            return character.to_string();
        }
        let text = character.to_string();
        let bytes = |mark: &str| -> String {
            text.bytes().map(|byte| format!("{mark}{byte:02x}")).collect()
        };
        let units: String = text.encode_utf16().map(|unit| format!(r"\\+u{unit:04x}")).collect();
        let escape = if character == '\n' { r"|\\+n" } else { "" };
        format!(r"(?:\\*{}|(?i:{units}|{}){escape})", bytes(r"\x"), bytes("%"))
    };
    secret.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::secret::mask_known;

    #[test]
    fn a_token_is_masked_in_every_spelling() {
        note_header("authorization", "Bearer ab/cd+ef=");
        for echo in
            ["Bearer ab/cd+ef=", r"ab\/cd\u002Bef=", r"ab\\\/cd\\u002bef\\u003d", "ab%2Fcd%2bef%3D"]
        {
            assert_eq!(mask_known(&format!(r#"["{echo}"]"#)), r#"["***"]"#, "{echo}");
        }
    }

    #[test]
    fn each_part_of_a_credential_is_masked() {
        note_header("cookie", "language=en; session=0a1b2c3d");
        note_header("x-key", "Token second-word");
        note_header("authorization", &format!("Basic {}", BASE64_STANDARD.encode("me:pässword1")));
        note_header("x-tenant", "t9f8e7d6c5b4");
        note_address(
            &"https://me:in%20user@a.example/k3y1nthepath00/mcp?key=in-query".parse().unwrap(),
        );
        let command =
            "run --api-key option-1 --token=option-2 DB=pg://me:option-3@db -H X-Key:option-4";
        note_command(&command.split(' ').map(str::to_owned).collect::<Vec<_>>());
        let echoes = "0a1b2c3d,second-word,pässword1,p\\u00e4ssword1,t9f8e7d6c5b4,in user,\
                      k3y1nthepath00,in-query,option-1,option-2,option-3,option-4";
        echoes.split(',').for_each(|echo| assert_eq!(mask_known(echo), "***", "{echo}"));
    }

    #[test]
    fn a_plain_word_is_masked_only_where_it_stands_alone() {
        note_command(&["sh", "-c", "DB_PASSWORD=contoso run it"].map(str::to_owned));
        assert_eq!(
            mask_known(r#"{"contoso": "kb.contoso.com", "a": "contoso run it"}"#),
            r#"{"contoso": "kb.contoso.com", "a": "*** run it"}"#
        );
    }

    #[test]
    fn public_and_short_values_stay() {
        for (name, value) in [
            ("x-key", "true"),
            ("accept", "application/json"),
            ("x-toolsets", "documents,tickets"),
            ("x-tenant", "tenant.example"),
            ("x-api-version", "2026-07-28"),
            ("x-site", "https://site.example/teams/handbook"),
        ] {
            note_header(name, value);
            assert_eq!(mask_known(value), value);
        }
        note_variable("PWD", "/home/project");
        note_variable("TOKEN_FILE", "tokens.txt");
        note_command(&["--key-field", "record_id"].map(str::to_owned));
        assert_eq!(
            mask_known("/home/project tokens.txt record_id"),
            "/home/project tokens.txt record_id"
        );
    }
}
