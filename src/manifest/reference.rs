//! The files that each kind of file names.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::{Function, Key, Kind, Runtime};
use crate::json::Node;

pub struct Reference<'a> {
    /// The string that names the file.
    pub node: Node<'a>,
    pub written: Cow<'a, str>,
    pub kind: Kind,
    /// The Agents Toolkit opens the file before it fills in the placeholder of its path.
    pub is_unfillable: bool,
}

type Named<'a> = Vec<(Option<Node<'a>>, Kind)>;

impl Kind {
    /// The local files that a file of this kind names.
    pub fn references(self, root: Node<'_>) -> Vec<Reference<'_>> {
        let mut named = Vec::new();
        match self {
            Self::App => named = of_an_app(root),
            Self::Agent => {
                for (key, kind) in [("actions", Self::Plugin), ("worker_agents", Self::Agent)] {
                    named.extend(root.elements_of(key).map(|entry| (entry.get("file"), kind)));
                }
            }
            Self::Plugin => named = of_a_plugin(root),
            Self::OpenApi | Self::Tools => collect_schema_files(root, &mut named),
            Self::Card => {}
        }
        named.into_iter().filter_map(|(node, kind)| self.reference(node?, kind)).collect()
    }

    fn reference(self, node: Node<'_>, kind: Self) -> Option<Reference<'_>> {
        let text = node.as_str()?;
        let written = match self {
            Self::OpenApi | Self::Tools => {
                percent_decode_str(text.split('#').next()?).decode_utf8_lossy()
            }
            _ => text.into(),
        };
        let is_unfillable = self == Self::Plugin && node.has_a_placeholder();
        let is_remote =
            if is_unfillable { node.span().text().contains("://") } else { text.contains("://") };
        // Only an OpenAPI file may lie outside the package.
        (!is_remote || kind != Self::OpenApi).then_some(Reference {
            node,
            written,
            kind,
            is_unfillable,
        })
    }
}

fn of_an_app(app: Node<'_>) -> Named<'_> {
    let mut named = Vec::new();
    for section in ["copilotAgents", "copilotExtensions"].into_iter().filter_map(|key| app.get(key))
    {
        let agents = section
            .elements_of("declarativeAgents")
            .chain(section.elements_of("declarativeCopilots"));
        named.extend(agents.map(|agent| (agent.get("file"), Kind::Agent)));
        named.extend(
            section.elements_of("plugins").map(|plugin| (plugin.get("file"), Kind::Plugin)),
        );
    }
    let plugins =
        app.elements_of("agentConnectors").filter_map(|it| it.get("toolSource")?.get("plugin"));
    named.extend(plugins.map(|plugin| (plugin.get("file"), Kind::Plugin)));
    named.extend(Runtime::connectors(app).map(|server| (Runtime::tools_file(server), Kind::Tools)));
    named
}

fn of_a_plugin(plugin: Node<'_>) -> Named<'_> {
    let card = |function| Function::semantics_of(function)?.get(Key::StaticTemplate)?.get("file");
    let mut named: Named =
        plugin.elements_of("functions").map(|function| (card(function), Kind::Card)).collect();
    for runtime in plugin.elements_of("runtimes") {
        named.push((Runtime::openapi_url(runtime), Kind::OpenApi));
        named.push((Runtime::tools_file(runtime), Kind::Tools));
    }
    named
}

/// The `file`s under an agent's `capabilities`, where only knowledge belongs.
pub fn files_among_capabilities(agent: Node<'_>) -> Vec<Node<'_>> {
    let mut files = Vec::new();
    if let Some(capabilities) = agent.get("capabilities") {
        capabilities.for_each_string("", &mut |key, node, text| {
            if key == "file" && text.ends_with(".json") {
                files.push(node);
            }
        });
    }
    files
}

/// The `actions` of an agent that hold a plugin, in the place of naming its file.
pub fn inlined_actions(agent: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    agent.elements_of("actions").filter(|action| is_an_inlined_plugin(*action))
}

pub(super) fn is_an_inlined_plugin(action: Node) -> bool {
    !action.has("file")
        && ["schema_version", "functions", "runtimes"].iter().any(|key| action.has(key))
}

/// In an example or a default, `$ref` is only data.
fn collect_schema_files<'a>(node: Node<'a>, named: &mut Named<'a>) {
    const DATA: [&str; 6] = ["example", "x-example", "x-examples", "default", "enum", "const"];
    // The keys of these are the author's names, so a property may be called `example`.
    const MAPS: [&str; 8] = [
        "properties",
        "responses",
        "schemas",
        "definitions",
        "$defs",
        "parameters",
        "headers",
        "requestBodies",
    ];
    note_schema_file(node, named);
    node.elements().for_each(|element| collect_schema_files(element, named));
    for (key, member) in node.members().filter(|(key, _)| !DATA.contains(key)) {
        if key == "examples" {
            // Swagger 2.0 has data under a media type, where later versions have Example Objects.
            let examples = member.members().filter(|(name, _)| !name.contains('/'));
            examples.for_each(|(_, example)| note_schema_file(example, named));
        } else if MAPS.contains(&key) {
            note_schema_file(member, named);
            member.children().for_each(|child| collect_schema_files(child, named));
        } else {
            collect_schema_files(member, named);
        }
    }
}

fn note_schema_file<'a>(node: Node<'a>, named: &mut Named<'a>) {
    let file = node.text_of("$ref").and_then(|reference| reference.split('#').next());
    if file.is_some_and(|file| {
        [".json", ".yaml", ".yml"].iter().any(|extension| file.ends_with(extension))
    }) {
        named.push((node.get("$ref"), Kind::OpenApi));
    }
}
