//! The language server's findings and quick fixes.

use std::fs;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::samples::{card, plugin, plugin_with_card, results, semantics};
use crate::sandbox::{Sandbox, elements, text};

pub const MANIFEST: &str = "ai-plugin.json";
pub const RECORDING: &str = "responses/search.json";
const CONFIG: &str = "citecheck.json";
const NONE: [&str; 0] = [];

pub fn recorded(manifest: &Value, response: &Value) -> Sandbox {
    Sandbox::new()
        .with_json(MANIFEST, manifest)
        .with_json(RECORDING, response)
        .with_json(CONFIG, &json!({"responses": "responses"}))
}

pub fn sound() -> Sandbox {
    recorded(&plugin(&semantics()), &results())
}

/// The sound manifest, with one text replaced.
pub fn edited(from: &str, to: &str) -> String {
    format!("{:#}", plugin(&semantics())).replace(from, to)
}

#[test]
fn an_unsaved_mistake_is_underlined_fixed_and_forgotten_on_closing() {
    let mut editor = Editor::start(sound());
    editor.set(MANIFEST, edited("", ""));
    assert_eq!(editor.rules(MANIFEST), NONE);
    assert!(editor.published.contains_key(&editor.uri(MANIFEST)));

    let actions = editor.at_cursor("codeAction", MANIFEST, edited("$.results", "$.hi‸ts"));
    let found = editor.diagnostics(MANIFEST).remove(0);
    assert_eq!((text(&found["code"]), &found["severity"]), ("data-path-no-match", &json!(1)));
    assert!(editor.underlined(MANIFEST, &found["range"]).contains("hits"));
    assert_eq!(actions[0]["isPreferred"], true);
    let edits = elements(&actions[0]["edit"]["changes"][editor.uri(MANIFEST)]);
    assert_eq!(editor.apply(MANIFEST, edits), edited("", ""));
    assert_eq!(editor.rules(MANIFEST), NONE);

    editor.set(MANIFEST, edited("\"$.results\"", "\"$.res"));
    assert_eq!(editor.rules(MANIFEST), ["invalid-json"]);
    editor.close(MANIFEST);
    assert_eq!(editor.rules(MANIFEST), NONE);
}

#[test]
fn a_finding_in_a_recording_also_underlines_the_path_that_leads_to_it() {
    let mut editor = Editor::start(sound());
    editor.set(MANIFEST, edited("$.url", "$.link"));
    assert_eq!(editor.rules(RECORDING), ["missing-url"]);
    let found = editor.diagnostics(MANIFEST).remove(0);
    assert_eq!(editor.underlined(MANIFEST, &found["range"]), "\"$.link\"");
    assert_eq!(found["relatedInformation"][0]["location"]["uri"], editor.uri(RECORDING));
}

#[test]
fn a_suggestion_gives_its_reason_and_is_not_preferred() {
    let response = json!({"results": [{"title": "A", "whatever": "https://example.com/a"}]});
    let mut editor = Editor::start(recorded(&plugin(&semantics()), &response));
    let actions = editor.at_cursor("codeAction", MANIFEST, edited("$.url", "$.u‸rl"));
    assert_eq!(actions[0]["isPreferred"], false);
    let title = text(&actions[0]["title"]);
    assert!(title.contains("$.whatever") && title.contains("in doubt, because"), "{title}");
}

#[test]
fn an_edit_reaches_every_file_that_it_affects() {
    let template = card(&json!([{"type": "TextBlock", "text": "${note}"}]));
    let response = |key: &str| json!({"results": [{"title": "A", "url": "https://example.com/a", key: "text"}]});
    let manifest = plugin_with_card(&json!({"file": "card.json"}));
    let sandbox = recorded(&manifest, &response("note")).with_json("card.json", &template);
    let mut editor = Editor::start(sandbox);
    editor.set(RECORDING, response("other"));
    assert_eq!(editor.rules("card.json"), ["card-unbound-field"]);
    editor.set("card.json", template.to_string().replace("note", "other"));
    assert_eq!(editor.rules("card.json"), NONE);
    editor.set(RECORDING, "{\"results\": [");
    assert_eq!(editor.rules(RECORDING), ["invalid-json"]);
}

#[test]
fn an_unsaved_openapi_file_is_checked_with_its_manifest() {
    let sandbox = Sandbox::new().with_copy("fixtures/rules/unknown-function/bad", "");
    let good = Sandbox::new().with_copy("fixtures/rules/unknown-function/good", "");
    let mut editor = Editor::start(sandbox.with(MANIFEST, good.text(MANIFEST)));
    editor.set("openapi.yaml", good.text("openapi.yaml"));
    assert_eq!(editor.rules(MANIFEST), NONE);
    editor
        .set("openapi.yaml", good.text("openapi.yaml").replace("operationId: ", "operationId: x"));
    assert_eq!(editor.rules(MANIFEST), ["unknown-function"]);
}

#[test]
fn a_deleted_file_is_noticed_with_or_without_a_word_from_the_client() {
    let template = card(&json!([{"type": "TextBlock", "text": "${title}"}]));
    let manifest = plugin_with_card(&json!({"file": "card.json"}));
    let mut editor =
        Editor::start(recorded(&manifest, &results()).with_json("card.json", &template));
    assert_eq!(editor.rules(MANIFEST), NONE);
    fs::remove_file(editor.sandbox.path("card.json")).unwrap();
    let changes = json!({"changes": [{"uri": editor.uri("card.json"), "type": 3}]});
    editor.notify("workspace/didChangeWatchedFiles", changes);
    assert_eq!(editor.rules(MANIFEST), ["missing-file"]);

    fs::remove_file(editor.sandbox.path(MANIFEST)).unwrap();
    editor.receive(|message| message["params"]["diagnostics"] == json!([]));
    assert_eq!(editor.rules(MANIFEST), NONE);
}

#[test]
fn the_config_counts_as_it_is_typed_and_its_faults_are_underlined() {
    let mut editor = Editor::start(sound().with(MANIFEST, edited("$.results", "$.hits")));
    let config = |rule: &str| json!({"responses": "responses", "rules": {rule: "warning"}});
    editor.set(CONFIG, config("data-path-no-match"));
    assert_eq!(editor.diagnostics(MANIFEST)[0]["severity"], 2);
    editor.set(CONFIG, config("data-path"));
    let found = editor.diagnostics(CONFIG).remove(0);
    assert_eq!(editor.underlined(CONFIG, &found["range"]), "\"data-path\"");
    assert!(text(&found["message"]).starts_with("there is no rule"));
}

#[test]
fn a_recording_that_loses_its_function_stops_no_other_finding() {
    let mut editor = Editor::start(sound());
    editor.set(MANIFEST, edited("\"search\"", "\"find\"").replace("$.url", "url"));
    assert_eq!(editor.rules(MANIFEST), ["invalid-jsonpath"]);
    assert!(text(&editor.diagnostics(RECORDING)[0]["message"]).contains("which is not a function"));
}

#[test]
fn each_folder_and_each_nested_config_is_checked_by_itself() {
    let broken = edited("$.results", "results");
    let names = ["one/a.json", "one/own/a.json", "one/samples/a.json", "two/a.json"];
    let sandbox = names.iter().fold(Sandbox::new(), |sandbox, name| sandbox.with(name, &broken));
    let sandbox = sandbox
        .with_json("one/citecheck.json", &json!({"exclude": ["samples/**"]}))
        .with_json("one/own/citecheck.json", &json!({"rules": {"invalid-jsonpath": "note"}}))
        .with("one/samples/citecheck.json", "{}");
    let mut editor = Editor::spawn(sandbox);
    let [one, two] = ["one", "two"].map(|name| json!({"uri": editor.uri(name), "name": name}));
    editor.initialise(json!({"workspaceFolders": [one]}));
    let severities = |editor: &mut Editor| {
        let of = |name| editor.diagnostics(name).iter().map(|it| it["severity"].clone()).collect();
        Value::from(names.map::<_, Value>(of))
    };
    assert_eq!(severities(&mut editor), json!([[1], [3], [], []]));
    let event = json!({"event": {"added": [two], "removed": [one]}});
    editor.notify("workspace/didChangeWorkspaceFolders", event);
    assert_eq!(severities(&mut editor), json!([[], [], [], [1]]));
}

#[test]
fn among_several_plugins_an_edit_changes_its_own_findings_and_then_the_shared_ones() {
    let config = json!({"responses": "responses", "ignore": [{"rule": "missing-title"}]});
    let other = edited("\"search\"", "\"find\"").replace("$.url", "url");
    let mut editor = Editor::start(sound().with("other.json", other).with_json(CONFIG, &config));
    assert_eq!(editor.rules(CONFIG), ["unused-ignore"]);
    for (text, rules) in [
        (edited("$.url", "$.link"), &["missing-url"][..]),
        (edited("$.url\"", "$."), &["invalid-json"]),
        (edited("", ""), &[]),
        (edited("$.title", "$.absent"), &[]),
    ] {
        editor.set(MANIFEST, text);
        assert_eq!(editor.rules(MANIFEST), rules);
        assert_eq!(editor.rules(RECORDING).is_empty(), rules != ["missing-url"]);
        assert_eq!(editor.rules("other.json"), ["invalid-jsonpath"]);
    }
    let uri = editor.uri(CONFIG);
    while editor.published[&uri] != json!([]) {
        editor.receive(|message| message["params"]["uri"] == uri);
    }
}

#[test]
fn a_manifest_is_checked_without_any_folder() {
    let mut editor = Editor::spawn(sound());
    editor.initialise(json!({"rootUri": null}));
    editor.set(MANIFEST, edited("$.results", "$.hits"));
    assert_eq!(editor.rules(MANIFEST), ["data-path-no-match"]);
}

#[test]
fn a_folder_without_a_plugin_gets_nothing() {
    let sandbox = sound().with(MANIFEST, "{}").with(RECORDING, "{");
    let mut editor = Editor::start(sandbox);
    editor.set("package.json", "{\"name\": ");
    editor.set(RECORDING, "[");
    assert_eq!(editor.rules("package.json"), NONE);
    assert!(editor.published.is_empty());
}

#[test]
fn spaces_other_scripts_crlf_and_a_byte_order_mark_keep_their_places() {
    const NAME: &str = "my plugins/出張 é/плагин #1.json";
    let one_line = plugin(&semantics()).to_string().replace("Finds notes", "🐝出é");
    for manifest in [format!("\u{feff}{one_line}"), one_line.replace("],", "],\r\n")] {
        let mut editor = Editor::start(sound().with(MANIFEST, "{}").with(NAME, &manifest));
        let actions =
            editor.at_cursor("codeAction", NAME, manifest.replace("$.results", "$.h‸its"));
        let edits = elements(&actions[0]["edit"]["changes"][editor.uri(NAME)]);
        assert_eq!(editor.apply(NAME, edits), manifest);
        assert_eq!(editor.rules(NAME), NONE);
    }
}

#[test]
fn a_finding_shows_no_secret() {
    let response = json!({"results": [{"title": "A", "url": "/a?access_token=opensesame"}]});
    let mut editor = Editor::start(recorded(&plugin(&semantics()), &response));
    assert!(editor.rules(RECORDING).contains(&"invalid-url".to_owned()));
    assert!(!json!(editor.published).to_string().contains("opensesame"));
}

#[test]
fn the_preview_follows_the_buffer() {
    let mut editor = Editor::start(sound());
    let page = |editor: &mut Editor| {
        let parameters = json!({"textDocument": {"uri": editor.uri(MANIFEST)}});
        text(&editor.request("citecheck/preview", parameters)["result"]["html"]).to_owned()
    };
    assert!(page(&mut editor).contains("2 of 2 citations clickable"));
    editor.set(MANIFEST, edited("$.url", "$.link"));
    editor.receive(|message| message["method"] == "citecheck/checked");
    assert!(page(&mut editor).contains("0 of 2 citations clickable"));
}

#[test]
fn the_environment_of_the_config_and_a_recorded_tool_list_are_used() {
    let sandbox = sound()
        .with_json(CONFIG, &json!({"responses": "responses", "env": "dev"}))
        .with_json("responses/tools+list.json", &json!({"tools": [{"name": "search"}]}))
        .with("env/.env.dev", "LIST=results\nOTHER=hits");
    let mut editor = Editor::start(sandbox);
    editor.set(MANIFEST, edited("$.results", "$.${{LIST}}"));
    assert_eq!(editor.rules(MANIFEST), NONE);
    assert_eq!(editor.rules("responses/tools+list.json"), NONE);
    editor.set(MANIFEST, edited("$.results", "$.${{OTHER}}"));
    assert_eq!(editor.rules(MANIFEST), ["data-path-no-match"]);
}

#[test]
fn the_preview_shows_the_plugin_of_a_card_with_samples_and_failures() {
    let sandbox = Sandbox::new()
        .with_copy("fixtures/cases/toolkit/sample-from-an-example", "bees")
        .with_json("cards/ai-plugin.json", &plugin_with_card(&json!({"file": "card.json"})))
        .with_json("cards/card.json", &card(&json!([])))
        .with_json("package.json", &json!({}));
    let mut editor = Editor::start(sandbox);
    let preview = |editor: &mut Editor, name| {
        let page =
            editor.request("citecheck/preview", json!({"textDocument": {"uri": editor.uri(name)}}))
                ["result"]
                .clone();
        (text(&page["html"]).to_owned(), page["isOfAPlugin"] == true)
    };
    let (page, is_own) = preview(&mut editor, "cards/card.json");
    assert!(is_own && page.contains("card-blank") && !page.contains("Bee keeping"));
    assert!(preview(&mut editor, "bees/ai-plugin.json").0.contains("Bee keeping"));
    assert!(!preview(&mut editor, "package.json").1);

    let mut editor = Editor::start(sound().with_json(CONFIG, &json!({"rule": {}})));
    assert!(preview(&mut editor, MANIFEST).0.contains("did you mean <code>rules</code>"));
}

#[test]
fn the_flags_that_clients_add_are_accepted() {
    for flags in ["--stdio", "--stdio --clientProcessId=7", "--clientProcessId 7 --stdio"] {
        let run = Sandbox::new().run(&format!("--lsp {flags}"));
        assert_eq!((run.status, run.stderr.as_str()), (1, ""), "{flags}");
    }
}
