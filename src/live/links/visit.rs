//! One address, followed through its redirects.

use url::Url;

use super::site::{Outcome, Sites};
use crate::resolve::link;
use crate::suggest::addresses::is_named_a_sign_in;

const MOST_REDIRECTS: usize = 20;

pub struct Visit {
    /// The address at which it ended.
    pub end: Url,
    pub ending: Ending,
}

pub enum Ending {
    /// It is never a redirect.
    Outcome(Outcome),
    SignIn,
    Loop,
}

impl Visit {
    pub fn of(start: &Url, sites: &Sites) -> Self {
        let mut end = start.clone();
        for _ in 0..=MOST_REDIRECTS {
            let mut target = match sites.ask_for(&end) {
                Outcome::Redirect(target) => target,
                outcome => return Self { end, ending: Ending::Outcome(outcome) },
            };
            if is_a_sign_in(&target, start) {
                return Self { end: target, ending: Ending::SignIn };
            }
            let has_a_user = !target.username().is_empty() || target.password().is_some();
            if has_a_user || link::parse(target.as_str()).is_none() {
                let why = "it redirects to an address that is not opened".to_owned();
                return Self { end, ending: Ending::Outcome(Outcome::Unknown(why)) };
            }
            target.set_fragment(None);
            end = target;
        }
        Self { end, ending: Ending::Loop }
    }
}

fn is_a_sign_in(target: &Url, start: &Url) -> bool {
    let has = |name: &str| target.query_pairs().any(|(key, _)| key == name);
    let is_oauth = has("client_id") && (has("redirect_uri") || has("response_type"));
    let is_saml_or_ws_federation = has("SAMLRequest") || has("wtrealm");
    let keeps_the_way_back = target.path() != start.path()
        && start.path() != "/"
        && target.query_pairs().any(|(_, value)| value.contains(start.path()));
    // A name is the only sign where one link leads to a plain `/login`. It makes the check only more careful.
    let is_named_so = is_named_a_sign_in(target.path()) && !is_named_a_sign_in(start.path());
    is_oauth || is_saml_or_ws_federation || keeps_the_way_back || is_named_so
}
