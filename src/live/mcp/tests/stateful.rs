//! HTTP servers of the revisions that begin with `initialize`.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use super::{BRIEF, actions, connect, impatient, last_request, search};
use crate::live::mock::{Ending, Mock, Request, Response};
use crate::live::{Answer, CallError};

/// Shakes hands in a revision, numbers its sessions from 1, and leaves the rest to the closure.
fn server_of(
    revision: &'static str,
    respond: impl Fn(&Request) -> Response + Send + Sync + 'static,
) -> Mock {
    let sessions = AtomicUsize::new(1);
    Mock::start(move |request| match request.action().as_str() {
        "server/discover" => Response::new(400, "no session"),
        "initialize" => {
            let capabilities = json!({"tasks": {"requests": {"tools": {"call": {}}}}});
            let result = json!({"protocolVersion": revision, "capabilities": capabilities});
            let session = sessions.fetch_add(1, Ordering::SeqCst).to_string();
            Response::json(request.reply(result)).header("Mcp-Session-Id", &session)
        }
        "notifications/initialized" | "notifications/cancelled" | "POST" | "DELETE" => {
            Response::new(202, "")
        }
        _ => respond(request),
    })
}

fn server(respond: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Mock {
    server_of("2025-11-25", respond)
}

#[test]
fn speaks_each_revision_and_ends_its_session() {
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mock = server_of(revision, |request| Response::json(request.reply(json!({}))));
        search(&connect(&mock).unwrap()).unwrap();
        assert_eq!(
            actions(&mock),
            ["server/discover", "initialize", "notifications/initialized", "tools/call", "DELETE"]
        );
        for request in &mock.requests()[2..] {
            assert_eq!(request.header("mcp-session-id"), Some("1"));
            assert_eq!(request.header("mcp-protocol-version"), Some(revision));
            assert_eq!(request.header("authorization"), Some("Bearer open-sesame"));
        }
    }
}

#[test]
fn works_without_a_session() {
    let mock = Mock::start(|request| {
        Response::json(request.reply(json!({"protocolVersion": "2025-06-18"})))
    });
    search(&connect(&mock).unwrap()).unwrap();
    assert_eq!(last_request(&mock).action(), "tools/call");
    assert_eq!(last_request(&mock).header("mcp-session-id"), None);
}

#[test]
fn starts_a_new_session_once() {
    let mock = server(|request| match request.header("mcp-session-id") {
        Some("2") => Response::json("renewed"),
        _ => Response::new(404, ""),
    });
    assert_eq!(search(&connect(&mock).unwrap()).unwrap(), "renewed");
    assert_eq!(search(&connect(&mock).unwrap()), Err(CallError::SessionEnded));
}

#[test]
fn a_refused_handshake_says_why_but_shows_no_token() {
    let refusal = |mock: Mock| connect(&mock).err().unwrap().to_string();
    assert_eq!(
        refusal(Mock::start(|_| Response::new(403, "open-sesame\nis wrong"))),
        "the server refused the MCP handshake: HTTP 403, *** is wrong; check that this account and this machine may call it, or sign in with --login"
    );
    assert_eq!(
        refusal(server_of("2023-01-01", |_| Response::new(500, ""))),
        r#"the server speaks no MCP revision that citecheck knows, only "2023-01-01""#
    );
    assert_eq!(
        refusal(Mock::start(|_| Response::events(""))),
        "the server refused the MCP handshake: its events ended without a result"
    );
}

#[test]
fn lists_every_page() {
    let mock = server(|request| {
        Response::json(request.reply(match request.json()["params"]["cursor"].as_str() {
            None => json!({"tools": [{"name": "a"}], "nextCursor": "next"}),
            Some(_) => json!({"tools": [{"name": "b"}], "nextCursor": ""}),
        }))
    });
    let tools = connect(&mock).unwrap().list_tools();
    assert_eq!(tools, Ok(vec![json!({"name": "a"}), json!({"name": "b"})]));
}

#[test]
fn stops_at_a_cursor_that_came_before() {
    let mock =
        server(|request| Response::json(request.reply(json!({"tools": [], "nextCursor": "a"}))));
    assert_eq!(connect(&mock).unwrap().list_tools(), Err(CallError::EndlessToolList));
}

#[test]
fn quotes_a_reply_that_is_no_tool_list() {
    let mock = server(|_| Response::new(500, ""));
    let failure = connect(&mock).unwrap().list_tools().unwrap_err();
    assert_eq!(failure.to_string(), "the server did not list its tools: HTTP 500 without a body");
}

#[test]
fn hands_back_an_error_or_a_malformed_body_whole() {
    for (status, body) in [(200, "{ \"result\": NaN\n"), (503, "data: busy\n\n")] {
        let mock = server(move |_| Response::new(status, body));
        let answer = connect(&mock).unwrap().call(&json!({"name": "a"}), &json!({}));
        assert_eq!(answer, Ok(Answer { status: Some(status), body: body.into() }));
    }
}

#[test]
fn serves_the_server_on_the_way_and_stops_reading_at_the_reply() {
    let reply = r#"{ "jsonrpc": "2.0", "id": 3, "result": {"n": 1.0, "s": "\u00e9"} }"#;
    let mock = server(move |_| {
        let events = [
            r#"{"jsonrpc":"2.0","method":"notifications/progress"}"#,
            r#"{"jsonrpc":"2.0","id":3,"method":"ping"}"#,
            r#"{"jsonrpc":"2.0","id":"r","method":"roots/list"}"#,
            r#"{"jsonrpc":"2.0","id":99,"result":{}}"#,
            "keep-alive",
            reply,
        ];
        Response::events(events.map(|data| format!("data: {data}\n\n")).concat()).then(Ending::Hang)
    });
    let client = connect(&mock).unwrap();
    assert_eq!(search(&client).unwrap(), reply);
    let requests = mock.requests();
    assert_eq!(requests[4].json(), json!({"jsonrpc": "2.0", "id": 3, "result": {}}));
    assert_eq!(requests[5].json()["error"]["code"], -32601);
}

#[test]
fn hands_back_a_malformed_event() {
    let mock = server(|_| Response::events("data: {'result': None}\n\n"));
    assert_eq!(search(&connect(&mock).unwrap()).unwrap(), "{'result': None}");
}

#[test]
fn resumes_a_stream_after_its_last_event() {
    let reply = r#"{"jsonrpc":"2.0","id":3,"result":{}}"#;
    let mock = server(move |request| match request.header("last-event-id") {
        None => Response::events("id: a\nretry: 1\ndata:\n\n"),
        Some("a") => Response::events("id: b\ndata:\n\n"),
        Some(_) => Response::events(format!("data: {reply}\n\n")),
    });
    let client = connect(&mock).unwrap();
    assert_eq!(search(&client).unwrap(), reply);
    assert_eq!(actions(&mock)[3..], ["tools/call", "GET", "GET"]);
}

#[test]
fn a_stream_that_ends_early_fails_only_its_call() {
    let mock = server(|_| Response::events(": nothing\n\n"));
    let failure = search(&connect(&mock).unwrap()).unwrap_err();
    assert_eq!(failure.to_string(), "the reply broke off: its events ended without a result");
    assert!(!failure.is_fatal());
}

#[test]
fn cancels_a_call_that_floods_past_its_timeout() {
    let mock = server(|_| Response::events("").then(Ending::Repeat(": alive\n\n".into())));
    let client = impatient(connect(&mock).unwrap());
    assert_eq!(search(&client), Err(CallError::TimedOut(BRIEF)));
    let is_cancellation = |request: &Request| request.json()["params"]["requestId"] == 3;
    assert!(mock.requests().iter().any(is_cancellation));
}

#[test]
fn an_endless_event_ends_at_the_size_limit() {
    let mock = server(|_| Response::events("data: ").then(Ending::Repeat("x".repeat(1 << 16))));
    assert_eq!(search(&connect(&mock).unwrap()), Err(CallError::TooLarge));
}

#[test]
fn asks_for_a_task_where_the_tool_requires_one() {
    let mock = server(|request| match request.action().as_str() {
        "tools/call" => Response::json(request.reply(json!({"task": {"taskId": "t"}}))),
        _ => Response::json("the result"),
    });
    let client = connect(&mock).unwrap();
    let tool = json!({"name": "slow", "execution": {"taskSupport": "required"}});
    assert_eq!(client.call(&tool, &json!({})).unwrap().body, b"the result");
    assert_eq!(mock.requests()[3].json()["params"]["task"], json!({}));
    assert_eq!(last_request(&mock).action(), "tasks/result");
    assert_eq!(last_request(&mock).json()["params"], json!({"taskId": "t"}));
}

#[test]
fn resumes_a_stream_that_is_cut_inside_an_event() {
    let reply = r#"{"jsonrpc":"2.0","id":3,"result":{}}"#;
    let mock = server(move |request| match request.header("last-event-id") {
        Some("a") => Response::events(format!("id: b\ndata: {reply}\n\n")),
        _ => Response::events(format!("id: a\nretry: 1\ndata:\n\nid: b\ndata: {}", &reply[..30])),
    });
    assert_eq!(search(&connect(&mock).unwrap()).unwrap(), reply);
}

#[test]
fn a_task_is_cancelled_only_as_a_task() {
    let mock = server(|request| match request.action().as_str() {
        "tools/call" => Response::json(request.reply(json!({"task": {"taskId": "t"}}))),
        "tasks/result" => Response::events("").then(Ending::Hang),
        _ => Response::json("{}"),
    });
    let client = impatient(connect(&mock).unwrap());
    let tool = json!({"name": "slow", "execution": {"taskSupport": "required"}});
    assert_eq!(client.call(&tool, &json!({})), Err(CallError::TimedOut(BRIEF)));
    assert_eq!(actions(&mock)[3..], ["tools/call", "tasks/result", "tasks/cancel"]);
}

#[test]
fn a_lost_session_may_also_be_answered_with_400() {
    let mock = server(|request| match request.header("mcp-session-id") {
        Some("2") => Response::json("renewed"),
        _ => Response::new(400, "Bad Request: No valid session ID provided"),
    });
    assert_eq!(search(&connect(&mock).unwrap()).unwrap(), "renewed");
}
