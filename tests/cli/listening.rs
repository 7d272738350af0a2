//! `--listen`, between a client that writes bytes and servers on 127.0.0.1. Ctrl-C is a signal here.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::editor::PATIENCE;
use crate::mock::{Ending, Mock, Response};
use crate::samples::{function, mcp_plugin, plugin, plugin_of, results, semantics, tool_result};
use crate::sandbox::{Run, Sandbox};
use crate::server::{SESSION, answer, mcp, reader};

const TOKEN: &str = "t0ken-of-the-hive";

pub struct Listener {
    child: Child,
    errors: BufReader<ChildStderr>,
    address: String,
}

impl Listener {
    pub fn start(sandbox: &Sandbox, server: &str, more: &str) -> Self {
        let mut command = sandbox.command(&format!("--server {server} --listen 0 {more}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut errors, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        errors.read_line(&mut line).unwrap();
        let address = line
            .strip_prefix("listening on http://")
            .expect(&line)
            .split(',')
            .next()
            .unwrap()
            .to_owned();
        Self { child, errors, address }
    }

    pub fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    pub fn send(&self, request: &str) -> String {
        let mut reply = Vec::new();
        self.open(request).read_to_end(&mut reply).ok();
        String::from_utf8_lossy(&reply).into_owned()
    }

    fn ask(&self, method: &str, parameters: Value) -> String {
        self.send(&rpc(method, &parameters))
    }

    pub fn call(&self, tool: &str, query: &str) -> String {
        self.ask("tools/call", json!({"name": tool, "arguments": {"query": query}}))
    }

    pub fn stop(mut self) -> Run {
        Command::new("kill").args(["-INT", &self.child.id().to_string()]).status().unwrap();
        let run = Run::from(self.child.wait_with_output().unwrap());
        let mut stderr = String::new();
        self.errors.read_to_string(&mut stderr).unwrap();
        Run { stderr, ..run }
    }
}

fn rpc(method: &str, parameters: &Value) -> String {
    let body =
        json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}).to_string();
    let headers = format!(
        "Host: localhost\r\nMcp-Session-Id: {SESSION}\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {}",
        body.len()
    );
    format!("POST /mcp HTTP/1.1\r\n{headers}\r\n\r\n{body}")
}

pub fn read_until(stream: &mut impl Read, ending: &str) -> String {
    let mut text = Vec::new();
    while !text.ends_with(ending.as_bytes()) {
        let mut byte = [0];
        stream.read_exact(&mut byte).unwrap();
        text.extend(byte);
    }
    String::from_utf8(text).unwrap()
}

#[test]
fn one_chat_leaves_a_gate_that_fails_once_the_links_are_gone() {
    let has_links = Arc::new(AtomicBool::new(true));
    let tools = json!([reader("search", &["query"]), {"name": "create_note", "inputSchema": {}}]);
    let server = mcp(tools, {
        let has_links = has_links.clone();
        move |request, tool, arguments| match (tool, arguments["query"].as_str()) {
            ("create_note", _) => answer(request, json!({"id": 7})),
            (_, Some("nothing")) => answer(request, json!({"results": []})),
            _ => {
                let link =
                    has_links.load(Ordering::SeqCst).then_some("https://example.com/notes/1");
                answer(
                    request,
                    json!({"results": [{"title": format!("For {TOKEN}"), "url": link}]}),
                )
            }
        }
    });
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &mcp_plugin());
    let listener =
        Listener::start(&sandbox, &server.url("/mcp"), "--record saved --init -D unproved");
    listener.ask("tools/list", json!({}));
    assert!(listener.call("search", "bees").contains(TOKEN));
    listener.call("search", "nothing");
    listener.call("create_note", "bees");
    let run = listener.stop();

    insta::assert_snapshot!(
        format!("{}{}", run.stdout, run.stderr).replace(&server.url(""), "http://127.0.0.1:8000")
    );
    assert_eq!((run.status, server.requests().len()), (0, 4));
    assert!(!sandbox.all_text("").contains(TOKEN));
    assert_eq!(sandbox.run("--responses saved -D unproved").status, 0);
    assert_eq!(sandbox.run("--live -D unproved").status, 0);
    has_links.store(false, Ordering::SeqCst);
    assert_eq!(sandbox.run("--live -D unproved").status, 1);
}

fn mcp_plugin_of(function: Value) -> Value {
    let mut manifest = plugin_of(&[function]);
    manifest["runtimes"] = mcp_plugin()["runtimes"].clone();
    manifest
}

/// The verdicts and the exit status of the gate after one call.
fn after_one_call(sandbox: &Sandbox, server: &Mock, tool: &str) -> (String, i32) {
    let listener = Listener::start(sandbox, &server.url("/mcp"), "--format json -D unproved");
    listener.ask("tools/list", json!({}));
    listener.call(tool, "bees");
    let report = listener.stop().report();
    (report.verdicts().join(" "), report.status)
}

#[test]
fn an_action_is_judged_if_its_link_is_dead_or_was_promised() {
    let mapped = function(
        "create_note",
        &json!({"data_path": "$", "properties": {"title": "$.title", "url": "$.url"}}),
    );
    let (mapped, discovered) = (mcp_plugin_of(mapped), mcp_plugin());
    let with_a_link = json!({"type": "object", "properties": {"title": {"type": "string"}, "url": {"type": "string"}}});
    let (missing, relative) =
        (json!({"title": "Bees", "url": null}), json!({"title": "Bees", "url": "/notes/7"}));
    for (manifest, schema, reply, outcome) in [
        (&mapped, &with_a_link, missing.clone(), ("dead", 1)),
        (&discovered, &with_a_link, missing.clone(), ("dead", 1)),
        (&discovered, &Value::Null, relative, ("dead", 1)),
        (&discovered, &Value::Null, missing, ("uncited", 1)),
        (&mapped, &with_a_link, json!({"error": "the title is taken"}), ("likely", 1)),
    ] {
        let tools = json!([{"name": "create_note", "inputSchema": {}, "outputSchema": schema}]);
        let server = mcp(tools, move |request, _, _| answer(request, &reply));
        let sandbox = Sandbox::new().with_json("ai-plugin.json", manifest);
        let (verdicts, status) = after_one_call(&sandbox, &server, "create_note");
        assert_eq!((verdicts.as_str(), status), outcome, "{manifest} {schema}");
    }
}

#[test]
fn a_function_of_the_same_name_in_another_plugin_does_not_count() {
    let server = mcp(json!([reader("notes", &[])]), |request, _, _| {
        answer(request, json!([{"title": "Bees"}]))
    });
    let mut own = mcp_plugin_of(json!({"name": "notes"}));
    own["runtimes"][0]["spec"]["url"] = server.url("/mcp").into();
    let action =
        json!({"name": "notes", "capabilities": {"confirmation": {"type": "AdaptiveCard"}}});
    let sandbox = Sandbox::new()
        .with_json("a/plugin.json", &mcp_plugin_of(action))
        .with_json("b/plugin.json", &own);
    assert_eq!(after_one_call(&sandbox, &server, "notes"), ("uncited dead".to_owned(), 1));
}

#[test]
fn a_reply_with_a_null_method_and_a_task_that_only_says_why_it_failed_are_read() {
    let failed = json!({"resultType": "task", "taskId": "t", "status": "failed", "statusMessage": "no disk"});
    for (result, reason) in [(tool_result(results()), "2 clickable"), (failed, "no disk")] {
        let reply = json!({"jsonrpc": "2.0", "id": 1, "method": null, "result": result});
        let server = Mock::start(move |_| Response::json(reply.to_string()));
        let sandbox = Sandbox::new();
        let listener = Listener::start(&sandbox, &server.url("/mcp"), "--format json");
        listener.call("search", "bees");
        let function = listener.stop().report().json["functions"][0].to_string();
        assert!(function.contains(reason), "{function}");
    }
}

#[test]
fn an_operation_is_known_by_its_route_also_when_it_is_compressed() {
    let api = json!({"openapi": "3.0.3", "servers": [{"url": "https://example.com/api"}], "paths": {
        "/shelves/{shelf}/{kind}.{form}": {"get": {"operationId": "search", "parameters": [{"name": "shelf", "in": "path"}, {"name": "q", "in": "query"}]}},
    }});
    let mut manifest = plugin(&semantics());
    manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let server = Mock::start(|_| {
        let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
        write!(packed, "{}", results()).unwrap();
        Response::bytes(packed.finish().unwrap()).header("Content-Encoding", "gzip")
    });
    let sandbox =
        Sandbox::new().with_json("ai-plugin.json", &manifest).with_json("openapi.json", &api);
    let listener = Listener::start(&sandbox, &server.url(""), "--init --format json");
    for target in [
        "/health",
        "/api/shelves/low/notes",
        "/api/shelves/top%20left/notes.json?q=bees&api_key=key-0f-the-hive",
    ] {
        assert!(
            listener
                .send(&format!("GET {target} HTTP/1.1\r\n\r\n"))
                .contains("Content-Encoding: gzip")
        );
    }
    assert_eq!(listener.stop().report().verdicts(), ["proved"]);
    let config: Value = serde_json::from_str(&sandbox.text("citecheck.json")).unwrap();
    assert_eq!(
        config["calls"],
        json!([{"function": "search", "arguments": {"shelf": "top left", "kind": "notes", "form": "json", "q": "bees"}, "expect": 1}])
    );
}

#[test]
fn the_report_has_the_worst_reply_and_the_recording_the_latest_good_one() {
    let server = mcp(
        json!([reader("search", &["query"])]),
        |request, _, arguments| match arguments["query"].as_str() {
            Some("drafts") => answer(request, json!({"results": [{"title": "Draft"}]})),
            Some("nothing") => answer(request, json!({"results": []})),
            _ => answer(request, results()),
        },
    );
    for (queries, verdict) in
        [(["bees", "drafts", "tides"], "dead"), (["nothing", "bees", "nothing"], "proved")]
    {
        let sandbox = Sandbox::new();
        let listener =
            Listener::start(&sandbox, &server.url("/mcp"), "--format json --record saved");
        for query in queries {
            listener.call("search", query);
        }
        assert_eq!(listener.stop().report().verdicts(), [verdict]);
        assert!(sandbox.text("saved/search.json").contains("Note 2"));
    }
}

#[test]
fn an_edit_of_the_manifest_counts_from_the_next_reply() {
    let server = mcp(json!([]), |request, _, _| answer(request, results()));
    let mut manifest = plugin(&json!({"data_path": "$.hits"}));
    manifest["runtimes"] = mcp_plugin()["runtimes"].clone();
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &manifest);
    let mut listener = Listener::start(&sandbox, &server.url("/mcp"), "");
    listener.call("search", "bees");
    read_until(listener.child.stdout.as_mut().unwrap(), "data-path-no-match");
    let _sandbox =
        sandbox.with("ai-plugin.json", manifest.to_string().replace("$.hits", "$.results"));
    listener.call("search", "bees");
    read_until(listener.child.stdout.as_mut().unwrap(), "verdict: proved");
    assert_eq!(listener.stop().status, 0);
}

#[test]
fn a_list_counts_after_its_last_page_and_a_task_when_it_has_ended() {
    let server = Mock::start(|request| {
        Response::json(request.reply(
            match (request.action().as_str(), request.json()["params"]["cursor"].is_null()) {
                ("tools/list", true) => {
                    json!({"tools": [reader("browse", &[])], "nextCursor": "2"})
                }
                ("tools/list", false) => json!({"tools": [reader("search", &[])]}),
                ("tools/call", _) => {
                    json!({"task": {"taskId": "t", "status": "working", "ttl": 9}})
                }
                _ => tool_result(results()),
            },
        ))
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server.url("/mcp"), "--format json");
    listener.ask("tools/list", json!({}));
    listener.ask("tools/list", json!({"cursor": "2"}));
    listener.call("search", "bees");
    listener.ask("tasks/result", json!({"taskId": "t"}));
    assert_eq!(listener.stop().report().verdicts(), ["unknown", "proved"]);
}

#[test]
fn ctrl_c_gives_the_report_while_a_stream_is_open() {
    let server = mcp(json!([]), |request, _, _| {
        answer(request, json!([{"title": "Bees"}])).then(Ending::Hang)
    });
    let sandbox = Sandbox::new();
    let listener = Listener::start(&sandbox, &server.url("/mcp"), "--format json");
    let mut open = listener.open(&rpc("tools/call", &json!({"name": "search"})));
    read_until(&mut open, "\n\n");
    let report = listener.stop().report();
    assert_eq!((report.status, report.rules()), (1, vec!["missing-url"]));
}

#[test]
fn init_keeps_the_call_of_an_unmarked_tool_only_under_call_reads() {
    let server = mcp(json!([{"name": "query", "inputSchema": {}}]), |request, _, _| {
        answer(request, results())
    });
    for (flag, is_kept) in [("", false), ("--call-reads", true)] {
        let sandbox = Sandbox::new();
        let listener = Listener::start(&sandbox, &server.url("/mcp"), &format!("--init {flag}"));
        listener.ask("tools/list", json!({}));
        listener.call("query", "DELETE FROM notes");
        assert_eq!(listener.stop().stderr.contains("not marked read-only"), is_kept);
        assert_eq!(sandbox.text("citecheck.json").contains("DELETE"), is_kept);
    }
}

#[test]
fn a_large_body_is_held_only_for_a_function() {
    let large =
        json!({"results": [{"title": "x".repeat(2 << 20), "url": "https://example.com/1"}]});
    let api = Mock::start(move |_| Response::json(large.to_string()));
    let mut manifest = plugin(&semantics());
    manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let description =
        json!({"openapi": "3.0.3", "paths": {"/notes/{id}": {"get": {"operationId": "search"}}}});
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &manifest)
        .with_json("openapi.json", &description);
    let listener = Listener::start(&sandbox, &api.url("/api"), "--format json");
    for path in ["/downloads/1.zip", "/api/notes/1"] {
        assert!(
            listener.send(&format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n")).len()
                > 2 << 20
        );
    }
    assert_eq!(listener.stop().report().rules(), ["oversized-response"]);
}
