//! One operation of an OpenAPI file, or one tool of a server.

use std::rc::Rc;

use super::memo::Memo;
use super::{Schema, Shape, openapi, tool};
use crate::json::Node;

pub struct Entry<'a> {
    pub name: &'a str,
    pub name_node: Node<'a>,
    pub(super) schema: Schema<'a>,
    /// The HTTP method of an operation, in lowercase. A tool has none.
    pub(super) method: Option<&'static str>,
    pub(super) memo: Rc<Memo<'a>>,
}

impl<'a> Entry<'a> {
    pub fn response(&self) -> Shape<'a> {
        let schemas = match self.method {
            Some(_) => openapi::responses(self.schema),
            None => tool::responses(self.schema, &self.memo),
        };
        Shape::any_of(schemas, &self.memo)
    }
}
