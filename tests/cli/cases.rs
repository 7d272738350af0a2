//! What holds for a whole suite of cases. `tests/cases` runs each case by itself.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox, elements, text};

fn run(sandbox: &Sandbox, case: &Value, flags: &str) -> Run {
    let input = case["stdin"].as_str().map(|file| sandbox.bytes(file)).unwrap_or_default();
    let mut command = sandbox.command(&format!("--format json {flags}"));
    Run::piped(command.args(elements(&case["args"]).iter().map(text)), input)
}

/// What stays at 1 has its fault in the server, or more than one fix.
#[test]
fn one_run_of_fix_reaches_the_end() {
    let sandbox = Sandbox::new().with_copy("fixtures/cases/core", "");
    let cases: Vec<Value> = serde_json::from_str(&sandbox.text("expected.json")).unwrap();
    let mut outcomes = String::new();
    for case in cases.iter().filter(|case| case["exit"] == 1) {
        let first = run(&sandbox, case, "--fix").report();
        let second = run(&sandbox, case, "--fix").report();
        assert_eq!((&second.json["summary"]["fixed"], second.status), (&0.into(), first.status));
        let (name, fixed) = (text(&case["name"]), &first.json["summary"]["fixed"]);
        outcomes += &format!("{name}: {fixed} fixed, exit {} {:?}\n", first.status, first.rules());
    }
    insta::assert_snapshot!(outcomes);
}

#[test]
#[ignore = "needs the RFC 9535 compliance suite, named by JSONPATH_CTS"]
fn invalid_jsonpath_agrees_with_the_compliance_suite() {
    let suite = std::fs::read(std::env::var_os("JSONPATH_CTS").unwrap()).unwrap();
    let suite: Value = serde_json::from_slice(&suite).unwrap();
    let tests = elements(&suite["tests"]);
    let functions = tests.iter().enumerate().map(|(index, test)| {
        let semantics = serde_json::json!({"data_path": test["selector"]});
        crate::samples::function(&format!("f{index}"), &semantics)
    });
    let manifest = crate::samples::plugin_of(&functions.collect::<Vec<_>>());
    let report = Sandbox::new().with_json("ai-plugin.json", &manifest).report(".");
    assert!(tests.len() >= 703);
    for (index, test) in tests.iter().enumerate() {
        let is_reported = report.diagnostics().iter().any(|finding| {
            finding["rule"] == "invalid-jsonpath" && finding["function"] == format!("f{index}")
        });
        assert_eq!(is_reported, test["invalid_selector"] == true, "{}", test["selector"]);
    }
}
