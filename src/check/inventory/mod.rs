//! Which tools exist, by the manifests, their descriptions and the servers' own lists. The survey
//! and the check both ask here.

mod servers;

use std::collections::{HashMap, HashSet};

pub use servers::{KnownServer, Serves};

use super::{PluginFilter, Server, ToolKey};
use crate::capture::abridged;
use crate::json::References;
use crate::manifest::{Description, Function, Plugin, Runtime};
use crate::rules::ToolSchema;
use crate::schema::Catalog;

/// Where a tool belongs. Each number is an index into the inventory's plugins or servers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ToolPlace {
    /// It holds the plugin, and the index of the function in it.
    Declared(usize, usize),
    Discovered(usize),
    /// There is no manifest. It holds the server, if that is known.
    Unlisted(Option<usize>),
}

impl ToolPlace {
    pub fn plugin(self) -> Option<usize> {
        match self {
            Self::Declared(plugin, _) | Self::Discovered(plugin) => Some(plugin),
            Self::Unlisted(_) => None,
        }
    }
}

pub struct Inventory<'a> {
    pub plugins: &'a [Plugin<'a>],
    pub servers: Vec<KnownServer<'a>>,
    /// They come in the order of their plugins, and in each the declared ones come first.
    pub tools: Vec<(ToolPlace, &'a str)>,
    by_name: HashMap<&'a str, Vec<ToolPlace>>,
    by_abridged_name: HashMap<String, &'a str>,
    /// Each is built once, however many functions and plugins share its description.
    catalogs: HashMap<usize, Option<Catalog<'a>>>,
}

impl<'a> Inventory<'a> {
    pub fn new(
        plugins: &'a [Plugin<'a>],
        servers: &'a [Server],
        references: &'a References,
    ) -> Self {
        let mut catalogs = HashMap::new();
        for runtime in plugins.iter().flat_map(|plugin| &plugin.runtimes.all) {
            let Some(key) = description_key(runtime) else { continue };
            catalogs.entry(key).or_insert_with(|| match runtime.description {
                Description::Tools(tools) => Catalog::of_tools(&[tools], references),
                _ => runtime.openapi().map(|root| Catalog::of_openapi(root, references)),
            });
        }
        let mut inventory = Self {
            plugins,
            servers: servers::of(plugins, servers, references),
            tools: Vec::new(),
            by_name: HashMap::new(),
            by_abridged_name: HashMap::new(),
            catalogs,
        };
        inventory.tools = inventory.list_tools();
        for &(place, name) in &inventory.tools {
            inventory.by_name.entry(name).or_default().push(place);
            let short = abridged(name);
            if short != name {
                inventory.by_abridged_name.insert(short, name);
            }
        }
        inventory
    }

    pub fn plugin(&self, place: ToolPlace) -> Option<&'a Plugin<'a>> {
        Some(&self.plugins[place.plugin()?])
    }

    pub fn function(&self, place: ToolPlace) -> Option<&'a Function<'a>> {
        let ToolPlace::Declared(plugin, function) = place else { return None };
        Some(&self.plugins[plugin].functions[function])
    }

    pub fn key<'k>(&self, place: ToolPlace, name: Option<&'k str>) -> ToolKey<'k>
    where
        'a: 'k,
    {
        ToolKey { manifest: self.plugin(place).map(|plugin| &**plugin.source()), name }
    }

    /// The server that this run has called, and that a tool belongs to.
    pub fn called_server_of(&self, place: ToolPlace, name: Option<&str>) -> Option<&'a Server> {
        let runs_it = |(index, known): &(usize, &KnownServer)| match known.serves {
            _ if !known.server.is_called() => false,
            Serves::Runtime(plugin, runtime) => {
                place.plugin() == Some(plugin) && name.is_none_or(|name| runtime.runs(name))
            }
            _ => self.is_on(*index, place),
        };
        self.servers.iter().enumerate().find(runs_it).map(|(_, known)| known.server)
    }

    /// Where a tool would belong if a called server had it. Only discovery needs no entry for it.
    pub fn place_for_a_lost_tool(&self, plugin: &PluginFilter) -> Option<ToolPlace> {
        let mut called = self
            .current_servers()
            .filter(|(_, known)| known.server.is_called() && known.catalog.is_some());
        called.find_map(|(index, known)| match known.serves {
            Serves::Runtime(own, _) => {
                let manifest = &self.plugins[own];
                let fits = manifest.discovers_tools() && plugin.admits(Some(manifest.source()));
                fits.then_some(ToolPlace::Discovered(own))
            }
            _ => (self.plugins.is_empty() && plugin.admits(None))
                .then_some(ToolPlace::Unlisted(Some(index))),
        })
    }

    /// Whether a plugin that an entry is for has a tool of this name. Without a manifest, a recorded
    /// list does not speak for the servers that were called.
    pub fn has(&self, plugin: &PluginFilter, name: &str) -> bool {
        let is_live = self.servers.iter().any(|known| known.server.is_called());
        self.named(name).iter().any(|&place| match place {
            ToolPlace::Unlisted(_) if is_live => self.called_server_of(place, None).is_some(),
            _ => plugin.admits(self.key(place, None).manifest),
        })
    }

    pub fn named(&self, name: &str) -> &[ToolPlace] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The tool of this name on a server. Another plugin may have one of the same name.
    pub fn place_on(&self, server: usize, name: &str) -> Option<ToolPlace> {
        self.named(name).iter().copied().find(|place| self.is_on(server, *place))
    }

    fn is_on(&self, server: usize, place: ToolPlace) -> bool {
        match self.servers[server].serves {
            Serves::Runtime(plugin, _) => place.plugin() == Some(plugin),
            _ => place == ToolPlace::Unlisted(Some(server)),
        }
    }

    /// The name of the tool that a file's name stands for.
    pub fn unabridged<'n>(&'n self, name: &'n str) -> &'n str {
        self.by_abridged_name.get(name).unwrap_or(&name)
    }

    /// Whether a tool of this name exists, or may yet be discovered.
    pub fn can_have(&self, name: &str) -> bool {
        !self.named(name).is_empty() || !self.is_complete()
    }

    /// Whether no tool can turn up that is not known now.
    pub fn is_complete(&self) -> bool {
        self.is_complete_for(&PluginFilter::default())
    }

    pub fn is_complete_for(&self, plugin: &PluginFilter) -> bool {
        if self.plugins.is_empty() {
            let mut lists = self.current_servers().map(|(_, known)| &known.catalog).peekable();
            return lists.peek().is_some()
                && lists.all(|list| list.as_ref().is_some_and(|it| it.is_complete));
        }
        let admitted = self.plugins.iter().filter(|it| plugin.admits(Some(it.source())));
        let discovering = admitted.filter(|plugin| plugin.discovers_tools());
        discovering.flat_map(|plugin| &plugin.runtimes.all).all(|runtime| {
            self.catalogs_to_discover(runtime).first().is_some_and(|catalog| catalog.is_complete)
        })
    }

    /// The tools that Copilot would call on a server.
    pub fn tools_of(&self, server: usize) -> impl Iterator<Item = (ToolPlace, &'a str)> {
        let mut seen = HashSet::new();
        let known = &self.servers[server];
        self.tools.iter().copied().filter(move |&(place, name)| match known.serves {
            Serves::Runtime(plugin, runtime) => {
                let catalog = known.catalog.as_ref().or(self.own_catalog(runtime));
                place.plugin() == Some(plugin)
                    && runtime.runs(name)
                    && catalog.is_some_and(|catalog| catalog.get(name).is_some())
                    && seen.insert(name)
            }
            _ => place == ToolPlace::Unlisted(Some(server)),
        })
    }

    pub fn describe<'d>(&'d self, place: ToolPlace, name: Option<&str>) -> ToolSchema<'d, 'a> {
        let Some(name) = name else { return ToolSchema::new(None) };
        let Some(plugin) = self.plugin(place) else {
            let list = self.list_at(place);
            let mut schema = ToolSchema::new(list.and_then(|list| list.get(name)));
            schema.missing_from = list.filter(|list| list.is_complete && schema.entry.is_none());
            return schema;
        };
        let runtimes = plugin.runtimes.of(name);
        let mut catalogs = runtimes.iter().flat_map(|runtime| self.catalogs_of(runtime));
        let mut schema = ToolSchema::new(catalogs.find_map(|catalog| catalog.get(name)));
        let lacks_it = |catalog: &&Catalog| catalog.is_complete && catalog.get(name).is_none();
        let lacking: Option<Vec<_>> =
            runtimes.iter().map(|runtime| self.catalogs_of(runtime).find(lacks_it)).collect();
        schema.missing_from = lacking.and_then(|lacking| lacking.first().copied());
        for runtime in runtimes {
            let own = self.own_catalog(runtime).and_then(|catalog| catalog.get(name));
            if runtime.names(name) || own.is_some() {
                schema.claims.push(runtime.node);
            }
            if self.lists_of(runtime).iter().any(|list| list.get(name).is_some()) {
                schema.pinned = schema.pinned.or(own);
            }
        }
        schema
    }

    fn list_at(&self, place: ToolPlace) -> Option<&Catalog<'a>> {
        let ToolPlace::Unlisted(server) = place else { return None };
        self.servers[server?].catalog.as_ref()
    }

    fn list_tools(&self) -> Vec<(ToolPlace, &'a str)> {
        let mut tools = Vec::new();
        for (index, plugin) in self.plugins.iter().enumerate() {
            let declared = plugin.functions.iter().enumerate();
            tools.extend(
                declared.map(|(position, it)| (ToolPlace::Declared(index, position), it.name)),
            );
            let mut seen: HashSet<_> =
                plugin.functions.iter().map(|function| function.name).collect();
            for runtime in plugin.runtimes.all.iter().filter(|_| plugin.discovers_tools()) {
                let listed =
                    self.catalogs_to_discover(runtime).into_iter().flat_map(Catalog::names);
                let discovered = listed.filter(|name| runtime.runs(name) && seen.insert(name));
                tools.extend(discovered.map(|name| (ToolPlace::Discovered(index), name)));
            }
        }
        for (index, known) in self.current_servers().filter(|_| self.plugins.is_empty()) {
            let mut seen = HashSet::new();
            let names =
                known.catalog.iter().flat_map(Catalog::names).filter(|name| seen.insert(*name));
            tools.extend(names.map(|name| (ToolPlace::Unlisted(Some(index)), name)));
        }
        tools
    }

    /// The servers of which there is no newer evidence.
    pub fn current_servers(&self) -> impl Iterator<Item = (usize, &KnownServer<'a>)> {
        self.servers.iter().enumerate().filter(|(index, known)| known.newest == *index)
    }

    /// Where tools are pinned, Copilot knows only those, unless it discovers any name.
    fn catalogs_to_discover(&self, runtime: &Runtime) -> Vec<&Catalog<'a>> {
        match self.own_catalog(runtime) {
            Some(pinned) if !runtime.takes_any_name() => vec![pinned],
            _ => self.catalogs_of(runtime).collect(),
        }
    }

    /// The server's own list comes first, since what is pinned may be stale.
    fn catalogs_of(&self, runtime: &Runtime) -> impl Iterator<Item = &Catalog<'a>> + use<'_, 'a> {
        self.lists_of(runtime).into_iter().chain(self.own_catalog(runtime))
    }

    fn own_catalog(&self, runtime: &Runtime) -> Option<&Catalog<'a>> {
        self.catalogs.get(&description_key(runtime)?)?.as_ref()
    }

    /// The list of the runtime's own server, or else the lists that could be any server's.
    fn lists_of(&self, runtime: &Runtime) -> Vec<&Catalog<'a>> {
        let (mut own, mut unassigned) = (Vec::new(), Vec::new());
        for (_, known) in self.current_servers().filter(|_| runtime.is_mcp) {
            match known.serves {
                Serves::Runtime(_, served) if served.node.identity() == runtime.node.identity() => {
                    own.extend(&known.catalog)
                }
                Serves::Unknown => unassigned.extend(&known.catalog),
                _ => {}
            }
        }
        if own.is_empty() { unassigned } else { own }
    }
}

fn description_key(runtime: &Runtime) -> Option<usize> {
    match runtime.description {
        Description::OpenApi(node)
        | Description::InlineOpenApi(node)
        | Description::Tools(node) => Some(node.identity()),
        _ => None,
    }
}
