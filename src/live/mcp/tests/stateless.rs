//! HTTP servers of 2026-07-28.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::{actions, connect, last_request, search};
use crate::live::CallError;
use crate::live::mock::{Mock, Request, Response};

/// Answers `server/discover`, and takes every other result from the closure.
fn server(result: impl Fn(&Request) -> Value + Send + Sync + 'static) -> Mock {
    Mock::start(move |request| {
        Response::json(request.reply(match request.action().as_str() {
            "server/discover" => json!({"supportedVersions": ["2026-07-28"]}),
            _ => result(request),
        }))
    })
}

fn task_server(state: impl Fn() -> Value + Send + Sync + 'static) -> Mock {
    server(move |request| match request.action().as_str() {
        "tools/call" => json!({"resultType": "task", "taskId": "t", "status": "working"}),
        _ => state(),
    })
}

#[test]
fn each_request_stands_alone() {
    let mock = server(|_| json!({"content": []}));
    let schema = json!({"properties": {"site": {"type": "string", "x-mcp-header": "Site"}}});
    let tool = json!({"name": "search", "inputSchema": schema});
    connect(&mock).unwrap().call(&tool, &json!({"site": "north"})).unwrap();

    assert_eq!(actions(&mock), ["server/discover", "tools/call"]);
    let call = last_request(&mock);
    let meta = &call.json()["params"]["_meta"];
    assert_eq!(meta["io.modelcontextprotocol/protocolVersion"], "2026-07-28");
    assert!(meta["io.modelcontextprotocol/clientCapabilities"].is_object());
    assert_eq!(call.header("mcp-protocol-version"), Some("2026-07-28"));
    assert_eq!(call.header("mcp-method"), Some("tools/call"));
    assert_eq!(call.header("mcp-name"), Some("search"));
    assert_eq!(call.header("mcp-param-site"), Some("north"));
}

#[test]
fn names_the_revisions_of_a_newer_server() {
    let refusal = json!({"error": {"code": -32022, "data": {"supported": ["2030-01-01"]}}});
    let mock = Mock::start(move |_| Response::new(400, refusal.to_string()));
    let offered = r#"["2030-01-01"]"#.into();
    assert_eq!(connect(&mock).err(), Some(CallError::NoCommonRevision { offered }));
}

#[test]
fn tries_again_when_a_refusal_lists_our_revision() {
    let refusal = json!({"error": {"code": -32022, "data": {"supported": ["2026-07-28"]}}});
    let mock = Mock::start(move |request| match request.json()["id"].as_u64() {
        Some(1) => Response::new(400, refusal.to_string()),
        _ => Response::json(request.reply(json!({"supportedVersions": ["2026-07-28"]}))),
    });
    connect(&mock).unwrap();
    assert_eq!(actions(&mock), ["server/discover", "server/discover"]);
}

#[test]
fn declines_a_question_and_echoes_the_state() {
    let mock = server(|request| match request.json()["params"].get("requestState") {
        Some(_) => json!({"content": []}),
        None => json!({
            "resultType": "input_required",
            "inputRequests": {"who": {"method": "elicitation/create"}},
            "requestState": "opaque",
        }),
    });
    assert!(search(&connect(&mock).unwrap()).unwrap().contains("content"));
    let retry = &last_request(&mock).json()["params"];
    assert_eq!(retry["inputResponses"], json!({"who": {"action": "decline"}}));
    assert_eq!(retry["requestState"], "opaque");
}

#[test]
fn a_request_for_input_that_cannot_be_met_is_the_answer() {
    for result in [
        json!({"resultType": "input_required", "inputRequests": {"a": {"method": "roots/list"}}}),
        json!({"resultType": "input_required", "requestState": "for ever"}),
    ] {
        let mock = server(move |_| result.clone());
        assert!(search(&connect(&mock).unwrap()).unwrap().contains("input_required"));
    }
}

#[test]
fn polls_a_task_to_its_end() {
    let is_done = AtomicBool::new(false);
    let mock = task_server(move || {
        if is_done.swap(true, Ordering::SeqCst) {
            json!({"status": "completed", "result": {"content": []}})
        } else {
            json!({"status": "working", "pollIntervalMs": 1})
        }
    });
    assert!(search(&connect(&mock).unwrap()).unwrap().contains("completed"));
    assert_eq!(actions(&mock)[1..], ["tools/call", "tasks/get", "tasks/get"]);
    assert_eq!(last_request(&mock).header("mcp-name"), Some("t"));
}

#[test]
fn cancels_a_task_that_will_not_end_in_time() {
    let mock = task_server(|| json!({"status": "working", "pollIntervalMs": 1e300}));
    assert!(matches!(search(&connect(&mock).unwrap()), Err(CallError::TimedOut(_))));
    assert_eq!(last_request(&mock).action(), "tasks/cancel");
}

#[test]
fn cancels_a_task_that_waits_for_input() {
    let mock = task_server(|| json!({"status": "input_required"}));
    assert!(search(&connect(&mock).unwrap()).unwrap().contains("input_required"));
    assert_eq!(last_request(&mock).action(), "tasks/cancel");
}

#[test]
fn an_error_of_this_revision_ends_the_handshake() {
    let refusal = json!({"error": {"code": -32021, "message": "needs sampling"}});
    let mock = Mock::start(move |_| Response::new(400, refusal.to_string()));
    assert!(connect(&mock).err().unwrap().to_string().contains("needs sampling"));
    assert_eq!(actions(&mock), ["server/discover"]);
}
