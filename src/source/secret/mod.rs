//! Secrets in users' text, which must not reach a log. Every output masks them through here.

mod command;
mod echo;
mod known;
mod member;
mod names;
mod redact;
mod user;
mod value;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde_json::Value;

pub use command::{masked_command, note_command};
pub use known::{forget_all, note, note_address, note_configured, note_header, note_variable};
pub use names::{is_a_credential, is_a_secret_member};
pub use redact::{redacted, redacted_text};

pub const MASK: &str = "***";

/// Where the secrets stand, in order and apart from each other. The text may be JSON inside JSON,
/// a Python repr, an HTTP head or a command line, and may be cut off anywhere.
pub fn ranges(text: &str) -> Vec<Range<usize>> {
    // To build a finder takes longer than to search a title with it.
    static FINDERS: LazyLock<[Finder; 3]> =
        LazyLock::new(|| ["earer ", "eyJ", " -"].map(Finder::new));
    let [bearers, web_tokens, flags] = &*FINDERS;
    let mut found = known::ranges(text);
    let mut scan = |starts: &mut dyn Iterator<Item = usize>,
                    read: fn(&str, usize) -> Option<Range<usize>>| {
        let mut end = 0;
        for start in starts {
            if start >= end
                && let Some(range) = read(text, start)
            {
                end = range.end;
                found.push(range);
            }
        }
    };
    let bytes = text.as_bytes();
    scan(&mut memchr::memchr_iter(b':', bytes), user::after_scheme);
    scan(&mut memchr::memchr3_iter(b':', b'=', b'%', bytes), member::after_separator);
    scan(&mut bearers.find_iter(bytes), bearer_token);
    scan(&mut web_tokens.find_iter(bytes), web_token);
    scan(&mut flags.find_iter(bytes), member::after_curl_flag);
    in_order_and_apart(found)
}

fn in_order_and_apart(mut found: Vec<Range<usize>>) -> Vec<Range<usize>> {
    found.retain(|range| !range.is_empty());
    found.sort_by_key(|range| range.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    found
}

pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, ranges(text))
}

/// Whether a text has lost a part to a mask, as a link in a recording may have.
pub fn is_masked(text: &str) -> bool {
    // Every link comes here, and the search for one character is much faster.
    text.contains('*') && text.contains(MASK)
}

/// Masks only the user's own credentials, for an output that shows all else as it was sent.
pub fn mask_known(text: &str) -> Cow<'_, str> {
    replace(text, known::ranges(text))
}

fn replace(text: &str, secrets: Vec<Range<usize>>) -> Cow<'_, str> {
    let mut masked = String::new();
    let mut copied = 0;
    for secret in secrets {
        masked.extend([&text[copied..secret.start], MASK]);
        copied = secret.end;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[copied..]) }
}

/// Whether a URL has a parameter that is surely a token or a signature.
pub fn is_in_the_query(url: &str) -> bool {
    const SHORTEST: usize = 6;
    let mut parameters = url.split(['?', '#', '&']).skip(1).filter_map(|part| part.split_once('='));
    parameters.any(|(name, value)| {
        (value.len() >= SHORTEST || value == MASK) && names::is_a_secret_parameter(name)
    })
}

fn token_length(text: &str) -> usize {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._~+/=".contains(byte);
    text.bytes().take_while(is_part).count()
}

fn bearer_token(text: &str, start: usize) -> Option<Range<usize>> {
    let token_start = start + "earer ".len();
    let token = &text[token_start..][..token_length(&text[token_start..])];
    // In "Bearer token" and "bearer bonds" an ordinary word follows.
    let word = token.trim_end_matches('.');
    let is_a_word = word.len() < 16 && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    (text[..start].ends_with(['B', 'b']) && !is_a_word)
        .then_some(token_start..token_start + token.len())
}

/// A JSON Web Token starts with the encoding of `{"`, and has dots between its parts.
fn web_token(text: &str, start: usize) -> Option<Range<usize>> {
    if text[..start].ends_with(|last: char| last.is_ascii_alphanumeric() || "-_+".contains(last)) {
        return None;
    }
    let length = text[start..]
        .bytes()
        .take_while(|it| it.is_ascii_alphanumeric() || b"-_.".contains(it))
        .count();
    let end = start + length;
    let is_one = text[start..end].contains(".eyJ");
    // An empty range still moves the scan past a text that is not a token.
    Some(if is_one { start..end } else { end..end })
}

/// Gathers each text that stands below a member with a wanted name.
fn texts_under<'v>(
    value: &'v Value,
    is_below_one: bool,
    is_wanted: &impl Fn(&str) -> bool,
    texts: &mut Vec<&'v str>,
) {
    match value {
        Value::String(text) if is_below_one => texts.push(text),
        Value::Array(elements) => {
            for element in elements {
                texts_under(element, is_below_one, is_wanted, texts);
            }
        }
        Value::Object(members) => {
            for (name, member) in members {
                texts_under(member, is_below_one || is_wanted(name), is_wanted, texts);
            }
        }
        _ => {}
    }
}

/// The values of an item's secret members. A mapping or a card can show them without their names.
pub struct ItemSecrets<'v>(Vec<&'v str>);

impl<'v> ItemSecrets<'v> {
    pub fn within(items: impl IntoIterator<Item = &'v Value>) -> Self {
        const MOST: usize = 200;
        let mut secrets = Vec::new();
        for item in items {
            texts_under(item, false, &names::is_a_secret_member, &mut secrets);
        }
        // A short word, as in `"token": "USDC"`, is masked only where it stands as that member.
        secrets.retain(|text| {
            let is_a_word = text.chars().all(char::is_alphabetic);
            let shortest = if is_a_word { 12 } else { 6 };
            text.len() >= shortest
        });
        secrets.truncate(MOST);
        Self::longest_first(secrets)
    }

    /// The values of the members that the config's `redact` names. The author wants these hidden,
    /// however short they are, but one or two letters stand in every text.
    pub fn of_members(item: &'v Value, names: &[String]) -> Self {
        let mut secrets = Vec::new();
        if !names.is_empty() {
            texts_under(item, false, &|name| redact::is_among(name, names), &mut secrets);
        }
        secrets.retain(|text| text.len() > 2);
        Self::longest_first(secrets)
    }

    /// The longer of two that overlap must be masked first.
    fn longest_first(mut secrets: Vec<&'v str>) -> Self {
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    pub fn mask<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        let mask = |text: Cow<'t, str>, secret: &&str| {
            if text.contains(secret) { text.replace(secret, MASK).into() } else { text }
        };
        self.0.iter().fold(text, mask)
    }

    pub fn mask_in(&self, value: &Value) -> Value {
        map_strings(value, &|text| self.mask(text.into()).into_owned())
    }
}

/// Masks each text of a value by itself.
pub fn mask_in(value: &Value) -> Value {
    map_strings(value, &|text| mask(text).into_owned())
}

pub fn mask_known_in(value: &Value) -> Cow<'_, Value> {
    if known::is_empty() {
        return Cow::Borrowed(value);
    }
    Cow::Owned(map_strings(value, &|text| mask_known(text).into_owned()))
}

fn map_strings(value: &Value, map: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => map(text).into(),
        Value::Array(elements) => elements.iter().map(|it| map_strings(it, map)).collect(),
        Value::Object(members) => {
            members.iter().map(|(name, member)| (name, map_strings(member, map))).collect()
        }
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked() {
        for (text, masked) in [
            ("see https://me:p@ss@a.example/a:b@c", "see https://***@a.example/a:b@c"),
            (r"https:\\/\\/me:secret@host", r"https:\\/\\/***@host"),
            ("https://token@a.example/", "https://***@a.example/"),
            ("https://me:se/cr?et@a.example/", "https://***@a.example/"),
            ("https://me:12/34@a.example/", "https://***@a.example/"),
            (r#"{"url": "https://me:secr"#, r#"{"url": "https://***"#),
            ("/1?a=1&sig=ab%2Bc&b=2", "/1?a=1&sig=***&b=2"),
            (
                r"/1?a=1\u0026X-Amz-Signature=ab\/c\u0026b",
                r"/1?a=1\u0026X-Amz-Signature=***\u0026b",
            ),
            ("/in?to=%2F1%3Faccess_token%3Dabc%26b", "/in?to=%2F1%3Faccess_token%3D***%26b"),
            (r#"{"apiKey" : "a\"b", "c": 1}"#, r#"{"apiKey" : "***", "c": 1}"#),
            (r#""{\"password\":\"a\\\"b\",\"c\":1}""#, r#""{\"password\":\"***\",\"c\":1}""#),
            (r"{\u0022token\u0022:\u0022abc\u0022}", r"{\u0022token\u0022:\u0022***\u0022}"),
            (r#"{"set-cookie": ["a", "b"], "c": 1}"#, r#"{"set-cookie": [***], "c": 1}"#),
            (r#"{"password": 1234}"#, r#"{"password": ***}"#),
            ("{'secret': 'abc'} User(password='abc')", "{'secret': '***'} User(password='***')"),
            ("> Authorization: Basic YQ==\n> Accept: */*", "> Authorization: ***\n> Accept: */*"),
            ("client_secret: abc\n", "client_secret: ***\n"),
            ("curl -H 'X-Own: abc' -u me:abc /1", "curl -H 'X-Own: ***' -u *** /1"),
            ("bad bearer abc123.", "bad bearer ***"),
            ("it is eyJhbGc.eyJzdWI.c2ln", "it is ***"),
        ] {
            assert_eq!(mask(text), masked);
        }
    }

    #[test]
    fn other_text_stays() {
        for text in [
            "https://a.example:8080/me@example.com",
            "http://localhost:3000/@me, http://[::1]:80/ and https://${{HOST}}:${{PORT}}/",
            "cannot connect to http://127.0.0.1:9: refused",
            "https://a.example/?key=LIB-1&pageToken=abcdef123&design=2",
            r#"{"auth": {"type": "None"}, "token": null, "tokens": 12, "signature": "fn a()"}"#,
            "Invalid token: it has expired. Send a Bearer token.",
            "Password: how to reset yours",
            "Authorization: who may approve a trip.",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
