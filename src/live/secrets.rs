//! Keeps the values of headers out of what is shown or saved.

use std::cmp::Reverse;

use regex::bytes::{Captures, RegexBuilder};

use super::Header;

/// A shorter value would match ordinary words, and striking those would change the data.
const SHORTEST_SECRET: usize = 8;
const SHORTEST_CREDENTIAL: usize = 6;
const CREDENTIAL_WORDS: [&str; 6] = ["auth", "cookie", "key", "password", "secret", "token"];
const PUBLIC_HEADERS: [&str; 10] = [
    "accept",
    "accept-encoding",
    "accept-language",
    "cache-control",
    "content-type",
    "host",
    "mcp-protocol-version",
    "origin",
    "referer",
    "user-agent",
];
const EXCERPT_CHARACTERS: usize = 300;

/// Replaces each echo of a header's value with `***`, and leaves JSON valid.
pub fn strike_secrets(bytes: &[u8], headers: &[Header]) -> Vec<u8> {
    let mut secrets: Vec<_> = headers.iter().flat_map(secrets_of).collect();
    if secrets.is_empty() {
        return bytes.to_vec();
    }
    // The first alternative wins, and one secret may begin with another.
    secrets.sort_by_key(|secret| Reverse(secret.len()));
    let alternatives: Vec<_> = secrets.into_iter().map(spellings).collect();
    let pattern = RegexBuilder::new(&alternatives.join("|"))
        .unicode(false)
        .size_limit(usize::MAX)
        .build()
        .expect("every character of a secret is escaped");
    pattern.replace_all(bytes, |echo: &Captures| mask(&echo[0])).into_owned()
}

/// The start of what a server sent, on one line and fit for a message.
pub fn excerpt(bytes: &[u8], headers: &[Header]) -> String {
    // Cutting first could leave half a secret, which would no longer be found.
    let struck = strike_secrets(bytes, headers);
    let text = String::from_utf8_lossy(&struck);
    let mut characters =
        text.trim().chars().map(|character| if character.is_control() { ' ' } else { character });
    let mut start: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    if characters.next().is_some() {
        start.push('…');
    }
    start
}

fn secrets_of(header: &Header) -> Vec<&str> {
    let name = header.name();
    if PUBLIC_HEADERS.contains(&name) {
        return Vec::new();
    }
    let value = header.value.to_str().unwrap_or_default();
    let mut secrets = vec![value];
    if name == "cookie" {
        let cookies = value.split(';').filter_map(|cookie| cookie.split_once('='));
        secrets.extend(cookies.map(|(_, content)| content.trim()));
    } else if let Some((scheme, token)) = value.split_once(' ')
        && (name.ends_with("authorization") || scheme.eq_ignore_ascii_case("bearer"))
    {
        secrets.push(token.trim());
    }
    let is_credential = CREDENTIAL_WORDS.iter().any(|word| name.contains(word));
    let shortest = if is_credential { SHORTEST_CREDENTIAL } else { SHORTEST_SECRET };
    secrets.retain(|secret| secret.len() >= shortest);
    secrets
}

/// A pattern for the secret as it is, in a URL, and in JSON that may itself be in a JSON string.
fn spellings(secret: &str) -> String {
    let spell = |byte: u8| {
        if byte.is_ascii_alphanumeric() {
            char::from(byte).to_string()
        } else {
            format!(r"(?:\\*\x{byte:02x}|(?i:\\+u00{byte:02x}|%{byte:02x}))")
        }
    };
    secret.bytes().map(spell).collect()
}

/// Digits may stand in JSON as a number, where stars would not parse.
fn mask(echo: &[u8]) -> Vec<u8> {
    if echo.iter().all(u8::is_ascii_digit) { vec![b'9'; echo.len()] } else { b"***".to_vec() }
}

#[cfg(test)]
mod tests {
    use super::{excerpt, strike_secrets};

    fn struck(text: &str, header: &str) -> String {
        String::from_utf8(strike_secrets(text.as_bytes(), &[header.parse().unwrap()])).unwrap()
    }

    #[test]
    fn strikes_a_token_in_every_spelling() {
        let header = "Authorization: Bearer ab/cd+ef=";
        for echo in [
            "Bearer ab/cd+ef=",
            "ab/cd+ef=",
            r"ab\/cd\u002Bef=",
            r"ab\\\/cd\\u002bef\\u003d",
            "ab%2Fcd%2bef%3D",
        ] {
            assert_eq!(struck(&format!(r#"["{echo}"]"#), header), r#"["***"]"#, "{echo}");
        }
    }

    #[test]
    fn strikes_each_cookie() {
        assert_eq!(struck("en 0a1b2c3d", "Cookie: language=en; session=0a1b2c3d"), "en ***");
    }

    #[test]
    fn leaves_short_and_public_values() {
        let body = r#"{"count":1,"ok":true,"type":"application/json"}"#;
        for header in ["X-Version: 1", "X-Key: true", "X-Empty:", "Accept: application/json"] {
            assert_eq!(struck(body, header), body, "{header}");
        }
    }

    #[test]
    fn keeps_a_number_a_number() {
        assert_eq!(struck(r#"{"key":12345678}"#, "X-Key: 12345678"), r#"{"key":99999999}"#);
    }

    #[test]
    fn an_excerpt_does_not_cut_a_secret_in_two() {
        let padding = "x".repeat(294);
        let text = format!("{padding}\nopen-sesame and more");
        let headers = ["X-Key: open-sesame".parse().unwrap()];
        assert_eq!(excerpt(text.as_bytes(), &headers), format!("{padding} *** a…"));
    }
}
