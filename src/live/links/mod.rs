//! `--check-links`: opens links as a reader's browser would, but with no credential and no cookie.

mod judgement;
mod site;
mod visit;

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use url::Url;

use super::lock;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote_all;
use crate::resolve::link::{self, Link, Privacy};
use crate::resolve::{LinkAnswer, LinkAnswers, LinkPatterns};
use crate::source::secret;
use judgement::Visits;
use site::{Network, Sites};
use visit::Visit;

/// Each site gets only a few of these requests at a time.
const THREADS: usize = 16;

pub struct OpenedLinks {
    pub answers: LinkAnswers,
    /// Links were tried, and no host could be reached.
    pub failure: Option<Failure>,
}

/// A private address is opened only if one of `patterns` names its host.
pub fn open_links(
    links: BTreeSet<String>,
    patterns: &LinkPatterns,
    timeout: Duration,
    show_progress: fn(&str),
) -> OpenedLinks {
    open_on(&Sites::new(patterns, timeout, Network::REAL), links, show_progress)
}

fn open_on(sites: &Sites, links: BTreeSet<String>, show_progress: fn(&str)) -> OpenedLinks {
    let addresses: Vec<_> = links.into_iter().map(|link| (address_of(&link), link)).collect();
    let to_open = addresses.iter().filter_map(|(address, _)| address.clone().ok()).collect();
    let mut visits = Visits::new(visit_all(sites, to_open, "opening link", show_progress), sites);
    visits.made_up =
        visit_all(sites, visits.made_up_addresses(), "trying made-up address", show_progress);
    show_progress("");

    let answer = |(address, link): (Result<Url, &str>, String)| match address {
        Ok(address) => {
            let answer = visits.answer(&link, &address);
            (link, answer)
        }
        Err(why) => (link, LinkAnswer::NotChecked(why.to_owned())),
    };
    let failure = visits.hosts_if_none_was_reached().map(|hosts| {
        Failure::new(format!(
            "--check-links could not reach {}: there is no network, or the host is misspelt or internal",
            quote_all(hosts, "or")
        ))
    });
    OpenedLinks { answers: addresses.into_iter().map(answer).collect(), failure }
}

/// What a browser asks the site for. The error says why the link is not opened.
fn address_of(link: &str) -> Result<Url, &'static str> {
    let has_a_secret =
        matches!(Link::judge(link), Link::Private(Privacy::Token | Privacy::Credentials));
    if has_a_secret || secret::mask(link) != link || secret::is_masked(link) {
        return Err("it has a token or a signature");
    }
    let mut address = link::parse(link).ok_or("it is not a web address")?;
    address.set_fragment(None);
    Ok(address)
}

fn visit_all(
    sites: &Sites,
    addresses: BTreeSet<Url>,
    activity: &str,
    show_progress: fn(&str),
) -> HashMap<Url, Visit> {
    let total = addresses.len();
    // The sites take turns, so that a slow one does not hold up the others.
    let mut turns: HashMap<String, usize> = HashMap::new();
    let mut queue = Vec::new();
    for address in addresses {
        let turn = turns.entry(site::name_of(&address)).or_default();
        queue.push((*turn, address));
        *turn += 1;
    }
    queue.sort();

    let (queue, visits) = (Mutex::new(queue.into_iter()), Mutex::new(HashMap::new()));
    let next = || lock(&queue).next();
    thread::scope(|scope| {
        for _ in 0..THREADS.min(total) {
            scope.spawn(|| {
                while let Some((_, address)) = next() {
                    let visit = Visit::of(&address, sites);
                    let mut visits = lock(&visits);
                    visits.insert(address, visit);
                    show_progress(&format!("{activity} {} of {total}", visits.len()));
                }
            });
        }
    });
    std::mem::take(&mut *lock(&visits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::resolve::LinkFault;

    const GONE: &str = "http://gone.example.com/1";
    const INSIDE: &str = "http://inside.example.com/1";

    /// The one name that resolves stands for a private address, so no request leaves the test.
    fn open(links: &[&str]) -> OpenedLinks {
        let look_up =
            |host: &str| (host == "inside.example.com").then(|| vec![[127, 0, 0, 1].into()]);
        let patterns = LinkPatterns::default();
        let sites = Sites::new(&patterns, Duration::ZERO, Network { look_up, variable: |_| None });
        open_on(&sites, links.iter().map(|link| link.to_string()).collect(), |_| {})
    }

    #[test]
    fn a_host_is_missing_only_beside_one_that_exists() {
        let alone = open(&[GONE]);
        assert!(
            matches!(&alone.answers[GONE], LinkAnswer::NotChecked(why) if why.contains("no network"))
        );
        assert!(alone.failure.unwrap().to_string().contains("could not reach `gone.example.com`"));

        let beside = open(&[GONE, INSIDE]);
        assert_eq!(beside.answers[GONE], LinkAnswer::Broken(LinkFault::NoSuchHost));
        assert!(beside.failure.is_none());
    }

    #[test]
    fn a_public_name_for_a_private_address_is_not_opened() {
        let opened = open(&[INSIDE]);
        assert!(
            matches!(&opened.answers[INSIDE], LinkAnswer::NotChecked(why) if why.contains("private"))
        );
        assert!(opened.failure.is_none());
    }
}
