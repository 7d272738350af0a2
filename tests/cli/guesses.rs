//! The rules that guess about real data: when they fire, and when they stay silent.

use serde_json::{Value, json};

use crate::samples::{notes, plugin, semantics, text_block};
use crate::sandbox::{Report, Sandbox};

const PAGE: &str = "https://example.com/page";

fn check(data_path: &str, url: &str, response: &Value) -> Report {
    let semantics = json!({"data_path": data_path, "properties": {"title": "$.title", "url": url}});
    Sandbox::pair(&plugin(&semantics), response).check()
}

fn with_links(links: &[&str]) -> Report {
    let items: Vec<_> = links.iter().map(|url| json!({"title": url.len(), "url": url})).collect();
    check("$.results", "$.url", &json!({"results": items}))
}

#[test]
fn records_that_give_no_citation_are_found() {
    let next = "https://example.com/notes?page=2";
    let wrapped = json!([{"note": notes(1)[0]}, {"title": "B", "url": PAGE}]);
    let blocks =
        json!({"content": [text_block(json!({"results": notes(1)})), text_block(&notes(2)[1])]});
    for (data_path, url, response, words) in [
        (
            "$",
            "$.next",
            json!({"title": "All", "next": next, "notes": notes(3)}),
            "around 3 records",
        ),
        (
            "$",
            "$.url",
            json!({"title": "All", "url": PAGE, "total": 2, "notes": notes(2)}),
            "`notes`",
        ),
        ("$", "$.sources[0].url", json!({"title": "Answer", "sources": notes(3)}), "first of 3"),
        ("$", "$.citations[0]", json!({"title": "A", "citations": [PAGE, next]}), "first of 2"),
        ("$.results[0]", "$.url", json!({"results": notes(3)}), "skips 2 records"),
        ("$.results[*].note", "$.url", json!({"results": wrapped}), "starting at `results[1]`"),
        ("$.results", "$.url", json!({"results": [], "data": {"hits": notes(2)}}), "`data.hits`"),
        ("$.results", "$.url", blocks, "another text block"),
    ] {
        let report = check(data_path, url, &response);
        report.assert_only("records-not-cited", words);
        assert_eq!(report.verdicts(), ["suspect"]);
    }
}

#[test]
fn what_a_record_has_of_its_own_is_no_missed_record() {
    let record = |key: &str| json!({"id": 1, "title": "A", "url": PAGE, key: notes(2)});
    let links = json!([{"href": PAGE}, {"href": "https://example.com/edit"}]);
    let paging = json!({"total": 9, "name": "All", "url": "https://example.com/?page=2"});
    let blocks = json!({"content": [text_block(json!({"results": notes(1)})), text_block(paging)]});
    for (data_path, url, response) in [
        ("$", "$.url", record("comments")),
        ("$", "$.url", record("tracks")),
        ("$.results", "$.url", json!({"results": [record("items")]})),
        ("$", "$.links[0].href", json!({"title": "A", "links": links})),
        ("$.results[?@.title == 'Note 1']", "$.url", json!({"results": notes(3)})),
        ("$.results[:2]", "$.url", json!({"results": notes(3)})),
        ("$.results", "$.url", json!({"results": notes(2), "related": notes(3)})),
        ("$.results", "$.url", blocks),
    ] {
        check(data_path, url, &response).assert_clean();
    }
    let no_hits = json!({"results": [], "suggestions": notes(2)});
    assert_eq!(check("$.results", "$.url", &no_hits).rules(), ["empty-results"]);
}

#[test]
fn links_to_an_api_are_found() {
    let user = json!({"title": "A", "url": "https://api.example.com/users/bee", "html_url": PAGE});
    check("$", "$.url", &user).assert_only("url-is-api", "`html_url`");
    for link in ["https://example.com/rest/api/2/issue/1001", "https://graph.example.com/v1.0/me"] {
        with_links(&[link]).assert_only("url-is-api", "the item's page");
    }
}

#[test]
fn a_page_about_an_api_and_one_endpoint_among_pages_are_fine() {
    with_links(&["https://api.example.com/methods/chat.post"]).assert_clean();
    with_links(&["https://example.com/docs/api/v2/users/list"]).assert_clean();
    with_links(&[PAGE, "https://api.example.com/v1/notes/12", "https://example.com/"])
        .assert_clean();
}

#[test]
fn one_host_as_every_title_is_found_only_where_the_items_have_names() {
    let check = |key: &str, hosts: [&str; 2], texts: [&str; 2]| {
        let item = |n: usize| json!({"url": format!("https://{}/{n}", hosts[n]), key: texts[n]});
        Sandbox::discovered(json!([item(0), item(1)])).check()
    };
    let (one_host, names) = (["example.com"; 2], ["Bees", "Wasps"]);
    check("Title", one_host, names).assert_only("missing-title", "return `Title` as `title`");
    check("service", one_host, names).assert_only("missing-title", "`service`");
    check("Title", ["a.example", "b.example"], names).assert_clean();
    check("snippet", one_host, names).assert_clean();
    check("id", one_host, names).assert_clean();
    check("service", one_host, ["Mail"; 2]).assert_clean();
}

#[test]
fn a_body_that_is_plainly_an_error_is_one() {
    for (body, words) in [
        (json!({"error": {"code": "quota", "message": "Slow down"}}), "Slow down"),
        (json!({"error": "Slow down", "results": []}), "Slow down"),
        (json!({"errors": [{"title": "Slow down", "url": PAGE}], "data": null}), "Slow down"),
        (json!({"statusCode": 429, "message": "Slow down"}), "Slow down"),
        (json!({"ok": false, "reason": "Slow down"}), "Slow down"),
        (json!({"detail": "Not authenticated"}), "Not authenticated"),
        (json!({"message": "Not Found", "documentation_url": PAGE}), "Not Found"),
        (json!({"type": "about:blank", "title": "Gone", "status": 410, "url": PAGE}), "Gone"),
    ] {
        for data_path in ["$.results", "$"] {
            let report = check(data_path, "$.url", &body);
            report.assert_only("tool-error", words);
            assert_eq!(report.json["summary"]["functions_proved"], 0);
        }
    }
}

#[test]
fn a_record_that_mentions_an_error_is_none() {
    for (data_path, body, rules) in [
        ("$", json!({"title": "Nightly", "url": PAGE, "error": "timeout"}), &[][..]),
        ("$", json!({"title": "Home", "url": PAGE, "status": 404}), &[]),
        (
            "$",
            json!({"id": 1, "name": "Nightly", "title": "Job", "error": "timeout"}),
            &["missing-url"],
        ),
        ("$.results", json!({"results": notes(1), "error": "partial"}), &[]),
        ("$.results", json!({"hits": notes(1), "error": "partial"}), &["data-path-no-match"]),
        ("$.results", json!({"results": [], "error": null, "errors": []}), &["empty-results"]),
        ("$.results", json!({"results": [], "status": 200, "message": "OK"}), &["empty-results"]),
        ("$.errors", json!({"errors": notes(2)}), &[]),
    ] {
        assert_eq!(check(data_path, "$.url", &body).rules(), rules, "{body}");
    }
}

#[test]
fn a_large_response_is_noted_past_sixteen_kilobytes() {
    let rules = |bytes| {
        let response = json!({"results": notes(1), "padding": "a".repeat(bytes)});
        Sandbox::pair(&plugin(&semantics()), response).check().rules().len()
    };
    assert_eq!((rules(16_000), rules(16_400)), (0, 1));
}
