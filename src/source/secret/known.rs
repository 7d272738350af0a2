//! The secrets that this process has given to a server, which the server may echo anywhere.
//!
//! They are kept for the whole process, so that no output can forget to ask for them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{OnceLock, PoisonError, RwLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::Url;

use super::echo::EchoFinder;
use super::names;
use super::value::{self, looks_like_a_key};

/// A shorter value would match ordinary words and numbers.
pub(super) const SHORTEST: usize = 6;

/// The finder is built when it is first needed, and not once for each secret.
static KNOWN: RwLock<(BTreeSet<String>, OnceLock<EchoFinder>)> =
    RwLock::new((BTreeSet::new(), OnceLock::new()));

/// Notes a header's value, its parts and its decoded form, unless the header is plainly public.
pub fn note_header(name: &str, value: &str) {
    if let Ok(address) = Url::parse(value)
        && address.has_host()
        && !names::is_a_credential(name)
    {
        return note_address(&address);
    }
    if !names::is_a_standard_header(name) && !is_plainly_public(name, value) {
        note_with_its_parts(value);
    }
}

fn is_plainly_public(name: &str, value: &str) -> bool {
    let is_mixed =
        |part: &str| part.contains(char::is_numeric) && part.contains(char::is_alphabetic);
    let is_plain = !looks_like_a_key(value) && !value.split([',', ' ', '.']).any(is_mixed);
    names::is_a_public_setting(name) && is_plain
}

pub(super) fn note_with_its_parts(value: &str) {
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

/// Notes the credentials of an address, or else a value that its name makes a secret.
pub fn note_variable(name: &str, value: &str) {
    match Url::parse(value) {
        Ok(address) if address.has_host() => note_address(&address),
        _ if value::is_a_secret(name, value.trim()) => note(value.trim()),
        _ => {}
    }
}

/// Notes a variable that the config puts into a command or a header. The author has kept its
/// value out of the file, so it is a secret unless it is plainly public.
pub fn note_configured(name: &str, value: &str) {
    let is_an_address = Url::parse(value).is_ok_and(|address| address.has_host());
    let is_a_plain_key = names::Hint::of(name) == names::Hint::Weak && value::is_plain(value);
    if is_an_address || is_a_plain_key || value::is_a_path(value) || is_plainly_public(name, value)
    {
        note_variable(name, value);
    } else {
        note(value.trim());
    }
}

/// A listener sees new tokens without end, so it starts again and notes those that it still needs.
pub fn forget_all() {
    *KNOWN.write().unwrap_or_else(PoisonError::into_inner) = (BTreeSet::new(), OnceLock::new());
}

pub(super) fn is_empty() -> bool {
    KNOWN.read().unwrap_or_else(PoisonError::into_inner).0.is_empty()
}

pub(super) fn ranges(text: &str) -> Vec<Range<usize>> {
    let (secrets, finder) = &*KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    if secrets.is_empty() {
        return Vec::new();
    }
    let mut echoes = finder.get_or_init(|| EchoFinder::new(secrets.iter())).find(text);
    echoes.retain(|echo| !is_a_word_of_a_name(text, echo));
    super::in_order_and_apart(echoes)
}

/// A development password such as `postgres` is also a word of host names and of keys. To mask it
/// there would hide nothing, and would change what a recording means.
fn is_a_word_of_a_name(text: &str, echo: &Range<usize>) -> bool {
    let word = &text[echo.clone()];
    let is_a_word =
        word.len() < 12 && word.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_');
    let (before, after) = (&text[..echo.start], &text[echo.end..]);
    let joins = |rest: Option<&str>| rest.is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let is_a_key = after.trim_start_matches('\\').starts_with("\":");
    is_a_word && (before.ends_with('_') || joins(after.strip_prefix(['.', '_'])) || is_a_key)
}

pub fn note(secret: &str) {
    let (secrets, finder) = &mut *KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    if secret.len() >= SHORTEST && secrets.insert(secret.to_owned()) {
        finder.take();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::secret::{mask_known, note_command};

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
