//! How citecheck treats a server over HTTP: it sends the user's headers, and stays in one origin.

pub mod proxy;
mod socket;
mod transport;

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use ureq::http::header::{CONTENT_TYPE, LOCATION, RETRY_AFTER};
use ureq::http::{HeaderMap, Method, StatusCode};
use url::Url;

pub use socket::Socket;
pub use transport::{HttpRequest, HttpResponse, HttpTransport, LONGEST_IDLE};

use super::deadline::Deadline;
use super::error::excerpt;
use super::{Answer, Authorizer, CallError, Challenge, Header, MOST_REPLY_BYTES, Reaction};
use crate::source::secret;

const MOST_REDIRECTS: usize = 10;

#[derive(Clone)]
pub struct HttpServer {
    pub url: Url,
    pub headers: Vec<Header>,
    pub authorizer: Option<Arc<dyn Authorizer>>,
}

impl HttpServer {
    pub fn new(url: Url, headers: Vec<Header>) -> Self {
        Self { url, headers, authorizer: None }
    }
}

pub struct HttpClient {
    transport: HttpTransport,
    headers: HeaderMap,
    authorizer: Option<Arc<dyn Authorizer>>,
}

impl HttpClient {
    pub fn new(HttpServer { url, headers, authorizer }: &HttpServer) -> Self {
        secret::note_address(url);
        let headers = headers.iter().map(|header| (header.name.clone(), header.value.clone()));
        Self {
            transport: HttpTransport::new(url),
            headers: headers.collect(),
            authorizer: authorizer.clone(),
        }
    }

    /// Returns once the head has come. The deadline also holds for reading the body.
    pub fn send(
        &self,
        mut request: HttpRequest,
        deadline: Deadline,
    ) -> Result<HttpResponse, CallError> {
        // The user's headers replace ours, and may repeat a name.
        request.headers.extend(self.headers.clone());
        for _ in 0..=MOST_REDIRECTS {
            let response = self.send_with_a_token(&mut request, deadline)?;
            if let Some(pause) = asked_pause(&response) {
                return Err(CallError::Busy { status: response.status().as_u16(), pause });
            }
            let Some(target) = redirect_target(&request.url, &response) else {
                return Ok(response);
            };
            if target.origin() != request.url.origin() {
                let origin = excerpt(target.origin().ascii_serialization().as_bytes());
                return Err(CallError::ForeignRedirect { origin });
            }
            redirect(&mut request, target, response.status());
        }
        Err(CallError::EndlessRedirects)
    }

    fn send_with_a_token(
        &self,
        request: &mut HttpRequest,
        deadline: Deadline,
    ) -> Result<HttpResponse, CallError> {
        let Some(authorizer) = &self.authorizer else {
            return self.transport.send(request, deadline);
        };
        let mut may_renew = true;
        loop {
            if let Some(header) = authorizer.header()? {
                request.headers.insert(header.name, header.value);
            }
            let response = self.transport.send(request, deadline)?;
            let Some(challenge) = Challenge::of(&response) else { return Ok(response) };
            match authorizer.after_refusal(&challenge, may_renew)? {
                Reaction::SendAgain if may_renew => may_renew = false,
                _ => return Ok(response),
            }
        }
    }

    pub fn read_whole(
        &self,
        response: HttpResponse,
        deadline: Deadline,
    ) -> Result<Answer, CallError> {
        let status = Some(response.status().as_u16());
        let mut body = Vec::new();
        // The limit is on the unpacked body, since gzip can make much of little.
        let read = response
            .into_body()
            .into_reader()
            .take(MOST_REPLY_BYTES as u64 + 1)
            .read_to_end(&mut body);
        read.map_err(|error| self.explain(error, deadline))?;
        if body.len() > MOST_REPLY_BYTES {
            Err(CallError::TooLarge)
        } else {
            Ok(Answer { status, body })
        }
    }

    /// Whether anything answers at an address. The request changes nothing, and has no credential.
    pub fn is_answered(&self, url: &Url, deadline: Deadline) -> bool {
        let (method, headers) = (Method::OPTIONS, HeaderMap::new());
        self.transport
            .send(&HttpRequest { method, url: url.clone(), headers, body: None }, deadline)
            .is_ok()
    }

    /// Says why a body could not be read.
    pub fn explain(&self, error: io::Error, deadline: Deadline) -> CallError {
        self.transport.explain(error.into(), deadline)
    }
}

/// `Retry-After` holds a number of seconds, or a date.
fn asked_pause(response: &HttpResponse) -> Option<Duration> {
    let is_busy = matches!(response.status().as_u16(), 429 | 503);
    let value = response.headers().get(RETRY_AFTER).filter(|_| is_busy)?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = chrono::DateTime::parse_from_rfc2822(value).ok()?;
    Some(date.signed_duration_since(chrono::Utc::now()).to_std().unwrap_or_default())
}

pub fn redirect_target(from: &Url, response: &HttpResponse) -> Option<Url> {
    if !matches!(response.status().as_u16(), 301..=303 | 307 | 308) {
        return None;
    }
    from.join(response.headers().get(LOCATION)?.to_str().ok()?).ok()
}

/// Changes the method where the Fetch standard does, so that nothing is created twice.
fn redirect(request: &mut HttpRequest, target: Url, status: StatusCode) {
    request.url = target;
    let becomes_get = match status {
        StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND => request.method == Method::POST,
        StatusCode::SEE_OTHER => request.method != Method::HEAD,
        _ => false,
    };
    if becomes_get {
        request.method = Method::GET;
        request.body = None;
        request.headers.remove(CONTENT_TYPE);
    }
}
