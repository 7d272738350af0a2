//! The output formats.

use serde_json::{Value, json};

use crate::samples::{card, notes, plugin, plugin_with_card, semantics, tool_result};
use crate::sandbox::{PAIR, Run, Sandbox, elements};

const FORMATS: [&str; 4] = ["text", "json", "sarif", "github"];

#[test]
fn verbose_text() {
    insta::assert_snapshot!(Sandbox::example("card").run(&format!("{PAIR} -v")).stdout);
}

#[test]
fn quiet_text_has_findings_only() {
    assert_eq!(Sandbox::example("array").run(&format!("{PAIR} -q")).stdout, "");
    assert!(
        Sandbox::example("broken")
            .run(&format!("{PAIR} -q"))
            .stdout
            .starts_with("error[missing-url]")
    );
}

#[test]
fn json() {
    insta::assert_snapshot!(
        Sandbox::example("broken").run(&format!("{PAIR} --format json")).stdout
    );
}

#[test]
fn github() {
    insta::assert_snapshot!(
        Sandbox::example("card").run(&format!("{PAIR} --format github")).stdout
    );
}

#[test]
fn sarif_beside_a_readable_log() {
    let sandbox = Sandbox::example("broken");
    assert!(
        sandbox.run(&format!("{PAIR} --sarif out.sarif")).stdout.contains("error[missing-url]")
    );
    let log: Value = serde_json::from_str(&sandbox.text("out.sarif")).unwrap();
    insta::assert_snapshot!(format!("{:#}", log["runs"][0]["results"]));
}

#[test]
fn braces_in_a_sarif_message_are_no_placeholder() {
    let response = json!({"isError": true, "content": [{"type": "text", "text": "no note {0}"}]});
    let sandbox = Sandbox::pair(&plugin(&semantics()), response);
    let log = sandbox.run(&format!("{PAIR} --format sarif")).report().json;
    let message = log["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains("no note {{0}}"), "{message}");
}

#[test]
fn help_ends_with_examples() {
    insta::assert_snapshot!(Sandbox::new().run("--help").stdout.replace(".exe", ""));
    insta::assert_snapshot!("short_help", Sandbox::new().run("-h").stdout.replace(".exe", ""));
}

#[test]
fn the_format_never_changes_the_status() {
    for format in FORMATS {
        assert_eq!(Sandbox::example("broken").run(&format!("{PAIR} --format {format}")).status, 1);
    }
}

#[test]
fn a_finding_outside_the_repository_is_anchored_to_a_real_file() {
    let broken = plugin(&json!({"data_path": "results"})).to_string();
    let sandbox = Sandbox::new()
        .with(".git/HEAD", "")
        .with("a,b/é.json", &broken)
        .with("a,b/built.zip", crate::projects::zip([("ai-plugin.json", broken)]));
    let files = |arguments: &str| {
        let log = sandbox.pipe("{", &format!("{arguments} --format sarif")).report().json;
        let results = elements(&log["runs"][0]["results"]).iter();
        results
            .map(|result| {
                result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone()
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(files("a,b/é.json -"), ["a%2Cb/%C3%A9.json"; 2]);
    assert_eq!(files("a,b/built.zip"), ["a%2Cb/built.zip"]);
    let below = Run::of(sandbox.command("é.json --format github").current_dir(sandbox.path("a,b")));
    assert!(below.stdout.starts_with("::error file=a%2Cb/é.json,line=1,"), "{below:?}");
}

#[test]
fn colour_is_for_terminals_and_for_those_who_ask() {
    let sandbox = Sandbox::example("broken");
    let has_colour = |flags: &str, variables: &[&str]| {
        let mut command = sandbox.command(&format!("{PAIR} {flags}"));
        Run::of(command.envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\u{1b}')
    };
    assert!(!has_colour("", &[]));
    assert!(has_colour("", &["CLICOLOR_FORCE"]));
    assert!(!has_colour("", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(has_colour("--color always", &["NO_COLOR"]));
}

#[test]
fn text_lists_25_citations_and_shows_a_window_of_a_long_line() {
    let mut items = notes(3000);
    items[2000]["url"] = json!(null);
    let response = tool_result(json!({"results": items}));
    let output = Sandbox::pair(&plugin(&semantics()), response).run(PAIR).stdout;
    assert!(output.contains("[25] Note 25") && output.contains("… and 2975 more"));
    assert!(output.contains("^^^^ results[2000].url is null"));
    assert!(output.lines().all(|line| line.len() < 200));
}

#[test]
fn users_text_stays_text_in_every_format() {
    let hostile = "\n::error::x \u{1b}[2J \u{202e} ##[group] <script>";
    let manifest = plugin_with_card(&card(
        &json!([{"type": hostile}, {"type": "TextBlock", "text": "${title}"}]),
    ));
    let response = json!({"results": [{"title": hostile, "url": hostile}]});
    let sandbox = Sandbox::pair(&manifest, response);
    for format in FORMATS {
        let output = sandbox.run(&format!("{PAIR} -v --format {format} --html page.html")).stdout;
        assert!(!output.contains(['\u{1b}', '\u{202e}']) && !output.contains("##["), "{output}");
        assert!(!output.lines().any(|line| line.trim_start().starts_with("::error::")), "{output}");
    }
    assert!(!sandbox.text("page.html").contains("<script"));
    assert_eq!(sandbox.check().each("title"), [hostile]);
}

#[test]
fn tokens_are_not_echoed() {
    let item = json!([{"title": "Note", "url": "https://me:hunter2@example.com/1"}]);
    for capture in [
        json!({"results": item}).to_string(),
        "HTTP/1.1 401 Unauthorized\r\nSet-Cookie: id=hunter2\r\n\r\n".to_owned(),
        "HTTP/1.1 200 OK\r\nSet-Cookie: id=hunter2\r\n\r\n{\"results\": [".to_owned(),
        "> POST /mcp HTTP/1.1\n> Authorization: Bearer hunter2\n".to_owned(),
        "Authorization: Bearer hunter2\n\n{}".to_owned(),
    ] {
        let sandbox = Sandbox::pair(&plugin(&semantics()), capture);
        for format in ["text", "sarif", "github"] {
            let flags = format!("-v --fail-on warning --format {format} --html page.html");
            let run = sandbox.run(&format!("{PAIR} {flags}"));
            assert_eq!(run.status, 1);
            assert!(!(run.stdout + &sandbox.text("page.html")).contains("hunter2"));
        }
    }
}

#[test]
fn completions_cover_four_shells() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Sandbox::new().run(&format!("--completions {shell}")).stdout.contains("fail-on"));
    }
}
