//! `--login`, stored tokens, client credentials and `token_command`.

use std::fs;

use serde_json::{Value, json};

use crate::authority::{Authority, CLIENT_SECRET, Ledger, Parameters, SECRET_ENDING};
use crate::mock::{Mock, Response};
use crate::samples::{plugin, semantics};
use crate::sandbox::{Run, Sandbox};

const TOKENS: &str = ".user/citecheck/tokens";

fn signed_in(ledger: Ledger) -> (Authority, Sandbox) {
    let (authority, sandbox) = (Authority::start(ledger), Sandbox::new());
    assert_proved(&authority.sign_in(sandbox.command(&authority.at("--login")), |_| {}));
    (authority, sandbox)
}

#[track_caller]
fn assert_proved(run: &Run) {
    assert!(run.status == 0 && run.stdout.contains("verdict: proved"), "{run:?}");
    assert!(!format!("{run:?}").contains(SECRET_ENDING), "{run:?}");
}

#[track_caller]
fn assert_refused(run: &Run, cause: &str) {
    run.assert_refused(cause);
    assert!(!format!("{run:?}").contains(SECRET_ENDING), "{run:?}");
}

fn token_file(sandbox: &Sandbox) -> std::path::PathBuf {
    let mut files = fs::read_dir(sandbox.path(TOKENS)).unwrap().map(|entry| entry.unwrap().path());
    files.find(|file| file.extension().unwrap() == "json").unwrap()
}

fn api(auth: &str, scheme: &Value) -> Sandbox {
    let mut manifest = plugin(&semantics());
    manifest["runtimes"][0] = json!({"type": "OpenApi", "auth": {"type": auth, "reference_id": "a"}, "spec": {"url": "openapi.json"}});
    let description = json!({
        "openapi": "3.0.3",
        "paths": {"/search": {"get": {"operationId": "search", "security": [{"main": ["notes.read"]}]}}},
        "components": {"securitySchemes": {"unused": {"type": "apiKey", "in": "header", "name": "X-Unused"}, "main": scheme}},
    });
    Sandbox::new().with_json("ai-plugin.json", &manifest).with_json("openapi.json", &description)
}

#[test]
fn one_sign_in_serves_later_runs_until_logout_and_no_file_gets_a_token() {
    let (authority, sandbox) = signed_in(Ledger::default());
    assert_eq!(authority.ledger().authorization["resource"], authority.mock.url("/mcp"));
    authority.ledger().has_expired = true;
    assert_proved(
        &sandbox.run(&authority.at("--record out --init --html out.html --sarif out.sarif")),
    );
    assert!(
        !["out", "out.html", "out.sarif", "citecheck.json"]
            .iter()
            .any(|it| sandbox.all_text(it).contains(SECRET_ENDING))
    );
    assert!(!sandbox.run("--live --format json").stdout.contains(SECRET_ENDING));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&token_file(&sandbox).metadata().unwrap()) & 0o777,
        0o600
    );

    assert!(sandbox.run(&authority.at("--logout")).stderr.contains("removed"));
    assert_refused(&sandbox.run(&authority.at("")), "add --login");
    assert!(!sandbox.all_text(TOKENS).contains(SECRET_ENDING));
}

#[test]
fn a_token_goes_to_no_other_server_or_path() {
    let (authority, sandbox) = signed_in(Ledger::default());
    let other = Mock::start(|_| Response::new(401, ""));
    let earlier = authority.mock.requests().len();
    for address in [other.url("/mcp"), authority.mock.url("/other")] {
        sandbox.run(&format!("--server {address}"));
    }
    let requests = [other.requests(), authority.mock.requests().split_off(earlier)].concat();
    assert!(requests.len() >= 2 && requests.iter().all(|it| it.header("authorization").is_none()));
}

#[test]
fn two_runs_that_refresh_at_once_use_the_refresh_token_once() {
    let (authority, sandbox) = signed_in(Ledger::default());
    authority.ledger().has_expired = true;
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_proved(&sandbox.run(&authority.at(""))));
        }
    });
    assert_eq!(authority.ledger().token_requests.len(), 2);
}

#[test]
fn a_redirect_that_is_refused_forged_or_missing_gets_no_token() {
    let set = |key: &'static str, value: &'static str| {
        move |it: &mut Parameters| drop(it.insert(key.into(), value.into()))
    };
    type Change<'a> = &'a dyn Fn(&mut Parameters);
    let changes: [(Change, &str); 4] = [
        (&set("error", "access_denied"), "the sign-in was refused: access_denied"),
        (&set("state", "forged"), "wrong `state`"),
        (&set("iss", "https://other.example.com"), "another issuer"),
        (&Parameters::clear, "did not come back within 2 s"),
    ];
    for (change, cause) in changes {
        let (authority, sandbox) = (Authority::start(Ledger::default()), Sandbox::new());
        assert_refused(
            &authority.sign_in(sandbox.command(&authority.at("--login --timeout 2")), change),
            cause,
        );
        assert!(
            authority.ledger().token_requests.is_empty() && sandbox.all_text(TOKENS).is_empty()
        );
    }
}

#[test]
fn metadata_that_cannot_be_trusted_opens_no_browser() {
    let faults = [
        (json!({"issuer": "https://other.example.com"}), "names another issuer"),
        (json!({"authorization_endpoint": "file:///etc/passwd"}), "needs HTTPS"),
        (json!({"token_endpoint": "http://example.com/token"}), "needs HTTPS"),
        (json!({"code_challenge_methods_supported": ["plain"]}), "without PKCE"),
    ];
    for (metadata, cause) in faults {
        let (authority, sandbox) =
            (Authority::start(Ledger { metadata, ..Ledger::default() }), Sandbox::new());
        assert_refused(
            &authority.sign_in(sandbox.command(&authority.at("--login")), |_| panic!("a browser")),
            cause,
        );
    }
}

#[test]
fn a_revoked_or_damaged_sign_in_asks_for_a_new_one() {
    let (authority, sandbox) = signed_in(Ledger { is_revoked: true, ..Ledger::default() });
    authority.ledger().has_expired = true;
    assert_refused(
        &sandbox.run(&authority.at("")),
        "cannot be renewed: the authorization server gave no token (invalid_grant",
    );
    let stored = fs::read_to_string(token_file(&sandbox)).unwrap();
    for damaged in
        [&stored[..stored.len() - 9], &stored.replace("\"version\": 1", "\"version\": 2")]
    {
        fs::write(token_file(&sandbox), damaged).unwrap();
        assert_refused(&sandbox.run(&authority.at("")), "is damaged");
    }
    assert_proved(&authority.sign_in(sandbox.command(&authority.at("--login")), |_| {}));
}

#[test]
fn a_store_of_version_1_is_read() {
    let (authority, sandbox) = signed_in(Ledger::default());
    let stored =
        fs::read_to_string(crate::sandbox::in_repository("fixtures/released/tokens-1.json"))
            .unwrap();
    fs::write(
        token_file(&sandbox),
        stored.replace("http://127.0.0.1:8000", &authority.mock.url("")),
    )
    .unwrap();
    assert_proved(&sandbox.run(&authority.at("")));
    assert_eq!(authority.ledger().token_requests[1]["grant_type"], "refresh_token");
}

#[test]
fn a_missing_scope_is_named_and_login_asks_for_it() {
    let (authority, sandbox) = signed_in(Ledger::default());
    authority.ledger().needed_scope = Some("search");
    assert_refused(&sandbox.run(&authority.at("")), "lacks the scope `search`");
    assert_proved(&authority.sign_in(sandbox.command(&authority.at("--login")), |_| {}));
    assert_eq!(authority.ledger().authorization["scope"], "read search");
}

#[test]
fn entra_needs_a_client_id_and_gets_no_resource() {
    let (authority, sandbox) =
        (Authority::start(Ledger { is_entra: true, ..Ledger::default() }), Sandbox::new());
    assert_refused(
        &authority.sign_in(sandbox.command(&authority.at("--login")), |_| {}),
        "add --client-id",
    );
    assert_proved(
        &authority
            .sign_in(sandbox.command(&authority.at("--login --client-id notes --init")), |_| {}),
    );
    let asked = authority.ledger().authorization.clone();
    assert_eq!(
        (asked["scope"].as_str(), asked.get("resource")),
        ("api://notes/read offline_access", None)
    );

    assert_proved(&Run::of(
        sandbox.command("--live").env("CITECHECK_CLIENT_SECRET", CLIENT_SECRET),
    ));
    let form = authority.ledger().token_requests.pop().unwrap();
    assert_eq!(
        [&form["grant_type"], &form["scope"]],
        ["client_credentials", "api://notes/.default"]
    );
}

#[test]
fn client_credentials_store_nothing_and_are_for_one_server() {
    let (authority, sandbox) = (Authority::start(Ledger::default()), Sandbox::new());
    let run = |sandbox: &Sandbox, arguments: &str, secret| {
        Run::of(sandbox.command(arguments).env("CITECHECK_CLIENT_SECRET", secret))
    };
    assert_proved(&run(&sandbox, &authority.at("--client-id ci"), CLIENT_SECRET));
    assert_refused(
        &run(&sandbox, &authority.at("--client-id ci"), "wrong-0f-the-hive"),
        "gave no token",
    );
    assert_eq!(sandbox.all_text(TOKENS), "");
    let server = json!({"url": authority.mock.url("/mcp"), "client_id": "ci"});
    let sandbox = sandbox.with_json("citecheck.json", &json!({"servers": [server, server]}));
    assert_refused(&run(&sandbox, "--live", CLIENT_SECRET), "with several servers");
}

#[test]
fn an_api_signs_in_where_its_description_says() {
    let authority = Authority::start(Ledger::default());
    let flow = json!({"authorizationUrl": "/authorize", "tokenUrl": "/token", "scopes": {"notes.read": "", "notes.write": ""}});
    let sandbox =
        api("OAuthPluginVault", &json!({"type": "oauth2", "flows": {"authorizationCode": flow}}));
    let at = format!("--server {}", authority.mock.url("/api"));
    assert_refused(&sandbox.run(&at), "add --login");
    assert_proved(
        &authority.sign_in(sandbox.command(&format!("{at} --login --client-id notes")), |_| {}),
    );
    assert_eq!(authority.ledger().authorization["scope"], "notes.read");
    assert_proved(&sandbox.run(&at));
}

#[test]
fn a_refusal_names_the_credential_that_this_server_wants() {
    let refusing = |status| Mock::start(move |_| Response::new(status, ""));
    let key = |place| {
        api("ApiKeyPluginVault", &json!({"type": "apiKey", "in": place, "name": "X-API-Key"}))
    };
    let http = |vault, scheme| api(vault, &json!({"type": "http", "scheme": scheme}));
    let cases = [
        (key("header"), 401, ""),
        (key("header"), 403, ""),
        (key("header"), 401, "-H X-API-Key:key-0f-the-hive"),
        (key("header"), 401, "-H Authorization:key-0f-the-hive"),
        (key("query"), 401, ""),
        (http("ApiKeyPluginVault", "bearer"), 401, ""),
        (http("OAuthPluginVault", "bearer"), 401, ""),
        (http("None", "basic"), 401, ""),
        (Sandbox::new(), 401, ""),
        (Sandbox::new(), 403, ""),
    ];
    let said = cases.map(|(sandbox, status, more)| {
        let server = refusing(status);
        sandbox.run(&format!("--server {} {more}", server.url("/api"))).stderr
    });
    insta::assert_snapshot!(said.concat());
    let server = refusing(401);
    let with_a_key =
        key("query").run(&format!("--server {}", server.url("/api?X-API-Key=key-0f-the-hive")));
    with_a_key.assert_refused(
        "the API key in the parameter `X-API-Key` was sent, and the server refused it",
    );
}

#[cfg(unix)]
#[test]
fn a_command_gives_the_token_or_a_clear_failure() {
    let authority = Authority::start(Ledger::default());
    let run = |command: &str| {
        let config =
            json!({"servers": [{"url": authority.mock.url("/mcp"), "token_command": command}]});
        Sandbox::new()
            .with_json("citecheck.json", &config)
            .with("token", "access-0-0f-the-hive\n")
            .run("--live --timeout 2")
    };
    assert_proved(&run("cat token"));
    assert_refused(&run("cat token token"), "the token alone");
    assert_refused(&run("sh -c 'cat token; cat token >&2; exit 1'"), "it failed");
    assert_refused(&run("echo another"), "the token of `token_command` was sent");
    assert_refused(&run("sleep 60"), "did not end within 2 s");
}

#[test]
fn a_refresh_token_is_not_spent_if_its_successor_cannot_be_stored() {
    let (authority, sandbox) = signed_in(Ledger::default());
    authority.ledger().has_expired = true;
    let file = token_file(&sandbox);
    let usual = file.metadata().unwrap().permissions();
    let mut read_only = usual.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&file, read_only).unwrap();
    assert_refused(&sandbox.run(&authority.at("")), "cannot write");
    assert_eq!(authority.ledger().token_requests.len(), 1);
    fs::set_permissions(&file, usual).unwrap();
    assert_proved(&sandbox.run(&authority.at("")));
}

#[test]
fn a_registration_names_its_scopes_and_is_tried_again_without() {
    let (authority, _sandbox) = signed_in(Ledger { refused_key: "scope", ..Ledger::default() });
    let scopes: Vec<_> =
        authority.ledger().registrations.iter().map(|it| it["scope"].clone()).collect();
    assert_eq!(scopes, [json!("read"), Value::Null]);

    let authority = Authority::start(Ledger { refused_key: "client_name", ..Ledger::default() });
    let run = authority.sign_in(Sandbox::new().command(&authority.at("--login")), |_| {});
    assert_refused(&run, "HTTP 400, invalid_client_metadata, not for you");
}

#[test]
fn offline_access_goes_with_a_prompt_for_consent_except_for_entra() {
    let metadata = json!({"scopes_supported": ["offline_access"]});
    assert_eq!(
        signed_in(Ledger { metadata, ..Ledger::default() }).0.ledger().authorization["prompt"],
        "consent"
    );
    assert!(!signed_in(Ledger::default()).0.ledger().authorization.contains_key("prompt"));

    let (entra, sandbox) =
        (Authority::start(Ledger { is_entra: true, ..Ledger::default() }), Sandbox::new());
    assert_proved(&entra.sign_in(sandbox.command(&entra.at("--login --client-id a")), |_| {}));
    assert!(!entra.ledger().authorization.contains_key("prompt"));
}

#[test]
fn without_a_refresh_token_no_later_run_is_promised() {
    let (authority, sandbox) = (
        Authority::start(Ledger { gives_no_refresh_token: true, ..Ledger::default() }),
        Sandbox::new(),
    );
    let run = authority.sign_in(sandbox.command(&authority.at("--login")), |_| {});
    assert!(
        run.stderr.contains("no refresh token") && !run.stderr.contains("need no --login"),
        "{run:?}"
    );
}

#[test]
fn a_fixed_redirect_address_is_sent_as_written_and_serves_a_second_sign_in() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (authority, sandbox) = (
        Authority::start(Ledger { needed_scope: Some("more"), ..Ledger::default() }),
        Sandbox::new(),
    );
    let sign_in = |address: &str| {
        authority.sign_in(
            sandbox.command(&authority.at(&format!("--login --redirect-uri {address}"))),
            |_| {},
        )
    };
    let address = format!("http://localhost:{port}");
    assert_proved(&sign_in(&address));
    assert_eq!(authority.ledger().authorization["redirect_uri"], address);
    assert_refused(&sign_in("https://example.com/callback"), "must be on this machine");
}

#[test]
fn an_entra_authority_of_another_form_gets_the_one_to_write() {
    for (metadata, advice) in [
        (
            json!({"issuer": "https://entra.example/1234/v2.0"}),
            "write `https://entra.example/1234/v2.0` under",
        ),
        (
            json!({"issuer": "https://sts.example/1234/", "token_endpoint": "https://entra.example/1234/oauth2/token"}),
            "write `https://entra.example/1234/v2.0` under",
        ),
    ] {
        let (authority, sandbox) = (
            Authority::start(Ledger { is_entra: true, metadata, ..Ledger::default() }),
            Sandbox::new(),
        );
        assert_refused(
            &authority.sign_in(sandbox.command(&authority.at("--login --client-id a")), |_| {}),
            advice,
        );
    }
}
