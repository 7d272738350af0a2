//! Requests to an authorization server. They carry none of the user's headers.

use std::io::Read;
use std::time::Duration;

use serde::de::DeserializeOwned;
use ureq::http::header::ACCEPT;
use ureq::http::{HeaderMap, HeaderValue, Method, Response};
use url::Url;

use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::live::{Deadline, HttpRequest, HttpTransport, redirect_target};
use crate::source::{Locality, placeholder};

const LONGEST_REPLY: u64 = 1 << 20;
const MOST_REDIRECTS: usize = 3;

#[derive(Clone, Copy)]
pub struct Web {
    pub timeout: Duration,
}

impl Web {
    /// It follows no redirect, since the request may hold a code or a secret.
    pub fn send(self, request: &HttpRequest) -> Result<Response<Vec<u8>>, Failure> {
        Ok(self.send_for_a_target(request)?.0)
    }

    /// There is none if the address has no such document.
    pub fn document<T: DeserializeOwned>(self, url: &Url) -> Result<Option<T>, Failure> {
        let headers =
            HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json"))]);
        let mut request =
            HttpRequest { method: Method::GET, url: url.clone(), headers, body: None };
        for _ in 0..=MOST_REDIRECTS {
            match self.send_for_a_target(&request)? {
                (_, Some(target)) => request.url = target,
                (response, None) => {
                    return Ok(serde_json::from_slice(response.body())
                        .ok()
                        .filter(|_| response.status().is_success()));
                }
            }
        }
        Ok(None)
    }

    fn send_for_a_target(
        self,
        request: &HttpRequest,
    ) -> Result<(Response<Vec<u8>>, Option<Url>), Failure> {
        ensure_it_is_secure(&request.url)?;
        let (transport, deadline) =
            (HttpTransport::new(&request.url), Deadline::after(self.timeout));
        let response = transport.send(request, deadline)?;
        let target = redirect_target(&request.url, &response);
        let (head, body) = response.into_parts();
        let mut bytes = Vec::new();
        body.into_reader()
            .take(LONGEST_REPLY)
            .read_to_end(&mut bytes)
            .map_err(|error| transport.explain(error.into(), deadline))?;
        Ok((Response::from_parts(head, bytes), target))
    }
}

/// An address from a document, which may be relative to `base`.
pub fn endpoint(written: &str, base: &Url) -> Result<Url, Failure> {
    if placeholder::is_in(written) {
        return Err(Failure::new(format!(
            "the sign-in address {} holds a placeholder; fill it in with --env",
            quote(written)
        )));
    }
    let mut url = base.join(written).map_err(|_| {
        Failure::new(format!("the sign-in address {} is not valid", quote(written)))
    })?;
    url.set_fragment(None);
    // The user part of the server's address is a credential for the server alone.
    url.set_username("").and(url.set_password(None)).ok();
    ensure_it_is_secure(&url)?;
    Ok(url)
}

pub fn ensure_it_is_secure(url: &Url) -> Result<(), Failure> {
    let is_on_loopback = url.scheme() == "http" && Locality::of(url) == Locality::ThisMachine;
    if url.scheme() == "https" || is_on_loopback {
        return Ok(());
    }
    let place = format!("{}://{}", url.scheme(), url.host_str().unwrap_or_default());
    Err(Failure::new(format!(
        "a sign-in needs HTTPS, except on this machine, and would use {}",
        quote(place)
    )))
}
