//! Which tool a reply belongs to.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::catalogs::Catalogs;
use super::fit::Fit;
use super::pairing::{Pairing, Target};
use super::{Inputs, Provenance, Response};
use crate::capture::{CallName, Reply};
use crate::diagnostic::Failure;
use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::{quote, quote_all};
use crate::json::Node;
use crate::manifest::{Files, Plugin};
use crate::rules::Choice;
use crate::source::Origin;

/// The replies of one response.
#[derive(Default)]
pub struct Sorted<'r> {
    pub pairings: Vec<Pairing<'r>>,
    /// These fit no tool. Each is the name of the tool that it claims to be from.
    pub strangers: Vec<Option<String>>,
}

pub struct Chooser<'a> {
    plugins: &'a [Plugin<'a>],
    pub flag: Option<&'a str>,
    /// The manifest whose server was called.
    served: Option<&'a str>,
    by_manifest: HashMap<&'a str, usize>,
    /// It has the declared functions, and the discovered tools that are known.
    by_name: HashMap<&'a str, Vec<Target>>,
    /// These have `response_semantics`, if any have, so that inference cannot hide a broken mapping.
    candidates: Vec<Target>,
    functions: usize,
    discovering: Option<Target>,
}

impl<'a> Chooser<'a> {
    pub fn new(
        plugins: &'a [Plugin<'a>],
        catalogs: &'a Catalogs,
        files: &Files,
        inputs: &'a Inputs,
    ) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        let (mut all, mut with_semantics) = (Vec::new(), Vec::new());
        for (index, plugin) in plugins.iter().enumerate() {
            for (position, function) in plugin.functions.iter().enumerate() {
                let target = Target { plugin: Some(index), function: Some(position) };
                by_name.entry(function.name).or_default().push(target);
                all.push(target);
                if function.semantics.is_some() {
                    with_semantics.push(target);
                }
            }
        }
        for (index, plugin) in plugins.iter().enumerate() {
            for name in catalogs.discovered(plugin) {
                by_name
                    .entry(name)
                    .or_insert_with(|| vec![Target { plugin: Some(index), function: None }]);
            }
        }
        if plugins.is_empty() {
            let target = Target { plugin: None, function: None };
            by_name.extend(catalogs.captured_names().map(|name| (name, vec![target])));
        }
        let discovering = plugins.iter().position(Plugin::discovers_tools);
        let can_discover = discovering.is_some() || files.has_no_manifest();
        Self {
            plugins,
            flag: inputs.function.as_deref(),
            served: inputs
                .visit
                .as_ref()
                .and_then(|visit| Some(visit.runtime.as_ref()?.0.as_str())),
            by_manifest: plugins.iter().map(Plugin::name).zip(0..).collect(),
            by_name,
            functions: all.len(),
            candidates: if with_semantics.is_empty() { all } else { with_semantics },
            discovering: can_discover.then_some(Target { plugin: discovering, function: None }),
        }
    }

    pub fn named(&self, name: &str) -> Option<&[Target]> {
        let declared = self.by_name.get(name).map(Vec::as_slice);
        declared.or(self.discovering.as_ref().map(std::slice::from_ref))
    }

    /// Whether an MCP server runs the tool of a pairing.
    pub fn is_mcp(&self, pairing: &Pairing) -> bool {
        let Some(plugin) = pairing.target.plugin else { return false };
        let runtimes = &self.plugins[plugin].runtimes;
        let own = pairing.name.as_deref().map(|name| runtimes.of(name)).unwrap_or_default();
        runtimes.are_all_mcp() || !own.is_empty() && own.iter().all(|runtime| runtime.is_mcp)
    }

    pub fn sort<'r>(
        &self,
        index: usize,
        response: &Response,
        replies: &'r [Reply<'r>],
    ) -> Sorted<'r> {
        let is_recorded = response.provenance == Provenance::Recorded;
        let stem = match &response.capture.source().origin {
            Origin::File(file) => CallName::of_file(file).map(|call| call.function),
            _ => None,
        };
        let mut sorted = Sorted::default();
        if is_recorded && self.flag.is_some() && self.flag != stem.as_deref() {
            return sorted;
        }
        let by_file = stem.as_deref().filter(|stem| is_recorded || self.by_name.contains_key(stem));
        let (own, manifest) = match &response.provenance {
            Provenance::Live { call, .. } => (Some(call.function.as_str()), self.served),
            Provenance::Sample { manifest, function } => {
                (Some(function.as_str()), manifest.as_deref())
            }
            Provenance::Given | Provenance::Recorded => (None, None),
        };
        for (number, reply) in replies.iter().enumerate() {
            let ways = [
                (own, Choice::Own),
                (self.flag, Choice::Flag),
                (reply.tool, Choice::Request),
                (by_file, Choice::FileName),
            ];
            let named = ways.into_iter().find_map(|(name, choice)| Some((name?, choice)));
            let name = named.as_ref().map(|(name, _)| *name);
            let payloads = reply.payloads();
            let in_manifest =
                manifest.zip(own).and_then(|(manifest, name)| self.in_manifest(manifest, name));
            let chosen = in_manifest
                .map(|target| (target, Choice::Own))
                .or_else(|| self.choose(&payloads, named));
            let Some((target, choice)) = chosen else {
                sorted.strangers.push(name.map(str::to_owned));
                continue;
            };
            let declared = target.function_in(self.plugins).map(|function| function.name);
            sorted.pairings.push(Pairing {
                position: (index, number),
                reply,
                payloads,
                target,
                name: declared.or(name).map(str::to_owned),
                choice,
                is_sample: matches!(response.provenance, Provenance::Sample { .. }),
                expectation: None,
                recordings: Vec::new(),
            });
        }
        sorted
    }

    fn in_manifest(&self, manifest: &str, name: &str) -> Option<Target> {
        let plugin = Some(*self.by_manifest.get(manifest)?);
        let mut declared = self.by_name.get(name).into_iter().flatten().copied();
        Some(
            declared
                .find(|target| target.plugin == plugin)
                .unwrap_or(Target { plugin, function: None }),
        )
    }

    fn choose(&self, payloads: &[Node], named: Option<(&str, Choice)>) -> Option<(Target, Choice)> {
        let (candidates, choice) = match named {
            Some((name, choice)) => (self.named(name)?, choice),
            None if self.functions == 0 => return Some((self.discovering?, Choice::Discovery)),
            None if self.functions == 1 => (&self.candidates[..], Choice::Only),
            None => (&self.candidates[..], Choice::BestFit(Vec::new())),
        };
        match candidates {
            [only] => Some((*only, choice)),
            _ => self.best_fit(candidates, payloads),
        }
    }

    fn best_fit(&self, candidates: &[Target], payloads: &[Node]) -> Option<(Target, Choice)> {
        #[expect(clippy::mutable_key_type, reason = "a path is hashed by its text alone")]
        let mut fits_by_mapping = HashMap::new();
        let mut fits = Vec::new();
        for &target in candidates {
            let mapping = &target.function_in(self.plugins)?.mapping;
            let fit = *fits_by_mapping.entry(mapping).or_insert_with(|| Fit::of(mapping, payloads));
            fits.push((target, fit));
        }
        let &(best, best_fit) =
            fits.iter().min_by_key(|(_, fit)| Reverse((fit.clickable, fit.fields)))?;
        let would_differ = fits.iter().any(|(_, fit)| fit.fingerprint != best_fit.fingerprint);
        let others = candidates.iter().copied().filter(|other| would_differ && *other != best);
        Some((best, self.guess(best, others.collect())))
    }

    fn guess(&self, best: Target, others: Vec<Target>) -> Choice {
        let name =
            |target: Target| target.function_in(self.plugins).map_or("", |function| function.name);
        let plugin = |target: Target| {
            target.plugin.map_or("", |index| self.plugins[index].name()).to_owned()
        };
        let is_namesake =
            |other: &Target| other.plugin != best.plugin && name(*other) == name(best);
        if !others.is_empty() && others.iter().all(is_namesake) {
            return Choice::BestNamesake(others.into_iter().map(plugin).collect());
        }
        let describe = |other: Target| {
            if other.plugin == best.plugin {
                quote(name(other))
            } else {
                format!("{} in {}", quote(name(other)), plugin(other))
            }
        };
        Choice::BestFit(others.into_iter().map(describe).collect())
    }

    pub fn no_such_function(&self, subject: &str, name: &str) -> Failure {
        let names = || {
            self.plugins.iter().flat_map(|plugin| &plugin.functions).map(|function| function.name)
        };
        let hint = nearest(name, names())
            .map(|nearest| format!(" (did you mean {}?)", quote(nearest)))
            .unwrap_or_default();
        Failure::new(format!(
            "{subject} {}, which is no function{hint}; the functions are {}",
            quote(name),
            quote_all(names(), "and")
        ))
    }
}
