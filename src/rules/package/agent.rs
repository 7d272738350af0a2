//! Agent manifests, and the parts of an app manifest that lead to them.

use std::collections::HashSet;

use crate::diagnostic::Finding;
use crate::diagnostic::wording::{quote, thousands};
use crate::manifest::structure::{self, agent, app};
use crate::manifest::{AgentFile, Files, Instructions, Kind};
use crate::rules::manifest::validator::{StatedVersion, validate};
use crate::rules::{Check, Rule, Sink};
use crate::source::placeholder;

pub static AGENT_SCHEMA: Rule = Rule {
    name: "agent-schema",
    summary: "An agent manifest, or the app manifest's part about agents, breaks its schema",
    explanation: "A package with such a fault is refused, so none of its plugins is called. citecheck \
        knows agent manifests v1.0 to v1.8, and `copilotAgents` and `agentConnectors` of app \
        manifests up to 1.30. It does not check a later version, or the rest of the app manifest. \
        An agent's instructions may have 8,000 characters, with their file filled in. Keys that \
        start with `x-` and values with a placeholder are fine. `--fix` renames a misspelt key.",
    checks: &[Check::Package(agents), Check::Package(apps)],
    ..Rule::WARNING
};

fn agents(files: &Files, sink: &mut Sink) {
    for file in &files.agents {
        let Some(minor) = file.minor() else { continue };
        let root = file.manifest.root();
        let is_stated = file.stated_version().is_some_and(|(major, _)| major == 1);
        let version =
            StatedVersion { key: "version", prefix: "v1.", minor, allows_unknown_keys: false };
        validate(root, &agent::MANIFEST, version, HashSet::new(), sink);
        if let Some(node) = root.get("version").filter(|_| !is_stated)
            && let Some(text) = node.as_str().filter(|text| !placeholder::is_in(text))
        {
            let help = format!("write one from `v1.0` to `v1.{}`", agent::NEWEST);
            sink.report(Finding::new(
                format!("{} is not a version of the agent manifest", quote(text)),
                node.span(),
                help,
            ));
        }
        instructions(file, sink);
    }
}

fn instructions(file: &AgentFile, sink: &mut Sink) {
    let Some(node) = file.manifest.root().get("instructions") else { return };
    let (message, help) = match &file.instructions {
        Instructions::Length(..=agent::LONGEST_INSTRUCTIONS) => return,
        Instructions::Length(length) => (
            format!(
                "the instructions have {} characters, and the limit is {}",
                thousands(*length),
                thousands(agent::LONGEST_INSTRUCTIONS)
            ),
            "shorten them",
        ),
        Instructions::Unreadable(cause) => (
            format!("the instructions cannot be filled in: {cause}"),
            "add the file, or correct its name",
        ),
    };
    sink.report(Finding::new(message, node.key_span(), help));
}

fn apps(files: &Files, sink: &mut Sink) {
    for (_, document) in files.documents.iter().filter(|(kind, _)| *kind == Kind::App) {
        let root = document.root();
        let stated = root.text_of("manifestVersion").and_then(structure::numbers);
        if let Some((1, minor @ ..=app::NEWEST)) = stated {
            let version = StatedVersion {
                key: "manifestVersion",
                prefix: "1.",
                minor,
                allows_unknown_keys: false,
            };
            validate(root, &app::MANIFEST, version, HashSet::new(), sink);
        }
    }
}
