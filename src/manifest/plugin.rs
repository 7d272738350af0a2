//! A plugin manifest.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use super::misplaced::{self, Misplaced};
use super::structure::{Minor, numbers};
use super::{Domains, Function, PluginFile, Runtimes, Use};
use crate::json::{Node, References};
use crate::source::{Origin, Source};

pub struct Plugin<'a> {
    pub file: &'a PluginFile,
    pub root: Node<'a>,
    pub functions: Vec<Function<'a>>,
    pub runtimes: Runtimes<'a>,
    pub misplaced: Vec<Misplaced<'a>>,
    /// It is absent when no app manifest is known.
    pub domains: Option<Domains<'a>>,
}

impl<'a> Plugin<'a> {
    pub fn read(file: &'a PluginFile, references: &'a References) -> Self {
        let root = file.manifest.root();
        let misplaced = if file.is_of_connectors { Vec::new() } else { misplaced::find(root) };
        let holders: HashSet<_> = misplaced.iter().map(|misplaced| misplaced.function).collect();
        let version = Version::of(root);
        let mut functions = Vec::new();
        for (index, node) in root.elements_of("functions").enumerate() {
            let mut function = Function::read(node, references, version);
            function.has_misplaced_semantics = holders.contains(&Some(index))
                || holders.contains(&None) && function.semantics.is_none();
            functions.push(function);
        }
        Self {
            file,
            root,
            functions,
            runtimes: Runtimes::read(file, references),
            misplaced,
            domains: file.app.as_ref().map(|app| Domains::read(app.root())),
        }
    }

    pub fn is_unused(&self) -> bool {
        matches!(self.file.used, Use::Unused(..))
    }

    pub fn source(&self) -> &'a Rc<Source> {
        self.root.document.source()
    }

    pub fn name(&self) -> &'a str {
        &self.source().name
    }

    /// What tells it from every other plugin: its real path, or else its name in a zip.
    pub fn location(&self) -> &'a Path {
        match &self.source().origin {
            Origin::File(file) => file,
            _ => Path::new(self.name()),
        }
    }

    /// Whether a tool needs no entry in `functions`.
    pub fn discovers_tools(&self) -> bool {
        self.functions.is_empty()
            || self.runtimes.all.iter().any(|runtime| runtime.is_mcp && runtime.takes_any_name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// Before v2.1. It is not checked.
    Older,
    Known(Minor),
    /// Checked as v2.4, but it may have keys that v2.4 lacks.
    Newer,
    /// Missing, a placeholder, or no version at all. Checked like `Newer`.
    Unstated,
}

impl Version {
    pub const NAMES: [&'static str; 4] = ["v2.1", "v2.2", "v2.3", "v2.4"];
    const LATEST: Minor = Self::NAMES.len() as Minor;

    pub fn of(root: Node) -> Self {
        match root.text_of("schema_version").and_then(|version| numbers(version.strip_prefix('v')?))
        {
            None => Self::Unstated,
            Some((2, minor @ 1..=Self::LATEST)) => Self::Known(minor),
            Some((..=1, _) | (2, 0)) => Self::Older,
            Some(_) => Self::Newer,
        }
    }

    /// The version whose tables apply.
    pub fn minor(self) -> Minor {
        if let Self::Known(minor) = self { minor } else { Self::LATEST }
    }

    pub fn allows_unknown_keys(self) -> bool {
        matches!(self, Self::Newer | Self::Unstated)
    }
}
