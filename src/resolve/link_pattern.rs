//! What the config says that links look like, such as `https://*.example.com/kb/*`.

use std::collections::{HashMap, HashSet};

use aho_corasick::AhoCorasick;
use url::{Position, Url};
use wildmatch::WildMatchPattern;

use crate::source::secret;

/// A pattern whose only wildcard is `*`.
pub type Wildcard = WildMatchPattern<'*', '\0'>;

/// All patterns of a config. A link is tried only on those that have a piece of text in common with it.
#[derive(Clone, Default)]
pub struct LinkPatterns {
    /// Each group has the patterns that are found by one piece.
    groups: Vec<Vec<LinkPattern>>,
    pieces: Option<AhoCorasick>,
    exact_hosts: HashSet<String>,
    wild_hosts: Vec<Wildcard>,
}

impl LinkPatterns {
    pub fn new(patterns: Vec<LinkPattern>) -> Self {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for piece in patterns.iter().flat_map(LinkPattern::pieces) {
            *uses.entry(piece).or_default() += 1;
        }
        let hosts: HashSet<_> =
            patterns.iter().map(|it| it.host.pattern().to_lowercase()).collect();
        // A host of only `*` does not count as naming a host.
        let named = hosts.into_iter().filter(|host| host.contains(|letter| letter != '*'));
        let (wild_hosts, exact_hosts): (HashSet<_>, _) = named.partition(|host| host.contains('*'));
        let mut by_piece: HashMap<_, Vec<_>> = HashMap::new();
        for pattern in patterns {
            let rarest = pattern.pieces().min_by_key(|piece| uses[piece]);
            by_piece.entry(rarest.unwrap_or("://".to_owned())).or_default().push(pattern);
        }
        let (pieces, groups): (Vec<_>, Vec<_>) = by_piece.into_iter().unzip();
        Self {
            pieces: (!groups.is_empty()).then(|| AhoCorasick::new(pieces).ok()).flatten(),
            groups,
            exact_hosts,
            wild_hosts: wild_hosts.iter().map(|host| Wildcard::new(host)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// A mask in a recording hides a part that may well have matched.
    pub fn matches(&self, link: &Url) -> bool {
        let Some(pieces) = &self.pieces else { return false };
        let decoded = percent_encoding::percent_decode_str(link.as_str()).decode_utf8_lossy();
        let has_a_match = |spelling: &str| {
            let spelling = spelling.to_lowercase();
            let mut candidates =
                pieces.find_overlapping_iter(&spelling).flat_map(|it| &self.groups[it.pattern()]);
            candidates.any(|pattern| pattern.matches(link))
        };
        has_a_match(link.as_str())
            || has_a_match(&decoded)
            || secret::is_masked(&link[..Position::AfterPath])
    }

    /// The pattern that starts most like a link.
    pub fn nearest(&self, link: &str) -> Option<&str> {
        let shared_start =
            |pattern: &str| pattern.bytes().zip(link.bytes()).take_while(|(a, b)| a == b).count();
        let written = self.groups.iter().flatten().map(|pattern| pattern.written.as_str());
        written.max_by_key(|pattern| (shared_start(pattern), *pattern))
    }

    pub fn names_the_host_of(&self, link: &Url) -> bool {
        let host = host_and_port(link);
        self.exact_hosts.contains(host) || self.wild_hosts.iter().any(|it| it.matches(host))
    }
}

#[derive(Clone)]
pub struct LinkPattern {
    written: String,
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
            written: written.to_owned(),
            scheme: Wildcard::new_case_insensitive(scheme),
            host: Wildcard::new_case_insensitive(host),
            rest: Wildcard::new(if rest.is_empty() { "/" } else { rest }),
        })
    }

    fn matches(&self, link: &Url) -> bool {
        let rest = &link[Position::BeforePath..];
        let decoded = || percent_encoding::percent_decode_str(rest).decode_utf8_lossy();
        self.scheme.matches(link.scheme())
            && self.host.matches(host_and_port(link))
            && (self.rest.matches(rest) || self.rest.matches(&decoded()))
    }

    /// The texts between its wildcards, in lowercase. A link that matches has each of them.
    fn pieces(&self) -> impl Iterator<Item = String> + use<> {
        let joined = format!("{}*{}", self.host.pattern(), self.rest.pattern()).to_lowercase();
        let pieces: Vec<_> =
            joined.split('*').filter(|it| !it.is_empty()).map(str::to_owned).collect();
        pieces.into_iter()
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
        let written = ["https://*.example.com/kb/é?id=*", "https://*.example.com/notes/*"];
        let pattern = LinkPatterns::new(written.map(|it| LinkPattern::new(it).unwrap()).into());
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
