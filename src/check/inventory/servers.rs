//! The servers of a check, each with the runtime that it is and the catalog of its tools.

use crate::check::{Server, ServerOrigin};
use crate::json::References;
use crate::manifest::{Plugin, Runtime};
use crate::schema::Catalog;

pub struct KnownServer<'a> {
    pub server: &'a Server,
    pub catalog: Option<Catalog<'a>>,
    pub serves: Serves<'a>,
    /// The index of the newest evidence of this server, which may be this one.
    pub newest: usize,
}

#[derive(Clone, Copy)]
pub enum Serves<'a> {
    /// It holds the index of a plugin, and the runtime in it.
    Runtime(usize, &'a Runtime<'a>),
    /// It belongs to a plugin that this check leaves out.
    AnotherPlugin,
    Unknown,
}

pub fn of<'a>(
    plugins: &'a [Plugin<'a>],
    servers: &'a [Server],
    references: &'a References,
) -> Vec<KnownServer<'a>> {
    let mcp_runtimes =
        plugins.iter().flat_map(|plugin| &plugin.runtimes.all).filter(|it| it.is_mcp);
    let has_one_mcp_runtime = mcp_runtimes.count() <= 1;
    let known = |(index, server): (usize, &'a Server)| {
        let serves = serves(plugins, server);
        let list = server.tools.as_ref().map(|tools| tools.tool_list()).unwrap_or_default();
        let mut catalog = Catalog::of_tools(&list.pages, references);
        if let Some(catalog) = &mut catalog {
            // One list cannot speak for several servers, nor one page for the next.
            let is_the_only_one = has_one_mcp_runtime || !matches!(serves, Serves::Unknown);
            catalog.is_complete &= !list.has_more && is_the_only_one;
        }
        let is_newer = |other: &Server| match (&server.origin, &other.origin) {
            (ServerOrigin::Recorded(_), ServerOrigin::Called) => {
                // A server that has lost every tool shares none with its own recordings.
                let has_lost_all = other.runtime.is_none() && other.tool_names().is_empty();
                other.is_the_same_as(server) || (servers.len() == 2 && has_lost_all)
            }
            (ServerOrigin::Recorded(_), ServerOrigin::Given) => {
                servers.len() == 2 || other.is_the_same_as(server)
            }
            (ServerOrigin::Given, ServerOrigin::Called) => true,
            _ => false,
        };
        let newest = (0..servers.len()).filter(|other| is_newer(&servers[*other]));
        let newest = newest.min_by_key(|other| &servers[*other].origin).unwrap_or(index);
        KnownServer { server, catalog, serves, newest }
    };
    servers.iter().enumerate().map(known).collect()
}

fn serves<'a>(plugins: &'a [Plugin<'a>], server: &Server) -> Serves<'a> {
    let Some(place) = server.runtime.as_ref().filter(|_| !plugins.is_empty()) else {
        return Serves::Unknown;
    };
    let is_named = |plugin: &Plugin| plugin.source().is_at(&place.plugin);
    let Some(index) = plugins.iter().position(is_named) else { return Serves::AnotherPlugin };
    let runtime = plugins[index].runtimes.all.get(place.index);
    runtime.map_or(Serves::Unknown, |runtime| Serves::Runtime(index, runtime))
}
