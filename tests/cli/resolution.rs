//! From a payload to citations, and the choice of function.

use serde_json::json;

use crate::samples::{
    call, function, mcp_plugin, notes, plugin, plugin_of, results, rpc, semantics, tool_result,
};
use crate::sandbox::Sandbox;

#[test]
fn every_example_gives_its_citations() {
    for (example, count) in [
        ("array", 2),
        ("single-object", 1),
        ("mcp-wrapper", 2),
        ("nested-content", 2),
        ("no-configuration", 2),
    ] {
        let report = Sandbox::example(example).check();
        report.assert_clean();
        assert_eq!(report.each("title"), ["Travel policy 2026", "Meal expenses"][..count]);
        assert_eq!(report.each("url")[0], "https://example.com/docs/travel");
    }
}

#[test]
fn the_first_usable_alias_wins_and_the_host_name_is_the_last_resort() {
    let items = json!([
        {"href": "https://a.example", "webUrl": "https://b.example", "name": "N", "title": 7},
        {"display_url": " ", "link": "https://c.example/page", "title": null},
        {"URL": "https://d.example", "title": "Wrong case"},
    ]);
    let report = Sandbox::pair(&mcp_plugin(), json!({"value": items, "entries": notes(1)})).check();
    assert_eq!(report.each("url"), ["https://b.example", "https://c.example/page", "null"]);
    assert_eq!(report.each("title"), ["7", "c.example", "Wrong case"]);
    assert_eq!(report.each("status"), ["clickable", "clickable", "skipped"]);
    report.assert_only("missing-url", "`URL`");
}

#[test]
fn no_alias_fills_a_gap_in_explicit_properties() {
    let semantics = json!({"data_path": "$.results", "properties": {"title": "$.title"}});
    let report = Sandbox::pair(&plugin(&semantics), results()).check();
    assert_eq!(report.each("status"), ["unlinked"; 2]);
    report.assert_only("missing-url", r#"`"url": "$.url"` gives 2 clickable citations"#);
}

#[test]
fn the_record_names_its_assumptions() {
    let semantics = json!({"data_path": "$.results[*]", "properties": {}});
    let report = Sandbox::pair(&plugin(&semantics), results()).check();
    let assumptions = &report.json["previews"][0]["assumptions"];
    assert_eq!(assumptions, &json!(["each-selected-node", "empty-properties-infer"]));
}

#[test]
fn a_better_data_path_is_found_and_proved() {
    for (response, proof) in [
        (json!({"hits": notes(3)}), "`$.hits` gives 3 clickable citations"),
        (json!({"data": {"my-list": notes(2)}}), "`$.data['my-list']` gives 2 clickable"),
        (notes(1), "`$` gives 1 clickable citation"),
    ] {
        Sandbox::pair(&plugin(&semantics()), response)
            .check()
            .assert_only("data-path-no-match", proof);
    }
}

#[test]
fn many_items_with_one_fault_make_one_finding() {
    let mut items = notes(20);
    (2..20).for_each(|index| items[index]["url"] = json!(null));
    let report = Sandbox::pair(&plugin(&semantics()), json!({"results": items})).check();
    report.assert_only("missing-url", "18 of 20 citations");
}

#[test]
fn the_function_is_chosen_by_flag_request_file_name_and_fit_in_that_order() {
    let hits = json!({"data_path": "$.hits"});
    let functions = ["byFlag", "byRequest", "byFile"].map(|name| function(name, &hits));
    let manifest = plugin_of(&[&functions[..], &[function("byFit", &semantics())]].concat());
    let (request, reply) = (call(1, "byRequest"), rpc(1, &tool_result(results())));
    let sandbox = Sandbox::pair(&manifest, &reply)
        .with("byFile.1.jsonl", format!("{request}\n{reply}\n"))
        .with_json("byFile.2.json", &reply);
    for (arguments, chosen) in [
        ("byFile.1.jsonl --function byFlag", "byFlag"),
        ("byFile.1.jsonl", "byRequest"),
        ("byFile.2.json", "byFile"),
        ("response.json", "byFit"),
    ] {
        let report = sandbox.report(&format!("ai-plugin.json {arguments}"));
        assert_eq!(report.json["previews"][0]["function"], chosen);
        assert_eq!(report.rules().contains(&"function-guessed"), chosen == "byFit");
    }
    sandbox.run("ai-plugin.json response.json --function byFot").assert_refused("`byFit`?");
}

#[test]
fn a_name_that_two_plugins_share_leaves_a_guess() {
    let sandbox = Sandbox::new()
        .with_json("a/ai-plugin.json", &plugin(&json!({"data_path": "$.hits"})))
        .with_json("b/ai-plugin.json", &plugin(&semantics()))
        .with_json("search.json", &results());
    let report = sandbox.report(". search.json");
    report.assert_only(
        "function-guessed",
        "not of the function of the same name in a/ai-plugin.json",
    );
    assert_eq!(report.json["previews"][0]["manifest"], "b/ai-plugin.json");
}

#[test]
fn a_property_beside_data_path_is_told_where_it_belongs() {
    let manifest = plugin(&json!({"data_path": "$.results", "url": "$.url"}));
    let report = Sandbox::pair(&manifest, results()).check();
    report.assert_only("invalid-response-semantics", "write `url` inside `properties`");
}

#[test]
fn a_misspelt_functions_is_one_finding_however_many_it_holds() {
    let manifest = plugin_of(&["search", "list"].map(|name| function(name, &semantics())));
    for slip in ["function", "Functions"] {
        let misspelt = manifest.to_string().replace("functions", slip);
        let sandbox = Sandbox::new().with("ai-plugin.json", misspelt);
        sandbox.report("").assert_only("misplaced-response-semantics", "mean `functions`?");
        sandbox.report("--fix").assert_clean();
        assert_eq!(sandbox.text("ai-plugin.json"), manifest.to_string());
    }
}

#[test]
fn a_placeholder_is_no_finding() {
    let semantics =
        json!({"data_path": "${{LIST}}", "properties": {"title": "[[key]]", "url": "$.url"}});
    let mut manifest = plugin(&semantics);
    manifest["namespace"] = "${{APP}}".into();
    let report = Sandbox::pair(&manifest, results()).check();
    report.assert_clean();
    assert!(report.json["not_checked"].to_string().contains("`data_path` of `search`"));
}
