//! Which runtime of the project a server is.

use std::collections::HashSet;

use super::ServerToCall;
use crate::check::RuntimePlace;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::{list, quote};
use crate::live::{Endpoint, HttpServer};
use crate::manifest::{Description, Plugin, Runtime};

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    plugin: &'a Plugin<'a>,
    index: usize,
    pub runtime: &'a Runtime<'a>,
}

/// The runtimes that a server may be, going by its address and by the names on the command line.
pub fn candidates<'a>(
    plugins: &'a [Plugin<'a>],
    server: &ServerToCall,
    names: &[&str],
) -> Result<Vec<Candidate<'a>>, Failure> {
    let address = match &server.endpoint {
        Endpoint::Http(HttpServer { url, .. }) => Some(url.as_str().trim_end_matches('/')),
        Endpoint::Stdio(_) => None,
    };
    let mut candidates = Vec::new();
    for plugin in
        plugins.iter().filter(|it| server.plugin.as_ref().is_none_or(|own| own == it.location()))
    {
        for (index, runtime) in plugin.runtimes.all.iter().enumerate() {
            if runtime.is_mcp
                || address.is_some() && runtime.node.text_of("type") == Some("OpenApi")
            {
                candidates.push(Candidate { plugin, index, runtime });
            }
        }
    }
    if candidates.is_empty() && !plugins.is_empty() {
        return Err(Failure::new(match address {
            Some(_) => "no plugin here has a `RemoteMCPServer` or `OpenApi` runtime to call",
            None => {
                "a command starts an MCP server, and no plugin here has a `RemoteMCPServer` runtime"
            }
        }));
    }

    narrow(&mut candidates, |it| !it.plugin.is_unused());
    narrow(&mut candidates, |it| it.address().is_some() && it.address() == address);
    narrow(&mut candidates, |it| names.iter().all(|name| it.known_names().contains(name)));
    Ok(candidates)
}

/// The one candidate that knows the most of the server's tools, or else the one that discovers them.
pub fn choose<'a>(
    mut candidates: Vec<Candidate<'a>>,
    tools: &HashSet<&str>,
) -> Result<Option<Candidate<'a>>, Failure> {
    let shared = |candidate: &Candidate| {
        candidate.known_names().iter().filter(|it| tools.contains(*it)).count()
    };
    match candidates.iter().map(shared).max() {
        Some(most @ 1..) => narrow(&mut candidates, |it| shared(it) == most),
        _ => narrow(&mut candidates, |it| {
            !tools.is_empty() && it.plugin.discovers_tools() && it.known_names().is_empty()
        }),
    }
    match candidates[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ => Err(Failure::new(format!(
            "the server could be {}; give its manifest as PATH, or name one of its functions with --call",
            list(candidates.iter().map(Candidate::in_words), "or"),
        ))),
    }
}

/// Keeps the candidates that fit, unless none does.
fn narrow(candidates: &mut Vec<Candidate>, fits: impl Fn(&Candidate) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&fits) {
        candidates.retain(fits);
    }
}

impl<'a> Candidate<'a> {
    pub fn place(self) -> RuntimePlace {
        RuntimePlace { plugin: self.plugin.location().to_owned(), index: self.index }
    }

    fn address(&self) -> Option<&str> {
        Some(self.runtime.address()?.trim_end_matches('/'))
    }

    /// The functions that it runs, and the tools that it pins.
    fn known_names(&self) -> HashSet<&'a str> {
        let mut names: HashSet<_> =
            self.plugin.functions.iter().map(|function| function.name).collect();
        if let Description::Tools(pinned) = self.runtime.description {
            names.extend(pinned.elements().filter_map(|tool| tool.text_of("name")));
        }
        names.retain(|name| self.runtime.runs(name));
        names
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
