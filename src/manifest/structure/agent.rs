//! What an agent manifest may hold, in versions v1.0 to v1.9. `since(4)` means "from v1.4 on".

use super::Type::{
    self, Any, Boolean, Choice, Line, List, Object, OneOf, OpenObject, Sized, Text, Unique, Variant,
};
use super::{Member, Minor, optional, required};
use crate::json::Node;
use crate::manifest::reference::is_an_inlined_plugin;

pub const NEWEST: Minor = 9;
/// Microsoft's pages allow that from this version on, although no schema does.
pub const FIRST_WITH_INLINED_PLUGINS: Minor = 7;
pub const LONGEST_INSTRUCTIONS: usize = 8000;
const MANY: usize = usize::MAX;
const FILLED: Type = Sized(&Text, 1..=MANY);

pub static MANIFEST: Type = Object(&[
    optional("$schema", Any),
    required("version", Text),
    optional("id", Line),
    required("name", Sized(&Line, 1..=100)),
    required("description", Sized(&Line, 1..=1000)),
    // Their length is known only once their file is read.
    optional("instructions", FILLED),
    optional("capabilities", Sized(&List(&CAPABILITY), 1..=3)).until(0),
    optional("capabilities", Sized(&Unique(&List(&CAPABILITY)), 1..=5)).since(1).until(2),
    optional("capabilities", Unique(&List(&CAPABILITY))).since(3),
    optional("conversation_starters", Sized(&List(&STARTER), 1..=6)).until(5),
    optional("conversation_starters", Sized(&List(&STARTER), 1..=12)).since(6),
    optional("actions", Sized(&List(&Variant(action)), 1..=10)),
    optional(
        "disclaimer",
        OpenObject(&[
            required("text", FILLED).until(6),
            required("text", Sized(&Text, 1..=500)).since(7),
        ]),
    )
    .since(4),
    optional("behavior_overrides", BEHAVIOR).since(4),
    optional(
        "sensitivity_label",
        Object(&[optional("id", Line).until(6), required("id", Text).since(7)]),
    )
    .since(6),
    optional(
        "worker_agents",
        Sized(&List(&Object(&[required("id", Line), optional("file", Text).since(7)])), 1..=MANY),
    )
    .since(6)
    .until(6),
    optional(
        "worker_agents",
        List(&OneOf(&Object(&[optional("id", Text), optional("file", Text)]), ["id", "file"])),
    )
    .since(7),
    optional("user_overrides", Sized(&List(&USER_OVERRIDE), 1..=MANY)).since(6).until(6),
    optional("user_overrides", List(&USER_OVERRIDE)).since(7),
    optional("editorial_answers", EDITORIAL_ANSWERS).since(7),
    optional("agent_skills", Sized(&List(&Object(&[required("folder", FILLED)])), 0..=8)).since(9),
]);

/// An inlined plugin is checked as a plugin.
fn action(action: Node, _: Minor) -> &'static Type {
    const NAMED: Type = Object(&[required("id", Line), required("file", Line)]);
    if is_an_inlined_plugin(action) { &Any } else { &NAMED }
}

const STARTER: Type = Object(&[
    required("text", Line),
    optional("title", Line),
    optional("depends_on", List(&Object(&[required("id", Text), required("name", Text)]))).since(7),
]);

const BEHAVIOR: Type = Object(&[
    optional("special_instructions", Object(&[optional("discourage_model_knowledge", Boolean)])),
    optional("suggestions", Object(&[optional("disabled", Boolean)])),
    optional("default_response_mode", Choice(&["Auto", "Quick response", "Think deeper"])).since(7),
]);

const USER_OVERRIDE: Type = Object(&[
    required("path", Text),
    required("allowed_actions", Sized(&List(&Choice(&["remove"])), 1..=MANY)).until(6),
    required("allowed_actions", List(&Choice(&["remove"]))).since(7),
]);

const EDITORIAL_ANSWERS: Type = OneOf(
    &Object(&[optional("url", Text), optional("answers", Sized(&List(&ANSWER), 0..=300))]),
    ["url", "answers"],
);

const ANSWER: Type = Object(&[
    required("question", FILLED),
    required("answer", FILLED),
    optional(
        "similarity_thresholds",
        Object(&[
            required("min", Type::Number(0.0..=10.0)),
            required("max", Type::Number(0.0..=10.0)),
        ]),
    ),
]);

const CAPABILITY: Type = Variant(capability);

/// They stand in the order in which they came, so that each version has the first so many.
const CAPABILITIES: &[&str] = &[
    "WebSearch",
    "OneDriveAndSharePoint",
    "GraphConnectors",
    "CodeInterpreter",
    "GraphicArt",
    "TeamsMessages",
    "Dataverse",
    "Email",
    "People",
    "ScenarioModels",
    "Meetings",
    "EmbeddedKnowledge",
    "EmailActions",
    "MeetingActions",
    "Fabric",
];

const NAME: Member = required("name", Variant(capability_name));

fn capability_name(_: Node, version: Minor) -> &'static Type {
    static BY_VERSION: [Type; NEWEST as usize + 1] = [
        first(3),
        first(5),
        first(5),
        first(9),
        first(10),
        first(11),
        first(12),
        first(12),
        first(14),
        first(15),
    ];
    const fn first(count: usize) -> Type {
        Choice(CAPABILITIES.split_at(count).0)
    }
    &BY_VERSION[version as usize]
}

fn capability(capability: Node, version: Minor) -> &'static Type {
    const UNKNOWN: Type = OpenObject(&[NAME]);
    const BARE: Type = Object(&[NAME]);
    match (capability.text_of("name").unwrap_or_default(), version) {
        ("WebSearch", 0) => &UNKNOWN,
        ("WebSearch", _) => &WEB_SEARCH,
        ("OneDriveAndSharePoint", _) => &SHAREPOINT,
        ("GraphConnectors", _) => &CONNECTORS,
        ("TeamsMessages", _) => &TEAMS_MESSAGES,
        ("Dataverse", _) => &DATAVERSE,
        ("Email", _) => &EMAIL,
        ("People", _) => &PEOPLE,
        ("ScenarioModels", _) => &MODELS,
        ("Meetings", _) => &MEETINGS,
        ("EmbeddedKnowledge", ..=6) => &EMBEDDED_FILES,
        ("EmbeddedKnowledge", _) => &EMBEDDED_KNOWLEDGE,
        (name, _) if CAPABILITIES.contains(&name) => &BARE,
        _ => &UNKNOWN,
    }
}

const URL: Type = Object(&[required("url", Text)]);

const WEB_SEARCH: Type = Object(&[NAME, optional("sites", Sized(&List(&URL), 1..=4))]);

const SHAREPOINT: Type = Object(&[
    NAME,
    optional("items_by_sharepoint_ids", Sized(&List(&SHAREPOINT_IDS), 1..=MANY)),
    optional("items_by_url", Sized(&List(&Object(&[optional("url", Line)])), 1..=MANY)),
]);

const SHAREPOINT_IDS: Type = Object(&[
    optional("site_id", Line),
    optional("web_id", Line),
    optional("list_id", Line),
    optional("unique_id", Line),
    optional("search_associated_sites", Boolean).since(3),
    optional("part_id", Text).since(4),
    optional("part_type", Choice(&["OneNotePart"])).since(4),
]);

const CONNECTORS: Type =
    Object(&[NAME, optional("connections", Sized(&List(&CONNECTION), 1..=MANY))]);

const CONNECTION: Type = Object(&[
    required("connection_id", Line),
    optional("additional_search_terms", Text).since(4),
    optional("items_by_external_url", List(&URL)).since(4),
    optional("items_by_external_id", List(&Object(&[required("item_id", Text)]))).since(4),
    optional("items_by_path", List(&Object(&[required("path", Text)]))).since(4),
    optional(
        "items_by_container_name",
        Unique(&List(&Object(&[required("container_name", Text)]))),
    )
    .since(4),
    optional("items_by_container_url", Unique(&List(&Object(&[required("container_url", Text)]))))
        .since(4),
]);

const TEAMS_MESSAGES: Type = Object(&[NAME, optional("urls", Sized(&List(&URL), 0..=5))]);

const DATAVERSE: Type = Object(&[NAME, optional("knowledge_sources", List(&KNOWLEDGE_SOURCE))]);

const KNOWLEDGE_SOURCE: Type = Object(&[
    optional("host_name", Text),
    optional("skill", Text),
    optional("tables", List(&Object(&[optional("table_name", Text)]))),
]);

const EMAIL: Type = Object(&[
    NAME,
    optional("folders", List(&Object(&[required("folder_id", FILLED)]))),
    optional("shared_mailbox", Text),
    optional("group_mailboxes", Sized(&List(&Text), 0..=25)).since(6),
]);

const PEOPLE: Type = Object(&[NAME, optional("include_related_content", Boolean).since(6)]);

const MODELS: Type =
    Object(&[NAME, optional("models", Unique(&List(&Object(&[required("id", Text)]))))]);

const MEETINGS: Type = Object(&[NAME, optional("items_by_id", List(&MEETING)).since(6)]);

const MEETING: Type = Object(&[
    required("id", FILLED).until(6),
    required("id", Text).since(7),
    required("is_series", Boolean),
]);

const EMBEDDED_FILES: Type =
    Object(&[NAME, required("files", List(&Object(&[required("file", FILLED)])))]);

const EMBEDDED_KNOWLEDGE: Type = OneOf(
    &Object(&[
        NAME,
        optional("embedded_resource_snapshot_id", Text),
        optional("files", Sized(&List(&Object(&[required("file", Text)])), 0..=10)),
    ]),
    ["embedded_resource_snapshot_id", "files"],
);
