//! The rest of the manifest, held against the tables of its version.

use std::collections::{HashMap, HashSet};

use super::validator::{StatedVersion, validate};
use crate::diagnostic::Finding;
use crate::diagnostic::wording::{hint, quote};
use crate::json::Node;
use crate::manifest::structure::plugin::MANIFEST;
use crate::manifest::{Plugin, Version};
use crate::rules::{Check, Rule, Sink};
use crate::source::placeholder;

pub static MANIFEST_SCHEMA: Rule = Rule {
    name: "manifest-schema",
    summary: "The manifest breaks the schema of its version, or two functions share a name",
    explanation: "citecheck knows the required and allowed keys, the types, the choices and the name patterns of \
        v2.1 to v2.4. It differs from Microsoft's schemas in these ways: `x-` keys are fine anywhere; a value \
        with a placeholder is not judged; formats such as `uri` are not checked; `static_template.file` is fine \
        in every version, because the Agents Toolkit inlines it, as is the `enable_dynamic_discovery` that it \
        writes; two functions may not share a name; and an MCP runtime may not use an API key. A newer version \
        is checked for what all versions share, and an older one is not checked. `--fix` renames a \
        misspelt key.",
    checks: &[
        Check::Plugin(structure),
        Check::Plugin(shared_names),
        Check::Plugin(api_key_for_mcp),
    ],
    ..Rule::WARNING
};

fn structure(plugin: &Plugin, sink: &mut Sink) {
    let stated = Version::of(plugin.root);
    if stated == Version::Older {
        return;
    }
    let mut explained = HashSet::new();
    // A misspelt key around `response_semantics` has its own finding.
    for misplaced in &plugin.misplaced {
        let holder = misplaced
            .function
            .zip(misplaced.route.get(1))
            .and_then(|(index, key)| plugin.functions[index].node.get(key))
            .or_else(|| Some(misplaced.misspelt_functions(plugin.root)?.1));
        explained.extend(holder.map(Node::identity));
    }
    // The toolkit takes the underscores out of a namespace.
    let is_accepted =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if plugin.file.is_in_toolkit
        && let Some(namespace) = plugin.root.get("namespace")
        && namespace.as_str().is_some_and(is_accepted)
    {
        explained.insert(namespace.identity());
    }
    // Microsoft's example of an inlined plugin lacks keys that a file must have.
    if plugin.file.is_inlined {
        explained.insert(plugin.root.identity());
    }
    let version = StatedVersion {
        key: "schema_version",
        prefix: "v2.",
        minor: stated.minor(),
        newest: Version::Newer.minor(),
        may_be_later: stated.allows_unknown_keys(),
        is_later: stated == Version::Newer,
    };
    validate(plugin.root, &MANIFEST, version, explained, sink);
    if stated == Version::Unstated
        && let Some(node) = plugin.root.get("schema_version")
        && let Some(text) = node.as_str().filter(|text| !placeholder::is_in(text))
    {
        let help = hint(text, Version::NAMES);
        sink.report(Finding::new(
            format!("{} is not a schema version", quote(text)),
            node.span(),
            help,
        ));
    }
}

fn shared_names(plugin: &Plugin, sink: &mut Sink) {
    let mut first_by_name = HashMap::new();
    for function in plugin.functions.iter().filter(|function| !function.name.is_empty()) {
        let node = function.name_node();
        let first = *first_by_name.entry(function.name).or_insert(node);
        if first.identity() != node.identity() {
            let message = format!("two functions are named {}", quote(function.name));
            let finding = Finding::new(message, node.span(), "remove or rename one of them");
            sink.report(finding.also(first.span(), "the first"));
        }
    }
}

/// Microsoft's schema allows it, and its page on authentication says that it is not supported.
fn api_key_for_mcp(plugin: &Plugin, sink: &mut Sink) {
    let servers = plugin.runtimes.all.iter().filter(|runtime| runtime.is_mcp);
    for kind in servers.filter_map(|runtime| runtime.node.get("auth")?.get("type")) {
        if kind.as_str() == Some("ApiKeyPluginVault") {
            let help = "use `OAuthPluginVault`, or `None` if the server is open to all";
            sink.report(Finding::new("an MCP runtime cannot use an API key", kind.span(), help));
        }
    }
}
