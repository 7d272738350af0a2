//! Which tool each reply belongs to.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::fit::Fit;
use super::{Inputs, Response};
use crate::capture::Reply;
use crate::diagnostic::Failure;
use crate::diagnostic::spelling::nearest;
use crate::diagnostic::wording::{quote, quote_all};
use crate::json::Node;
use crate::manifest::{Files, Function, Plugin};
use crate::rules::Choice;
use crate::source::Origin;

/// Indexes into the plugins and their functions. A discovered tool has no function, and without a
/// manifest it has no plugin either.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub plugin: Option<usize>,
    pub function: Option<usize>,
}

impl Target {
    pub fn function_in<'a>(self, plugins: &'a [Plugin<'a>]) -> Option<&'a Function<'a>> {
        plugins[self.plugin?].functions.get(self.function?)
    }
}

pub struct Pairing<'r> {
    /// The index of the response, and that of the reply in it.
    pub position: (usize, usize),
    pub reply: &'r Reply<'r>,
    pub payloads: Vec<Node<'r>>,
    pub target: Target,
    pub name: Option<String>,
    pub choice: Choice,
}

pub fn pair<'r>(
    plugins: &[Plugin],
    files: &Files,
    inputs: &'r Inputs,
    unchecked: &mut Vec<String>,
) -> Result<Vec<Pairing<'r>>, Failure> {
    let chooser = Chooser::new(plugins, files, inputs.function.as_deref());
    // A manifest that does not parse may well have the function.
    let is_excused = !files.unparsed_plugins.is_empty() || plugins.is_empty();
    if let Some(name) = chooser.flag
        && chooser.named(name).is_none()
        && !is_excused
    {
        return Err(chooser.no_such_function("`--function` names", name));
    }
    let mut pairings = Vec::new();
    for (index, response) in inputs.responses.iter().enumerate() {
        let mut sorted = chooser.sort(index, response, response.capture.replies());
        if let Some(replies) = response.capture.replies_as_mcp()
            && sorted.pairings.iter().any(|pairing| chooser.is_mcp(pairing))
        {
            sorted = chooser.sort(index, response, replies);
        }
        let is_excused = is_excused || response.is_recorded && inputs.policy.is_partial;
        for (file, name) in sorted.strangers {
            if let Some(name) = name
                && sorted.pairings.is_empty()
                && !is_excused
            {
                return Err(chooser.no_such_function(&format!("{file} is a response of"), name));
            }
            let name = quote(name.unwrap_or("a function"));
            unchecked.push(format!("{file}: a response of {name}, which no checked manifest has"));
        }
        pairings.extend(sorted.pairings);
    }
    if let Some(name) = chooser.flag
        && pairings.is_empty()
        && files.unparsed_plugins.is_empty()
    {
        return Err(Failure::new(format!(
            "`--function` names {}, and there is no response of it; did the command before the pipe \
            fail? Name a file, or `-` for standard input",
            quote(name)
        )));
    }
    Ok(pairings)
}

/// The replies of one response.
#[derive(Default)]
struct Sorted<'a, 'r> {
    pairings: Vec<Pairing<'r>>,
    /// These fit no tool. Each pair is the name of the file and that of the tool.
    strangers: Vec<(&'a str, Option<&'a str>)>,
}

/// The file's name up to its first dot.
fn file_stem<'a>(reply: &Reply<'a>) -> Option<&'a str> {
    let Origin::File(path) = &reply.source.origin else { return None };
    path.file_name()?.to_str()?.split('.').next()
}

struct Chooser<'a> {
    plugins: &'a [Plugin<'a>],
    flag: Option<&'a str>,
    by_name: HashMap<&'a str, Vec<Target>>,
    /// These have `response_semantics`, if any have, so that inference cannot hide a broken mapping.
    candidates: Vec<Target>,
    functions: usize,
    discovering: Option<Target>,
}

impl<'a> Chooser<'a> {
    fn new(plugins: &'a [Plugin<'a>], files: &Files, flag: Option<&'a str>) -> Self {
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
        let discovering = plugins.iter().position(Plugin::discovers_tools);
        let can_discover = discovering.is_some() || files.has_no_manifest();
        Self {
            plugins,
            flag,
            by_name,
            functions: all.len(),
            candidates: if with_semantics.is_empty() { all } else { with_semantics },
            discovering: can_discover.then_some(Target { plugin: discovering, function: None }),
        }
    }

    fn named(&self, name: &str) -> Option<&[Target]> {
        let declared = self.by_name.get(name).map(Vec::as_slice);
        declared.or(self.discovering.as_ref().map(std::slice::from_ref))
    }

    /// Whether an MCP server runs the tool of a pairing.
    fn is_mcp(&self, pairing: &Pairing) -> bool {
        let Some(plugin) = pairing.target.plugin else { return false };
        let runtimes = &self.plugins[plugin].runtimes;
        let own = pairing.name.as_deref().map(|name| runtimes.of(name)).unwrap_or_default();
        runtimes.are_all_mcp() || !own.is_empty() && own.iter().all(|runtime| runtime.is_mcp)
    }

    fn sort<'r: 'a>(
        &self,
        index: usize,
        response: &Response,
        replies: &'r [Reply<'r>],
    ) -> Sorted<'a, 'r> {
        let mut sorted = Sorted::default();
        for (number, reply) in replies.iter().enumerate() {
            let stem = file_stem(reply);
            if response.is_recorded && self.flag.is_some_and(|name| Some(name) != stem) {
                continue;
            }
            let by_file =
                stem.filter(|stem| response.is_recorded || self.by_name.contains_key(stem));
            let ways = [
                (self.flag, Choice::Flag),
                (reply.tool, Choice::Request),
                (by_file, Choice::FileName),
            ];
            let named = ways.into_iter().find_map(|(name, choice)| Some((name?, choice)));
            let name = named.as_ref().map(|(name, _)| *name);
            let payloads = reply.payloads();
            let Some((target, choice)) = self.choose(&payloads, named) else {
                sorted.strangers.push((&reply.source.name, name));
                continue;
            };
            let declared = target.function_in(self.plugins).map(|function| function.name);
            let name = declared.or(name).map(str::to_owned);
            let position = (index, number);
            sorted.pairings.push(Pairing { position, reply, payloads, target, name, choice });
        }
        sorted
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

    fn no_such_function(&self, subject: &str, name: &str) -> Failure {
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
