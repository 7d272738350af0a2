//! Which tool a reply belongs to.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::inventory::{Inventory, Serves, ToolPlace};
use super::{Provenance, Response, ServerOrigin};
use crate::capture::Reply;
use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::{quote, quote_all};
use crate::json::Node;
use crate::manifest::{Field, Files, Mapping, Plugin};
use crate::resolve::Resolution;
use crate::rules::Choice;

pub struct Chosen {
    pub place: ToolPlace,
    pub name: Option<String>,
    pub choice: Choice,
}

/// A reply that fits no tool. It holds the name of the tool that it claims to be from.
pub enum Unpaired {
    Stray(Option<String>),
    /// It was recorded from the server of a plugin that this check leaves out.
    OfAnotherPlugin(String),
}

pub struct Chooser<'c, 'a> {
    inventory: &'c Inventory<'a>,
    flag: Option<&'c str>,
    /// These have `response_semantics`, if any have, so that inference cannot hide a broken mapping.
    candidates: Vec<ToolPlace>,
    functions: usize,
    /// A tool that nothing lists belongs here.
    discovering: Option<ToolPlace>,
}

impl<'c, 'a> Chooser<'c, 'a> {
    pub fn new(inventory: &'c Inventory<'a>, files: &Files, flag: Option<&'c str>) -> Self {
        let places = || inventory.tools.iter().map(|(place, _)| *place);
        let declared: Vec<_> =
            places().filter(|place| inventory.function(*place).is_some()).collect();
        let has_semantics =
            |place: &ToolPlace| inventory.function(*place).is_some_and(|it| it.semantics.is_some());
        let with_semantics: Vec<_> = places().filter(has_semantics).collect();
        let plugin = inventory.plugins.iter().position(Plugin::discovers_tools);
        let server = inventory.current_servers().next().map(|(index, _)| index);
        Self {
            inventory,
            flag,
            functions: declared.len(),
            candidates: if with_semantics.is_empty() { declared } else { with_semantics },
            discovering: plugin
                .map(ToolPlace::Discovered)
                .or(files.has_no_manifest().then_some(ToolPlace::Unlisted(server))),
        }
    }

    /// The declared functions of a name, or else the one discovered tool.
    pub fn named(&self, name: &str) -> Vec<ToolPlace> {
        let places = self.inventory.named(name).iter().copied();
        let declared: Vec<_> =
            places.clone().filter(|it| matches!(it, ToolPlace::Declared(..))).collect();
        if declared.is_empty() {
            places.chain(self.discovering).take(1).collect()
        } else {
            declared
        }
    }

    /// Whether an MCP server runs the tool.
    pub fn is_mcp(&self, chosen: &Chosen) -> bool {
        let Some(Plugin { runtimes, .. }) = self.inventory.plugin(chosen.place) else {
            return false;
        };
        let own = chosen.name.as_deref().map(|name| runtimes.of(name)).unwrap_or_default();
        let has_only_mcp_runtimes = !own.is_empty() && own.iter().all(|runtime| runtime.is_mcp);
        runtimes.are_all_mcp() || has_only_mcp_runtimes
    }

    pub fn choose(&self, response: &Response, reply: &Reply) -> Result<Chosen, Unpaired> {
        let chosen =
            |place, name: &str, choice| Chosen { place, name: Some(name.to_owned()), choice };
        let call = response.call_name();
        let stem = call.as_ref().map(|call| self.inventory.unabridged(&call.function));
        let by_file =
            stem.filter(|stem| response.is_recorded() || !self.inventory.named(stem).is_empty());
        let ways = match &response.provenance {
            Provenance::Sample { place, function } => {
                return Ok(chosen(*place, function, Choice::Own));
            }
            Provenance::Live(call) => vec![(Some(call.name.function.as_str()), Choice::Own)],
            _ => vec![
                (self.flag, Choice::Flag),
                (reply.tool, Choice::Request),
                (by_file, Choice::FileName),
            ],
        };
        let named = ways.into_iter().find_map(|(name, choice)| Some((name?, choice)));
        let name = named.as_ref().map(|(name, _)| *name);
        let (candidates, choice) = match named {
            Some((name, choice)) => match self.on_its_server(response, name)? {
                Some(place) => return Ok(chosen(place, name, choice)),
                None => (self.named(name), choice),
            },
            None if self.functions == 0 => (Vec::from_iter(self.discovering), Choice::Discovery),
            None if self.functions == 1 => (self.candidates.clone(), Choice::Only),
            None => (self.candidates.clone(), Choice::BestFit(Vec::new())),
        };
        let (place, choice) = match candidates[..] {
            [only] => (only, choice),
            _ => self
                .best_fit(&candidates, &reply.payloads())
                .ok_or(Unpaired::Stray(name.map(str::to_owned)))?,
        };
        let declared = self.inventory.function(place).map(|function| function.name);
        Ok(Chosen { place, name: declared.or(name).map(str::to_owned), choice })
    }

    /// The tool of this name on the server that a response came from, where that is known.
    fn on_its_server(
        &self,
        response: &Response,
        name: &str,
    ) -> Result<Option<ToolPlace>, Unpaired> {
        let servers = &self.inventory.servers;
        let recorded_from = || {
            let file = response.capture.source().file()?;
            let folder = ServerOrigin::Recorded(file.parent()?.to_owned());
            servers.iter().position(|known| response.is_recorded() && known.server.origin == folder)
        };
        let Some(index) = response.record().map(|call| call.server).or_else(recorded_from) else {
            return Ok(None);
        };
        let newest = servers[index].newest;
        let is_listed = servers[index].catalog.as_ref().is_none_or(|list| list.get(name).is_some());
        Ok(match servers[newest].serves {
            Serves::Runtime(plugin, _) => self.inventory.place_on(newest, name).or_else(|| {
                let is_its_own = is_listed && self.inventory.plugins[plugin].discovers_tools();
                is_its_own.then_some(ToolPlace::Discovered(plugin))
            }),
            Serves::AnotherPlugin if is_listed => {
                return Err(Unpaired::OfAnotherPlugin(name.to_owned()));
            }
            _ => self.inventory.plugins.is_empty().then_some(ToolPlace::Unlisted(Some(newest))),
        })
    }

    fn best_fit(&self, candidates: &[ToolPlace], payloads: &[Node]) -> Option<(ToolPlace, Choice)> {
        #[expect(clippy::mutable_key_type, reason = "a path is hashed by its text alone")]
        let mut fits_by_mapping = HashMap::new();
        let mut fits = Vec::new();
        for &place in candidates {
            let mapping = &self.inventory.function(place)?.mapping;
            let fit = *fits_by_mapping.entry(mapping).or_insert_with(|| Fit::of(mapping, payloads));
            fits.push((place, fit));
        }
        let &(best, best_fit) =
            fits.iter().min_by_key(|(_, fit)| Reverse((fit.clickable, fit.fields)))?;
        let would_differ = fits.iter().any(|(_, fit)| fit.fingerprint != best_fit.fingerprint);
        let others = candidates.iter().copied().filter(|other| would_differ && *other != best);
        Some((best, self.guess(best, others.collect())))
    }

    fn guess(&self, best: ToolPlace, others: Vec<ToolPlace>) -> Choice {
        let name =
            |place: ToolPlace| self.inventory.function(place).map_or("", |function| function.name);
        let plugin =
            |place: ToolPlace| self.inventory.plugin(place).map_or("", Plugin::name).to_owned();
        let is_namesake =
            |other: &ToolPlace| other.plugin() != best.plugin() && name(*other) == name(best);
        if !others.is_empty() && others.iter().all(is_namesake) {
            return Choice::BestNamesake(others.into_iter().map(plugin).collect());
        }
        let describe = |other: ToolPlace| {
            if other.plugin() == best.plugin() {
                quote(name(other))
            } else {
                format!("{} in {}", quote(name(other)), plugin(other))
            }
        };
        Choice::BestFit(others.into_iter().map(describe).collect())
    }

    /// "`serch`, which is not a function (did you mean `search`?); the functions are …".
    pub fn not_a_function(&self, name: &str) -> String {
        let names = || self.inventory.tools.iter().map(|(_, name)| *name);
        let hint = nearest(name, names())
            .map(|nearest| format!(" (did you mean {}?)", quote(nearest)))
            .unwrap_or_default();
        format!(
            "{}, which is not a function{hint}; the functions are {}",
            quote(name),
            quote_all(names(), "and")
        )
    }
}

#[derive(Clone, Copy)]
pub struct Fit {
    pub clickable: usize,
    pub fields: usize,
    /// It is equal for equal citations.
    pub fingerprint: u64,
}

impl Fit {
    pub fn of(mapping: &Mapping, payloads: &[Node]) -> Self {
        // A mapping past the item limit ranks first, so that the check reports the limit.
        let Some(resolution) = Resolution::new(mapping, payloads) else {
            return Self { clickable: usize::MAX, fields: 0, fingerprint: 0 };
        };
        let mut hasher = DefaultHasher::new();
        for citation in &resolution.citations {
            (citation.status as u8, Field::ALL.map(|field| citation.text(field))).hash(&mut hasher);
        }
        // An empty list and a path that finds nothing differ only in their findings.
        resolution.selection.nodes.is_empty().hash(&mut hasher);
        Self {
            clickable: resolution.clickable(),
            fields: resolution.resolved_fields(),
            fingerprint: hasher.finish(),
        }
    }
}
