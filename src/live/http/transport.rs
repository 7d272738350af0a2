//! One HTTP request and its response. It adds no credential, and follows no redirect.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::{self, HeaderMap, Method};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, AsSendBody, Body, Error, Proxy, Timeout};
use url::Url;

use crate::live::CallError;
use crate::live::deadline::Deadline;
use crate::live::error::excerpt;

/// With a limit of its own, an unreachable server is not taken for a slow call.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Node and uvicorn close an idle connection after five seconds, and a request sent just then
/// would be lost.
pub const LONGEST_IDLE: Duration = Duration::from_secs(2);

pub type HttpResponse = http::Response<Body>;

pub struct HttpRequest {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Vec<u8>>,
}

pub struct HttpTransport {
    agent: Agent,
    origin: String,
    has_a_wrong_proxy: bool,
}

impl HttpTransport {
    pub fn new(url: &Url) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(tls_provider());
        let proxy = super::proxy::address_for(url, |name| std::env::var(name).ok())
            .map(|address| Proxy::new(&address));
        let has_a_wrong_proxy = proxy.as_ref().is_some_and(Result::is_err);
        let config = Agent::config_builder()
            .user_agent(concat!("citecheck/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .proxy(proxy.and_then(Result::ok))
            .http_status_as_error(false)
            .allow_non_standard_methods(true)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .max_idle_age(LONGEST_IDLE);
        Self {
            agent: config.build().into(),
            has_a_wrong_proxy,
            origin: url.origin().ascii_serialization(),
        }
    }

    /// Returns once the head has come. The deadline also holds for reading the body.
    pub fn send(
        &self,
        request: &HttpRequest,
        deadline: Deadline,
    ) -> Result<HttpResponse, CallError> {
        if self.has_a_wrong_proxy {
            let cause = "the proxy variable does not hold the address of a proxy".to_owned();
            return Err(CallError::NoConnection { origin: self.origin.clone(), cause });
        }
        match &request.body {
            Some(body) => self.run(request, body.as_slice(), deadline),
            None => self.run(request, (), deadline),
        }
    }

    pub fn explain(&self, error: Error, deadline: Deadline) -> CallError {
        let origin = self.origin.clone();
        let cause = match (&error, tls_error(&error)) {
            (_, Some(rustls::Error::InvalidCertificate(reason))) => {
                let cause = excerpt(reason.to_string().as_bytes());
                return CallError::UntrustedCertificate { origin, cause };
            }
            (_, Some(reason)) => format!("TLS failed: {reason}"),
            (Error::Io(reason), _) => reason.to_string(),
            _ => error.to_string(),
        };
        let cause = excerpt(cause.as_bytes());
        match error {
            Error::Timeout(Timeout::Global) => deadline.missed(),

            Error::Http(_) => CallError::CannotSend { cause },
            Error::Io(reason) if reason.kind() == io::ErrorKind::ConnectionRefused => {
                CallError::ConnectionRefused { origin }
            }
            Error::Io(reason) if is_disconnection(&reason) => CallError::Interrupted { cause },
            Error::Protocol(_)
            | Error::Decompress(..)
            | Error::LargeResponseHeader(..)
            | Error::BodyStalled => CallError::Interrupted { cause },
            _ => CallError::NoConnection { origin, cause },
        }
    }

    fn run(
        &self,
        request: &HttpRequest,
        body: impl AsSendBody,
        deadline: Deadline,
    ) -> Result<HttpResponse, CallError> {
        let builder = http::Request::builder().method(&request.method).uri(request.url.as_str());
        let mut prepared =
            builder.body(body).map_err(|error| self.explain(error.into(), deadline))?;
        *prepared.headers_mut() = request.headers.clone();

        let timed =
            self.agent.configure_request(prepared).timeout_global(Some(deadline.remaining()?));
        self.agent.run(timed.build()).map_err(|error| self.explain(error, deadline))
    }
}

#[expect(deprecated, reason = "ring has no post-quantum keys, but cross-compiles easily")]
pub(super) fn tls_provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn tls_error(error: &Error) -> Option<&rustls::Error> {
    match error {
        Error::Rustls(reason) => Some(reason),
        Error::Io(reason) => reason.get_ref()?.downcast_ref(),
        _ => None,
    }
}

fn is_disconnection(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}
