//! From an operation of an OpenAPI file to what the REST client needs to call it.

use crate::json::Node;
use crate::live::{Location, Operation, Parameter, RequestBody, Style};
use crate::schema::{Entry, InputPlace, OwnAddress};

pub fn of(entry: &Entry) -> Option<Operation> {
    let route = entry.route?;
    let (mut parameters, mut members, mut body) = (Vec::new(), Vec::new(), None);
    for input in entry.inputs() {
        match input.place {
            InputPlace::Parameter(node) => parameters.extend(parameter(input.name, node)),
            InputPlace::Member => members.push(input.name.to_owned()),
            InputPlace::WholeBody => body = Some(RequestBody::Whole(input.name.to_owned())),
        }
    }
    if !members.is_empty() {
        body = Some(RequestBody::Properties(members));
    }
    Some(Operation {
        method: route.method.to_owned(),
        path: route.path.to_owned(),
        parameters,
        body,
        body_type: entry.body_type().to_owned(),
        base_path: match entry.own_address() {
            Some(OwnAddress::BasePath(path)) => Some(path),
            _ => None,
        },
    })
}

/// Copilot sends no cookies and no forms, and neither does citecheck.
fn parameter(name: &str, node: Node) -> Option<Parameter> {
    let location = match node.text_of("in")? {
        "path" => Location::Path,
        "query" => Location::Query,
        "header" => Location::Header,
        _ => return None,
    };
    let style = match node.text_of("style").or(node.text_of("collectionFormat")) {
        _ if node.get("content").is_some_and(|it| it.keys().any(|name| name.contains("json"))) => {
            Some(Style::Json)
        }
        Some("simple") => Some(Style::Simple),
        Some("label") => Some(Style::Label),
        Some("matrix") => Some(Style::Matrix),
        Some("form" | "multi") => Some(Style::Form),
        Some("spaceDelimited" | "ssv") => Some(Style::SpaceDelimited),
        Some("pipeDelimited" | "pipes") => Some(Style::PipeDelimited),
        Some("deepObject") => Some(Style::DeepObject),
        _ => None,
    };
    // Swagger 2.0 has `type` on the parameter, and joins a list unless its format is `multi`.
    let in_swagger = node.has("type").then(|| node.text_of("collectionFormat") == Some("multi"));
    let explode = node.value["explode"].as_bool().or(in_swagger);
    Some(Parameter { name: name.to_owned(), location, style, explode })
}
