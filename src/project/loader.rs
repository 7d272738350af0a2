//! Following references from a manifest down to every file that it needs.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::Gitignore;

use super::config;
use super::environment::{Environment, EnvironmentName};
use super::filling::{FilledFiles, Filler};
use super::locate::{Located, locate, locate_from};
use super::package::{self, folder_of};
use super::store::{self, Parsed, Store};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::json::{Damage, Document, Node, Text};
use crate::manifest::{
    self, AgentFile, BrokenReference, Files, Instructions, Kind, PluginFile, Reference,
    ReferenceFault, Runtime, Unused, Use,
};
use crate::source::placeholder;

pub struct Package {
    /// References may not leave it.
    pub folder: PathBuf,
    pub app: Option<Rc<Document<'static>>>,
    pub environment: Option<Rc<Environment>>,
}

/// What the app manifests of a package lead to.
#[derive(Default)]
pub struct Chains {
    pub files: HashSet<PathBuf>,
    /// These are the app manifests, and then the agents that they lead to.
    pub manifests: Vec<(PathBuf, Kind, Rc<Document<'static>>)>,
    /// These lie beside the app manifest, which does not lead to them.
    pub other_agents: Vec<PathBuf>,
    /// It says why more may be reached than is known.
    pub gap: Option<&'static str>,
}

/// What has been read so far, from any PATH.
#[derive(Default)]
pub struct Loaded {
    pub files: Files,
    /// It has an entry for each package that was to be filled in, with what kept its variables from being read.
    pub environments: Vec<Option<Failure>>,
    visited: HashSet<(PathBuf, Kind)>,
}

pub struct Loader<'p> {
    pub store: &'p mut Store,
    pub filled: &'p mut FilledFiles,
    pub loaded: &'p mut Loaded,
    pub environment: Option<&'p EnvironmentName>,
    exclude: &'p Gitignore,
    /// The keys are the folders of packages.
    pub chains: HashMap<PathBuf, Rc<Chains>>,
    pub is_walking: bool,
    waiting: VecDeque<(PathBuf, Kind, Rc<Document<'static>>)>,
}

impl<'p> Loader<'p> {
    pub fn new(
        store: &'p mut Store,
        filled: &'p mut FilledFiles,
        exclude: &'p Gitignore,
        environment: Option<&'p EnvironmentName>,
        loaded: &'p mut Loaded,
    ) -> Self {
        Self {
            store,
            filled,
            exclude,
            environment,
            loaded,
            chains: HashMap::new(),
            is_walking: false,
            waiting: VecDeque::new(),
        }
    }

    pub fn has_loaded(&self, file: &Path, kind: Kind) -> bool {
        self.loaded.visited.contains(&(self.store.key(file), kind))
    }

    pub fn is_excluded(&self, file: &Path) -> bool {
        config::is_excluded(self.exclude, file)
    }

    pub fn load(&mut self, file: &Path, kind: Kind, package: &Package) {
        self.visit(file, kind, folder_of(file), package);
        while let Some((file, kind, document)) = self.waiting.pop_front() {
            let is_of_connectors =
                kind == Kind::App && Runtime::connectors(document.root()).next().is_some();
            if kind == Kind::Plugin || is_of_connectors {
                let used =
                    if is_of_connectors { Use::UsedOrNoAgent } else { self.use_of(&file, package) };
                let plugin =
                    PluginFile { is_of_connectors, ..self.plugin_file(&document, used, package) };
                self.loaded.files.plugins.push(plugin);
            }
            for reference in kind.references(document.root()) {
                self.follow(&reference, folder_of(&file), package);
            }
            if kind == Kind::Agent {
                self.load_inlined_plugins(document.root(), &file, package);
                self.note_plugins_out_of_place(document.root(), folder_of(&file), package);
                let instructions = self.instructions(document.root(), folder_of(&file), package);
                self.loaded
                    .files
                    .agents
                    .push(AgentFile { manifest: document.clone(), instructions });
            }
            self.loaded.files.documents.push((kind, document));
        }
    }

    fn plugin_file(
        &self,
        manifest: &Rc<Document<'static>>,
        used: Use,
        package: &Package,
    ) -> PluginFile {
        PluginFile {
            manifest: manifest.clone(),
            app: package.app.clone(),
            is_of_connectors: false,
            is_inlined: false,
            is_in_toolkit: package::toolkit_file(self.store, &package.folder).is_some(),
            used,
            is_found_by_a_walk: self.is_walking,
        }
    }

    fn load_inlined_plugins(&mut self, agent: Node, file: &Path, package: &Package) {
        for action in manifest::inlined_actions(agent) {
            let Parsed::Document(manifest) = store::parse(Text::Slice(action.span()), false) else {
                continue;
            };
            let used = match self.use_of(file, package) {
                Use::Unused(..) => {
                    Use::Unused(Unused::AgentIsNotInTheApp, action.span().first_line())
                }
                used => used,
            };
            let plugin =
                PluginFile { is_inlined: true, ..self.plugin_file(&manifest, used, package) };
            self.loaded.files.plugins.push(plugin);
            for reference in Kind::Plugin.references(manifest.root()) {
                self.follow(&reference, folder_of(file), package);
            }
        }
    }

    /// `referrer` is the folder of the file that names this one.
    fn visit(&mut self, file: &Path, kind: Kind, referrer: &Path, package: &Package) -> Parsed {
        // A card becomes part of its plugin before it is filled in, and a list of tools is only copied.
        let folder = if kind == Kind::Card { referrer } else { folder_of(file) };
        let (parsed, unfilled) = match &package.environment {
            Some(environment) if kind != Kind::Tools => {
                self.filled.parse(Filler { store: self.store, environment, folder }, file, kind)
            }
            _ => (self.store.parse(file, kind), Rc::default()),
        };
        if self.loaded.visited.insert((self.store.key(file), kind)) {
            // An app without an agent, such as a bot, has variables that no citation depends on.
            if !matches!(&parsed, Parsed::Document(app) if kind == Kind::App && !leads_to_a_plugin(app.root()))
            {
                self.loaded.files.unfilled.extend(unfilled.iter().cloned());
            }
            match parsed.clone() {
                Parsed::Document(document) => {
                    self.waiting.push_back((file.to_owned(), kind, document))
                }
                Parsed::Broken(error) => {
                    if kind == Kind::Plugin {
                        self.loaded.files.unparsed_plugins.push(error.span.source.clone());
                    }
                    self.loaded.files.unparsed.push(error);
                }
                Parsed::Refused(refusal) => self.loaded.files.refusals.push(refusal),
                Parsed::Unreadable(_) => {}
            }
        }
        parsed
    }

    fn follow(&mut self, reference: &Reference, folder: &Path, package: &Package) {
        let &Reference { node, ref written, kind, is_unfillable } = reference;
        if is_unfillable || placeholder::is_in(written) {
            let holder = &node.document.source().name;
            self.loaded.files.skipped.push(format!(
                "{holder}: the {} {}, whose path holds a placeholder",
                kind.name(),
                quote(node.span().text().trim_matches('"'))
            ));
            return;
        }
        let Located { file, mut fault } = locate(self.store, &package.folder, folder, reference);
        let file = file.filter(|file| kind > Kind::Plugin || !self.is_excluded(file));
        match file.map(|file| self.visit(&file, kind, folder, package)) {
            Some(Parsed::Document(tools))
                if kind == Kind::Tools && manifest::tools_in(tools.root()).is_none() =>
            {
                fault = Some(ReferenceFault::NoToolList)
            }
            Some(Parsed::Document(document)) => self.loaded.files.references.insert(node, document),
            Some(Parsed::Unreadable(cause)) => fault = Some(ReferenceFault::Unreadable(cause)),
            Some(Parsed::Broken(_)) => self.loaded.files.references.mark(node, Damage::Unparsed),
            Some(Parsed::Refused(_)) | None => {}
        }
        if let Some(fault) = fault {
            let (span, written) = (node.span(), written.to_string());
            self.loaded.files.references.mark(node, Damage::Missing);
            self.loaded.files.broken_references.push(BrokenReference {
                span,
                written,
                kind,
                fault,
            });
        }
    }

    fn instructions(&mut self, agent: Node, folder: &Path, package: &Package) -> Instructions {
        let written = agent.text_of("instructions").unwrap_or_default();
        let environment = &Environment::default();
        let (text, lacks) = Filler { store: self.store, environment, folder }.with_files(written);
        // With an environment, `unfilled-placeholder` reports a missing file.
        match lacks.into_iter().next().filter(|_| package.environment.is_none()) {
            Some(cause) => Instructions::Unreadable(cause),
            None => Instructions::Length(placeholder::fill(&text, |_| "").chars().count()),
        }
    }

    /// A plugin under `capabilities` is read too, so that it can be reported as not used.
    fn note_plugins_out_of_place(&mut self, agent: Node, folder: &Path, package: &Package) {
        for node in manifest::files_among_capabilities(agent) {
            let written = node.as_str().unwrap_or_default();
            if let Some(file) = locate_from(self.store, &package.folder, folder, written).file
                && matches!(self.store.recognise(&file), Ok(Some(Kind::Plugin)))
                && !self.has_loaded(&file, Kind::Plugin)
                && !self.is_excluded(&file)
            {
                self.visit(&file, Kind::Plugin, folder, package);
            }
        }
    }
}

fn leads_to_a_plugin(app: Node) -> bool {
    !Kind::App.references(app).is_empty() || Runtime::connectors(app).next().is_some()
}
