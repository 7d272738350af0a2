//! Every tool that gets a verdict, each with its replies.

use std::collections::{HashMap, HashSet};

use super::inventory::{Inventory, ToolPlace};
use super::pairing::{Paired, Pairing};
use super::{Policy, ToolKey};
use crate::json::Node;
use crate::json::path::JsonPath;
use crate::manifest::{Function, Mapping, Plugin};
use crate::resolve::Resolution;
use crate::source::Span;

/// A declared function, or a tool that is discovered at run time.
pub struct ToolReplies<'m, 'r> {
    /// It is also the index of its judgement in the report.
    pub index: usize,
    pub place: ToolPlace,
    pub plugin: Option<&'m Plugin<'m>>,
    pub function: Option<&'m Function<'m>>,
    pub name: Option<&'m str>,
    /// The function's own mapping or else inference, with the config's exemptions.
    pub mapping: Mapping,
    /// Where the config names it, if its server does not have it.
    pub wanted_at: Option<&'m Span>,
    pub pairings: Vec<&'m Pairing<'r>>,
    pub sample: Option<&'m Pairing<'r>>,
}

impl<'m, 'r> ToolReplies<'m, 'r> {
    /// A plugin or a server whose tools are not known has one without a name.
    pub fn of_each(
        inventory: &Inventory<'m>,
        paired: &'m Paired<'r>,
        policy: &Policy,
    ) -> Vec<Self> {
        let mut keys: Vec<_> =
            inventory.tools.iter().map(|&(place, name)| (place, Some(name))).collect();
        let mut replies: HashMap<_, Vec<_>> = keys.iter().map(|key| (*key, Vec::new())).collect();
        let mut samples = HashMap::new();
        for pairing in &paired.pairings {
            let key = (pairing.place, pairing.name.as_deref());
            if pairing.response.is_a_sample() {
                samples.insert(key, pairing);
                continue;
            }
            if !replies.contains_key(&key) {
                keys.push(key);
            }
            replies.entry(key).or_default().push(pairing);
        }
        let mut wanted = HashMap::new();
        for lost in &paired.lost_tools {
            let key = (lost.place, Some(lost.name));
            if !wanted.contains_key(&key) && !replies.contains_key(&key) {
                keys.push(key);
            }
            wanted.entry(key).or_insert(&lost.span);
        }
        let with_tools: HashSet<_> = keys.iter().filter_map(|(place, _)| place.plugin()).collect();
        let without_tools =
            (0..inventory.plugins.len()).filter(|index| !with_tools.contains(index));
        keys.extend(without_tools.map(|index| (ToolPlace::Discovered(index), None)));
        if keys.is_empty() {
            let servers = inventory.current_servers().map(|(index, _)| Some(index));
            keys.extend(servers.map(|server| (ToolPlace::Unlisted(server), None)));
        }
        keys.sort_by_key(|(place, _)| place.plugin());
        let tool = |(index, key @ (place, name))| {
            let (plugin, function) = (inventory.plugin(place), inventory.function(place));
            let own = function.map(|function| function.mapping.clone()).unwrap_or_default();
            let exemptions = policy.exemptions_of(inventory.key(place, name));
            Self {
                index,
                place,
                plugin,
                function,
                name,
                mapping: Mapping { exemptions, ..own },
                wanted_at: wanted.get(&key).copied(),
                pairings: replies.remove(&key).unwrap_or_default(),
                sample: samples.remove(&key),
            }
        };
        keys.into_iter().enumerate().map(tool).collect()
    }

    pub fn key(&self) -> ToolKey<'m> {
        ToolKey { manifest: self.plugin.map(|plugin| &**plugin.source()), name: self.name }
    }

    /// Whether a filter of the config selects an item of any reply.
    pub fn has_a_record_for(&self, filter: &JsonPath) -> bool {
        let mapping = Mapping { exemptions: vec![filter.clone()], ..self.mapping.clone() };
        let mut resolutions =
            self.pairings.iter().filter_map(|it| Resolution::new(&mapping, &it.payloads));
        resolutions.any(|resolution| !resolution.exempt.is_empty())
    }

    /// Where a finding about the whole tool points.
    pub fn span(&self, inventory: &Inventory) -> Option<Span> {
        let entry = inventory.describe(self.place, self.name).entry;
        let name = self.function.map(Function::name_node).or(entry.map(|entry| entry.name_node));
        let runtimes = self.plugin.map(|plugin| {
            plugin.root.non_null_member(&["runtimes", "agentConnectors"]).unwrap_or(plugin.root)
        });
        let in_manifest = name.map(Node::span).or(runtimes.map(|it| it.key_span().first_line()));
        let reply = self.pairings.first().map(|pairing| pairing.reply.source);
        let list =
            || inventory.servers.iter().find_map(|it| Some(&it.server.tools.as_ref()?.source));
        let elsewhere = reply.or_else(list).map(|source| source.span(0..0));
        self.wanted_at.cloned().or(in_manifest).or(elsewhere)
    }
}
