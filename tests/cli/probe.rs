//! The probe has a tool for each assumption, and the manual has what citecheck predicts for it.

use std::fs;

use crate::sandbox::{Sandbox, elements, in_repository, text};

/// The name of each assumption's tool. A unit test holds the manual's table to the code.
fn tools() -> Vec<String> {
    let page = fs::read_to_string(in_repository("docs/resolution.md")).unwrap();
    let section = page.split("## Assumptions").nth(1).unwrap().split("\n## ").next().unwrap();
    let names = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    names.map(|name| name.replace('-', "_")).collect()
}

#[test]
fn each_assumption_has_a_tool() {
    let files = [
        "docs/probe.md",
        "fixtures/probe/server.mjs",
        "fixtures/probe/citecheck.json",
        "fixtures/probe/appPackage/ai-plugin.json",
    ];
    for file in files {
        let content = fs::read_to_string(in_repository(file)).unwrap();
        let missing: Vec<_> = tools().into_iter().filter(|tool| !content.contains(tool)).collect();
        assert!(!tools().is_empty() && missing.is_empty(), "{file} lacks {missing:?}");
    }
    Sandbox::new().with_copy("fixtures/probe", "").report("").assert_clean();
}

#[test]
#[ignore = "needs Node"]
fn each_prediction_rests_on_its_assumption_and_is_the_one_in_the_manual() {
    let report = Sandbox::new().with_copy("fixtures/probe", "").report("--live");
    report.assert_clean();
    let manual = fs::read_to_string(in_repository("docs/probe.md")).unwrap();
    for tool in tools() {
        let preview =
            elements(&report.json["previews"]).iter().find(|it| it["function"] == tool).unwrap();
        assert!(
            elements(&preview["assumptions"]).contains(&tool.replace('_', "-").into()),
            "{preview}"
        );
        let predicted =
            manual.split(&format!("| `{tool}` |")).nth(1).unwrap().split('|').next().unwrap();
        let citations = elements(&preview["citations"]);
        assert_eq!(citations.is_empty(), predicted.contains("No citation"), "{tool}");
        for citation in citations {
            let shown = citation["card"]["body"][0].get("text").unwrap_or(&citation["title"]);
            assert!(predicted.contains(text(shown)), "{tool}: {shown}");
        }
    }
}
