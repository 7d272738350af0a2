//! The harness that every rule passes through, on `fixtures/rules/<name>/{bad,good,near}`.

use serde_json::{Value, json};

use crate::mock::Mock;
use crate::sandbox::{Sandbox, in_repository};
use crate::server::{answer, mcp, reader};

const EXAMPLE_SITE: &str = "http://127.0.0.1:40000";

fn names() -> Vec<String> {
    let list = Sandbox::new().run("--list-rules").stdout;
    list.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

/// A copy of the fixture, the arguments that check it, and the server that they name.
fn fixture(rule: &str, kind: &str) -> (Sandbox, String, Option<Mock>) {
    let sandbox = Sandbox::new().with_copy(&format!("fixtures/rules/{rule}/{kind}"), "");
    if sandbox.path("reply.json").exists() {
        let reply = sandbox.text("reply.json");
        let (pause, flag) =
            if sandbox.path("is-slow").exists() { (2020, " --timeout 3") } else { (0, "") };
        let server = mcp(json!([reader("search", &[])]), move |request, _, _| {
            std::thread::sleep(std::time::Duration::from_millis(pause));
            answer(request, &reply)
        });
        return (sandbox, format!("--server {}{flag}", server.url("/mcp")), Some(server));
    }
    if rule == "broken-link" {
        let site = crate::links::site();
        let with_its_port = |file| sandbox.text(file).replace(EXAMPLE_SITE, &site.url(""));
        let (config, response) = (with_its_port("citecheck.json"), with_its_port("response.json"));
        let sandbox = sandbox.with("citecheck.json", config).with("response.json", response);
        return (sandbox, ". response.json --check-links".to_owned(), Some(site));
    }
    let inputs = [("response.json", ". response.json"), ("tools.json", ". --tools tools.json")];
    let given = inputs.into_iter().find(|(file, _)| sandbox.path(file).exists());
    (sandbox, given.map_or(".", |(_, arguments)| arguments).to_owned(), None)
}

#[test]
fn each_fixture_has_a_rule_with_an_explanation() {
    let folders = in_repository("fixtures/rules").read_dir().unwrap();
    assert_eq!(folders.count(), names().len());
    for rule in names() {
        let explanation = Sandbox::new().run(&format!("--explain {rule}")).stdout;
        let paragraphs: Vec<_> = explanation.split("\n\n").collect();
        // SARIF takes no longer description.
        assert!((50..=1024).contains(&paragraphs[2].len()), "{rule}");
    }
}

#[test]
fn bad_fires_its_rule() {
    for rule in names() {
        let (sandbox, arguments, server) = fixture(&rule, "bad");
        let verbose = if rule == "nothing-to-cite" { " -v" } else { "" };
        let output = sandbox.run(&(arguments + verbose)).stdout;
        let output =
            server.map_or(output.clone(), |server| output.replace(&server.url(""), EXAMPLE_SITE));
        assert!(output.contains(&format!("[{rule}]")), "{output}");
        insta::assert_snapshot!(rule, output, "");
    }
}

#[test]
fn good_is_silent() {
    for rule in names() {
        let (sandbox, arguments, _server) = fixture(&rule, "good");
        assert_eq!(sandbox.report(&arguments).words(), "", "{rule}");
    }
}

#[test]
fn what_only_comes_near_to_a_fault_is_silent() {
    let has_one = |rule: &String| in_repository(&format!("fixtures/rules/{rule}/near")).exists();
    for rule in names().into_iter().filter(has_one) {
        let (sandbox, arguments, _server) = fixture(&rule, "near");
        assert_eq!(sandbox.report(&arguments).words(), "", "{rule}");
    }
}

#[test]
fn a_fix_clears_its_finding_and_leaves_valid_json() {
    for rule in names() {
        let (sandbox, arguments, _server) = fixture(&rule, "bad");
        let before = sandbox.report(&arguments);
        let (fixable, unfixable): (Vec<_>, Vec<_>) =
            before.diagnostics().iter().cloned().partition(|finding| finding["fix"].is_object());
        let has_fix = fixable.iter().any(|finding| finding["rule"] == rule);
        let is_promised = sandbox.run(&format!("--explain {rule}")).stdout.contains("`--fix`");
        assert_eq!(has_fix, is_promised, "{rule}: its explanation and its fixture disagree");
        if has_fix {
            sandbox.run(&format!("--fix {arguments}"));
            serde_json::from_str::<Value>(&sandbox.text("ai-plugin.json")).unwrap();
            assert_eq!(sandbox.report(&arguments).diagnostics(), unfixable, "{rule}");
        }
    }
}

#[test]
fn allowing_a_rule_changes_no_verdict() {
    for rule in names() {
        let (sandbox, arguments, _server) = fixture(&rule, "bad");
        let allowed = sandbox.report(&format!("{arguments} -A {rule}"));
        assert!(
            !allowed.rules().contains(&rule.as_str()) && !allowed.verdicts().is_empty(),
            "{rule}"
        );
        assert_eq!(allowed.verdicts(), sandbox.report(&arguments).verdicts(), "{rule}");
    }
}
