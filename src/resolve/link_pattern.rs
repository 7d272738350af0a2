//! What the config says that links look like, such as `https://*.example.com/kb/*`.

use url::{Position, Url};
use wildmatch::WildMatchPattern;

/// A pattern whose only wildcard is `*`.
pub type Wildcard = WildMatchPattern<'*', '\0'>;

#[derive(Clone)]
pub struct LinkPattern {
    scheme: Wildcard,
    /// It is matched apart from the rest, so that a `*` in it stays within the host.
    host: Wildcard,
    rest: Wildcard,
}

impl LinkPattern {
    /// None unless the pattern starts with a scheme.
    pub fn new(written: &str) -> Option<Self> {
        let (scheme, address) = written.split_once("://")?;
        let (host, rest) = address.split_at(address.find('/').unwrap_or(address.len()));
        Some(Self {
            scheme: Wildcard::new_case_insensitive(scheme),
            host: Wildcard::new_case_insensitive(host),
            rest: Wildcard::new(if rest.is_empty() { "/" } else { rest }),
        })
    }

    pub fn matches(&self, link: &Url) -> bool {
        let rest = &link[Position::BeforePath..];
        let decoded = || percent_encoding::percent_decode_str(rest).decode_utf8_lossy();
        self.scheme.matches(link.scheme())
            && self.host.matches(host_and_port(link))
            && (self.rest.matches(rest) || self.rest.matches(&decoded()))
    }

    /// A host pattern of only `*` does not count as naming a host.
    pub fn names_the_host_of(&self, link: &Url) -> bool {
        self.host.matches(host_and_port(link)) && !self.host.matches("")
    }
}

fn host_and_port(link: &Url) -> &str {
    &link[Position::BeforeHost..Position::AfterPort]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_in_the_host_stays_within_the_host() {
        let pattern = LinkPattern::new("https://*.example.com/kb/é?id=*").unwrap();
        for (link, is_a_match) in [
            ("https://Help.example.com/kb/é?id=1/2", true),
            ("https://other.example/a.example.com/kb/é?id=1", false),
            ("https://a.example.com@other.example/kb/é?id=1", false),
            ("https://a.example.com:8443/kb/é?id=1", false),
            ("http://a.example.com/kb/é?id=1", false),
            ("https://a.example.com/kb/éxid=1", false),
        ] {
            assert_eq!(pattern.matches(&link.parse().unwrap()), is_a_match, "{link}");
        }
    }
}
