//! The paths that are worth trying. Only a bounded part of a response is looked at.

use std::collections::VecDeque;

use crate::json::Node;
use crate::json::path::{JsonPath, Selector, member};
use crate::source::Vocabulary;

const MOST_NODES: usize = 50;
const MOST_MEMBERS: usize = 200;
const MOST_VISITS: usize = 400;
const MOST_PATHS: usize = 48;

/// The nodes that one path selects.
struct NodeGroup<'a> {
    route: String,
    name: &'a str,
    nodes: Vec<Node<'a>>,
}

impl<'a> NodeGroup<'a> {
    fn root(nodes: impl Iterator<Item = Node<'a>>) -> Self {
        Self { route: "$".to_owned(), name: "", nodes: nodes.take(MOST_NODES).collect() }
    }

    fn child(&self, segment: &str, name: &'a str, nodes: impl Iterator<Item = Node<'a>>) -> Self {
        Self {
            route: format!("{}{segment}", self.route),
            name,
            nodes: nodes.take(MOST_NODES).collect(),
        }
    }

    fn by_member(&self) -> Vec<Self> {
        let mut names = Vec::new();
        for name in self.nodes.iter().flat_map(|node| node.keys().take(MOST_MEMBERS)) {
            if names.len() < MOST_MEMBERS && !names.contains(&name) {
                names.push(name);
            }
        }
        names
            .into_iter()
            .map(|name| {
                self.child(&member(name), name, self.nodes.iter().filter_map(|node| node.get(name)))
            })
            .collect()
    }

    fn by_index(&self, most: usize) -> impl Iterator<Item = Self> {
        let at = |index: usize| {
            self.nodes.iter().filter_map(move |node| Some(node.at(node.value.get(index)?)))
        };
        (0..most).map(move |index| self.child(&format!("[{index}]"), self.name, at(index)))
    }

    /// SharePoint sends a record as a list of cells, each with a `Key` and a `Value`.
    fn by_cell(&self) -> Option<Vec<Self>> {
        let cells: Vec<_> = self.nodes.first()?.elements().take(MOST_MEMBERS).collect();
        let first = cells.first()?;
        let key = ["Key", "key", "Name", "name"].into_iter().find(|key| first.has(key))?;
        let value = ["Value", "value"].into_iter().find(|value| first.has(value))?;
        let is_of_a_cell = |name: &str| {
            name == key || name == value || Vocabulary("type").has_the_last_word_of(name)
        };
        if !first.keys().all(is_of_a_cell) {
            return None;
        }

        let names = cells.iter().filter_map(|cell| cell.text_of(key));
        let group = |name: &'a str| {
            let cell_of = |row: &Node<'a>| {
                row.elements().take(MOST_MEMBERS).find(|cell| cell.text_of(key) == Some(name))
            };
            let values = self.nodes.iter().filter_map(|row| cell_of(row)?.get(value));
            self.child(&format!("[?@.{key}=='{name}'].{value}"), name, values)
        };
        Some(names.filter(|name| !name.contains(['\'', '\\'])).map(group).collect())
    }

    fn has_containers(&self) -> bool {
        self.nodes.iter().any(|node| node.value.is_object() || node.value.is_array())
    }
}

/// Paths to lists of records and to single records, nearest first.
pub fn to_items(payloads: &[Node]) -> Vec<JsonPath> {
    let mut waiting = VecDeque::from([NodeGroup::root(payloads.iter().copied())]);
    let (mut lists, mut records) = (Vec::new(), Vec::new());
    for _ in 0..MOST_VISITS {
        let Some(group) = waiting.pop_front() else { break };
        if group.route.contains("[*]") && group.by_cell().is_some() {
            continue;
        }
        let elements =
            group.child("[*]", group.name, group.nodes.iter().flat_map(|node| node.elements()));
        let is_list = group.nodes.iter().any(|node| node.value.is_array());
        let mut children = group.by_member();
        if !is_list {
            records.push(group.route.clone());
        } else if elements.nodes.is_empty()
            || elements.nodes.iter().any(|node| node.value.is_object())
        {
            lists.push(group.route.clone());
        }
        if group.nodes.first().is_some_and(|node| is_keyed_list(*node)) {
            lists.push(format!("{}.*", group.route));
        }
        if elements.nodes.iter().any(|node| node.value.is_array()) {
            children.push(elements);
        } else if group.route == "$.content" {
            // Microsoft's page addresses the entries of `content` by index.
            children.extend(group.by_index(10).flat_map(|entry| entry.by_member()));
        } else {
            children.extend(elements.by_member());
        }
        waiting.extend(
            children.into_iter().filter(|child| child.has_containers() && !is_id(child.name)),
        );
    }
    lists.truncate(MOST_PATHS);
    records.truncate(MOST_PATHS);
    lists.iter().chain(&records).filter_map(|route| JsonPath::new(route)).collect()
}

/// The end of a `data_path` from its filter on, unless that only picks an MCP block.
pub fn filter_of(path: &JsonPath) -> Option<&str> {
    let filter = path.segments().iter().rfind(|segment| segment.selector == Selector::Filter)?;
    let (list, filter) = path.as_str().split_at(filter.range.start);
    (!list.ends_with(".content")).then_some(filter)
}

/// Such a key will be another in the next response.
fn is_id(key: &str) -> bool {
    key.parse::<i64>().is_ok()
}

/// An object whose members are records of one form.
fn is_keyed_list(node: Node) -> bool {
    let mut members = node.members().map(|(_, member)| member).take(MOST_NODES);
    let Some(first) = members.next().filter(|first| first.keys().next().is_some()) else {
        return false;
    };
    (node.keys().nth(1).is_some() || node.keys().all(is_id))
        && members.all(|member| member.keys().eq(first.keys()))
}

/// Paths from an item to the strings that `is_wanted` accepts by name and text, nearest first.
pub fn to_values<'a>(
    items: impl Iterator<Item = Node<'a>>,
    is_wanted: impl Fn(&str, &str) -> bool,
) -> Vec<JsonPath> {
    let mut waiting = VecDeque::from([NodeGroup::root(items)]);
    let mut routes = Vec::new();
    for _ in 0..MOST_VISITS {
        let Some(group) = waiting.pop_front() else { break };
        if group
            .nodes
            .iter()
            .filter_map(|node| node.as_str())
            .any(|text| is_wanted(group.name, text))
        {
            routes.push(group.route.clone());
        }
        let elements = group.by_cell().unwrap_or_else(|| group.by_index(1).collect());
        waiting.extend(
            group.by_member().into_iter().chain(elements).filter(|child| !child.nodes.is_empty()),
        );
    }
    routes.iter().filter_map(|route| JsonPath::new(route)).take(MOST_PATHS).collect()
}
