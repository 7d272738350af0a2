//! How the HTTP client gets a token, and what it asks when a server refuses one.

use ureq::http::header::WWW_AUTHENTICATE;

use super::http::HttpResponse;
use super::{CallError, Header};

pub trait Authorizer: Send + Sync {
    /// The `Authorization` header for the next request.
    fn header(&self) -> Result<Option<Header>, CallError>;

    /// The error says what the server wants. `may_renew` is false after a new token was refused too.
    fn after_refusal(&self, challenge: &Challenge, may_renew: bool) -> Result<Reaction, CallError>;
}

pub enum Reaction {
    /// There is a new token. The server has not run the request, so it is safe to send again.
    SendAgain,
    /// The refusal is not about the sign-in, and is the call's answer.
    KeepTheAnswer,
}

/// A 401 or 403, with its `WWW-Authenticate`.
#[derive(Clone)]
pub struct Challenge {
    pub status: u16,
    pub text: String,
}

impl Challenge {
    pub fn of(response: &HttpResponse) -> Option<Self> {
        let status = response.status().as_u16();
        let values = response.headers().get_all(WWW_AUTHENTICATE).iter();
        let values: Vec<_> =
            values.map(|value| String::from_utf8_lossy(value.as_bytes())).collect();
        matches!(status, 401 | 403).then(|| Self { status, text: values.join(", ") })
    }

    /// Some servers leave out the commas between parameters, so a strict parser would refuse them.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        let mut rest = self.text.as_str();
        while let Some((before, after)) = rest.split_once('=') {
            let (value, tail) = match after.trim_start().strip_prefix('"') {
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => after.trim_start().split_once([' ', ',']).unwrap_or((after, "")),
            };
            if before.trim_end().rsplit([' ', ',']).next()?.eq_ignore_ascii_case(name) {
                return Some(value);
            }
            rest = tail;
        }
        None
    }

    pub fn has_scheme(&self, scheme: &str) -> bool {
        self.text.split(',').any(|part| {
            part.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(scheme))
        })
    }

    pub fn lacks_a_scope(&self) -> bool {
        self.parameter("error") == Some("insufficient_scope")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_found_with_or_without_commas_and_quotes() {
        let text = r#"Basic realm="a, scope=b", Bearer error=invalid_token resource_metadata="https://example.com/m?a=b", Scope="read write""#;
        let challenge = Challenge { status: 401, text: text.to_owned() };
        let found = ["error", "resource_metadata", "scope", "metadata"]
            .map(|name| challenge.parameter(name));
        assert_eq!(
            found,
            [Some("invalid_token"), Some("https://example.com/m?a=b"), Some("read write"), None]
        );
        assert!(challenge.has_scheme("bearer") && !challenge.has_scheme("negotiate"));
    }
}
