//! A runtime: which functions it runs, and what describes them.

use std::collections::{HashMap, HashSet};

use wildmatch::WildMatch;

use super::PluginFile;
use crate::json::{Damage, Document, Node, ParseError, References, Text};
use crate::source::placeholder;

/// Where a runtime's functions are described.
#[derive(Clone, Copy)]
pub enum Description<'a> {
    OpenApi(Node<'a>),
    /// The string `api_description`.
    InlineOpenApi(Node<'a>),
    /// An array of pinned tools.
    Tools(Node<'a>),
    /// The URL of an OpenAPI file, which is never fetched.
    Remote(&'a str),
    /// A file that is missing or broken, which has its own finding.
    Unreadable,
    None,
}

pub struct Runtime<'a> {
    pub node: Node<'a>,
    pub is_mcp: bool,
    pub description: Description<'a>,
    /// The OpenAPI text in `api_description`, as it was parsed.
    pub inline: Option<Result<Document<'a>, ParseError>>,
    /// The file of its description is missing or does not parse.
    pub file_damage: Option<Damage>,
    /// Without `run_for_functions` there are none, and the runtime runs all that it describes.
    names: Option<HashSet<&'a str>>,
    patterns: Vec<WildMatch>,
}

/// The runtimes of a plugin, with an index by the functions that they run.
pub struct Runtimes<'a> {
    pub all: Vec<Runtime<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// These have a pattern, or no `run_for_functions`.
    matched_by_pattern: Vec<usize>,
}

impl<'a> Runtimes<'a> {
    pub fn read(file: &'a PluginFile, references: &'a References) -> Self {
        let mut runtimes =
            Self { all: Vec::new(), by_name: HashMap::new(), matched_by_pattern: Vec::new() };
        let root = file.manifest.root();
        let nodes: Vec<_> = if file.is_of_connectors {
            Runtime::connectors(root).collect()
        } else {
            root.elements_of("runtimes").collect()
        };
        for (index, node) in nodes.into_iter().enumerate() {
            let mut runtime = Runtime::read(node, references);
            runtime.is_mcp |= file.is_of_connectors;
            match &runtime.names {
                Some(names) if runtime.patterns.is_empty() => {
                    for name in names {
                        runtimes.by_name.entry(name).or_default().push(index);
                    }
                }
                _ => runtimes.matched_by_pattern.push(index),
            }
            runtimes.all.push(runtime);
        }
        runtimes
    }

    /// The runtimes that run a function, in the manifest's order.
    pub fn of(&self, function: &str) -> Vec<&Runtime<'a>> {
        /// A second one is already a fault, so more than a few tell nothing new.
        const MOST: usize = 32;
        let named = self.by_name.get(function).into_iter().flatten();
        let matched =
            self.matched_by_pattern.iter().filter(|index| self.all[**index].runs(function));
        let mut indexes: Vec<_> = named.chain(matched).take(MOST).collect();
        indexes.sort_unstable();
        indexes.into_iter().map(|index| &self.all[*index]).collect()
    }

    pub fn are_all_mcp(&self) -> bool {
        !self.all.is_empty() && self.all.iter().all(|runtime| runtime.is_mcp)
    }
}

impl<'a> Runtime<'a> {
    fn read(node: Node<'a>, references: &'a References) -> Self {
        let listed = || node.elements_of("run_for_functions").filter_map(Node::as_str);
        let patterns =
            listed().filter(|name| name.contains(['*', '?']) || placeholder::is_in(name));
        let file = Self::tools_file(node).or(Self::openapi_url(node));
        // A string in place of the list can only be a placeholder.
        let has_list = node.get("run_for_functions").is_some_and(|list| list.value.is_array());
        let description = Self::description(node, references);
        let inline = match description {
            Description::InlineOpenApi(string) => {
                Some(Document::json_or_yaml(Text::Quoted(string)))
            }
            _ => None,
        };
        Self {
            node,
            inline,
            is_mcp: node.text_of("type") == Some("RemoteMCPServer"),
            description,
            file_damage: file.and_then(|file| references.damage(file)),
            names: has_list.then(|| listed().collect()),
            patterns: patterns
                .map(|name| WildMatch::new(&placeholder::fill(name, |_| "*")))
                .collect(),
        }
    }

    /// The root of its OpenAPI description, from a file or inline.
    pub fn openapi(&self) -> Option<Node<'_>> {
        match (self.description, &self.inline) {
            (Description::OpenApi(root), _) => Some(root),
            (_, Some(Ok(document))) => Some(document.root()),
            _ => None,
        }
    }

    pub fn runs(&self, function: &str) -> bool {
        self.names.as_ref().is_none_or(|names| names.contains(function))
            || self.patterns.iter().any(|pattern| pattern.matches(function))
    }

    /// Whether `run_for_functions` picks the function out, by its name or by a pattern.
    pub fn names(&self, function: &str) -> bool {
        let is_a_wildcard = |pattern: &WildMatch| pattern.matches("");
        self.names.as_ref().is_some_and(|names| names.contains(function))
            || self
                .patterns
                .iter()
                .any(|pattern| pattern.matches(function) && !is_a_wildcard(pattern))
    }

    pub fn runs_nothing(&self) -> bool {
        self.names.as_ref().is_some_and(HashSet::is_empty)
    }

    pub fn takes_any_name(&self) -> bool {
        self.names.as_ref().is_some_and(|names| names.contains("*"))
    }

    /// `spec.url`, unless `api_description` takes its place.
    pub fn openapi_url(runtime: Node<'a>) -> Option<Node<'a>> {
        let spec = runtime.get("spec")?;
        if runtime.text_of("type") != Some("OpenApi") || spec.has("api_description") {
            return None;
        }
        spec.get("url")
    }

    /// The MCP servers among an app's `agentConnectors`. Each is read as a runtime.
    pub fn connectors(app: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let sources = app.elements_of("agentConnectors").filter_map(|it| it.get("toolSource"));
        sources.filter_map(|source| source.non_null_member(&["remoteMcpServer", "localMcpServer"]))
    }

    /// Where its server or its OpenAPI file is said to be.
    pub fn address(&self) -> Option<&'a str> {
        self.address_node()?.as_str()
    }

    pub fn address_node(&self) -> Option<Node<'a>> {
        let url = self.node.get("spec").and_then(|spec| spec.get("url"));
        url.or_else(|| self.node.get("mcpServerUrl"))
    }

    pub fn tools_file(runtime: Node<'a>) -> Option<Node<'a>> {
        Self::tool_description(runtime)?.get("file")
    }

    pub fn tool_description(runtime: Node<'a>) -> Option<Node<'a>> {
        let spellings = ["mcp_tool_description", "x-mcp_tool_description"];
        runtime
            .get("spec")
            .and_then(|spec| spec.non_null_member(&spellings))
            .or_else(|| runtime.non_null_member(&["x-mcp_tool_description", "mcpToolDescription"]))
    }

    fn description(runtime: Node<'a>, references: &'a References) -> Description<'a> {
        if let Some(pinned) = Self::tool_description(runtime) {
            let holder = pinned.get("file").map_or(Some(pinned), |file| references.target(file));
            return holder.and_then(tools_in).map_or(Description::Unreadable, Description::Tools);
        }
        if let Some(inline) = runtime.get("spec").and_then(|spec| spec.get("api_description")) {
            return inline
                .as_str()
                .map_or(Description::Unreadable, |_| Description::InlineOpenApi(inline));
        }
        let Some(url) = Self::openapi_url(runtime) else { return Description::None };
        match (references.target(url), url.as_str()) {
            (Some(root), _) => Description::OpenApi(root),
            (None, Some(url)) if url.contains("://") => Description::Remote(url),
            _ => Description::Unreadable,
        }
    }
}

/// The list in a tools file, which is the list itself, a result of `tools/list` or its whole reply.
pub fn tools_in(holder: Node<'_>) -> Option<Node<'_>> {
    let result = holder.get("result").unwrap_or(holder);
    Some(result.get("tools").unwrap_or(result)).filter(|tools| tools.value.is_array())
}
