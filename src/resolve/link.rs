//! What a URL is worth to a reader.

use url::{Host, Url};

use crate::source::{Locality, is_a_tunnel, secret};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Public,
    Private(Privacy),
    Dead(Defect),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Privacy {
    Localhost,
    PrivateAddress,
    InternalName,
    Tunnel,
    /// It has a user part, with or without a password.
    Credentials,
    /// A parameter is a token or a signature.
    Token,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    Relative,
    NoScheme,
    OtherScheme,
    Markdown,
    Template,
    Base64,
    Malformed,
}

impl Defect {
    /// "is relative", to follow the URL's name.
    pub fn problem(self) -> &'static str {
        match self {
            Self::Relative => "is relative",
            Self::NoScheme => "has no scheme",
            Self::OtherScheme => "is not http(s)",
            Self::Markdown => "is Markdown",
            Self::Template => "holds an unfilled template",
            Self::Base64 => "is encoded as base64",
            Self::Malformed => "is not a web address",
        }
    }
}

impl Link {
    pub fn judge(text: &str) -> Self {
        let text = text.trim();
        if has_template(text) || text.contains("[object Object]") {
            return Self::Dead(Defect::Template);
        }
        let Some(url) = parse(text) else { return Self::Dead(defect(text)) };
        match url.host() {
            Some(Host::Domain(name)) if is_unset_host(name, &url) => Self::Dead(Defect::Malformed),
            _ if url.password().is_some() || !url.username().is_empty() => {
                Self::Private(Privacy::Credentials)
            }
            _ if text.contains('=') && secret::is_in_the_query(text) => {
                Self::Private(Privacy::Token)
            }
            _ => match Locality::of(&url) {
                Locality::ThisMachine => Self::Private(Privacy::Localhost),
                Locality::PrivateAddress => Self::Private(Privacy::PrivateAddress),
                Locality::InternalName => Self::Private(Privacy::InternalName),
                Locality::Public if is_a_tunnel(&url) => Self::Private(Privacy::Tunnel),
                Locality::Public => Self::Public,
            },
        }
    }
}

/// An absolute http(s) URL. The parser alone would also take `https:example.com`.
pub fn parse(text: &str) -> Option<Url> {
    let text = text.trim();
    let has_scheme = |scheme: &str| {
        text.split_at_checked(scheme.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(scheme) && !rest.starts_with('/')
        })
    };
    (has_scheme("https://") || has_scheme("http://")).then(|| Url::parse(text).ok())?
}

pub fn host(text: &str) -> Option<String> {
    parse(text)?.host_str().map(str::to_owned)
}

/// A base that was never set, or was put before an address that had its own.
fn is_unset_host(name: &str, url: &Url) -> bool {
    matches!(name, "undefined" | "null" | "none")
        || url.path().starts_with("//") && name.trim_end_matches('s').ends_with("http")
}

/// `{id}`, `${id}` or `{{ id }}`, but not the `{GUID}` of a SharePoint link.
fn has_template(text: &str) -> bool {
    text.split('{').skip(1).filter_map(|rest| rest.split_once('}')).any(|(inside, _)| {
        let name = inside.trim();
        let is_guid =
            name.len() >= 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        !is_guid
            && name.starts_with(|first: char| first.is_alphabetic() || "_$".contains(first))
            && name
                .chars()
                .all(|character| character.is_alphanumeric() || "_-.$[]'".contains(character))
    })
}

/// `http:` and `https` start like this in UTF-8, and `http` in UTF-16.
const HTTP_IN_BASE64: [&str; 3] = ["aHR0cD", "aHR0cH", "aAB0AHQAcA"];

fn defect(text: &str) -> Defect {
    let first_segment = text.split(['/', '?', '#']).next().unwrap_or_default();
    let (before_colon, after_colon) = first_segment.split_once(':').unwrap_or((first_segment, ""));
    let has_port = after_colon.parse::<u16>().is_ok();
    let is_scheme = first_segment.contains(':')
        && before_colon.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte));
    let is_host = before_colon.contains('.')
        && !text.starts_with('.')
        && (text.contains('/') || text.starts_with("www."));
    if HTTP_IN_BASE64.iter().any(|start| text.starts_with(start)) {
        Defect::Base64
    } else if text.starts_with('[') && text.contains("](") || text.starts_with("<http") {
        Defect::Markdown
    } else if ["http", "https"].iter().any(|scheme| before_colon.eq_ignore_ascii_case(scheme)) {
        Defect::Malformed
    } else if text.starts_with("//")
        || is_host
        || has_port && (before_colon == "localhost" || before_colon.contains('.'))
    {
        Defect::NoScheme
    } else if is_scheme {
        Defect::OtherScheme
    } else if text.contains('/') || text.starts_with(['?', '#']) {
        Defect::Relative
    } else {
        Defect::Malformed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judges_links() {
        for (text, expected) in [
            ("HTTPS://example.com/Shared Documents/é", Link::Public),
            (
                "https://example.com/Doc.aspx?sourcedoc={A1B2C3D4-0000-0000-0000-00000000000A}",
                Link::Public,
            ),
            ("https://example.com/?state={\"a\":1}", Link::Public),
            ("http://localhost:3000/a", Link::Private(Privacy::Localhost)),
            ("http://[::1]/a", Link::Private(Privacy::Localhost)),
            ("http://backend:3000/a", Link::Private(Privacy::InternalName)),
            ("http://notes.prod.svc.cluster.local/a", Link::Private(Privacy::InternalName)),
            ("https://internal.local.example.com/a", Link::Public),
            ("https://a1-3000.euw.devtunnels.ms/a", Link::Private(Privacy::Tunnel)),
            ("https://ngrok.com/docs", Link::Public),
            ("http://172.16.0.1/a", Link::Private(Privacy::PrivateAddress)),
            ("https://me:secret@example.com", Link::Private(Privacy::Credentials)),
            ("https://token@example.com", Link::Private(Privacy::Credentials)),
            ("https://example.com/a.pdf?sv=1&sig=abcdef123", Link::Private(Privacy::Token)),
            ("https://example.com/?pageToken=abcdef123&key=LIB-1&token=", Link::Public),
            ("/notes/1", Link::Dead(Defect::Relative)),
            ("example.com/notes/1", Link::Dead(Defect::NoScheme)),
            ("localhost:3000", Link::Dead(Defect::NoScheme)),
            ("mailto:a@example.com", Link::Dead(Defect::OtherScheme)),
            ("[Bees](https://example.com)", Link::Dead(Defect::Markdown)),
            ("https://example.com/{id}", Link::Dead(Defect::Template)),
            ("${{HOST}}/notes", Link::Dead(Defect::Template)),
            ("https://example.com/[object Object]", Link::Dead(Defect::Template)),
            ("https://https://example.com", Link::Dead(Defect::Malformed)),
            ("https://example.comhttps://example.com", Link::Dead(Defect::Malformed)),
            ("https://undefined/notes/1", Link::Dead(Defect::Malformed)),
            ("https://example.com/2026/https://example.org/undefined", Link::Public),
            ("https:example.com", Link::Dead(Defect::Malformed)),
            ("https:///notes/1", Link::Dead(Defect::Malformed)),
            ("comet_1024", Link::Dead(Defect::Malformed)),
        ] {
            assert_eq!(Link::judge(text), expected, "{text}");
        }
    }
}
