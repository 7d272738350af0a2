//! What is a source, and what the release gate passes.

use serde_json::{Value, json};

use crate::samples::{card, mcp_plugin, plugin, plugin_of, plugin_with_card, results, semantics};
use crate::sandbox::{PAIR, Sandbox};
use crate::script::{at, reading, scripted};

fn with(mut tool: Value, key: &str, value: Value) -> Value {
    tool[key] = value;
    tool
}

#[test]
fn the_table_of_what_is_a_source() {
    let (none, listed, empty_list) =
        (json!({}), json!({"uncited": ["to*"]}), json!({"uncited": []}));
    let expected = json!({"calls": [{"function": "tool", "expect": 1}]});
    let status = reading(&[], "ok");
    let action = json!({"annotations": {"readOnlyHint": false}});
    let link = json!({"properties": {"url": {"type": "string"}}});
    let meta = |tool: Value, meta: Value| with(tool, "_meta", meta);
    let widget = json!({"ui": {"resourceUri": "ui://a"}});
    for (config, name, tool, verdict) in [
        (&listed, "tool", reading(&[], results()), "uncited"),
        (
            &none,
            "tool",
            meta(reading(&[], results()), json!({"ui": {"visibility": ["app"]}})),
            "uncited",
        ),
        (
            &none,
            "tool",
            meta(reading(&[], results()), json!({"openai/visibility": "private"})),
            "uncited",
        ),
        (
            &none,
            "tool",
            meta(reading(&[], results()), json!({"ui": {"visibility": ["app", "model"]}})),
            "proved",
        ),
        (&none, "tool", meta(reading(&[], results()), widget.clone()), "proved"),
        (&expected, "tool", meta(status.clone(), widget.clone()), "dead"),
        (&empty_list, "tool", action.clone(), "unknown"),
        (&empty_list, "tool", status.clone(), "unknown"),
        (&none, "tool", action.clone(), "uncited"),
        (&none, "get_tool", action.clone(), "unknown"),
        (&none, "tool", with(action, "outputSchema", link), "likely"),
        (&none, "tool", meta(reading(&[], "A chart.\nIt is shown."), widget), "uncited"),
        (&none, "tool", status.clone(), "uncited"),
        (&none, "get_tool", status.clone(), "unknown"),
        (&none, "tool", with(status, "takes", json!(["topic"])), "unknown"),
        (&none, "tool", reading(&[], "Unauthorized"), "unknown"),
        (&none, "tool", reading(&[], "Nothing found"), "unknown"),
        (&none, "release_notes", json!({}), "unknown"),
    ] {
        let server = scripted(json!({name: tool, "search": reading(&[], results())}));
        let report = Sandbox::new().with_json("citecheck.json", config).report(&at(&server, ""));
        assert_eq!(report.verdicts()[0], verdict, "{config} {name} {tool}");
    }
}

#[test]
fn the_signs_of_an_action_in_an_api() {
    let body =
        |schema: Value| json!({"200": {"content": {"application/json": {"schema": schema}}}});
    let (receipt, answer) =
        (body(json!({"properties": {"id": {}}})), body(json!({"properties": {"answer": {}}})));
    let list = body(json!({"type": "array", "items": {"properties": {"name": {}}}}));
    for (method, name, responses, is_an_action) in [
        ("delete", "note", json!({}), true),
        ("post", "note", receipt.clone(), true),
        ("post", "note", json!({"204": {}}), true),
        ("post", "bookRoom", json!({"200": {}}), true),
        ("post", "createNotes", list.clone(), true),
        ("post", "note", json!({"201": {}}), false),
        ("post", "note", answer, false),
        ("post", "note", list, false),
        ("post", "findNote", receipt.clone(), false),
        ("get", "bookRoom", receipt, false),
    ] {
        let mut manifest = plugin_of(&[json!({"name": name})]);
        manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
        let paths = json!({"/a": {method: {"operationId": name, "responses": responses}}});
        let sandbox = Sandbox::new()
            .with_json("ai-plugin.json", &manifest)
            .with_json("openapi.json", &json!({"openapi": "3.0.3", "paths": paths}));
        assert_eq!(sandbox.report("").verdicts() == ["uncited"], is_an_action, "{paths}");
    }
}

#[test]
fn the_gate_fails_each_broken_server() {
    let hit = |url: Value| json!({"results": [{"title": "Bees", "url": url}]});
    for (name, reply) in [
        ("search", json!("Keine Treffer")),
        ("search", json!({"message": "Please sign in first"})),
        ("search", json!("<html><body>Sign in</body></html>")),
        ("search", json!({"results": [{"id": 1, "score": 0.9}]})),
        ("search", hit(json!({"href": "https://example.com/1"}))),
        ("search", hit(json!("https://.example.com/1"))),
        ("search", hit(json!("https://undefined.example.com/1"))),
        ("search", hit(json!("http://notes.prod.svc.cluster.local/1"))),
        ("search", hit(json!("https://blog.example.com/wp-json/wp/v2/posts/31"))),
        ("handbook", json!({"answer": "Book economy."})),
        ("news", json!({"status": "ok", "articles": []})),
        ("news", json!({"success": false})),
        ("news", json!(null)),
    ] {
        let server = scripted(json!({name: reading(&[], reply.clone())}));
        assert_eq!(Sandbox::new().report(&at(&server, "-D unproved")).status, 1, "{name}: {reply}");
    }
}

#[test]
fn the_gate_fails_a_button_without_an_address_and_the_address_of_a_resource() {
    let mut template = card(&json!([{"type": "TextBlock", "text": "${title}"}]));
    template["actions"] = json!([{"type": "Action.OpenUrl", "title": "Open", "url": "/notes"}]);
    let resource = json!({"type": "note", "attributes": {"title": "A"}, "links": {"self": "https://example.com/notes/1"}});
    let json_api = json!({"data_path": "$.data", "properties": {"title": "$.attributes.title", "url": "$.links.self"}});
    for sandbox in [
        Sandbox::pair(&plugin_with_card(&template), results()),
        Sandbox::pair(&plugin(&json_api), json!({"data": [resource]})),
    ] {
        let report = sandbox.report(&format!("{PAIR} -D unproved"));
        assert_eq!((report.status, report.verdicts()), (1, vec!["suspect"]), "{}", report.words());
    }
}

#[test]
fn links_that_only_look_wrong_are_proved() {
    for url in [
        "https://help.example.com/hc/articles/31-using-the-api",
        "https://docs.example.com/api/errors/404",
        "https://wiki.example.com/api/overview",
        "https://code.example.com/a/blob/main/api/v2/31.json",
        "https://xn--bcher-kva.example.com./a..b/-/1",
        "https://local.example.com/rest/areas",
    ] {
        let report =
            Sandbox::pair(&plugin(&semantics()), json!({"results": [{"title": "A", "url": url}]}))
                .check();
        assert_eq!(report.verdicts(), ["proved"], "{url}: {}", report.words());
    }
}

#[test]
fn only_an_ignore_by_name_lets_a_fault_through_the_gate() {
    let response =
        json!({"results": [{"title": "A", "url": "https://example.com/1"}, {"title": "B"}]});
    for (config, status) in [
        (json!({"ignore": [{"rule": "missing-url", "function": "search"}]}), 0),
        (json!({"ignore": [{"rule": "missing-url"}]}), 1),
        (json!({"rules": {"missing-url": "off"}}), 1),
    ] {
        let sandbox =
            Sandbox::pair(&plugin(&semantics()), &response).with_json("citecheck.json", &config);
        assert_eq!(sandbox.report(&format!("{PAIR} -D unproved")).status, status, "{config}");
    }
}

#[test]
fn an_uncited_entry_is_unused_only_if_every_tool_is_known() {
    let config = json!({"uncited": ["ping"]});
    let rules = |manifest: &Value| {
        Sandbox::new()
            .with_json("ai-plugin.json", manifest)
            .with_json("citecheck.json", &config)
            .report("")
            .words()
    };
    assert!(rules(&plugin(&semantics())).contains("this `uncited` entry matches nothing"));
    assert_eq!(rules(&mcp_plugin()), "");
}

#[test]
fn a_response_on_the_command_line_replaces_its_recording() {
    let sandbox = Sandbox::pair(&plugin(&semantics()), json!({"results": []}))
        .with_json("saved/search.json", &results());
    let report = sandbox.report(&format!("{PAIR} --responses saved"));
    assert_eq!(
        (report.verdicts(), report.rules()),
        (vec!["unknown"], vec!["empty-results", "stale-recording"])
    );
}

#[test]
fn a_pinned_schema_that_differs_from_the_recorded_one_in_its_link_is_suspect() {
    let schema = |link: &str| json!({"properties": {"results": {"type": "array", "items": {"properties": {link: {}}}}}});
    let server =
        scripted(json!({"search": with(reading(&[], results()), "outputSchema", schema("url"))}));
    for (link, verdict) in [("url", "proved"), ("html_url", "suspect")] {
        let mut manifest = mcp_plugin();
        manifest["runtimes"][0]["spec"]["mcp_tool_description"] =
            json!({"tools": [{"name": "search", "outputSchema": schema(link)}]});
        let sandbox = Sandbox::new().with_json("ai-plugin.json", &manifest);
        assert_eq!(sandbox.report(&at(&server, "--record saved")).verdicts(), ["proved"]);
        assert_eq!(sandbox.report("--responses saved").verdicts(), [verdict]);
    }
}

#[test]
fn the_note_on_an_uncited_function_is_only_in_json_and_under_verbose() {
    let sandbox =
        Sandbox::new().with_json("ai-plugin.json", &plugin_of(&[json!({"name": "createNote"})]));
    for (flags, is_shown) in
        [("", false), ("--format short", false), ("-v", true), ("--format json", true)]
    {
        assert_eq!(sandbox.run(flags).stdout.contains("nothing-to-cite"), is_shown, "{flags}");
    }
}
