//! From an operation of an OpenAPI file to what the REST client needs to call it.

use crate::json::Node;
use crate::live::{Location, Operation, Parameter, RequestBody, Style};
use crate::schema::{Entry, InputPlace};

/// The path of the description's first server, such as `/api/v1`.
pub fn base_path(root: Node) -> Option<String> {
    let Some(server) = root.elements_of("servers").next() else {
        return root.text_of("basePath").map(str::to_owned);
    };
    let mut address = server.text_of("url")?.to_owned();
    for (name, variable) in server.get("variables").into_iter().flat_map(Node::members) {
        address = address.replace(&format!("{{{name}}}"), variable.text_of("default")?);
    }
    // The origin may be a placeholder, so the address is not parsed.
    let after_scheme = address.split_once("://").map_or(&*address, |(_, rest)| rest);
    Some(after_scheme[after_scheme.find('/')?..].to_owned()).filter(|path| path != "/")
}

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
