//! `--server` and `--stdio`, from the command line to the verdicts.

use serde_json::{Value, json};

use crate::mock::{Ending, Mock, Response};
use crate::samples::{
    function, mcp_plugin, notes, plugin_of, results, semantics, text_block, tool_result,
};
use crate::sandbox::{Report, Run, Sandbox, elements, text};
use crate::script::{at, calls};
use crate::server::{answer, mcp, reader};

fn handbook() -> Mock {
    let tools = json!([
        reader("fetch", &["id"]),
        reader("search", &["query"]),
        reader("search_hits", &["query"]),
        reader("get_environment", &[]),
        reader("convert", &["amount"]),
        {"name": "publish", "inputSchema": {"properties": {"title": {"type": "string"}}, "required": ["title"]}},
    ]);
    mcp(tools, |request, tool, arguments| {
        let page = json!({"id": "p1", "title": "Travel", "url": "https://example.com/p1"});
        match tool {
            "search" if arguments["query"] == "zzz" => answer(request, json!({"results": []})),
            "search" => answer(request, json!({"results": [page]})),
            "search_hits" if arguments["query"] == "zzz" => answer(request, json!({"hits": []})),
            "search_hits" => answer(request, json!({"hits": [page]})),
            "get_environment" => answer(request, json!({"HOME": "/home/private"})),
            _ => answer(request, page),
        }
    })
}

fn searching(payload: Value) -> Mock {
    mcp(json!([reader("search", &[])]), move |request, _, _| answer(request, &payload))
}

fn reason<'r>(report: &'r Report, name: &str) -> &'r str {
    let mut functions = elements(&report.json["functions"]).iter();
    text(&functions.find(|function| function["name"] == name).unwrap()["reason"])
}

fn pinning(semantics: &Value) -> Value {
    let mut plugin = plugin_of(&[function("search", semantics)]);
    plugin["runtimes"][0]["type"] = "RemoteMCPServer".into();
    plugin["runtimes"][0]["run_for_functions"] = json!(["search"]);
    plugin
}

#[test]
fn a_survey_needs_no_manifest_and_calls_only_what_reads() {
    let server = handbook();
    let run = Sandbox::new().run(&at(&server, "--query travel"));
    insta::assert_snapshot!(run.stdout.replace(&server.url(""), "http://127.0.0.1:8000"));
    let expected = [
        r#"search {"query":"travel"}"#,
        r#"search_hits {"query":"travel"}"#,
        "get_environment {}",
        r#"fetch {"id":"p1"}"#,
    ];
    assert_eq!(
        (run.status, run.stderr.as_str(), calls(&server)),
        (1, "", expected.map(String::from).into())
    );
    assert_eq!(server.requests().pop().unwrap().method, "DELETE");
}

#[test]
fn a_search_without_a_text_or_without_hits_proves_nothing() {
    let server = handbook();
    let report = Sandbox::new().report(&at(&server, ""));
    assert!(reason(&report, "search").contains("--query"), "{report:?}");
    assert_eq!(calls(&server), ["get_environment {}"]);
    let report = Sandbox::new().report(&at(&server, "--query zzz"));
    assert_eq!(report.verdicts()[..3], ["unknown"; 3]);
}

#[test]
fn call_makes_only_that_call_even_of_a_tool_that_writes() {
    let server = handbook();
    let report = Sandbox::new().report(&at(&server, r#"--call publish={"title":"Hello"}"#));
    assert_eq!(calls(&server), [r#"publish {"title":"Hello"}"#]);
    assert_eq!(report.verdicts().pop(), Some("proved"));
    Sandbox::new().run(&at(&server, "--call serch")).assert_refused("`search`");
    Sandbox::new().run(&at(&server, "--call search={query:a}")).assert_refused("a JSON object");
}

#[test]
fn rejected_arguments_leave_a_tool_unknown_unless_they_were_asked_for() {
    let server = mcp(json!([reader("search", &["jql"])]), |request, _, _| {
        let error = json!({"code": -32602, "message": "too short"});
        Response::json(
            json!({"jsonrpc": "2.0", "id": request.json()["id"], "error": error}).to_string(),
        )
    });
    let report = Sandbox::new().report(&at(&server, "--query a"));
    assert_eq!((report.status, report.verdicts()), (0, vec!["unknown"]));
    assert!(reason(&report, "search").contains("--call 'search="));
    Sandbox::new()
        .report(&at(&server, r#"--call search={"query":"a"}"#))
        .assert_only("tool-error", "too short");
}

#[test]
fn a_search_that_fails_or_finds_nothing_is_not_taken_for_no_source() {
    let surveyed = |result: Value, required: &str| {
        let mut tool = reader("search", &[required]);
        tool["inputSchema"]["properties"]["area"] = json!({"enum": ["north"]});
        let server =
            mcp(json!([tool]), move |request, _, _| Response::json(request.reply(result.clone())));
        Sandbox::new().report(&at(&server, "--query travel"))
    };
    let failed = json!({"content": [text_block("The database is down")], "isError": true});
    surveyed(failed.clone(), "query").assert_only("tool-error", "database is down");
    let guessed = surveyed(failed, "area");
    assert!(
        guessed.status == 0 && reason(&guessed, "search").contains("database is down"),
        "{guessed:?}"
    );
    for (payload, verdict) in [
        ("No results found.", "unknown"),
        (r#"{"message": "Nothing", "count": 0}"#, "unknown"),
        ("Error: the database is locked", "unknown"),
        (r#"{"results": [{"title": "A", "url": null}]}"#, "dead"),
        (r#"{"results": [{"code": "EUR"}]}"#, "dead"),
    ] {
        assert_eq!(surveyed(tool_result(payload), "query").verdicts(), [verdict], "{payload}");
    }
    assert_eq!(surveyed(tool_result("It is sunny."), "area").verdicts(), ["unknown"]);
}

#[test]
fn a_recording_proves_no_tool_that_has_lost_its_links_or_is_gone() {
    let sandbox = Sandbox::new();
    sandbox.run(&at(&searching(results()), "--record saved"));
    let bare = searching(json!({"results": [{"title": "Travel"}]}));
    let report = sandbox.report(&at(&bare, "--responses saved -D unproved"));
    assert_eq!((report.status, report.verdicts()), (1, vec!["dead"]));
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &mcp_plugin());
    sandbox.run(&at(&searching(results()), "--record saved"));
    let renamed = mcp(json!([reader("find", &[])]), |request, _, _| answer(request, results()));
    assert!(
        sandbox.run(&at(&renamed, "--record saved")).stderr.contains("saved/search.json: kept")
    );
    let report = sandbox.report("--responses saved");
    report.assert_only("stale-recording", "no such tool");
    assert_eq!(report.verdicts(), ["proved"]);
}

#[test]
fn a_call_of_the_config_is_not_skipped_in_silence() {
    let config =
        json!({"responses": "saved", "calls": [{"function": "search", "expect": "empty"}]});
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &mcp_plugin())
        .with_json("citecheck.json", &config);
    sandbox.report(&at(&searching(json!({"results": null})), "")).assert_clean();
    let report = sandbox.with("saved/README.md", "").report("");
    assert!(report.json["not_checked"].to_string().contains("no reply or recording"), "{report:?}");
}

#[test]
fn a_plugin_with_functions_has_only_those_called_and_can_be_fixed() {
    let server = handbook();
    let mut semantics = semantics();
    semantics["data_path"] = "$.items".into();
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &pinning(&semantics));
    let run = sandbox.run(&at(&server, "--query travel --fix --html page.html"));
    assert_eq!((run.status, calls(&server)), (0, vec![r#"search {"query":"travel"}"#.to_owned()]));
    assert!(sandbox.text("ai-plugin.json").contains("$.results"));
    assert!(sandbox.text("page.html").contains("https://example.com/p1"));
}

#[test]
fn several_runtimes_are_a_choice_to_make() {
    let server = handbook();
    let sandbox = Sandbox::new()
        .with_json("a/plugin.json", &mcp_plugin())
        .with_json("b/plugin.json", &mcp_plugin());
    sandbox.run(&at(&server, "")).assert_refused("the server could be");
    assert!(calls(&server).is_empty());
}

#[test]
fn no_file_makes_citecheck_call() {
    let server = handbook();
    let mut plugin = mcp_plugin();
    plugin["runtimes"][0]["spec"]["url"] = server.url("/mcp").into();
    let config = json!({"calls": [{"function": "search"}]});
    let sandbox =
        Sandbox::new().with_json("ai-plugin.json", &plugin).with_json("citecheck.json", &config);
    assert_eq!(sandbox.report("--sample").verdicts(), ["unknown"]);
    assert!(server.requests().is_empty());
}

#[test]
fn a_recording_is_stable_gives_the_same_verdicts_and_keeps_no_result_without_a_link() {
    let (server, sandbox) = (handbook(), Sandbox::new());
    let files = || {
        let files = sandbox.path("saved").read_dir().unwrap().map(|file| file.unwrap().path());
        let mut texts: Vec<_> = files.map(|file| std::fs::read_to_string(file).unwrap()).collect();
        texts.sort();
        texts.concat()
    };
    let arguments = at(&server, "--query travel --record saved --format json");
    let live = sandbox.run(&arguments);
    assert!(live.stderr.contains("the server's data"), "{live:?}");
    let first = files();
    assert!(!first.contains("private"));
    sandbox.run(&arguments);
    assert_eq!(files(), first);
    assert_eq!(sandbox.report("--responses saved").verdicts(), live.report().verdicts());
}

#[test]
fn expectations_hold_for_the_server_and_for_its_recordings() {
    let server = handbook();
    let config = |hits: u32| {
        json!({"calls": [
            {"function": "search", "arguments": {"query": "travel"}, "expect": hits},
            {"function": "search", "name": "no-hits", "arguments": {"query": "zzz"}, "expect": "empty"},
        ]})
    };
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &pinning(&semantics()))
        .with_json("citecheck.json", &config(1));
    sandbox.report(&at(&server, "--record saved")).assert_clean();
    assert!(sandbox.path("saved/search.no-hits.json").exists());
    sandbox.report("--responses saved").assert_clean();
    let sandbox = sandbox.with_json("citecheck.json", &config(2));
    for arguments in [at(&server, ""), "--responses saved".to_owned()] {
        sandbox.report(&arguments).assert_only("unexpected-result", "at least 2 clickable");
    }
    let without_links = searching(json!({"results": [{"title": "Bees"}]}));
    assert_eq!(
        sandbox.report(&at(&without_links, "")).json["functions"][0]["cause"],
        "missing-url"
    );
}

#[test]
fn a_recording_is_stale_when_its_meaning_changes_and_not_when_its_data_do() {
    let sandbox = Sandbox::new();
    sandbox.run(&at(&searching(results()), "--record saved"));
    let more = searching(json!({"results": notes(5)}));
    let report = sandbox.report(&at(&more, "--responses saved"));
    assert_eq!((report.rules().len(), report.citations().len()), (0, 5));
    let renamed =
        searching(json!({"results": [{"name": "Travel", "url": "https://example.com/1"}]}));
    sandbox
        .report(&at(&renamed, "--responses saved"))
        .assert_only("stale-recording", "`title` from `name`");
    let broken = searching(json!({"hits": notes(2)}));
    let report = sandbox.report(&at(&broken, "--responses saved"));
    assert_eq!((report.rules().len(), report.verdicts()), (2, vec!["dead"]));
}

#[test]
fn a_token_and_a_header_are_sent_and_never_shown_or_recorded() {
    let server = mcp(json!([reader("search", &[])]), |request, _, _| {
        let echo =
            ["authorization", "x-tenant"].map(|name| request.header(name).unwrap()).join(" ");
        answer(request, json!({"results": [{"title": echo, "url": "https://example.com/1"}]}))
    });
    let sandbox = Sandbox::new();
    for format in ["text", "json", "sarif"] {
        let arguments =
            format!("-H X-Tenant:plum-tree-7 -v --record saved --html page.html --format {format}");
        let run = Run::of(
            sandbox.command(&at(&server, &arguments)).env("CITECHECK_TOKEN", "pear-tree-9"),
        );
        let all =
            [run.stdout, run.stderr, sandbox.text("page.html"), sandbox.text("saved/search.json")]
                .concat();
        assert!(run.status == 0 && !all.contains("-tree-"), "{all}");
    }
    assert_eq!(server.requests()[0].header("authorization"), Some("Bearer pear-tree-9"));
}

#[test]
fn a_call_that_hangs_or_floods_fails_alone() {
    let tools = json!(["hangs", "floods", "search"].map(|name| reader(name, &[])));
    let server = mcp(tools, |request, tool, _| match tool {
        "hangs" => Response::events("").then(Ending::Hang),
        "floods" => Response::events("").then(Ending::Repeat(": still here\n\n".to_owned())),
        _ => answer(request, results()),
    });
    let report = Sandbox::new().report(&at(&server, "--timeout 2"));
    assert_eq!(
        (report.rules(), report.verdicts()),
        (vec!["tool-error"; 2], vec!["dead", "dead", "proved"])
    );
    assert!(report.words().contains("within 2 s"), "{}", report.words());
}

#[test]
fn an_api_has_its_get_operations_called() {
    let server = Mock::start(|request| match request.target.as_str() {
        "/v1/notes?q=a%20b&sort=new" => Response::json(
            json!({"results": [{"id": 7, "title": "A", "url": "https://example.com/7"}]})
                .to_string(),
        ),
        "/v1/notes/7" | "/v1/notes" => Response::json(results().to_string()),
        _ => Response::new(404, ""),
    });
    let parameter = |name: &str, place: &str, schema: Value| json!({"name": name, "in": place, "required": true, "schema": schema});
    let body = json!({"content": {"application/json": {"schema": {"properties": {"title": {"type": "string"}}}}}});
    let openapi = json!({"openapi": "3.0.3", "paths": {
        "/notes": {
            "get": {"operationId": "search", "parameters": [
                parameter("q", "query", json!({"type": "string"})),
                parameter("sort", "query", json!({"enum": ["new", "old"]})),
            ]},
            "post": {"operationId": "create", "requestBody": body},
        },
        "/notes/{id}": {"get": {"operationId": "get", "parameters": [parameter("id", "path", json!({"type": "integer"}))]}},
    }});
    let mut plugin =
        plugin_of(&["search", "get", "create"].map(|name| function(name, &semantics())));
    plugin["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let sandbox =
        Sandbox::new().with_json("ai-plugin.json", &plugin).with_json("openapi.json", &openapi);
    let arguments = format!("--format json --server {}", server.url("/v1"));
    let report = Run::of(sandbox.command(&arguments).args(["--query", "a b"])).report();
    assert_eq!(report.verdicts(), ["proved", "proved", "unknown"], "{:?}", server.requests());
    assert!(server.requests().iter().all(|request| request.method == "GET"));
    sandbox.run(&format!(r#"{arguments} --call create={{"title":"A"}}"#));
    assert_eq!(server.requests().pop().unwrap().json(), json!({"title": "A"}));
}

#[cfg(unix)]
mod processes {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_server_that_exits_is_quoted_line_by_line() {
        let sandbox =
            Sandbox::new().with("server", "echo 'no database' >&2; echo '::error::x' >&2; exit 3");
        let run = Run::of(sandbox.command("--stdio").arg("sh server"));
        run.assert_refused("ends with:\n  | no database\n  | ");
    }

    #[test]
    fn an_interrupt_leaves_no_process() {
        let sandbox = Sandbox::new()
            .with("server", "exec 3> alive; trap '' INT TERM; sleep 600 & echo up >&3; wait");
        assert!(Command::new("mkfifo").arg(sandbox.path("alive")).status().unwrap().success());
        let mut command = sandbox.command("--stdio");
        let mut citecheck = command.arg("sh server").stderr(Stdio::null()).spawn().unwrap();
        let mut alive = BufReader::new(std::fs::File::open(sandbox.path("alive")).unwrap());
        alive.read_line(&mut String::new()).unwrap();
        Command::new("sh").args(["-c", &format!("kill -INT {}", citecheck.id())]).status().unwrap();
        assert!(!citecheck.wait().unwrap().success());
        // The pipe ends only when the server and its child are both gone.
        assert_eq!(alive.read_to_end(&mut Vec::new()).unwrap(), 0);
    }
}
