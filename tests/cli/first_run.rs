//! The first run in a real repository: the next step, one finding for one decision, and honest advice.

use serde_json::{Value, json};

use crate::mock::{Mock, Response};
use crate::samples::{
    card, function, mcp_plugin, plugin, plugin_of, plugin_with_card, results, semantics,
};
use crate::sandbox::{PAIR, Sandbox, elements, text};
use crate::script::{at, calls, reading, scripted};

fn with_an_api(mut manifest: Value, address: &str) -> Sandbox {
    manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let paths: Value = elements(&manifest["functions"])
        .iter()
        .map(|it| (format!("/{}", text(&it["name"])), json!({"get": {"operationId": it["name"]}})))
        .collect();
    let schemes = json!({"key": {"type": "apiKey", "in": "header", "name": "X-Hive"}});
    let description = json!({"openapi": "3.0.3", "servers": [{"url": address}], "paths": paths, "components": {"securitySchemes": schemes}});
    Sandbox::new()
        .with_json("app/ai-plugin.json", &manifest)
        .with_json("app/openapi.json", &description)
}

fn with_an_mcp_server(address: &str) -> Sandbox {
    let mut manifest = mcp_plugin();
    manifest["runtimes"][0]["spec"]["url"] = address.into();
    Sandbox::new().with_json("app/ai-plugin.json", &manifest)
}

fn next(sandbox: &Sandbox) -> String {
    elements(&sandbox.report("").json["next"]).iter().map(text).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_next_step_is_the_projects_own_server_by_its_files() {
    let tasks = r#"// The toolkit writes comments.
        {"tasks": [{"args": {"ports": [
            {"portNumber": 3978, "writeToEnvironmentFile": {"endpoint": "BOT_ENDPOINT", "domain": "URL"}},
            {"portNumber": 7071, "writeToEnvironmentFile": {"endpoint": "API_URL"}},
        ]}}]}"#;
    let servers = json!({"servers": {"a": {"url": "http://localhost:8000/mcp"}, "b": {"url": "https://example.org/mcp"}}}).to_string();
    let api = |address| with_an_api(plugin(&semantics()), address);
    for (sandbox, address) in [
        (api("${{API_URL}}/api").with(".vscode/tasks.json", tasks), "http://localhost:7071/api"),
        (
            api("https://example.com/v1").with(".vscode/tasks.json", tasks),
            "http://localhost:7071/v1",
        ),
        (
            api("${{API_URL}}/api").with("env/.env.local", "API_URL=http://localhost:5130"),
            "http://localhost:5130/api",
        ),
        (
            api("https://example.com/v1").with(".vscode/mcp.json", &servers),
            "https://example.com/v1",
        ),
        (
            with_an_mcp_server("${{MCP_URL}}").with(".vscode/mcp.json", &servers),
            "http://localhost:8000/mcp",
        ),
        (
            with_an_mcp_server("https://example.com/mcp").with(".vscode/tasks.json", "{"),
            "https://example.com/mcp",
        ),
    ] {
        assert_eq!(next(&sandbox), format!("--server {address}"));
    }
}

#[test]
fn an_address_that_cannot_work_is_not_offered() {
    let tunnel = "https://a1-7071.euw.devtunnels.ms";
    for sandbox in [
        with_an_mcp_server(&format!("{tunnel}/mcp")),
        with_an_mcp_server("https://example.com/sse"),
        with_an_mcp_server("https://__HOST__/mcp"),
        with_an_mcp_server("${{MCP_URL}}/mcp").with("env/.env.local", format!("MCP_URL={tunnel}")),
    ] {
        assert_eq!(next(&sandbox), "");
        assert!(sandbox.run("").stdout.contains("save one response as"));
    }
}

#[test]
fn a_key_is_named_before_the_call_and_after_a_401() {
    let mut manifest = plugin(&semantics());
    manifest["runtimes"][0]["auth"] = json!({"type": "ApiKeyPluginVault", "reference_id": "1"});
    let sandbox = with_an_api(manifest, "https://example.com");
    assert!(sandbox.run("").stdout.contains("asks for an API key; add -H"));
    let server = Mock::start(|_| Response::new(401, ""));
    let sandbox = sandbox.with_json("other/ai-plugin.json", &mcp_plugin());
    sandbox.run(&format!("--server {}", server.url(""))).assert_refused("an API key in `X-Hive`");
}

#[test]
fn init_offers_the_start_command_of_the_project() {
    let server = scripted(json!({"search": reading(&[], results())}));
    let task = |command| json!({"type": "shell", "isBackground": true, "command": command});
    for (file, content, offer) in [
        ("package.json", json!({"scripts": {"start": "node ."}}), r#""start": "npm start""#),
        (
            ".vscode/tasks.json",
            json!({"tasks": [task("func start"), task("npm run watch")]}),
            r#""start": "func start""#,
        ),
        (
            ".vscode/tasks.json",
            json!({"tasks": [task("func start"), task("azurite")]}),
            "add a `start` command",
        ),
    ] {
        let said = Sandbox::new().with_json(file, &content).run(&at(&server, "--init")).stderr;
        assert!(said.contains(offer), "{said}");
    }
}

#[test]
fn the_line_for_data_without_a_page_clears_the_report() {
    let unlinked = json!({"data_path": "$", "properties": {"title": "$.day"}});
    let functions = [
        function("getRain", &unlinked),
        function("getWind", &unlinked),
        json!({"name": "createAlert"}),
    ];
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &plugin_of(&functions));
    let shown = sandbox.run("").stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = r#""uncited": ["getRain", "getWind", "createAlert"]"#;
    assert!(shown.contains(line) && shown.contains("1 warning"), "{shown}");
    assert_eq!(
        sandbox.with("citecheck.json", format!("{{{line}}}")).report("-D unproved").gates(),
        ["passed"; 3]
    );
}

#[test]
fn a_template_is_checked_only_in_the_place_of_its_file() {
    let agent = json!({"version": "v1.6", "name": "A", "description": "B", "instructions": "C", "actions": [{"id": "a", "file": "plugin.json"}]});
    let sandbox = Sandbox::new()
        .with_json("agent.json", &agent)
        .with_json("plugin.template.json", &plugin(&semantics()));
    sandbox.report("").assert_clean();
    let run = sandbox.with_json("plugin.json", &plugin(&semantics())).run("--format json");
    assert!(
        run.report().verdicts().len() == 1 && run.stderr.contains("*.template.json"),
        "{run:?}"
    );
}

#[test]
fn an_action_may_have_a_card_that_binds_nothing() {
    let mut manifest = plugin_with_card(&card(&json!([{"type": "TextBlock", "text": "Done"}])));
    manifest["functions"][0]["capabilities"]["response_semantics"]["properties"] =
        json!({"title": "$.title"});
    manifest["functions"][0]["name"] = "createNote".into();
    assert_eq!(
        Sandbox::new().with_json("ai-plugin.json", &manifest).report("").rules(),
        ["nothing-to-cite"]
    );
    for (name, is_blank) in [("placeOrder", false), ("listOrders", true), ("orders", true)] {
        manifest["functions"][0]["name"] = name.into();
        let report = Sandbox::new().with_json("ai-plugin.json", &manifest).report("");
        assert_eq!(report.rules().contains(&"card-blank"), is_blank, "{name}");
    }
}

#[test]
fn what_has_one_answer_is_fixed() {
    let note =
        card(&json!([{"type": "TextBlock", "text": "${title}", "when": "${exists(title)}"}]));
    let manifest = plugin_with_card(&json!({"$ref": "card.json"}))
        .to_string()
        .replace("schema_version", "$schema_version");
    let sandbox = Sandbox::new().with("ai-plugin.json", manifest).with_json("card.json", &note);
    sandbox.run("--fix");
    sandbox.report("").assert_clean();
    assert_eq!(
        sandbox.text("ai-plugin.json"),
        plugin_with_card(&json!({"file": "card.json"})).to_string()
    );
    assert!(sandbox.text("card.json").contains("\"$when\""));
}

#[test]
fn a_message_does_not_contradict_what_it_points_at() {
    let nested = Sandbox::discovered(json!({"d": results()})).run(PAIR).stdout;
    assert!(
        nested.contains("looks only at the top") && !nested.contains("not `results`"),
        "{nested}"
    );
    let relative = json!({"results": [{"title": "Bees", "url": "/api/v3/notes/12"}]});
    Sandbox::pair(&plugin(&semantics()), relative)
        .check()
        .assert_only("invalid-url", "the path of an API");

    let mut manifest = plugin(&semantics());
    manifest["functions"][0]["capabilities"]["security_info"] =
        json!({"data_handling": ["DataExport"]});
    Sandbox::pair(&manifest, results())
        .check()
        .assert_only("manifest-schema", "pages allow `DataExport`, and its schemas do not");
}

#[test]
fn a_retry_changes_the_form_of_the_value_that_was_refused() {
    let repository = |id| json!({"id": id, "title": "Hive", "owner": {"id": id, "key": format!("k{id}"), "name": format!("n{id}")}});
    let mut issues = reading(&["owner"], results());
    issues["only"] = json!({"owner": "n1"});
    let server = scripted(
        json!({"list_hives": reading(&[], json!([repository(1), repository(2), repository(3)])), "list_issues": issues}),
    );
    Sandbox::new().run(&at(&server, ""));
    assert_eq!(
        calls(&server)[1..],
        [r#"list_issues {"owner":"k1"}"#, r#"list_issues {"owner":"n1"}"#]
    );
}

#[test]
fn an_errors_row_keeps_the_servers_reason() {
    let mut tool = reading(&[], "");
    tool["takes"] = json!(["state"]);
    tool["fails"] =
        json!({"message": "Validation Failed", "errors": [{"message": "state is needed"}]})
            .to_string()
            .into();
    let report = Sandbox::new().report(&at(&scripted(json!({"list_issues": tool})), ""));
    assert!(
        report.json["functions"][0]["reason"]
            .to_string()
            .contains("Validation Failed: state is needed")
    );
}
