//! When citecheck cannot check, or cannot write.

use std::process::Stdio;

use serde_json::json;

use crate::samples::{mcp_plugin, notes, plugin, results, semantics};
use crate::sandbox::{Run, Sandbox};

fn sound() -> Sandbox {
    Sandbox::pair(&plugin(&semantics()), results())
}

#[test]
fn a_wrong_argument_is_named() {
    let sandbox = sound()
        .with("empty/notes.txt", "")
        .with("cut.zip", b"PK\x03\x04")
        .with("api.yaml", "openapi: 3.1.0");
    for (arguments, words) in [
        ("absent.json", "cannot read absent.json"),
        ("ai-plugin.json absent.json", "cannot read absent.json"),
        ("ai-plugin.json empty", "use `--responses empty`"),
        ("ai-plugin.json ai-plugin.json", "is a manifest, not a response"),
        ("response.json ai-plugin.json", "citecheck ai-plugin.json response.json"),
        ("api.yaml", "is not a plugin manifest"),
        ("empty", "no plugin manifest found in empty"),
        ("cut.zip", "cannot read the zip cut.zip"),
        ("--responses absent", "cannot read the responses folder absent"),
        ("--config absent.json", "cannot read absent.json"),
        ("ai-plugin.json - -", "only once"),
        ("--html absent/page.html", "cannot write absent/page.html"),
    ] {
        sandbox.run(arguments).assert_refused(words);
    }
}

#[test]
fn a_flag_that_does_nothing_gets_a_remark() {
    let sandbox = sound().with_json("tools.json", &json!({"tools": [{"name": "search"}]}));
    for (arguments, words) in [
        (". --unsafe-fixes", "--unsafe-fixes was not used"),
        (". --tools tools.json", "--tools was not used"),
        (". --diff --format json", "--format was not used"),
    ] {
        let run = sandbox.pipe(results().to_string(), arguments);
        assert!(run.status == 0 && run.stderr.contains(words), "{run:?}");
    }
    let sandbox = sandbox.with_json("ai-plugin.json", &mcp_plugin());
    assert_eq!(sandbox.run(". --tools tools.json").stderr, "");
}

#[test]
fn paths_may_hold_spaces_and_other_scripts() {
    let paths = ["My plugins/出張 é.json", "My plugins/ответ 1.json"];
    let sandbox =
        Sandbox::new().with_json(paths[0], &plugin(&semantics())).with_json(paths[1], &results());
    let report = Run::of(sandbox.command("--format json").args(paths)).report();
    report.assert_clean();
    assert_eq!(report.json["previews"][0]["response"], paths[1]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::pair(&plugin(&semantics()), json!({"results": notes(3000)}));
    for flags in ["-v", "--format json"] {
        let mut command = sandbox.command(&format!("ai-plugin.json response.json {flags}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let sandbox = sound();
    for flags in ["", "--format json", "--list-rules", "--completions bash"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        Run::of(sandbox.command(flags).stdout(full)).assert_refused("No space left");
    }
    sandbox.run("--sarif /dev/full").assert_refused("cannot write /dev/full");
}
