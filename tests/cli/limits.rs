//! Each limit admits its last value, or names itself when it is passed.

use std::fs::File;

use serde_json::json;

use crate::projects::zip;
use crate::samples::{card, mcp_plugin, notes, plugin_with_card, tool_result};
use crate::sandbox::{PAIR, Sandbox};

const TOO_MANY_BYTES: u32 = (128 << 20) + 1;

#[test]
fn file_size() {
    let sandbox = Sandbox::pair(&mcp_plugin(), "");
    File::create(sandbox.path("response.json")).unwrap().set_len(TOO_MANY_BYTES.into()).unwrap();
    sandbox.run(PAIR).assert_refused("response.json: larger than the limit of 128 MiB");
}

#[test]
fn the_size_of_a_zip_entry() {
    const SIZE_IN_DIRECTORY_ENTRY: usize = 24;
    let mut bomb = zip([("manifest.json", "{}".to_owned())]);
    let entry = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + SIZE_IN_DIRECTORY_ENTRY..][..4].copy_from_slice(&TOO_MANY_BYTES.to_le_bytes());
    Sandbox::new().with("bomb.zip", bomb).run("bomb.zip").assert_refused("limit of 128 MiB");
}

#[test]
fn items() {
    let response = format!("[{}0]", "0,".repeat(1_000_000));
    Sandbox::pair(&mcp_plugin(), response).run(PAIR).assert_refused("limit of 1,000,000");
}

#[test]
fn nesting_also_inside_a_text_block() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(Sandbox::pair(&mcp_plugin(), nested(128)).run(PAIR).status, 1);
    for response in [nested(129), tool_result(nested(129)).to_string()] {
        Sandbox::pair(&mcp_plugin(), response).run(PAIR).assert_refused("limit of 128");
    }
}

#[test]
fn card_elements() {
    let body = json!([{"$data": "${tags}", "type": "TextBlock", "text": "${$data}"}]);
    let run = |tags| {
        let mut items = notes(1);
        items[0]["tags"] = json!(vec!["a"; tags]);
        Sandbox::pair(&plugin_with_card(&card(&body)), json!({"results": items})).run(PAIR)
    };
    assert_eq!(run(10_000).status, 0);
    run(10_001).assert_refused("limit of 10,000 elements");
}

#[test]
fn cards_past_the_budget_of_the_run_are_counted_and_the_citations_still_checked() {
    let body = json!([{"$data": "${rows}", "type": "TextBlock", "text": "${$root.text}"}]);
    let mut items = notes(4);
    for item in items.as_array_mut().unwrap() {
        (item["rows"], item["text"]) = (json!(vec![1; 500]), "a".repeat(100_000).into());
    }
    let run = Sandbox::pair(&plugin_with_card(&card(&body)), json!({"results": items})).run(PAIR);
    assert!(run.status == 0 && run.stdout.contains("4 of 4 citations clickable"), "{}", run.stderr);
    assert!(run.stdout.contains("1 card past the budget and not checked"));
}

#[test]
fn data_that_a_walk_comes_across_is_no_manifest_however_it_nests() {
    let deep =
        format!(r#"{{"transactions": 1, "actions": {}{}}}"#, "[".repeat(200), "]".repeat(200));
    let sandbox =
        Sandbox::new().with_json("ai-plugin.json", &mcp_plugin()).with("ledger.json", deep);
    sandbox.report(".").assert_clean();
}

#[test]
fn text_that_expressions_multiply() {
    let grown = (0..4)
        .fold("'a'".to_owned(), |text, _| format!("replace({text}, 'a', '{}')", "a".repeat(200)));
    let body = json!([{"type": "TextBlock", "text": format!("${{{grown}}}")}]);
    let sandbox = Sandbox::pair(&plugin_with_card(&card(&body)), json!({"results": notes(1)}));
    sandbox.run(PAIR).assert_refused("limit of 64 MiB");
}
