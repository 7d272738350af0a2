//! What a plugin manifest may hold, in versions v2.1 to v2.4.
//!
//! `response_semantics` is left out: `Semantics` describes it.

use std::ops::RangeInclusive;

use super::Type::{self, Any, Boolean, Choice, List, Object, Text};
use super::{Member, Minor, optional, required};
use crate::json::Node;

const V2_1: Minor = 1;
const V2_2: Minor = 2;
const V2_3: Minor = 3;
const V2_4: Minor = 4;

pub static MANIFEST: Type = Object(&[
    optional("$schema", Any),
    required("schema_version", Text),
    required("name_for_human", Text),
    required("namespace", Type::Name("_")).until(V2_3),
    required("namespace", Type::Name("-")).since(V2_4),
    required("description_for_human", Text),
    optional("description_for_model", Text),
    optional("logo_url", Any),
    optional("contact_email", Any).until(V2_1),
    optional("contact_email", Text).since(V2_2),
    optional("legal_info_url", Any),
    optional("privacy_policy_url", Any),
    optional("functions", List(&FUNCTION)),
    optional("runtimes", List(&Type::Variant(runtime))),
    optional("capabilities", PLUGIN_CAPABILITIES),
]);

const PLUGIN_CAPABILITIES: Type = Object(&[
    optional(
        "conversation_starters",
        List(&Object(&[required("text", Text), optional("title", Text)])),
    ),
    optional("localization", Type::Map(is_language, &Type::Map(is_identifier, &TRANSLATION)))
        .until(V2_1),
]);

const TRANSLATION: Type = Object(&[required("message", Text), required("description", Text)]);

const FUNCTION: Type = Object(&[
    optional("id", Text),
    required("name", Type::Name("_")).until(V2_3),
    required("name", Type::Name("_-")).since(V2_4),
    optional("description", Text),
    optional("parameters", PARAMETERS),
    optional("returns", Type::Variant(returns)),
    optional("states", Object(&[optional("reasoning", STATE), optional("responding", STATE)])),
    optional("capabilities", FUNCTION_CAPABILITIES),
]);

const STATE: Type = Object(&[
    optional("description", Text),
    optional("instructions", Type::TextOrTexts),
    optional("examples", Type::TextOrTexts),
]);

const FUNCTION_CAPABILITIES: Type = Object(&[
    optional("confirmation", CONFIRMATION),
    optional("response_semantics", Any),
    optional("security_info", Object(&[optional("data_handling", List(&DATA_HANDLING))]))
        .since(V2_2),
]);

const DATA_HANDLING: Type =
    Choice(&["GetPublicData", "GetPrivateData", "DataTransform", "ResourceStateUpdate"]);

const CONFIRMATION: Type = Object(&[
    optional("type", Choice(&["None", "AdaptiveCard"])),
    optional("title", Text),
    optional("body", Text),
    optional("isNonConsequential", Boolean).since(V2_4),
]);

const PARAMETERS: Type = Object(&[
    optional("type", Choice(&["object"])),
    required("properties", Type::Map(is_identifier, &PARAMETER)),
    optional("required", List(&Text)),
]);

const PARAMETER: Type = Object(&[
    required("type", Choice(&["string", "array", "boolean", "integer", "number"])),
    optional("items", PARAMETER_ELEMENT),
    optional("enum", List(&Text)),
    optional("description", Text),
    optional("default", Type::DefaultValue),
]);

const PARAMETER_ELEMENT: Type = Object(&[
    required("type", Choice(&["string", "boolean", "integer", "number"])),
    optional("items", Any),
    optional("enum", List(&Text)),
    optional("description", Text),
    optional("default", Type::DefaultValue),
]);

fn returns(returns: Node, _: Minor) -> &'static Type {
    const RICH: Type = Object(&[required(
        "$ref",
        Choice(&["https://copilot.microsoft.com/schemas/rich-response-v1.0.json"]),
    )]);
    const PLAIN: Type =
        Object(&[required("type", Choice(&["string"])), optional("description", Text)]);
    if returns.has("$ref") { &RICH } else { &PLAIN }
}

const fn runtime_members(spec: Type) -> [Member; 7] {
    const fn of_types(names: &'static [&'static str], versions: RangeInclusive<Minor>) -> Member {
        Member { key: "type", of_type: Choice(names), is_required: true, versions }
    }
    [
        of_types(&["OpenApi"], V2_1..=V2_1),
        of_types(&["OpenApi", "LocalPlugin"], V2_2..=V2_3),
        of_types(&["OpenApi", "LocalPlugin", "RemoteMCPServer"], V2_4..=V2_4),
        required("auth", Type::Variant(auth)),
        required("spec", spec),
        optional("run_for_functions", List(&Text)),
        optional("output_template", Text).since(V2_2),
    ]
}

fn runtime(runtime: Node, version: Minor) -> &'static Type {
    const OPENAPI: Type = Object(&runtime_members(Type::Variant(openapi_spec)));
    const LOCAL: Type = Object(&runtime_members(LOCAL_SPEC));
    const MCP: Type = Object(&runtime_members(MCP_SPEC));
    const UNKNOWN: Type = Object(&runtime_members(Type::OpenObject(&[])));
    let has_endpoint = runtime.get("spec").is_some_and(|spec| spec.has("local_endpoint"));
    match (runtime.text_of("type"), version) {
        // These versions do not tie the form of `spec` to `type`.
        (Some("OpenApi" | "LocalPlugin"), V2_2 | V2_3) if has_endpoint => &LOCAL,
        (Some("LocalPlugin"), V2_2 | V2_3)
            if runtime.get("spec").is_some_and(|spec| spec.has("url")) =>
        {
            &OPENAPI
        }
        (Some("OpenApi"), _) => &OPENAPI,
        (Some("LocalPlugin"), V2_2 | V2_3 | V2_4) => &LOCAL,
        (Some("RemoteMCPServer"), V2_4) => &MCP,
        _ => &UNKNOWN,
    }
}

fn auth(auth: Node, version: Minor) -> &'static Type {
    const KIND: Type = Choice(&["None", "OAuthPluginVault", "ApiKeyPluginVault"]);
    const LOOSE: Type =
        Object(&[optional("type", KIND), optional("Type", KIND), optional("reference_id", Text)]);
    const OPEN: Type =
        Object(&[required("type", KIND), optional("Type", KIND), optional("reference_id", Text)]);
    const VAULT: Type =
        Object(&[required("type", KIND), optional("Type", KIND), required("reference_id", Text)]);
    match auth.text_of("type") {
        _ if version == V2_1 => &LOOSE,
        Some("OAuthPluginVault" | "ApiKeyPluginVault") => &VAULT,
        _ => &OPEN,
    }
}

fn openapi_spec(spec: Node, version: Minor) -> &'static Type {
    const STYLE: Member = optional(
        "progress_style",
        Choice(&["None", "ShowUsage", "ShowUsageWithInput", "ShowUsageWithInputAndOutput"]),
    );
    const ANY_OF_THEM: &[Member] =
        &[optional("url", Text), optional("api_description", Text), STYLE];
    const LOOSE: Type = Type::OpenObject(ANY_OF_THEM);
    const INLINE: Type = Object(ANY_OF_THEM);
    const LINKED: Type = Object(&[required("url", Text), optional("api_description", Text), STYLE]);
    match version {
        V2_1 => &LOOSE,
        _ if spec.has("api_description") => &INLINE,
        _ => &LINKED,
    }
}

const LOCAL_SPEC: Type = Object(&[
    required("local_endpoint", Choice(&["Microsoft.Office.Addin"])).until(V2_3),
    required("local_endpoint", Text).since(V2_4),
    optional("allowed_host", List(&Choice(&["mail", "workbook", "document", "presentation"])))
        .since(V2_3),
]);

const MCP_SPEC: Type = Object(&[
    required("url", Text),
    optional("mcp_tool_description", Type::Variant(tool_description)),
    // The Agents Toolkit writes it, although no schema has it.
    optional("enable_dynamic_discovery", Boolean),
]);

fn tool_description(description: Node, _: Minor) -> &'static Type {
    const INLINE: Type = Type::OpenObject(&[required("tools", List(&Type::OpenObject(&[])))]);
    const FILE: Type = Object(&[required("file", Text)]);
    if description.has("tools") { &INLINE } else { &FILE }
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn is_language(name: &str) -> bool {
    let (language, region) = name.split_once('-').unwrap_or((name, "US"));
    matches!((language.len(), region.len()), (2 | 3, 2))
        && language.bytes().chain(region.bytes()).all(|byte| byte.is_ascii_alphabetic())
}
