//! Whether a chain from an app manifest leads to a plugin, and where it breaks if none does.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::loader::{Chains, Loader, Package};
use super::locate::{locate, locate_from};
use super::package::{self, folder_of};
use crate::diagnostic::spelling::nearest;
use crate::json::Node;
use crate::manifest::{self, Kind, Unused, Use};
use crate::source::{Span, path, placeholder};

impl Loader<'_> {
    /// A project may have an app manifest for each environment, so all in the folder count.
    pub fn chains(&mut self, package: &Package) -> Rc<Chains> {
        if let Some(chains) = self.chains.get(&package.folder) {
            return chains.clone();
        }
        let mut chains = Chains::default();
        let mut waiting: Vec<_> = self
            .manifests_in(&package.folder, Kind::App)
            .into_iter()
            .map(|app| (app, Kind::App))
            .collect();
        while let Some((file, kind)) = waiting.pop() {
            let Some(document) = self.document(&file, kind, package) else {
                chains.gap = Some("a manifest of its package does not parse");
                continue;
            };
            for reference in kind.references(document.root()) {
                if placeholder::is_in(&reference.written) {
                    chains.gap = Some("a path in its package holds a placeholder");
                }
                let named = locate(self.store, &package.folder, folder_of(&file), &reference).file;
                let new = named.filter(|named| {
                    chains.files.insert(named.clone()) && reference.kind == Kind::Agent
                });
                waiting.extend(new.map(|agent| (agent, Kind::Agent)));
            }
            chains.manifests.push((file, kind, document));
        }
        if !chains.manifests.is_empty() {
            chains.other_agents = self.manifests_in(&package.folder, Kind::Agent);
            chains.other_agents.retain(|agent| !chains.files.contains(agent));
        }
        self.chains.entry(package.folder.clone()).or_insert(Rc::new(chains)).clone()
    }

    pub fn use_of(&mut self, plugin: &Path, package: &Package) -> Use {
        // TypeSpec's compiler and the toolkit's build leave copies that no app manifest names yet.
        let is_a_copy = plugin.ancestors().any(path::is_generated)
            || package::build_folder_of(self.store, plugin).is_some();
        let chains = self.chains(package);
        let has_an_app = !chains.manifests.is_empty();
        if is_a_copy || !has_an_app || chains.files.contains(plugin) {
            return Use::UsedOrNoAgent;
        }
        if let Some(gap) = chains.gap {
            return Use::Unknown(gap);
        }

        for file in &chains.other_agents {
            if let Some(agent) = self.document(file, Kind::Agent, package)
                && let Some(action) =
                    self.naming(plugin, actions_files(agent.root()), file, package)
            {
                let mut apps = chains.manifests.iter().filter(|(_, kind, _)| *kind == Kind::App);
                let typo = apps.find_map(|(_, _, app)| misspelt_key(app.root(), "copilotAgents"));
                return typo.unwrap_or(Use::Unused(Unused::AgentIsNotInTheApp, action));
            }
        }
        let agents: Vec<_> =
            chains.manifests.iter().filter(|(_, kind, _)| *kind == Kind::Agent).collect();
        for (file, _, agent) in &agents {
            if let Some(place) =
                self.naming(plugin, manifest::files_among_capabilities(agent.root()), file, package)
            {
                return Use::Unused(Unused::AmongCapabilities, place);
            }
        }
        let Some((file, _, agent)) = agents.first() else { return Use::UsedOrNoAgent };
        let reference = path::with_slashes(&path::relative(folder_of(file), plugin));
        let root = agent.root();
        let place = root.get("actions").unwrap_or(root).key_span().first_line();
        misspelt_key(root, "actions").unwrap_or(Use::Unused(Unused::NotInActions(reference), place))
    }

    fn manifests_in(&mut self, folder: &Path, kind: Kind) -> Vec<PathBuf> {
        let listed = self.store.folder(folder);
        let mut files: Vec<_> = listed
            .names()
            .filter(|name| name.ends_with(".json"))
            .map(|name| folder.join(name))
            .collect();
        files.retain(|file| self.store.recognise(file).is_ok_and(|found| found == Some(kind)));
        files.sort();
        files
    }

    /// The first of these strings of an agent that names the plugin.
    fn naming(
        &mut self,
        plugin: &Path,
        strings: Vec<Node>,
        agent: &Path,
        package: &Package,
    ) -> Option<Span> {
        let mut located = |string: &Node| {
            locate_from(self.store, &package.folder, folder_of(agent), string.as_str()?).file
        };
        strings
            .iter()
            .find(|string| located(string).as_deref() == Some(plugin))
            .map(|string| string.span())
    }
}

fn actions_files(agent: Node<'_>) -> Vec<Node<'_>> {
    agent.elements_of("actions").filter_map(|action| action.get("file")).collect()
}

fn misspelt_key(root: Node, meant: &'static str) -> Option<Use> {
    let written = nearest(meant, root.keys()).filter(|_| !root.has(meant))?;
    Some(Use::Unused(Unused::MisspeltKey(meant), root.get(written)?.key_span()))
}
