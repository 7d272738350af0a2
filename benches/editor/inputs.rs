//! Plugins under one config. Each has three functions, an OpenAPI file, a card and a recording.

use std::fs;
use std::io::Result;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

pub const URL_PATH: &str = "$.html_url";

pub fn write(folder: &Path, plugins: usize) -> Result<()> {
    fs::create_dir(folder.join("responses"))?;
    fs::write(folder.join("citecheck.json"), json!({"responses": "responses"}).to_string())?;
    let text = json!({"type": "TextBlock", "text": "${snippet}"});
    let card = json!({"type": "AdaptiveCard", "version": "1.5", "body": [text]});
    for plugin in 0..plugins {
        let file = manifest_file(folder, plugin);
        fs::create_dir(file.with_file_name(""))?;
        fs::write(&file, manifest(plugin, URL_PATH))?;
        fs::write(file.with_file_name("card.json"), card.to_string())?;
        fs::write(file.with_file_name("openapi.json"), openapi(plugin).to_string())?;
        fs::write(folder.join(format!("responses/search{plugin}.json")), response().to_string())?;
    }
    Ok(())
}

pub fn manifest_file(folder: &Path, plugin: usize) -> PathBuf {
    folder.join(format!("plugin{plugin}")).join("ai-plugin.json")
}

fn names(plugin: usize) -> [String; 3] {
    ["search", "list", "find"].map(|verb| format!("{verb}{plugin}"))
}

/// `url` is the path of the first function's link.
pub fn manifest(plugin: usize, url: &str) -> String {
    let function = |(name, url)| {
        let semantics = json!({
            "data_path": "$.results",
            "properties": {"title": "$.title", "subtitle": "$.snippet", "url": url},
            "static_template": {"file": "card.json"},
        });
        json!({"name": name, "capabilities": {"response_semantics": semantics}})
    };
    let functions = names(plugin).into_iter().zip([url, URL_PATH, URL_PATH]).map(function);
    let manifest = json!({
        "schema_version": "v2.4",
        "name_for_human": "Handbook",
        "namespace": "handbook",
        "description_for_human": "Finds policies",
        "functions": functions.collect::<Value>(),
        "runtimes": [{"type": "OpenApi", "auth": {"type": "None"}, "spec": {"url": "openapi.json"}}],
    });
    format!("{manifest:#}")
}

fn openapi(plugin: usize) -> Value {
    let text = json!({"type": "string"});
    let record = json!({"properties": {"title": text, "snippet": text, "html_url": text}});
    let schema = json!({"properties": {"results": {"type": "array", "items": record}}});
    let responses = json!({"200": {"content": {"application/json": {"schema": schema}}}});
    let path =
        |name| (format!("/{name}"), json!({"get": {"operationId": name, "responses": responses}}));
    json!({"openapi": "3.1.0", "paths": names(plugin).into_iter().map(path).collect::<Value>()})
}

fn response() -> Value {
    let item = |number| {
        json!({
            "title": format!("Travel policy, revision {number}"),
            "snippet": "Book economy, and take the train under four hours.",
            "html_url": format!("https://example.com/handbook/travel/{number}"),
        })
    };
    json!({"results": (0..10).map(item).collect::<Value>()})
}
