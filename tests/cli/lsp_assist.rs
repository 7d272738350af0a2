//! The language server's completion and hover.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::lsp::{MANIFEST, edited, recorded, sound};
use crate::samples::{card, plugin, plugin_with_card, semantics, tool_result};
use crate::sandbox::{Sandbox, elements, text};

fn rich() -> Value {
    json!({"count": 1, "results": [{
        "id": 7,
        "title": "![a](https://example.com/a.png) `<b>`",
        "links": {"html_url": "https://example.com/a?token=opensesame"},
        "password": 98765,
        "api_key": "hunter22",
        "echo": "it is hunter22",
        "say \"hi\"": "hi",
        "tags": [{"label": "travel"}],
    }]})
}

fn labels(list: &Value) -> Vec<&str> {
    elements(&list["items"]).iter().map(|item| text(&item["label"])).collect()
}

fn item<'l>(list: &'l Value, label: &str) -> &'l Value {
    let found = elements(&list["items"]).iter().find(|item| item["label"] == label);
    found.unwrap_or_else(|| panic!("no `{label}` in {:?}", labels(list)))
}

fn hover(editor: &mut Editor, name: &str, marked: impl ToString) -> String {
    text(&editor.at_cursor("hover", name, marked)["contents"]["value"]).to_owned()
}

#[test]
fn paths_are_completed_from_the_recording_with_the_likeliest_first() {
    let mut editor = Editor::start(recorded(&plugin(&semantics()), &tool_result(rich())));
    let list = editor.at_cursor("completion", MANIFEST, edited("$.results", "$.‸"));
    assert_eq!(labels(&list)[0], "$.results");
    assert_eq!(list["items"][0]["detail"], "a list of 1 item");

    let list = editor.at_cursor("completion", MANIFEST, edited("$.url", "$.l‸ink"));
    assert_eq!(labels(&list)[0], "$.links.html_url");
    assert_eq!(item(&list, "$.id")["detail"], "7");
    let edit = item(&list, "$['say \"hi\"']")["textEdit"].clone();
    assert_eq!(editor.apply(MANIFEST, &[edit]), edited("$.url", r#"$['say \"hi\"']"#));

    let list = editor.at_cursor("completion", MANIFEST, edited("$.url", "$.links.‸"));
    assert_eq!(labels(&list), ["$.links.html_url"]);
    assert_eq!(editor.at_cursor("completion", MANIFEST, edited("Finds", "$.‸")), Value::Null);
}

#[test]
fn a_half_typed_manifest_is_completed_although_it_never_parsed() {
    let half_typed = edited("$.url\"", "$.‸");
    let cut_short = format!("{}‸", half_typed.split('‸').next().unwrap());
    for marked in [half_typed, cut_short] {
        let mut editor = Editor::start(sound().with(MANIFEST, marked.replace('‸', "")));
        assert_eq!(labels(&editor.at_cursor("completion", MANIFEST, marked)), ["$.url", "$.title"]);
        assert_eq!(editor.rules(MANIFEST), ["invalid-json"]);
    }
}

#[test]
fn without_a_recording_the_schema_serves() {
    let record = json!({"properties": {"permalink": {"type": "string"}}});
    let schema = json!({"properties": {"results": {"type": "array", "items": record}}});
    let responses = json!({"200": {"content": {"application/json": {"schema": schema}}}});
    let operation = json!({"operationId": "search", "responses": responses});
    let openapi = json!({"openapi": "3.1.0", "paths": {"/search": {"get": operation}}});
    let mut manifest = plugin(&json!({"data_path": "$.results", "properties": {"url": "‸"}}));
    manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let mut editor = Editor::start(Sandbox::new().with_json("openapi.json", &openapi));
    let list = editor.at_cursor("completion", MANIFEST, manifest);
    assert!(text(&item(&list, "$.permalink")["detail"]).ends_with("(from the schema)"));
}

#[test]
fn a_card_is_completed_in_the_scope_of_its_element() {
    let manifest = plugin_with_card(&json!({"file": "card.json"}));
    let mut editor = Editor::start(recorded(&manifest, &rich()));
    let mut complete =
        |element| editor.at_cursor("completion", "card.json", card(&json!([element])));
    let list = complete(json!({"text": "By ${toUpper(links.‸)}"}));
    assert_eq!(labels(&list), ["links.html_url"]);
    assert_eq!(labels(&complete(json!({"text": "${‸", "$data": "${tags}"}))), ["label"]);
    let list = complete(json!({"text": "${$root.‸}", "$data": "${tags}"}));
    assert_eq!(item(&list, "$root.id")["detail"], "7");
    assert_eq!(complete(json!({"text": "${id} ‸"})), Value::Null);

    let inline = plugin_with_card(&card(&json!([{"text": "No. ${i‸}!"}]))).to_string();
    let list = editor.at_cursor("completion", MANIFEST, &inline);
    let edit = item(&list, "id")["textEdit"].clone();
    assert_eq!(editor.apply(MANIFEST, &[edit]), inline.replace('‸', "d"));
}

#[test]
fn a_hover_shows_what_a_path_selects_and_how_a_function_fares() {
    let mut editor = Editor::start(sound());
    let shown = [("$.results", "$.res‸ults"), ("$.title", "$.ti‸tle"), ("search", "sea‸rch")]
        .map(|(from, to)| hover(&mut editor, MANIFEST, edited(from, to)).replace('\\', "/"));
    insta::assert_snapshot!(shown.join("\n\n"));
}

#[test]
fn a_hover_in_a_card_finds_names_as_the_engine_does() {
    let mut editor =
        Editor::start(recorded(&plugin_with_card(&json!({"file": "card.json"})), &rich()));
    for (binding, words) in [
        ("${Tit‸le}", "on 1 of 1"),
        ("${$root.ID‸}", "on 1 of 1"),
        ("${noth‸ing}", "on 0 of 1"),
        ("${exi‸sts(id)}", "null"),
        ("${select(tags, t, t.la‸bel)}", "null"),
    ] {
        let shown = hover(&mut editor, "card.json", card(&json!([{"text": binding}])));
        assert!(shown.contains(words), "{binding}: {shown}");
    }
}

#[test]
fn values_stay_text_and_secrets_stay_hidden() {
    let mut editor = Editor::start(recorded(&plugin(&semantics()), &rich()));
    let title = hover(&mut editor, MANIFEST, edited("$.title", "$.ti‸tle"));
    assert!(title.ends_with("- `` ![a](https://example.com/a.png) `<b>` ``"), "{title}");

    let mut shown = editor.at_cursor("completion", MANIFEST, edited("$.url", "$.‸")).to_string();
    for path in ["$.password‸", "$.echo‸", "$.links.html_url‸", "$‸"] {
        shown += &hover(&mut editor, MANIFEST, edited("$.url", path));
    }
    let mapped = edited("$.title", "$.api_key").replace("$.url", "$.links.html_url");
    shown += &hover(&mut editor, MANIFEST, mapped.replace("search", "‸search"));
    assert!(shown.contains("it is ***") && shown.contains("1. `***`"), "{shown}");
    for secret in ["opensesame", "98765", "hunter22"] {
        assert!(!shown.contains(secret), "{secret} in {shown}");
    }
}
