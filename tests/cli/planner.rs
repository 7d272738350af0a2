//! Which tools are called automatically, with which arguments, and how politely.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{Mock, Response};
use crate::samples::{function, plugin_of, results, semantics};
use crate::sandbox::Sandbox;
use crate::script::{at, calls, reading, scripted};
use crate::server::{answer, mcp, reader};

fn calls_of(script: Value, flags: &str) -> Vec<String> {
    let server = scripted(script);
    Sandbox::new().run(&at(&server, flags));
    calls(&server)
}

#[test]
fn the_tool_that_is_named_for_the_noun_comes_first() {
    let script = json!({
        "get_board": reading(&["board_id"], results()),
        "search": reading(&[], json!([{"id": "hit", "title": "A", "board_id": "mentioned"}])),
        "list_boards": reading(&["team_key"], json!({"values": [{"id": 7, "owner": {"id": "me"}}]})),
        "list_teams": reading(&[], "Teams:\n- Bees (key: `BEE`)"),
    });
    let expected = [
        "search {}",
        "list_teams {}",
        r#"list_boards {"team_key":"BEE"}"#,
        r#"get_board {"board_id":"7"}"#,
    ];
    assert_eq!(calls_of(script, ""), expected);
}

#[test]
fn no_secret_and_no_person_stands_in_for_another_id() {
    let script = json!({
        "list_users": reading(&[], json!([{"id": "u1", "access_token": "abc", "url": "https://example.com/?sig=0123456789"}])),
        "get_page": reading(&["page_id"], results()),
        "get_session": reading(&["access_token"], results()),
        "get_user": reading(&["url"], results()),
    });
    assert_eq!(calls_of(script, ""), ["list_users {}"]);
}

#[test]
fn three_records_are_tried_at_most() {
    for (known, verdict, tries) in [("2", "proved", 2), ("4", "unknown", 3)] {
        let mut page = reading(&["page_id"], results());
        page["only"] = json!({"page_id": known});
        let pages = json!((1..=5).map(|id| json!({"id": id.to_string()})).collect::<Value>());
        let server = scripted(json!({"get_page": page, "list_pages": reading(&[], pages)}));
        let report = Sandbox::new().report(&at(&server, ""));
        assert_eq!((report.verdicts()[0], calls(&server).len() - 1), (verdict, tries));
    }
}

#[test]
fn a_given_argument_is_read_as_the_type_of_its_input() {
    let mut tool = reading(&[], results());
    let types = json!({"limit": {"type": "integer"}, "code": {"type": "string"}, "tags": {"type": "array", "items": {"type": "string"}}});
    tool["inputSchema"] = json!({"properties": types});
    let flags = "--arg limit=3 --arg code=7 --arg tags=a --arg other=1";
    assert_eq!(
        calls_of(json!({"list": tool}), flags),
        [r#"list {"limit":3,"code":"7","tags":["a"]}"#]
    );
}

#[test]
fn an_error_that_asks_for_another_input_is_not_the_servers_fault() {
    for (words, verdict) in
        [("give a project_key too", "unknown"), ("the database is down", "dead")]
    {
        let tool = json!({"annotations": {"readOnlyHint": true}, "needs": ["query"], "takes": ["project_key"], "fails": words});
        let report = Sandbox::new().report(&at(&scripted(json!({"search": tool})), "--query bees"));
        assert_eq!(report.verdicts(), [verdict]);
    }
}

#[test]
fn no_mark_gets_a_change_or_an_export_called() {
    let names = ["delete_note", "export_notes", "get_or_create_user", "mark_read", "notes_purge"];
    let mut script = Value::from_iter(names.map(|name| (name, reading(&[], results()))));
    script["run_query"] = json!({});
    assert_eq!(calls_of(script, "--call-reads"), [""; 0]);
}

pub fn api(functions: &[Value], paths: Value) -> Sandbox {
    let mut plugin = plugin_of(functions);
    plugin["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let openapi =
        json!({"openapi": "3.0.3", "servers": [{"url": "${{BASE}}/api"}], "paths": paths});
    Sandbox::new().with_json("ai-plugin.json", &plugin).with_json("openapi.json", &openapi)
}

#[test]
fn a_get_that_needs_consent_is_not_called() {
    let mut functions = ["getA", "getB", "getC"].map(|name| function(name, &semantics()));
    functions[0]["capabilities"]["confirmation"] = json!({"type": "AdaptiveCard"});
    functions[1]["capabilities"]["security_info"] =
        json!({"data_handling": ["ResourceStateUpdate"]});
    let paths = json!({
        "/a": {"get": {"operationId": "getA"}},
        "/b": {"get": {"operationId": "getB"}},
        "/c": {"get": {"operationId": "getC", "x-openai-isConsequential": true}},
    });
    let server = Mock::start(|_| Response::json(results().to_string()));
    let report =
        api(&functions, paths).report(&format!("--server {} --call-reads", server.url("")));
    assert_eq!((report.verdicts(), server.requests().len()), (vec!["unknown"; 3], 0));
}

#[test]
fn a_bare_origin_finds_the_base_path_and_a_given_header_is_not_missing() {
    let key = json!({"name": "X-Key", "in": "header", "required": true});
    let paths = json!({"/a": {"get": {"operationId": "a", "parameters": [key]}}, "/b": {"get": {"operationId": "b"}}});
    let server = Mock::start(|request| match request.target.starts_with("/api/") {
        true => Response::json(results().to_string()),
        false => Response::new(404, ""),
    });
    let sandbox = api(&["a", "b"].map(|name| function(name, &semantics())), paths);
    let report = sandbox.report(&format!("--server {} -H x-key:1", server.url("")));
    let targets: Vec<_> = server.requests().into_iter().map(|request| request.target).collect();
    assert_eq!(
        (report.verdicts(), targets.join(" ").as_str()),
        (vec!["proved"; 2], "/a /api/a /api/b")
    );
}

#[test]
fn only_a_safe_call_is_sent_again_after_a_pause() {
    for (flags, verdicts, sent) in
        [("", ["proved", "uncited"], 2), ("--call send", ["unknown", "dead"], 1)]
    {
        let tries = AtomicUsize::new(0);
        let server =
            mcp(json!([reader("search", &[]), {"name": "send"}]), move |request, _, _| match tries
                .fetch_add(1, Ordering::SeqCst)
            {
                0 => Response::new(429, "").header("Retry-After", "0"),
                _ => answer(request, results()),
            });
        let report = Sandbox::new().report(&at(&server, flags));
        assert_eq!((report.verdicts(), calls(&server).len()), (verdicts.into(), sent));
    }
}

#[test]
fn a_call_does_not_time_out_behind_another_on_a_server_with_one_thread() {
    let one_thread = Mutex::new(());
    let server = Mock::start(move |request| {
        let _busy = one_thread.lock().unwrap();
        if request.target == "/a" {
            std::thread::sleep(Duration::from_millis(2500));
        }
        Response::json(results().to_string())
    });
    let paths = json!({"/a": {"get": {"operationId": "a"}}, "/b": {"get": {"operationId": "b"}}});
    let sandbox = api(&["a", "b"].map(|name| function(name, &semantics())), paths);
    let report = sandbox.report(&format!("--server {} --timeout 1", server.url("")));
    assert_eq!((report.verdicts(), report.rules()), (vec!["dead", "proved"], vec!["tool-error"]));
}
