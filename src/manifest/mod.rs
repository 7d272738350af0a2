//! Tolerant, located views of the plugin, agent and app manifests.

mod domains;
mod field;
mod function;
mod key;
mod kind;
mod mapping;
mod misplaced;
mod plugin;
mod runtime;
mod semantics;
pub mod structure;

use std::rc::Rc;

pub use domains::{Domains, Listing};
pub use field::{Field, PerField};
pub use function::Function;
pub use key::Key;
pub use kind::{Kind, Reference};
pub use mapping::{Mapping, Mode, Path};
pub use misplaced::{Misplaced, is_semantics_key};
pub use plugin::Plugin;
pub use runtime::{Description, Runtime, Runtimes};
pub use semantics::{Semantics, UnknownKey};

use crate::diagnostic::Failure;
use crate::json::{Document, References, SyntaxError};
use crate::source::{Refusal, Source, Span};

/// All that was read of a project.
#[derive(Default)]
pub struct Files {
    pub plugins: Vec<PluginFile>,
    /// The plugin manifests that are among `unparsed`.
    pub unparsed_plugins: Vec<Rc<Source>>,
    /// Manifests of every kind, and cards.
    pub authored: Vec<Rc<Document<'static>>>,
    pub references: References,
    pub unparsed: Vec<SyntaxError>,
    pub broken_references: Vec<BrokenReference>,
    pub refusals: Vec<Refusal>,
    /// These files were found and could not be opened.
    pub unreadable: Vec<Failure>,
    /// What was not read on purpose, a sentence each.
    pub passed_over: Vec<String>,
}

impl Files {
    /// Whether nothing was found that is a plugin, or might have led to one.
    pub fn has_no_manifest(&self) -> bool {
        self.plugins.is_empty()
            && self.unparsed.is_empty()
            && self.broken_references.is_empty()
            && self.refusals.is_empty()
    }
}

pub struct PluginFile {
    pub manifest: Rc<Document<'static>>,
    pub app: Option<Rc<Document<'static>>>,
}

pub struct BrokenReference {
    pub span: Span,
    pub written: String,
    pub kind: Kind,
    pub breakage: Breakage,
}

pub enum Breakage {
    /// It holds the reference to a file of a similar name, if there is one.
    NotThere(Option<String>),
    /// It holds the reference as the file spells it.
    LetterCase(String),
    OutsidePackage,
    Unreadable(String),
}
