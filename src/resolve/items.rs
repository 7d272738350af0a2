//! Which values of the payloads are the items.

use std::collections::HashSet;
use std::ptr;

use serde_json::{Value, json};

use super::{Assumption, Assumptions};
use crate::json::Node;
use crate::json::path::{JsonPath, Segment};
use crate::manifest::Path;

/// By priority, as Microsoft documents them.
pub const RESULTS_ALIASES: [&str; 6] = ["results", "items", "data", "value", "records", "entries"];

/// The lists and single values that were picked.
pub struct Selection<'a> {
    /// Each pair is a payload and what was picked in it.
    pub nodes: Vec<(Node<'a>, Node<'a>)>,
    /// The results alias that inference used first.
    pub alias: Option<&'static str>,
}

impl<'a> Selection<'a> {
    pub fn new(data_path: &Path, payloads: &[Node<'a>], assumptions: &mut Assumptions) -> Self {
        match data_path {
            Path::Valid(path) => Self::by_path(path, payloads, assumptions),
            Path::Absent => Self::by_inference(payloads, assumptions),
            Path::Broken | Path::Unknown => Self { nodes: Vec::new(), alias: None },
        }
    }

    fn by_path(path: &JsonPath, payloads: &[Node<'a>], assumptions: &mut Assumptions) -> Self {
        let nodes: Vec<_> = payloads
            .iter()
            .flat_map(|&payload| path.select(payload).map(move |node| (payload, node)))
            .collect();
        let is_singular = path.segments().iter().all(Segment::is_singular);
        assumptions.add_if(!is_singular && !nodes.is_empty(), Assumption::EachSelectedNode);
        Self { nodes, alias: None }
    }

    fn by_inference(payloads: &[Node<'a>], assumptions: &mut Assumptions) -> Self {
        let aliased = |payload: Node<'a>| {
            RESULTS_ALIASES.into_iter().find_map(|alias| {
                Some((alias, payload.get(alias).filter(|list| list.value.is_array())?))
            })
        };
        let alias = payloads.iter().find_map(|&payload| aliased(payload)).map(|(alias, _)| alias);
        let has_a_list = alias.is_some() || payloads.iter().any(|payload| payload.value.is_array());
        let mut nodes = Vec::new();
        for &payload in payloads {
            if let Some((_, list)) = aliased(payload) {
                nodes.push((payload, list));
            } else if payload.value.is_array() || payload.value.is_null() {
                assumptions.add_if(payload.value.is_array(), Assumption::ArrayIsTheList);
                nodes.push((payload, payload));
            } else if payload.value.is_object() {
                let is_miscased = |(key, member): (&str, Node)| {
                    member.value.is_array()
                        && RESULTS_ALIASES.iter().any(|it| it.eq_ignore_ascii_case(key))
                };
                assumptions
                    .add_if(payload.members().any(is_miscased), Assumption::LetterCaseCounts);
                assumptions.add_if(!has_a_list, Assumption::ObjectIsTheItem);
                assumptions.add_if(has_a_list, Assumption::ListWinsOverObject);
                if !has_a_list {
                    nodes.push((payload, payload));
                }
            }
        }
        Self { nodes, alias }
    }

    /// The items that any of these filters selects.
    pub fn matches_of(&self, filters: &[JsonPath]) -> HashSet<*const Value> {
        let mut matches = HashSet::new();
        for filter in filters {
            for &(_, node) in &self.nodes {
                if node.value.is_array() {
                    matches.extend(filter.select(node).map(|item| ptr::from_ref(item.value)));
                } else if filter.first(&json!([node.value])).is_some() {
                    matches.insert(ptr::from_ref(node.value));
                }
            }
        }
        matches
    }

    /// Each pair is a payload and an item of it.
    pub fn items(&self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        self.nodes.iter().flat_map(|&(payload, node)| {
            let itself = (!node.value.is_array() && !node.value.is_null()).then_some(node);
            node.elements().chain(itself).map(move |item| (payload, item))
        })
    }
}
