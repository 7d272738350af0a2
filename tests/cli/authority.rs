//! An authorization server with an MCP server and an API behind it, and a person who signs in.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use crate::mock::{Mock, Request, Response};
use crate::samples::{results, tool_result};
use crate::sandbox::Run;
use crate::server::reader;

pub const CODE: &str = "code-0f-the-hive";
pub const CLIENT_SECRET: &str = "secret-0f-the-hive";
/// Every token, code and secret ends in this.
pub const SECRET_ENDING: &str = "0f-the-hive";

pub type Parameters = HashMap<String, String>;

#[derive(Default)]
pub struct Ledger {
    /// It has Entra's paths, and its rules: no registration, no `resource`, and no word on PKCE.
    pub is_entra: bool,
    /// Only the newest tokens are valid, and a refresh token works once.
    pub generation: usize,
    pub has_expired: bool,
    pub is_revoked: bool,
    /// A call needs this scope.
    pub needed_scope: Option<&'static str>,
    /// These replace members of the authorization server's metadata.
    pub metadata: Value,
    /// A registration with this key is refused.
    pub refused_key: &'static str,
    pub gives_no_refresh_token: bool,
    pub registrations: Vec<Value>,
    pub authorization: Parameters,
    pub token_requests: Vec<Parameters>,
}

pub struct Authority {
    pub mock: Mock,
    ledger: Arc<Mutex<Ledger>>,
}

impl Authority {
    pub fn start(ledger: Ledger) -> Self {
        let ledger = Arc::new(Mutex::new(ledger));
        let shared = ledger.clone();
        Self { mock: Mock::start(move |request| shared.lock().unwrap().respond(request)), ledger }
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap()
    }

    pub fn at(&self, more: &str) -> String {
        format!("--server {} {more}", self.mock.url("/mcp"))
    }

    /// Runs the command, and answers each address that it prints with a redirect that `change` has seen.
    pub fn sign_in(&self, mut command: Command, change: impl Fn(&mut Parameters)) -> Run {
        command
            .env("BROWSER", "there-is-no-such-browser")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stderr = String::new();
        for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
            stderr += &format!("{line}\n");
            let Some(address) =
                line.strip_prefix("  http").map(|_| Url::parse(line.trim()).unwrap())
            else {
                continue;
            };
            let asked: Parameters = address.query_pairs().into_owned().collect();
            let mut answer = Parameters::from([
                ("code".into(), CODE.into()),
                ("state".into(), asked["state"].clone()),
            ]);
            change(&mut answer);
            let redirect = Url::parse_with_params(&asked["redirect_uri"], &answer).unwrap();
            self.ledger().authorization = asked;
            if !answer.is_empty() {
                come_back(&redirect);
            }
        }
        Run { stderr, ..child.wait_with_output().unwrap().into() }
    }
}

/// Like a browser, it leaves one connection unused and asks for an icon.
fn come_back(redirect: &Url) {
    let connect = || TcpStream::connect(("127.0.0.1", redirect.port().unwrap())).unwrap();
    let _unused = connect();
    for target in ["/favicon.ico", &redirect[url::Position::BeforePath..]] {
        let mut stream = connect();
        write!(stream, "GET {target} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n").unwrap();
        stream.read_to_string(&mut String::new()).ok();
    }
}

impl Ledger {
    fn respond(&mut self, request: &Request) -> Response {
        let origin = format!("http://{}", request.header("host").unwrap());
        let (issuer, base) =
            if self.is_entra { ("/common/v2.0", "/common/oauth2/v2.0") } else { ("", "") };
        let document = |value: Value| Response::json(value.to_string());
        match (request.target.as_str(), self.is_entra) {
            ("/.well-known/oauth-protected-resource/mcp", _) => document(json!({
                "resource": format!("{origin}/mcp"),
                "authorization_servers": [format!("{origin}{issuer}")],
                "scopes_supported": [if self.is_entra { "api://notes/read" } else { "read" }],
            })),
            ("/.well-known/oauth-authorization-server", false)
            | ("/common/v2.0/.well-known/openid-configuration", true) => {
                let mut metadata = json!({
                    "issuer": format!("{origin}{}", issuer.replace("common", "{tenantid}")),
                    "authorization_endpoint": format!("{origin}{base}/authorize"),
                    "token_endpoint": format!("{origin}{base}/token"),
                    "token_endpoint_auth_methods_supported": ["none", "client_secret_post"],
                    "registration_endpoint": (!self.is_entra).then(|| format!("{origin}/register")),
                    "code_challenge_methods_supported": (!self.is_entra).then_some(["S256"]),
                });
                self.metadata
                    .as_object()
                    .into_iter()
                    .flatten()
                    .for_each(|(key, value)| metadata[key] = value.clone());
                document(metadata)
            }
            ("/register", false) => {
                self.registrations.push(request.json());
                if request.json().get(self.refused_key).is_some() {
                    let refusal = json!({"error": "invalid_client_metadata", "error_description": "not for you"});
                    return Response::new(400, refusal.to_string());
                }
                document(json!({"client_id": "registered"}))
            }
            (target, _) if target == format!("{base}/token") => self.issue(request),
            (target, _) if target.contains(".well-known") => Response::new(404, ""),
            _ => self.serve(request, &origin),
        }
    }

    fn issue(&mut self, request: &Request) -> Response {
        let form: Parameters =
            url::form_urlencoded::parse(request.body.as_bytes()).into_owned().collect();
        self.token_requests.push(form.clone());
        let is_granted = match form["grant_type"].as_str() {
            "authorization_code" => {
                form["code"] == CODE
                    && BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&form["code_verifier"]))
                        == self.authorization["code_challenge"]
            }
            "refresh_token" => !self.is_revoked && form["refresh_token"] == self.token("refresh"),
            _ => {
                form.get("client_secret").is_some_and(|it| it == CLIENT_SECRET)
                    || request.header("authorization").is_some()
            }
        };
        if !is_granted || self.is_entra && form.contains_key("resource") {
            let refusal = json!({"error": "invalid_grant", "error_description": format!("not valid: {}", request.body)});
            return Response::new(400, refusal.to_string())
                .header("Content-Type", "application/json");
        }
        (self.generation, self.has_expired) = (self.generation + 1, false);
        Response::json(json!({"token_type": "Bearer", "expires_in": 3600, "access_token": self.token("access"), "refresh_token": (!self.gives_no_refresh_token).then(|| self.token("refresh"))}).to_string())
    }

    fn token(&self, kind: &str) -> String {
        format!("{kind}-{}-{SECRET_ENDING}", self.generation)
    }

    /// Its records echo the token.
    fn serve(&self, request: &Request, origin: &str) -> Response {
        let metadata =
            format!(r#"resource_metadata="{origin}/.well-known/oauth-protected-resource/mcp""#);
        if self.has_expired
            || request.header("authorization") != Some(&format!("Bearer {}", self.token("access")))
        {
            return Response::new(401, "")
                .header("WWW-Authenticate", &format!("Bearer {metadata}"));
        }
        let mut records = results();
        records["results"][0]["title"] = format!("For {}", self.token("access")).into();
        let lacking =
            self.needed_scope.filter(|scope| !self.authorization["scope"].contains(scope));
        let result = match (request.action().as_str(), lacking) {
            ("GET", _) => return Response::json(records.to_string()),
            ("server/discover", _) => json!({"supportedVersions": ["2026-07-28"]}),
            ("tools/list", _) => json!({"tools": [reader("search", &[])]}),
            (_, Some(scope)) => {
                return Response::new(403, "").header(
                    "WWW-Authenticate",
                    &format!(r#"Bearer error="insufficient_scope", scope="{scope}", {metadata}"#),
                );
            }
            _ => tool_result(records),
        };
        Response::json(request.reply(result))
    }
}
