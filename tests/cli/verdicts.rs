//! The verdict of each function, and the gate.

use serde_json::{Value, json};

use crate::samples::{
    function, mcp_plugin, plugin, plugin_of, plugin_with_card, results, semantics, tool_result,
};
use crate::sandbox::{Report, Sandbox};

fn record(names: &[&str]) -> Value {
    json!({"properties": Value::from_iter(names.iter().map(|name| (*name, json!({"type": "string"}))))})
}

fn operation(method: &str, name: &str, schema: Option<Value>) -> Report {
    let response =
        schema.map_or(json!({}), |it| json!({"content": {"application/json": {"schema": it}}}));
    let paths = json!({"/": {method: {"operationId": name, "responses": {"200": response}}}});
    let mut manifest = plugin_of(&[json!({"name": name})]);
    manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &manifest);
    sandbox.with_json("openapi.json", &json!({"openapi": "3.1.0", "paths": paths})).report("")
}

fn with_tools(manifest: &Value, tools: Value) -> Sandbox {
    Sandbox::pair(manifest, tool_result("Done.")).with_json("tools.json", &json!({"tools": tools}))
}

#[test]
fn an_action_with_a_receipt_is_no_source_and_a_search_is_one() {
    let list = json!({"type": "array", "items": record(&["name"])});
    for (method, name, schema, verdict) in [
        ("post", "notes", Some(record(&["message"])), "uncited"),
        ("post", "notes", None, "unknown"),
        ("post", "addNote", None, "uncited"),
        ("post", "createNote", Some(json!({"type": "object"})), "uncited"),
        ("post", "order", Some(json!({"properties": {"order_id": {}, "dishes": list}})), "uncited"),
        ("delete", "note", None, "uncited"),
        ("post", "createNote", Some(record(&["id", "url"])), "likely"),
        ("post", "createNote", Some(record(&["id", "html_url"])), "dead"),
        ("post", "notes", Some(json!({"properties": {"entities": list}})), "dead"),
        ("post", "getForecast", Some(record(&["summary"])), "dead"),
        ("post", "chat", Some(json!({"type": "object"})), "unknown"),
        ("get", "createNote", Some(record(&["message"])), "dead"),
    ] {
        assert_eq!(operation(method, name, schema).verdicts(), [verdict], "{method} {name}");
    }
}

#[test]
fn annotations_and_widgets_mark_a_tool_as_no_source() {
    let tools = json!([
        {"name": "wipe", "annotations": {"destructiveHint": true}},
        {"name": "shelf", "_meta": {"openai/outputTemplate": "ui://shelf"}},
        {"name": "look", "annotations": {"readOnlyHint": true}},
        {"name": "search_notes", "annotations": {"readOnlyHint": false}},
    ]);
    let sandbox = with_tools(&mcp_plugin(), tools);
    assert_eq!(
        sandbox.report("--tools tools.json").verdicts(),
        ["uncited", "uncited", "unknown", "unknown"]
    );
    let prose =
        |tool| sandbox.report(&format!(". response.json --tools tools.json --function {tool}"));
    assert_eq!(prose("shelf").rules(), ["nothing-to-cite"; 2]);
    assert!(prose("wipe").rules().contains(&"text-not-json"));
}

#[test]
fn an_ignore_entry_that_an_uncited_function_does_not_need_is_reported() {
    let action =
        json!({"name": "send", "capabilities": {"confirmation": {"type": "AdaptiveCard"}}});
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &plugin_of(&[action]));
    let config =
        json!({"uncited": ["send"], "ignore": [{"rule": "missing-url", "function": "send"}]});
    assert_eq!(
        sandbox
            .with_json("citecheck.json", &config)
            .with("send.json", "{}")
            .report(". send.json")
            .rules(),
        ["nothing-to-cite", "unused-ignore"]
    );
}

#[test]
fn an_error_of_the_plugin_or_of_a_file_makes_its_function_dead() {
    let mut misplaced = plugin_of(&[json!({"name": "search"})]);
    misplaced["response_semantics"] = semantics();
    let without_card = plugin_with_card(&json!({"file": "card.json"}));
    let unparsed = r#"{"schema_version": "v2.4", "functions": ["#;
    for manifest in [misplaced.to_string(), without_card.to_string(), unparsed.to_owned()] {
        let sandbox = Sandbox::pair(&json!({}), results()).with("ai-plugin.json", &manifest);
        assert_eq!(sandbox.check().verdicts(), ["dead"], "{manifest}");
    }
}

#[test]
fn the_gate_holds_even_where_the_error_is_allowed() {
    let sandbox = Sandbox::pair(&plugin(&semantics()), json!({"results": [{"title": "A"}]}));
    assert_eq!(sandbox.report(". response.json -D unproved").rules(), ["missing-url"]);
    assert_eq!(sandbox.report(". response.json -D unproved -A missing-url").rules(), ["unproved"]);
    assert_eq!(Sandbox::discovered("").report("-D unproved").status, 1);
}

#[test]
fn a_function_needs_one_runtime() {
    let check = |lists: [Value; 2]| {
        let mut manifest = plugin(&semantics());
        let runtime = manifest["runtimes"][0].take();
        manifest["runtimes"] = Value::from_iter(lists.map(|list| {
            let mut runtime = runtime.clone();
            runtime["run_for_functions"] = list;
            runtime
        }));
        Sandbox::new().with_json("ai-plugin.json", &manifest).report("")
    };
    check([json!(["search"]), json!(["se*"])]).assert_only("function-not-run", "two runtimes");
    check([json!([]), json!(["find"])]).assert_only("function-not-run", "no runtime");
    check([json!(["search"]), json!(["*"])]).assert_clean();
    check([json!([]), json!(["${{NAME}}"])]).assert_clean();
}

#[test]
fn a_pinned_tool_drifts_in_its_substance_alone() {
    let check = |listed: Value| {
        let input = json!({"required": ["a", "b"], "properties": {"a": {"description": "One", "type": "string"}}});
        let mut manifest = mcp_plugin();
        manifest["functions"] = json!([function("search", &semantics())]);
        manifest["runtimes"][0]["spec"]["mcp_tool_description"] =
            json!({"tools": [{"name": "search", "inputSchema": input}]});
        with_tools(&manifest, json!([listed])).report("ai-plugin.json --tools tools.json")
    };
    let input =
        json!({"$schema": "x", "properties": {"a": {"type": "string"}}, "required": ["b", "a"]});
    check(json!({"name": "search", "input_schema": input, "annotations": {}, "_meta": null}))
        .assert_clean();
    check(json!({"name": "search", "inputSchema": {"required": ["a"]}})).assert_only(
        "tool-drift",
        "has made `b` optional and has removed `inputSchema.properties`",
    );
}

#[test]
fn the_table_stays_short_for_five_hundred_functions() {
    let functions: Vec<_> = (0..500).map(|n| function(&format!("f{n}"), &semantics())).collect();
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &plugin_of(&functions))
        .with_json("f7.json", &results());
    insta::assert_snapshot!(sandbox.run(". f7.json --html page.html").stdout);
    assert!(sandbox.text("page.html").matches(r#"<li class="verdict unknown">"#).count() == 1);
}

#[test]
fn a_pipe_that_is_left_unread_gets_a_remark() {
    let sandbox = Sandbox::discovered(results());
    assert!(sandbox.pipe("{}", ".").stderr.contains("add `-`"));
    assert_eq!(sandbox.pipe("{}", ". --no-stdin").stderr, "");
    assert_eq!(sandbox.run(".").stderr, "");
    sandbox.pipe("{}", ". --function search").assert_refused("`-` for standard input");
}
