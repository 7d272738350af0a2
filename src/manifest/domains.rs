//! The app manifest's `validDomains`.

use url::Host;
use wildmatch::WildMatch;

use crate::json::Node;
use crate::source::{Span, placeholder};

pub struct Domains<'a> {
    app: Node<'a>,
    patterns: Vec<Pattern>,
}

enum Pattern {
    /// A `*` in it is exactly one whole segment.
    Written(String),
    /// A `*` in it is a placeholder, which may be any text.
    WithPlaceholder(WildMatch),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listing {
    NotListed,
    /// A placeholder may turn out to be the host.
    Unknown,
    Listed,
}

impl<'a> Domains<'a> {
    pub fn read(app: Node<'a>) -> Self {
        // A string in place of the list can only be a placeholder.
        let entries =
            app.elements_of("validDomains").chain(app.get("validDomains")).filter_map(Node::as_str);
        Self { app, patterns: entries.map(Pattern::read).collect() }
    }

    pub fn listing(&self, host: &str) -> Listing {
        let listings = self.patterns.iter().map(|pattern| pattern.listing(host));
        listings.max().unwrap_or(Listing::NotListed)
    }

    /// An entry that would cover `host`, if its `*` stood for any text or for none.
    pub fn near_miss(&self, host: &str) -> Option<&str> {
        self.patterns.iter().find_map(|pattern| {
            let Pattern::Written(entry) = pattern else { return None };
            let is_near =
                entry.strip_prefix("*.") == Some(host) || WildMatch::new(entry).matches(host);
            is_near.then_some(entry.as_str())
        })
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn has_a_placeholder(&self) -> bool {
        self.patterns.iter().any(|pattern| matches!(pattern, Pattern::WithPlaceholder(_)))
    }

    /// Equal for the plugins of one app.
    pub fn identity(&self) -> usize {
        self.app.identity()
    }

    pub fn file_name(&self) -> &str {
        &self.app.document.source().name
    }

    pub fn span(&self) -> Option<Span> {
        self.app.get("validDomains").map(Node::key_span)
    }
}

impl Pattern {
    fn read(entry: &str) -> Self {
        let filled = placeholder::fill(entry.trim(), |_| "*").to_lowercase();
        let host = filled.rsplit("://").next().and_then(|rest| rest.split(['/', ':']).next());
        let host = host.unwrap_or_default();
        if placeholder::is_in(entry) {
            return Self::WithPlaceholder(WildMatch::new(host));
        }
        // The host of a URL comes in Punycode.
        Self::Written(Host::parse(host).map_or_else(|_| host.to_owned(), |host| host.to_string()))
    }

    fn listing(&self, host: &str) -> Listing {
        match self {
            Self::Written(entry) if covers(entry, host) => Listing::Listed,
            Self::WithPlaceholder(pattern) if pattern.matches(host) => Listing::Unknown,
            _ => Listing::NotListed,
        }
    }
}

fn covers(entry: &str, host: &str) -> bool {
    let (wanted, given) = (entry.split('.'), host.trim_end_matches('.').split('.'));
    wanted.clone().count() == given.clone().count()
        && wanted.zip(given).all(|(wanted, given)| wanted == "*" || wanted == given)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::Document;

    #[test]
    fn wildcards_and_placeholders() {
        let app = Document::of(
            r#"{"validDomains": ["*.Example.com", "localhost:3000", "${{APP}}.example.net"]}"#,
        );
        let domains = Domains::read(app.root());
        assert_eq!(domains.listing("img.example.com"), Listing::Listed);
        assert_eq!(domains.listing("localhost"), Listing::Listed);
        assert_eq!(domains.listing("example.com"), Listing::NotListed);
        assert_eq!(domains.listing("shop.example.net"), Listing::Unknown);
        assert_eq!(domains.listing("eu.shop.example.net"), Listing::Unknown);
    }

    #[test]
    fn a_wildcard_is_one_whole_segment() {
        for (entry, host, expected) in [
            ("*.example.com", "a.b.example.com", Listing::NotListed),
            ("*.*.example.com", "a.b.example.com", Listing::Listed),
            ("*.*.example.com", "b.example.com", Listing::NotListed),
            ("cdn.*.example.com", "cdn.eu.example.com", Listing::Listed),
            ("cdn*.example.com", "cdn1.example.com", Listing::NotListed),
            ("*", "example.com", Listing::NotListed),
            ("*.bücher.example", "img.xn--bcher-kva.example", Listing::Listed),
        ] {
            let app = Document::of(&format!(r#"{{"validDomains": ["{entry}"]}}"#));
            assert_eq!(Domains::read(app.root()).listing(host), expected, "{entry}");
        }
    }
}
