//! Agent manifests, and the parts of an app manifest that lead to them.

use std::collections::HashSet;

use crate::diagnostic::Finding;
use crate::diagnostic::wording::{quote, thousands};
use crate::manifest::structure::{self, agent, app};
use crate::manifest::{AgentFile, Files, Instructions, Kind, inlined_actions};
use crate::rules::manifest::validator::{StatedVersion, validate};
use crate::rules::{Check, Rule, Sink};
use crate::source::placeholder;

pub static AGENT_SCHEMA: Rule = Rule {
    name: "agent-schema",
    summary: "An agent manifest, or the app manifest's part about agents, breaks its schema",
    explanation: "A package with such a fault is refused, so none of its plugins is called. citecheck \
        knows agent manifests v1.0 to v1.9, and `copilotAgents` and `agentConnectors` of app \
        manifests up to 1.30. A later version is checked for what all versions share. The rest of the app manifest is not checked. \
        An agent's instructions may have 8,000 characters, with their file filled in. Keys that \
        start with `x-` and values with a placeholder are fine. `--fix` renames a misspelt key.",
    checks: &[Check::Package(agents), Check::Package(apps)],
    ..Rule::WARNING
};

fn agents(files: &Files, sink: &mut Sink) {
    for file in &files.agents {
        let (minor, is_later) = (file.minor().unwrap_or(agent::NEWEST), file.minor().is_none());
        let root = file.manifest.root();
        let is_stated = file.stated_version().is_some_and(|(major, _)| major >= 1);
        let version = StatedVersion {
            key: "version",
            prefix: "v1.",
            minor,
            newest: agent::NEWEST,
            may_be_later: is_later,
            is_later,
        };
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
        for action in inlined_actions(root).filter(|_| minor < agent::FIRST_WITH_INLINED_PLUGINS) {
            let message = format!("a plugin cannot be inlined in v1.{minor}");
            let help = format!(
                "use v1.{} or later as `version`, or give the plugin a file of its own",
                agent::FIRST_WITH_INLINED_PLUGINS
            );
            sink.report(Finding::new(message, action.span().first_line(), help));
        }
        if !is_later {
            instructions(file, sink);
        }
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
        if let Some((1, minor)) = stated {
            let is_later = minor > app::NEWEST;
            let version = StatedVersion {
                key: "manifestVersion",
                prefix: "1.",
                minor: minor.min(app::NEWEST),
                newest: app::NEWEST,
                may_be_later: is_later,
                is_later,
            };
            validate(root, &app::MANIFEST, version, HashSet::new(), sink);
        }
    }
}
