//! What people pipe in, beyond the recorded cases.

use serde_json::json;

use crate::samples::{
    call, mcp_plugin, notes, plugin, results, rpc, text_block, tool_result, utf16,
};
use crate::sandbox::{Report, Sandbox, elements, text};

fn check(capture: impl AsRef<[u8]>) -> Report {
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &mcp_plugin());
    sandbox.pipe(capture, "--format json ai-plugin.json").report()
}

#[test]
fn each_wrapper_is_peeled_and_named() {
    let result = tool_result(results());
    let reply = rpc(1, &result);
    let progress = json!({"jsonrpc": "2.0", "method": "notifications/progress"});
    let several_lines = format!("{reply:#}").replace('\n', "\rdata:");
    for (capture, layers) in [
        (result.to_string(), "MCP text block"),
        (result["content"].to_string(), "MCP text block"),
        (json!({"result": result}).to_string(), "MCP Inspector > MCP text block"),
        (json!([progress, reply]).to_string(), "batch > JSON-RPC > MCP text block"),
        (format!("{progress}\r\n{reply}\r\n"), "JSON Lines > JSON-RPC > MCP text block"),
        (format!("{}\n{}", notes(2)[0], notes(2)[1]), "JSON Lines"),
        (
            format!("id: 1\rdata\r\r: ping\revent: message\rdata:{several_lines}"),
            "server-sent events > JSON-RPC > MCP text block",
        ),
        (
            format!("HTTP/1.1 307 Moved\r\nlocation: /\r\n\r\nHTTP/2 200 \r\n\r\n{}", results()),
            "HTTP",
        ),
    ] {
        let report = check(&capture);
        let peeled: Vec<_> =
            elements(&report.json["previews"][0]["layers"]).iter().map(text).collect();
        assert_eq!(peeled.join(" > "), layers, "{capture}");
        assert_eq!(report.each("title"), ["Note 1", "Note 2"], "{capture}");
        report.assert_clean();
    }
}

#[test]
fn a_transcript_gives_one_preview_for_each_result() {
    let reply = |id, count| rpc(id, &tool_result(notes(count)));
    let lines = [call(1, "one"), call(2, "two"), reply(2, 2), reply(1, 1)];
    let report = check(lines.map(|line| line.to_string()).join("\n"));
    let previews = elements(&report.json["previews"]).iter();
    let counts =
        previews.map(|preview| (text(&preview["function"]), elements(&preview["citations"]).len()));
    assert_eq!(counts.collect::<Vec<_>>(), [("two", 2), ("one", 1)]);
}

#[test]
fn a_fault_of_the_server_is_named_in_its_authors_terms() {
    let untyped = |kind| json!({"content": [{"type": kind, "text": results().to_string()}]});
    let cased = |[content, kind, text]: [&str; 3]| {
        let block = |words: String| json!({kind: "text", text: words});
        json!({content: [block("Found 2".into()), block(results().to_string())]})
    };
    let link = json!({"type": "resource_link", "uri": "https://example.com/1", "name": "Note"});
    let twice = json!(results().to_string());
    for (result, rule, words) in [
        (tool_result("{'results': None}"), "text-not-json", "`json.dumps(d)`"),
        (tool_result("[object Object]"), "text-not-json", "`JSON.stringify(value)`"),
        (tool_result(format!("```json\n{}\n```", results())), "text-not-json", "code fence"),
        (tool_result(twice), "double-encoded", "serialise once"),
        (tool_result(tool_result(results())), "double-encoded", "second MCP result"),
        (json!({"content": [], "results": notes(1)}), "data-outside-text-block", "`{results}`"),
        (untyped(json!("TEXT")), "data-outside-text-block", "`type` is not `text`"),
        (untyped(json!(null)), "data-outside-text-block", "`type` is not `text`"),
        (cased(["Content", "Type", "Text"]), "data-outside-text-block", "`Content` is not"),
        (cased(["Content", "type", "text"]), "data-outside-text-block", "`Content` is not"),
        (cased(["content", "type", "Text"]), "data-outside-text-block", "`Text` is not"),
        (cased(["content", "Type", "text"]), "data-outside-text-block", "`Type` is not"),
        (json!({"content": [link]}), "data-outside-text-block", "resource links"),
        (
            json!({"content": [text_block("Found 2")], "structured_content": results()}),
            "data-outside-text-block",
            "the same JSON in a text block",
        ),
        (
            json!({"content": [text_block("No access")], "is_error": true}),
            "tool-error",
            "No access",
        ),
        (json!({"resultType": "input_required"}), "not-a-tool-result", "`input_required`"),
        (
            json!({"task": {"taskId": "1", "status": "working", "ttl": 1}}),
            "not-a-tool-result",
            "a task",
        ),
    ] {
        check(rpc(1, &result).to_string()).assert_only(rule, words);
    }
}

#[test]
fn an_api_record_that_keeps_json_in_a_text_is_no_mistyped_block() {
    let record = json!({"title": "A", "Content": [{"Text": results().to_string()}]});
    let report = Sandbox::pair(&plugin(&json!({"data_path": "$"})), record).check();
    assert_eq!(report.rules(), ["missing-url"]);
}

#[test]
fn ordinary_ways_to_save_a_file_give_the_same_report() {
    let manifest = format!("{:#}", mcp_plugin());
    let response = format!("{:#}", json!([{"title": "出張 🐝", "url": null}]));
    let report = |save: fn(&str) -> Vec<u8>| {
        Sandbox::new()
            .with("ai-plugin.json", save(&manifest))
            .with("response.json", save(&response))
            .check()
    };
    let clean = report(|text| text.into());
    assert_eq!(clean.each("title"), ["出張 🐝"]);
    assert_eq!(report(|text| format!("\u{feff}{text}").into()), clean);
    assert_eq!(report(|text| text.replace('\n', "\r\n").into()), clean);
    assert_eq!(report(|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)), clean);
    assert_eq!(report(|text| utf16(text, u16::to_be_bytes)), clean);
}

#[test]
fn bytes_of_another_encoding_are_refused_rather_than_misread() {
    check(b"[{\"title\": \"Caf\xe9\"}]").assert_only("invalid-json", "save it as UTF-8");
}

#[test]
fn empty_standard_input_is_no_response_unless_it_was_asked_for() {
    let sandbox = Sandbox::new().with_json("ai-plugin.json", &mcp_plugin());
    assert!(sandbox.pipe("\n", "ai-plugin.json").stdout.contains("\nno response"));
    assert!(sandbox.pipe("junk", "ai-plugin.json --no-stdin").stdout.contains("\nno response"));
    assert!(sandbox.pipe("junk", ".").stdout.contains("\nno response"));
    sandbox.pipe("", "ai-plugin.json -").assert_refused("standard input is empty");
}

#[test]
fn the_runtime_of_each_response_decides_whether_its_body_is_mcp() {
    let body = json!({"content": [], "structuredContent": results()});
    let mut mcp = mcp_plugin();
    mcp["functions"] = json!([{"name": "lookup"}]);
    let sandbox = Sandbox::new()
        .with_json(
            "api/ai-plugin.json",
            &plugin(&json!({"data_path": "$.structuredContent.results"})),
        )
        .with_json("mcp/ai-plugin.json", &mcp)
        .with_json("search.json", &body)
        .with_json("lookup.json", &body);
    sandbox.report(". search.json").assert_clean();
    assert_eq!(sandbox.report(". lookup.json").rules(), ["data-outside-text-block"]);
}
