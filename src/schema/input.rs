//! What an operation or a tool takes.

use serde_json::Value;

use super::{Entry, Schema, Shape};
use crate::json::Node;

pub struct Input<'a> {
    pub name: &'a str,
    pub place: InputPlace<'a>,
    pub is_required: bool,
    pub shape: Shape<'a>,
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
        let own = match self.place {
            InputPlace::Parameter(parameter) => parameter
                .filled(&["example", "x-example"])
                .or_else(|| parameter.get("examples")?.children().find_map(|it| it.get("value"))),
            InputPlace::Member | InputPlace::WholeBody => None,
        };
        self.shape.example().or(own.map(|example| example.value))
    }
}

impl<'a> Entry<'a> {
    pub fn inputs(&self) -> Vec<Input<'a>> {
        let Some(route) = self.route else {
            let schema = self.node().filled(&["inputSchema", "input_schema"]);
            let schema = schema.map(|node| Schema { node, root: node, ..self.schema });
            return members(&self.shape(schema), true);
        };
        let mut inputs: Vec<Input> = Vec::new();
        // The operation's own parameters take the place of those of its path.
        let parameters =
            self.schema.alternatives("parameters").chain(route.item.alternatives("parameters"));
        for parameter in parameters.filter_map(Schema::dereferenced) {
            let node = parameter.node;
            let (Some(name), Some(location)) = (node.text_of("name"), node.text_of("in")) else {
                continue;
            };
            let is_required = node.value["required"] == true || location == "path";
            // Swagger 2.0 describes a parameter in its own object, and has the body among them.
            let shape = self.shape(parameter.get("schema").or(Some(parameter)));
            if location == "body" {
                inputs.extend(body(name, shape, is_required));
            } else if inputs.iter().all(|earlier| earlier.name != name) {
                inputs.push(Input { name, place: InputPlace::Parameter(node), is_required, shape });
            }
        }
        if let Some(request) = self.schema.get("requestBody").and_then(Schema::dereferenced)
            && let Some(content) = request.node.get("content")
            && let Some((_, media)) = content.members().find(|(name, _)| name.contains("json"))
        {
            let shape = self.shape(request.at(media).get("schema"));
            inputs.extend(body("body", shape, request.node.value["required"] == true));
        }
        inputs
    }

    fn shape(&self, schema: Option<Schema<'a>>) -> Shape<'a> {
        Shape::any_of(vec![schema], &self.memo)
    }
}

fn body<'a>(name: &'a str, shape: Shape<'a>, is_required: bool) -> Vec<Input<'a>> {
    if shape.names().is_empty() {
        return vec![Input { name, place: InputPlace::WholeBody, is_required, shape }];
    }
    members(&shape, is_required)
}

fn members<'a>(object: &Shape<'a>, is_required: bool) -> Vec<Input<'a>> {
    let required = if is_required { object.required_names() } else { Vec::new() };
    let unlisted = required.iter().filter(|name| !object.names().contains(name));
    let input = |&name: &&'a str| Input {
        name,
        place: InputPlace::Member,
        is_required: required.contains(&name),
        shape: object.member(name),
    };
    object.names().iter().chain(unlisted).map(input).collect()
}
