//! The suites under `fixtures/cases`, each listed in its `expected.json`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::mock::Mock;
use crate::sandbox::{Run, Sandbox, elements, text};
use crate::script::{calls, scripted};

fn suite(name: &str) -> (Sandbox, Vec<Value>) {
    let sandbox = Sandbox::new().with_copy(&format!("fixtures/cases/{name}"), "");
    let cases = serde_json::from_str(&sandbox.text("expected.json")).unwrap();
    (sandbox, cases)
}

fn run(sandbox: &Sandbox, case: &Value, flags: &str) -> Run {
    let input = case["stdin"].as_str().map(|file| sandbox.bytes(file)).unwrap_or_default();
    let mut command = sandbox.command(&format!("--format json {flags}"));
    Run::piped(command.args(texts(case, "args")), input)
}

/// The cases start their servers with `mock-mcp FILE`. Here each is served over HTTP instead, so
/// that the tests need nothing but Rust.
fn with_servers(sandbox: &Sandbox, case: &Value) -> (Value, Vec<Mock>) {
    let config = fs::read_to_string(sandbox.path("citecheck.json")).unwrap_or_default();
    let (mut case, mut served, mut servers) = (case.to_string(), config.clone(), Vec::new());
    for rest in format!("{case}{config}").split("\"mock-mcp ").skip(1) {
        let line = rest.split('"').next().unwrap();
        let mut words = line.split(' ');
        let server = scripted(serde_json::from_str(&sandbox.text(words.next().unwrap())).unwrap());
        let url = server
            .url(&words.next_back().map_or("/mcp".to_owned(), |key| format!("/mcp?key={key}")));
        case = case
            .replace(&format!(r#""--stdio","mock-mcp {line}""#), &format!(r#""--server","{url}""#));
        served = served
            .replace(&format!(r#""stdio": "mock-mcp {line}""#), &format!(r#""url": "{url}""#));
        servers.push(server);
    }
    if served != config {
        fs::write(sandbox.path("citecheck.json"), served).unwrap();
    }
    (serde_json::from_str(&case).unwrap(), servers)
}

fn verify_effects(sandbox: &Sandbox, case: &Value, servers: &[Mock]) {
    let name = &case["name"];
    let called: Vec<_> = servers.iter().flat_map(calls).collect();
    for tool in texts(case, "uncalled") {
        assert!(!called.iter().any(|call| call.starts_with(&format!("{tool} "))), "{name}: {tool}");
    }
    for (key, is_there) in [("written", true), ("unwritten", false)] {
        for (path, wanted) in case[key].as_object().into_iter().flatten() {
            let all = sandbox.all_text(path);
            assert!(
                elements(wanted).iter().all(|it| all.contains(text(it)) == is_there),
                "{name}: {all}"
            );
        }
    }
    if ["shows", "lacks", "most_lines"].iter().any(|key| case.get(key).is_some()) {
        let shown = run(sandbox, case, "--format text").stdout;
        assert!(texts(case, "shows").all(|words| shown.contains(words)), "{name}: {shown}");
        assert!(!texts(case, "lacks").any(|words| shown.contains(words)), "{name}: {shown}");
        assert!(
            case["most_lines"].as_u64().is_none_or(|most| shown.lines().count() as u64 <= most),
            "{name}: {shown}"
        );
    }
}

fn texts<'c>(case: &'c Value, key: &str) -> impl Iterator<Item = &'c str> {
    elements(&case[key]).iter().map(text)
}

fn verify_suite(name: &str) {
    let (whole, cases) = suite(name);
    for case in &cases {
        let folder = case["in"].as_str().map(|folder| format!("fixtures/cases/{name}/{folder}"));
        let own = folder.map(|folder| Sandbox::new().with_copy(&folder, ""));
        let sandbox = own.as_ref().unwrap_or(&whole);
        let (case, servers) = &with_servers(sandbox, case);
        for arguments in elements(&case["before"]) {
            run(sandbox, &serde_json::json!({"args": arguments}), "");
        }
        let kept: Vec<_> = texts(case, "keeps").map(|file| (file, sandbox.bytes(file))).collect();
        verify_report(&run(sandbox, case, ""), case);
        kept.into_iter().for_each(|(file, bytes)| assert_eq!(sandbox.bytes(file), bytes));
        verify_effects(sandbox, case, servers);
        verify_secrets(sandbox, case);
        verify_fix(sandbox, case);
    }
}

fn verify_report(run: &Run, case: &Value) {
    let name = &case["name"];
    assert_eq!(run.status, case["exit"], "{name}");
    if run.status == 2 {
        return texts(case, "mentions").for_each(|words| run.assert_refused(words));
    }
    let report = run.report();
    let words = report.words();
    assert!(texts(case, "mentions").all(|it| words.contains(it)), "{name}: {words}");
    assert!(!texts(case, "avoids").any(|it| words.contains(it)), "{name}: {words}");
    let wanted: BTreeSet<_> = texts(case, "rules").collect();
    let counts = |finding: &&Value| {
        let rule = text(&finding["rule"]);
        wanted.contains(rule)
            || texts(case, "absent").any(|absent| absent == rule)
            || finding["level"] == "error" && case["loose"] != true
            || finding["level"] == "warning" && case["quiet"] == true
    };
    let found = report.diagnostics().iter().filter(counts).map(|finding| text(&finding["rule"]));
    assert_eq!(found.collect::<BTreeSet<_>>(), wanted, "{name}");
    if let Some(wanted) = case["citations"].as_array() {
        assert_eq!(report.citations().len(), wanted.len(), "{name}");
        for (found, wanted) in report.citations().into_iter().zip(wanted) {
            for (member, value) in wanted.as_object().unwrap() {
                assert_eq!(&found[member], value, "{name}");
            }
        }
    }
    for (key, member) in [("verdicts", "verdict"), ("causes", "cause")] {
        for (function, wanted) in case[key].as_object().into_iter().flatten() {
            let mut entries = elements(&report.json["functions"]).iter();
            let entry = entries.find(|entry| entry["name"].as_str().unwrap_or("*") == function);
            assert_eq!(&entry.unwrap()[member], wanted, "{name}");
        }
    }
    if let Some(path) = case["suggests"].as_str() {
        let suggests = |finding: &Value| finding["suggestions"].to_string().contains(path);
        assert!(report.diagnostics().iter().any(suggests), "{name}");
    }
}

fn verify_secrets(sandbox: &Sandbox, case: &Value) {
    for secret in texts(case, "hides") {
        for format in ["text", "short", "json", "github", "sarif"] {
            let run = run(sandbox, case, &format!("-v --format {format} --html page.html"));
            // The citations of the JSON report are as the server sent them.
            let stdout = match serde_json::from_str::<Value>(&run.stdout) {
                Ok(Value::Object(mut report)) => {
                    report.remove("previews");
                    Value::from(report).to_string()
                }
                _ => run.stdout,
            };
            let shown = stdout + &run.stderr + &sandbox.text("page.html");
            assert!(!shown.contains(secret), "{}: {format}", case["name"]);
        }
    }
}

fn verify_fix(sandbox: &Sandbox, case: &Value) {
    let name = &case["name"];
    if case["fix"] == false {
        assert_eq!(run(sandbox, case, "--diff").stdout, "", "{name}");
    } else if case["fix"].is_array() {
        assert_eq!(run(sandbox, case, "--fix").status, 0, "{name}");
        assert!(texts(case, "fix").all(|it| sandbox.text("ai-plugin.json").contains(it)), "{name}");
    }
}

#[test]
fn core() {
    verify_suite("core");
}

#[test]
fn captures() {
    verify_suite("captures");
}

#[test]
fn verdicts() {
    verify_suite("verdicts");
}

#[test]
fn harm() {
    verify_suite("harm");
}

#[test]
fn card_faults() {
    verify_suite("card-faults");
}

#[test]
fn toolkit() {
    verify_suite("toolkit");
}

#[test]
fn sources() {
    verify_suite("sources");
}

#[test]
fn keeping() {
    verify_suite("keeping");
}

#[test]
fn calling() {
    verify_suite("calling");
}

#[test]
fn standards() {
    verify_suite("standards");
}

#[test]
fn report() {
    verify_suite("report");
}

#[test]
fn package() {
    verify_suite("package");
}

/// What stays at 1 has its fault in the server, or more than one fix.
#[test]
fn one_run_of_fix_reaches_the_end() {
    let (sandbox, cases) = suite("core");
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
