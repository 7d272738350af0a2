//! Every tool that gets a verdict, each with its replies.

use std::collections::{HashMap, HashSet};

use super::inventory::{Inventory, ToolPlace};
use super::pairing::Pairing;
use crate::json::Node;
use crate::manifest::{Function, Plugin};
use crate::source::Span;

/// A declared function, or a tool that is discovered at run time.
pub struct ToolReplies<'m, 'r> {
    /// It is also the index of its judgement in the report.
    pub index: usize,
    pub place: ToolPlace,
    pub plugin: Option<&'m Plugin<'m>>,
    pub function: Option<&'m Function<'m>>,
    pub name: Option<&'m str>,
    pub pairings: Vec<&'m Pairing<'r>>,
    pub sample: Option<&'m Pairing<'r>>,
}

impl<'m, 'r> ToolReplies<'m, 'r> {
    /// A plugin whose tools are not known has one without a name.
    pub fn of_each(inventory: &Inventory<'m>, pairings: &'m [Pairing<'r>]) -> Vec<Self> {
        let mut keys: Vec<_> =
            inventory.tools.iter().map(|&(place, name)| (place, Some(name))).collect();
        let mut replies: HashMap<_, Vec<_>> = keys.iter().map(|key| (*key, Vec::new())).collect();
        let mut samples = HashMap::new();
        for pairing in pairings {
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
        let with_tools: HashSet<_> = keys.iter().filter_map(|(place, _)| place.plugin()).collect();
        let without_tools =
            (0..inventory.plugins.len()).filter(|index| !with_tools.contains(index));
        keys.extend(without_tools.map(|index| (ToolPlace::Discovered(index), None)));
        keys.sort_by_key(|(place, _)| place.plugin());
        let tool = |(index, key @ (place, name))| Self {
            index,
            place,
            plugin: inventory.plugin(place),
            function: inventory.function(place),
            name,
            pairings: replies.remove(&key).unwrap_or_default(),
            sample: samples.remove(&key),
        };
        keys.into_iter().enumerate().map(tool).collect()
    }

    /// Where a finding about the whole tool points.
    pub fn span(&self, inventory: &Inventory) -> Option<Span> {
        let entry = inventory.describe(self.place, self.name).entry;
        let name = self.function.map(Function::name_node).or(entry.map(|entry| entry.name_node));
        let runtimes = self.plugin.map(|plugin| {
            plugin.root.non_null_member(&["runtimes", "agentConnectors"]).unwrap_or(plugin.root)
        });
        let in_manifest = name.map(Node::span).or(runtimes.map(|it| it.key_span().first_line()));
        in_manifest.or_else(|| Some(self.pairings.first()?.reply.source.span(0..0)))
    }
}
