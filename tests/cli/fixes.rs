//! `--fix` and `--diff`.

use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::samples::{function, notes, plugin, plugin_of, results, semantics, utf16};
use crate::sandbox::{Report, Sandbox};

const FIX: &str = "ai-plugin.json response.json --fix";

/// Each fault hides the next.
fn layered() -> Sandbox {
    let semantics = json!({"dataPath": "hits", "properties": {"Title": "$.results[0].title"}});
    let mut manifest = plugin_of(&[json!({"name": "search"})]);
    manifest["response_semantics"] = semantics;
    Sandbox::pair(&manifest, results())
}

fn manifest_in(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.text("ai-plugin.json")).unwrap()
}

#[test]
fn fixes_settle_in_one_run() {
    let sandbox = layered();
    insta::assert_snapshot!(sandbox.run(FIX).stdout);
    assert_eq!(sandbox.text("ai-plugin.json"), format!("{:#}\n", plugin(&semantics())));
    assert_eq!(sandbox.text("response.json"), results().to_string());
}

#[test]
fn diff_writes_nothing() {
    let sandbox = layered();
    let before = sandbox.text("ai-plugin.json");
    insta::assert_snapshot!(sandbox.run("ai-plugin.json response.json --diff").stdout);
    assert_eq!(sandbox.text("ai-plugin.json"), before);
}

#[test]
fn a_doubtful_mapping_is_not_written() {
    let item = |members: Value| json!({"results": [members]});
    for (response, words) in [
        (json!({"new": notes(2), "old": notes(2)}), "; or `$.old` gives 2"),
        (
            item(json!({"title": "A", "page": "https://a.example", "site": "https://b.example"})),
            "you must choose: `$.page` (`https://a.example`) or `$.site`",
        ),
        (
            item(json!({"title": "A", "photo": "https://example.com/a.png"})),
            "not look like its own page",
        ),
        (
            item(json!({"title": "A", "self": "https://api.example.com/v1/a"})),
            "not look like its own page",
        ),
    ] {
        let sandbox = Sandbox::pair(&plugin(&semantics()), response);
        let report = sandbox.report(FIX);
        assert!(report.status == 1 && report.words().contains(words), "{}", report.words());
        assert_eq!(manifest_in(&sandbox), plugin(&semantics()));
    }
}

/// The report of `--fix`, and the `response_semantics` that it leaves.
fn fixed(semantics: &Value, response: &Value) -> (Report, Value) {
    let sandbox = Sandbox::pair(&plugin(semantics), response);
    let report = sandbox.report(FIX);
    (report, manifest_in(&sandbox)["functions"][0]["capabilities"]["response_semantics"].take())
}

const PAGE: &str = "https://example.com/page";

#[test]
fn only_the_link_of_the_item_itself_is_written() {
    for (item, url) in [
        (json!({"title": "A", "ticketUrl": PAGE}), "$.url"),
        (json!({"title": "A", "_links": {"webui": PAGE}}), "$._links.webui"),
        (json!({"title": "A", "deleteUrl": PAGE, "uri": PAGE}), "$.uri"),
        (json!({"title": "A", "webhook_url": PAGE}), "$.url"),
        (json!({"title": "A", "project": {"web_url": PAGE}}), "$.url"),
        (json!({"title": "A", "links": [{"rel": "edit", "href": PAGE}]}), "$.url"),
        (json!({"message": "Not Found", "documentation_url": PAGE}), "$.url"),
    ] {
        let (_, written) = fixed(&semantics(), &json!({"results": [item]}));
        assert_eq!(written["properties"]["url"], url, "{item}");
    }
}

#[test]
fn a_link_that_works_gives_way_only_to_a_known_name() {
    for (name, url) in [("html_url", "$.html_url"), ("homepage", "$.url")] {
        let items = json!([
            {"title": "A", "url": PAGE, name: "https://example.com/a"},
            {"title": "B", "url": null, name: "https://example.com/b"},
        ]);
        assert_eq!(fixed(&semantics(), &json!({"results": items})).1["properties"]["url"], url);
    }
}

#[test]
fn a_new_data_path_selects_the_records_that_were_meant() {
    let mixed = json!([{"title": "A", "url": PAGE, "kind": "note"}, {"title": "B", "url": PAGE}]);
    let ticket = json!({"title": "Ticket", "attachments": notes(2)});
    let no_match: &[&str] = &["data-path-no-match"];
    for (data_path, response, written, rules) in [
        ("$.hit[?@.kind]", json!({"hits": mixed}), "$.hits[?@.kind]", &[][..]),
        ("$.hits[?@.rank]", json!({"hits": mixed}), "$.hits[?@.rank]", no_match),
        ("$.hits", json!({"total": 0, "related": notes(2)}), "$.hits", no_match),
        ("$.hits", json!({"pages": {"12": notes(1)[0]}}), "$.pages.*", &[]),
        ("$", json!({"title": "Search", "hits": notes(2)}), "$.hits", &[]),
        ("$", json!({"title": "Album", "tracks": notes(2)}), "$", &["data-path-not-items"]),
        ("$", ticket.clone(), "$", &["missing-url"]),
        ("$.hits", json!({"hits": [ticket, ticket]}), "$.hits", &["missing-url"]),
    ] {
        let mut semantics = semantics();
        semantics["data_path"] = data_path.into();
        let (report, semantics) = fixed(&semantics, &response);
        assert_eq!(semantics["data_path"], written, "{response}");
        assert_eq!(report.rules(), rules, "{response}");
    }
}

#[test]
fn a_fix_may_worsen_no_response_and_rests_on_no_guess() {
    let hits = json!({"hits": notes(3)});
    let sandbox = Sandbox::pair(&plugin(&semantics()), &hits).with_json("other.json", &results());
    assert_eq!(sandbox.report(&format!("{FIX} other.json")).json["summary"]["fixed"], 0);
    let two = plugin_of(&["one", "two"].map(|name| function(name, &semantics())));
    let sandbox = Sandbox::pair(&two, &hits);
    assert_eq!(sandbox.report(FIX).json["summary"]["fixed"], 0);
    assert_eq!(sandbox.report(&format!("{FIX} --function two")).json["summary"]["fixed"], 1);
}

#[test]
fn a_zip_is_never_edited() {
    let broken = plugin(&json!({"data_path": "results"})).to_string();
    let zipped = crate::projects::zip([("ai-plugin.json", broken)]);
    let sandbox = Sandbox::new().with("built.zip", &zipped);
    let run = sandbox.run("built.zip --fix");
    assert!(run.status == 1 && run.stderr.contains("a zip is never edited"), "{run:?}");
    assert_eq!(sandbox.bytes("built.zip"), zipped);
}

#[test]
fn a_read_only_manifest_is_a_failure_and_stays_whole() {
    let sandbox = layered();
    let (path, before) = (sandbox.path("ai-plugin.json"), sandbox.text("ai-plugin.json"));
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let run = sandbox.run(FIX);
    run.assert_refused("it is read-only");
    assert!(!run.stdout.contains("fixed"));
    assert_eq!(sandbox.text("ai-plugin.json"), before);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = layered();
    let (link, file) = (sandbox.path("link.json"), sandbox.path("ai-plugin.json"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("ai-plugin.json", &link).unwrap();
    assert_eq!(sandbox.run("link.json response.json --fix").status, 0);
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(manifest_in(&sandbox), plugin(&semantics()));
}

#[derive(Clone, Debug)]
struct Format {
    /// Absent for a minified file.
    indentation: Option<&'static str>,
    line_end: &'static str,
    encode: fn(&str) -> Vec<u8>,
    has_escaped_keys: bool,
}

impl Format {
    fn save(&self, manifest: &Value) -> Vec<u8> {
        let mut text = self.indentation.map_or(manifest.to_string(), |indentation| {
            format!("{manifest:#}\n").replace("  ", indentation).replace('\n', self.line_end)
        });
        if self.has_escaped_keys {
            text = text
                .replace("\"functions\"", r#""f\u0075nctions""#)
                .replace("\"title\"", r#""\u0074itle""#);
        }
        (self.encode)(&text)
    }
}

fn format() -> impl Strategy<Value = Format> {
    let encodings: Vec<fn(&str) -> Vec<u8>> = vec![
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    let indentations = vec![None, Some("\t"), Some("  "), Some("    ")];
    (select(indentations), select(vec!["\n", "\r\n"]), select(encodings), any::<bool>()).prop_map(
        |(indentation, line_end, encode, has_escaped_keys)| Format {
            indentation,
            line_end,
            encode,
            has_escaped_keys,
        },
    )
}

fn faulty_semantics() -> impl Strategy<Value = Value> {
    select(vec![
        json!({"dataPath": "$.results", "properties": {"title": "$.title", "url": "$.url"}}),
        json!({"data_path": "results", "properties": {"title": "${title}", "url": "$.url"}}),
        json!({"data_path": "$.hits", "properties": {"title": "$.title", "url": "$.hits.url"}}),
        json!({"data_path": "$.results", "properties": {"title": "$.title"}}),
    ])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_bytes_outside_an_edit_stay_the_same(
        format in format(),
        faulty in faulty_semantics(),
        description in "[a-cé出🐝\"\\\\\n]{0,9}",
    ) {
        let saved = |semantics: &Value| {
            let mut manifest = plugin(semantics);
            manifest["description_for_human"] = description.as_str().into();
            format.save(&manifest)
        };
        let sandbox = Sandbox::pair(&faulty, results()).with("ai-plugin.json", saved(&faulty));
        prop_assert_eq!(sandbox.run(FIX).status, 0);
        prop_assert_eq!(sandbox.bytes("ai-plugin.json"), saved(&semantics()));
    }
}
