//! The manual says what the product does.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::sandbox::{Sandbox, elements, in_repository, text};

/// Compares a page with what it should be. `UPDATE_DOCS=1 cargo test` writes it anew.
#[track_caller]
pub fn assert_current(path: &Path, page: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, page).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == page;
    assert!(is_current, "{} is out of date; run `UPDATE_DOCS=1 cargo test`", path.display());
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = in_repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().unwrap() == "md").chain([in_repository("README.md")])
}

/// Each `console` block is one command and all of its output.
#[test]
fn the_examples_in_the_readme_and_the_docs_are_real() {
    const OPENING: &str = "```console\n$ ";
    let mut examples = 0;
    for path in pages().filter(|path| !path.ends_with("rules.md")) {
        let present = fs::read_to_string(&path).unwrap();
        let mut parts = present.split(OPENING);
        let mut page = parts.next().unwrap().to_owned();
        for part in parts {
            let (block, rest) = part.split_once("```").unwrap();
            let command = block.lines().next().unwrap();
            let (folder, arguments) = command.split_once(" && citecheck ").unwrap();
            let sandbox = Sandbox::new().with_copy(folder.strip_prefix("cd ").unwrap(), "");
            page += &format!("{OPENING}{command}\n{}```{rest}", sandbox.run(arguments).stdout);
            examples += 1;
        }
        assert_current(&path, &page);
    }
    assert!(examples > 0);
}

#[test]
fn the_readmes_cargo_run_prints_citations() {
    let readme = fs::read_to_string(in_repository("README.md")).unwrap();
    let arguments = readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap();
    let sandbox = Sandbox::new().with_copy("fixtures/examples", "fixtures/examples");
    assert_eq!(sandbox.report(arguments).each("status"), ["clickable"; 2]);
}

#[test]
fn the_page_of_rules_is_generated_from_the_code() {
    let sandbox = Sandbox::example("array");
    let log = sandbox.run("--format sarif").report().json;
    let mut page = String::from(
        "# Rules\n\nThis page is generated from `src/rules/` and `fixtures/rules/`. The examples show the \
        lines in which a\nrule's two fixtures differ. `citecheck --explain RULE` prints the rest.\n",
    );
    for rule in elements(&log["runs"][0]["tool"]["driver"]["rules"]) {
        let (name, level) =
            (text(&rule["id"]), rule["defaultConfiguration"]["level"].as_str().unwrap_or("off"));
        let [summary, explanation] =
            ["shortDescription", "fullDescription"].map(|key| text(&rule[key]["text"]));
        page += &format!("\n## {name}\n\n**{level}** · {summary}.\n\n{explanation}\n");
        page += &crate::examples::of(name);
    }
    assert_current(&in_repository("docs/rules.md"), &page);
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]+))?\)").unwrap();
    for page in pages().chain([in_repository("CHANGELOG.md")]) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let leads_there = match found.get(2) {
                Some(anchor) => anchors_in(&target).iter().any(|it| it == anchor.as_str()),
                None => target.exists(),
            };
            assert!(leads_there, "{}: {}", page.display(), &found[0]);
        }
    }
}

/// GitHub makes these from the headings.
fn anchors_in(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap_or_default();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_dropped = |letter: char| !letter.is_alphanumeric() && letter != '-';
    headings
        .map(|(_, words)| words.to_lowercase().replace(' ', "-").replace(is_dropped, ""))
        .collect()
}
