use std::fs;
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Workspace;
use crate::check::Provenance;
use crate::output;
use crate::project::Project;
use crate::project::config::Config;
use crate::source::Source;

fn manifest(url: &str) -> String {
    let semantics = json!({
        "data_path": "$.results",
        "properties": {"title": "$.title", "url": url},
        "static_template": {"file": "card.json"},
    });
    json!({
        "schema_version": "v2.4",
        "functions": [{"name": "search", "capabilities": {"response_semantics": semantics}}],
        "runtimes": [{"type": "OpenApi", "spec": {"url": "openapi.yaml"}}],
    })
    .to_string()
}

fn card(text: &str) -> String {
    json!({"type": "AdaptiveCard", "body": [{"type": "TextBlock", "text": text}]}).to_string()
}

fn openapi(operation: &str) -> String {
    format!("openapi: 3.1.0\npaths:\n  /:\n    get:\n      operationId: {operation}\n")
}

/// Each edit changes the report.
fn edits() -> Vec<(&'static str, String)> {
    vec![
        ("plugin.json", manifest("$.link")),
        ("card.json", card("${titel}")),
        ("openapi.yaml", openapi("find")),
        ("openapi.yaml", "paths: [".to_owned()),
        ("new/plugin.json", manifest("url")),
        ("new/card.json", card("${title}")),
        ("plugin.json", "{\"schema_version\": \"v2.4\", \"functions\": [".to_owned()),
        ("plugin.json", manifest("$.url")),
        ("card.json", card("${title}")),
        ("openapi.yaml", openapi("search")),
    ]
}

fn saved_project() -> (TempDir, PathBuf) {
    let temporary = TempDir::new().unwrap();
    let folder = temporary.path().canonicalize().unwrap();
    fs::write(folder.join("plugin.json"), manifest("$.url")).unwrap();
    fs::write(folder.join("card.json"), card("${title}")).unwrap();
    fs::write(folder.join("openapi.yaml"), openapi("search")).unwrap();
    (temporary, folder)
}

fn open(folder: &Path) -> Workspace {
    let mut project = Project::default();
    project.add_folder(folder, Gitignore::empty()).unwrap();
    with_a_response(project)
}

fn with_a_response(project: Project) -> Workspace {
    let response = json!({"results": [{"title": "Bees", "url": "https://example.com/bees"}]});
    let mut workspace = Workspace::new(project, &Config::default());
    workspace
        .add_response(Source::named("search.json", &response.to_string()), Provenance::Given)
        .unwrap();
    workspace
}

fn report(workspace: &mut Workspace) -> String {
    let mut json = Vec::new();
    output::json::write(&mut json, &output::RunReport::of(&workspace.check().unwrap())).unwrap();
    String::from_utf8(json).unwrap()
}

#[test]
fn an_edited_workspace_gives_the_report_of_a_fresh_run() {
    let ((_unsaved, edited), (_saved, fresh)) = (saved_project(), saved_project());
    let name = |folder: &Path| folder.file_name().unwrap().to_str().unwrap().to_owned();
    let mut workspace = open(&edited);
    let mut previous = report(&mut workspace);
    for (file, text) in edits() {
        workspace.set_text(&edited.join(file), &text);
        fs::create_dir_all(fresh.join("new")).unwrap();
        fs::write(fresh.join(file), &text).unwrap();
        let present = report(&mut workspace);
        assert_eq!(present, report(&mut open(&fresh)).replace(&name(&fresh), &name(&edited)));
        assert_ne!(present, previous, "{file}");
        previous = present;
    }
}

#[test]
fn only_a_changed_file_is_parsed_again() {
    let (_temporary, folder) = saved_project();
    let mut workspace = open(&folder);
    let before = workspace.files().documents.clone();
    workspace.set_text(&folder.join("card.json"), &card("${url}"));
    let after = workspace.files().documents.clone();
    let kept: Vec<_> =
        before.iter().zip(&after).map(|(old, new)| std::rc::Rc::ptr_eq(&old.1, &new.1)).collect();
    assert_eq!(kept, [true, false, true]);
}

#[test]
fn a_response_needs_no_manifest() {
    let report: Value =
        serde_json::from_str(&report(&mut with_a_response(Project::default()))).unwrap();
    assert_eq!(report["previews"][0]["manifest"], Value::Null);
    assert_eq!(report["previews"][0]["citations"][0]["status"], "clickable");
}

#[test]
fn checks_leave_nothing_allocated() {
    assert_no_growth(100);
}

#[test]
#[ignore = "takes half a minute"]
fn ten_thousand_checks_leave_nothing_allocated() {
    assert_no_growth(10_000);
}

fn assert_no_growth(checks: usize) {
    let (_temporary, folder) = saved_project();
    let (mut workspace, edits) = (open(&folder), edits());
    let mut run = |checks| {
        allocation_counter::measure(|| {
            for (file, text) in edits.iter().cycle().take(checks) {
                workspace.set_text(&folder.join(file), text);
                workspace.check().unwrap();
            }
        })
    };
    run(2 * edits.len());
    assert_eq!(run(checks).bytes_current, 0);
}
