//! `--check-links`: opens links as a reader's browser would, but with no credential and no cookie.

use std::collections::HashSet;
use std::net::{IpAddr, ToSocketAddrs};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use ureq::http::header::{ACCEPT, CONTENT_TYPE};
use ureq::http::{HeaderMap, HeaderValue, Method};
use url::{Host, Url};

use super::deadline::Deadline;
use super::http::{HttpRequest, HttpResponse, HttpTransport, proxy, redirect_target};
use super::lock;
use crate::resolve::link::{self, Link, Privacy};
use crate::resolve::{LinkAnswer, LinkAnswers, LinkPatterns};
use crate::source::{Locality, secret};
use crate::suggest::names;

const AT_A_TIME: usize = 4;
const MOST_REDIRECTS: usize = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const SIGN_IN_WORDS: &str = "login logon signin authorize authenticate sso saml oauth adfs";

pub struct LinkOpener<'p> {
    /// A private address is opened only if one of these names its host.
    patterns: &'p LinkPatterns,
    timeout: Duration,
    look_up: fn(&str) -> Option<Vec<IpAddr>>,
    variable: fn(&str) -> Option<String>,
    /// Without a network no name resolves, so a missing host means something only beside one that exists.
    has_found_a_host: AtomicBool,
    /// These hosts have answered 429, and get no further request.
    busy_hosts: Mutex<HashSet<String>>,
}

impl<'p> LinkOpener<'p> {
    pub fn new(patterns: &'p LinkPatterns, timeout: Duration) -> Self {
        Self {
            patterns,
            timeout: timeout.min(LONGEST_WAIT),
            look_up: |host| Some((host, 0).to_socket_addrs().ok()?.map(|it| it.ip()).collect()),
            variable: |name| std::env::var(name).ok(),
            has_found_a_host: AtomicBool::new(false),
            busy_hosts: Mutex::default(),
        }
    }

    pub fn open_all(&self, links: Vec<String>) -> LinkAnswers {
        let (waiting, answers) = (Mutex::new(links.into_iter()), Mutex::new(LinkAnswers::new()));
        let next = || lock(&waiting).next();
        thread::scope(|scope| {
            for _ in 0..AT_A_TIME {
                scope.spawn(|| {
                    while let Some(link) = next() {
                        let answer = self.open(&link).unwrap_or_else(LinkAnswer::NotChecked);
                        lock(&answers).insert(link, answer);
                    }
                });
            }
        });

        let mut answers = std::mem::take(&mut *lock(&answers));
        if !self.has_found_a_host.load(Ordering::Relaxed) {
            for answer in answers.values_mut().filter(|answer| **answer == LinkAnswer::NoSuchHost) {
                *answer = LinkAnswer::NotChecked(
                    "no host name could be found, so there may be no network".to_owned(),
                );
            }
        }
        answers
    }

    /// The error says why the link is not checked.
    fn open(&self, link: &str) -> Result<LinkAnswer, String> {
        let has_a_secret =
            matches!(Link::judge(link), Link::Private(Privacy::Token | Privacy::Credentials));
        if has_a_secret || secret::mask(link) != link {
            return Err("it has a token or a signature".to_owned());
        }
        let mut url = link::parse(link).ok_or("it is not a web address")?;
        let deadline = Deadline::after(self.timeout);
        for _ in 0..=MOST_REDIRECTS {
            if !self.has_a_host_to_open(&url)? {
                return Ok(LinkAnswer::NoSuchHost);
            }
            let response = get(&url, deadline)?;
            let Some(target) = redirect_target(&url, &response) else {
                return self.answer(&url, &response);
            };
            if is_a_sign_in(&target) {
                return Err("it leads to a sign-in".to_owned());
            }
            url = link::parse(target.as_str())
                .filter(|it| it.username().is_empty() && it.password().is_none())
                .ok_or("it redirects to an address that is not opened")?;
        }
        Err("its redirects do not end".to_owned())
    }

    /// False if the host does not exist. A public name may stand for a private address, so it is looked up first.
    fn has_a_host_to_open(&self, url: &Url) -> Result<bool, String> {
        let host = url.host_str().unwrap_or_default();
        if lock(&self.busy_hosts).contains(host) {
            return Err("its site asks for fewer requests (HTTP 429)".to_owned());
        }
        let is_named = self.patterns.names_the_host_of(url);
        let private = || {
            Err(format!("{host} is a private address, and the config's `links` does not name it"))
        };
        if Locality::of(url) != Locality::Public {
            return if is_named { Ok(true) } else { private() };
        }
        if !matches!(url.host(), Some(Host::Domain(_))) {
            return Ok(true);
        }

        let Some(addresses) = (self.look_up)(host) else {
            // Behind a proxy, only the proxy may be able to look up a name.
            return Ok(proxy::address_for(url, self.variable).is_some());
        };
        self.has_found_a_host.store(true, Ordering::Relaxed);
        let is_public =
            addresses.iter().all(|it| Locality::of_address(it.to_canonical()) == Locality::Public);
        if is_public || is_named { Ok(true) } else { private() }
    }

    fn answer(&self, url: &Url, response: &HttpResponse) -> Result<LinkAnswer, String> {
        let content_type = response
            .headers()
            .get(CONTENT_TYPE)
            .and_then(|it| it.to_str().ok())
            .unwrap_or_default();
        let media_type =
            content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        match response.status().as_u16() {
            200..300 if media_type.ends_with("json") => Ok(LinkAnswer::Json),
            200..300 if media_type.starts_with("image/") => Ok(LinkAnswer::Picture),
            200..300 => Ok(LinkAnswer::Page),
            status @ (404 | 410) => Ok(LinkAnswer::Gone(status)),
            status => {
                if status == 429 {
                    lock(&self.busy_hosts).extend(url.host_str().map(str::to_owned));
                }
                Err(format!("it answers HTTP {status}"))
            }
        }
    }
}

/// Many sites answer HEAD with a wrong status, so this is a GET whose body is left unread.
fn get(url: &Url, deadline: Deadline) -> Result<HttpResponse, String> {
    let headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("text/html,*/*;q=0.8"))]);
    let mut url = url.clone();
    url.set_fragment(None);
    let transport = HttpTransport::new(&url);
    transport
        .send(&HttpRequest { method: Method::GET, url, headers, body: None }, deadline)
        .map_err(|error| error.to_string())
}

fn is_a_sign_in(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().split('.').next().unwrap_or_default();
    let mut parts = url.path().split(['/', '.']).chain([host]);
    parts.any(|part| names::is_among(&names::words(part).concat(), SIGN_IN_WORDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The one name that resolves stands for a private address, so no request leaves the test.
    fn answers(links: &[&str]) -> Vec<LinkAnswer> {
        let look_up =
            |host: &str| (host == "inside.example.com").then(|| vec![[127, 0, 0, 1].into()]);
        let patterns = LinkPatterns::default();
        let opener =
            LinkOpener { look_up, variable: |_| None, ..LinkOpener::new(&patterns, LONGEST_WAIT) };
        let answers = opener.open_all(links.iter().map(|link| link.to_string()).collect());
        links.iter().map(|link| answers[*link].clone()).collect()
    }

    #[test]
    fn a_host_is_missing_only_beside_one_that_exists() {
        let gone = "http://gone.example.com/1";

        assert!(
            matches!(&answers(&[gone])[0], LinkAnswer::NotChecked(why) if why.contains("no network"))
        );
        assert_eq!(answers(&[gone, "http://inside.example.com/1"])[0], LinkAnswer::NoSuchHost);
    }

    #[test]
    fn a_public_name_for_a_private_address_is_not_opened() {
        assert!(
            matches!(&answers(&["http://inside.example.com/1"])[0], LinkAnswer::NotChecked(why) if why.contains("private"))
        );
    }
}
