//! Groups that keep the order of a report.

use std::collections::HashMap;
use std::hash::Hash;

/// The things that share a key, in the order in which each key first appears. No group is empty.
pub fn grouped<K: Eq + Hash, T>(
    things: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut indexes) = (Vec::<Vec<T>>::new(), HashMap::new());
    for thing in things {
        let index = *indexes.entry(key(&thing)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(thing),
            None => groups.push(vec![thing]),
        }
    }
    groups
}
