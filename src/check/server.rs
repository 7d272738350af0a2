//! What is known of a server: its tools, and the calls that citecheck made or left out.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;

use super::NextStep;
use crate::capture::{CallName, Capture};
use crate::diagnostic::wording::quote_all;
use crate::source::{Refusal, Source, path};

pub struct Server {
    pub origin: ServerOrigin,
    /// An API has no list of its tools.
    pub tools: Option<Capture>,
    /// The runtime that it is, where that is known.
    pub runtime: Option<RuntimePlace>,
    /// citecheck has chosen the calls itself, for all tools that it may call.
    pub is_surveyed: bool,
    pub not_called: HashMap<String, NotCalled>,
}

/// The newest evidence comes first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ServerOrigin {
    Called,
    /// Its list of tools was named on the command line.
    Given,
    /// Its recordings lie in this folder.
    Recorded(PathBuf),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuntimePlace {
    pub plugin: PathBuf,
    pub index: usize,
}

impl Server {
    pub fn new(origin: ServerOrigin, tools: Option<Capture>) -> Self {
        Self { origin, tools, runtime: None, is_surveyed: false, not_called: HashMap::new() }
    }

    /// The server of a recorded tool list, which names its plugin from the list's own folder.
    pub fn recorded(list: Rc<Source>) -> Result<Self, Refusal> {
        let folder = list.file().and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
        let tools = Capture::read(list)?;
        let runtime = tools.messages().find_map(|list| {
            let plugin = path::normalise(&folder.join(list.text_of("plugin")?));
            Some(RuntimePlace { plugin, index: list.get("runtime")?.read().ok()? })
        });
        Ok(Self { runtime, ..Self::new(ServerOrigin::Recorded(folder), Some(tools)) })
    }

    pub fn is_called(&self) -> bool {
        self.origin == ServerOrigin::Called
    }

    pub fn tool_names(&self) -> HashSet<&str> {
        let pages = self.tools.iter().flat_map(|tools| tools.tool_list().pages);
        pages.flat_map(|page| page.elements()).filter_map(|tool| tool.text_of("name")).collect()
    }

    /// Without a plugin to tell them apart, two servers are one if they share most of their tools.
    pub fn is_the_same_as(&self, other: &Self) -> bool {
        if let (Some(own), Some(others)) = (&self.runtime, &other.runtime) {
            return own == others;
        }
        let (own, others) = (self.tool_names(), other.tool_names());
        let shared = own.intersection(&others).count();
        shared * 2 > own.len().min(others.len())
    }
}

/// One call that citecheck made. Its reply is the response that holds this record.
#[derive(Clone)]
pub struct CallRecord {
    /// It is an index into the servers of the check.
    pub server: usize,
    pub name: CallName,
    pub arguments: Value,
    pub chosen_by: ChosenBy,
    /// The flags of this run let citecheck make this call by itself.
    pub is_safe: bool,
    /// An argument was taken from a record of another reply, so it may be another one tomorrow.
    pub uses_a_record: bool,
    /// The call whose second page this one asks for.
    pub first_page: Option<Box<CallRecord>>,
    pub duration: Duration,
    pub timeout: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChosenBy {
    Flag,
    Config,
    /// Without a guess, the user gave every argument, or the tool takes none.
    Citecheck {
        has_a_guess: bool,
    },
}

impl CallRecord {
    pub fn is_automatic(&self) -> bool {
        matches!(self.chosen_by, ChosenBy::Citecheck { .. })
    }
}

/// Why a tool was not called automatically, and what would get it called.
#[derive(Clone)]
pub struct NotCalled {
    pub why: SkipReason,
    pub next: Option<NextStep>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum SkipReason {
    Action,
    /// A mark or its name speaks of a change.
    MayChange,
    /// The config lists it under `uncited`, or it is hidden from the model.
    NotASource,
    NotMarkedSafe,
    NeedsArguments(Vec<String>),
    CannotSend(String),
    ServerIsBusy,
    /// The listener saw no call of it that gave a reply to check.
    NotSeen,
}

impl fmt::Display for SkipReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Action => "it is an action",
            Self::MayChange => "it may change or export something",
            Self::NotASource => "it is not a source",
            Self::NotMarkedSafe => "it is not marked read-only",
            Self::NeedsArguments(names) => {
                return write!(formatter, "it needs {}", quote_all(names, "and"));
            }
            Self::CannotSend(cause) => cause,
            Self::NotSeen => "the client made no call that could be checked",
            Self::ServerIsBusy => "the server is busy",
        })
    }
}
