//! `--init`.

use serde_json::{Value, json};

use crate::samples::{mcp_plugin, results};
use crate::sandbox::{Run, Sandbox};
use crate::script::{at, calls, reading, scripted};

fn script() -> Value {
    let hit = json!({"results": [{"title": "Bees", "url": "https://example.com/notes/1"}]});
    json!({"search": reading(&["query"], hit), "list_labels": reading(&[], json!(["a"])), "create_note": {"returns": results()}})
}

#[test]
fn it_writes_a_config_for_the_gate_and_says_what_is_open() {
    let (server, sandbox) =
        (scripted(script()), Sandbox::new().with_json("app/plugin.json", &mcp_plugin()));
    let run =
        sandbox.run(&at(&server, "--query bees --init -H X-Key:s3cret-key -H X-Tenant:example"));
    let shown = run.stderr + &sandbox.text("citecheck.json");
    insta::assert_snapshot!(shown.replace(&server.url(""), "SERVER"));
    let gate =
        Run::of(sandbox.command("--live -D unproved --format json").env("X_KEY", "s3cret-key"))
            .report();
    assert_eq!(gate.verdicts(), ["proved", "unknown", "uncited"]);
    assert_eq!(server.requests().pop().unwrap().header("x-key"), Some("s3cret-key"));
}

#[test]
fn a_second_run_adds_only_what_is_new_and_keeps_the_layout() {
    let (server, sandbox) = (scripted(script()), Sandbox::new());
    let mine = "\u{feff}{\r\n\t\"uncited\": [\"list_*\"],\r\n\t\"links\": []\r\n}\r\n";
    let sandbox = sandbox.with("citecheck.json", mine);
    sandbox.run(&at(&server, "--query bees --init"));
    let first = sandbox.text("citecheck.json");
    assert!(first.starts_with("\u{feff}{\r\n\t\"uncited\": [\"list_*\", \"create_note\"],\r\n\t\"links\": [\r\n\t\t\"https"), "{first}");
    assert!(
        sandbox.run("--live --init").stderr.contains("already has everything that this run found")
    );
    assert_eq!(sandbox.text("citecheck.json"), first);
    sandbox.report("--live -D unproved -A nothing-to-cite").assert_clean();
}

#[test]
fn it_schedules_no_call_that_may_change_data() {
    let (server, sandbox) = (scripted(script()), Sandbox::new());
    sandbox.run(&at(&server, "--call create_note --init"));
    sandbox.run("--live");
    assert_eq!(calls(&server), ["create_note {}", "list_labels {}"]);
}

#[test]
fn it_adds_the_links_of_a_new_function_and_not_the_changed_links_of_a_known_one() {
    let linking =
        |host: &str| reading(&[], json!([{"title": "A", "url": format!("https://{host}/a/1")}]));
    let sandbox = Sandbox::new();
    sandbox.run(&at(&scripted(json!({"search": linking("example.com")})), "--init"));
    let later = scripted(
        json!({"search": linking("staging.example.com"), "news": linking("news.example.com")}),
    );
    assert_eq!(sandbox.report(&at(&later, "--init")).verdicts(), ["dead", "proved"]);
    let config = sandbox.text("citecheck.json");
    assert!(
        config.contains("https://news.example.com/a/*") && !config.contains("staging"),
        "{config}"
    );
}

#[test]
fn an_empty_config_gets_the_layout_of_a_new_one() {
    let (server, new, empty) =
        (scripted(script()), Sandbox::new(), Sandbox::new().with("citecheck.json", "{}\n"));
    for sandbox in [&new, &empty] {
        sandbox.run(&at(&server, "--query bees --init"));
    }
    assert_eq!(empty.text("citecheck.json"), new.text("citecheck.json"));
}

#[test]
fn the_next_command_has_the_config_of_the_run() {
    let sandbox = Sandbox::new().with("ci.json", "{}");
    let server = scripted(json!({"search": reading(&[], results())}));
    let next = sandbox.report(&at(&server, "--init --config ci.json")).json["next"].to_string();
    assert!(next.starts_with(r#"["--config","ci.json","--live""#), "{next}");
}

#[test]
fn it_accepts_an_action_that_is_likely_unless_its_name_also_reads() {
    let action = json!({"outputSchema": {"properties": {"url": {"type": "string"}}}});
    let server = scripted(json!({"create_note": action, "update_history": action}));
    let sandbox = Sandbox::new();
    sandbox.run(&at(&server, "--init"));
    assert_eq!(sandbox.report("--live -D unproved").gates(), ["accepted", "failed"]);
}

#[test]
fn what_the_second_release_wrote_still_loads() {
    let server = scripted(json!({"search": reading(&["query"], results()), "create_note": {}}));
    let sandbox = Sandbox::new().with_copy("fixtures/released/written-by-init", "");
    let config =
        sandbox.text("citecheck.json").replace("http://127.0.0.1:8000/mcp", &server.url("/mcp"));
    let sandbox = sandbox.with("citecheck.json", config);
    let run = crate::sandbox::Run::of(
        sandbox.command("--live -D unproved --format json").env("X_API_KEY", "k3y-0f-1t"),
    );
    assert_eq!((run.status, run.report().gates()), (0, vec!["passed"; 2]));
}

#[test]
fn a_host_that_the_config_names_is_not_doubted_under_init() {
    let hits = json!({"results": [{"title": "Bees", "url": "http://localhost:3000/kb/1"}]});
    let server = scripted(json!({"search": reading(&[], hits)}));
    let sandbox =
        Sandbox::new().with_json("citecheck.json", &json!({"links": ["http://localhost:3000/*"]}));
    sandbox.report(&at(&server, "--init")).assert_clean();
}
