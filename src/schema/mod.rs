//! What OpenAPI and `outputSchema` say that a function returns.

mod address;
mod catalog;
mod entry;
mod input;
mod memo;
mod openapi;
mod security;
mod shape;
mod step;
mod unsupported;

pub use address::{ApiAddress, OwnAddress};
pub use catalog::Catalog;
pub use entry::{Effect, Entry};
pub use input::{Input, InputPlace};
pub use security::{OAuthScheme, Security};
pub use shape::{DeadEnd, Shape};
pub use unsupported::Unsupported;

use crate::json::{Node, References};

/// These keywords hold data, so a member below them is not a keyword.
pub const DATA_KEYWORDS: [&str; 4] = ["const", "default", "enum", "examples"];

/// A longer chain of `$ref`s is taken for a loop.
const LONGEST_CHAIN: usize = 32;

/// A schema, with what is needed to follow its `$ref`.
#[derive(Clone, Copy)]
struct Schema<'a> {
    node: Node<'a>,
    /// What `#` stands for.
    root: Node<'a>,
    references: &'a References,
}

impl<'a> Schema<'a> {
    fn at(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    fn get(self, key: &str) -> Option<Self> {
        Some(self.at(self.node.get(key)?))
    }

    fn alternatives(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.node.elements_of(key).map(move |node| self.at(node))
    }

    /// What `$ref` names, unless it is remote or not there.
    fn target(self) -> Option<Self> {
        let reference = self.node.get("$ref")?;
        let text = reference.as_str()?;
        let (file, pointer) = text.split_once('#').unwrap_or((text, ""));
        let root = if file.is_empty() { self.root } else { self.references.target(reference)? };
        let pointer = percent_encoding::percent_decode_str(pointer).decode_utf8_lossy();
        Some(Self { node: root.at(root.value.pointer(&pointer)?), root, ..self })
    }

    /// The end of a chain of `$ref`s; none for a loop.
    fn dereferenced(self) -> Option<Self> {
        let chain = std::iter::successors(Some(self), |schema| schema.target());
        chain.take(LONGEST_CHAIN).find(|schema| !schema.node.has("$ref"))
    }

    /// What a `$ref` names, if nothing beside it adds to that.
    fn behind_plain_reference(self) -> Self {
        let mut schema = self;
        for _ in 0..LONGEST_CHAIN {
            let is_plain = schema.node.keys().all(|key| matches!(key, "$ref" | "description"));
            match schema.target() {
                Some(target) if is_plain => schema = target,
                _ => break,
            }
        }
        schema
    }

    fn is_write_only(self) -> bool {
        [Some(self), self.target()]
            .into_iter()
            .flatten()
            .any(|schema| schema.node.value["writeOnly"] == true)
    }

    fn types(self) -> impl Iterator<Item = &'a str> {
        self.node.elements_of("type").chain(self.node.get("type")).filter_map(Node::as_str)
    }

    /// Whether `type` admits `name`; none where no type is stated.
    fn admits(self, name: &str) -> Option<bool> {
        let is_admitted = self.types().any(|stated| stated.eq_ignore_ascii_case(name));
        self.node.has("type").then_some(is_admitted)
    }
}
