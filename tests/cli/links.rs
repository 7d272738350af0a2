//! `--check-links`, against pages on 127.0.0.1.

use serde_json::{Value, json};

use crate::mock::{Ending, Mock, Response};
use crate::samples::{plugin, semantics};
use crate::sandbox::{PAIR, Report, Run, Sandbox};

/// The first part of a path says what it answers.
pub fn site() -> Mock {
    Mock::start(|request| {
        let typed = |media_type| Response::new(200, "x").header("Content-Type", media_type);
        let to = |place: &str| {
            Response::new(302, "").header("Location", place).header("Set-Cookie", "id=1")
        };
        match request.target.split('/').nth(1).unwrap_or_default() {
            _ if request.method == "HEAD" => Response::new(404, ""),
            "gone" => Response::new(404, ""),
            "private" => Response::new(401, ""),
            "data" => typed("application/hal+json; charset=utf-8"),
            "photo" => typed("image/png"),
            "endless" => typed("text/html").then(Ending::Repeat("<p>more".repeat(1000))),
            "silent" => {
                std::thread::sleep(std::time::Duration::from_secs(3));
                typed("text/html")
            }
            "moved" => to("/pages/1"),
            "lost" => to("/gone/1"),
            "loop" => to("/loop/1"),
            "members" => to("/users/sign_in?next=1"),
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
fn what_cannot_be_told_is_counted_and_is_not_broken() {
    let site = site();
    for path in ["/private/1", "/403/1", "/429/1", "/503/1", "/members/1", "/loop/1", "/silent/1"] {
        let report = check(&site, &[path]);
        report.assert_clean();
        assert_eq!(report.json["summary"]["links_not_checked"], 1, "{path}");
        assert!(report.json["not_checked"].to_string().contains(path), "{path}");
    }
    let sandbox = project(&site, &["/pages/1"]);
    drop(site);
    assert!(
        sandbox
            .run(&format!("{PAIR} --check-links"))
            .stdout
            .contains("0 links checked, 1 not checked")
    );
}

#[test]
fn only_the_flag_opens_links_and_only_five_without_any_credential() {
    let site = site();
    let paths: Vec<_> = (0..9).map(|number| format!("/moved/{number}")).collect();
    let sandbox = project(&site, &paths.iter().map(String::as_str).collect::<Vec<_>>());
    sandbox.check().assert_clean();
    assert!(site.requests().is_empty());
    Run::of(
        sandbox
            .command(&format!("{PAIR} --check-links"))
            .env("CITECHECK_TOKEN", "t0ken-of-the-hive"),
    );
    let requests = site.requests();
    assert_eq!(requests.iter().filter(|request| request.target.starts_with("/moved")).count(), 5);
    assert!(requests.iter().all(|it| it.header("authorization").or(it.header("cookie")).is_none()));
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
