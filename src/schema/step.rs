//! One step down a schema, through its references and combinators.

use std::collections::HashMap;

use super::Schema;
use crate::source::placeholder;

const DEEPEST: usize = 64;

/// With any of these, an object may have members that `properties` does not list.
const OPENING_KEYWORDS: [&str; 8] = [
    "additionalProperties",
    "unevaluatedProperties",
    "patternProperties",
    "discriminator",
    "dependentSchemas",
    "then",
    "else",
    "$dynamicRef",
];

#[derive(PartialEq, Eq, Hash)]
pub enum Step {
    Member(String),
    /// Card templates look names up so. It holds the name in lowercase.
    MemberOfAnyCase(String),
    Element,
    ElementOrItself,
}

/// What a schema says beyond the schemas that it gives for the step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rest {
    /// Nothing, as `{"type": "object"}` does. Another part of an `allOf` may still decide.
    Silent,
    /// There is nothing else.
    Closed,
    /// There may be something else.
    Open,
}

pub struct StepWalker<'a, 'n> {
    step: &'n Step,
    is_in_a_response: bool,
    pub found: Vec<Schema<'a>>,
    /// Keeps loops and diamonds of references linear.
    visited: HashMap<usize, Rest>,
}

impl<'a, 'n> StepWalker<'a, 'n> {
    pub fn new(step: &'n Step, is_in_a_response: bool) -> Self {
        Self { step, is_in_a_response, found: Vec::new(), visited: HashMap::new() }
    }

    pub fn visit(&mut self, schema: Schema<'a>, depth: usize) -> Rest {
        if let Some(rest) = self.visited.get(&schema.node.identity()) {
            return *rest;
        }
        if depth > DEEPEST {
            return Rest::Open;
        }
        self.visited.insert(schema.node.identity(), Rest::Open);
        let mut rest = self.visit_own(schema);
        if schema.node.has("$ref") {
            rest = rest
                .max(schema.target().map_or(Rest::Open, |target| self.visit(target, depth + 1)));
        }
        for part in schema.alternatives("allOf") {
            rest = rest.max(self.visit(part, depth + 1));
        }
        for key in ["oneOf", "anyOf"] {
            let rests: Vec<_> =
                schema.alternatives(key).map(|choice| self.visit(choice, depth + 1)).collect();
            let loosest = [Rest::Open, Rest::Silent, Rest::Closed]
                .into_iter()
                .find(|rest| rests.contains(rest));
            rest = rest.max(loosest.unwrap_or(Rest::Silent));
        }
        self.visited.insert(schema.node.identity(), rest);
        rest
    }

    fn visit_own(&mut self, schema: Schema<'a>) -> Rest {
        match self.step {
            Step::Member(name) => self.member(schema, name, |listed| listed.get(name)),
            Step::MemberOfAnyCase(name) => self.member(schema, name, |listed| {
                listed
                    .node
                    .members()
                    .find(|(key, _)| key.to_lowercase() == *name)
                    .map(|(_, node)| listed.at(node))
            }),
            Step::Element | Step::ElementOrItself => self.element(schema),
        }
    }

    fn member(
        &mut self,
        schema: Schema<'a>,
        name: &str,
        find: impl Fn(Schema<'a>) -> Option<Schema<'a>>,
    ) -> Rest {
        let listed =
            schema.get("properties").filter(|listed| listed.node.members().next().is_some());
        if let Some(member) = listed.and_then(find) {
            self.found
                .extend(Some(member).filter(|it| !(self.is_in_a_response && it.is_write_only())));
            return Rest::Closed;
        }
        let is_open = OPENING_KEYWORDS
            .iter()
            .filter_map(|key| schema.node.get(key))
            .any(|keyword| *keyword.value != false)
            || listed.is_some_and(|listed| listed.node.keys().any(placeholder::is_in))
            || schema.node.elements_of("required").any(|required| {
                required.as_str().is_some_and(|required| required.eq_ignore_ascii_case(name))
            });
        match schema.admits("object") {
            Some(false) => Rest::Closed,
            _ if is_open => Rest::Open,
            _ if listed.is_some() || schema.node.has("items") => Rest::Closed,
            _ => Rest::Silent,
        }
    }

    fn element(&mut self, schema: Schema<'a>) -> Rest {
        match schema.get("items") {
            _ if schema.node.has("prefixItems") => Rest::Open,
            Some(items) => {
                self.found.push(items);
                Rest::Closed
            }
            None if schema.admits("array").unwrap_or(!schema.node.has("properties")) => {
                Rest::Silent
            }
            None => Rest::Closed,
        }
    }
}
