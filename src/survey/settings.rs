//! Which server a survey calls, and what the user has asked of it.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use crate::check::Policy;
use crate::live::Endpoint;

#[derive(Clone)]
pub struct ServerToCall {
    /// What messages call it. It holds no secret.
    pub label: String,
    pub endpoint: Endpoint,
    /// The real path of its plugin, if the config names that.
    pub plugin: Option<PathBuf>,
}

pub struct Settings<'s> {
    pub timeout: Duration,
    /// If there are any, nothing else is called. Without arguments, they are filled in.
    pub asked: &'s [(String, Option<Value>)],
    /// Another server may have a tool that is asked for.
    pub has_several_servers: bool,
    pub policy: &'s Policy,
    /// No other function is called.
    pub function: Option<&'s str>,
    pub query: Option<&'s str>,
    /// Each is the name of an input, with its value as the user wrote it.
    pub arguments: &'s [(String, String)],
    /// A tool that is named like a read is called without a mark.
    pub calls_reads: bool,
    pub progress: &'s dyn Fn(&str),
}

impl Settings<'_> {
    pub(super) fn named_functions(&self) -> Vec<&str> {
        self.asked.iter().map(|(name, _)| name.as_str()).chain(self.function).collect()
    }
}
