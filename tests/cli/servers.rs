//! The config's `servers`, and `--live`.

use serde_json::{Value, json};

use crate::mock::Mock;
use crate::samples::{mcp_plugin, notes, results};
use crate::sandbox::{Run, Sandbox};
use crate::script::{reading, scripted};

fn project(servers: Value) -> Sandbox {
    let sandbox = Sandbox::new()
        .with_json("a/plugin.json", &mcp_plugin())
        .with_json("b/plugin.json", &mcp_plugin());
    sandbox.with_json("citecheck.json", &json!({"servers": servers}))
}

fn searching(reply: Value) -> Mock {
    scripted(json!({"search": reading(&[], reply)}))
}

#[test]
fn each_server_has_its_own_credential_and_its_own_recordings() {
    let (a, b) = (searching(results()), searching(json!({"hits": notes(1)})));
    let sandbox = project(json!([
        {"plugin": "a/plugin.json", "url": a.url("/mcp"), "headers": {"X-Key": "${A_KEY}"}},
        {"plugin": "b/plugin.json", "url": b.url("/mcp")},
    ]));
    sandbox.run("--live").assert_refused("citecheck.json:3:5: the variable `A_KEY` is not set");
    assert!(b.requests().is_empty());
    let live =
        Run::of(sandbox.command("--live --record saved --format json").env("A_KEY", "only-for-a"));
    assert_eq!(live.report().verdicts(), ["proved", "dead"]);
    assert!(a.requests().iter().all(|request| request.header("x-key") == Some("only-for-a")));
    assert!(b.requests().iter().all(|request| request.header("x-key").is_none()));
    assert_eq!(sandbox.report("--responses saved").verdicts(), ["proved", "dead"]);
    assert_eq!(sandbox.report("b --responses saved").verdicts(), ["dead"]);
    Run::of(sandbox.command("--live").env("CITECHECK_TOKEN", "for-whom"))
        .assert_refused("its own `headers`");
}

#[test]
fn a_server_that_fails_leaves_the_others_checked() {
    let b = searching(results());
    let sandbox = project(json!([
        {"plugin": "a/plugin.json", "stdio": "./no-such-server --api-key k3y-0f-a"},
        {"plugin": "b/plugin.json", "url": b.url("/mcp")},
    ]));
    let run = sandbox.run("--live --format json");
    run.assert_refused("a/plugin.json: cannot start");
    assert_eq!(
        (run.report().verdicts(), run.stderr.contains("k3y")),
        (vec!["unknown", "proved"], false)
    );
    assert_eq!(sandbox.report("b --live").status, 0);
}

#[test]
fn a_wrong_entry_is_refused_with_its_cause() {
    for (servers, words) in [
        (json!([]), "--init"),
        (json!([{"plugin": "a/plugin.json"}]), "either a `url` or a `stdio`"),
        (json!([{"stdio": "a", "start": "b"}]), "only for a server with a `url`"),
        (json!([{"url": "localhost:1/key"}]), "`url` takes an address"),
        (json!([{"plugin": "c.json", "stdio": "a"}]), "not a plugin manifest"),
        (
            json!([{"plugin": "a/plugin.json", "stdio": "PORT=3000 node server.js"}]),
            "it cannot set `PORT`",
        ),
        (json!([{"stdoi": "a"}]), "did you mean `stdio`?"),
    ] {
        project(servers).run("--live").assert_refused(words);
    }
}

#[test]
fn a_server_that_is_up_already_is_used_only_under_no_start() {
    let server = searching(results());
    let sandbox = project(
        json!([{"plugin": "a/plugin.json", "url": server.url("/mcp"), "start": "./no-such-server"}]),
    );
    sandbox.run("a --live").assert_refused("answers already, and may run old code");
    assert!(crate::script::calls(&server).is_empty());
    assert_eq!(sandbox.report("a --live --no-start -D unproved").gates(), ["passed"]);
}

#[test]
fn a_recording_does_not_pass_the_gate_for_a_server_that_is_down() {
    let server = searching(results());
    let sandbox = project(json!([{"plugin": "a/plugin.json", "url": server.url("/mcp")}]));
    sandbox.run("a --live --record saved");
    drop(server);
    let run = sandbox.run("a --live --responses saved -D unproved");
    assert!(run.status == 2 && run.stdout.contains("gate failed: not everything"), "{run:?}");
    assert!(!run.stdout.contains("[unproved]"), "{run:?}");
}

#[cfg(unix)]
mod processes {
    use std::io::Read;
    use std::process::Command;

    use super::*;
    use crate::mock::Response;
    use crate::server::{mcp, reader};

    /// Nothing can listen on port 0.
    fn starting(script: &str) -> Sandbox {
        project(json!([{"plugin": "a/plugin.json", "url": "http://127.0.0.1:0/mcp", "start": "sh server"}])).with("server", script)
    }

    #[test]
    fn a_start_command_that_exits_is_quoted_without_its_secrets() {
        let sandbox = starting("echo \"bad key $SEARCH_API_KEY\" >&2; exit 3");
        let run = Run::of(sandbox.command("b a --live").env("SEARCH_API_KEY", "inherited-key"));
        run.assert_refused("ends with:\n  | bad key ***");
    }

    #[test]
    fn the_output_of_a_started_server_is_shown_only_after_an_internal_error() {
        for (status, is_shown) in [(500, true), (404, false)] {
            let behind =
                mcp(json!([reader("search", &[])]), move |_, _, _| Response::new(status, "no"));
            let port =
                std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            // The listener stands in for a server, so that the test needs no other program.
            let script = format!(
                "echo \"no row for $SEARCH_API_KEY\"; exec '{}' a --server {} --listen {port} --format json >/dev/null",
                env!("CARGO_BIN_EXE_citecheck"),
                behind.url("/mcp")
            );
            let entry = json!({"plugin": "a/plugin.json", "url": format!("http://127.0.0.1:{port}/mcp"), "start": "sh server"});
            let sandbox = project(json!([entry])).with("server", script);
            let run = Run::of(sandbox.command("--live").env("SEARCH_API_KEY", "inherited-key"));
            assert_eq!(
                (run.status, run.stderr.contains("  | no row for ***")),
                (1, is_shown),
                "{run:?}"
            );
        }
    }

    #[test]
    fn entries_with_one_command_share_its_process() {
        let behind = searching(results());
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let script = format!(
            "echo started >> starts; exec '{}' a --server {} --listen {port} >/dev/null",
            env!("CARGO_BIN_EXE_citecheck"),
            behind.url("/mcp")
        );
        let entry = |plugin| json!({"plugin": plugin, "url": format!("http://127.0.0.1:{port}/mcp"), "start": "sh server"});
        let sandbox =
            project(json!([entry("a/plugin.json"), entry("b/plugin.json")])).with("server", script);
        assert_eq!(sandbox.report("--live -D unproved").gates(), ["passed"; 2]);
        assert_eq!(sandbox.text("starts"), "started\n");
    }

    #[test]
    fn a_start_command_that_never_listens_is_ended() {
        let sandbox = starting("exec 3> alive; trap '' TERM; echo compiling; sleep 600 & wait");
        assert!(Command::new("mkfifo").arg(sandbox.path("alive")).status().unwrap().success());
        let alive = sandbox.path("alive");
        // The pipe ends only when the server and its child are both gone.
        let reader =
            std::thread::spawn(move || std::fs::File::open(alive)?.read_to_end(&mut Vec::new()));
        sandbox
            .run("--live --timeout 1")
            .assert_refused("within 1 s; its output ends with:\n  | compiling");
        assert_eq!(reader.join().unwrap().unwrap(), 0);
    }
}
