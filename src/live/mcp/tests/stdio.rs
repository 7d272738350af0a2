//! Servers that are shell scripts.

use std::fs::File;
use std::io::Read;
use std::process::Command;
use std::thread;

use serde_json::json;

use super::{BRIEF, PATIENT, impatient, search};
use crate::live::{CallError, Endpoint, McpClient, ServerCommand};

/// `take` reads a message and finds its id, and `reply` answers that with a result.
const FUNCTIONS: &str = r#"
    take() { read -r line || exit; id=${line#*\"id\":}; id=${id%%,*}; }
    reply() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
    greet() { take; reply '{"protocolVersion":"2025-06-18"}'; take; }
"#;

fn start(script: &str) -> Result<McpClient, CallError> {
    let command_line = shell_words::join(["sh", "-c", &format!("{FUNCTIONS}{script}")]);
    McpClient::connect(
        &Endpoint::Stdio(ServerCommand { line: command_line, folder: None }),
        PATIENT,
    )
}

#[test]
fn hands_back_the_line_as_it_is_even_if_malformed() {
    let client = start(r#"greet; take; echo; reply '{ "n": NaN }'"#).unwrap();
    assert_eq!(search(&client).unwrap(), r#"{"jsonrpc":"2.0","id":2,"result":{ "n": NaN }}"#);
}

#[test]
fn discovers_a_server_that_refuses_to_initialize() {
    let script = r#"
        take; echo '{"jsonrpc":"2.0","id":1,"error":{"code":-32601}}'
        take; reply '{"supportedVersions":["2026-07-28"]}'
        take; reply "$line""#;
    let echo = search(&start(script).unwrap()).unwrap();
    assert!(echo.contains(r#""io.modelcontextprotocol/protocolVersion":"2026-07-28""#), "{echo}");
}

#[test]
fn answers_a_ping_on_the_way() {
    let script = r#"greet; take
        echo '{"jsonrpc":"2.0","method":"notifications/message"}'
        echo '{"jsonrpc":"2.0","id":"p","method":"ping"}'
        read -r pong; reply "$pong""#;
    let echo = search(&start(script).unwrap()).unwrap();
    assert!(echo.contains(r#"{"jsonrpc":"2.0","id":"p","result":{}}"#), "{echo}");
}

#[test]
fn calls_at_once_get_their_own_replies() {
    let script = r#"greet; take; first=$line; first_id=$id
        take; reply "$line"; id=$first_id; reply "$first""#;
    let client = &start(script).unwrap();
    thread::scope(|scope| {
        for name in ["apples", "pears"] {
            scope.spawn(move || {
                let echo = client.call(&json!({"name": name}), &json!({})).unwrap().body;
                assert!(String::from_utf8(echo).unwrap().contains(name));
            });
        }
    });
}

#[test]
fn a_missing_program_cannot_start() {
    let endpoint =
        Endpoint::Stdio(ServerCommand { line: "./no-such-server --flag".into(), folder: None });
    let failure = McpClient::connect(&endpoint, PATIENT).err().unwrap();
    assert!(failure.to_string().starts_with("cannot start `./no-such-server`: "), "{failure}");
}

#[test]
fn an_exit_is_reported_with_the_end_of_a_flood_of_errors() {
    // The child that stays behind holds both pipes open.
    let script = "greet; take; sleep 600 & yes noise | head -n 99999 >&2; echo boom >&2; exit 3";
    let client = start(script).unwrap();
    let failure = search(&client).unwrap_err();
    let tail = "\nnoise".repeat(19);
    assert_eq!(
        failure.to_string(),
        format!("the server exited (exit status: 3); its output ends with:{tail}\nboom")
    );
    assert!(failure.is_fatal());
    assert_eq!(search(&client), Err(failure));
}

#[test]
fn a_log_on_standard_output_is_quoted() {
    let failure = start("yes Listening").err();
    assert_eq!(failure, Some(CallError::StrayOutput { line: "Listening".into() }));
}

#[test]
fn an_endless_line_ends_at_the_size_limit() {
    assert_eq!(start("cat /dev/zero").err(), Some(CallError::EndlessLine));
}

#[test]
fn endless_pages_end() {
    let script = r#"greet; while take; do reply "{\"tools\":[],\"nextCursor\":\"$id\"}"; done"#;
    assert_eq!(start(script).unwrap().list_tools(), Err(CallError::EndlessToolList));
}

#[test]
fn a_server_that_floods_and_never_reads_times_out() {
    let client = start(r#"greet; yes '{"jsonrpc":"2.0","id":1,"method":"ping"}'"#).unwrap();
    let more_than_a_pipe_holds = json!({"text": "x".repeat(1 << 18)});
    let outcome = impatient(client).call(&json!({"name": "a"}), &more_than_a_pipe_holds);
    assert_eq!(outcome, Err(CallError::TimedOut(BRIEF)));
}

#[test]
fn a_call_that_times_out_is_cancelled_and_the_next_goes_on() {
    let script = r#"greet; take; read -r notice; reply '"late"'; take; reply "$notice""#;
    let client = impatient(start(script).unwrap());
    assert_eq!(search(&client), Err(CallError::TimedOut(BRIEF)));
    let echo = search(&McpClient { timeout: PATIENT, ..client }).unwrap();
    assert!(echo.contains(r#""notifications/cancelled","params":{"requestId":2"#), "{echo}");
}

#[test]
fn dropping_the_client_ends_a_stubborn_grandchild() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let script = format!(
        "trap '' TERM; greet; (echo started; sleep 30; echo survived) > '{}' & wait",
        pipe.display()
    );
    let client = start(&script).unwrap();
    let mut pipe = File::open(pipe).unwrap();
    pipe.read_exact(&mut [0; "started\n".len()]).unwrap();
    drop(client);
    // The pipe ends when the last process that holds it is gone.
    assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
}

#[test]
fn an_error_without_an_id_answers_the_open_call_and_not_a_notification() {
    let script = r#"error() { printf '{"jsonrpc":"2.0","id":null,"error":{"message":"%s"}}\n' "$1"; }
        greet; error notification; take; reply '"first"'; take; error second; take"#;
    let client = start(script).unwrap();
    assert!(search(&client).unwrap().contains("first"));
    assert!(search(&client).unwrap().contains("second"));
}
