//! OpenAPI, YAML and the toolkit, read as their documents say.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::mock::{Mock, Request, Response};
use crate::planner::api;
use crate::samples::{function, mcp_plugin, plugin, results, semantics, utf16};
use crate::sandbox::Sandbox;
use crate::script::{at, calls, reading, scripted};
use crate::server::{answer, mcp, reader};

/// The requests that citecheck sends for the operation `search` of this path item.
fn requests(item: Value, flags: &str) -> Vec<Request> {
    let server = Mock::start(|_| Response::json(results().to_string()));
    let sandbox = api(
        &[function("search", &semantics())],
        json!({"/a": item, "/examples": {"x-one": {"value": "named"}}}),
    );
    sandbox.run(&format!("--server {} --call-reads {flags}", server.url("/api")));
    server.requests()
}

fn required(name: &str, place: &str, more: Value) -> Value {
    let mut parameter = json!({"name": name, "in": place, "required": true});
    parameter.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    parameter
}

#[test]
fn parameters_are_sent_as_described() {
    let filter = json!({"content": {"application/json": {"schema": {"type": "object"}, "example": {"a": 1}}}});
    let parameters = [
        required("Authorization", "header", json!({})),
        required("own", "query", json!({"example": "own", "schema": {"default": "schema"}})),
        required("own", "header", json!({"example": "own"})),
        required(
            "named",
            "query",
            json!({"examples": {"one": {"$ref": "#/paths/~1examples/x-one"}}}),
        ),
        required("filter", "query", filter),
    ];
    let sent = requests(json!({"get": {"operationId": "search", "parameters": parameters}}), "");
    assert_eq!(sent[0].target, "/api/a?own=own&named=named&filter=%7B%22a%22%3A1%7D");
    assert_eq!((sent[0].header("own"), sent[0].header("authorization")), (Some("own"), None));
}

#[test]
fn the_query_is_never_sent_as_a_header() {
    let parameters = [required("X-Tenant", "header", json!({}))];
    assert!(
        requests(
            json!({"get": {"operationId": "search", "parameters": parameters}}),
            "--query bees"
        )
        .is_empty()
    );
}

#[test]
fn a_body_has_its_declared_media_type_and_its_write_only_members() {
    let schema = json!({"required": ["query", "id"], "properties": {"query": {"writeOnly": true}, "id": {"readOnly": true}}});
    for (declared, sent_as) in
        [("application/vnd.api+json", "application/vnd.api+json"), ("*/*", "application/json")]
    {
        let body = json!({"required": true, "content": {declared: {"schema": schema}}});
        let sent = requests(
            json!({"post": {"operationId": "search", "requestBody": body}}),
            "--query bees",
        );
        assert_eq!(
            (sent[0].header("content-type"), sent[0].json()),
            (Some(sent_as), json!({"query": "bees"}))
        );
    }
}

#[test]
fn a_path_may_have_servers_of_its_own_and_additional_operations() {
    let with_server = |url: &str| {
        requests(json!({"servers": [{"url": url}], "get": {"operationId": "search"}}), "")
    };
    assert_eq!(with_server("/v2")[0].target, "/v2/a");
    assert!(with_server("https://files.example.com/api").is_empty());
    let sent = requests(
        json!({"additionalOperations": {"SEARCH": {"operationId": "search"}}}),
        "--call search",
    );
    assert_eq!(sent[0].method, "SEARCH");
}

#[test]
fn a_success_may_be_described_under_2xx_or_default() {
    let schema = json!({"properties": {"results": {"type": "array", "items": {"properties": {"title": {}, "url": {}}}}}});
    for status in ["2XX", "default"] {
        let responses = json!({status: {"content": {"application/json": {"schema": schema}}}});
        let paths = json!({"/a": {"post": {"operationId": "search", "responses": responses}}});
        assert_eq!(
            api(&[function("search", &semantics())], paths).report("").verdicts(),
            ["likely"]
        );
    }
}

#[test]
fn yaml_that_generators_write_opens() {
    for line in [
        "a: 12345678901234567890123",
        "null: 1",
        "~: 1",
        "a: !!timestamp 2020-01-01",
        "a: !!binary /w==",
    ] {
        let sandbox = Sandbox::new().with_copy("fixtures/rules/path-not-in-schema/good", "");
        let text = format!("{line}\n{}", sandbox.text("openapi.yaml"));
        assert_eq!(sandbox.with("openapi.yaml", text).report("").verdicts(), ["likely"], "{line}");
    }
}

#[test]
fn only_a_safe_call_whose_stream_breaks_is_sent_again() {
    for (name, verdict, sent) in [("search", "proved", 2), ("send", "dead", 1)] {
        let has_broken = AtomicBool::new(false);
        let server = mcp(json!([reader(name, &[])]), move |request, _, _| {
            match has_broken.swap(true, Ordering::SeqCst) {
                false => Response::events("data: {\"jsonrpc\":\"2.0\",\"id\":3,\"res"),
                true => answer(request, results()),
            }
        });
        let report = Sandbox::new().report(&at(&server, &format!("--call {name}")));
        assert_eq!((report.verdicts(), calls(&server).len()), (vec![verdict], sent));
    }
}

#[test]
fn what_the_toolkit_cannot_pack_is_reported_only_in_its_projects() {
    let mut pinning = mcp_plugin();
    pinning["runtimes"][0]["spec"]["x-mcp_tool_description"] = json!({"file": "tools.json"});
    let bare = mcp_plugin().to_string().replace(r#""Finds notes""#, "${{ABOUT}}");
    for (manifest, words) in [
        (plugin(&semantics()).to_string().into_bytes(), "remote OpenAPI file"),
        (pinning.to_string().into_bytes(), "`tools.json` will not be in"),
        (bare.into_bytes(), "outside quotes"),
        (utf16(&mcp_plugin().to_string(), u16::to_le_bytes), "UTF-16"),
    ] {
        let sandbox = Sandbox::new()
            .with("appPackage/plugin.json", manifest)
            .with("appPackage/tools.json", r#"{"tools": []}"#);
        assert!(!sandbox.report("").rules().contains(&"not-packaged"));
        sandbox.with("m365agents.yml", "").report("").assert_only("not-packaged", words);
    }
}

#[test]
fn an_empty_cursor_ends_a_tool_list_only_before_the_stateless_revision() {
    let mut manifest = plugin(&semantics());
    manifest["runtimes"] = mcp_plugin()["runtimes"].clone();
    for (cursor, result_type, is_complete) in
        [("", None, true), ("2", None, false), ("", Some("complete"), false)]
    {
        let list = json!({"tools": [reader("browse", &[])], "nextCursor": cursor, "resultType": result_type});
        let sandbox =
            Sandbox::new().with_json("ai-plugin.json", &manifest).with_json("tools.json", &list);
        let report = sandbox.report("ai-plugin.json --tools tools.json");
        assert_eq!(report.rules() == ["unknown-function"], is_complete, "{list}");
        assert_eq!(
            report.json["functions"][0]["reason"]
                == "there is no such tool in tools.json [unknown-function]",
            is_complete
        );
    }
}

#[test]
fn a_tool_that_the_plugin_does_not_offer_is_listed_as_not_checked() {
    let mut pinned = plugin(&semantics());
    pinned["runtimes"] = mcp_plugin()["runtimes"].clone();
    let server =
        scripted(json!({"search": reading(&[], results()), "browse": reading(&[], results())}));
    for (manifest, is_listed) in [(pinned, true), (mcp_plugin(), false)] {
        let report = Sandbox::new().with_json("ai-plugin.json", &manifest).report(&at(&server, ""));
        let notes = report.json["not_checked"].to_string();
        assert_eq!(notes.contains("the server's `browse`, which the plugin"), is_listed, "{notes}");
    }
}

#[test]
fn an_example_that_cannot_be_sent_is_not_the_servers_fault() {
    let path = json!({"name": "path", "in": "path", "required": true, "example": "."});
    let api = json!({"openapi": "3.0.3", "paths": {"/files/{path}": {"get": {"operationId": "search", "parameters": [path]}}}});
    let mut manifest = plugin(&semantics());
    manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let server = Mock::start(|_| Response::json(results().to_string()));
    let sandbox =
        Sandbox::new().with_json("ai-plugin.json", &manifest).with_json("openapi.json", &api);
    let report = sandbox.report(&format!("--server {}", server.url("")));
    assert_eq!(
        (report.verdicts(), report.status, server.requests().len()),
        (vec!["unknown"], 0, 0)
    );
}
