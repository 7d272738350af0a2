//! The credentials of a client, which are masked as the user's own are.

use super::wire::RequestHead;
use crate::source::secret;

/// Each is a header or a parameter of the query.
#[derive(Clone, PartialEq, Eq)]
pub struct Credentials(Vec<(String, String)>);

impl Credentials {
    /// A tunnel adds headers with hosts and ids that links may hold too, so only a name makes a credential.
    pub fn of(head: &RequestHead, api_key: Option<&str>) -> Self {
        let headers = head.headers.0.iter().map(|(name, value)| {
            (name.to_lowercase(), String::from_utf8_lossy(value).into_owned())
        });
        let query = head.target.split_once('?').map_or("", |(_, query)| query);
        let is_one = |name: &str| {
            secret::is_a_credential(name)
                || name.ends_with("-assertion")
                || api_key.is_some_and(|key| key.eq_ignore_ascii_case(name))
        };
        Self(
            headers
                .chain(url::form_urlencoded::parse(query.as_bytes()).into_owned())
                .filter(|(name, _)| is_one(name))
                .collect(),
        )
    }

    pub fn note(&self) {
        self.0.iter().for_each(|(_, value)| secret::note_header("authorization", value));
    }
}
