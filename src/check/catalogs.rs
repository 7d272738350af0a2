//! The catalog of each runtime. Each is built once, however many functions and plugins use it.

use std::collections::{HashMap, HashSet};

use super::Inputs;
use crate::capture::Capture;
use crate::json::{Document, ParseError, References, Text};
use crate::manifest::{Description, Files, Plugin, Runtime};
use crate::rules::ToolSchema;
use crate::schema::Catalog;

/// The OpenAPI texts that manifests hold in `api_description`.
#[derive(Default)]
pub struct InlineDescriptions<'a> {
    documents: HashMap<usize, Document<'a>>,
    pub broken: Files,
}

impl<'a> InlineDescriptions<'a> {
    pub fn parse(plugins: &[Plugin<'a>]) -> Self {
        let mut inline = Self::default();
        for runtime in plugins.iter().flat_map(|plugin| &plugin.runtimes.all) {
            let Description::InlineOpenApi(string) = runtime.description else { continue };
            match Document::json_or_yaml(Text::Quoted(string)) {
                Ok(document) => drop(inline.documents.insert(string.identity(), document)),
                Err(ParseError::Syntax(error)) => inline.broken.unparsed.push(error),
                Err(ParseError::Refused(refusal)) => inline.broken.refusals.push(refusal),
            }
        }
        inline
    }
}

pub struct Catalogs<'a> {
    by_description: HashMap<usize, Option<Catalog<'a>>>,
    /// This is the server's own list of its tools.
    captured: Option<Catalog<'a>>,
    /// It is the identity of the runtime that the list is from, where that is known.
    served: Option<usize>,
}

fn key(runtime: &Runtime) -> Option<usize> {
    match runtime.description {
        Description::OpenApi(node)
        | Description::InlineOpenApi(node)
        | Description::Tools(node) => Some(node.identity()),
        _ => None,
    }
}

impl<'a> Catalogs<'a> {
    pub fn new(
        plugins: &[Plugin<'a>],
        inline: &'a InlineDescriptions<'a>,
        inputs: &'a Inputs,
        references: &'a References,
    ) -> Self {
        let mut by_description = HashMap::new();
        let runtimes = || plugins.iter().flat_map(|plugin| &plugin.runtimes.all);
        for (key, runtime) in runtimes().filter_map(|runtime| Some((key(runtime)?, runtime))) {
            by_description.entry(key).or_insert_with(|| match runtime.description {
                Description::OpenApi(root) => Some(Catalog::of_openapi(root, references)),
                Description::Tools(tools) => Catalog::of_tools(&[tools], references),
                _ => inline
                    .documents
                    .get(&key)
                    .map(|document| Catalog::of_openapi(document.root(), references)),
            });
        }
        let served = inputs.visit.as_ref().and_then(|visit| visit.runtime.as_ref()).and_then(
            |(manifest, index)| {
                let plugin = plugins.iter().find(|plugin| plugin.name() == manifest)?;
                Some(plugin.runtimes.all.get(*index)?.node.identity())
            },
        );
        let tools = inputs.tools.as_ref().map(Capture::tool_list).unwrap_or_default();
        let mut captured = Catalog::of_tools(&tools.pages, references);
        if let Some(captured) = &mut captured {
            // One list cannot speak for several servers, nor one page for the next.
            let servers = runtimes().filter(|runtime| runtime.is_mcp).count();
            captured.is_complete &= !tools.has_more && (servers <= 1 || served.is_some());
        }
        Self { by_description, captured, served }
    }

    fn own(&self, runtime: &Runtime) -> Option<&Catalog<'a>> {
        self.by_description.get(&key(runtime)?)?.as_ref()
    }

    fn listed_by(&self, runtime: &Runtime) -> Option<&Catalog<'a>> {
        let is_its_list =
            runtime.is_mcp && self.served.is_none_or(|it| it == runtime.node.identity());
        if is_its_list { self.captured.as_ref() } else { None }
    }

    /// The server's own list comes first, since what is pinned may be stale.
    fn of(&self, runtime: &Runtime) -> impl Iterator<Item = &Catalog<'a>> {
        self.listed_by(runtime).into_iter().chain(self.own(runtime))
    }

    pub fn describe<'d>(
        &'d self,
        plugin: Option<&Plugin<'d>>,
        name: Option<&str>,
    ) -> ToolSchema<'d, 'a> {
        let Some(name) = name else { return ToolSchema::new(None) };
        let Some(plugin) = plugin else {
            return ToolSchema::new(self.captured.as_ref().and_then(|tools| tools.get(name)));
        };
        let runtimes = plugin.runtimes.of(name);
        let mut entries = runtimes.iter().flat_map(|it| self.of(it)).filter_map(|it| it.get(name));
        let mut schema = ToolSchema::new(entries.next());
        let lacks_it = |catalog: &&Catalog| catalog.is_complete && catalog.get(name).is_none();
        let lacking: Option<Vec<_>> =
            runtimes.iter().map(|runtime| self.of(runtime).find(lacks_it)).collect();
        schema.missing_from = lacking.and_then(|lacking| lacking.first().copied());
        for runtime in runtimes {
            let own = self.own(runtime).and_then(|catalog| catalog.get(name));
            if runtime.names(name) || own.is_some() {
                schema.claims.push(runtime.node);
            }
            if self.listed_by(runtime).is_some_and(|tools| tools.get(name).is_some()) {
                schema.pinned = schema.pinned.or(own);
            }
        }
        schema
    }

    /// Whether the server's own list is whole, and has no such tool.
    pub fn server_lacks(&self, name: &str) -> bool {
        self.captured.as_ref().is_some_and(|tools| tools.is_complete && tools.get(name).is_none())
    }

    pub fn captured_names(&self) -> impl Iterator<Item = &str> {
        self.captured.iter().flat_map(|tools| &tools.entries).map(|entry| entry.name)
    }

    /// The tools that a plugin gets from its runtimes without declaring them.
    pub fn discovered(&self, plugin: &Plugin) -> Vec<&str> {
        let mut names = Vec::new();
        if !plugin.discovers_tools() {
            return names;
        }
        let mut seen: HashSet<_> = plugin.functions.iter().map(|function| function.name).collect();
        for runtime in &plugin.runtimes.all {
            // Where tools are pinned, Copilot knows only those, unless it discovers any name.
            let catalogs: Vec<_> = match self.own(runtime) {
                Some(pinned) if !runtime.takes_any_name() => vec![pinned],
                _ => self.of(runtime).collect(),
            };
            let listed = catalogs.into_iter().flat_map(Catalog::names);
            names.extend(listed.filter(|name| runtime.runs(name) && seen.insert(name)));
        }
        names
    }
}
