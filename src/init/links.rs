//! Patterns for the links that a run has seen.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use url::Url;

use crate::check::{Policy, Preview, Report, Verdict};
use crate::resolve::link;
use crate::source::{Locality, is_a_tunnel, secret};
use crate::suggest::names;

/// Past this, the links are of the open web, or the first part of their path is data.
const MOST_ALTERNATIVES: usize = 5;

/// Only the links of a proved function count, since a warning doubts the others.
pub fn patterns(report: &Report, policy: &Policy) -> Vec<String> {
    let proved = report.judgements.iter().filter(|it| it.verdict == Verdict::Proved);
    let proved: HashSet<_> =
        proved.map(|it| (it.facts.manifest_name(), it.facts.name.as_deref())).collect();
    let previews = report
        .responses()
        .filter(|it| proved.contains(&(it.manifest.as_deref(), it.function.as_deref())));
    patterns_of(links_in(previews).filter(is_for_everyone), policy)
}

/// A warning doubts these links, so only the author can say that they are right.
pub fn local_patterns(report: &Report, policy: &Policy) -> Vec<String> {
    let links = links_in(report.responses());
    patterns_of(links.filter(|link| !is_for_everyone(link)), policy)
}

fn links_in<'p>(previews: impl Iterator<Item = &'p Preview<'p>>) -> impl Iterator<Item = Url> {
    let citations = previews.flat_map(|preview| &preview.citations);
    citations.filter_map(|citation| link::parse(citation.clickable_url()?))
}

fn patterns_of(links: impl Iterator<Item = Url>, policy: &Policy) -> Vec<String> {
    let mut sections_by_origin: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for link in links {
        if !policy.links.matches(&link) {
            let section = link.path()[1..].split_once('/').map(|(first, _)| first);
            let section = section.filter(|it| !names::is_data(it) && secret::mask(it) == *it);
            sections_by_origin
                .entry(link.origin().ascii_serialization())
                .or_default()
                .insert(section.map(str::to_owned));
        }
    }
    if sections_by_origin.len() > MOST_ALTERNATIVES {
        return Vec::new();
    }
    let mut patterns = Vec::new();
    for (origin, sections) in sections_by_origin {
        if sections.contains(&None) || sections.len() > MOST_ALTERNATIVES {
            patterns.push(format!("{origin}/*"));
        } else {
            patterns
                .extend(sections.iter().flatten().map(|section| format!("{origin}/{section}/*")));
        }
    }
    patterns
}

fn is_for_everyone(link: &Url) -> bool {
    Locality::of(link) == Locality::Public && !is_a_tunnel(link)
}
