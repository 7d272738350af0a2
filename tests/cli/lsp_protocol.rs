//! The language server's life cycle, and messages that are not as they should be.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::lsp::{MANIFEST, edited, sound};
use crate::samples::{plugin, semantics};

#[test]
fn it_answers_between_initialize_and_shutdown_and_then_exits_with_0() {
    let mut editor = Editor::spawn(sound());
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(editor.initialise(json!({}))["positionEncoding"], "utf-16");
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.leave(), 0);
}

#[test]
fn a_client_that_leaves_in_the_middle_of_a_message_ends_it_with_1() {
    let mut editor = Editor::start(sound());
    editor.write("Content-Length: 100\r\n\r\n{");
    assert_eq!(editor.leave(), 1);
}

#[test]
fn a_malformed_message_is_refused_and_the_next_is_served() {
    let mut editor = Editor::start(sound());
    for (body, code) in [
        ("{not json", -32700),
        (&"[".repeat(10_000), -32700),
        ("[1, \"shutdown\"]", -32600),
        (r#"{"id": 99999999999, "method": "shutdown"}"#, -32600),
        (r#"{"id": "a", "method": "textDocument/hover", "params": 1}"#, -32602),
        (r#"{"id": "a", "method": "no/such"}"#, -32601),
    ] {
        editor.send(body);
        assert_eq!(editor.receive(|it| it.get("error").is_some())["error"]["code"], code, "{body}");
    }
    editor
        .write(b"\xff\r\n\r\nContent-Length: many\r\n\r\n{}Content-Length: 99999999999999\r\n\r\n");
    editor.notify("textDocument/didOpen", json!({"textDocument": null}));
    editor.set(MANIFEST, edited("$.results", "$.hits"));
    assert_eq!(editor.rules(MANIFEST), ["data-path-no-match"]);
}

#[test]
fn edits_and_findings_count_in_the_encoding_that_the_client_offers() {
    let manifest = plugin(&semantics()).to_string().replace("Finds notes", "🐝出é");
    let before = manifest.split("$.results").next().unwrap();
    for (encoding, column) in [
        ("utf-8", before.len()),
        ("utf-16", before.encode_utf16().count()),
        ("utf-32", before.chars().count()),
    ] {
        let mut editor = Editor::spawn(sound());
        let capabilities = json!({"general": {"positionEncodings": ["other", encoding]}});
        let agreed =
            editor.initialise(json!({"rootUri": editor.uri(""), "capabilities": capabilities}));
        assert_eq!(agreed["positionEncoding"], encoding);
        editor.set(MANIFEST, &manifest);
        let at = |character| json!({"line": 0, "character": character});
        let change = json!({"range": {"start": at(column), "end": at(column + 1)}, "text": "x"});
        let document = json!({"uri": editor.uri(MANIFEST), "version": 99});
        let parameters = json!({"textDocument": document, "contentChanges": [change]});
        editor.notify("textDocument/didChange", parameters);
        let published = editor.receive(|message| message["params"]["version"] == 99);
        assert_eq!(published["params"]["diagnostics"][0]["range"]["start"], at(column));
    }
}

#[test]
fn every_keystroke_of_a_manifest_is_answered() {
    let mut editor = Editor::start(sound());
    let whole = edited("$.title", "$['é\\u0041'][0].${a.b}");
    let start = whole.find("\"functions\"").unwrap();
    for (offset, _) in whole.char_indices().skip(start).filter(|(_, it)| !it.is_whitespace()) {
        for method in ["completion", "hover"] {
            let result = editor.at_cursor(method, MANIFEST, format!("{}‸", &whole[..offset]));
            assert!(result.is_null() || result.is_object());
        }
    }
}
