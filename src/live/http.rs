//! HTTP within one origin, with the user's headers and a deadline.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use ureq::http::header::{CONTENT_TYPE, LOCATION};
use ureq::http::{self, HeaderMap, Method, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, AsSendBody, Body, Error, Proxy, Timeout};
use url::{Host, Url};

use super::deadline::Deadline;
use super::secrets::excerpt;
use super::{Answer, CallError, Header, MOST_REPLY_BYTES};

const MOST_REDIRECTS: usize = 10;
/// With a limit of its own, an unreachable server is not taken for a slow call.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Node and uvicorn close an idle connection after five seconds, and a request sent just then
/// would be lost.
const LONGEST_IDLE: Duration = Duration::from_secs(2);

pub type HttpResponse = http::Response<Body>;

pub struct HttpRequest {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Vec<u8>>,
}

pub struct HttpClient {
    agent: Agent,
    origin: String,
    headers: Vec<Header>,
}

impl HttpClient {
    pub fn new(url: &Url, headers: &[Header]) -> Self {
        #[expect(deprecated, reason = "ring has no post-quantum keys, but cross-compiles easily")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        // To a proxy, a loopback address would mean its own machine.
        let proxy = if is_loopback(url) { None } else { Proxy::try_from_env() };
        let config = Agent::config_builder()
            .user_agent(concat!("citecheck/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .proxy(proxy)
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .max_idle_age(LONGEST_IDLE);
        Self {
            agent: config.build().into(),
            origin: url.origin().ascii_serialization(),
            headers: headers.to_vec(),
        }
    }

    /// Returns once the head has come. The deadline also holds for reading the body.
    pub fn send(
        &self,
        mut request: HttpRequest,
        deadline: Deadline,
    ) -> Result<HttpResponse, CallError> {
        if !matches!(request.url.scheme(), "http" | "https") {
            let cause = "it must start with http:// or https://".into();
            return Err(CallError::NoConnection { origin: "that address".into(), cause });
        }
        for _ in 0..=MOST_REDIRECTS {
            let response = match &request.body {
                Some(body) => self.send_once(&request, body.as_slice(), deadline),
                None => self.send_once(&request, (), deadline),
            }?;
            if response.status() == StatusCode::UNAUTHORIZED {
                return Err(CallError::Unauthorized);
            }
            let Some(target) = redirect_target(&request.url, &response) else {
                return Ok(response);
            };
            if target.origin() != request.url.origin() {
                let origin = target.origin().ascii_serialization();
                return Err(CallError::ForeignRedirect { origin: self.quote(&origin) });
            }
            request.redirect(target, response.status());
        }
        Err(CallError::EndlessRedirects)
    }

    pub fn read_whole(
        &self,
        response: HttpResponse,
        deadline: Deadline,
    ) -> Result<Answer, CallError> {
        let status = Some(response.status().as_u16());
        let mut body = Vec::new();
        let read = limited_body(response).read_to_end(&mut body);
        read.map_err(|error| self.explain(error.into(), deadline))?;
        Ok(Answer { status, body })
    }

    pub fn explain(&self, error: Error, deadline: Deadline) -> CallError {
        let origin = self.origin.clone();
        let cause = match (&error, tls_error(&error)) {
            (_, Some(rustls::Error::InvalidCertificate(reason))) => {
                let cause = self.quote(&reason.to_string());
                return CallError::UntrustedCertificate { origin, cause };
            }
            (_, Some(reason)) => format!("TLS failed: {reason}"),
            (Error::Io(reason), _) => reason.to_string(),
            _ => error.to_string(),
        };
        let cause = self.quote(&cause);
        match error {
            Error::Timeout(Timeout::Global) => deadline.missed(),
            Error::BodyExceedsLimit(_) => CallError::TooLarge,
            Error::Http(_) => CallError::CannotSend { cause },
            Error::Io(reason) if is_disconnection(&reason) => CallError::Interrupted { cause },
            Error::Protocol(_) | Error::LargeResponseHeader(..) | Error::BodyStalled => {
                CallError::Interrupted { cause }
            }
            _ => CallError::NoConnection { origin, cause },
        }
    }

    fn send_once(
        &self,
        request: &HttpRequest,
        body: impl AsSendBody,
        deadline: Deadline,
    ) -> Result<HttpResponse, CallError> {
        let builder = http::Request::builder().method(&request.method).uri(request.url.as_str());
        let mut prepared =
            builder.body(body).map_err(|error| self.explain(error.into(), deadline))?;
        *prepared.headers_mut() = request.headers.clone();
        // The user's headers replace ours, and may repeat a name.
        let given: HeaderMap =
            self.headers.iter().map(|header| (header.name.clone(), header.value.clone())).collect();
        prepared.headers_mut().extend(given);
        let timed =
            self.agent.configure_request(prepared).timeout_global(Some(deadline.remaining()?));
        self.agent.run(timed.build()).map_err(|error| self.explain(error, deadline))
    }

    fn quote(&self, text: &str) -> String {
        excerpt(text.as_bytes(), &self.headers)
    }
}

impl HttpRequest {
    /// Changes the method where the Fetch standard does, so that nothing is created twice.
    fn redirect(&mut self, target: Url, status: StatusCode) {
        self.url = target;
        let becomes_get = match status {
            StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND => self.method == Method::POST,
            StatusCode::SEE_OTHER => self.method != Method::HEAD,
            _ => false,
        };
        if becomes_get {
            self.method = Method::GET;
            self.body = None;
            self.headers.remove(CONTENT_TYPE);
        }
    }
}

pub fn limited_body(response: HttpResponse) -> impl Read {
    // ureq refuses a body that reaches its limit, but ours allows one of just that size.
    response.into_body().into_with_config().limit(MOST_REPLY_BYTES as u64 + 1).reader()
}

fn redirect_target(from: &Url, response: &HttpResponse) -> Option<Url> {
    if !matches!(response.status().as_u16(), 301..=303 | 307 | 308) {
        return None;
    }
    from.join(response.headers().get(LOCATION)?.to_str().ok()?).ok()
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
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
