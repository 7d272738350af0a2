//! Advice names every cause that is visible, and works when it is followed.

use serde_json::{Value, json};

use crate::samples::{
    call, function, mcp_plugin, plugin, plugin_of, results, rpc, semantics, tool_result,
};
use crate::sandbox::{PAIR, Sandbox, elements, in_repository, text};

const PAGE: &str = "https://example.com/page";

#[test]
fn a_second_cause_is_named_with_the_first() {
    let unlinked = json!({"hits": [{"title": "A"}]});
    Sandbox::pair(&plugin(&semantics()), &unlinked)
        .check()
        .assert_only("data-path-no-match", "no usable link there either");
    Sandbox::discovered(&unlinked)
        .check()
        .assert_only("results-not-found", "no usable link there either");
    let linked = json!({"hits": [{"title": "A", "permalink": PAGE}]});
    Sandbox::discovered(&linked)
        .check()
        .assert_only("results-not-found", "with `permalink` as `url`");
    let structured = json!({"content": [], "structuredContent": linked});
    Sandbox::discovered(structured)
        .check()
        .assert_only("data-outside-text-block", "must change too: `$.hits`");
}

#[test]
fn the_block_for_a_discovered_tool_works_when_it_is_pasted() {
    for response in [
        json!({"hits": [{"name": "A", "permalink": PAGE}]}),
        json!({"items": [{"title": "A", "url": "https://api.example.com/v1/a/1", "html_url": PAGE}]}),
        json!({"name": "All", "link": "https://example.com/?page=2", "notes": results()["results"]}),
        json!([{"label": "A", "url": PAGE}, {"label": "B", "url": "https://example.com/b"}]),
    ] {
        let words = Sandbox::discovered(&response).check().words();
        assert!(words.contains("change the server"), "{words}");
        let block =
            words.split("`\"response_semantics\": ").nth(1).unwrap().split('`').next().unwrap();
        let mut pinned = mcp_plugin();
        pinned["functions"] = json!([function("search", &serde_json::from_str(block).unwrap())]);
        Sandbox::pair(&pinned, &response).check().assert_clean();
    }
}

#[test]
fn each_edit_that_the_verdict_cases_offer_makes_them_better() {
    let listed = std::fs::read(in_repository("fixtures/cases/verdicts/expected.json")).unwrap();
    let cases: Value = serde_json::from_slice(&listed).unwrap();
    let mut fixed = Vec::new();
    for case in elements(&cases).iter().filter(|case| case["exit"] != 2) {
        let sandbox =
            Sandbox::new().with_copy(&format!("fixtures/cases/verdicts/{}", text(&case["in"])), "");
        let arguments = elements(&case["args"]).iter().map(text).collect::<Vec<_>>().join(" ");
        let before = sandbox.report(&arguments);
        let after = sandbox.report(&format!("{arguments} --fix --unsafe-fixes"));
        if after.json["summary"]["fixed"] != 0 {
            assert!(after.rules().len() < before.rules().len(), "{}", case["name"]);
            fixed.push(format!(
                "{}: {:?} to {:?}",
                text(&case["name"]),
                before.verdicts(),
                after.verdicts()
            ));
        }
    }
    insta::assert_snapshot!(fixed.join("\n"));
}

#[test]
fn a_fixed_text_is_no_path_unless_the_items_have_a_member_of_that_name() {
    let check = |title: &str, item: Value| {
        let semantics = json!({"data_path": "$", "properties": {"title": title, "url": "$.url"}});
        Sandbox::pair(&plugin(&semantics), item).check()
    };
    check("Handbook", json!({"url": PAGE})).assert_only("invalid-jsonpath", "a fixed text");
    check("Title", json!({"Title": "A", "url": PAGE}))
        .assert_only("invalid-jsonpath", "`\"title\": \"$.Title\"`");
    check("Due date", json!({"Due date": "A", "url": PAGE}))
        .assert_only("invalid-jsonpath", "$['Due date']");
}

#[test]
fn a_key_that_is_repeated_in_a_file_is_one_finding_with_one_fix() {
    let functions = |key: &str| ["a", "b", "c"].map(|name| json!({"name": name, key: "Finds"}));
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &plugin_of(&functions("descripton")));
    sandbox.report("").assert_only("manifest-schema", "in 3 places");
    sandbox.report("--fix").assert_clean();
    assert_eq!(
        sandbox.text("ai-plugin.json"),
        format!("{:#}\n", plugin_of(&functions("description")))
    );
}

#[test]
fn a_task_counts_once_it_has_ended() {
    let task = |status: &str, key: &str, outcome: Value| json!({"taskId": "t", "ttlMs": 1, "status": status, key: outcome});
    let poll = json!({"jsonrpc": "2.0", "id": 2, "method": "tasks/get", "params": {"taskId": "t"}});
    let completed = task("completed", "result", tool_result(results()));
    let lines = [
        call(1, "find"),
        rpc(1, &task("working", "resultType", "task".into())),
        poll,
        rpc(2, &completed),
    ];
    let report = Sandbox::discovered(lines.map(|line| line.to_string()).join("\n")).check();
    assert_eq!(
        (text(&report.json["previews"][0]["function"]), report.verdicts()),
        ("find", vec!["proved"])
    );
    Sandbox::discovered(completed).report(PAIR).assert_clean();
    let failed = task("failed", "error", json!({"code": -32603, "message": "Out of ink"}));
    Sandbox::discovered(rpc(2, &failed)).check().assert_only("tool-error", "Out of ink");
    let working = task("working", "pollIntervalMs", 1.into());
    Sandbox::discovered(rpc(2, &working)).check().assert_only("not-a-tool-result", "a task");
}

#[test]
fn the_help_follows_the_mapping_and_names_a_link_that_is_only_incomplete() {
    let words = |data_path: &str, response: Value| {
        let mut mapping = semantics();
        mapping["data_path"] = data_path.into();
        Sandbox::pair(&plugin(&mapping), response).check().words()
    };
    let markdown = || tool_result("Bees\nand more");
    assert!(words("$", markdown()).contains("with the items at `$`. An answer in prose can stay"));
    assert!(words("$.results", markdown()).contains("JSON.stringify({results})"));
    for (key, is_named) in [("webUrl", true), ("folder", false), ("avatar_url", false)] {
        for data_path in ["$.results", "$.hits"] {
            let help = words(data_path, json!({"results": [{"title": "Bees", key: "/notes/1"}]}));
            assert_eq!(
                help.contains("looks like the link, but it is relative"),
                is_named,
                "{help}"
            );
        }
    }
}

#[test]
fn a_path_is_offered_for_a_property_only_if_it_finds_something() {
    let item =
        json!({"title": "Bees", "url": PAGE, "fields": {"System.State": "Open", "Area": "Hive"}});
    for (written, help) in [
        ("$.fields.System.State", "`\"subtitle\": \"$.fields['System.State']\"`"),
        ("$.System.State", "`\"subtitle\": \"$.fields['System.State']\"`"),
        ("$.fields.System.Area", "`\"subtitle\": \"$.fields.Area\"`"),
        ("$.title!", "none has anything at `$['title!']`"),
    ] {
        let mut mapping = semantics();
        mapping["properties"]["subtitle"] = written.into();
        let words = Sandbox::pair(&plugin(&mapping), json!({"results": [item]})).check().words();
        assert!(words.contains(help), "{words}");
    }
}
