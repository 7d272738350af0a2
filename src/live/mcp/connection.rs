//! A channel after its handshake, which starts a new session when the server ends one.

use std::sync::Mutex;

use serde_json::Value;
use ureq::http::HeaderMap;

use super::channel::{Channel, compose};
use super::handshake::{self, Agreement};
use crate::live::deadline::Deadline;
use crate::live::{Answer, CallError, Endpoint, lock};

pub struct Connection {
    pub channel: Channel,
    pub agreement: Agreement,
    /// Calls that lose the same session tell by this count that only one need renew it.
    renewals: Mutex<usize>,
}

impl Connection {
    pub fn open(endpoint: &Endpoint, deadline: Deadline) -> Result<Self, CallError> {
        let channel = Channel::open(endpoint)?;
        let agreement = handshake::negotiate(&channel, deadline)?;
        Ok(Self { channel, agreement, renewals: Mutex::new(0) })
    }

    pub fn request(
        &self,
        method: &str,
        parameters: &Value,
        deadline: Deadline,
    ) -> Result<Answer, CallError> {
        self.request_with_headers(method, parameters, HeaderMap::new(), deadline)
    }

    pub fn request_with_headers(
        &self,
        method: &str,
        parameters: &Value,
        headers: HeaderMap,
        deadline: Deadline,
    ) -> Result<Answer, CallError> {
        let mut message = compose(method, parameters, self.agreement.revision);
        message.mirrored.extend(headers);
        let renewals_before = *lock(&self.renewals);
        match self.channel.request(&message, deadline) {
            // The server has not run the request, so it is safe to send it again.
            Err(CallError::SessionEnded) => {
                self.renew_session(renewals_before, deadline)?;
                self.channel.request(&message, deadline)
            }
            outcome => outcome,
        }
    }

    fn renew_session(&self, renewals_before: usize, deadline: Deadline) -> Result<(), CallError> {
        let mut renewals = lock(&self.renewals);
        if *renewals == renewals_before {
            handshake::initialize(&self.channel, deadline)?;
            *renewals += 1;
        }
        Ok(())
    }
}
