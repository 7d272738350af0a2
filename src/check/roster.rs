//! Every tool that a check knows of, each with its replies.

use std::collections::{HashMap, HashSet};

use super::catalogs::Catalogs;
use super::pairing::{Pairing, Target};
use crate::json::Node;
use crate::manifest::{Function, Plugin};
use crate::source::Span;

/// A declared function, or a tool that is discovered at run time.
pub struct Member<'m, 'r> {
    /// It is the member's place in the roster, and that of its judgement in the report.
    pub index: usize,
    pub plugin: Option<&'m Plugin<'m>>,
    pub function: Option<&'m Function<'m>>,
    pub name: Option<&'m str>,
    pub pairings: Vec<&'m Pairing<'r>>,
    pub sample: Option<&'m Pairing<'r>>,
}

impl Member<'_, '_> {
    /// Where a finding about the whole tool points.
    pub fn span(&self, catalogs: &Catalogs) -> Option<Span> {
        let entry = catalogs.describe(self.plugin, self.name).entry;
        let name = self.function.map(Function::name_node).or(entry.map(|entry| entry.name_node));
        let runtimes = self.plugin.map(|plugin| {
            plugin.root.filled(&["runtimes", "agentConnectors"]).unwrap_or(plugin.root)
        });
        let in_manifest = name.map(Node::span).or(runtimes.map(|it| it.key_span().first_line()));
        in_manifest.or_else(|| Some(self.pairings.first()?.reply.source.span(0..0)))
    }
}

/// The tools come in the order of their plugins, and in each the declared ones come first. A plugin
/// whose tools are not known has one without a name.
pub fn of<'m, 'r>(
    plugins: &'m [Plugin<'m>],
    catalogs: &'m Catalogs,
    pairings: &'m [Pairing<'r>],
) -> Vec<Member<'m, 'r>> {
    let mut keys = Vec::new();
    for (index, plugin) in plugins.iter().enumerate() {
        for (position, function) in plugin.functions.iter().enumerate() {
            keys.push((
                Target { plugin: Some(index), function: Some(position) },
                Some(function.name),
            ));
        }
        let discovered = Target { plugin: Some(index), function: None };
        keys.extend(catalogs.discovered(plugin).into_iter().map(|name| (discovered, Some(name))));
    }
    if plugins.is_empty() {
        let without_manifest = Target { plugin: None, function: None };
        keys.extend(catalogs.captured_names().map(|name| (without_manifest, Some(name))));
    }
    let mut pairings_by_key: HashMap<_, Vec<_>> =
        keys.iter().map(|key| (*key, Vec::new())).collect();
    let mut samples_by_key = HashMap::new();
    for pairing in pairings {
        let key = (pairing.target, pairing.name.as_deref());
        if pairing.is_sample {
            samples_by_key.insert(key, pairing);
            continue;
        }
        if !pairings_by_key.contains_key(&key) {
            keys.push(key);
        }
        pairings_by_key.entry(key).or_default().push(pairing);
    }
    let with_tools: HashSet<_> = keys.iter().map(|(target, _)| target.plugin).collect();
    for index in (0..plugins.len()).filter(|index| !with_tools.contains(&Some(*index))) {
        keys.push((Target { plugin: Some(index), function: None }, None));
    }
    keys.sort_by_key(|(target, _)| target.plugin);
    let member = |(index, key @ (target, name)): (usize, (Target, _))| Member {
        index,
        plugin: target.plugin.map(|index| &plugins[index]),
        function: target.function_in(plugins),
        name,
        pairings: pairings_by_key.remove(&key).unwrap_or_default(),
        sample: samples_by_key.remove(&key),
    };
    keys.into_iter().enumerate().map(member).collect()
}
