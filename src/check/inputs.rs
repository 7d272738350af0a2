//! All that a check needs besides the project's files.

use std::collections::HashMap;

use serde_json::Value;

use super::Policy;
use crate::capture::{self, CallName, Capture};
use crate::rules::Expectation;
use crate::source::{Origin, Span};

#[derive(Default)]
pub struct Inputs {
    pub policy: Policy,
    pub responses: Vec<Response>,
    /// The function that the responses belong to.
    pub function: Option<String>,
    /// A server's own list of its tools.
    pub tools: Option<Capture>,
    /// There is one if a server was called.
    pub visit: Option<Visit>,
}

pub struct Response {
    pub capture: capture::Response,
    pub provenance: Provenance,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Provenance {
    /// It was named on the command line, or piped in.
    Given,
    /// It lies in the responses folder, where its file name must be a function's.
    Recorded,
    /// The server answered this call. The arguments are the config's if the flag is set.
    Live { call: CallName, is_configured: bool },
    /// It was made from the schema of a function, and is only previewed.
    Sample { manifest: Option<String>, function: String },
}

impl Response {
    /// The call that it answers, where that is known.
    pub fn call(&self) -> Option<CallName> {
        match (&self.provenance, &self.capture.source().origin) {
            (Provenance::Live { call, .. }, _) => Some(call.clone()),
            (Provenance::Recorded, Origin::File(file)) => CallName::of_file(file),
            _ => None,
        }
    }
}

/// An entry of the config's `calls`.
#[derive(Clone)]
pub struct Call {
    pub name: CallName,
    pub arguments: Value,
    pub expectation: Option<Expectation>,
    pub span: Span,
}

/// What is known of a server that was called, besides its replies.
#[derive(Default)]
pub struct Visit {
    /// It holds the name of a manifest, and the index of the runtime that the server is.
    pub runtime: Option<(String, usize)>,
    /// Each tool that got no reply has the reason, with the `--call` that would get one.
    pub left_out: HashMap<String, String>,
    /// A tool was left out because it needs a text to search for.
    pub needs_a_query: bool,
}
