//! Every tool that a check knows of, each with its replies.

use std::collections::HashMap;

use super::catalogs::Catalogs;
use super::pairing::{Pairing, Target};
use crate::manifest::{Function, Plugin};

/// A declared function, or a tool that is discovered at run time.
pub struct Member<'m, 'r> {
    pub plugin: Option<&'m Plugin<'m>>,
    pub function: Option<&'m Function<'m>>,
    pub name: Option<&'m str>,
    pub pairings: Vec<&'m Pairing<'r>>,
}

/// The tools come in the order of their plugins, and in each the declared ones come first.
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
    for pairing in pairings {
        let key = (pairing.target, pairing.name.as_deref());
        if !pairings_by_key.contains_key(&key) {
            keys.push(key);
        }
        pairings_by_key.entry(key).or_default().push(pairing);
    }
    keys.sort_by_key(|(target, _)| target.plugin);
    let member = |key @ (target, name): (Target, _)| Member {
        plugin: target.plugin.map(|index| &plugins[index]),
        function: target.function_in(plugins),
        name,
        pairings: pairings_by_key.remove(&key).unwrap_or_default(),
    };
    keys.into_iter().map(member).collect()
}
