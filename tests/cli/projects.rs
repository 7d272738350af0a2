//! Folders, app manifests and zips.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::samples::{card, function, plugin, plugin_of, plugin_with_card, results, semantics};
use crate::sandbox::{Report, Sandbox};

/// An app package whose plugin names its card by `reference`.
fn package(reference: &str) -> [(&'static str, Value); 4] {
    let agents = json!({"declarativeAgents": [{"id": "a", "file": "agent.json"}]});
    let action = json!({"id": "p", "file": "plugins\\notes.json"});
    [
        ("manifest.json", json!({"manifestVersion": "1.19", "copilotAgents": agents})),
        (
            "agent.json",
            json!({"version": "v1.5", "name": "Notes", "description": "Finds notes", "actions": [action, action]}),
        ),
        ("plugins/notes.json", plugin_with_card(&json!({"file": reference}))),
        ("cards/note.json", card(&json!([{"type": "Text", "text": "${title}"}]))),
    ]
}

fn on_disk(reference: &str) -> Sandbox {
    package(reference).iter().fold(Sandbox::new(), |sandbox, (name, value)| {
        sandbox.with_json(&format!("app/{name}"), value)
    })
}

pub fn zip<'n>(entries: impl IntoIterator<Item = (&'n str, String)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn places(report: &Report) -> Vec<[&Value; 3]> {
    let findings = report.diagnostics().iter();
    findings.map(|finding| ["rule", "line", "column"].map(|key| &finding[key])).collect()
}

#[test]
fn every_way_in_checks_the_plugin_once_with_the_same_findings() {
    let reference = "../cards/note.json";
    let zipped = zip(package(reference).map(|(name, value)| (name, format!("{value:#}"))));
    let sandbox = on_disk(reference).with("built.zip", zipped);
    let whole = sandbox.report("");
    whole.assert_only("card-unknown-type", "`Text`");
    for path in
        ["app", "app/manifest.json", "app/agent.json", "app/plugins/notes.json", "built.zip"]
    {
        let report = sandbox.report(path);
        assert_eq!(report.json["summary"]["manifests"], 1, "{path}");
        assert_eq!(places(&report), places(&whole), "{path}");
    }
}

#[test]
fn an_app_manifest_takes_a_response() {
    let sandbox = on_disk("../cards/note.json").with_json("response.json", &results());
    assert_eq!(sandbox.report("app/manifest.json response.json").each("status"), ["clickable"; 2]);
}

#[test]
fn no_reference_leaves_the_package() {
    let secret = card(&json!([{"type": "Secret"}]));
    for reference in [
        "../../secret.json",
        "..\\..\\secret.json",
        "/secret.json",
        "C:\\secret.json",
        "https://example.com/secret.json",
    ] {
        let report = on_disk(reference).with_json("secret.json", &secret).report("app");
        report.assert_only("missing-file", "outside the app package");
    }
}

#[test]
fn a_reference_in_another_letter_case_is_reported_and_followed() {
    let report = on_disk("../Cards/Note.json").report("app");
    assert_eq!(report.rules(), ["card-unknown-type", "missing-file"]);
    assert!(report.words().contains("write `../cards/note.json`"));
}

#[cfg(unix)]
#[test]
fn links_lead_neither_out_nor_in_circles() {
    for (target, words) in [("../../secret.json", "outside"), ("link.json", "symbolic links")] {
        let sandbox = on_disk("link.json").with("secret.json", "{}");
        std::os::unix::fs::symlink(target, sandbox.path("app/plugins/link.json")).unwrap();
        std::os::unix::fs::symlink("..", sandbox.path("app/again")).unwrap();
        sandbox.report("app").assert_only("missing-file", words);
    }
}

#[test]
fn a_walk_passes_over_what_is_ignored_or_only_looks_like_a_plugin() {
    let broken = plugin(&json!({"data_path": "results"}));
    let report = Sandbox::new()
        .with(".gitignore", "build/\n")
        .with_json("build/ai-plugin.json", &broken)
        .with_json("node_modules/x/ai-plugin.json", &broken)
        .with_json("firebase.json", &json!({"functions": [{"source": "api"}]}))
        .with("tsconfig.json", "{ // no manifest\n}")
        .with_json("any name.json", &plugin(&semantics()))
        .report("");
    report.assert_clean();
    assert_eq!(report.json["summary"]["manifests"], 1);
}

#[test]
fn one_broken_file_does_not_stop_the_rest() {
    let report = Sandbox::new()
        .with("a.json", r#"{"schema_version": "v2.4", "functions": [],}"#)
        .with_json("b.json", &plugin(&json!({"data_path": "results"})))
        .report("");
    assert_eq!(report.rules(), ["invalid-json", "invalid-jsonpath"]);
}

#[test]
fn the_cards_of_generated_manifests_resolve_from_the_parent_folder() {
    let mut manifest = plugin_with_card(&json!({"file": "cards/note.json"}));
    manifest["schema_version"] = "v2.2".into();
    Sandbox::new()
        .with_json("app/.generated/notes.json", &manifest)
        .with_json("app/cards/note.json", &card(&json!([{"type": "Text", "text": "${title}"}])))
        .report("")
        .assert_only("card-unknown-type", "`Text`");
}

#[test]
fn recorded_responses_prove_their_functions() {
    let functions = ["search", "list"].map(|name| function(name, &semantics()));
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &plugin_of(&functions))
        .with_json("recorded/search.json", &results())
        .with("recorded/search.streamed.sse", format!("data: {}\n\n", results()))
        .with("recorded/README.md", "How to record");
    let output = sandbox.run("--responses recorded").stdout;
    assert!(output.contains("2 functions: 1 proved, 1 unknown"), "{output}");
    let sandbox = sandbox.with_json("recorded/lsit.json", &results());
    sandbox.run("--responses recorded").assert_refused("did you mean `list`?");
}

#[test]
fn a_manifest_is_held_against_the_tables_of_its_version() {
    let check = |version: &str, pointer: &str, value: Value| {
        let mut manifest = plugin(&semantics());
        manifest["schema_version"] = version.into();
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        manifest.pointer_mut(parent).unwrap()[key] = value;
        Sandbox::new().with_json("ai-plugin.json", &manifest).report("")
    };
    for (version, pointer, value, words) in [
        ("v2.4", "/logo_uri", json!("a.png"), "did you mean `logo_url`?"),
        ("v2.4", "/name_for_human", json!(1), "must be a string"),
        ("v2.4", "/runtimes/0/auth/type", json!("none"), "did you mean `None`?"),
        ("v2.4", "/runtimes/0/auth/type", json!("OAuthPluginVault"), "lacks `reference_id`"),
        ("v2.3", "/functions/0/name", json!("my-search"), "cannot hold `-`"),
        ("v2.1", "/functions/0/capabilities/security_info", json!({}), "v2.2 or later"),
        ("v2.9", "/name_for_human", json!(1), "must be a string"),
    ] {
        check(version, pointer, value).assert_only("manifest-schema", words);
    }
    check("v2.9", "/novelty", json!(1)).assert_clean();
    check("v2.4", "/functions/0/x-note", json!(1)).assert_clean();
    check("v2.4", "/functions/0/name", json!("my-search")).assert_clean();
}

#[test]
fn a_tools_file_must_hold_a_list_of_tools() {
    let mut manifest = plugin(&semantics());
    manifest["runtimes"][0]["type"] = "RemoteMCPServer".into();
    manifest["runtimes"][0]["spec"]["mcp_tool_description"] = json!({"file": "tools.json"});
    let tools = json!([{"name": "search", "inputSchema": {}}]);
    let check = |content: Value| {
        Sandbox::pair(&manifest, results()).with_json("tools.json", &content).check()
    };
    for content in
        [json!({"jsonrpc": "2.0", "id": 1, "error": {"code": 1}}), json!({"Tools": tools})]
    {
        check(content).assert_only("missing-file", "has no list of `tools`");
    }
    for content in [tools.clone(), json!({"tools": tools}), json!({"result": {"tools": tools}})] {
        check(content).assert_clean();
    }
}

#[test]
fn a_config_in_a_subfolder_is_named_when_it_is_not_used() {
    let sandbox = Sandbox::new()
        .with_json("a/plugin.json", &plugin(&semantics()))
        .with("a/citecheck.json", "{}");
    for (arguments, is_named) in [
        (".", true),
        ("a", false),
        ("a/plugin.json", false),
        (". --config a/citecheck.json", false),
    ] {
        assert_eq!(
            sandbox.run(arguments).stderr.contains("in a subfolder"),
            is_named,
            "{arguments}"
        );
    }
}

#[test]
fn a_large_file_is_read_whole_only_if_it_starts_like_a_manifest() {
    let padding = "x".repeat(300 << 10);
    let manifest = plugin(&semantics());
    let mut large = manifest.clone();
    large["description_for_model"] = padding.as_str().into();
    let mut data = json!({"rows": padding});
    data.as_object_mut().unwrap().extend(manifest.as_object().unwrap().clone());
    let sandbox = Sandbox::new().with_json("large.json", &large).with_json("data.json", &data);
    assert_eq!(sandbox.report("").json["summary"]["manifests"], 1);
}
