//! What a reader in a hurry gets: the table, one finding for each cause, the next step, and advice that works.

use serde_json::{Map, Value, json};

use crate::samples::{function, mcp_plugin, plugin, plugin_of, results, semantics, tool_result};
use crate::sandbox::{PAIR, Run, Sandbox, elements, text};
use crate::script::{at, reading, scripted};

fn case(name: &str) -> Sandbox {
    Sandbox::new().with_copy(&format!("fixtures/cases/report/{name}"), "")
}

fn edit(sandbox: Sandbox, file: &str, old: &str, new: &str) -> Sandbox {
    let text = sandbox.text(file);
    assert!(text.contains(old), "{text}");
    sandbox.with(file, text.replace(old, new))
}

fn run_next(sandbox: &Sandbox, report: &Value) -> Run {
    Run::of(sandbox.command("").args(elements(&report["next"]).iter().map(text)))
}

#[test]
fn the_next_command_works_as_it_is_given() {
    let broken = Sandbox::example("broken");
    assert_eq!(run_next(&broken, &broken.check().json).report().verdicts(), ["proved"]);

    let server = scripted(json!({"search": {"needs": ["query"], "returns": results()}}));
    let sandbox = Sandbox::new();
    let first = sandbox.report(&at(&server, ""));
    let second = run_next(&sandbox, &first.json).report();
    let third = run_next(&sandbox, &second.json).report();
    assert_eq!(third.verdicts(), ["proved"]);
    assert_eq!(elements(&third.json["next"]).last().unwrap(), "--init");
    assert!(third.json["functions"][0]["milliseconds"].is_u64());
    assert_eq!(third.json["functions"][0]["fields"], json!(["title", "url"]));
}

#[test]
fn no_next_command_holds_a_secret_or_calls_an_action() {
    let server = scripted(json!({"search": reading(&["query"], results())}));
    let with_a_key = at(&server, "-H X-Key:k3y-0f-the-h1ve");
    assert_eq!(Sandbox::new().report(&with_a_key).json["next"], Value::Null);
    assert!(
        Sandbox::new().run(&with_a_key).stdout.ends_with("add `--query TEXT` to this command\n")
    );

    let server = scripted(
        json!({"search": reading(&[], results()), "delete_note": {"needs": ["id"]}, "reply_to_note": {}, "export_notes": {}}),
    );
    let shown = Sandbox::new().run(&at(&server, "")).stdout;
    assert!(!shown.contains("--call"), "{shown}");
}

#[test]
fn a_hundred_tools_with_a_hundred_errors_fit_on_a_screen() {
    let tool = |number: usize| {
        let mut tool = reading(&["query"], Value::Null);
        tool["fails"] = format!("棚 {number} {}", "は見つかりません ".repeat(12)).into();
        tool["needs"] = json!(["jql"]);
        tool["inputSchema"] = json!({"type": "object", "properties": {"jql": {"type": "string"}}});
        (format!("search_shelf_{number}"), tool)
    };
    let server = scripted((0..100).map(tool).collect::<Map<_, _>>().into());
    let shown = Sandbox::new().run(&at(&server, "")).stdout;
    assert!(shown.lines().count() <= 45 && shown.contains("100 unknown"), "{shown}");
    assert!(
        shown.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 120),
        "{shown}"
    );
}

#[test]
fn one_cause_is_counted_once_for_people_and_in_each_place_for_programs() {
    let sandbox = case("no-runtime-for-twelve");
    assert_eq!(sandbox.report(". --html page.html").json["summary"]["warnings"], 12);
    let page = sandbox.text("page.html");
    assert_eq!(page.matches("<article class=\"finding").count(), 1);
    assert!(
        page.contains("1 warning")
            && page.contains(r##"href="#function-11""##)
            && page.contains(r#"id="function-11""#)
    );
}

#[test]
fn causes_that_need_different_fixes_stay_apart() {
    let broken =
        |path| json!({"data_path": path, "properties": {"title": "$.title", "url": "$.url"}});
    let manifest = plugin_of(&[function("a", &broken("hits")), function("b", &broken("rows"))]);
    assert!(
        Sandbox::new().with_json("ai-plugin.json", &manifest).run(".").stdout.contains("2 errors")
    );
}

#[test]
fn exit_status_2_has_its_cause_in_the_json_report_too() {
    let sandbox = Sandbox::pair(&plugin(&semantics()), results());
    let run = sandbox.run("--format json ai-plugin.json missing.json");
    run.assert_refused("missing.json");
    assert!(text(&run.report().json["error"]).contains("missing.json"));

    let report = sandbox
        .with_json("r/search.json", &results())
        .with("r/other.json", "{}")
        .report(". --responses r");
    assert_eq!((report.status, report.verdicts()), (2, vec!["proved"]));
    assert!(text(&report.json["error"]).contains("other.json"));
}

#[test]
fn the_advice_for_cells_gives_links_and_titles() {
    let sandbox = case("rows-of-key-value-cells");
    let report = sandbox.report(&format!("{PAIR} --fix --unsafe-fixes"));
    assert_eq!(
        (report.rules(), report.each("title")),
        (vec![], vec!["Hive care", "Winter feeding"])
    );
    assert!(report.each("url")[0].ends_with("hive-care.aspx"));
}

#[test]
fn the_advice_in_words_clears_its_finding() {
    let steps = [
        ("dot-length", "ai-plugin.json", "tags.length", "count(tags)"),
        ("highlight-marks-in-the-title", "ai-plugin.json", "$.title", "$.content.title"),
        (
            "the-base-has-a-path",
            "response.json",
            r#""url": "/spaces"#,
            r#""url": "https://team.example.com/wiki/spaces"#,
        ),
    ];
    for (name, file, old, new) in steps {
        edit(case(name), file, old, new).check().assert_clean();
    }
    let sandbox =
        edit(case("a-link-one-level-down"), "ai-plugin.json", r#""$","#, r#""$.sheets","#);
    let sandbox =
        edit(sandbox, "ai-plugin.json", r#""$.title""#, r#""$.title", "url": "$.webUrl""#);
    assert_eq!(sandbox.report(".").verdicts(), ["likely"]);
}

#[test]
fn guesses_about_real_apis_stay_silent_without_their_evidence() {
    let help = |response: Value| {
        Sandbox::new().with_json("response.json", &response).report("response.json").words()
    };
    let avatars =
        help(json!([{"name": "Bees", "avatarUrls": {"48x48": "https://example.com/avatar?id=1"}}]));
    assert!(!avatars.contains("gives 1 clickable"), "{avatars}");
    let wrapped_user = help(
        json!({"ok": true, "user": {"name": "First user", "web_url": "https://example.com/u/1"}}),
    );
    assert!(wrapped_user.contains("gives 1 clickable"), "{wrapped_user}");
    let long_summary = help(
        json!({"hits": [{"summary": "It leaks. It has leaked for a week.", "html_url": "https://example.com/1"}]}),
    );
    assert!(!long_summary.contains(r#""title": "$.summary""#), "{long_summary}");
    let no_base =
        help(json!([{"title": "Bees", "url": "/1", "database": "https://example.com/db"}]));
    assert!(no_base.contains("the whole address"), "{no_base}");
}

#[test]
fn records_as_json_in_a_string_are_named_as_such() {
    let records =
        json!({"Value": [{"name": "Hive care", "url": "https://example.com/1"}], "Count": 1});
    let response = json!({"@odata.context": "https://example.com/$metadata#searchqueryResponse", "response": records.to_string()});
    assert_eq!(Sandbox::discovered(response).check().rules(), ["double-encoded"]);
}

#[test]
fn focus_leaves_out_the_other_functions() {
    let broken = function("other", &json!({"data_path": "$.results["}));
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &plugin_of(&[function("search", &semantics()), broken]))
        .with_json("search.json", &results());
    assert_eq!(sandbox.report("ai-plugin.json search.json").verdicts(), ["proved", "dead"]);
    for flags in ["--focus", "--focus --function search"] {
        let focused = sandbox.report(&format!("ai-plugin.json search.json {flags}"));
        assert_eq!(focused.verdicts(), ["proved"]);
        assert_eq!(focused.json["diagnostics"], json!([]));
    }
    sandbox.run("ai-plugin.json --focus").assert_refused("--focus needs a response");
}

#[test]
fn one_long_line_of_standard_input_is_shown_as_its_record() {
    let items = json!({"results": [{"title": "A", "text": "word ".repeat(30)}]});
    let run = Sandbox::new().pipe(tool_result(items).to_string(), "-");
    assert!(run.stdout.contains(r#"|   "title": "A","#), "{}", run.stdout);
}

#[test]
fn a_server_that_is_down_is_the_only_cause_that_the_gate_gives() {
    let socket = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let config =
        json!({"servers": [{"url": format!("http://{}/mcp", socket.local_addr().unwrap())}]});
    drop(socket);
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &mcp_plugin())
        .with_json("citecheck.json", &config);
    sandbox.run("--live --focus").assert_refused("cannot connect");
    let run = sandbox.run("--live -D unproved");
    assert_eq!(run.status, 2);
    assert!(
        run.stderr.contains("`start` command") && !run.stdout.contains("[unproved]"),
        "{}",
        run.stdout
    );
}
