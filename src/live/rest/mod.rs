//! Calls to the operations of a REST API.

mod operation;
mod style;
#[cfg(test)]
mod tests;

use std::time::Duration;

use serde_json::Value;
use url::Url;

pub use operation::{Operation, RequestBody};
pub use style::{Location, Parameter, Style};

use super::deadline::Deadline;
use super::http::HttpClient;
use super::{Answer, CallError, HttpServer};

pub struct RestClient {
    http: HttpClient,
    pub base: Url,
    timeout: Duration,
}

impl RestClient {
    /// Opens no connection yet. The timeout holds for each call.
    pub fn new(server: &HttpServer, timeout: Duration) -> Self {
        Self { http: HttpClient::new(server), base: server.url.clone(), timeout }
    }

    /// Whether the server answers anything within this time.
    pub fn is_free(&self, patience: Duration) -> bool {
        self.http.is_answered(&self.base, Deadline::after(patience))
    }

    /// The arguments are one flat object, with parameters and body properties side by side.
    pub fn call(&self, operation: &Operation, arguments: &Value) -> Result<Answer, CallError> {
        let deadline = Deadline::after(self.timeout);
        let response = self.http.send(operation.request(&self.base, arguments)?, deadline)?;
        self.http.read_whole(response, deadline)
    }
}
