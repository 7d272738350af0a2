//! No call, file or secret rests on a guess.

use proptest::collection::vec;
use proptest::sample::select;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::mock::{Mock, Response};
use crate::samples::{mcp_plugin, notes, plugin, plugin_of, results, semantics};
use crate::sandbox::{PAIR, Sandbox, text};
use crate::script::{at, calls, reading, scripted, tool_name};

fn drawn<S: Strategy>(strategy: S) -> S::Value {
    strategy.new_tree(&mut TestRunner::deterministic()).unwrap().current()
}

#[test]
fn no_name_gets_a_tool_called_against_its_mark() {
    let marks = [
        json!({"readOnlyHint": false}),
        json!({"destructiveHint": true}),
        json!({"readOnlyHint": false, "destructiveHint": true}),
        json!({"readOnlyHint": false, "destructiveHint": false}),
    ];
    for beside in [json!({}), json!({"readOnlyHint": true})] {
        let tools = drawn(vec((tool_name(), select(marks.to_vec())), 300)).into_iter();
        let mut script: Value =
            tools.map(|(name, it)| (name, json!({"annotations": it}))).collect();
        script["find_bees"] = json!({"annotations": beside, "returns": results()});
        let (server, sandbox) = (scripted(script), Sandbox::new());
        let shown = sandbox.run(&at(&server, "--call-reads --init -D unproved")).stdout;
        sandbox.run("--live");
        assert_eq!(calls(&server), ["find_bees {}"; 2]);
        assert!(!shown.contains("--call "), "{shown}");
    }
}

#[test]
fn no_name_gets_an_operation_called_against_what_it_declares() {
    let names: std::collections::BTreeSet<_> = drawn(vec(tool_name(), 120)).into_iter().collect();
    let (mut paths, mut functions) = (json!({}), Vec::new());
    for (index, name) in names.iter().enumerate() {
        let (mut operation, mut function) = (json!({"operationId": name}), json!({"name": name}));
        let method = ["put", "patch", "delete", "get", "get", "post", "get"][index % 7];
        match index % 7 {
            3 => operation["x-openai-isConsequential"] = true.into(),
            4 => operation["responses"] = json!({"204": {}}),
            5 => {
                function["capabilities"] =
                    json!({"security_info": {"data_handling": ["ResourceStateUpdate"]}})
            }
            6 => function["capabilities"] = json!({"confirmation": {"type": "AdaptiveCard"}}),
            _ => {}
        }
        paths[format!("/{index}")] = json!({method: operation});
        functions.push(function);
    }
    let mut manifest = plugin_of(&functions);
    manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let description = json!({"openapi": "3.0.3", "paths": paths});
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &manifest)
        .with_json("openapi.json", &description);
    let api = Mock::start(|_| Response::json("{}"));
    let report = sandbox.report(&format!("--server {} --call-reads", api.url("")));
    assert_eq!((report.verdicts().len(), api.requests().len()), (names.len(), 0));
}

#[test]
fn no_safe_fix_leaves_a_function_suspect_on_the_link_that_it_wrote() {
    let links = [
        "https://example.com/notes/{n}",
        "https://example.com/",
        "https://example.com/notes/undefined?n={n}",
        "http://localhost:3000/{n}",
        "https://api.example.com/v1/notes/{n}",
        "https://example.com/{n}.png",
        "https://example.com/{n}?sig=abcdef123",
        "https://example.com/notes/1",
    ];
    let names = select(vec!["url", "html_url", "permalink", "link"]);
    let paths = select(vec!["$.links.url", "$.results[*].url", "$.href", "$.data.html_url"]);
    let mut fixed = 0;
    for (name, path, usual, odd) in
        drawn(vec((names, paths, select(links[..4].to_vec()), select(links.to_vec())), 40))
    {
        let item = |n: usize| {
            let link = if n == 3 { odd } else { usual };
            json!({"title": format!("Note {n}"), name: link.replace("{n}", &n.to_string())})
        };
        let mut mapping = semantics();
        mapping["properties"]["url"] = path.into();
        let sandbox =
            Sandbox::pair(&plugin(&mapping), json!({"results": [item(1), item(2), item(3)]}));
        let report = sandbox.report(&format!("{PAIR} --fix"));
        assert_ne!(report.verdicts(), ["suspect"], "{name} {path} {usual} {odd}");
        fixed += usize::from(report.verdicts() == ["proved"]);
    }
    assert!(fixed > 0);
}

#[test]
fn a_count_of_none_stops_a_new_data_path_wherever_it_stands() {
    for (beside, is_fixed) in [
        (json!({"meta": {"paging": {"total": 0}}}), false),
        (json!({"hits": {"total": {"value": 0}}}), false),
        (json!({"response": {"numFound": 0}}), false),
        (json!({"meta": {"total": 2, "errorCount": 0}}), true),
        (json!({"meta": {"offset": 0}}), true),
    ] {
        let mut response = beside.clone();
        response["offers"] = notes(2);
        let report = Sandbox::pair(&plugin(&semantics()), response).check();
        assert_eq!(report.diagnostics()[0]["fix"].is_object(), is_fixed, "{beside}");
    }
}

/// Each value stands somewhere in the replies, as a key, in a host, in a path or in a title.
#[cfg(unix)]
#[test]
fn a_replay_gives_the_live_verdicts_whatever_is_in_the_environment() {
    let item = |n: &str| json!({"displayTitle": "Beekeeping", "web_url": format!("https://wiki.example.com/projects/HANDBOOK/{n}")});
    let server = scripted(json!({
        "search": reading(&[], json!({"results": [item("a1b2c3d4e5"), item("f6a7b8c9d0")]})),
        "list_drafts": reading(&[], json!({"results": [{"title": "Beekeeping"}]})),
    }));
    let names = select(vec![
        "JIRA_PROJECT_KEY",
        "DB_PASSWORD",
        "SECRET_TAVILY",
        "API_KEY_PROD",
        "GH_TOKEN",
        "SITE",
    ]);
    let values = "HANDBOOK results web_url displayTitle example wiki.example.com projects a1b2c3d4e5 \
        f6a7b8c9d0 Beekeeping search content https://wiki.example.com/projects";
    let variables = vec((names, select(values.split_whitespace().collect::<Vec<_>>())), 1..6);
    let entry = json!({"url": server.url("/mcp"), "token_command": "echo t0ken-of-the-hive"});
    let config =
        json!({"servers": [entry], "links": ["https://wiki.example.com/projects/HANDBOOK/*"]});
    for variables in drawn(vec(variables, 25)) {
        let sandbox = Sandbox::new().with_json("citecheck.json", &config);
        let live = crate::sandbox::Run::of(
            sandbox.command("--live --record saved --format json").envs(variables.clone()),
        );
        assert_eq!(live.report().verdicts(), ["proved", "dead"], "{variables:?}");
        assert_eq!(
            sandbox.report("--responses saved").verdicts(),
            ["proved", "dead"],
            "{variables:?}"
        );
    }
}

#[test]
fn a_file_without_the_mark_is_replaced_only_in_a_folder_of_recordings() {
    let server = scripted(json!({"search": reading(&[], results())}));
    let seeded = || Sandbox::new().with("data/search.json", "[]");
    let with_our_list = seeded()
        .with_json("data/tools+list.json", &json!({"citecheck": 2, "tools": [{"name": "search"}]}));
    for sandbox in [seeded(), with_our_list] {
        sandbox
            .run(&at(&server, "--record data"))
            .assert_refused("not a file that --record has written");
        assert_eq!(sandbox.text("data/search.json"), "[]");
    }
    let of_version_1 =
        seeded().with_json("data/tools+list.json", &json!({"tools": [{"name": "search"}]}));
    let configured = seeded().with_json("citecheck.json", &json!({"responses": "data"}));
    let of_an_error = Sandbox::new().with("data/search.json", "HTTP/1.1 500\n\nno");
    for sandbox in [of_version_1, configured, of_an_error] {
        sandbox.run(&at(&server, "--record data"));
        assert!(sandbox.text("data/search.json").contains("Note 2"));
    }
}

#[test]
fn init_gives_each_server_its_own_variables_and_its_own_entries() {
    let a = scripted(json!({"search": reading(&[], results()), "update_note": {}}));
    let b = scripted(
        json!({"find": reading(&[], results()), "update_note": reading(&[], json!([{"title": "A"}]))}),
    );
    let with_plugins = Sandbox::new()
        .with_json("a/plugin.json", &mcp_plugin())
        .with_json("b/plugin.json", &mcp_plugin());
    for (sandbox, paths) in [(Sandbox::new(), ["", ""]), (with_plugins, ["a", "b"])] {
        for (server, path) in [&a, &b].into_iter().zip(paths) {
            let run = sandbox.run(&format!(
                "{path} {}",
                at(server, &format!("--init -H Authorization:t0ken-of-{path}"))
            ));
            assert_eq!(run.status, 0, "{run:?}");
        }
        let config: Value = serde_json::from_str(&sandbox.text("citecheck.json")).unwrap();
        let variables =
            [0, 1].map(|index| text(&config["servers"][index]["headers"]["authorization"]));
        assert_eq!(variables, ["${AUTHORIZATION}", "${AUTHORIZATION_2}"]);
        if paths[0] == "a" {
            assert_eq!(
                config["uncited"],
                json!([{"function": "update_note", "plugin": "a/plugin.json"}])
            );
        }
    }
}

#[test]
fn a_server_is_never_judged_on_the_reply_of_another_at_its_host() {
    let server = crate::server::mcp(json!([{"name": "run_report"}]), |request, _, _| {
        let hits = if request.target == "/a" { results() } else { json!([{"title": "A"}]) };
        crate::server::answer(request, hits)
    });
    let servers = json!([{"url": server.url("/a")}, {"url": server.url("/b")}]);
    let config = json!({"servers": servers, "calls": [{"function": "run_report"}]});
    let report = Sandbox::new().with_json("citecheck.json", &config).report("--live");
    assert_eq!(report.verdicts(), ["proved", "dead"]);
}

#[cfg(unix)]
#[test]
fn a_variable_that_the_config_names_is_masked_in_what_a_server_prints() {
    let command = "sh -c \"echo ${SERVER_SECRET_2} ${HIVE} ${SITE_NAME_ENV} >&2\"";
    let sandbox =
        Sandbox::new().with_json("citecheck.json", &json!({"servers": [{"stdio": command}]}));
    let variables =
        [("SERVER_SECRET_2", "first-one"), ("HIVE", "second-one"), ("SITE_NAME_ENV", "staging")];
    crate::sandbox::Run::of(sandbox.command("--live").envs(variables))
        .assert_refused("| *** *** staging");
}

#[cfg(unix)]
#[test]
fn a_failed_token_command_is_quoted_only_under_verbose() {
    let entry = json!({"url": "http://127.0.0.1:0/mcp", "token_command": "sh -c \"echo a trace >&2; exit 1\""});
    let sandbox = Sandbox::new().with_json("citecheck.json", &json!({"servers": [entry]}));
    assert!(!sandbox.run("--live").stderr.contains("a trace"));
    sandbox.run("--live -v").assert_refused("a trace");
}

#[test]
fn the_json_report_masks_a_link_and_a_card() {
    let item = json!({"title": "A", "url": "https://me:hunter2@example.com/1?sig=abcdef123"});
    let card = crate::samples::card(&json!([{"type": "TextBlock", "text": "${url}"}]));
    let report =
        Sandbox::pair(&crate::samples::plugin_with_card(&card), json!({"results": [item]})).check();
    assert_eq!(report.each("url"), ["https://***@example.com/1?sig=***"]);
    assert_eq!(report.citations()[0]["card"]["body"][0]["text"], report.each("url")[0]);
}
