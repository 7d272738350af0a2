//! Which runtime the server is, and which of its tools Copilot would call.

use super::Settings;
use super::calling::Callable;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{list, quote};
use crate::live::Endpoint;
use crate::manifest::{Description, Mapping, Plugin, Runtime};
use crate::schema::Catalog;

/// Without a manifest, the server is taken for an MCP server whose tools are all discovered.
pub struct Target<'a>(Option<Served<'a>>);

#[derive(Clone, Copy)]
struct Served<'a> {
    plugin: &'a Plugin<'a>,
    index: usize,
    runtime: &'a Runtime<'a>,
}

impl<'a> Target<'a> {
    pub fn choose(plugins: &'a [Plugin<'a>], settings: &Settings) -> Result<Self, Failure> {
        if plugins.is_empty() {
            return Ok(Self(None));
        }
        let address = match &settings.endpoint {
            Endpoint::Http { url, .. } => Some(url.as_str().trim_end_matches('/')),
            Endpoint::Stdio { .. } => None,
        };
        let mut candidates = Vec::new();
        for plugin in plugins {
            for (index, runtime) in plugin.runtimes.all.iter().enumerate() {
                if runtime.is_mcp
                    || address.is_some() && runtime.node.text_of("type") == Some("OpenApi")
                {
                    candidates.push(Served { plugin, index, runtime });
                }
            }
        }
        let names: Vec<_> =
            settings.asked.iter().map(|(name, _)| name.as_str()).chain(settings.function).collect();
        narrow(&mut candidates, |served| served.address().is_some() && served.address() == address);
        narrow(&mut candidates, |served| names.iter().all(|name| served.declares(name)));
        narrow(&mut candidates, |served| {
            names.iter().all(|name| served.declares(name) || served.discovers(name))
        });
        match candidates[..] {
            [served] => Ok(Self(Some(served))),
            [] if address.is_none() => Err(Failure::new(
                "--stdio starts an MCP server, and no plugin here has a `RemoteMCPServer` runtime",
            )),
            [] => Err(Failure::new(
                "no plugin here has a `RemoteMCPServer` or `OpenApi` runtime to call",
            )),
            _ => Err(Failure::new(format!(
                "the server could be {}; {}name one of its functions with --call",
                list(candidates.iter().map(Served::in_words), "or"),
                if plugins.len() > 1 { "give its manifest as PATH, or " } else { "" }
            ))),
        }
    }

    pub fn is_mcp(&self) -> bool {
        self.0.is_none_or(|served| served.runtime.is_mcp)
    }

    pub fn description(&self) -> Description<'a> {
        self.0.map_or(Description::None, |served| served.runtime.description)
    }

    pub fn identity(&self) -> Option<(String, usize)> {
        self.0.map(|served| (served.plugin.name().to_owned(), served.index))
    }

    /// The declared functions come first, and then what is discovered, in the server's order.
    pub fn callables<'c, 'e>(&'c self, catalog: &'c Catalog<'e>) -> Vec<Callable<'c, 'e>> {
        let mut callables = Vec::new();
        for function in self.0.iter().flat_map(|served| &served.plugin.functions) {
            let is_run = self.0.is_some_and(|served| served.runtime.runs(function.name));
            let is_new = callables.iter().all(|earlier: &Callable| earlier.name != function.name);
            if is_run
                && is_new
                && let Some(entry) = catalog.get(function.name)
            {
                let maps_a_url = function.maps_a_url();
                callables.push(Callable {
                    name: function.name,
                    entry,
                    mapping: function.mapping.clone(),
                    maps_a_url,
                });
            }
        }
        for entry in &catalog.entries {
            let is_discovered = self.0.is_none_or(|served| served.discovers(entry.name));
            if is_discovered && callables.iter().all(|earlier| earlier.name != entry.name) {
                callables.push(Callable {
                    name: entry.name,
                    entry,
                    mapping: Mapping::default(),
                    maps_a_url: false,
                });
            }
        }
        callables
    }
}

/// Keeps the candidates that fit, unless none does.
fn narrow(candidates: &mut Vec<Served>, fits: impl Fn(&Served) -> bool) {
    if candidates.iter().any(&fits) {
        candidates.retain(fits);
    }
}

impl Served<'_> {
    fn address(&self) -> Option<&str> {
        Some(self.runtime.address()?.trim_end_matches('/'))
    }

    fn declares(&self, name: &str) -> bool {
        self.runtime.runs(name)
            && self.plugin.functions.iter().any(|function| function.name == name)
    }

    fn discovers(&self, name: &str) -> bool {
        let is_within_reach = match self.runtime.description {
            Description::Tools(pinned) if !self.runtime.takes_any_name() => {
                pinned.elements().any(|tool| tool.text_of("name") == Some(name))
            }
            _ => true,
        };
        self.plugin.discovers_tools() && self.runtime.runs(name) && is_within_reach
    }

    fn in_words(&self) -> String {
        let kind = self.runtime.node.text_of("type").unwrap_or("connector");
        format!(
            "the {kind} {} of {}",
            quote(self.address().unwrap_or("runtime")),
            self.plugin.name()
        )
    }
}
