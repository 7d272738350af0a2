//! `citecheck.json`, and the flags that set levels.

use serde_json::{Value, json};

use crate::samples::{function, plugin_of};
use crate::sandbox::Sandbox;

/// Both functions lack a `url`.
fn project(config: &Value) -> Sandbox {
    let unlinked = json!({"data_path": "$", "properties": {"title": "$.title"}});
    let manifest = plugin_of(&["search", "browse"].map(|name| function(name, &unlinked)));
    Sandbox::new().with_json("app/ai-plugin.json", &manifest).with_json("citecheck.json", config)
}

#[test]
fn flags_win_over_the_config_and_the_last_flag_over_the_others() {
    let sandbox = project(&json!({"rules": {"url-not-mapped": "error"}}));
    for (flags, status, findings) in [
        ("", 1, 2),
        ("--fail-on never", 0, 2),
        ("-W url-not-mapped", 0, 2),
        ("-W url-not-mapped --fail-on warning", 1, 2),
        ("-D url-not-mapped -A url-not-mapped", 0, 0),
        ("-A url-not-mapped -D url-not-mapped", 1, 2),
    ] {
        let report = sandbox.report(&format!("app/ai-plugin.json {flags}"));
        assert_eq!((report.status, report.rules().len()), (status, findings), "{flags}");
    }
}

#[test]
fn an_ignore_entry_silences_one_function() {
    let entry = json!({"rule": "url-not-mapped", "function": "browse", "reason": "a receipt"});
    project(&json!({"ignore": [entry]})).report("").assert_only("url-not-mapped", "`search`");
}

#[test]
fn an_ignore_entry_is_not_unused_because_its_response_was_left_out() {
    let entry = json!({"rule": "missing-url", "function": "browse"});
    let sandbox = project(&json!({"ignore": [entry], "rules": {"url-not-mapped": "off"}}))
        .with_json("search.json", &json!([{"title": "Note"}]));
    assert_eq!(sandbox.report(". search.json").rules(), ["missing-url"]);
    sandbox.report(".").assert_clean();
    let sandbox = sandbox.with("browse.json", r#"{"results": []}"#);
    assert!(sandbox.report(". browse.json").rules().contains(&"unused-ignore"));
}

#[test]
fn paths_are_relative_to_the_config() {
    let report = project(&json!({"responses": "tests\\recorded", "exclude": ["app/old/**"]}))
        .with_json("tests/recorded/search.json", &json!([{"title": "Note"}]))
        .with("app/old/ai-plugin.json", r#"{"schema_version": "v2.4", "functions": ["#)
        .report("app");
    assert_eq!(report.rules(), ["missing-url", "url-not-mapped"]);
}

#[test]
fn a_mistake_in_the_config_is_refused_with_the_nearest_name() {
    for (config, words) in [
        (json!({"rulez": {}}), "did you mean `rules`?"),
        (json!({"rules": {"missing-uri": "off"}}), "did you mean `missing-url`?"),
        (json!({"rules": {"missing-url": "eror"}}), "did you mean `error`?"),
        (json!({"ignore": [{"function": "search"}]}), "needs a `rule`"),
        (json!({"ignore": ["missing-url"]}), r#"such as `{"rule": "missing-url"}`"#),
        (json!({"exclude": "old"}), "citecheck.json:2:14: this must be an array"),
    ] {
        project(&config).run("").assert_refused(words);
    }
    project(&json!({})).run("-A missing-uri").assert_refused("did you mean `missing-url`?");
}
