//! The app manifest's `validDomains`.

use wildmatch::WildMatch;

use crate::json::Node;
use crate::source::{Span, placeholder};

pub struct Domains<'a> {
    app: Node<'a>,
    /// The flag says that a placeholder is part of the pattern.
    patterns: Vec<(WildMatch, bool)>,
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
        let patterns = entries.map(|entry| {
            let filled = placeholder::fill(entry, |_| "*").to_lowercase();
            let host = filled.rsplit("://").next().and_then(|rest| rest.split(['/', ':']).next());
            (WildMatch::new(host.unwrap_or_default()), placeholder::is_in(entry))
        });
        Self { app, patterns: patterns.collect() }
    }

    pub fn listing(&self, host: &str) -> Listing {
        let matching = self.patterns.iter().filter(|(pattern, _)| pattern.matches(host));
        let listings = matching
            .map(|(_, is_unknown)| if *is_unknown { Listing::Unknown } else { Listing::Listed });
        listings.max().unwrap_or(Listing::NotListed)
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
    }
}
