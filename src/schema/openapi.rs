//! Operations and their responses, in OpenAPI 3.0 to 3.2 and in Swagger 2.0.

use super::Schema;

use crate::json::Node;

const METHODS: [&str; 9] =
    ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

/// Where an operation is reached.
#[derive(Clone, Copy)]
pub struct Route<'a> {
    /// The usual ones are in lowercase.
    pub method: &'a str,
    pub path: &'a str,
    /// These describe the path: its own item, and the one that this refers to.
    pub(super) items: [Schema<'a>; 2],
    pub(super) description: Node<'a>,
}

/// Every operation after its route, with `None` where a reference cannot be followed.
pub(super) fn operations(root: Schema<'_>) -> Vec<Option<(Route<'_>, Schema<'_>)>> {
    let Some(paths) = root.node.get("paths") else { return vec![None] };
    let mut operations = Vec::new();
    if paths.has("$ref") {
        operations.push(None);
    }
    for (path, item) in paths.members().filter(|(name, _)| name.starts_with('/')) {
        let own = root.at(item);
        let referred = own.dereferenced();
        if referred.is_none() {
            operations.push(None);
        }
        let items = [own, referred.unwrap_or(own)];
        let member = |key| items.iter().find_map(|item| item.get(key));
        let usual = METHODS.into_iter().filter_map(|method| Some((method, member(method)?)));
        let additional = member("additionalOperations")
            .into_iter()
            .flat_map(|all| all.node.members().map(move |(method, node)| (method, all.at(node))));
        for (method, operation) in usual.chain(additional) {
            let route = Route { method, path, items, description: root.node };
            operations.push(operation.dereferenced().map(|operation| (route, operation)));
        }
    }
    operations
}

/// The schema of each successful response with a JSON media type, or `None` where it is unknown.
pub(super) fn responses(operation: Schema<'_>) -> Vec<Option<Schema<'_>>> {
    // A string for a whole JSON body is how authors say "some JSON", without describing it.
    let is_informative = |schema: &Schema| {
        let mut types = schema.dereferenced().into_iter().flat_map(Schema::types).peekable();
        types.peek().is_none() || types.any(|name| !matches!(name, "string" | "null"))
    };
    let bodies = json_bodies(operation).into_iter();
    bodies.map(|body| body?.get("schema").filter(is_informative)).collect()
}

pub(super) fn example(operation: Schema<'_>) -> Option<Node<'_>> {
    json_bodies(operation).into_iter().flatten().find_map(|body| {
        // Swagger 2.0 has the example itself under its media type.
        let named = body.node.get("examples").into_iter().flat_map(Node::members);
        let mut named = named.filter_map(|(name, example)| {
            if name.contains('/') {
                return is_json(name).then_some(example);
            }
            body.at(example).dereferenced()?.node.non_null_member(&["value", "dataValue"])
        });
        let of_schema = || body.get("schema")?.dereferenced()?.node.get("example");
        body.node.get("example").or_else(|| named.next()).or_else(of_schema)
    })
}

/// What describes each JSON body of a success, or `None` where a reference cannot be followed.
fn json_bodies(operation: Schema<'_>) -> Vec<Option<Schema<'_>>> {
    let produces = operation.node.get("produces").or_else(|| operation.root.get("produces"));
    let produces_json =
        produces.is_none_or(|types| types.elements().filter_map(|name| name.as_str()).any(is_json));
    let Some(responses) = operation.get("responses").and_then(Schema::dereferenced) else {
        return vec![None];
    };
    // Beside a success, `default` describes the errors.
    let success =
        if responses.node.keys().any(|status| status.starts_with('2')) { "2" } else { "default" };
    let mut bodies = Vec::new();
    for (_, response) in responses.node.members().filter(|(status, _)| status.starts_with(success))
    {
        let Some(response) = responses.at(response).dereferenced() else {
            bodies.push(None);
            continue;
        };
        let contents = response.node.get("content").into_iter().flat_map(Node::members);
        bodies.extend(
            contents.filter(|(name, _)| is_json(name)).map(|(_, it)| Some(response.at(it))),
        );
        if produces_json && response.node.has("schema") {
            bodies.push(Some(response));
        }
    }
    bodies
}

pub(super) fn is_json(media_type: &str) -> bool {
    media_type.to_lowercase().contains("json") || matches!(media_type, "*/*" | "application/*")
}
