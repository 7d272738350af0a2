//! A function's `response_semantics`.

use super::{Field, Key, Mapping, Path, PerField};
use crate::diagnostic::spelling::nearest;
use crate::json::Node;

#[derive(Clone, Copy)]
pub struct Semantics<'a> {
    pub node: Node<'a>,
}

/// A key that does not belong where it stands.
pub struct UnknownKey<'a> {
    pub name: &'a str,
    pub value: Node<'a>,
    pub parent: Node<'a>,
    /// The keys that belong there.
    pub allowed: &'static [Key],
    /// The key that was meant, which may belong at the other level.
    pub meant: Option<Key>,
    pub is_misspelling: bool,
}

impl<'a> Semantics<'a> {
    pub const NAME: &'static str = "response_semantics";

    pub fn get(self, key: Key) -> Option<Node<'a>> {
        let holder = if key.is_property() { self.get(Key::Properties)? } else { self.node };
        match holder.get(key.name()) {
            // The citations page spells it so, and that card is previewed too.
            None if key == Key::StaticTemplate => holder.get("staticTemplate"),
            value => value,
        }
    }

    /// Each value that must be a JSONPath, with its key.
    pub fn paths(self) -> impl Iterator<Item = (Key, Node<'a>)> {
        let keys = [Key::DataPath].iter().chain(Key::INNER);
        keys.filter_map(move |&key| Some((key, self.get(key)?)))
    }

    pub fn mapping(self) -> Mapping {
        let fields = PerField::from_fn(|field| Path::read(self.get(Key::Field(field))));
        Mapping { data_path: Path::read(self.get(Key::DataPath)), fields, exemptions: Vec::new() }
    }

    pub fn unknown_keys(self) -> Vec<UnknownKey<'a>> {
        let mut unknown = unknown_keys_of(self.node, Key::OUTER);
        if let Some(properties) = self.get(Key::Properties) {
            unknown.extend(unknown_keys_of(properties, Key::INNER));
        }
        unknown
    }
}

fn unknown_keys_of<'a>(parent: Node<'a>, allowed: &'static [Key]) -> Vec<UnknownKey<'a>> {
    let mut unknown = Vec::new();
    for (name, value) in parent.members() {
        if name.starts_with("x-") || allowed.iter().any(|key| key.name() == name) {
            continue;
        }
        let misspelt = nearest_key(name, allowed);
        let at_either_level = nearest_key(name, &[Key::OUTER, Key::INNER].concat());
        let aliased = Field::ALL.into_iter().find(|field| field.aliases().contains(&name));
        let meant = misspelt.or(at_either_level).or(aliased.map(Key::Field));
        let is_misspelling = misspelt.is_some();
        unknown.push(UnknownKey { name, value, parent, allowed, meant, is_misspelling });
    }
    unknown
}

fn nearest_key(written: &str, keys: &[Key]) -> Option<Key> {
    let name = nearest(written, keys.iter().map(|key| key.name()))?;
    keys.iter().copied().find(|key| key.name() == name)
}
