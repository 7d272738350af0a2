//! `--fix` makes nothing worse, and no output takes the place of a user's file.

use std::process::Command;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::samples::{card, notes, plugin, plugin_of, results, semantics};
use crate::sandbox::{PAIR, Run, Sandbox, elements, text};

const KNOWN_PAGES: [&str; 2] = ["html_url", "permalink"];
const DECOYS: [&str; 7] =
    ["feedback_page", "signin_url", "noteAddress", "self", "avatar_url", "html_url", "permalink"];

fn error_bodies() -> Vec<Value> {
    let manual = "https://example.com/manual";
    vec![
        json!({"type": "about:blank", "title": "Too Many Requests", "status": 429, "html_url": manual}),
        json!({"error": {"message": "Slow down", "details": [{"title": "Limits", "url": manual}]}}),
        json!({"message": "Not Found", "documentation_url": manual}),
        json!({"errors": [{"title": "Gone", "url": manual}]}),
    ]
}

/// Each link has the name of its field in its path.
fn response() -> impl Strategy<Value = Value> {
    let siblings = subsequence(vec!["related", "archive", "2026-12-26"], 0..3);
    let parts =
        (select(vec!["results", "hits"]), 0..4_usize, subsequence(DECOYS.to_vec(), 0..3), siblings);
    parts.prop_map(|(list, linked, decoys, siblings)| {
        let item = |number: usize| {
            let link = |name: &str| Value::from(format!("https://example.com/{name}/{number}"));
            let url = if number < linked { link("url") } else { Value::Null };
            let own =
                [("title", format!("Note {number}").into()), ("owner", "Bee".into()), ("url", url)];
            own.into_iter().chain(decoys.iter().map(|name| (*name, link(name)))).collect::<Value>()
        };
        let mut response = json!({"query": "bees", list: (0..3).map(item).collect::<Value>()});
        siblings.into_iter().for_each(|name| response[name] = notes(4));
        response
    })
}

fn mapping() -> impl Strategy<Value = Value> {
    let paths = select(vec!["$.results", "$.hits", "$", "results"]);
    let properties = select(vec![
        json!({"title": "$.title", "url": "$.url"}),
        json!({"title": "$.title"}),
        json!({"titel": "$.title"}),
        json!({"title": "$.results[0].title", "url": "$.results[0].url"}),
    ]);
    (paths, properties, subsequence(vec!["query", "owner"], 0..3)).prop_map(|(path, properties, names)| {
        let texts = names.iter().map(|name| json!({"type": "TextBlock", "text": format!("{name}=${{{name}}}")}));
        json!({"data_path": path, "properties": properties, "static_template": card(&texts.collect())})
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_fix_loses_no_link_and_no_binding(
        mapping in mapping(),
        response in response(),
        error in select(error_bodies()),
    ) {
        let sandbox = Sandbox::pair(&plugin(&mapping), response);
        let (before, manifest) = (sandbox.check(), sandbox.text("ai-plugin.json"));
        let sandbox = sandbox.with_json("error.json", &error);
        let fixed = sandbox.report(&format!("{PAIR} error.json --fix")).json["summary"]["fixed"] != 0;
        let after = sandbox.check();
        for (index, old) in before.each("url").into_iter().enumerate().filter(|(_, url)| *url != "null") {
            let is_known = |new: &&str| KNOWN_PAGES.iter().any(|name| new.contains(name));
            prop_assert!(after.each("url").contains(&old) || after.each("url").get(index).is_some_and(is_known));
        }
        let cards = |report: &crate::sandbox::Report| report.json["previews"].to_string();
        for bound in ["query=bees", "owner=Bee"] {
            prop_assert!(!cards(&before).contains(bound) || cards(&after).contains(bound), "{bound}");
        }
        prop_assert_eq!(fixed, before.json["summary"]["fixable"] != 0);
        if before.diagnostics().is_empty() {
            prop_assert_eq!(sandbox.text("ai-plugin.json"), manifest);
        }
    }
}

#[test]
fn an_error_body_alone_changes_nothing_even_unsafely() {
    for body in error_bodies() {
        let report = Sandbox::pair(&plugin(&semantics()), body)
            .report(&format!("{PAIR} --fix --unsafe-fixes"));
        assert_eq!(
            (report.rules(), &report.json["summary"]["fixed"]),
            (vec!["tool-error"], &0.into())
        );
    }
}

fn reasons(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.check();
    assert_eq!(report.json["summary"]["fixable"], 0);
    let suggestions =
        report.diagnostics().iter().flat_map(|finding| elements(&finding["suggestions"]));
    suggestions.map(|suggestion| text(&suggestion["reason"]).to_owned()).collect()
}

#[test]
fn a_suggestion_says_why_it_is_in_doubt() {
    let page = "https://example.com/page";
    let twice = |name: &str, url: &str| json!({"results": [{"title": "A", name: url}, {"title": "B", name: url}]});
    for (response, reason) in [
        (json!({"days": {"2026-12-26": notes(2)}}), "`2026-12-26` is a date"),
        (json!({"related": notes(2)}), "`related` does not look like a list of results"),
        (json!({"hits": [notes(1)[0], {"title": "B"}]}), "still have no clickable link"),
        (json!({"new": notes(2), "old": notes(2)}), "another path is as good"),
        (
            json!({"results": [{"title": "A", "project": {"web_url": page}}]}),
            "something that the item mentions",
        ),
        (json!({"results": [{"title": "A", "ticketUrl": page}]}), "`ticketUrl` is not known"),
        (twice("html_url", page), "the same link"),
    ] {
        let reasons = reasons(&Sandbox::pair(&plugin(&semantics()), &response));
        assert!(reasons[0].contains(reason), "{response}: {reasons:?}");
    }
}

#[test]
fn no_suggestion_writes_an_api_address_or_a_picture() {
    for link in ["https://api.example.com/v1/notes/1", "https://example.com/1.png"] {
        let response = json!({"results": [{"title": "A", "href": link}]});
        assert_eq!(reasons(&Sandbox::pair(&plugin(&semantics()), &response)), [""; 0], "{link}");
    }
}

#[test]
fn only_the_records_own_title_is_a_safe_fix() {
    for (member, value, is_safe) in [
        ("headline", json!("A"), true),
        ("file_name", json!("A"), true),
        ("team_name", json!("A"), false),
        ("project", json!({"name": "A"}), false),
    ] {
        let response = json!({"results": [{member: value, "url": "https://example.com/1"}]});
        let diff = Sandbox::pair(&plugin(&semantics()), &response)
            .run("ai-plugin.json response.json --diff")
            .stdout;
        assert_eq!(diff.contains("@@"), is_safe, "{member}");
    }
}

#[test]
fn a_path_that_the_schema_confirms_is_not_left() {
    let schema = json!({"properties": {"results": {"type": "array", "items": {}}}});
    let mut manifest = crate::samples::mcp_plugin();
    manifest["functions"] = plugin(&semantics())["functions"].take();
    manifest["runtimes"][0]["spec"]["mcp_tool_description"] =
        json!({"tools": [{"name": "search", "outputSchema": schema}]});
    assert!(
        reasons(&Sandbox::pair(&manifest, json!({"hits": notes(2)})))[0]
            .contains("schema confirms")
    );
}

#[test]
fn a_spelling_that_would_cost_the_links_is_held_back_and_shown_in_every_format() {
    let misspelt = json!({"data_path": "$.results", "properties": {"titel": "$.title"}});
    let item =
        json!({"title": "A", "link": "https://example.com/a", "href": "https://example.com/b"});
    let sandbox = Sandbox::pair(&plugin(&misspelt), json!({"results": [item]}));
    assert!(reasons(&sandbox)[0].contains("fewer clickable citations"));
    insta::assert_snapshot!(sandbox.run(&format!("{PAIR} --fix --html page.html")).stdout);
    assert!(sandbox.text("page.html").contains("<strong>suggestion</strong> rename"));
}

#[test]
fn unsafe_fixes_choose_nothing_between_equals() {
    let sandbox = Sandbox::pair(&plugin(&semantics()), json!({"new": notes(2), "old": notes(2)}));
    assert_eq!(sandbox.run(&format!("{PAIR} --diff --unsafe-fixes")).stdout, "");
}

#[test]
fn a_function_that_holds_only_a_misplaced_block_is_fixed() {
    let manifest = plugin_of(&[json!({"response_semantics": semantics()})]);
    let sandbox = Sandbox::new().with("ai-plugin.json", manifest.to_string());
    assert_eq!(sandbox.run("--fix").status, 0);
    let fixed = plugin_of(&[json!({"capabilities": {"response_semantics": semantics()}})]);
    assert_eq!(sandbox.text("ai-plugin.json"), fixed.to_string());
}

#[test]
#[ignore = "needs git"]
fn git_applies_the_diff_and_gets_what_fix_writes() {
    let mut manifest = plugin(&json!({"data_path": "results"}));
    manifest["functions"][0]["description"] =
        "https://me:hunter2@example.com \u{202e} ##[x]".into();
    let pretty = format!("{manifest:#}\n");
    for saved in [format!("\u{feff}{manifest}"), pretty.replace('\n', "\r\n"), pretty] {
        let name = "my app/ai-plugin.json";
        let [patched, fixed] = [(); 2].map(|()| Sandbox::new().with(name, &saved));
        let patch = patched.run("--diff").stdout;
        let patched = patched.with("fix.patch", patch);
        let mut git = Command::new("git");
        git.args(["-c", "core.autocrlf=false", "apply", "fix.patch"]).current_dir(patched.path(""));
        let applied = Run::from(git.output().unwrap());
        assert_eq!((applied.status, fixed.run("--fix").status), (0, 0), "{applied:?}");
        assert_eq!(patched.bytes(name), fixed.bytes(name));
    }
}

#[test]
fn the_next_fix_removes_what_a_killed_one_left() {
    let sandbox = Sandbox::pair(&plugin(&json!({"data_path": "results"})), results())
        .with(".citecheck-aB3dE6gH.tmp", "{")
        .with(".citecheck-notes.tmp", "mine");
    assert_eq!(sandbox.run("--fix").status, 0);
    assert!(!sandbox.path(".citecheck-aB3dE6gH.tmp").exists());
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn a_report_replaces_only_an_empty_file_or_its_own_kind() {
    let released =
        "<!DOCTYPE html>\n<html lang=\"en\">\n<title>Citation preview · citecheck</title>";
    let foreign_log =
        json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "other"}}}]});
    let sandbox = Sandbox::pair(&plugin(&semantics()), results())
        .with("index.html", "<!DOCTYPE html><title>Mine</title>")
        .with_json("other.sarif", &foreign_log)
        .with("released.html", released)
        .with("empty", "");
    for _ in 0..2 {
        assert_eq!(sandbox.run("--html released.html --sarif empty").status, 0);
    }
    for (flag, file) in [
        ("--html", "index.html"),
        ("--html", "empty"),
        ("--html", "response.json"),
        ("--sarif", "other.sarif"),
        ("--sarif", "released.html"),
        ("--sarif", "ai-plugin.json"),
    ] {
        let before = sandbox.bytes(file);
        sandbox.run(&format!("{flag} {file}")).assert_refused("is left as it is");
        assert_eq!(sandbox.bytes(file), before);
    }
    sandbox.run("--html both --sarif both").assert_refused("the same file");
}

#[test]
fn a_key_inside_the_old_one_is_as_new_as_any() {
    let mut semantics = crate::samples::semantics();
    semantics["data_path"] = "$.threads".into();
    let sandbox = Sandbox::pair(&plugin(&semantics), json!({"ads": notes(2)}));
    assert_eq!(sandbox.report(&format!("{PAIR} --fix")).json["summary"]["fixed"], 0);
}

#[test]
fn no_fix_breaks_a_block_that_is_a_list_or_makes_two_keys_of_one_name() {
    let hits = json!({"url": "https://example.com/1", "hits": [{"url": "https://example.com/1"}, {"url": "https://example.com/2"}]});
    let listed = Sandbox::pair(&plugin(&json!([{"data_path": "$.hits"}])), hits);
    assert_eq!(listed.report(&format!("{PAIR} --fix --unsafe-fixes")).status, 1);
    let manifest = plugin(&crate::samples::semantics()).to_string();
    let twice = manifest.replace(r#""name_for_human""#, r#""nameForHuman":"A","name_for_humn""#);
    let report = Sandbox::new().with("ai-plugin.json", twice).report("--fix");
    assert_eq!(report.rules(), ["manifest-schema"]);
}

#[test]
fn a_text_that_may_not_be_a_path_is_respelt_only_if_the_items_have_it() {
    let item = json!({"title": "Bees", "url": "https://example.com/1", "links": {"web": "https://example.com/a.png"}, "page name": "Bees"});
    for (field, written, fixed) in [
        ("thumbnail_url", "color.png", None),
        ("thumbnail_url", "www.example.com", None),
        ("thumbnail_url", "$.url#top", None),
        ("subtitle", "$.title - Note", None),
        ("thumbnail_url", "links.web", Some("$.links.web")),
        ("subtitle", "$.page name", Some("$['page name']")),
    ] {
        let mut mapping = semantics();
        mapping["properties"][field] = written.into();
        let sandbox = Sandbox::pair(&plugin(&mapping), json!({"results": [item]}));
        assert_eq!(sandbox.run("ai-plugin.json --fix").status, 1, "{written}");
        sandbox.run("ai-plugin.json response.json --fix");
        mapping["properties"][field] = fixed.unwrap_or(written).into();
        assert_eq!(sandbox.text("ai-plugin.json"), format!("{:#}\n", plugin(&mapping)));
    }
}
