//! `--approve`, and the comparison with what it has kept.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::lsp::{MANIFEST, RECORDING, edited, recorded, sound};
use crate::samples::{card, notes, plugin, plugin_with_card, results, semantics};
use crate::sandbox::{Run, Sandbox, in_repository};
use crate::script::{at, calls, reading, scripted};

const FILE: &str = "citecheck.approved.json";

fn approved(sandbox: Sandbox) -> Sandbox {
    assert_eq!(sandbox.run("--approve").status, 0);
    sandbox
}

fn moved() -> String {
    results().to_string().replace(".com/", ".com/articles/")
}

#[test]
fn a_file_of_version_1_is_read_and_written_whole() {
    let stored =
        std::fs::read_to_string(in_repository("fixtures/released/approved-1.json")).unwrap();
    let sandbox = sound().with(FILE, &stored);
    assert_eq!(sandbox.report("").json["summary"]["calls_compared"], 1);
    let sandbox = approved(sandbox.with(RECORDING, moved()));
    let differing: Vec<_> = stored
        .lines()
        .zip(sandbox.text(FILE).lines())
        .filter(|(old, new)| old != new)
        .map(|(_, new)| new.trim().to_owned())
        .collect();
    assert_eq!(differing, [1, 2].map(|n| format!(r#""link": "https://example.com/articles/{n}""#)));
}

#[test]
fn a_file_that_cannot_be_read_is_refused_and_stays_whole() {
    let good = approved(sound()).text(FILE);
    for (content, cause) in [
        (good.replace("\"version\": 1", "\"version\": 2"), "a later citecheck"),
        (good[..good.len() / 2].to_owned(), "damaged"),
        (good.replace("\"link\"", "\"lnk\""), "unknown field `lnk`"),
        (
            good.replace("  \"calls", "<<<<<<< HEAD\n=======\n>>>>>>> main\n  \"calls"),
            "merge conflict",
        ),
        ("[]".to_owned(), "not a file that --approve has written"),
    ] {
        let sandbox = sound().with(FILE, &content);
        sandbox.run("").assert_refused(cause);
        sandbox.run("--approve").assert_refused(cause);
        assert_eq!(sandbox.text(FILE), content);
    }
}

#[test]
fn changes_that_are_alike_are_one_finding_in_every_format() {
    let sandbox = approved(sound()).with(RECORDING, moved());
    let report = sandbox.report("--html page.html");
    report
        .assert_only("link-changed", "on 2 of 2 citations of `search`, `/…` became `/articles/…`");
    assert_eq!(report.verdicts(), ["proved"]);
    let change = json!({"citation": "Note 1", "before": "https://example.com/1", "after": "https://example.com/articles/1"});
    assert_eq!(report.diagnostics()[0]["changes"][0], change);
    assert!(sandbox.text("page.html").contains("<del>https://example.com/1</del>"));
}

#[test]
fn the_job_summary_has_the_gate_and_the_changes_and_keeps_text_as_text() {
    let mut hostile = results();
    hostile["results"][0]["title"] = "```\n# <img src=x> @team [a](https://example.org)".into();
    let sandbox = approved(sound()).with_json(RECORDING, &hostile).with("summary.md", "earlier\n");
    Run::of(
        sandbox.command("--format github -D unproved").env("GITHUB_STEP_SUMMARY", "summary.md"),
    );
    insta::assert_snapshot!("job-summary", sandbox.text("summary.md"), "");
    Run::of(sandbox.command("--format json").env("GITHUB_STEP_SUMMARY", "other.md"));
    assert!(!sandbox.path("other.md").exists());
}

#[test]
fn the_editor_shows_a_change_in_the_manifest_and_in_the_card() {
    let response =
        json!({"results": [{"title": "Bees", "by": "Ann", "url": "https://example.com/1"}]});
    let mut editor = Editor::start(approved(recorded(&plugin(&semantics()), &response)));
    editor.set(MANIFEST, edited("$.title", "$.by"));
    assert_eq!(editor.rules(MANIFEST), ["citation-changed"]);

    let text = |binding| card(&json!([{"type": "TextBlock", "text": binding}]));
    let sandbox = recorded(&plugin_with_card(&json!({"file": "card.json"})), &response);
    let mut editor = Editor::start(approved(sandbox.with_json("card.json", &text("${by}"))));
    editor.set("card.json", text("${title}"));
    assert_eq!(editor.rules("card.json"), ["citation-changed"]);
}

fn paged(cursor: Value, second: Value) -> Value {
    let first = json!({"results": notes(2), "nextCursor": cursor});
    let tool = json!({"annotations": {"readOnlyHint": true}, "takes": ["cursor"], "returns": first, "pages": {"b": second, "c": second}});
    json!({"list_notes": tool})
}

#[test]
fn a_second_page_goes_by_its_first_call_although_the_cursor_changes() {
    let page = |link| json!({"results": [{"title": "Tides", "url": link}]});
    let sandbox = Sandbox::new();
    sandbox.run(&at(&scripted(paged("b".into(), page("https://example.com/3"))), "--approve"));
    let report =
        sandbox.report(&at(&scripted(paged("c".into(), page("https://example.com/4"))), ""));
    report.assert_only("link-changed", "the second page of `list_notes`");
    assert_eq!(report.json["previews"][1]["arguments"], json!({"cursor": "c"}));
}

#[test]
fn only_a_cursor_of_the_inputs_type_leads_to_a_second_page() {
    for cursor in
        [json!(true), json!(null), json!(""), json!(2), json!("https://example.com/?page=2")]
    {
        let server = scripted(paged(cursor, results()));
        Sandbox::new().run(&at(&server, ""));
        assert_eq!(calls(&server).len(), 1);
    }
    let server = scripted(paged("b".into(), results()));
    Sandbox::new().run(&at(&server, "--call list_notes"));
    assert_eq!(calls(&server).len(), 1);
}

#[test]
fn calls_that_give_other_records_each_time_are_left_out_and_named() {
    let note = json!({"id": "n1", "title": "Bees", "url": "https://example.com/1"});
    let server = scripted(json!({
        "list_notes": reading(&[], json!({"results": [note]})),
        "get_note": reading(&["note_id"], note.clone()),
        "create_note": {"returns": note},
    }));
    let sandbox = Sandbox::new()
        .with_json("citecheck.json", &json!({"calls": [{"function": "create_note"}]}));
    let said = sandbox.run(&at(&server, "--approve")).stderr;
    assert!(
        said.contains("`create_note`: left out") && said.contains("`get_note`: left out"),
        "{said}"
    );
    assert_eq!(sandbox.text(FILE).matches("\"function\"").count(), 1);
}

#[test]
fn redacted_members_and_secrets_are_not_stored_and_are_no_change() {
    let with = |name: &str| json!({"results": [{"title": format!("By {name}"), "owner": name, "url": format!("https://example.com/1?sig=signature-of-{name}")}]});
    let config =
        json!({"responses": "responses", "redact": ["owner"], "rules": {"non-public-url": "off"}});
    let sandbox = approved(
        sound().with_json("citecheck.json", &config).with_json(RECORDING, &with("Annabel")),
    );
    assert!(!sandbox.text(FILE).contains("Annabel"));
    sandbox.with_json(RECORDING, &with("Bernard")).report("").assert_clean();
}
