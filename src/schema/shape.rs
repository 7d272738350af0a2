//! The one model of a response, whatever described it. A path is present, absent or unknown in it.

use std::rc::Rc;

use serde_json::Value;

use super::Schema;
use super::memo::{Memo, Union};
use super::step::{Rest, Step, StepWalker};
use crate::json::path::{JsonPath, Selector};
use crate::source::Span;

/// What a value may be.
#[derive(Clone)]
pub struct Shape<'a> {
    union: Rc<Union<'a>>,
    memo: Rc<Memo<'a>>,
}

/// Where a path leaves the schema.
pub struct DeadEnd<'a> {
    pub parent: Shape<'a>,
    /// The index of the segment that `parent` does not have.
    pub segment: usize,
}

impl PartialEq for Shape<'_> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.union, &other.union)
    }
}

impl<'a> Shape<'a> {
    pub fn unknown() -> Self {
        Self::any_of(Vec::new(), &Rc::default())
    }

    /// Any of `schemas`, of which an absent one is unknown.
    pub(super) fn any_of(schemas: Vec<Option<Schema<'a>>>, memo: &Rc<Memo<'a>>) -> Self {
        let is_open = schemas.is_empty() || schemas.iter().any(Option::is_none);
        let union = memo.union(schemas.into_iter().flatten().collect(), is_open);
        Self { union, memo: memo.clone() }
    }

    pub fn is_present(&self) -> bool {
        !self.union.schemas.is_empty()
    }

    pub fn is_absent(&self) -> bool {
        !self.is_present() && !self.union.is_open
    }

    fn step(&self, step: Step) -> Self {
        let union = self.memo.step(&self.union, step, |step| {
            let mut walker = StepWalker::new(step, self.memo.is_of_responses);
            let mut is_open = self.union.is_open;
            for schema in &self.union.schemas {
                is_open |= walker.visit(*schema, 0) != Rest::Closed;
            }
            if *step == Step::ElementOrItself {
                walker.found.extend(&self.union.schemas);
            }
            (walker.found, is_open)
        });
        Self { union, memo: self.memo.clone() }
    }

    pub fn member(&self, name: &str) -> Self {
        self.step(Step::Member(name.to_owned()))
    }

    pub fn member_of_any_case(&self, name: &str) -> Self {
        self.step(Step::MemberOfAnyCase(name.to_lowercase()))
    }

    pub fn elements(&self) -> Self {
        self.step(Step::Element)
    }

    pub fn is_list(&self) -> bool {
        self.elements().is_present() || self.has_type("array")
    }

    /// What selecting this value gives as items: a list's elements, or else the value.
    pub fn items(&self) -> Self {
        let is_only_a_list = self.is_list() && self.names().is_empty() && !self.has_type("object");
        self.step(if is_only_a_list { Step::Element } else { Step::ElementOrItself })
    }

    pub fn walk(&self, path: &JsonPath) -> Result<Self, DeadEnd<'a>> {
        path.segments().iter().enumerate().try_fold(self.clone(), |parent, (index, segment)| {
            let child = match &segment.selector {
                Selector::Name(name) => parent.member(name),
                Selector::Index | Selector::Slice => parent.elements(),
                Selector::Wildcard if parent.is_list() => parent.elements(),
                _ => Self::unknown(),
            };
            if child.is_absent() { Err(DeadEnd { parent, segment: index }) } else { Ok(child) }
        })
    }

    pub fn has(&self, path: &JsonPath) -> bool {
        self.walk(path).is_ok_and(|shape| shape.is_present())
    }

    /// The members that are listed.
    pub fn names(&self) -> &[&'a str] {
        &self.union.parts().names
    }

    pub(super) fn required_names(&self) -> Vec<&'a str> {
        let lists = self.leading_parts().flat_map(|part| part.node.elements_of("required"));
        lists.filter_map(|name| name.as_str()).collect()
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.union.parts().types.contains(name)
    }

    pub fn may_be_text(&self) -> bool {
        self.has_type("string") || self.union.parts().types.is_empty() && self.names().is_empty()
    }

    pub fn is_a_number(&self) -> bool {
        self.has_type("integer") || self.has_type("number")
    }

    /// Whether the schema lists the values that it allows.
    pub fn has_fixed_values(&self) -> bool {
        self.leading_parts().any(|part| part.node.get("enum").or(part.node.get("const")).is_some())
    }

    pub fn default_value(&self) -> Option<&'a Value> {
        self.leading_parts().find_map(|part| Some(part.node.get("default")?.value))
    }

    /// Whether the schema says outright that the value may be `null`.
    pub fn is_nullable(&self) -> bool {
        self.has_type("null") || self.is_marked("nullable") || self.is_marked("x-nullable")
    }

    /// The keyword that allows `null`, which may be in another part of a union than the text.
    pub fn span_of_null(&self) -> Option<Span> {
        self.leading_parts().find_map(|part| {
            let kind = part.node.get("type").filter(|kind| kind.value == "null");
            kind.or_else(|| part.node.get("nullable")).map(|keyword| keyword.key_span())
        })
    }

    pub(super) fn is_marked(&self, keyword: &str) -> bool {
        self.leading_parts().any(|part| part.node.value[keyword] == true)
    }

    pub fn has_uri_format(&self) -> bool {
        self.union.parts().has_uri_format
    }

    /// A value that the schema itself names.
    pub fn example(&self) -> Option<&'a Value> {
        let keywords = ["const", "default", "example", "examples", "enum"];
        let mut named = self.leading_parts().flat_map(|part| {
            keywords.into_iter().filter_map(move |key| {
                let value = part.node.get(key)?.value;
                if matches!(key, "examples" | "enum") { value.get(0) } else { Some(value) }
            })
        });
        named.find(|value| !value.is_null())
    }

    /// The line that says what this value has.
    pub fn span(&self) -> Option<Span> {
        let with = |key| self.leading_parts().find_map(|part| part.node.get(key));
        let first = self.leading_parts().next().map(|part| part.node);
        Some(with("properties").or_else(|| with("type")).or(first)?.key_span())
    }

    /// A union can have thousands of parts, and the first few speak for it.
    fn leading_parts(&self) -> impl Iterator<Item = Schema<'a>> {
        self.union.parts().schemas.iter().copied().take(64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::{Document, References};

    fn presence(schema: &str, path: &str) -> &'static str {
        let (document, references) = (Document::of(schema), References::default());
        let schema =
            Schema { node: document.root(), root: document.root(), references: &references };
        match Shape::any_of(vec![Some(schema)], &Rc::default()).walk(&JsonPath::new(path).unwrap())
        {
            Ok(shape) if shape.is_present() => "present",
            Ok(_) => "unknown",
            Err(_) => "absent",
        }
    }

    #[test]
    fn a_path_is_absent_only_where_the_schema_is_sure() {
        let tree = "properties: {next: {$ref: '#/$defs/a~1b%20c'}}\n$defs: {a/b c: {$ref: '#'}}";
        for (schema, path, expected) in [
            ("properties: {a: {}}", "$.a", "present"),
            ("properties: {a: {}}", "$.A", "absent"),
            ("properties: {a: {}}", "$.a.b", "unknown"),
            ("properties: {a: {}}", "$[0]", "absent"),
            ("properties: {a: {}}", "$..b", "unknown"),
            ("properties: {a: {type: [string, 'null']}}", "$.a.b", "absent"),
            ("type: object\nproperties: {}", "$.b", "unknown"),
            ("properties: {a: {}}\nadditionalProperties: true", "$.b", "unknown"),
            ("properties: {a: {}}\nadditionalProperties: false", "$.b", "absent"),
            ("properties: {a: {}}\nrequired: [b]", "$.b", "unknown"),
            ("type: array\nitems: {properties: {a: {}}}", "$.a", "absent"),
            ("type: array\nitems: {properties: {a: {}}}", "$[*].b", "absent"),
            ("type: array\nitems: {properties: {a: {}}}", "$[?@.a].b", "unknown"),
            ("allOf: [{type: object}, {properties: {a: {}}}]", "$.b", "absent"),
            ("allOf: [{properties: {b: {}}}, {properties: {a: {}}}]", "$.a", "present"),
            ("allOf: [{$ref: 'https://example.com/s'}, {properties: {a: {}}}]", "$.b", "unknown"),
            ("oneOf: [{type: object}, {properties: {a: {}}}]", "$.b", "unknown"),
            ("anyOf: [{type: 'null'}, {properties: {a: {}}}]", "$.b", "absent"),
            ("$ref: '#'", "$.b", "unknown"),
            (tree, "$.next.next.next", "present"),
            (tree, "$.next.next.b", "absent"),
        ] {
            assert_eq!(presence(schema, path), expected, "{path} in {schema}");
        }
    }
}
