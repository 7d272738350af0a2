//! Single requests, sent politely: each address once, a few at a time for each site, and none after a 429.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, ToSocketAddrs};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use ureq::http::header::{ACCEPT, CONTENT_TYPE};
use ureq::http::{HeaderMap, HeaderValue, Method};
use url::{Host, Origin, Position, Url};

use crate::live::deadline::Deadline;
use crate::live::http::{HttpRequest, HttpResponse, HttpTransport, proxy, redirect_target};
use crate::live::{CallError, lock};
use crate::resolve::LinkPatterns;
use crate::source::Locality;

const AT_A_TIME: usize = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const PAUSE_BEFORE_THE_SECOND_TRY: Duration = Duration::from_millis(100);

/// What came of asking for one address.
#[derive(Clone)]
pub enum Outcome {
    Redirect(Url),
    /// A status from 500 has come twice.
    Answer {
        status: u16,
        content: Content,
    },
    /// The connection was refused, or nothing came, twice.
    Silence,
    NoSuchHost,
    /// It holds why, in words that follow "since".
    Unknown(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Page,
    Json,
    Picture,
}

#[derive(Clone, Copy)]
pub struct Network {
    pub look_up: fn(&str) -> Option<Vec<IpAddr>>,
    pub variable: fn(&str) -> Option<String>,
}

impl Network {
    pub const REAL: Self = Self {
        look_up: |host| Some((host, 0).to_socket_addrs().ok()?.map(|it| it.ip()).collect()),
        variable: |name| std::env::var(name).ok(),
    };
}

pub struct Sites<'p> {
    patterns: &'p LinkPatterns,
    timeout: Duration,
    network: Network,
    outcomes: Memo<Url, Outcome>,
    addresses: Memo<String, Option<Vec<IpAddr>>>,
    transports: Memo<Origin, Arc<HttpTransport>>,
    states: Mutex<HashMap<String, SiteState>>,
    request_has_ended: Condvar,
}

#[derive(Default)]
struct SiteState {
    open_requests: usize,
    timeouts_in_a_row: usize,
    has_answered: bool,
    asks_for_fewer_requests: bool,
}

/// The host and any port of its own. `www.example.com` is the same site as `example.com`.
pub fn name_of(address: &Url) -> String {
    address[Position::BeforeHost..Position::AfterPort].trim_start_matches("www.").to_owned()
}

impl<'p> Sites<'p> {
    pub fn new(patterns: &'p LinkPatterns, timeout: Duration, network: Network) -> Self {
        Self {
            patterns,
            timeout: timeout.min(LONGEST_WAIT),
            network,
            outcomes: Memo::new(),
            addresses: Memo::new(),
            transports: Memo::new(),
            states: Mutex::default(),
            request_has_ended: Condvar::new(),
        }
    }

    pub fn ask_for(&self, address: &Url) -> Outcome {
        self.outcomes.get(address.clone(), || {
            self.obstacle(address).unwrap_or_else(|| self.in_its_turn(address))
        })
    }

    pub fn has_answered(&self, address: &Url) -> bool {
        lock(&self.states).get(&name_of(address)).is_some_and(|state| state.has_answered)
    }

    /// Without a network no name resolves, so a missing host means something only beside one that exists.
    pub fn has_found_a_host(&self) -> bool {
        lock(&self.addresses.0).values().any(|found| matches!(found.get(), Some(Some(_))))
    }

    /// A public name may stand for a private address, so it is looked up first.
    fn obstacle(&self, address: &Url) -> Option<Outcome> {
        let mut is_public = Locality::of(address) == Locality::Public;
        if is_public && let Some(Host::Domain(host)) = address.host() {
            let look_up = || (self.network.look_up)(host);
            match self.addresses.get(host.to_owned(), || look_up().or_else(look_up)) {
                Some(found) => {
                    is_public = found
                        .iter()
                        .all(|it| Locality::of_address(it.to_canonical()) == Locality::Public)
                }
                // Behind a proxy, only the proxy may be able to look up a name.
                None if proxy::address_for(address, self.network.variable).is_some() => {}
                None => return Some(Outcome::NoSuchHost),
            }
        }
        let may_be_opened = is_public || self.patterns.names_the_host_of(address);
        (!may_be_opened).then(|| {
            Outcome::Unknown(format!(
                "{} is a private address that the config's `links` does not name",
                name_of(address)
            ))
        })
    }

    fn in_its_turn(&self, address: &Url) -> Outcome {
        let site = name_of(address);
        let is_full = |states: &mut HashMap<_, SiteState>| {
            states.entry(site.clone()).or_default().open_requests == AT_A_TIME
        };
        let mut states = self
            .request_has_ended
            .wait_while(lock(&self.states), is_full)
            .unwrap_or_else(PoisonError::into_inner);
        states.entry(site.clone()).or_default().open_requests += 1;
        drop(states);

        let mut outcome = self.try_once(address, &site);
        if matches!(outcome, Outcome::Silence | Outcome::Answer { status: 500.., .. }) {
            thread::sleep(PAUSE_BEFORE_THE_SECOND_TRY);
            outcome = self.try_once(address, &site);
        }
        self.with_state(&site, |state| state.open_requests -= 1);
        self.request_has_ended.notify_all();
        outcome
    }

    fn try_once(&self, address: &Url, site: &str) -> Outcome {
        if let Some(why) = self.with_state(site, |state| state.reason_to_stop()) {
            return Outcome::Unknown(why.to_owned());
        }
        // Many sites answer HEAD with a wrong status, so this is a GET whose body is left unread.
        let headers =
            HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("text/html,*/*;q=0.8"))]);
        let request =
            HttpRequest { method: Method::GET, url: address.clone(), headers, body: None };
        let transport =
            self.transports.get(address.origin(), || Arc::new(HttpTransport::new(address)));
        let deadline = Deadline::after(self.timeout);
        let response = transport.send(&request, deadline);
        self.with_state(site, |state| match response {
            Ok(response) => {
                (state.has_answered, state.timeouts_in_a_row) = (true, 0);
                state.asks_for_fewer_requests |= response.status() == 429;
                outcome_of(address, &response)
            }
            Err(
                error @ (CallError::UntrustedCertificate { .. } | CallError::CannotSend { .. }),
            ) => Outcome::Unknown(error.to_string()),
            Err(_) => {
                state.timeouts_in_a_row += usize::from(deadline.remaining().is_err());
                Outcome::Silence
            }
        })
    }

    fn with_state<T>(&self, site: &str, action: impl FnOnce(&mut SiteState) -> T) -> T {
        action(lock(&self.states).entry(site.to_owned()).or_default())
    }
}

impl SiteState {
    fn reason_to_stop(&self) -> Option<&'static str> {
        if self.asks_for_fewer_requests {
            Some("its site asks for fewer requests (HTTP 429)")
        } else if self.timeouts_in_a_row > AT_A_TIME {
            // The first requests have all been tried twice by now, and more would only cost time.
            Some(DOES_NOT_ANSWER)
        } else {
            None
        }
    }
}

pub const DOES_NOT_ANSWER: &str = "its host does not answer";

fn outcome_of(address: &Url, response: &HttpResponse) -> Outcome {
    if let Some(target) = redirect_target(address, response) {
        return Outcome::Redirect(target);
    }
    let content_type =
        response.headers().get(CONTENT_TYPE).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let media_type = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let content = if media_type.ends_with("json") {
        Content::Json
    } else if media_type.starts_with("image/") {
        Content::Picture
    } else {
        Content::Page
    };
    Outcome::Answer { status: response.status().as_u16(), content }
}

/// Each value is worked out once. A thread that asks for it meanwhile waits.
struct Memo<Key, Value>(Mutex<HashMap<Key, Arc<OnceLock<Value>>>>);

impl<Key: Eq + Hash, Value: Clone> Memo<Key, Value> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, key: Key, work_out: impl FnOnce() -> Value) -> Value {
        let cell = lock(&self.0).entry(key).or_default().clone();
        cell.get_or_init(work_out).clone()
    }
}
