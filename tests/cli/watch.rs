//! `--watch`, and `--format short` with its problem matcher.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use regex::Regex;
use serde_json::Value;

use crate::editor::PATIENCE;
use crate::lsp::{MANIFEST, RECORDING, edited, sound};
use crate::sandbox::{Sandbox, in_repository, text};

struct Watch {
    process: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = sandbox.command(&format!("--watch --format short {arguments}"));
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = mpsc::channel();
        let mut output = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        Self { process: command.spawn().unwrap(), lines }
    }

    /// What the next check prints, between the lines that the problem matcher waits for.
    fn next_check(&self) -> String {
        let background = &matcher()["background"];
        let [begins, ends] = ["beginsPattern", "endsPattern"].map(|key| pattern(&background[key]));
        let mut lines = std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE).unwrap());
        assert!(begins.is_match(&lines.next().unwrap()));
        lines.take_while(|line| !ends.is_match(line)).collect()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn matcher() -> Value {
    let package = fs::read(in_repository("packaging/vscode/package.json")).unwrap();
    serde_json::from_slice::<Value>(&package).unwrap()["contributes"]["problemMatchers"][0].take()
}

fn pattern(written: &Value) -> Regex {
    Regex::new(text(written)).unwrap()
}

/// It is done in one step, so that no check sees half of the file.
fn save(sandbox: &Sandbox, name: &str, content: &str) {
    fs::write(sandbox.path(".saving"), content).unwrap();
    fs::rename(sandbox.path(".saving"), sandbox.path(name)).unwrap();
}

#[test]
fn each_change_is_checked_and_rewrites_the_page() {
    let sandbox = sound();
    let watch = Watch::start(&sandbox, "--html page.html --sarif log.json");
    assert_eq!(watch.next_check(), "");
    assert!(sandbox.text("page.html").contains("2 of 2 citations clickable"));
    save(&sandbox, RECORDING, r#"{"results": [{"title": "A", "url": null}]}"#);
    assert!(watch.next_check().contains("error[missing-url]"));
    assert!(sandbox.text("page.html").contains("0 of 1 citation clickable"));
}

#[test]
fn it_outlives_a_failure_and_leaves_standard_input_alone() {
    let sandbox = sound();
    let watch = Watch::start(&sandbox, MANIFEST);
    assert_eq!(watch.next_check(), "");
    fs::remove_file(sandbox.path(MANIFEST)).unwrap();
    assert!(watch.next_check().contains("cannot read ai-plugin.json"));
    save(&sandbox, MANIFEST, &edited("$.results", "$.hits"));
    assert!(watch.next_check().contains("data-path-no-match"));
}

#[test]
fn what_cannot_be_watched_is_refused() {
    sound().run("--watch ai-plugin.json -").assert_refused("--watch needs files");
    sound().run("--watch absent.json").assert_refused("cannot read absent.json");
    sound().run("--watch --fix").assert_refused("cannot be used with");
}

#[cfg(unix)]
#[test]
fn it_ends_when_its_reader_leaves() {
    let sandbox = sound();
    let mut command = sandbox.command("--watch");
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(process.stdout.take());
    assert!(process.wait().unwrap().success());
}

#[test]
fn the_problem_matcher_reads_the_short_format() {
    let run = Sandbox::example("broken").run("ai-plugin.json response.json --format short");
    let line = "response.json:11:14: error[missing-url]: 1 of 2 citations is not clickable";
    assert_eq!((run.status, run.stdout), (1, format!("{line}\n")));
    let described = &matcher()["pattern"];
    let groups = pattern(&described["regexp"]).captures(line).unwrap();
    let parts = ["file", "line", "column", "severity", "code", "message"]
        .map(|part| &groups[described[part].as_u64().unwrap() as usize]);
    let message = "1 of 2 citations is not clickable";
    assert_eq!(parts, ["response.json", "11", "14", "error", "missing-url", message]);
}

#[test]
fn a_change_of_the_environment_is_checked() {
    let sandbox = sound()
        .with(MANIFEST, edited("$.results", "$.${{LIST}}"))
        .with("env/.env.dev", "LIST=results");
    let watch = Watch::start(&sandbox, &format!("{MANIFEST} --env dev"));
    assert_eq!(watch.next_check(), "");
    save(&sandbox, "env/.env.dev", "LIST=hits");
    assert!(watch.next_check().contains("data-path-no-match"));
}

#[test]
fn a_call_that_may_change_data_is_made_once() {
    use crate::script::{at, calls, reading, scripted};
    let results = crate::samples::results();
    let server = scripted(
        serde_json::json!({"create_note": {"returns": results}, "search": reading(&[], results.clone())}),
    );
    let config = r#"{"calls": [{"function": "create_note"}]}"#;
    let sandbox = Sandbox::new().with("citecheck.json", config);
    let watch = Watch::start(&sandbox, &at(&server, ""));
    watch.next_check();
    let sandbox = sandbox.with("notes.json", "[]").with("next", format!("{config}\n"));
    fs::rename(sandbox.path("next"), sandbox.path("citecheck.json")).unwrap();
    watch.next_check();
    assert_eq!(calls(&server), ["create_note {}", "search {}", "search {}"]);
}
