//! Plugins that no agent calls.

use crate::diagnostic::wording::quote;
use crate::diagnostic::{Finding, Impact};
use crate::manifest::{Plugin, Unused, Use};
use crate::rules::{Check, Rule, Sink};

pub static PLUGIN_NOT_USED: Rule = Rule {
    name: "plugin-not-used",
    summary: "No chain from the app manifest leads to the plugin",
    explanation: "Copilot calls a plugin only if the app manifest names an agent, and that agent or \
        one of its `worker_agents` lists the plugin under `actions`. The functions of any other \
        plugin in the app package are `dead`. In a folder's check, this finding takes the place \
        of the plugin's other warnings and notes. A plugin without an app package is not reported.",
    checks: &[Check::Plugin(check)],
    impact: Impact::Dead,
    breaks: |tool| {
        tool.plugin?.is_unused().then_some("no agent uses its plugin, so Copilot never calls it")
    },
    replaces_lesser_findings: true,
    ..Rule::WARNING
};

fn check(plugin: &Plugin, sink: &mut Sink) {
    let Use::Unused(why, place) = &plugin.file.used else { return };
    let as_an_action = |file: &str| format!(r#"`"actions": [{{"id": "plugin", "file": {file}}}]`"#);
    let (cause, help) = match why {
        Unused::NotInActions(file) => (
            "no agent lists it under `actions`".to_owned(),
            format!(
                "add it to the agent, as in {}; if it is not needed, delete it or list it under `exclude` in citecheck.json",
                as_an_action(&format!("\"{file}\""))
            ),
        ),
        Unused::AmongCapabilities => (
            "its agent lists it under `capabilities`".to_owned(),
            format!("move it to {}", as_an_action(place.text())),
        ),
        Unused::MisspeltKey(meant) => (
            format!("`{meant}` is misspelt as {}", quote(place.text().trim_matches('"'))),
            format!("rename the key to `{meant}`"),
        ),
        Unused::AgentIsNotInTheApp => (
            "the app manifest does not name its agent".to_owned(),
            "name the agent's file under `copilotAgents.declarativeAgents` in the app manifest"
                .to_owned(),
        ),
    };
    let name =
        plugin.root.non_null_member(&["name_for_human"]).unwrap_or(plugin.root).span().first_line();
    let finding =
        Finding::new(format!("Copilot never calls this plugin, because {cause}"), name, help);
    let finding = finding.also_marked(place.clone(), "the way to the plugin ends here");
    // A plugin that is merely left over has no line that is wrong.
    sink.report(if matches!(why, Unused::NotInActions(_)) {
        finding.without_snippet()
    } else {
        finding
    });
}
