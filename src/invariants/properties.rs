//! Seeded property tests.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{manifest_with, with_report};
use crate::check::Report;
use crate::manifest::Field;
use crate::resolve::Status;

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn text() -> impl Strategy<Value = String> {
    "[a-c é出🐝\"\\\\/\n\t:{}#\\[\u{1b}\u{202e}]{0,8}"
}

fn value() -> impl Strategy<Value = Value> {
    let key = prop_oneof![
        select(
            ["results", "url", "title", "content", "type", "text", "data", "result", "jsonrpc"]
                .as_slice()
        )
        .prop_map(String::from),
        text()
    ];
    let leaf = prop_oneof![
        select(vec![
            Value::Null,
            json!(true),
            json!(-1.5),
            json!("text"),
            json!("https://example.com"),
            json!("{}")
        ]),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((key.clone(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

/// Up to `most` of the pieces, one after the other.
fn soup(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

fn expression() -> impl Strategy<Value = String> {
    let leaf = select(
        [
            "name", "tags", "price", "note", "owner", "absent", "$root", "$index", "''", "'a'",
            "0", "3", "9999999", "null",
        ]
        .as_slice(),
    );
    let functions = "if concat join replace split substring select where json count \
        formatNumber formatDateTime int first string exp";
    leaf.prop_map(String::from).prop_recursive(5, 30, 3, move |inner| {
        let call = (select(functions.split(' ').collect::<Vec<_>>()), vec(inner.clone(), 1..4));
        prop_oneof![
            call.prop_map(|(name, arguments)| format!("{name}({})", arguments.join(", "))),
            (
                inner.clone(),
                select(["+", "/", "^", "==", "<", "&&", "??", "&"].as_slice()),
                inner.clone()
            )
                .prop_map(|(left, operator, right)| format!("({left} {operator} {right})")),
            (inner.clone(), inner).prop_map(|(list, index)| format!("{list}[{index}]")),
        ]
    })
}

/// One of each layer, or none; the flags choose.
fn wrap(
    payload: &Value,
    [as_text, in_rpc, in_batch, as_events, is_pretty, has_head, with_crlf, as_utf16]: [bool; 8],
) -> Vec<u8> {
    let spell = |value: &Value| if is_pretty { format!("{value:#}") } else { value.to_string() };
    let mut message = payload.clone();
    if as_text {
        let block = |text: &str| json!({"type": "text", "text": text});
        message = json!({"content": [block("Found some."), block(&spell(&message))]});
    }
    if in_rpc {
        message = json!({"jsonrpc": "2.0", "id": 1, "result": message});
    }
    if in_rpc && in_batch {
        message = json!([{"jsonrpc": "2.0", "method": "notifications/progress"}, message]);
    }
    let mut body = spell(&message);
    if as_events {
        body = format!(
            ": hello\n\nid: 1\ndata:\n\nevent: message\ndata: {}",
            body.replace('\n', "\ndata: ")
        );
    }
    if has_head {
        body =
            format!("HTTP/1.1 100 Continue\n\nHTTP/2 200 \ntransfer-encoding: chunked\n\n{body}");
    }
    if with_crlf {
        body = body.replace('\n', "\r\n");
    }
    if as_utf16 {
        format!("\u{feff}{body}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else {
        body.into_bytes()
    }
}

fn check<T>(items: &[Value], layers: [bool; 8], read: impl FnOnce(&Report) -> T) -> T {
    let properties = json!({"title": "$.title", "url": "$.url"});
    let manifest = manifest_with(&json!({"data_path": "$.results", "properties": properties}));
    with_report(&manifest, &wrap(&json!({"results": items}), layers), read).unwrap()
}

fn citations(report: &Report) -> Vec<(Status, [Option<String>; 5])> {
    let citations = report.previews.iter().flat_map(|preview| &preview.citations);
    citations
        .map(|cited| (cited.status, Field::ALL.map(|field| cited.text(field).map(Into::into))))
        .collect()
}

fn item(url: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    (text(), url).prop_map(|(title, url)| json!({"title": title, "url": url}))
}

const PATH_PIECES: &[&str] = &[
    "$", ".", "hits", "[", "]", "*", "0", "'", "\\", "?", "@", "=", "(", ")", ",", " ", "-", "é",
    "${{A}}",
];

const TRAFFIC_PIECES: &[&str] = &[
    "POST /a HTTP/1.1\r\n",
    "GET http://other/a HTTP/1.0\r\n",
    "HTTP/1.1 200 OK\r\n",
    "Host: other\r\n",
    "Content-Length: 2\r\n",
    "Transfer-Encoding: chunked\r\n",
    "\r\n",
    "\n",
    "2\r\nab\r\n",
    "0\r\n",
    "ffffffffffffffffff",
];
const READER_PIECES: &[&str] = &[
    "data: ",
    "id:",
    "\n",
    "\r",
    "{",
    "}",
    "[",
    "\"",
    "\\",
    ":",
    "=",
    "é",
    "token",
    "https://",
    "@",
    "Content-Length: 2",
];

const FILLING_PIECES: &[&str] =
    &["${{A}}", "${{B}}", "$[file('a.txt')]", "$", ".", "é", "\"", "\\", "hits", "{{", "}}"];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn wrappers_do_not_change_the_citations(items in vec(item(value()), 0..4), layers: [bool; 8]) {
        let bare = check(&items, [false; 8], citations);
        prop_assert_eq!(bare.len(), items.len());
        prop_assert_eq!(check(&items, layers, citations), bare);
    }

    #[test]
    fn a_reported_position_points_at_the_value_it_names(
        mut items in vec(item(Just(json!("https://example.com"))), 0..4),
        layers: [bool; 8],
    ) {
        items.push(json!({"title": "last", "url": 12345}));
        let diagnostics = check(&items, layers, |report| report.diagnostics.clone());
        let missing = diagnostics.iter().find(|found| found.rule.name == "missing-url").unwrap();
        let span = &missing.finding.primary.span;
        let line = span.source.text.lines().nth(span.start().line - 1).unwrap();
        let marked: String = line.chars().skip(span.start().column - 1).take(5).collect();
        prop_assert_eq!(marked, "12345");
    }

    #[test]
    fn any_payload_is_judged(payload in value(), layers: [bool; 8]) {
        super::capture(&wrap(&payload, layers));
    }

    #[test]
    fn any_damage_is_judged(payload in value(), layers: [bool; 8], place: Index, byte: u8) {
        let mut bytes = wrap(&payload, layers);
        let place = place.index(bytes.len());
        super::capture(&bytes[..place]);
        bytes[place] = byte;
        super::capture(&bytes);
    }

    #[test]
    fn every_value_is_located(document in value()) {
        super::positions(&format!("{document:#}").replace('🐝', "\\ud83d\\udc1d"));
    }

    #[test]
    fn any_path_is_judged(text in soup(PATH_PIECES, 9)) {
        super::path(&text);
        super::path(&format!("$.{text}"));
    }

    #[test]
    fn any_expression_is_judged(
        expression in expression(),
        noise in soup(&["${", "}", "'", "(", "\\", "`", "é", "name", "{"], 6),
    ) {
        super::expression(&format!("${{{expression}}}"));
        super::expression(&format!("{noise}${{{expression}}}"));
    }

    #[test]
    fn deep_expressions_are_refused(
        depth in 65..200_usize,
        (open, close) in select(vec![("(", ")"), ("!", ""), ("not(", ")"), ("[", "]")]),
    ) {
        let text = format!("${{{}name{}}}", open.repeat(depth), close.repeat(depth));
        let card = json!({"type": "AdaptiveCard", "body": [{"type": "TextBlock", "text": text}]});
        let manifest = manifest_with(&json!({"data_path": "$", "static_template": card}));
        let refusal = with_report(&manifest, b"[]", |report| report.refusals[0].to_string());
        prop_assert!(refusal.unwrap().contains("limit of 64"));
    }

    #[test]
    fn any_text_is_read(text in soup(READER_PIECES, 14)) {
        super::readers::secrets(&text);
        super::readers::editor(&text);
        super::readers::events(text.as_bytes());
    }

    #[test]
fn any_traffic_passes_unchanged(text in soup(TRAFFIC_PIECES, 12)) { super::readers::traffic(text.as_bytes()); }

#[test]
fn any_filling_leads_back_to_the_source(path in soup(FILLING_PIECES, 4), value in soup(FILLING_PIECES, 3)) {
        let manifest = manifest_with(&json!({"dataPath": path, "properties": {"url": path}}));
        super::readers::placeholders(&format!("{manifest}\0A={value}\0{value}"));
    }

    #[test]
    fn fixes_settle(
        key in select(vec!["data_path", "dataPath"]),
        path in select(vec!["hits", "$", "$.results", ".hits[]"]),
        url in value(),
    ) {
        let properties = json!({"Title": "$.hits[0].name", "url": url});
        super::fixes(&manifest_with(&json!({key: path, "properties": properties})));
    }
}
