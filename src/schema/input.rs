//! What an operation or a tool takes.

use std::rc::Rc;

use serde_json::Value;

use super::openapi::is_json;
use super::{Entry, Schema, Shape};
use crate::json::Node;

/// OpenAPI has a client ignore header parameters of these names.
const RESERVED_HEADERS: [&str; 3] = ["accept", "authorization", "content-type"];

pub struct Input<'a> {
    pub name: &'a str,
    pub place: InputPlace<'a>,
    pub is_required: bool,
    pub shape: Shape<'a>,
    /// A parameter's own example wins over that of its schema.
    own_example: Option<&'a Value>,
}

#[derive(Clone, Copy)]
pub enum InputPlace<'a> {
    /// It is an operation's parameter, which this object describes.
    Parameter(Node<'a>),
    /// It is a member of a JSON body, or of a tool's arguments.
    Member,
    WholeBody,
}

impl<'a> Input<'a> {
    /// A value that the description itself names.
    pub fn example(&self) -> Option<&'a Value> {
        self.own_example.or_else(|| self.shape.example())
    }

    pub fn is_a_header(&self) -> bool {
        self.location() == Some("header")
    }

    fn location(&self) -> Option<&'a str> {
        match self.place {
            InputPlace::Parameter(parameter) => parameter.text_of("in"),
            _ => None,
        }
    }
}

impl<'a> Entry<'a> {
    pub fn inputs(&self) -> Vec<Input<'a>> {
        // A request has the `writeOnly` members that the shapes of responses leave out.
        let memo = Rc::default();
        let shape = |schema| Shape::any_of(vec![schema], &memo);
        let Some(route) = self.route else {
            let schema = self.node().non_null_member(&["inputSchema", "input_schema"]);
            return members(
                &shape(schema.map(|node| Schema { node, root: node, ..self.schema })),
                true,
            );
        };
        let mut inputs: Vec<Input> = Vec::new();
        // The operation's own parameters take the place of those of its path.
        let holders = [self.schema].into_iter().chain(route.items);
        for parameter in
            holders.flat_map(|it| it.alternatives("parameters")).filter_map(Schema::dereferenced)
        {
            let node = parameter.node;
            let (Some(name), Some(location)) = (node.text_of("name"), node.text_of("in")) else {
                continue;
            };
            let is_required = node.value["required"] == true || location == "path";
            let media = node.get("content").and_then(|content| content.children().next());
            // Swagger 2.0 describes a parameter in its own object, and has the body among them.
            let shape =
                shape(parameter.at(media.unwrap_or(node)).get("schema").or(Some(parameter)));
            let is_reserved =
                location == "header" && RESERVED_HEADERS.contains(&&*name.to_lowercase());
            let is_a_repeat =
                inputs.iter().any(|it| it.name == name && it.location() == Some(location));
            if location == "body" {
                inputs.extend(body(name, shape, is_required));
            } else if !is_reserved && !is_a_repeat {
                let own_example =
                    example_of(parameter).or_else(|| example_of(parameter.at(media?)));
                inputs.push(Input {
                    name,
                    place: InputPlace::Parameter(node),
                    is_required,
                    shape,
                    own_example,
                });
            }
        }
        if let Some((request, _, media)) = self.json_body() {
            inputs.extend(body(
                "body",
                shape(media.get("schema")),
                request.value["required"] == true,
            ));
        }
        inputs
    }

    /// The media type that a JSON body is sent with.
    pub fn body_type(&self) -> &'a str {
        let of_swagger = || {
            let consumes =
                self.node().get("consumes").or(self.route?.description.get("consumes"))?;
            consumes.elements().filter_map(Node::as_str).find(|name| is_json(name))
        };
        let declared = self.json_body().map(|(_, name, _)| name).or_else(of_swagger);
        declared.filter(|name| !name.contains('*')).unwrap_or("application/json")
    }

    /// The request body, with the name and the description of its JSON form.
    pub(super) fn json_body(&self) -> Option<(Node<'a>, &'a str, Schema<'a>)> {
        let request = self.schema.get("requestBody")?.dereferenced()?;
        let forms = request.node.get("content")?.members().filter(|(name, _)| is_json(name));
        let (name, media) =
            forms.min_by_key(|(name, _)| (*name != "application/json", name.contains('*')))?;
        Some((request.node, name, request.at(media)))
    }
}

fn example_of(holder: Schema<'_>) -> Option<&Value> {
    let named = || {
        let examples = holder.node.get("examples")?.members();
        examples.into_iter().find_map(|(_, it)| {
            holder.at(it).dereferenced()?.node.non_null_member(&["value", "dataValue"])
        })
    };
    Some(holder.node.non_null_member(&["example", "x-example"]).or_else(named)?.value)
}

fn body<'a>(name: &'a str, shape: Shape<'a>, is_required: bool) -> Vec<Input<'a>> {
    if shape.names().is_empty() {
        return vec![Input {
            name,
            place: InputPlace::WholeBody,
            is_required,
            shape,
            own_example: None,
        }];
    }
    members(&shape, is_required)
}

fn members<'a>(object: &Shape<'a>, is_required: bool) -> Vec<Input<'a>> {
    let required = if is_required { object.required_names() } else { Vec::new() };
    let unlisted = required.iter().filter(|name| !object.names().contains(name));
    let input = |&name: &&'a str| {
        let shape = object.member(name);
        // OpenAPI requires a `readOnly` member only of a response.
        let is_required = required.contains(&name) && !shape.is_marked("readOnly");
        Input { name, place: InputPlace::Member, is_required, shape, own_example: None }
    };
    object.names().iter().chain(unlisted).map(input).collect()
}
