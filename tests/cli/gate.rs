//! What is a source, and what the release gate passes.

use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::samples::{card, mcp_plugin, plugin, plugin_of, plugin_with_card, results, semantics};
use crate::sandbox::{PAIR, Sandbox};
use crate::script::{at, reading, scripted, tool_name};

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

/// The words are those that citecheck reads something into, so that every kind of guess is made.
#[test]
fn no_name_passes_the_gate() {
    let mut runner = TestRunner::deterministic();
    let hints = [
        json!({}),
        json!({"readOnlyHint": true}),
        json!({"readOnlyHint": false}),
        json!({"destructiveHint": true}),
    ];
    let replies = [
        json!("ok"),
        json!({"count": 3}),
        json!({"results": [{"title": "Bees"}]}),
        json!([]),
        json!("a\nb"),
    ];
    let schemas = [
        Value::Null,
        json!({"properties": {"url": {"type": "string"}}}),
        json!({"properties": {"id": {"type": "string"}}}),
    ];
    let metas = [Value::Null, json!({"ui": {"resourceUri": "ui://a"}})];
    let tool = (
        tool_name(),
        select(hints.to_vec()),
        select(replies.to_vec()),
        select(schemas.to_vec()),
        select(metas.to_vec()),
    );
    for flags in ["", "--call-reads"] {
        let tools = vec(&tool, 150).new_tree(&mut runner).unwrap().current().into_iter();
        let script = tools.map(|(name, hints, reply, schema, meta)| {
            (name, json!({"annotations": hints, "returns": reply, "outputSchema": schema, "_meta": meta}))
        });
        let report = Sandbox::new()
            .report(&at(&scripted(script.collect()), &format!("-D unproved {flags}")));
        assert!(
            ["uncited", "likely", "unknown", "dead"]
                .iter()
                .all(|it| report.verdicts().contains(it))
        );
        assert!(report.gates().len() > 100 && report.gates().iter().all(|gate| *gate == "failed"));
        assert_eq!((report.status, &report.json["summary"]["gate"]), (1, &json!("failed")));
    }
}

fn with_drafts(config: Value) -> Sandbox {
    let published = |n| json!({"title": "Bees", "url": format!("https://example.com/{n}"), "status": "published"});
    let draft =
        json!({"title": "Tides", "url": "https://example.com/undefined", "status": "draft"});
    Sandbox::pair(&plugin(&semantics()), json!({"results": [published(1), draft, published(2)]}))
        .with_json("citecheck.json", &config)
}

#[test]
fn an_exempt_record_counts_neither_for_nor_against_its_function() {
    let listing = |items| with_drafts(json!({"uncited": [{"function": "search", "items": items}]}));
    let gate = format!("{PAIR} -D unproved");
    let report = listing("@.status == 'draft'").report(&gate);
    report.assert_clean();
    assert_eq!(report.each("title"), ["Bees", "Tides", "Bees"]);
    assert_eq!(report.json["functions"][0]["items"], 2);
    let all_exempt = listing("@.title").report(&gate);
    assert_eq!(all_exempt.rules(), ["unproved", "empty-results"]);
    assert!(all_exempt.words().contains("with its name alone"));
    assert!(listing("@.status == 'gone'").report(PAIR).rules().contains(&"unused-ignore"));
    listing("status = draft")
        .run(PAIR)
        .assert_refused("citecheck.json:5:16: `items` is a JSONPath filter");
}

#[test]
fn a_filter_is_offered_only_where_one_member_tells_the_records_apart() {
    let linked = |n, more: Value| with(more, "url", json!(format!("https://example.com/{n}")));
    let of = |key: &str, value: Value| json!({"title": format!("{value}"), key: value});
    for (key, values, filter) in [
        ("status", json!(["open", "draft"]), Some("@.status == 'draft'")),
        ("shelf", json!(["top", "top", "box"]), Some("@.shelf == 'box'")),
        ("is-hidden", json!([false, true]), Some("@['is-hidden'] == true")),
        ("id", json!(["a", "b"]), None),
        ("status", json!(["open", "closed", "draft"]), None),
        ("status", json!(["open", "open", "open"]), None),
    ] {
        let (last, others) = values.as_array().unwrap().split_last().unwrap();
        let mut items: Vec<_> = others
            .iter()
            .enumerate()
            .map(|(n, it)| with(linked(n, of(key, it.clone())), "title", n.into()))
            .collect();
        items.push(of(key, last.clone()));
        let words = Sandbox::pair(&plugin(&semantics()), json!({"results": items})).check().words();
        assert_eq!(
            words.split("\"items\": \"").nth(1).and_then(|it| it.split('"').next()),
            filter,
            "{words}"
        );
    }
}

#[test]
fn a_reply_without_any_link_is_offered_the_entry_that_fits_the_other_replies() {
    let drafts = json!({"results": [{"title": "Tides", "url": null, "status": "draft"}]});
    let project = Sandbox::pair(&plugin(&semantics()), drafts).with_json("other.json", &results());
    let hint = "an `items` filter";
    assert!(project.report(&format!("{PAIR} other.json")).words().contains(hint));
    let alone = project.report(PAIR).words();
    assert!(!alone.contains(hint) && alone.contains("add its name to `uncited`"), "{alone}");
    // A member that is missing is more likely a wrong path than a record without a page.
    let untold = Sandbox::pair(&plugin(&semantics()), json!({"results": [{"title": "Tides"}]}));
    assert!(!untold.check().words().contains("uncited"));
}

#[test]
fn an_ignore_of_unproved_hides_no_fault_and_opens_no_gate_for_all() {
    let gate = format!("{PAIR} -D unproved");
    for entry in [json!({"rule": "unproved"}), json!({"rule": "unproved", "function": "search"})] {
        let report = with_drafts(json!({"ignore": [entry]})).report(&gate);
        assert_eq!((report.status, report.gates()), (1, vec!["failed"]));
        assert!(report.words().contains(r#"{"rule": "unfilled-url", "function": "search""#));
    }
    let sandbox = with_drafts(
        json!({"ignore": [{"rule": "unfilled-url", "function": "search", "reason": "<drafts>"}]}),
    );
    let shown = sandbox.run(&format!("{gate} --html page.html")).stdout;
    assert!(
        shown.contains("  accepted  search  <drafts>\n") && !shown.contains("suspect"),
        "{shown}"
    );
    assert!(shown.contains("gate passed: 0 functions passed, 1 accepted, 0 failed"), "{shown}");
    let page = sandbox.text("page.html");
    assert!(
        page.contains("<strong>accepted</strong> &#60;drafts&#62;") && page.contains("gate passed"),
        "{page}"
    );
}

#[test]
fn only_the_wrapper_of_a_search_is_no_proof() {
    let (search, page) = ("https://example.com/find?q=bees", "https://example.com/notes/1");
    let hits = json!([{"title": "Bees"}]);
    for (reply, verdict) in [
        (json!({"title": "Notes", "url": search, "hits": hits}), "suspect"),
        (json!({"title": "Notes", "url": search, "total": 1, "notes": hits}), "suspect"),
        (json!({"title": "Notes", "url": search, "hits": []}), "unknown"),
        (json!({"url": page, "matches": null}), "unknown"),
        (json!({"error": "No access", "url": page}), "dead"),
        (json!({"title": "Budget", "url": page, "rows": hits}), "proved"),
        (json!({"title": "Notes", "url": search, "labels": hits}), "proved"),
        (json!({"id": 1, "title": "A saved search", "url": search, "hits": []}), "proved"),
        (json!({"title": "Build 7", "url": page, "error": "No disk"}), "proved"),
    ] {
        assert_eq!(Sandbox::discovered(&reply).check().verdicts(), [verdict], "{reply}");
    }
}

#[test]
fn a_server_without_tools_and_a_missing_card_each_fail_the_gate_with_one_error() {
    let report = Sandbox::new().report(&at(&scripted(json!({})), "-D unproved"));
    assert_eq!((report.status, report.rules()), (1, vec!["unproved"]));
    let sandbox = Sandbox::pair(&plugin_with_card(&json!({"file": "card.json"})), results());
    assert_eq!(sandbox.report(&format!("{PAIR} -D unproved")).rules(), ["missing-file"]);
    assert_eq!(
        sandbox.report(&format!("{PAIR} -D unproved -A missing-file")).rules(),
        ["unproved"]
    );
}

#[test]
fn a_mode_that_checks_nothing_refuses_the_flags_of_a_check() {
    for flags in [
        "--list-rules --fail-on warning",
        "--explain unproved --live",
        "--completions bash --fix",
        "--list-rules --explain unproved",
    ] {
        Sandbox::new().run(flags).assert_refused("checks nothing");
    }
    assert_eq!(Sandbox::new().report("--list-rules").json[0]["name"], "invalid-json");
}

#[test]
fn a_call_that_gives_only_records_without_a_page_says_what_to_expect() {
    let drafts = json!([{"title": "A", "status": "draft"}]);
    let server = scripted(json!({"search": reading(&[], drafts)}));
    let run = |calls: Value| {
        let uncited = json!([{"function": "search", "items": "@.status == 'draft'"}]);
        let config = json!({"calls": calls, "uncited": uncited});
        Sandbox::new().with_json("citecheck.json", &config).run(&at(&server, "--format json"))
    };
    let call = json!({"function": "search", "expect": 1});
    run(json!([call])).report().assert_only("unexpected-result", r#"write `"expect": 0`"#);
    run(json!([call, call])).assert_refused("needs a name of its own");
}
