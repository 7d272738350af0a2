//! All that a check needs besides the project's files.

use std::collections::HashMap;
use std::rc::Rc;

use super::{CallRecord, Diagnostic, Policy, Server, ToolPlace};
use crate::approved::Approvals;
use crate::capture::{self, CallName};
use crate::resolve::LinkAnswers;
use crate::source::Origin;

#[derive(Default)]
pub struct Inputs {
    pub policy: Policy,
    pub approvals: Rc<Approvals>,
    pub responses: Vec<Response>,
    /// The function that the responses belong to.
    pub function: Option<String>,
    pub servers: Vec<Server>,
    /// A server that the run was to call has failed.
    pub has_a_failed_server: bool,
    pub link_answers: LinkAnswers,
    pub scope: Scope,
    /// Samples were asked for, whether or not any could be made.
    pub has_samples: bool,
}

/// The part of the project that a report is about.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Everything,
    /// The functions that have a response.
    Answered,
    Function(String),
    /// It holds the name of a manifest.
    Plugin(String),
}

/// The functions whose fixes would do harm, each by its manifest and its name, with the reason.
#[derive(Default)]
pub struct FixDoubts(pub HashMap<(String, String), String>);

impl FixDoubts {
    pub fn reason_against(&self, diagnostic: &Diagnostic) -> Option<&str> {
        self.0.get(&diagnostic.function_to_fix()?).map(String::as_str)
    }
}

impl Inputs {
    pub fn is_live(&self) -> bool {
        self.servers.iter().any(Server::is_called)
    }
}

pub struct Response {
    pub capture: capture::Response,
    pub provenance: Provenance,
}

#[derive(Clone)]
pub enum Provenance {
    /// It was named on the command line, or piped in.
    Given,
    /// It lies in the responses folder, where its file name must be a function's.
    Recorded,
    /// A server answered this call.
    Live(CallRecord),
    /// It was made from the schema of a function, and is only previewed.
    Sample { place: ToolPlace, function: String },
}

impl Response {
    pub fn is_recorded(&self) -> bool {
        matches!(self.provenance, Provenance::Recorded)
    }

    pub fn is_a_sample(&self) -> bool {
        matches!(self.provenance, Provenance::Sample { .. })
    }

    pub fn record(&self) -> Option<&CallRecord> {
        match &self.provenance {
            Provenance::Live(record) => Some(record),
            _ => None,
        }
    }

    /// The call that it answers, where that is known.
    pub fn call_name(&self) -> Option<CallName> {
        match (&self.provenance, &self.capture.source().origin) {
            (Provenance::Live(call), _) => Some(call.name.clone()),
            (Provenance::Recorded | Provenance::Given, Origin::File(file)) => {
                CallName::of_file(file)
            }
            _ => None,
        }
    }
}
