//! The Streamable HTTP transport: each message is a POST, and its reply is JSON or events.

use std::io::Read;
use std::sync::Mutex;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde_json::Value;
use ureq::http::header::{ACCEPT, CONTENT_TYPE};
use ureq::http::{HeaderMap, HeaderValue, Method, StatusCode};
use url::Url;

use super::message::{self, Incoming};
use super::transport::{Outgoing, STATELESS, Transport};
use crate::capture::EventReader;
use crate::live::deadline::Deadline;
use crate::live::http::{HttpClient, HttpRequest, HttpResponse};
use crate::live::{Answer, CallError, HttpServer, MOST_REPLY_BYTES, lock};

const SESSION: &str = "mcp-session-id";
const REVISION: &str = "mcp-protocol-version";
const EVENT_STREAM: &str = "text/event-stream";
const USUAL_RETRY: Duration = Duration::from_millis(250);
const SHORTEST_RETRY: Duration = Duration::from_millis(10);

pub struct Streamable {
    http: HttpClient,
    url: Url,
    /// The session and the revision, which each request repeats.
    standing_headers: Mutex<HeaderMap>,
}

impl Transport for Streamable {
    fn request(
        &self,
        id: u64,
        message: &Outgoing,
        deadline: Deadline,
    ) -> Result<Answer, CallError> {
        let headers = self.headers_for(message);
        let has_session = headers.contains_key(SESSION);
        let response = self.post(&message.to_json(Some(id)), headers, deadline)?;
        if has_session && response.status() == StatusCode::NOT_FOUND {
            return Err(CallError::SessionEnded);
        }
        if message.method == "initialize" {
            let mut standing = lock(&self.standing_headers);
            match response.headers().get(SESSION) {
                Some(session) => standing.insert(SESSION, session.clone()),
                None => standing.remove(SESSION),
            };
        }
        if is_event_stream(&response) {
            return self.follow_events(id, response, deadline);
        }
        let answer = self.http.read_whole(response, deadline)?;
        // The examples of the TypeScript SDK answer a session that they have lost with 400.
        let names_the_session =
            || String::from_utf8_lossy(&answer.body).to_lowercase().contains("session id");
        if has_session && answer.status == Some(400) && names_the_session() {
            return Err(CallError::SessionEnded);
        }
        Ok(answer)
    }

    /// The status is ignored, because a server that refuses this may still serve its tools.
    fn notify(&self, message: &Outgoing, deadline: Deadline) -> Result<(), CallError> {
        self.post(&message.to_json(None), self.headers_for(message), deadline).map(drop)
    }
}

impl Streamable {
    pub fn new(server: &HttpServer) -> Self {
        Self {
            http: HttpClient::new(server),
            url: server.url.clone(),
            standing_headers: Mutex::default(),
        }
    }

    fn headers_for(&self, message: &Outgoing) -> HeaderMap {
        let Some(revision) = message.revision else { return HeaderMap::new() };
        let mut standing = lock(&self.standing_headers);
        standing.insert(REVISION, HeaderValue::from_static(revision));
        let mut headers = standing.clone();
        headers.extend(message.mirrored.clone());
        headers
    }

    /// Reads up to the reply and no further, because a server need not close the stream.
    fn follow_events(
        &self,
        id: u64,
        mut response: HttpResponse,
        deadline: Deadline,
    ) -> Result<Answer, CallError> {
        let mut reader = EventReader::default();
        loop {
            let interruption = match self.read_events(id, response, &mut reader, deadline) {
                Err(interruption @ CallError::Interrupted { .. }) => interruption,
                outcome => return outcome,
            };
            reader = reader.resumed();
            response = self.resume(&reader, deadline)?.ok_or(interruption)?;
        }
    }

    fn read_events(
        &self,
        id: u64,
        response: HttpResponse,
        reader: &mut EventReader,
        deadline: Deadline,
    ) -> Result<Answer, CallError> {
        let status = Some(response.status().as_u16());
        let mut body = response.into_body().into_reader();
        let (mut stream, mut has_ended, mut stray) = (Vec::new(), false, None);
        let mut piece = [0; 16 << 10];
        loop {
            let Some(data) = reader.next_data(&stream, has_ended) else {
                if has_ended {
                    break;
                }
                let length =
                    body.read(&mut piece).map_err(|error| self.http.explain(error, deadline))?;
                stream.extend_from_slice(&piece[..length]);
                if stream.len() > MOST_REPLY_BYTES {
                    return Err(CallError::TooLarge);
                }
                has_ended = length == 0;
                continue;
            };

            // A last event may lack its blank line, but one that is not whole JSON was cut off.
            if has_ended && serde_json::from_slice::<IgnoredAny>(&data).is_err() {
                break;
            }
            for bytes in message::unbatch(&data) {
                match message::classify(bytes) {
                    Incoming::Reply { id: other } if other.is_none_or(|other| other == id) => {
                        return Ok(Answer { status, body: bytes.to_vec() });
                    }
                    Incoming::Request { response } => {
                        let headers = lock(&self.standing_headers).clone();
                        self.post(&response, headers, deadline)?;
                    }
                    Incoming::Stray if stray.is_none() => stray = Some(data.clone()),
                    _ => {}
                }
            }
        }
        match stray {
            // Nothing else will come, so this is what the server takes for a reply.
            Some(body) if reader.last_id.is_empty() => Ok(Answer { status, body }),
            _ => Err(CallError::Interrupted { cause: "its events ended without a result".into() }),
        }
    }

    /// Asks for the events that the reader has missed. There are none if the server cannot replay them.
    fn resume(
        &self,
        reader: &EventReader,
        deadline: Deadline,
    ) -> Result<Option<HttpResponse>, CallError> {
        let mut headers = lock(&self.standing_headers).clone();
        let is_stateless = headers.get(REVISION).is_some_and(|revision| revision == STATELESS);
        if is_stateless || reader.last_id.is_empty() {
            return Ok(None);
        }
        let Ok(last_id) = HeaderValue::from_bytes(&reader.last_id) else { return Ok(None) };
        headers.insert("last-event-id", last_id);
        headers.insert(ACCEPT, HeaderValue::from_static(EVENT_STREAM));
        deadline.pause(reader.retry.unwrap_or(USUAL_RETRY).max(SHORTEST_RETRY))?;
        let request =
            HttpRequest { method: Method::GET, url: self.url.clone(), headers, body: None };
        Ok(Some(self.http.send(request, deadline)?).filter(is_event_stream))
    }

    fn post(
        &self,
        message: &Value,
        mut headers: HeaderMap,
        deadline: Deadline,
    ) -> Result<HttpResponse, CallError> {
        headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        let body = Some(message.to_string().into_bytes());
        let request = HttpRequest { method: Method::POST, url: self.url.clone(), headers, body };
        self.http.send(request, deadline)
    }
}

impl Drop for Streamable {
    fn drop(&mut self) {
        let headers = lock(&self.standing_headers).clone();
        if headers.contains_key(SESSION) {
            let url = self.url.clone();
            let request = HttpRequest { method: Method::DELETE, url, headers, body: None };
            self.http.send(request, Deadline::for_courtesy()).ok();
        }
    }
}

fn is_event_stream(response: &HttpResponse) -> bool {
    let media_type = response.body().mime_type().unwrap_or_default();
    response.status().is_success() && media_type.trim().eq_ignore_ascii_case(EVENT_STREAM)
}
