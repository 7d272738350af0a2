//! The operations of an OpenAPI file, or the tools of a server, by name.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::entry::ListHints;
use super::memo::Memo;
use super::{Effect, Entry, Schema, openapi};
use crate::diagnostic::spelling::Dictionary;
use crate::json::{Node, References};
use crate::source::placeholder;

pub struct Catalog<'a> {
    pub entries: Vec<Entry<'a>>,
    /// It is "operation" or "tool".
    pub noun: &'static str,
    pub file_name: &'a str,
    /// Whether a name that is not here is known not to exist.
    pub is_complete: bool,
    indexes: HashMap<String, usize>,
    dictionary: OnceCell<Dictionary>,
}

impl<'a> Catalog<'a> {
    pub fn of_openapi(root: Node<'a>, references: &'a References) -> Self {
        let operations = openapi::operations(Schema { node: root, root, references });
        let is_complete = operations.iter().all(Option::is_some);
        let memo = Rc::new(Memo::of_responses());
        let entries = operations.into_iter().flatten().filter_map(|(route, schema)| {
            let name_node = schema.node.get("operationId")?;
            let (name, route) = (name_node.as_str()?, Some(route));
            Some(Entry {
                name,
                name_node,
                schema,
                route,
                memo: Rc::clone(&memo),
                list_hints: ListHints::Unclear,
            })
        });
        let mut catalog = Self::new(entries.collect(), "operation", root);
        catalog.is_complete &= is_complete;
        // The Agents Toolkit makes a function's name of an id such as `notes.list`.
        for (index, entry) in catalog.entries.iter().enumerate() {
            let name =
                entry.name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
            catalog.indexes.entry(name).or_insert(index);
        }
        catalog
    }

    /// The tools of one or more `tools` arrays.
    pub fn of_tools(lists: &[Node<'a>], references: &'a References) -> Option<Self> {
        let memo = Rc::new(Memo::of_responses());
        let entries = lists.iter().flat_map(|list| list.elements()).filter_map(|node| {
            let name_node = node.get("name")?;
            let (name, schema) = (name_node.as_str()?, Schema { node, root: node, references });
            Some(Entry {
                name,
                name_node,
                schema,
                route: None,
                memo: Rc::clone(&memo),
                list_hints: ListHints::Unclear,
            })
        });
        let mut entries: Vec<_> = entries.collect();
        let has_the_defaults = |entry: &Entry| entry.hints() == (Some(false), Some(true));
        let list_hints = if entries.iter().any(|entry| entry.effect() == Effect::Reads) {
            ListHints::Chosen
        } else if entries.len() > 1 && entries.iter().all(has_the_defaults) {
            ListHints::Defaults
        } else {
            ListHints::Unclear
        };
        entries.iter_mut().for_each(|entry| entry.list_hints = list_hints);
        Some(Self::new(entries, "tool", *lists.first()?))
    }

    fn new(entries: Vec<Entry<'a>>, noun: &'static str, origin: Node<'a>) -> Self {
        let names = entries.iter().map(|entry| entry.name.to_owned());
        Self {
            noun,
            file_name: &origin.document.source().name,
            is_complete: !entries.iter().any(|entry| placeholder::is_in(entry.name)),
            indexes: names.zip(0..).collect(),
            dictionary: OnceCell::new(),
            entries,
        }
    }

    pub fn get(&self, name: &str) -> Option<&Entry<'a>> {
        self.indexes.get(name).map(|index| &self.entries[*index])
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.entries.iter().map(|entry| entry.name)
    }

    /// The name that `written` is a slip for.
    pub fn nearest(&self, written: &str) -> Option<&str> {
        self.dictionary.get_or_init(|| Dictionary::new(self.names())).nearest(written)
    }
}
