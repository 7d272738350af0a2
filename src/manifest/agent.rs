//! An agent manifest, and whether an app leads to a plugin.

use std::rc::Rc;

use super::structure::{self, Minor};
use crate::json::Document;
use crate::source::Span;

pub struct AgentFile {
    pub manifest: Rc<Document<'static>>,
    pub instructions: Instructions,
}

pub enum Instructions {
    /// It counts the characters with the files filled in, and without the other placeholders.
    Length(usize),
    /// It holds why their file gives nothing.
    Unreadable(String),
}

impl AgentFile {
    /// The version whose tables apply. There is none for one that is newer than all that are known.
    pub fn minor(&self) -> Option<Minor> {
        match self.stated_version() {
            Some((1, minor @ ..=structure::agent::NEWEST)) => Some(minor),
            Some((1.., _)) => None,
            _ => Some(structure::agent::NEWEST),
        }
    }

    pub fn stated_version(&self) -> Option<(u32, Minor)> {
        structure::numbers(self.manifest.root().text_of("version")?.strip_prefix('v')?)
    }
}

/// Whether a chain from the app manifest leads to a plugin.
#[derive(Clone)]
pub enum Use {
    /// One does, or the plugin has no package with an agent.
    UsedOrNoAgent,
    /// It holds what keeps the chain from being followed.
    Unknown(&'static str),
    /// The span is where the chain breaks.
    Unused(Unused, Span),
}

#[derive(Clone)]
pub enum Unused {
    /// No agent lists it. It holds the plugin's path as that agent would write it.
    NotInActions(String),
    AmongCapabilities,
    /// The span is a key, and this is the key that it should be.
    MisspeltKey(&'static str),
    /// The span is an action that names the plugin, in an agent that the app manifest does not name.
    AgentIsNotInTheApp,
}
