//! `--record` loses nothing, leaks nothing and changes no verdict.

use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::mock::{Mock, Response};
use crate::samples::{notes, plugin, results, semantics};
use crate::sandbox::{Run, Sandbox, elements};
use crate::script::{at, reading, scripted};
use crate::server::{answer, mcp, reader};

fn for_any<S: Strategy>(strategy: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(24),
        failure_persistence: None,
        ..Config::default()
    };
    let run = |value| {
        test(value);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, run).unwrap();
}

fn any_tool() -> impl Strategy<Value = Value> {
    let replies = [
        results(),
        json!({"hits": notes(2)}),
        json!({"results": [{"title": "A"}]}),
        json!({"results": [{"text": "A"}]}),
        json!({"results": []}),
        json!({"results": [{"title": "A", "url": "https://example.com/1?sig=0123456789"}]}),
        json!({"results": [{"title": "A", "url": "https://example.com/1", "body": vec![1; 30_000]}]}),
        json!([{"name": "urgent"}]),
        json!({"error": "down"}),
        json!("ok"),
        json!("Unauthorized"),
        json!("1. Bees\n2. Tides"),
    ];
    let mut tools = Vec::from(replies.map(|reply| reading(&[], reply)));
    tools.push(json!({"annotations": {"readOnlyHint": true}, "fails": "down"}));
    prop::sample::select(tools)
}

fn any_server() -> impl Strategy<Value = Value> {
    let name = prop_oneof![
        "(?i)(readme|con|search|nul)",
        "[a-c./+%~ ]{1,4}",
        "[あ-ん]{60,70}",
        "\\PC{1,9}"
    ];
    prop::collection::btree_map(name, any_tool(), 1..7).prop_map(Value::from_iter)
}

#[test]
fn a_replay_gives_the_live_verdicts_for_any_tool_names() {
    for_any(any_server(), |script| {
        let (server, sandbox) = (scripted(script), Sandbox::new());
        let live = sandbox.report(&at(&server, "--record saved"));
        assert_eq!(sandbox.report("--responses saved").verdicts(), live.verdicts());
        let files = sandbox.path("saved").read_dir().unwrap();
        let names: std::collections::HashSet<_> =
            files.map(|file| file.unwrap().file_name().to_ascii_lowercase()).collect();
        assert_eq!(names.len(), live.verdicts().len() + 1);
    });
}

#[test]
fn recording_changes_no_verdict() {
    for_any((any_tool(), any_tool()), |(earlier, later)| {
        let [earlier, later] = [earlier, later].map(|tool| scripted(json!({"news": tool})));
        let sandbox = Sandbox::new();
        sandbox.run(&at(&earlier, "--record saved"));
        let outcome = |flag| {
            let report =
                sandbox.report(&at(&later, &format!("--responses saved -D unproved {flag}")));
            (report.status, report.verdicts().join(" "), report.diagnostics().to_vec())
        };
        assert_eq!(outcome(""), outcome("--record saved"));
    });
}

#[test]
fn no_planted_secret_reaches_an_output_or_a_file() {
    for_any(("k[a-z0-9]{9}7[+/_-]?Z", 0..4_usize, 0..5_usize), |(secret, way, echo)| {
        let reply = match echo {
            0 => reading(
                &[],
                json!({"results": [{"title": secret, "url": format!("https://example.com/{secret}")}]}),
            ),
            1 => reading(&[], json!({"hits": [{"title": "A", &secret: secret}]})),
            2 => reading(&[], format!("Invalid key {secret}")),
            3 => reading(&[], format!("{{'key': '{secret}'}}")),
            _ => {
                json!({"annotations": {"readOnlyHint": true}, "fails": format!("{} {secret}", "x".repeat(190))})
            }
        };
        let (server, sandbox) = (scripted(json!({"search": reply})), Sandbox::new());
        let encoded: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let basic =
            base64::Engine::encode(&base64::prelude::BASE64_STANDARD, format!("me:{secret}"));
        let (path, header) = match way {
            0 => (format!("/mcp?key={encoded}"), "Accept-Language: en".to_owned()),
            1 => ("/mcp".to_owned(), format!("X-Key: Token {secret}")),
            2 => ("/mcp".to_owned(), format!("Authorization: Basic {basic}")),
            _ => ("/mcp".to_owned(), format!("Cookie: a=b; session={secret}")),
        };
        for flags in ["-v --init", "--format json --call search", "--format github --call search"] {
            let mut command = sandbox.command(&format!(
                "--server {} --record saved --html a.html --sarif a.sarif {flags}",
                server.url(&path)
            ));
            let run = Run::of(command.args(["-H", &header]));
            let all = run.stdout + &run.stderr + &sandbox.all_text("");
            assert!(
                run.status < 2 && !all.contains(&secret[..10]) && !all.contains(&basic),
                "{all}"
            );
        }
    });
}

#[test]
fn masking_changes_neither_what_is_sent_nor_what_is_judged() {
    let server = scripted(json!({"search_documents": reading(&[], results())}));
    let headers = "-H X-Toolsets:documents -H X-Site:https://example.com -H X-Key:example.com/1";
    let report = Sandbox::new().report(&at(&server, headers));
    assert_eq!(report.json["functions"][0]["name"], "search_documents");
    assert_eq!(
        (report.verdicts(), report.each("url")[1]),
        (vec!["proved"], "https://example.com/2")
    );
}

#[test]
fn a_recording_can_be_read_and_holds_no_secret_member() {
    let item = json!({"title": "Bees", "url": "https://example.com/1?sig=0123456789", "access_token": "a1b2c3d4", "owner": {"email": "a@example.com"}});
    let server = scripted(
        json!({"search": reading(&[], json!({"results": [item]})), "status": reading(&[], "t0k3n")}),
    );
    let sandbox = Sandbox::new().with_json("citecheck.json", &json!({"redact": ["email"]}));
    sandbox.run(&at(&server, "--record saved"));
    insta::assert_snapshot!(sandbox.text("saved/search.json") + &sandbox.text("saved/status.json"));
}

#[test]
fn the_run_names_each_file_that_it_replaced_or_kept() {
    let good = reading(&[], results());
    let sandbox = Sandbox::new();
    sandbox
        .run(&at(&scripted(json!({"a": good, "b": good, "c": good, "d": good})), "--record saved"));
    let before = sandbox.text("saved/b.json");
    let later = scripted(
        json!({"a": reading(&[], json!({"results": notes(3)})), "b": reading(&[], "Unauthorized"), "c": good}),
    );
    insta::assert_snapshot!(sandbox.run(&at(&later, "--record saved")).stderr);
    assert_eq!(sandbox.text("saved/b.json"), before);
}

#[test]
fn a_second_server_replaces_nothing_of_the_first() {
    let sandbox = Sandbox::new();
    let script =
        |own: &str, reply: Value| scripted(json!({"search": reading(&[], reply), own: {}}));
    sandbox.run(&at(&script("notes", results()), "--record saved"));
    let second = sandbox.run(&at(&script("people", json!({"hits": notes(1)})), "--record saved"));
    assert!(second.stderr.contains("saved/server: a new folder"), "{second:?}");
    let mut verdicts: Vec<_> =
        sandbox.report("--responses saved").verdicts().into_iter().map(str::to_owned).collect();
    verdicts.sort();
    assert_eq!(verdicts, ["dead", "proved", "unknown", "unknown"]);
}

#[test]
fn a_folder_with_a_description_is_not_one_of_recordings() {
    let server = scripted(json!({"search": reading(&[], results())}));
    for start in
        ["openapi: 3.0.3", "---\nopenapi: 3.0.3", "# Notes\r\ninfo: {}\r\n'swagger': '2.0'"]
    {
        let sandbox = Sandbox::new().with("api/notes.yaml", start).with("api/search.json", "{}");
        sandbox.run(&at(&server, "--record api")).assert_refused("notes.yaml is not a recording");
        assert_eq!(sandbox.text("api/search.json"), "{}");
    }
    let sandbox = Sandbox::new()
        .with("saved/search.json", r#"{"results": [], "about": "openapi: 3"}"#)
        .with("citecheck.json", r#"{"responses": "saved"}"#);
    assert_eq!(sandbox.run(&at(&server, "--record saved")).status, 0);
}

#[test]
fn a_file_of_the_project_is_never_replaced() {
    let server = scripted(json!({"package": reading(&[], results())}));
    let sandbox = Sandbox::new().with("package.json", "{}");
    sandbox.run(&at(&server, "--record .")).assert_refused("package.json is not a recording");
    assert_eq!(
        (sandbox.text("package.json").as_str(), sandbox.path("").read_dir().unwrap().count()),
        ("{}", 1)
    );
}

#[cfg(unix)]
#[test]
fn a_link_leads_no_recording_out_of_its_folder() {
    let sandbox = Sandbox::new().with("outside.json", "{}").with("saved/README.md", "");
    std::os::unix::fs::symlink("../outside.json", sandbox.path("saved/search.json")).unwrap();
    let server = scripted(json!({"search": reading(&[], results())}));
    sandbox.run(&at(&server, "--record saved")).assert_refused("it is a link");
    assert_eq!(sandbox.text("outside.json"), "{}");
}

#[test]
fn a_reply_in_latin_1_is_as_dead_in_its_recording() {
    let server = mcp(json!([reader("search", &[])]), |request, _, _| {
        let reply = request.reply(crate::samples::tool_result(
            json!([{"title": "Caf~", "url": "https://example.com/1"}]),
        ));
        Response::bytes(reply.bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect())
    });
    for flags in ["", "--call search"] {
        let sandbox = Sandbox::new();
        assert_eq!(
            sandbox.report(&at(&server, &format!("{flags} --record saved"))).verdicts(),
            ["dead"]
        );
        assert_eq!(sandbox.report("--responses saved").rules(), ["invalid-json"]);
    }
}

#[test]
fn a_stray_file_is_refused_and_the_rest_is_reported() {
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &plugin(&semantics()))
        .with_json("saved/search.json", &results());
    let run = sandbox.with("saved/old.json", "{}").run("--responses saved --format json");
    run.assert_refused("rename or delete the file");
    assert_eq!(run.report().verdicts(), ["proved"]);
}

#[test]
fn what_the_first_release_stored_still_opens() {
    let sandbox = Sandbox::new().with_copy("fixtures/released/version-1", "");
    let (report, saved) = (sandbox.report("-D unproved"), sandbox.text("report.json"));
    assert_eq!(
        (report.status, report.verdicts()),
        (1, vec!["proved", "unknown", "proved", "uncited"])
    );
    assert_eq!(report.gates(), ["passed", "accepted", "passed", "failed"]);
    assert!(report.json["functions"][1]["reason"].as_str().unwrap().contains("record again"));
    let saved: Value = serde_json::from_str(&saved).unwrap();
    for list in ["previews", "functions", "diagnostics"] {
        let keys = elements(&saved[list])[0].as_object().unwrap().keys();
        keys.for_each(|key| assert!(report.json[list][0].get(key).is_some(), "{list}: {key}"));
    }
}

fn large_server(title: &'static str) -> Mock {
    let items: Vec<_> = (0..3000)
        .map(|n| json!({"title": title, "link": format!("https://example.com/{n}")}))
        .collect();
    let reply = json!({"results": items}).to_string();
    mcp(json!([reader("search", &[])]), move |request, _, _| answer(request, &reply))
}

#[test]
#[ignore = "it is slow"]
fn a_kill_at_any_moment_leaves_each_file_old_or_new() {
    const FILES: [&str; 4] = ["saved/search.json", "a.html", "a.sarif", "ai-plugin.json"];
    let mut manifest = plugin(&semantics());
    manifest["runtimes"][0]["type"] = "RemoteMCPServer".into();
    let (old_server, new_server) = (large_server("old"), large_server("new"));
    let flags = "--record saved --html a.html --sarif a.sarif";
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &manifest);
    sandbox.run(&at(&old_server, flags));
    let old = FILES.map(|file| sandbox.bytes(file));
    let (arguments, start) = (at(&new_server, &format!("{flags} --fix")), Instant::now());
    sandbox.run(&arguments);
    let (whole_run, new) = (start.elapsed(), FILES.map(|file| sandbox.bytes(file)));
    assert!(old.iter().zip(&new).all(|(old, new)| old != new));
    for kill in 0..50_u32 {
        FILES
            .iter()
            .zip(&old)
            .for_each(|(file, bytes)| std::fs::write(sandbox.path(file), bytes).unwrap());
        let mut command = sandbox.command(&arguments);
        let mut child = command
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        // The files are written late in the run.
        std::thread::sleep(
            whole_run / 2 + whole_run * (kill * 37 % 50) / 90 + Duration::from_micros(kill.into()),
        );
        child.kill().unwrap();
        child.wait().unwrap();
        for (index, file) in FILES.iter().enumerate() {
            assert!([&old[index], &new[index]].contains(&&sandbox.bytes(file)), "{file}");
        }
    }
}
