//! Projects as the Agents Toolkit writes them: environments, TypeSpec, builds and connectors.

use serde_json::{Value, json};

use crate::samples::{card, function, plugin, plugin_of, results, semantics, tool_result, utf16};
use crate::sandbox::{Report, Sandbox, elements, text};

const PLUGIN: &str = "appPackage/ai-plugin.json";
const CHECK: &str = ". response.json --env dev";

fn app() -> Value {
    let agents = json!({"declarativeAgents": [{"id": "agent", "file": "agent.json"}]});
    json!({"manifestVersion": "1.21", "id": "${{TEAMS_APP_ID}}", "validDomains": [], "copilotAgents": agents})
}

fn agent() -> Value {
    json!({"version": "v1.5", "name": "Notes", "description": "Finds notes", "instructions": "Help.", "actions": [{"id": "notes", "file": "ai-plugin.json"}]})
}

fn package(folder: &str, plugin: &Value) -> Sandbox {
    Sandbox::new()
        .with_json(&format!("{folder}/manifest.json"), &app())
        .with_json(&format!("{folder}/agent.json"), &agent())
        .with_json(&format!("{folder}/ai-plugin.json"), plugin)
        .with_json("response.json", &results())
}

fn project(data_path: &str, variables: impl AsRef<[u8]>) -> Sandbox {
    let mut semantics = semantics();
    semantics["data_path"] = data_path.into();
    package("appPackage", &plugin(&semantics)).with("env/.env.dev", variables)
}

fn described(openapi: &str) -> Sandbox {
    let mut plugin = plugin(&semantics());
    plugin["runtimes"][0]["spec"]["url"] = "openapi.yaml".into();
    package("appPackage", &plugin).with("appPackage/openapi.yaml", openapi)
}

fn operation(content: &str) -> String {
    format!(
        "paths: {{/a: {{get: {{operationId: search, responses: {{'200': {{content: {{application/json: {content}}}}}}}}}}}}}\n"
    )
}

fn not_checked(report: &Report) -> String {
    elements(&report.json["not_checked"]).iter().map(text).collect::<Vec<_>>().join("\n")
}

#[test]
fn an_env_file_is_read_as_the_toolkit_reads_it() {
    let lines = "# Paths\r\nno variable\r\nTITLE=Two words\r\nLIST=$.results # the list\r\n";
    for variables in
        [lines.into(), utf16(lines, u16::to_le_bytes), b"export LIST = '$.results'".to_vec()]
    {
        let report = project("${{ LIST }}", variables).report(CHECK);
        report.assert_clean();
        assert_eq!(report.verdicts(), ["proved"]);
    }
    let configured =
        project("$.${{LIST}}", "LIST=results").with("citecheck.json", r#"{"env": "dev"}"#);
    assert_eq!(configured.report(". response.json").verdicts(), ["proved"]);
}

#[test]
fn secrets_and_the_user_file_are_never_read() {
    let report = project("$.${{SECRET_LIST}}", "SECRET_LIST=results").report(CHECK);
    assert_eq!((report.rules().len(), report.verdicts()), (0, vec!["unknown"]));
    let sandbox = project("$.${{LIST}}", "LIST=").with("env/.env.dev.user", "LIST=results");
    sandbox.report(CHECK).assert_only("unfilled-placeholder", "`LIST` has no value");
    sandbox.run(". --env dev.user").assert_refused("never read");
    sandbox.run(". --env dve").assert_refused("`dev`");
}

#[test]
fn a_file_is_included_with_its_variables() {
    let including = |placeholder: &str| {
        let sandbox = project(placeholder, "LIST=results\nFILE=paths/list.txt");
        let sandbox = sandbox.with("appPackage/paths/list.txt", "\u{feff}$[\"${{LIST}}\"]");
        sandbox
            .with("appPackage/name.md", "paths/list.txt")
            .with("outside.txt", "$.results")
            .report(CHECK)
    };
    for placeholder in
        ["$[file('paths/list.txt')]", "$[ file(${{FILE}}) ]", "$[file(file('name.md'))]"]
    {
        assert_eq!(including(placeholder).verdicts(), ["proved"], "{placeholder}");
    }
    including("$[file('../outside.txt')]")
        .assert_only("unfilled-placeholder", "not in the manifest's folder");
    including("$[file('agent.json')]").assert_only("unfilled-placeholder", "not a `.txt` or `.md`");
    including("$[file(\"name.md\")]").assert_only("unfilled-placeholder", "single quotes");
}

#[test]
fn positions_are_those_of_the_source_and_no_fix_touches_filled_text() {
    let mut plugin = plugin(
        &json!({"data_path": "$.${{LIST}}", "properties": {"title": "$.title", "url": "$.url"}}),
    );
    plugin["description_for_human"] = "${{LONG}}".into();
    let sandbox = package("appPackage", &plugin).with(PLUGIN, plugin.to_string());
    let sandbox = sandbox.with("env/.env.dev", "LONG=A long sentence about notes\nLIST=hits");
    let report = sandbox.report(&format!("{CHECK} --fix --unsafe-fixes"));
    assert_eq!(sandbox.text(PLUGIN), plugin.to_string());
    let finding = &report.diagnostics()[0];
    let column = plugin.to_string().find(".${{LIST}}").unwrap() + 1;
    assert_eq!(
        (text(&finding["rule"]), &finding["column"]),
        ("data-path-no-match", &column.into())
    );
}

#[test]
fn a_fix_moves_a_placeholder_as_it_is_written() {
    let misplaced = json!({"name": "search", "response_semantics": {"data_path": "$.${{LIST}}", "properties": {"title": "$.title", "url": "$.url"}}});
    let sandbox =
        package("appPackage", &plugin_of(&[misplaced])).with("env/.env.dev", "LIST=results");
    sandbox.report(&format!("{CHECK} --fix")).assert_clean();
    assert!(sandbox.text(PLUGIN).contains("$.${{LIST}}"));
}

#[test]
fn what_a_placeholder_hides_is_listed_and_no_mask_shows() {
    let schema =
        "{schema: {properties: {${{LIST}}: {type: array, items: {properties: {url: {}}}}}}}";
    let sandbox = described(&operation(schema)).with("env/.env.dev", "LIST=hits");
    sandbox.report(".").assert_clean();
    sandbox.report(". --env dev").assert_only("path-not-in-schema", "hits");

    let mut plugin = plugin_of(&[function("${{NAME}}", &semantics())]);
    let picture = json!([{"type": "Image", "url": "https://${{HOST}}/a.png"}]);
    plugin["functions"][0]["capabilities"]["response_semantics"]["static_template"] =
        card(&picture);
    let report = package("appPackage", &plugin).report(".");
    assert!(not_checked(&report).contains("`name` and `url` of the manifest"), "{report:?}");
}

#[test]
fn a_slip_is_reported_and_prose_is_not() {
    let mut plugin = plugin(&semantics());
    plugin["description_for_model"] = "Explains ${{ secrets.TOKEN }} and {{NAME}}.".into();
    package("appPackage", &plugin).report(".").assert_clean();
    plugin["logo_url"] = "https://${{CDN-HOST}}/logo.png".into();
    package("appPackage", &plugin)
        .report(".")
        .assert_only("unfilled-placeholder", "write `${{CDN_HOST}}`");
}

#[test]
fn yaml_keeps_its_own_text_and_places() {
    described(&(operation("{}") + "title: echo $((a-b)) ${{A}}\n")).report(".").assert_clean();
    let report = described(&(operation("{}") + "title: \"a\n     ÜÜÜ{{HOST}}\"\n")).report(".");
    assert_eq!(
        (&report.diagnostics()[0]["line"], &report.diagnostics()[0]["column"]),
        (&2.into(), &8.into())
    );
}

#[test]
fn a_path_that_the_toolkit_does_not_fill_is_not_followed() {
    let mut semantics = semantics();
    semantics["static_template"] = json!({"file": "${{TEAMSFX_ENV}}.json"});
    let sandbox = package("appPackage", &plugin(&semantics))
        .with("appPackage/dev.json", "{")
        .with("env/.env.dev", "");
    sandbox.report(". --env dev").assert_only("unfilled-placeholder", "opens the card before");
}

#[test]
fn typespec_output_is_checked_with_the_card_of_the_sources_and_never_fixed() {
    let semantics = json!({"data_path": "results", "static_template": {"file": "card.json"}});
    let showing = |text: &str| card(&json!([{"type": "TextBlock", "text": text}]));
    let sandbox = package("appPackage/.generated", &plugin(&semantics))
        .with(".gitignore", ".generated\n")
        .with_json("appPackage/manifest.json", &app())
        .with_json("appPackage/card.json", &showing("${title}"))
        .with_json("appPackage/.generated/card.json", &showing("${"));
    let before = sandbox.text("appPackage/.generated/ai-plugin.json");
    for path in [".", "appPackage/manifest.json"] {
        sandbox
            .report(&format!("{path} response.json --fix"))
            .assert_only("invalid-jsonpath", "`.tsp`");
    }
    assert_eq!(sandbox.text("appPackage/.generated/ai-plugin.json"), before);
    std::fs::remove_file(sandbox.path("appPackage/.generated/manifest.json")).unwrap();
    assert_eq!(sandbox.report(".").rules(), ["invalid-jsonpath"]);
}

#[test]
fn an_uncompiled_project_beside_others_fails_only_the_gate() {
    let sandbox = package("ready", &plugin(&semantics()))
        .with("raw/tspconfig.yaml", "")
        .with_json("raw/appPackage/manifest.json", &app());
    let report = sandbox.report(". response.json");
    report.assert_clean();
    assert_eq!(report.verdicts(), ["proved", "unknown"]);
    sandbox.report(". response.json -D unproved").assert_only("unproved", "compile");
    package("appPackage", &plugin(&semantics()))
        .with("tspconfig.yaml", "")
        .report(". response.json")
        .assert_clean();
}

#[test]
fn only_the_build_folder_of_a_package_is_skipped() {
    let broken = plugin(&json!({"data_path": "results"}));
    let sandbox = package("appPackage", &plugin(&semantics()))
        .with_json("appPackage/build/ai-plugin.dev.json", &broken);
    assert!(not_checked(&sandbox.report(".")).contains("check its zip"));
    assert_eq!(sandbox.report("appPackage/build/ai-plugin.dev.json").status, 1);
    assert_eq!(sandbox.with_json("build/ai-plugin.json", &broken).report(".").status, 1);
}

#[test]
fn a_plugin_under_capabilities_is_dead_and_an_inlined_one_is_used() {
    let mut agent = agent();
    agent["capabilities"] = json!([{"name": "Plugin", "file": "ai-plugin.json"}]);
    let sandbox =
        package("appPackage", &plugin(&semantics())).with_json("appPackage/agent.json", &agent);
    assert_eq!(sandbox.report(". response.json").verdicts(), ["proved"]);
    agent["actions"] = json!([plugin(&semantics())]);
    let report = sandbox
        .with_json("appPackage/agent.json", &agent)
        .report(". response.json -A agent-schema");
    report.assert_only("plugin-not-used", "under `capabilities`");
    assert_eq!(report.verdicts(), ["proved", "dead"]);
}

#[test]
fn a_connector_discovers_the_tools_of_its_file() {
    let server = json!({"mcpServerUrl": "https://example.com/mcp", "mcpToolDescription": {"file": "tools.json"}});
    let app = json!({"manifestVersion": "1.29", "agentConnectors": [{"id": "notes", "displayName": "Notes", "toolSource": {"remoteMcpServer": server}}]});
    let sandbox = Sandbox::new()
        .with_json("manifest.json", &app)
        .with_json("search.json", &tool_result(results()));
    sandbox.report(".").assert_only("missing-file", "tools.json");
    let sandbox =
        sandbox.with_json("tools.json", &json!({"tools": [{"name": "search"}, {"name": "fetch"}]}));
    assert_eq!(sandbox.report(". search.json").verdicts(), ["proved", "unknown"]);
    let tools = json!({"tools": [{"name": "search", "_meta": {"site": "${{SITE}}"}}]});
    sandbox
        .with_json("tools.json", &tools)
        .report(".")
        .assert_only("unfilled-placeholder", "only copies");
}

#[test]
fn a_ref_is_followed_in_a_schema_and_not_in_data() {
    let data = "{example: {$ref: a.json}, examples: {one: {value: {$ref: b.json}}}, schema: {default: {$ref: c.json}}}";
    described(&operation(data)).report(".").assert_clean();
    let sandbox = described(&operation(
        "{schema: {properties: {results: {}, example: {$ref: 'my%20note.yaml'}}}}",
    ));
    sandbox.report(".").assert_only("missing-file", "my note.yaml");
    let sandbox = sandbox.with("appPackage/my note.yaml", "type: object");
    sandbox.report(".").assert_clean();
    sandbox.with("teamsapp.yml", "").report(".").assert_only("not-packaged", "my note.yaml");
}

#[test]
fn a_string_body_says_nothing_of_the_records() {
    for schema in ["{$ref: '#/text'}", "{type: [string, 'null']}"] {
        let openapi = operation(&format!("{{schema: {schema}}}")) + "text: {type: string}";
        described(&openapi.replace("get:", "query:")).report(".").assert_clean();
    }
}

#[test]
fn a_sample_changes_no_finding_verdict_or_total() {
    let schema = "{schema: {properties: {results: {type: array, items: {properties: {title: {type: string}, url: {type: string}}}}}}}";
    let sandbox = described(&operation(schema));
    let (plain, mut sampled) =
        (sandbox.report(". -D unproved"), sandbox.report(". -D unproved --sample"));
    assert_eq!(
        (&sampled.json["previews"][0]["sample"], sampled.each("status")[0]),
        (&true.into(), "clickable")
    );
    sampled.json["previews"] = json!([]);
    assert_eq!(sampled, plain);
    assert_eq!(
        sandbox.report(". response.json --sample").json["previews"],
        sandbox.report(". response.json").json["previews"]
    );
}
