//! The way from the app manifest to a call.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::samples::{mcp_plugin, plugin, results, semantics, tool_result};
use crate::sandbox::Sandbox;

fn package(kind: &str) -> Sandbox {
    Sandbox::new().with_copy(&format!("fixtures/rules/plugin-not-used/{kind}"), "")
}

fn edited(sandbox: Sandbox, file: &str, old: &str, new: &str) -> Sandbox {
    let text = sandbox.text(file).replace(old, new);
    sandbox.with(file, text)
}

#[test]
fn each_break_in_the_chain_is_named_also_by_the_plugins_own_path() {
    let breaks = [
        ("agent.json", "\"actions\"", "\"action\"", "`actions` is misspelt as `action`"),
        ("agent.json", "ai-plugin.json", "other.json", "no agent lists it"),
        ("manifest.json", "copilotAgents", "copilotAgent", "`copilotAgents` is misspelt"),
        ("manifest.json", "agent.json", "other.json", "does not name its agent"),
    ];
    for (file, old, new, words) in breaks {
        let report = edited(package("good"), file, old, new).report("ai-plugin.json");
        report.assert_only("plugin-not-used", words);
        assert_eq!(report.verdicts(), ["dead"]);
    }
}

#[test]
fn a_chain_that_cannot_be_followed_or_has_no_agent_is_not_a_fault() {
    let hidden = edited(package("good"), "agent.json", "ai-plugin.json", "${{PLUGIN}}")
        .report("ai-plugin.json");
    hidden.assert_clean();
    assert!(hidden.json["not_checked"].to_string().contains("whether an agent uses it"));
    package("bad").with("agent.json", "{").report("ai-plugin.json").assert_clean();
    let bot = package("bad").with("manifest.json", r#"{"manifestVersion": "1.24"}"#);
    bot.report("ai-plugin.json").assert_clean();

    let good = package("good");
    let for_one_environment = package("bad").with("local.json", good.text("agent.json")).with(
        "manifest.local.json",
        good.text("manifest.json").replace("agent.json", "local.json"),
    );
    for_one_environment.report("ai-plugin.json").assert_clean();
}

#[test]
fn in_a_folder_an_unused_plugin_has_no_lesser_findings() {
    let sandbox = edited(package("bad"), "ai-plugin.json", r#", "url": "$.url""#, "");
    assert_eq!(sandbox.report(".").rules(), ["plugin-not-used"]);
    assert_eq!(sandbox.report("ai-plugin.json").rules(), ["plugin-not-used", "url-not-mapped"]);
    assert_eq!(sandbox.report(". -A plugin-not-used").rules(), ["url-not-mapped"]);
}

#[test]
fn agents_that_name_each_other_are_read_once() {
    let circle = edited(
        package("near"),
        "worker.json",
        "v1.6\",",
        r#"v1.8", "worker_agents": [{"file": "agent.json"}],"#,
    );
    circle.report("manifest.json").assert_clean();
}

#[test]
fn the_editor_follows_an_edit_of_the_agent() {
    let mut editor = Editor::start(package("good"));
    editor
        .set("agent.json", editor.sandbox.text("agent.json").replace("\"actions\"", "\"action\""));
    assert_eq!(editor.rules("agent.json"), ["agent-schema", "plugin-not-used"]);
    assert_eq!(editor.rules("ai-plugin.json"), ["plugin-not-used"]);
}

#[test]
fn an_address_that_copilot_cannot_reach_fails_the_gate() {
    let at = |address: &str| {
        let mut plugin = mcp_plugin();
        plugin["runtimes"][0]["spec"]["url"] = address.into();
        Sandbox::new()
            .with_json("ai-plugin.json", &plugin)
            .with_json("search.json", &tool_result(results()))
    };
    let gate = "ai-plugin.json search.json -D unproved";
    for address in [
        "http://example.com/mcp",
        "https://localhost/mcp",
        "https://10.0.0.5/mcp",
        "https://backend:3000/mcp",
        "https://<your-server>/mcp",
        "https://YOUR-APP.example.com/mcp",
        "/mcp",
    ] {
        assert_eq!(
            at(address).report(gate).rules(),
            ["unproved", "unreachable-server"],
            "{address}"
        );
    }
    for address in [
        "https://example.com:8443/mcp",
        "https://yourself.example.com/mcp",
        "${{URL}}",
        "https://${{HOST}}/mcp",
    ] {
        at(address).report(gate).assert_clean();
    }
    let local = at("http://localhost:8000/mcp");
    local.report(&format!("{gate} -A unreachable-server")).assert_clean();
    local
        .with("citecheck.json", r#"{"ignore": [{"rule": "unreachable-server"}]}"#)
        .report(gate)
        .assert_clean();
}

#[test]
fn an_openapi_file_gets_one_note_and_none_for_a_nullable_value() {
    let notes = |member: Value| {
        let sandbox = Sandbox::new().with_copy("fixtures/cases/package/a-body-of-two-kinds", "");
        let mut api: Value = serde_json::from_str(&sandbox.text("openapi.json")).unwrap();
        api["components"]["schemas"] = json!({"Query": {"properties": {"a": member, "b": member}}, "Word": {"type": "string"}});
        api["paths"]["/notes"]["post"]["requestBody"]["content"]["application/json"]["schema"] =
            json!({"$ref": "#/components/schemas/Query"});
        sandbox.with_json("openapi.json", &api).report("ai-plugin.json")
    };
    let word = json!({"$ref": "#/components/schemas/Word"});
    notes(json!({"anyOf": [word, {"type": "integer"}]})).assert_only("tool-may-fail", "`anyOf`");
    notes(json!({"items": {"$ref": "#/components/schemas/Query"}}))
        .assert_only("tool-may-fail", "circular");
    notes(json!({"properties": {"c": word}})).assert_only("tool-may-fail", "nested object");
    for harmless in [
        json!({"anyOf": [word, {"type": "null"}]}),
        json!({"allOf": [word], "nullable": true}),
        word,
    ] {
        notes(harmless).assert_clean();
    }
}

fn agent_with(version: &str, key: &str, value: Value) -> Sandbox {
    let mut agent = json!({"version": version, "name": "A", "description": "B", "actions": [{"id": "a", "file": "plugin.json"}]});
    agent[key] = value;
    Sandbox::new().with_json("agent.json", &agent).with_json("plugin.json", &plugin(&semantics()))
}

#[test]
fn what_came_with_v1_9_is_known_there_and_asks_for_it_before() {
    for (key, value) in [
        ("agent_skills", json!([{"folder": "skills/a"}])),
        ("capabilities", json!([{"name": "Fabric"}])),
    ] {
        agent_with("v1.9", key, value.clone()).report("").assert_clean();
        agent_with("v1.8", key, value).report("").assert_only("agent-schema", "use v1.9");
    }
    agent_with("v1.9", "agent_skills", json!([{}]))
        .report("")
        .assert_only("agent-schema", "lacks `folder`");
}

#[test]
fn a_later_version_is_checked_for_what_all_share_and_the_report_says_so() {
    let run = agent_with("v1.12", "capabilities", json!([{"name": "Telepathy"}])).run("");
    assert!(
        run.stdout.contains("no findings") && run.stdout.contains("later than citecheck knows"),
        "{run:?}"
    );
    agent_with("v1.12", "name", json!(1))
        .report("")
        .assert_only("agent-schema", "must be a string");
}

#[test]
fn an_inlined_plugin_is_checked_as_a_plugin() {
    let mut inlined = plugin(
        &json!({"data_path": "results", "properties": {"title": "$.title", "url": "$.url"}}),
    );
    inlined.as_object_mut().unwrap().retain(|key, _| key != "namespace");
    let sandbox = agent_with("v1.8", "actions", json!([inlined])).with("plugin.json", "");
    assert_eq!(sandbox.report("").rules(), ["invalid-jsonpath"]);
    sandbox.run("--fix");
    let sandbox = sandbox.with_json("response.json", &results());
    let report = sandbox.report("agent.json response.json");
    assert_eq!((report.rules(), report.verdicts()), (vec![], vec!["proved"]));
    let older = sandbox.text("agent.json").replace("v1.8", "v1.6");
    sandbox.with("agent.json", older).report("").assert_only("agent-schema", "use v1.7");
}
