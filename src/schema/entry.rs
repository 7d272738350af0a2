//! One operation of an OpenAPI file, or one tool of a server.

use std::rc::Rc;

use super::memo::Memo;
use super::{Schema, Shape, openapi, tool};
use crate::json::Node;

pub struct Entry<'a> {
    pub name: &'a str,
    pub name_node: Node<'a>,
    pub(super) schema: Schema<'a>,
    /// A tool has none.
    pub route: Option<Route<'a>>,
    pub(super) memo: Rc<Memo<'a>>,
}

/// Where an operation is reached.
#[derive(Clone, Copy)]
pub struct Route<'a> {
    /// It is in lowercase.
    pub method: &'static str,
    pub path: &'a str,
    /// This describes the path, and has the parameters that its operations share.
    pub(super) item: Schema<'a>,
}

/// What a call does, by its HTTP method or its MCP annotations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// A POST may change something, or only search.
    Posts,
    Changes,
    Unknown,
}

impl<'a> Entry<'a> {
    pub fn node(&self) -> Node<'a> {
        self.schema.node
    }

    pub fn effect(&self) -> Effect {
        let hint = |spellings| self.node().get("annotations")?.filled(spellings)?.value.as_bool();
        match self.route.map(|route| route.method) {
            Some("get" | "head" | "options" | "query") => Effect::Reads,
            Some("post") => Effect::Posts,
            Some("put" | "patch" | "delete") => Effect::Changes,
            Some(_) => Effect::Unknown,
            None => match hint(&["readOnlyHint", "read_only_hint"]) {
                Some(true) => Effect::Reads,
                Some(false) => Effect::Changes,
                None if hint(&["destructiveHint", "destructive_hint"]) == Some(true) => {
                    Effect::Changes
                }
                None => Effect::Unknown,
            },
        }
    }

    /// Whether it may be called unasked: it is a GET, or says that it only reads.
    pub fn is_safe_to_call(&self) -> bool {
        self.route.map_or(self.effect() == Effect::Reads, |route| route.method == "get")
    }

    /// Whether it is a tool that brings a user interface of its own.
    pub fn is_a_widget(&self) -> bool {
        self.node().filled(&["_meta", "meta"]).is_some_and(|meta| {
            meta.get("ui").is_some_and(|interface| interface.has("resourceUri"))
                || meta.filled(&["ui/resourceUri", "openai/outputTemplate"]).is_some()
        })
    }

    /// The body that an operation gives as its example of a success.
    pub fn example(&self) -> Option<Node<'a>> {
        self.route.and_then(|_| openapi::example(self.schema))
    }

    /// Whether it is an operation that succeeds without a JSON body. A 200 may only be undescribed.
    pub fn returns_nothing(&self) -> bool {
        let has_status_200 = self.node().get("responses").is_some_and(|all| all.has("200"));
        self.route.is_some() && !has_status_200 && openapi::responses(self.schema).is_empty()
    }

    pub fn response(&self) -> Shape<'a> {
        let schemas = match self.route {
            Some(_) => openapi::responses(self.schema),
            None => tool::responses(self.schema, &self.memo),
        };
        Shape::any_of(schemas, &self.memo)
    }
}
