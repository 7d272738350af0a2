//! Finding a member in any letter case, without reading all keys of a wide object each time.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::Value;

use super::value;

/// Up to this many members, reading the keys is quicker than an index.
const WIDE: usize = 32;

/// The keys of each wide object in one item, by the object's address and by their lowercase form.
#[derive(Default)]
pub struct Lookup(OnceCell<Indexes>);

type Indexes = HashMap<*const Value, HashMap<String, String>>;

impl Lookup {
    /// A member of `holder`, which may lie in `item`, and how many keys had to be read for it.
    pub fn member<'h>(
        &self,
        item: &Value,
        holder: &'h Value,
        name: &str,
    ) -> (Option<&'h Value>, usize) {
        let width = holder.as_object().map_or(0, |members| members.len());
        if width > WIDE {
            let indexes = self.0.get_or_init(|| {
                let mut indexes = Indexes::new();
                index(item, &mut indexes);
                indexes
            });
            if let Some(keys) = indexes.get(&std::ptr::from_ref(holder)) {
                return (keys.get(&name.to_lowercase()).and_then(|key| holder.get(key)), 1);
            }
        }
        (value::member(holder, name), width)
    }
}

fn index(value: &Value, indexes: &mut Indexes) {
    match value {
        Value::Array(elements) => elements.iter().for_each(|element| index(element, indexes)),
        Value::Object(members) => {
            if members.len() > WIDE {
                // Of two names that differ in letter case, the engine takes the first.
                let keys = members.keys().rev().map(|key| (key.to_lowercase(), key.clone()));
                indexes.insert(value, keys.collect());
            }
            members.values().for_each(|member| index(member, indexes));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_object_gives_what_a_narrow_one_gives() {
        for width in [0, 100] {
            let others = (0..width).map(|number| (format!("k{number}"), 0));
            let item: Value = others.chain([("Name".into(), 1), ("name".into(), 2)]).collect();
            let lookup = Lookup::default();
            assert_eq!(lookup.member(&item, &item, "name").0, Some(&1.into()));
            assert_eq!(lookup.member(&item, &item, "absent").0, None);
        }
    }
}
