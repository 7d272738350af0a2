//! An MCP server or a REST API behind one way to call.

use std::rc::Rc;

use serde_json::{Value, json};

use super::Settings;
use crate::diagnostic::Failure;
use crate::json::Node;
use crate::live::{
    self, Answer, Endpoint, Location, McpClient, Operation, Parameter, RequestBody, RestClient,
    Style,
};
use crate::schema::{Entry, InputPlace};
use crate::source::{Origin, Source};

pub enum Client {
    Mcp(McpClient),
    Rest(RestClient),
}

/// All that a call needs. Unlike the documents that it comes from, it can go to another thread.
pub struct Request {
    pub function: String,
    callee: Callee,
    pub arguments: Value,
}

enum Callee {
    Tool(Value),
    Operation(Operation),
}

impl Client {
    /// An MCP server also gives its list of tools.
    pub fn connect(
        settings: &Settings,
        is_mcp: bool,
    ) -> Result<(Self, Option<Rc<Source>>), Failure> {
        if let (Endpoint::Http { url, headers }, false) = (&settings.endpoint, is_mcp) {
            return Ok((Self::Rest(RestClient::new(url, headers, settings.timeout)), None));
        }
        let fail = |failure: live::CallError| Failure::new(failure.to_string());
        let client = McpClient::connect(&settings.endpoint, settings.timeout).map_err(fail)?;
        let list = format!("{:#}\n", json!({"tools": client.list_tools().map_err(fail)?}));

        Ok((
            Self::Mcp(client),
            Some(Source::decode(
                "<the server's tools>".to_owned(),
                Origin::Server,
                list.as_bytes(),
            )),
        ))
    }

    pub fn send(
        &self,
        Request { callee, arguments, .. }: &Request,
    ) -> Result<Answer, live::CallError> {
        match (self, callee) {
            (Self::Mcp(client), Callee::Tool(tool)) => client.call(tool, arguments),
            (Self::Rest(client), Callee::Operation(operation)) => client.call(operation, arguments),
            _ => unreachable!("a server's catalog has only tools, and an API's only operations"),
        }
    }
}

impl Request {
    pub fn new(function: &str, entry: &Entry, arguments: Value) -> Self {
        let callee = operation(entry)
            .map_or_else(|| Callee::Tool(entry.node().value.clone()), Callee::Operation);
        Self { function: function.to_owned(), callee, arguments }
    }
}

fn operation(entry: &Entry) -> Option<Operation> {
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
