//! The JSON Schema of `citecheck.json` lists what the binary accepts, no more and no less.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::lsp::sound;
use crate::sandbox::{elements, in_repository, text};

/// It is like no known name, so the refusal lists them all.
const UNKNOWN: &str = "qqqqqqqqqqqq";

fn schema() -> Value {
    let file = in_repository("packaging/vscode/citecheck.schema.json");
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

/// The names that the binary offers when it refuses this config.
fn offered(config: &Value) -> BTreeSet<String> {
    let run = sound().with_json("citecheck.json", config).run("");
    let (_, list) = run.stderr.split_once("; use ").unwrap();
    list.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

fn keys(object: &Value) -> BTreeSet<String> {
    object["properties"].as_object().unwrap().keys().cloned().collect()
}

fn choices(string: &Value) -> BTreeSet<String> {
    elements(&string["enum"]).iter().map(|choice| text(choice).to_owned()).collect()
}

#[test]
fn the_keys_are_those_of_the_binary() {
    let schema = schema();
    assert_eq!(keys(&schema), offered(&json!({UNKNOWN: 1})));
    for (key, list) in schema["properties"].as_object().unwrap() {
        if list["items"]["type"] == "object" {
            assert_eq!(keys(&list["items"]), offered(&json!({key: [{UNKNOWN: 1}]})), "{key}");
        }
    }
}

#[test]
fn the_levels_are_those_of_the_binary() {
    let accepted = offered(&json!({"rules": {"missing-url": UNKNOWN}}));
    assert_eq!(choices(&schema()["definitions"]["level"]), accepted);
}

#[test]
fn the_rules_are_those_of_the_binary() {
    let log = sound().run("--format sarif").report().json;
    let rules = elements(&log["runs"][0]["tool"]["driver"]["rules"]);
    let mut current = schema();
    current["definitions"]["rule"]["enum"] = rules.iter().map(|rule| rule["id"].clone()).collect();
    let file = in_repository("packaging/vscode/citecheck.schema.json");
    crate::docs::assert_current(&file, &format!("{current:#}\n"));
}
