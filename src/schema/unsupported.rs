//! The OpenAPI features that Microsoft's page of known issues lists as not supported.

use std::collections::HashSet;

use super::{Entry, LONGEST_CHAIN, Schema, openapi};
use crate::json::Node;

#[derive(Clone, Copy)]
pub enum Unsupported {
    /// It holds the keyword, such as `oneOf`.
    Combination(&'static str),
    Circle,
    NestedInput,
}

type Occurrence<'a> = (Unsupported, Node<'a>);

impl Unsupported {
    pub fn first_in<'a>(operations: &[&Entry<'a>]) -> Option<Occurrence<'a>> {
        let mut search = FeatureSearch::default();
        operations.iter().find_map(|entry| {
            let parameters = entry
                .schema
                .alternatives("parameters")
                .filter_map(|it| it.dereferenced()?.get("schema"));
            let body = entry.json_body().and_then(|(_, _, media)| media.get("schema"));
            let responses = openapi::responses(entry.schema).into_iter().flatten();
            let requests: Vec<_> = parameters.chain(body).collect();
            let in_any =
                requests.iter().copied().chain(responses).find_map(|schema| search.below(schema));
            in_any.or_else(|| requests.into_iter().find_map(nested_object))
        })
    }
}

#[derive(Default)]
struct FeatureSearch {
    /// These are the identities of the schemas around the present one.
    open: Vec<usize>,
    seen: HashSet<usize>,
}

impl FeatureSearch {
    fn below<'a>(&mut self, written: Schema<'a>) -> Option<Occurrence<'a>> {
        let schema = written.dereferenced()?;
        let identity = schema.node.identity();
        if self.open.contains(&identity) {
            return Some((Unsupported::Circle, written.node.get("$ref")?));
        }
        if self.open.len() > LONGEST_CHAIN || !self.seen.insert(identity) {
            return None;
        }

        let mut children: Vec<_> = properties(schema).chain(schema.get("items")).collect();
        for keyword in ["oneOf", "anyOf", "allOf"] {
            // Generators wrap a reference or a nullable value in a list of one.
            let is_real = |it: &Schema| {
                !it.types().eq(["null"])
                    && !it.node.keys().all(|key| matches!(key, "nullable" | "description"))
            };
            let alternatives: Vec<_> = schema.alternatives(keyword).filter(is_real).collect();
            if alternatives.len() > 1 {
                return Some((Unsupported::Combination(keyword), schema.node.get(keyword)?));
            }
            children.extend(alternatives);
        }
        self.open.push(identity);
        let found = children.into_iter().find_map(|child| self.below(child));
        self.open.pop();
        found
    }
}

fn properties(schema: Schema<'_>) -> impl Iterator<Item = Schema<'_>> {
    schema
        .node
        .get("properties")
        .into_iter()
        .flat_map(Node::children)
        .map(move |node| schema.at(node))
}

fn nested_object(request: Schema<'_>) -> Option<Occurrence<'_>> {
    let is_an_object = |member: &Schema| {
        member
            .dereferenced()
            .is_some_and(|it| it.node.has("properties") && it.node.value["readOnly"] != true)
    };
    properties(request.dereferenced()?)
        .find(is_an_object)
        .map(|member| (Unsupported::NestedInput, member.node))
}
