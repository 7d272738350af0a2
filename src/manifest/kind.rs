//! Telling files apart by their content.

use super::misplaced;
use crate::json::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    // In the order in which they name each other.
    App,
    Agent,
    Plugin,
    Card,
    OpenApi,
    Tools,
}

const PLUGIN_COMPANIONS: [&str; 3] = ["functions", "runtimes", "name_for_human"];

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::App => "app manifest",
            Self::Agent => "agent manifest",
            Self::Plugin => "plugin manifest",
            Self::Card => "card",
            Self::OpenApi => "OpenAPI file",
            Self::Tools => "tools file",
        }
    }

    /// The kind of a manifest that cannot be mistaken for other data.
    pub fn of_found(root: Node) -> Option<Self> {
        let has_instructions = root.has("instructions")
            && root.has("name")
            && (root.has("version") || root.has("actions"));
        let names_its_schema =
            root.text_of("$schema").is_some_and(|schema| schema.contains("/declarative-agent/"));
        let is_an_action = |it: Node| (it.has("id") && it.has("file")) || it.has("schema_version");
        let has_actions = root.has("version") && root.elements_of("actions").any(is_an_action);
        let is_agent = has_instructions || names_its_schema || has_actions;
        let has_a_schema_version = root.has("schema_version") || root.has("$schema_version");
        if root.has("manifestVersion") {
            Some(Self::App)
        } else if has_a_schema_version && PLUGIN_COMPANIONS.iter().any(|key| root.has(key)) {
            Some(Self::Plugin)
        } else {
            is_agent.then_some(Self::Agent)
        }
    }

    /// The kind of a file that the user gave as a manifest.
    pub fn of_given(root: Node) -> Option<Self> {
        Self::of_found(root).or_else(|| {
            let is_plugin =
                ["schema_version", "functions", "runtimes"].iter().any(|key| root.has(key));
            let is_agent = root.elements_of("actions").any(|action| action.has("file"));
            (is_plugin || !misplaced::find(root).is_empty())
                .then_some(Self::Plugin)
                .or(is_agent.then_some(Self::Agent))
        })
    }

    /// The kind of a file that manifests refer to. `root` is its JSON, if it has any.
    pub fn of_part(text: &str, root: Option<Node>) -> Option<Self> {
        let is_a_version = |key: &str| key == "openapi" || key == "swagger";
        let mut yaml_keys =
            text.lines().filter_map(|line| Some(line.split_once(':')?.0.trim_matches(['"', '\''])));
        match root {
            Some(root) if is_card(root) => Some(Self::Card),
            Some(root) if root.keys().any(is_a_version) => Some(Self::OpenApi),
            _ => yaml_keys.any(is_a_version).then_some(Self::OpenApi),
        }
    }

    /// What a text seems to be, going by its words alone.
    pub fn of_words(text: &str) -> Option<Self> {
        let has = |key| has_key(text, key);
        if has("schema_version") && PLUGIN_COMPANIONS.into_iter().any(has) {
            Some(Self::Plugin)
        } else if has("manifestVersion")
            && ["copilotAgents", "copilotExtensions", "agentConnectors"].into_iter().any(has)
        {
            Some(Self::App)
        } else {
            (has("actions")
                && has("file")
                && (has("instructions") || text.contains("/declarative-agent/")))
            .then_some(Self::Agent)
        }
    }

    /// Whether a large file with this start may be a manifest. What makes one large has its key before it.
    pub fn may_start_with(start: &str) -> bool {
        let keys = ["schema_version", "manifestVersion", "instructions", "actions"];
        keys.into_iter().chain(PLUGIN_COMPANIONS).any(|key| has_key(start, key))
    }

    /// Whether a text is worth parsing to see if it is a manifest.
    pub fn may_be_in(text: &str) -> bool {
        let has = |key| has_key(text, key);
        has("schema_version") && PLUGIN_COMPANIONS.into_iter().any(has)
            || has("manifestVersion")
            || has("actions") && has("file")
    }
}

/// Whether `key` stands as a whole word before a colon, in any kind of quotes or none.
fn has_key(text: &str, key: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), key).any(|start| {
        let after = text[start + key.len()..].trim_start_matches(['"', '\'', '”']);
        !text[..start].ends_with(|last: char| last.is_alphanumeric() || last == '_')
            && after.trim_start().starts_with(':')
    })
}

pub fn is_card(node: Node) -> bool {
    node.text_of("type") == Some("AdaptiveCard")
}

/// Kiota writes one card, with its own logo, for every function whose fields it does not know.
pub fn is_kiotas_sample(card: Node) -> bool {
    card.value.to_string().contains("/microsoft/kiota/")
}
