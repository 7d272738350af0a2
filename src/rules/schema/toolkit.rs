//! What the Agents Toolkit loses on the way from an OpenAPI file to the package.

use std::path::Path;

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::manifest::{Description, Key, Kind, Plugin, Runtime};
use crate::rules::{Check, Rule, Sink, Tool, ToolSchema};

pub static SEMANTICS_NOT_GENERATED: Rule = Rule {
    name: "semantics-not-generated",
    summary: "The operation asks for a card or `response_semantics`, and its function has none",
    explanation: "`x-ai-adaptive-card` and `x-ai-capabilities.response_semantics` are instructions for the \
        generator of the plugin manifest. Copilot reads only the manifest, so they do nothing where the \
        generator has dropped them, or has not run since they were added.",
    checks: &[Check::Tool(not_generated)],
    ..Rule::WARNING
};

fn not_generated(tool: &Tool, schema: &ToolSchema, sink: &mut Sink) {
    let (Some(function), Some(entry)) = (tool.function, schema.entry) else { return };
    let capabilities = entry.node().get("x-ai-capabilities");
    let order = entry
        .node()
        .get("x-ai-adaptive-card")
        .or(capabilities.and_then(|all| all.get("response_semantics")));
    if let Some(order) = order.filter(|order| order.value.is_object())
        && function.semantics.is_none()
        && !tool.is_unreadable(Key::DataPath)
    {
        let finding = Finding::new(
            format!(
                "{} has no `response_semantics`, although its operation asks for them",
                quote(function.name)
            ),
            function.name_node().span(),
            "generate the manifest again, with a `data_path` in that extension; or add them to the function",
        );
        sink.report(finding.also(order.key_span(), "Copilot does not read this"));
    }
}

pub static NOT_PACKAGED: Rule = Rule {
    name: "not-packaged",
    summary: "The Agents Toolkit leaves a file out of the zip, or cannot build the zip",
    explanation: "The Agents Toolkit packs the OpenAPI file that a runtime names, but no file that this \
        refers to, and no file under `x-mcp_tool_description`. It takes an OpenAPI `spec.url` for a \
        local file. It reads a plugin manifest as UTF-8 JSON before it fills in the placeholders, so \
        each must be inside quotes. This is reported only in a project with `m365agents.yml` or \
        `teamsapp.yml`.",
    checks: &[
        Check::Plugin(unreadable_manifest),
        Check::Plugin(unpacked_description),
        Check::Plugin(not_packaged),
    ],
    ..Rule::WARNING
};

fn unreadable_manifest(plugin: &Plugin, sink: &mut Sink) {
    if !plugin.file.is_in_toolkit || plugin.file.is_of_connectors {
        return;
    }
    let source = plugin.root.document.source();
    if source.is_utf16 {
        sink.report(Finding::new(
            "the toolkit cannot read a plugin manifest in UTF-16",
            source.span(0..0),
            "save the file as UTF-8",
        ));
    }
    if let Some(span) = plugin.root.document.bare_placeholder() {
        sink.report(Finding::new(
            "the toolkit cannot read a placeholder outside quotes here",
            span,
            "put it in quotes, or write the value itself",
        ));
    }
}

fn unpacked_description(plugin: &Plugin, sink: &mut Sink) {
    for runtime in plugin
        .runtimes
        .all
        .iter()
        .filter(|_| plugin.file.is_in_toolkit && !plugin.file.is_of_connectors)
    {
        if let (Description::Remote(_), Some(url)) =
            (runtime.description, Runtime::openapi_url(runtime.node))
        {
            let help = "put a copy of the file into the app package, and name that";
            sink.report(Finding::new(
                "the toolkit cannot pack a remote OpenAPI file",
                url.span(),
                help,
            ));
        }
        let is_packed =
            runtime.node.get("spec").is_some_and(|spec| spec.has("mcp_tool_description"));
        if let Some(file) = Runtime::tools_file(runtime.node).filter(|_| !is_packed) {
            let message = format!(
                "{} will not be in the app package",
                quote(file.as_str().unwrap_or_default())
            );
            sink.report(Finding::new(
                message,
                file.span(),
                "name it in `spec.mcp_tool_description.file`",
            ));
        }
    }
}

fn not_packaged(plugin: &Plugin, sink: &mut Sink) {
    if !plugin.file.is_in_toolkit {
        return;
    }
    for runtime in &plugin.runtimes.all {
        let Description::OpenApi(root) = runtime.description else { continue };
        let own_name = Path::new(&root.document.source().name).file_name().unwrap_or_default();
        let mut references = Kind::OpenApi.references(root);
        references.retain(|reference| reference.written.trim_start_matches("./") != own_name);
        let Some(first) = references.first() else { continue };
        let finding = Finding::new(
            format!("{} will not be in the app package", quote(&first.written)),
            first.node.span(),
            "move what it holds into `components`, or bundle the files into one before packaging",
        );
        let other = references.iter().find(|reference| reference.written != first.written);
        sink.report(finding.also(other.map(|other| other.node.span()), "nor will this"));
    }
}
