//! A secret in a capture reaches no output but the citations of the JSON report.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::samples::{card, plugin_with_card, rpc, tool_result};
use crate::sandbox::{PAIR, Sandbox};

/// Each gives a member that holds the secret at `@@`.
const CARRIERS: [(&str, &str); 8] = [
    ("access_token", "@@"),
    ("Password", "@@"),
    ("x-api-key", "@@"),
    ("note", "send Bearer @@ along"),
    ("url", "https://@@@example.com/1"),
    ("url", "https://me:a/@@@example.com/1"),
    ("url", "https://example.com/1?a=1&sig=@@"),
    ("title", "see https://example.com/#access_token=@@"),
];

#[derive(Clone, Copy, Debug)]
enum Wrapper {
    None,
    Pretty,
    TextBlock,
    Events,
    ToolError,
    HttpError,
    PythonRepr,
    CutOff,
}

fn capture(body: &Value, wrapper: Wrapper, secret: &str) -> String {
    let head = |status| {
        format!("HTTP/1.1 {status} X\r\nSet-Cookie: id={secret}\r\nX-Own: {secret}\r\n\r\n")
    };
    match wrapper {
        Wrapper::None => body.to_string(),
        Wrapper::Pretty => format!("{body:#}"),
        Wrapper::TextBlock => tool_result(body).to_string(),
        Wrapper::Events => format!("{}data: {}\n\n", head(200), rpc(1, &tool_result(body))),
        Wrapper::ToolError => {
            json!({"isError": true, "content": tool_result(body)["content"]}).to_string()
        }
        Wrapper::HttpError => format!("{}{body}", head(403)),
        Wrapper::PythonRepr => tool_result(body.to_string().replace('"', "'")).to_string(),
        Wrapper::CutOff => {
            let text = body.to_string();
            // A user part without a password cannot be told from a host once its `@` is gone.
            text[..=text.find(secret).unwrap() + secret.len()].to_owned()
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_planted_secret_is_never_shown(
        secret in "[a-z][0-9][A-Za-z0-9]{10,90}",
        (name, carrier) in select(CARRIERS.to_vec()),
        holder in select(vec!["", "/results/0", "/results/1", "/results/1/owner"]),
        list in select(vec!["results", "hits"]),
        wrapper in select(vec![
            Wrapper::None, Wrapper::Pretty, Wrapper::TextBlock, Wrapper::Events,
            Wrapper::ToolError, Wrapper::HttpError, Wrapper::PythonRepr, Wrapper::CutOff,
        ]),
    ) {
        let items = json!([{"title": "A", "url": "https://example.com/a"}, {"url": null, "owner": {}}]);
        let mut body = json!({"results": items});
        body.pointer_mut(holder).unwrap()[name] = carrier.replacen("@@", &secret, 1).into();
        let body = serde_json::from_str(&body.to_string().replace("results", list)).unwrap();
        let binding = format!("$root['{name}']");
        let texts = [format!("${{{binding}}}"), format!("a ${{formatNumber({binding}, 2)}}")];
        let manifest = plugin_with_card(&card(&texts.map(|text| json!({"type": "TextBlock", "text": text})).into_iter().collect()));
        let sandbox = Sandbox::pair(&manifest, capture(&body, wrapper, &secret));

        let run = sandbox.run(&format!("{PAIR} -v --html page.html --sarif log.sarif"));
        let mut json = sandbox.check().json;
        json["previews"].take();
        let github = sandbox.run(&format!("{PAIR} --format github")).stdout;
        let files = ["page.html", "log.sarif"].map(|file| sandbox.text(file));
        for shown in [run.stdout, run.stderr, json.to_string(), github].into_iter().chain(files) {
            for part in [&secret[..10], &secret[secret.len() - 10..]] {
                prop_assert!(!shown.contains(part), "{shown}");
            }
        }
    }
}
