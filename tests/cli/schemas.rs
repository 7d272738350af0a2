//! Paths held against OpenAPI and `outputSchema`.

use serde_json::{Value, json};

use crate::samples::{
    card, function, mcp_plugin, plugin, plugin_with_card, results, rpc, semantics,
};
use crate::sandbox::Sandbox;

fn object(members: Value) -> Value {
    json!({"type": "object", "properties": members})
}

fn list(names: &[&str]) -> Value {
    let members = names.iter().map(|name| (*name, json!({"type": "string"})));
    json!({"type": "array", "items": object(members.collect())})
}

fn openapi(schema: &Value) -> Value {
    let responses = json!({"200": {"content": {"application/json": {"schema": schema}}}});
    let operation = json!({"operationId": "search", "responses": responses});
    json!({"openapi": "3.1.0", "paths": {"/": {"get": operation}}})
}

fn described(mut manifest: Value, description: impl ToString) -> Sandbox {
    manifest["runtimes"][0]["spec"]["url"] = "api/openapi.yaml".into();
    Sandbox::pair(&manifest, results()).with("api/openapi.yaml", description.to_string())
}

#[test]
fn a_property_from_the_root_is_shortened_and_the_data_path_kept() {
    let mut semantics = semantics();
    semantics["properties"] = json!({"title": "$.results[*].title", "url": "$.results[*].url"});
    let schema = openapi(&object(json!({"results": list(&["title", "url"])})));
    let words = described(plugin(&semantics), schema).report("ai-plugin.json").words();
    assert!(words.contains(r#"`"url": "$.url"` fits"#) && !words.contains("data_path"), "{words}");
}

#[test]
fn each_kind_of_description_is_read() {
    let hits = object(json!({"hits": list(&["title", "url"])}));
    let swagger = "
swagger: '2.0'
host: ${{HOST}}
paths:
  /:
    get:
      operationId: search
      responses:
        200:
          schema: {$ref: './models.json#/Hits'}";
    let mut inline = plugin(&semantics());
    inline["runtimes"][0]["spec"] = json!({"api_description": openapi(&hits).to_string()});
    let mut pinned = mcp_plugin();
    pinned["functions"] = json!([function("search", &semantics())]);
    pinned["runtimes"][0]["spec"]["x-mcp_tool_description"] = json!({"file": "tools.json"});
    let tools = json!({"tools": [{"name": "search", "outputSchema": hits}]});
    for sandbox in [
        described(plugin(&semantics()), openapi(&hits)),
        described(plugin(&semantics()), swagger)
            .with_json("api/models.json", &json!({"Hits": hits})),
        Sandbox::new().with_json("ai-plugin.json", &inline),
        Sandbox::new().with_json("ai-plugin.json", &pinned).with_json("tools.json", &tools),
    ] {
        sandbox.report("").assert_only("path-not-in-schema", "has the records at `$.hits`");
    }
}

#[test]
fn a_response_shows_that_the_schema_is_stale() {
    let schema = object(json!({"results": list(&["title"])}));
    let report = described(plugin(&semantics()), openapi(&schema)).check();
    report.assert_only("path-not-in-schema", "the schema is out of date");
}

#[test]
fn a_binding_is_held_against_the_schema_unless_it_is_guarded() {
    let schema = openapi(&object(json!({"results": list(&["title", "url", "owner"])})));
    let check = |text| {
        let manifest = plugin_with_card(&card(&json!([{"type": "TextBlock", "text": text}])));
        described(manifest, &schema).report("")
    };
    check("By ${owners}").assert_only("path-not-in-schema", "did you mean `owner`?");
    check("By ${OWNER}, ${if(team, team, 'alone')}").assert_clean();
}

#[test]
fn a_tool_list_says_which_tools_can_never_be_cited() {
    let wrapped = |list| json!({"title": "findOutput", "properties": {"result": list}});
    let tools = json!({"tools": [
        {"name": "good", "outputSchema": object(json!({"results": list(&["url"])}))},
        {"name": "python", "outputSchema": wrapped(list(&["link"]))},
        {"name": "silent"},
        {"name": "bad", "outputSchema": wrapped(list(&["html_url"]))},
    ]});
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &mcp_plugin())
        .with("tools.sse", format!("event: message\ndata: {}\n\n", rpc(1, &tools)));
    sandbox.report("--tools tools.sse").assert_only("not-citable", "`bad` can never be cited");
    sandbox.run("--tools ai-plugin.json").assert_refused("holds no tool list");
}

#[test]
fn only_the_runtime_that_runs_a_function_must_have_it() {
    let check = |pattern| {
        let mut manifest = plugin(&semantics());
        manifest["functions"][0]["name"] = "serach".into();
        manifest["runtimes"][0]["run_for_functions"] = json!([pattern]);
        described(manifest, openapi(&json!({}))).report("")
    };
    check("se*").assert_only("unknown-function", "did you mean `search`?");
    check("get*").assert_only("function-not-run", "no runtime runs `serach`");
}

#[test]
fn a_broken_description_is_one_finding_and_the_other_checks_go_on() {
    let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
    let bomb = format!("a0: &a0 [x]\n{}", levels.collect::<String>());
    for description in ["paths:\n  a: [\n", &bomb] {
        let report = described(plugin(&json!({"data_path": "results"})), description).report("");
        assert_eq!(report.rules(), ["invalid-jsonpath", "invalid-json"]);
        assert!(report.words().contains("is not valid YAML"));
    }
}
