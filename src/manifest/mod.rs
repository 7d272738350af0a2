//! Tolerant, located views of the plugin, agent and app manifests.

mod agent;
mod domains;
mod field;
mod function;
mod key;
mod kind;
mod mapping;
mod misplaced;
mod plugin;
mod reference;
mod runtime;
mod semantics;
pub mod structure;

use std::path::PathBuf;
use std::rc::Rc;

pub use agent::{AgentFile, Instructions, Unused, Use};
pub use domains::{Domains, Listing};
pub use field::{Field, PerField};
pub use function::Function;
pub use key::Key;
pub use kind::{Kind, is_card, is_kiotas_sample};
pub use mapping::{Mapping, Mode, Path};
pub use misplaced::{Misplaced, is_semantics_key};
pub use plugin::Plugin;
pub use plugin::Version;
pub use reference::{Reference, files_among_capabilities, inlined_actions};
pub use runtime::{Description, Runtime, Runtimes, tools_in};
pub use semantics::{Semantics, UnknownKey};

use crate::diagnostic::Failure;
use crate::json::{Document, References, SyntaxError};
use crate::source::{Origin, Refusal, Source, Span, path};

/// All that was read of a project.
#[derive(Default)]
pub struct Files {
    pub plugins: Vec<PluginFile>,
    pub agents: Vec<AgentFile>,
    /// The plugin manifests that are among `unparsed`.
    pub unparsed_plugins: Vec<Rc<Source>>,
    /// These are all the documents, each with the kind that it was read as.
    pub documents: Vec<(Kind, Rc<Document<'static>>)>,
    /// `--env` found nothing to put in these places.
    pub unfilled: Vec<Unfilled>,
    /// Each is the start of the app manifest of a TypeSpec project that is not compiled.
    pub uncompiled: Vec<Span>,
    pub references: References,
    pub unparsed: Vec<SyntaxError>,
    pub broken_references: Vec<BrokenReference>,
    pub refusals: Vec<Refusal>,
    /// These files were found and could not be opened.
    pub unreadable: Vec<Failure>,
    /// A walk passed a `citecheck.json` below its own folder.
    pub has_a_nested_config: bool,
    /// A walk passed a `*.template.json` beside the file that is made from it.
    pub has_a_skipped_template: bool,
    /// What was not read on purpose, a sentence each.
    pub skipped: Vec<String>,
}

impl Files {
    pub fn read_plugins(&self) -> Vec<Plugin<'_>> {
        self.plugins.iter().map(|file| Plugin::read(file, &self.references)).collect()
    }

    /// The plugin manifest that was read from this file, whether or not it parses.
    pub fn manifest_at(&self, file: &std::path::Path) -> Option<&Rc<Source>> {
        let parsed = self.plugins.iter().map(|plugin| plugin.manifest.source());
        let origin = Origin::File(file.to_owned());
        parsed.chain(&self.unparsed_plugins).find(|source| source.origin == origin)
    }

    /// Whether there is a plugin, or a finding about the way to one.
    pub fn has_something_to_check(&self) -> bool {
        !self.plugins.is_empty() || !self.unparsed.is_empty() || !self.broken_references.is_empty()
    }

    /// Whether nothing was found that is a plugin, or might have led to one.
    pub fn has_no_manifest(&self) -> bool {
        !self.has_something_to_check() && self.refusals.is_empty() && self.uncompiled.is_empty()
    }
}

pub struct PluginFile {
    pub manifest: Rc<Document<'static>>,
    pub app: Option<Rc<Document<'static>>>,
    /// `manifest` is an app manifest, whose `agentConnectors` stand for a plugin.
    pub is_of_connectors: bool,
    /// `manifest` is an entry of an agent's `actions`.
    pub is_inlined: bool,
    /// The Agents Toolkit builds its package.
    pub is_in_toolkit: bool,
    pub used: Use,
    /// A walk through a folder or a zip found it, and the user did not name it.
    pub is_found_by_a_walk: bool,
}

impl PluginFile {
    /// The cards and descriptions that it names, also those that do not parse.
    pub fn named_files(&self, references: &References) -> Vec<PathBuf> {
        let Some(folder) = self.manifest.source().file().and_then(|file| file.parent()) else {
            return Vec::new();
        };
        let file_of = |reference: Reference| match references.target(reference.node) {
            Some(root) => root.document.source().file().map(ToOwned::to_owned),
            None => Some(path::normalise(&folder.join(reference.written.replace('\\', "/")))),
        };
        Kind::Plugin.references(self.manifest.root()).into_iter().filter_map(file_of).collect()
    }
}

#[derive(Clone)]
pub struct Unfilled {
    pub span: Span,
    pub lack: Lack,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Lack {
    Variable {
        name: String,
        env_file: String,
    },
    /// It holds why `$[file(…)]` gives nothing.
    File(String),
}

pub struct BrokenReference {
    pub span: Span,
    pub written: String,
    pub kind: Kind,
    pub fault: ReferenceFault,
}

pub enum ReferenceFault {
    /// It holds the reference to a file of a similar name, if there is one.
    NotThere(Option<String>),
    /// It holds the reference as the file spells it.
    LetterCase(String),
    OutsidePackage,
    NoToolList,
    Unreadable(String),
}
