//! `--check-links`, against pages on 127.0.0.1.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::mock::{Ending, Mock, Response};
use crate::samples::{card, plugin, plugin_with_card, semantics};
use crate::sandbox::{PAIR, Report, Run, Sandbox};

/// The first part of a path says what it answers.
pub fn site() -> Mock {
    let is_first = AtomicBool::new(true);
    Mock::start(move |request| {
        let typed = |media_type| Response::new(200, "x").header("Content-Type", media_type);
        let to = |place: &str| {
            Response::new(302, "").header("Location", place).header("Set-Cookie", "id=1")
        };
        match request.target.split('/').nth(1).unwrap_or_default() {
            _ if request.method == "HEAD" => Response::new(404, ""),
            "anything" => typed("text/html"),
            "missing-to-home" if request.target.ends_with("no-such-page") => to("/"),
            "members-only" if request.target.ends_with("no-such-page") => to("/welcome"),
            _ if request.target.ends_with("no-such-page") => Response::new(404, ""),
            "gone" => Response::new(404, ""),
            "private" => Response::new(401, ""),
            "data" => typed("application/hal+json; charset=utf-8"),
            "photo" => typed("image/png"),
            "endless" => typed("text/html").then(Ending::Repeat("<p>more".repeat(1000))),
            "silent" => {
                std::thread::sleep(std::time::Duration::from_secs(5));
                typed("text/html")
            }
            "moved" => to(&request.target.replace("moved", "pages")),
            "home" => to("/"),
            "members-only" => to("/welcome"),
            "oauth" => to("/anmelden?client_id=1&response_type=code"),
            "saml" => to("/idp?SAMLRequest=1"),
            "back" => to(&format!("/?weiter={}", request.target)),
            "flaky" if is_first.swap(false, Ordering::SeqCst) => Response::new(503, ""),
            "lost" => to("/gone/1"),
            "loop" => to("/loop/1"),
            "members" => to("/users/sign_in"),
            "away" => to(request.target.split_once("?to=").unwrap().1),
            first => first
                .parse()
                .map_or_else(|_| typed("text/html"), |status| Response::new(status, "")),
        }
    })
}

fn project(site: &Mock, paths: &[&str]) -> Sandbox {
    let results: Value =
        paths.iter().map(|path| json!({"title": "Bees", "url": site.url(path)})).collect();
    Sandbox::pair(&plugin(&semantics()), json!({"results": results}))
        .with_json("citecheck.json", &json!({"links": [site.url("/*")]}))
}

fn check(site: &Mock, paths: &[&str]) -> Report {
    project(site, paths).report(&format!("{PAIR} --check-links --timeout 2"))
}

#[test]
fn each_answer_has_its_result() {
    let site = site();
    let table = [
        ("/gone/1", "broken-link"),
        ("/410/1", "broken-link"),
        ("/lost/1", "broken-link"),
        ("/500/1", "broken-link"),
        ("/loop/1", "broken-link"),
        ("/home/1", "broken-link"),
        ("/flaky/1", ""),
        ("/missing-to-home/1", ""),
        ("/data/1", "url-is-api"),
        ("/photo/1", "url-is-image"),
        ("/pages/1", ""),
        ("/moved/1", ""),
        ("/endless/1", ""),
        ("/api/v2/articles/31.json", ""),
        ("/pages/1.png", ""),
        ("/pages/undefined", "unfilled-url"),
    ];
    for (path, rule) in table {
        let report = check(&site, &[path]);
        let verdict = if rule.is_empty() { "proved" } else { "suspect" };
        assert_eq!(
            (report.rules().concat().as_str(), report.verdicts()),
            (rule, vec![verdict]),
            "{path}"
        );
        assert_eq!(report.json["summary"]["links_checked"], 1, "{path}");
    }
    assert!(check(&site, &["/gone/1"]).words().contains("not signed in"));
}

#[test]
fn the_preview_marks_the_citation_whose_link_is_broken_and_no_other() {
    let site = site();
    let project = project(&site, &["/pages/1", "/gone/1", "/private/1"]);
    let run = project.run(&format!("{PAIR} --check-links --html page.html"));
    let marked = format!("{}\n      no page: the link answers HTTP 404\n", site.url("/gone/1"));
    assert!(run.stdout.contains(&marked), "{run:?}");
    assert_eq!(run.stdout.matches("no page: ").count(), 1, "{run:?}");
    let page = project.text("page.html");
    assert!(page.contains("Citation 2, broken") && page.contains("Citation 3, clickable"));
}

#[test]
fn what_tells_nothing_is_counted_with_its_reason_and_is_not_broken() {
    let site = site();
    for (paths, reason) in [
        (&["/private/1"][..], "HTTP 401"),
        (&["/403/1"], "HTTP 403"),
        (&["/429/1"], "HTTP 429"),
        (&["/members/1"], "a sign-in"),
        (&["/oauth/1"], "a sign-in"),
        (&["/saml/1"], "a sign-in"),
        (&["/back/1"], "a sign-in"),
        (&["/members-only/1", "/members-only/2"], "where another link also leads"),
        (&["/members-only/1"], "answers any address"),
        (&["/anything/1"], "answers any address"),
        (&["/pages/app#/notes/1"], "a script chooses"),
    ] {
        let run = project(&site, paths).run(&format!("{PAIR} --check-links"));
        let counts = format!("0 links checked, {} not checked", paths.len());
        assert!(
            run.status == 0
                && [&counts, reason, "no findings"].iter().all(|it| run.stdout.contains(it)),
            "{run:?}"
        );
    }
}

#[test]
fn a_passed_gate_says_how_many_links_it_could_not_check() {
    let site = site();
    let run = project(&site, &["/anything/1"]).run(&format!("{PAIR} --check-links -D unproved"));
    let line = "gate passed: 1 function passed, 0 accepted, 0 failed; 1 link could not be checked";
    assert!(run.stdout.contains(line), "{run:?}");
}

#[test]
fn the_link_of_a_record_that_needs_none_is_not_opened_and_the_report_says_so() {
    let site = site();
    let uncited = json!([{"function": "search", "items": "search(@.url, 'gone')"}]);
    let run = project(&site, &["/pages/1", "/gone/1"])
        .with_json("citecheck.json", &json!({"links": [site.url("/*")], "uncited": uncited}))
        .run(&format!("{PAIR} --check-links -D unproved"));
    for words in [
        "not checked: the config lists it under `uncited`",
        "1 link checked, 1 not checked",
        "gate passed: 1 function passed, 0 accepted, 0 failed; 1 link could not be checked",
    ] {
        assert!(run.stdout.contains(words), "{words}: {run:?}");
    }
}

#[test]
fn a_page_that_tells_nothing_does_not_overrule_how_a_link_looks() {
    let site = site();
    for path in ["/anything/api/v2/articles/31.json", "/oauth/api/v2/articles/31.json"] {
        assert_eq!(check(&site, &[path]).rules(), ["url-is-api"], "{path}");
    }
}

#[test]
fn a_redirect_to_another_host_is_not_checked() {
    let (site, other) = (site(), site());
    let sandbox = project(&site, &[&format!("/away/1?to={}", other.url("/pages/1"))])
        .with_json("citecheck.json", &json!({"links": [site.url("/*"), other.url("/*")]}));
    let report = sandbox.report(&format!("{PAIR} --check-links"));
    assert!(report.json["not_checked"].to_string().contains("another host"));
}

#[test]
fn no_answer_on_loopback_is_broken_and_a_silent_site_gets_few_requests() {
    let site = site();
    let paths: Vec<_> = (0..20).map(|number| format!("/silent/{number}")).collect();
    let sandbox = project(&site, &paths.iter().map(String::as_str).collect::<Vec<_>>());
    sandbox
        .report(&format!("{PAIR} --check-links --timeout 1"))
        .assert_only("broken-link", "4 of 20 links");
    assert_eq!(site.requests().len(), 8);
    drop(site);
    sandbox.report(&format!("{PAIR} --check-links")).assert_only("broken-link", "20 of 20 links");
}

#[test]
fn a_button_is_opened_only_if_the_config_covers_it() {
    let site = site();
    for (path, pattern, rules) in
        [("/gone/1", "/*", "broken-link"), ("/data/1", "/*", ""), ("/gone/2", "/pages/*", "")]
    {
        let mut with_a_button = card(&json!([{"type": "TextBlock", "text": "${title}"}]));
        with_a_button["actions"] =
            json!([{"type": "Action.OpenUrl", "title": "Edit", "url": site.url(path)}]);
        let sandbox = project(&site, &["/pages/1"])
            .with_json("ai-plugin.json", &plugin_with_card(&with_a_button))
            .with_json("citecheck.json", &json!({"links": [site.url(pattern)]}));
        assert_eq!(sandbox.report(&format!("{PAIR} --check-links")).rules().concat(), rules);
    }
    assert!(site.requests().iter().all(|request| request.target != "/gone/2"));
}

#[test]
fn only_the_flag_opens_links_and_each_address_once_without_any_credential() {
    let site = site();
    let paths: Vec<_> = (0..30).map(|number| format!("/moved/{}#{number}", number / 2)).collect();
    let sandbox = project(&site, &paths.iter().map(String::as_str).collect::<Vec<_>>());
    sandbox.check();
    assert!(site.requests().is_empty());
    Run::of(
        sandbox
            .command(&format!("{PAIR} --check-links"))
            .env("CITECHECK_TOKEN", "t0ken-of-the-hive"),
    );
    let requests = site.requests();
    // The first 25 citations have 13 addresses, each with its redirect. One more is made up.
    assert_eq!(requests.len(), 2 * 13 + 1);
    assert!(requests.iter().all(|it| it.header("authorization").or(it.header("cookie")).is_none()));
}

#[test]
fn a_site_gets_four_requests_at_a_time_at_most() {
    let open = AtomicUsize::new(0);
    let site = Mock::start(move |_| {
        let is_too_many = open.fetch_add(1, Ordering::SeqCst) >= 4;
        std::thread::sleep(std::time::Duration::from_millis(20));
        open.fetch_sub(1, Ordering::SeqCst);
        Response::new(if is_too_many { 404 } else { 401 }, "")
    });
    let paths: Vec<_> = (0..20).map(|number| format!("/{number}")).collect();
    check(&site, &paths.iter().map(String::as_str).collect::<Vec<_>>()).assert_clean();
    assert_eq!(site.requests().len(), 20);
}

#[cfg(unix)]
#[test]
fn a_started_server_stays_up_until_its_pages_were_opened() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let origin = format!("http://127.0.0.1:{port}");
    let hits = json!({"results": ([1, 2].map(|n| json!({"title": format!("Note {n}"), "url": format!("{origin}/kb/{n}")})))});
    let behind =
        Mock::start(move |request| match (request.action().as_str(), request.target.as_str()) {
            (_, "/kb/1") => Response::new(200, "Bees"),
            (_, "/search") => Response::json(hits.to_string()),
            _ => Response::new(404, ""),
        });
    // The listener stands in for a server, so that the test needs no other program.
    let start = format!(
        "'{}' --server {} --listen {port} --format json",
        env!("CARGO_BIN_EXE_citecheck"),
        behind.url("")
    );
    let mut manifest = plugin(&semantics());
    manifest["runtimes"][0]["spec"]["url"] = "openapi.json".into();
    let description =
        json!({"openapi": "3.0.3", "paths": {"/search": {"get": {"operationId": "search"}}}});
    let sandbox = Sandbox::new()
        .with_json("ai-plugin.json", &manifest)
        .with_json("openapi.json", &description)
        .with_json("citecheck.json", &json!({"links": [format!("{origin}/*")], "servers": [{"url": origin, "start": start}]}));
    let report = sandbox.report("--live --check-links");
    report.assert_only("broken-link", "1 of 2 links");
    assert_eq!(report.json["summary"]["links_checked"], 2);
}

#[test]
fn a_private_address_needs_the_config_and_a_signed_link_is_never_opened() {
    let (site, other) = (site(), site());
    project(&site, &["/pages/1"])
        .with("citecheck.json", "{}")
        .run(&format!("{PAIR} --check-links"));
    check(&site, &["/pages/1?sig=c2lnbmF0dXJlLW9mLXRoZS1oaXZl"]);
    assert!(site.requests().is_empty());

    let report = check(&site, &[&format!("/away/1?to={}", other.url("/pages/1"))]);
    assert!(
        other.requests().is_empty()
            && report.json["not_checked"].to_string().contains("private address")
    );
}

#[test]
fn a_site_that_asks_for_fewer_requests_gets_fewer() {
    let site = site();
    check(&site, &["/429/1", "/429/2", "/429/3", "/429/4", "/429/5"]);
    assert!(site.requests().len() <= 4);
}

#[test]
fn the_address_of_data_is_told_without_a_network() {
    let mut hal = semantics();
    hal["properties"]["url"] = "$._links.self.href".into();
    let item =
        json!({"title": "Bees", "_links": {"self": {"href": "https://example.com/notes/1"}}});
    assert_eq!(
        Sandbox::pair(&plugin(&hal), json!({"results": [item]})).check().rules(),
        ["url-is-api"]
    );

    for (server, link, rules) in
        [("/mcp", "/mcp/?id=1", "url-is-api"), ("/mcp", "/mcp/guide", ""), ("/", "/?id=1", "")]
    {
        let mut manifest = crate::samples::mcp_plugin();
        manifest["runtimes"][0]["spec"]["url"] = format!("https://example.com{server}").into();
        let response =
            json!({"results": [{"title": "Bees", "url": format!("https://example.com{link}")}]});
        assert_eq!(Sandbox::pair(&manifest, response).check().rules().concat(), rules, "{link}");
    }
}
