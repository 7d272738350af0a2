//! What the HTML page shows, in a file and in an editor.

use std::fs;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::lsp::{MANIFEST, RECORDING, edited, sound};
use crate::samples::{card, function, notes, plugin, plugin_of, plugin_with_card, semantics};
use crate::sandbox::{PAIR, Sandbox, text};

fn page_of(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.run(&format!("{arguments} --html page.html"));
    sandbox.text("page.html").split("</style>").nth(1).unwrap().to_owned()
}

#[test]
fn text_is_shown_as_it_was_sent() {
    let title = "::before \u{200f}نحل ##[error] \u{202e}";
    let page = page_of(
        &Sandbox::discovered(json!([{"title": title, "url": "https://example.com/1"}])),
        PAIR,
    );
    assert!(page.contains("::before \u{200f}نحل ##[error] \\u{202e}"), "{page}");
}

#[test]
fn a_link_that_the_page_leaves_out_does_not_look_dead() {
    let mut template = card(&json!([{"type": "TextBlock", "text": "${title}"}]));
    template["actions"] = ["mailto:a@example.com", "/relative"]
        .map(|url| json!({"type": "Action.OpenUrl", "title": "A", "url": url}))
        .into();
    let signed =
        json!({"results": [{"title": "Bees", "url": "https://example.com/1?sig=c2lnbmF0dXJl"}]});
    let page = page_of(&Sandbox::pair(&plugin_with_card(&template), signed), PAIR);
    assert!(page.contains(r#"class="signed""#) && !page.contains("c2lnbmF0dXJl"));
    assert_eq!(
        [r#"class="action""#, r#"class="action dead""#].map(|it| page.matches(it).count()),
        [1, 1]
    );
}

#[test]
fn a_dead_citation_is_drawn_wherever_it_stands() {
    let mut items = notes(130);
    items[124]["url"] = Value::Null;
    let page = page_of(&Sandbox::pair(&plugin(&semantics()), json!({"results": items})), PAIR);
    assert!(
        page.contains(r#"class="flyout dead" id="citation-0-1-125""#)
            && page.contains("and 30 more")
    );
}

#[test]
fn the_page_says_why_there_is_no_card_and_gives_each_function_its_line() {
    let unlinked = json!({"data_path": "$", "properties": {"title": "$.title"}});
    let sandbox = Sandbox::new().with_json(
        MANIFEST,
        &plugin_of(&[function("getA", &unlinked), function("getB", &unlinked)]),
    );
    let page = page_of(&sandbox, "--sample");
    assert!(
        page.contains("There is no sample") && page.contains("<code>getB</code> maps no"),
        "{page}"
    );
    assert!(page.find("To fix first") < page.find("Verdicts"));

    let inferred = json!({"data_path": "$", "static_template": card(&json!([{"type": "TextBlock", "text": "${title}"}]))});
    assert!(
        page_of(&Sandbox::pair(&plugin(&inferred), json!([{"title": "Bees"}])), PAIR)
            .contains("Its card is not drawn")
    );
}

#[test]
fn a_sample_loads_no_invented_picture() {
    let mut manifest = plugin(
        &json!({"data_path": "$", "properties": {"url": "$.url", "thumbnail_url": "$.photo"}}),
    );
    manifest["runtimes"][0]["spec"] = json!({"url": "openapi.json"});
    let schema = json!({"properties": {"url": {"type": "string"}, "photo": {"type": "string"}}});
    let operation = json!({"operationId": "search", "responses": {"200": {"content": {"application/json": {"schema": schema}}}}});
    let sandbox = Sandbox::new().with_json(MANIFEST, &manifest).with_json(
        "openapi.json",
        &json!({"openapi": "3.0.3", "paths": {"/": {"get": operation}}}),
    );
    let page = page_of(&sandbox, "--sample");
    assert!(page.contains(r#"src="data:image/svg"#) && !page.contains(r#"src="http"#), "{page}");
}

fn preview(editor: &mut Editor, name: &str) -> String {
    let page = &editor
        .request("citecheck/preview", json!({"textDocument": {"uri": editor.uri(name)}}))["result"];
    assert_eq!(page["isOfAPlugin"], true);
    text(&page["html"]).to_owned()
}

fn two_plugins(card: &str) -> Editor {
    let mut other = plugin_with_card(&json!({"file": "card.json"}));
    other["functions"][0]["name"] = "browse".into();
    Editor::start(sound().with_json("other.json", &other).with("card.json", card))
}

#[test]
fn the_preview_keeps_its_plugins_last_good_page_under_a_syntax_error() {
    let good = card(&json!([{"type": "TextBlock", "text": "${title}"}])).to_string();
    let mut editor = two_plugins(&good);
    let before = preview(&mut editor, "card.json");
    for (file, repaired) in
        [("card.json", good.clone()), ("other.json", editor.sandbox.text("other.json"))]
    {
        editor.set(file, repaired.replacen('{', "{\"a", 1));
        let page = preview(&mut editor, "card.json");
        assert!(
            page.contains(&format!("\"alert\">{file}:"))
                && page.ends_with(before.split("<body>").nth(1).unwrap())
        );
        editor.set(file, repaired);
        assert_eq!(preview(&mut editor, "card.json"), before);
    }
}

#[test]
fn a_card_that_never_parsed_is_a_finding_of_its_own_plugin() {
    let mut editor = two_plugins("{");
    let page = preview(&mut editor, "card.json");
    assert!(page.contains("invalid-json") && page.contains("browse") && !page.contains("Note 1"));
    assert!(!preview(&mut editor, MANIFEST).contains("invalid-json"));
}

#[test]
fn a_mistake_in_the_config_leaves_the_rest_of_it_in_force() {
    let mut editor = Editor::start(
        sound()
            .with(MANIFEST, edited("$.url", "$.link"))
            .with("citecheck.json", r#"{"rulez": {}, "responses": "responses"}"#),
    );
    assert_eq!(editor.rules(RECORDING), ["missing-url"]);
    editor.set("citecheck.json", r#"{"responses": "responses"}"#);
    assert_eq!(editor.diagnostics("citecheck.json").len(), 0);
    for draft in
        [r#"{"respnses": "responses"}"#, r#"{"responses": "responses", "#, r#"{"responses": ""}"#]
    {
        editor.set("citecheck.json", draft);
        assert_eq!(editor.rules(RECORDING), ["missing-url"], "{draft}");
        assert_eq!(editor.diagnostics("citecheck.json").len(), 1, "{draft}");
    }
}

#[test]
fn the_editor_says_what_to_do_and_speaks_of_no_flag() {
    let mut editor = Editor::start(sound().with("citecheck.json", "{}"));
    let hover = editor.at_cursor("hover", MANIFEST, edited("search", "sea‸rch")).to_string();
    for words in [hover, preview(&mut editor, MANIFEST)] {
        assert!(words.contains("no config names that folder"), "{words}");
    }
    editor.set(MANIFEST, edited("$.results", "results"));
    let page = preview(&mut editor, MANIFEST);
    assert!(page.contains("1 with a quick fix") && !page.contains("--fix"));
}

#[test]
fn an_open_manifest_that_is_renamed_on_disk_is_checked_only_under_its_new_name() {
    let broken = edited("$.results", "results");
    let mut editor = Editor::start(sound().with(MANIFEST, &broken));
    editor.set(MANIFEST, &broken);
    assert_eq!(editor.rules(MANIFEST), ["invalid-jsonpath"]);
    fs::rename(editor.sandbox.path(MANIFEST), editor.sandbox.path("new.json")).unwrap();
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": editor.uri(MANIFEST), "type": 3}]}),
    );
    assert_eq!([MANIFEST, "new.json"].map(|name| editor.rules(name).len()), [0, 1]);
    editor.set(MANIFEST, &broken);
    assert_eq!(editor.rules(MANIFEST), ["invalid-jsonpath"]);
}

#[test]
fn a_plugin_that_is_not_used_is_marked_in_the_agent_too() {
    let mut editor =
        Editor::start(Sandbox::new().with_copy("fixtures/rules/plugin-not-used/bad", ""));
    assert_eq!(editor.rules("agent.json"), ["plugin-not-used"]);
}
