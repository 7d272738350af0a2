//! One operation of an OpenAPI file, or one tool of a server.

use std::rc::Rc;

use super::memo::Memo;
use super::openapi::{self, Route};
use super::{Schema, Shape};
use crate::json::Node;

pub struct Entry<'a> {
    pub name: &'a str,
    pub name_node: Node<'a>,
    pub(super) schema: Schema<'a>,
    /// A tool has none.
    pub route: Option<Route<'a>>,
    pub(super) memo: Rc<Memo<'a>>,
    pub(super) list_hints: ListHints,
}

/// What the annotations of a whole list say about those of one tool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListHints {
    /// A tool is marked read-only, so the author has thought about the marks of the others.
    Chosen,
    /// Several tools all have MCP's two default hints, as some SDKs write them.
    Defaults,
    Unclear,
}

/// What a call does, by its HTTP method or its MCP annotations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// A POST may change something, or only search.
    Posts,
    /// It is a PUT, a PATCH or a DELETE, or is marked as consequential.
    Consequential,
    /// It has `readOnlyHint: false` or `destructiveHint: true`.
    HintsAtAChange {
        is_beside_a_read_only_tool: bool,
    },
    Unknown,
}

impl<'a> Entry<'a> {
    pub fn node(&self) -> Node<'a> {
        self.schema.node
    }

    pub fn effect(&self) -> Effect {
        match self.route.map(|route| route.method) {
            _ if self.node().value["x-openai-isConsequential"] == true => Effect::Consequential,
            Some("get") => Effect::Reads,
            Some("post") => Effect::Posts,
            Some("put" | "patch" | "delete") => Effect::Consequential,
            Some(_) => Effect::Unknown,
            None => match self.hints() {
                (Some(true), _) => Effect::Reads,
                _ if self.list_hints == ListHints::Defaults => Effect::Unknown,
                (Some(false), _) | (_, Some(true)) => Effect::HintsAtAChange {
                    is_beside_a_read_only_tool: self.list_hints == ListHints::Chosen,
                },
                _ => Effect::Unknown,
            },
        }
    }

    /// Its `readOnlyHint` and its `destructiveHint`.
    pub(super) fn hints(&self) -> (Option<bool>, Option<bool>) {
        (
            self.hint(["readOnlyHint", "read_only_hint"]),
            self.hint(["destructiveHint", "destructive_hint"]),
        )
    }

    fn hint(&self, spellings: [&str; 2]) -> Option<bool> {
        self.node().get("annotations")?.non_null_member(&spellings)?.value.as_bool()
    }

    /// Whether only a widget may call it, and the model does not see it.
    pub fn is_hidden_from_the_model(&self) -> bool {
        self.node().non_null_member(&["_meta", "meta"]).is_some_and(|meta| {
            let audience = meta.value["ui"]["visibility"].as_array();
            audience.is_some_and(|audience| !audience.contains(&"model".into()))
                || meta.text_of("openai/visibility") == Some("private")
        })
    }

    /// Whether it is a tool that brings a user interface of its own.
    pub fn is_a_widget(&self) -> bool {
        self.node().non_null_member(&["_meta", "meta"]).is_some_and(|meta| {
            meta.get("ui").is_some_and(|interface| interface.has("resourceUri"))
                || meta.non_null_member(&["ui/resourceUri", "openai/outputTemplate"]).is_some()
        })
    }

    /// The body that an operation gives as its example of a success.
    pub fn example(&self) -> Option<Node<'a>> {
        self.route.and_then(|_| openapi::example(self.schema))
    }

    /// Whether it is an operation whose only success is one that has no body.
    pub fn returns_nothing(&self) -> bool {
        let statuses = self.node().get("responses").into_iter().flat_map(Node::keys);
        statuses.filter(|status| status.starts_with('2')).eq(["204"])
    }

    pub fn response(&self) -> Shape<'a> {
        let schemas = match self.route {
            Some(_) => openapi::responses(self.schema),
            None => responses(self.schema, &self.memo),
        };
        Shape::any_of(schemas, &self.memo)
    }
}

/// The schemas of which a text block fits one; none where that is unknown.
pub(super) fn responses<'a>(tool: Schema<'a>, memo: &Rc<Memo<'a>>) -> Vec<Option<Schema<'a>>> {
    let Some(output) = tool.node.non_null_member(&["outputSchema", "output_schema"]) else {
        return Vec::new();
    };
    let output = Schema { node: output, root: output, ..tool };
    let only_members =
        output.get("properties").filter(|members| members.node.keys().eq(["result"]));
    let Some(result) = only_members.and_then(|members| members.get("result")) else {
        return vec![Some(output)];
    };
    // The Python SDK wraps what is not an object as `{"result": …}`, in `structuredContent` alone.
    let wrapped = Shape::any_of(vec![Some(result)], memo);
    let mut schemas = vec![result];
    if wrapped.is_list() {
        // It sends a list as one block per element.
        schemas.extend(result.dereferenced().and_then(|list| list.get("items")));
    } else if wrapped.may_be_text() {
        return Vec::new();
    }
    let is_marked = output.node.has("x-fastmcp-wrap-result")
        || output.node.text_of("title").is_some_and(|title| title.ends_with("Output"));
    if !is_marked {
        schemas.push(output);
    }
    schemas.into_iter().map(Some).collect()
}
