//! What the visits say of each link. An answer counts only if it tells something.

use std::collections::{BTreeSet, HashMap};

use url::Url;

use super::site::{self, Content, DOES_NOT_ANSWER, Outcome, Sites};
use super::visit::{Ending, Visit};
use crate::resolve::{LinkAnswer, LinkFault};
use crate::source::Locality;

/// The name tells the owner of a site, who finds it in the log, what it was for.
const MADE_UP_NAME: &str = "citecheck-no-such-page";

pub struct Visits<'s> {
    sites: &'s Sites<'s>,
    real: HashMap<Url, Visit>,
    /// How many links have ended at each address.
    arrivals: HashMap<Url, usize>,
    pub made_up: HashMap<Url, Visit>,
}

impl<'s> Visits<'s> {
    pub fn new(real: HashMap<Url, Visit>, sites: &'s Sites) -> Self {
        let mut arrivals = HashMap::new();
        for visit in real.values() {
            *arrivals.entry(visit.end.clone()).or_default() += 1;
        }
        Self { sites, real, arrivals, made_up: HashMap::new() }
    }

    /// There is one for each folder in which a link has led to a page.
    pub fn made_up_addresses(&self) -> BTreeSet<Url> {
        let pages =
            self.real.keys().filter(|address| self.first_answer(address) == LinkAnswer::Page);
        pages.map(made_up_beside).collect()
    }

    pub fn answer(&self, link: &str, address: &Url) -> LinkAnswer {
        let answer = self.first_answer(address);
        if answer != LinkAnswer::Page {
            return answer;
        }
        if link.contains("#/") || link.contains("#!") {
            return not_checked("a script chooses its page, by the text after `#`");
        }
        let made_up = &self.made_up[&made_up_beside(address)];
        // A site may send a made-up address to one page for all that is missing.
        let is_answered_alike =
            made_up.end.path().contains(MADE_UP_NAME) || made_up.end == self.real[address].end;
        match &made_up.ending {
            Ending::Outcome(Outcome::Answer { status: 200..300, content: Content::Page })
                if is_answered_alike =>
            {
                not_checked("its site answers any address")
            }
            Ending::Outcome(
                Outcome::Answer { status: 429, .. } | Outcome::Silence | Outcome::Unknown(_),
            ) if is_answered_alike => {
                not_checked("its site did not say whether it answers any address")
            }
            _ => LinkAnswer::Page,
        }
    }

    /// The first arm that applies decides, as in the manual's table.
    fn first_answer(&self, address: &Url) -> LinkAnswer {
        let Visit { end, ending } = &self.real[address];
        let outcome = match ending {
            Ending::Outcome(outcome) => outcome,
            Ending::Loop => return LinkAnswer::Broken(LinkFault::Loop),
            Ending::SignIn => return not_checked("it leads to a sign-in"),
        };
        let is_redirected = end != address;
        let has_left_its_site = site::name_of(end) != site::name_of(address);
        match outcome {
            Outcome::Answer { status: status @ (404 | 410 | 500..), .. } => {
                LinkAnswer::Broken(LinkFault::Status(*status))
            }
            Outcome::Unknown(why) => not_checked(why),
            _ if has_left_its_site => not_checked("it redirects to another host"),
            _ if is_a_home_page(end) && !is_a_home_page(address) => {
                LinkAnswer::Broken(LinkFault::HomePage)
            }
            Outcome::NoSuchHost if self.sites.has_found_a_host() => {
                LinkAnswer::Broken(LinkFault::NoSuchHost)
            }
            Outcome::NoSuchHost => {
                not_checked("no host name could be found, so there may be no network")
            }
            Outcome::Silence if self.is_within_reach(end) => LinkAnswer::Broken(LinkFault::Silence),
            Outcome::Silence | Outcome::Redirect(_) => not_checked(DOES_NOT_ANSWER),
            Outcome::Answer { status: status @ (..200 | 300..), .. } => {
                not_checked(&format!("it answers HTTP {status}"))
            }
            _ if is_redirected && self.arrivals[end] > 1 => {
                not_checked("it redirects to where another link also leads")
            }
            Outcome::Answer { content: Content::Json, .. } => LinkAnswer::Json,
            Outcome::Answer { content: Content::Picture, .. } => LinkAnswer::Picture,
            Outcome::Answer { content: Content::Page, .. } => LinkAnswer::Page,
        }
    }

    /// CI may not reach an intranet, so silence tells something only from a host that it does reach.
    fn is_within_reach(&self, address: &Url) -> bool {
        Locality::of(address) == Locality::ThisMachine || self.sites.has_answered(address)
    }

    pub fn hosts_if_none_was_reached(&self) -> Option<BTreeSet<String>> {
        let mut unreached = BTreeSet::new();
        for (address, visit) in &self.real {
            if self.sites.has_answered(address)
                || matches!(self.first_answer(address), LinkAnswer::Broken(_))
            {
                return None;
            }
            if matches!(visit.ending, Ending::Outcome(Outcome::NoSuchHost | Outcome::Silence)) {
                unreached.insert(site::name_of(address));
            }
        }
        (!unreached.is_empty()).then_some(unreached)
    }
}

fn not_checked(why: &str) -> LinkAnswer {
    LinkAnswer::NotChecked(why.to_owned())
}

fn is_a_home_page(address: &Url) -> bool {
    matches!(address.path(), "/" | "/index.html" | "/index.php")
        && address.query().is_none_or(str::is_empty)
}

/// Both `/kb/12` and `/kb/12/` lie in the folder `/kb`.
fn made_up_beside(address: &Url) -> Url {
    let mut made_up = address.clone();
    let (folder, _) = address.path().trim_end_matches('/').rsplit_once('/').unwrap_or_default();
    made_up.set_path(&format!("{folder}/{MADE_UP_NAME}"));
    made_up.set_query(None);
    made_up
}
