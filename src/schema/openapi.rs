//! Operations and their responses, in OpenAPI 3.0 and 3.1 and in Swagger 2.0.

use super::Schema;

const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

/// Every operation after its method, with `None` where a reference cannot be followed.
pub(super) fn operations(root: Schema<'_>) -> Vec<Option<(&'static str, Schema<'_>)>> {
    let Some(paths) = root.node.get("paths") else { return vec![None] };
    let mut operations = Vec::new();
    if paths.has("$ref") {
        operations.push(None);
    }
    for (_, path) in paths.members().filter(|(name, _)| name.starts_with('/')) {
        let Some(path) = root.at(path).dereferenced() else {
            operations.push(None);
            continue;
        };
        for method in METHODS {
            if let Some(operation) = path.get(method) {
                operations.push(operation.dereferenced().map(|operation| (method, operation)));
            }
        }
    }
    operations
}

/// The schema of each successful response with a JSON media type, or `None` where it is unknown.
pub(super) fn responses(operation: Schema<'_>) -> Vec<Option<Schema<'_>>> {
    let produces = operation.node.get("produces").or_else(|| operation.root.get("produces"));
    let produces_json =
        produces.is_none_or(|types| types.elements().filter_map(|name| name.as_str()).any(is_json));
    let Some(responses) = operation.get("responses").and_then(Schema::dereferenced) else {
        return vec![None];
    };
    let mut schemas = Vec::new();
    for (_, response) in responses.node.members().filter(|(status, _)| status.starts_with('2')) {
        let Some(response) = responses.at(response).dereferenced() else {
            schemas.push(None);
            continue;
        };
        for (media_type, media) in response.node.get("content").iter().flat_map(|all| all.members())
        {
            if is_json(media_type) {
                schemas.push(response.at(media).get("schema"));
            }
        }
        if produces_json && response.node.has("schema") {
            schemas.push(response.get("schema"));
        }
    }
    // `type: string` for a whole JSON body is how authors say "some JSON", without describing it.
    let is_informative = |schema: &Schema| schema.node.text_of("type") != Some("string");
    schemas.into_iter().map(|schema| schema.filter(is_informative)).collect()
}

fn is_json(media_type: &str) -> bool {
    media_type.to_lowercase().contains("json") || media_type == "*/*"
}
