//! Which function of the project a call is for.

use std::collections::HashSet;
use std::slice;

use serde_json::Value;
use url::Url;

use super::mcp::ToolCall;
use super::operations;
use super::queue::SeenRequest;
use crate::check::{Inventory, RuntimePlace, Server, ServerOrigin, ToolPlace};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::manifest::{Files, Mapping};
use crate::rules::{Role, SourceEvidence, ToolSchema};
use crate::schema::{ApiAddress, Security};
use crate::survey::{self, ServerToCall};

pub struct IdentifiedCall {
    /// An MCP server without a manifest has none.
    pub runtime: Option<RuntimePlace>,
    pub is_of_mcp: bool,
    pub name: String,
    pub arguments: Value,
    pub mapping: Mapping,
    pub role: Role,
    /// Going by its manifest and its schema, it should be cited.
    pub is_a_source: bool,
    /// It is the name of the header or the parameter that holds the API's key.
    pub api_key: Option<String>,
}

impl IdentifiedCall {
    fn new(
        inventory: &Inventory,
        place: Option<ToolPlace>,
        ToolCall { name, arguments }: ToolCall,
        runtime: Option<RuntimePlace>,
    ) -> Self {
        let function = place.and_then(|place| inventory.function(place));
        let schema =
            place.map_or(ToolSchema::new(None), |place| inventory.describe(place, Some(&name)));
        let role = Role::of(&name, function, &schema);
        let mapping = function.map(|function| function.mapping.clone()).unwrap_or_default();
        Self {
            runtime,
            is_of_mcp: true,
            name,
            arguments,
            mapping,
            role,
            is_a_source: SourceEvidence::described(function, &schema, role)
                .against_a_source()
                .is_none(),
            api_key: None,
        }
    }
}

/// The runtime of an MCP server that has these tools.
pub fn mcp_runtime(
    files: &Files,
    address: &ServerToCall,
    tools: &HashSet<&str>,
) -> Result<Option<RuntimePlace>, Failure> {
    let plugins = files.read_plugins();
    let mut candidates = survey::candidates(&plugins, address, &[])?;
    candidates.retain(|it| it.runtime.is_mcp);
    if candidates.is_empty() && !plugins.is_empty() {
        return Err(Failure::new("no plugin here has a `RemoteMCPServer` runtime"));
    }
    Ok(survey::choose(candidates, tools)?.map(|it| it.place()))
}

/// The error says why the call is not checked.
pub fn tool(
    call: ToolCall,
    mut server: Server,
    files: &Files,
    address: &ServerToCall,
) -> Result<IdentifiedCall, Failure> {
    let mut names = server.tool_names();
    names.insert(&call.name);
    server.runtime = mcp_runtime(files, address, &names)?;
    let plugins = files.read_plugins();
    let inventory = Inventory::new(&plugins, slice::from_ref(&server), &files.references);
    let place = inventory.place_on(0, &call.name);
    if !inventory.can_have(&call.name) {
        return Err(Failure::new(format!(
            "{} is not a function of the plugin or a tool of the server's list",
            quote(&call.name)
        )));
    }
    Ok(IdentifiedCall::new(&inventory, place, call, server.runtime.clone()))
}

/// There is none for a request that is not one of a plugin's operations.
pub fn operation(
    request: &SeenRequest,
    files: &Files,
    address: &ServerToCall,
    url: &Url,
) -> Option<IdentifiedCall> {
    let plugins = files.read_plugins();
    let candidates = survey::candidates(&plugins, address, &[]).ok()?;
    candidates.into_iter().find_map(|candidate| {
        let description = candidate.runtime.openapi()?;
        let server =
            Server { runtime: Some(candidate.place()), ..Server::new(ServerOrigin::Called, None) };
        let inventory = Inventory::new(&plugins, slice::from_ref(&server), &files.references);
        let described = ApiAddress::of(description);
        let bases = [url.path(), described.as_ref().map_or("", |it| it.parts().1)];

        let fitting = inventory.tools_of(0).filter_map(|(place, name)| {
            let entry = inventory.describe(place, Some(name)).entry?;
            let call = ToolCall {
                name: name.to_owned(),
                arguments: operations::arguments_of(request, entry, &bases)?,
            };
            Some((entry.route?.path.matches('{').count(), place, call))
        });
        // OpenAPI takes `/notes/latest` before `/notes/{id}`.
        let (_, place, call) = fitting.min_by_key(|(templates, ..)| *templates)?;
        let api_key =
            Security::of(candidate.runtime.node, Some(description)).api_key.map(|key| key.name);
        Some(IdentifiedCall {
            is_of_mcp: false,
            api_key,
            ..IdentifiedCall::new(&inventory, Some(place), call, server.runtime.clone())
        })
    })
}

/// The method and the path of each operation of the project.
pub fn routes(files: &Files) -> Vec<(String, String)> {
    let plugins = files.read_plugins();
    let inventory = Inventory::new(&plugins, &[], &files.references);
    let route = |&(place, name): &(ToolPlace, &str)| {
        let route = inventory.describe(place, Some(name)).entry?.route?;
        Some((route.method.to_owned(), route.path.to_owned()))
    };
    inventory.tools.iter().filter_map(route).collect()
}
