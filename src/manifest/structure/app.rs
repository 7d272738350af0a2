//! The parts of an app manifest that lead to plugins, in versions 1.19 to 1.30.

use super::Type::{self, Any, Choice, List, Object, OneOf, OpenObject, Sized, Text, Variant};
use super::{Member, Minor, optional, required};
use crate::json::Node;

pub const NEWEST: Minor = 30;

/// The rest of an app manifest is the toolkit's job.
pub static MANIFEST: Type = OpenObject(&[
    optional("copilotAgents", Object(&[required("declarativeAgents", AGENTS)])).since(19).until(19),
    optional("copilotAgents", AGENTS_OF_BOTH_KINDS).since(20),
    optional("agentConnectors", Sized(&List(&CONNECTOR), 0..=10)).since(27),
]);

const AGENTS: Type = Sized(&List(&Object(&[required("id", Text), required("file", Text)])), 1..=1);

const AGENTS_OF_BOTH_KINDS: Type = OneOf(
    &Object(&[optional("declarativeAgents", AGENTS), optional("customEngineAgents", Any)]),
    ["declarativeAgents", "customEngineAgents"],
);

const CONNECTOR: Type = Object(&[
    required("id", Sized(&Text, 0..=64)),
    required("displayName", Sized(&Text, 0..=128)),
    optional("description", Sized(&Text, 0..=4000)),
    optional("toolSource", Object(&[optional("remoteMcpServer", SERVER)])),
]);

const TOOLS_FILE: Type = Object(&[required("file", Text)]);

const SERVER: Type = Object(&[
    required("mcpServerUrl", Text),
    required("mcpToolDescription", TOOLS_FILE).until(28),
    optional("mcpToolDescription", TOOLS_FILE).since(29),
    optional("authorization", Variant(authorization)),
]);

fn authorization(authorization: Node, _: Minor) -> &'static Type {
    const KINDS: &[&str] = &[
        "None",
        "OAuthPluginVault",
        "ApiKeyPluginVault",
        "DynamicClientRegistration",
        "AzureKeyVault",
    ];
    const EARLIER_KIND: Member = required("type", Choice(KINDS.split_at(4).0)).until(28);
    const KIND: Member = required("type", Choice(KINDS)).since(29);
    const OPEN: Type =
        Object(&[EARLIER_KIND, KIND, optional("referenceId", Sized(&Text, 0..=128))]);
    const VAULT: Type =
        Object(&[EARLIER_KIND, KIND, required("referenceId", Sized(&Text, 0..=128))]);
    if authorization.text_of("type").is_some_and(|kind| KINDS[1..].contains(&kind)) {
        &VAULT
    } else {
        &OPEN
    }
}
