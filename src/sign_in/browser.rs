//! The authorization code flow: a person signs in in a browser, which is sent back to this machine.

use std::collections::HashMap;
use std::env;
use std::io::{Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use oauth2::basic::BasicClient;
use oauth2::{AuthUrl, ClientId, CsrfToken, PkceCodeChallenge, RedirectUrl, Scope};
use url::{Host, Url};

use super::ClientSettings;
use super::client::OAuthClient;
use super::discovery::Authority;
use super::store::Session;
use super::web::Web;
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::live::{ServerCommand, excerpt};
use crate::source::secret;

const LONGEST_HEAD: usize = 64 << 10;
const PAGE: &str =
    "citecheck has the answer of the sign-in. You can close this tab, and go back to the terminal.";

type Parameters = HashMap<String, String>;

pub struct Person<'p> {
    /// It shows a line to them.
    pub tell: &'p dyn Fn(&str),
    pub patience: Duration,
}

pub fn sign_in(
    authority: &Authority,
    settings: &ClientSettings,
    scopes: Vec<String>,
    person: &Person,
    web: Web,
) -> Result<Session, Failure> {
    let Some(authorization_url) = authority.authorization_url.clone() else {
        return Err(Failure::new(
            "the authorization server has no sign-in for people; use --client-id and CITECHECK_CLIENT_SECRET, without --login",
        ));
    };
    if !authority.supports_pkce && !authority.is_entra() {
        return Err(Failure::new(
            "the authorization server's metadata does not list `S256` under `code_challenge_methods_supported`, and MCP allows no sign-in without PKCE",
        ));
    }
    let (listener, redirect) = listen(settings.redirect_uri.as_deref())?;
    let client = match settings.id.clone() {
        Some(id) => OAuthClient::new(id, settings.secret.clone(), authority),
        None => OAuthClient::register(authority, &redirect, &scopes, web)?,
    };

    let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
    secret::note(verifier.secret());
    let asking = BasicClient::new(ClientId::new(client.id.clone()))
        .set_auth_uri(AuthUrl::from_url(authorization_url))
        .set_redirect_uri(redirect.clone());
    let mut request = asking
        .authorize_url(CsrfToken::new_random)
        .set_pkce_challenge(challenge)
        .add_scopes(scopes.iter().cloned().map(Scope::new));
    if let Some(resource) = authority.resource_parameter() {
        request = request.add_extra_param("resource", resource);
    }
    // Without this, an OpenID provider ignores `offline_access`. Entra needs none, and would ask for consent each time.
    if scopes.iter().any(|scope| scope == "offline_access") && !authority.is_entra() {
        request = request.add_extra_param("prompt", "consent");
    }
    let (address, state) = request.url();

    (person.tell)(&format!(
        "to sign in, open this address if no browser opens:\n  {}",
        secret::mask_known(address.as_str())
    ));
    if let Err(cause) = open_a_browser(&address) {
        (person.tell)(&format!("no browser was opened: {}", excerpt(cause.as_bytes())));
    }
    let code =
        code_in(wait_for_the_redirect(&listener, &redirect, person.patience)?, &state, authority)?;
    Ok(Session { tokens: client.exchange(code, verifier, &redirect, web)?, client, scopes })
}

/// A fixed address is sent as it was written, since some providers compare the text.
fn listen(fixed: Option<&str>) -> Result<(TcpListener, RedirectUrl), Failure> {
    let not_loopback = || {
        Failure::new(
            "the redirect address must be on this machine, as http://localhost:8400/callback is",
        )
    };
    let address = |text: String| RedirectUrl::new(text).map_err(|_| not_loopback());
    let wanted = address(fixed.unwrap_or("http://127.0.0.1:0").to_owned())?;
    let host: IpAddr = match wanted.url().host().filter(|_| wanted.url().scheme() == "http") {
        Some(Host::Domain("localhost")) => Ipv4Addr::LOCALHOST.into(),
        Some(Host::Ipv4(host)) if host.is_loopback() => host.into(),
        Some(Host::Ipv6(host)) if host.is_loopback() => host.into(),
        _ => return Err(not_loopback()),
    };
    let socket = SocketAddr::new(host, wanted.url().port().unwrap_or(80));
    let cannot_listen = |error| Failure::at(format_args!("cannot listen on {socket}"), error);
    let listener = TcpListener::bind(socket).map_err(cannot_listen)?;
    listener.set_nonblocking(true).map_err(cannot_listen)?;
    let own = listener.local_addr().map_err(cannot_listen)?;
    Ok((
        listener,
        if fixed.is_some() { wanted } else { address(format!("http://{own}/callback"))? },
    ))
}

fn open_a_browser(address: &Url) -> Result<(), String> {
    match env::var("BROWSER").ok().filter(|line| !line.trim().is_empty()) {
        Some(line) => ServerCommand { line, folder: None }
            .launch_with(address.as_str())
            .map_err(|error| error.to_string()),
        None => open::that_detached(address.as_str()).map_err(|error| error.to_string()),
    }
}

/// A browser opens connections that it never uses, so each is read by a thread of its own. The port is free again afterwards.
fn wait_for_the_redirect(
    listener: &TcpListener,
    redirect: &RedirectUrl,
    patience: Duration,
) -> Result<Parameters, Failure> {
    let ((sender, receiver), start) = (mpsc::channel(), Instant::now());
    while start.elapsed() < patience {
        while let Ok((stream, _)) = listener.accept() {
            let (sender, path) = (sender.clone(), redirect.url().path().to_owned());
            thread::spawn(move || answer(stream, &path).map(|parameters| sender.send(parameters)));
        }
        if let Ok(parameters) = receiver.recv_timeout(Duration::from_millis(20)) {
            return Ok(parameters);
        }
    }
    Err(Failure::new(format!(
        "the browser did not come back within {} s; finish the sign-in there. If the provider has refused the redirect \
        address {}, give the one that the app allows with --redirect-uri",
        patience.as_secs_f64(),
        redirect.as_str()
    )))
}

/// There are no parameters for any other request than the redirect, such as one for an icon.
fn answer(mut stream: TcpStream, path: &str) -> Option<Parameters> {
    stream.set_nonblocking(false).ok()?;
    let (mut head, mut length) = (vec![0; LONGEST_HEAD], 0);
    let target = loop {
        length += stream.read(&mut head[length..]).ok().filter(|read| *read > 0)?;
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&head[..length]).ok()?.is_complete() {
            break request.path?.to_owned();
        }
    };
    let query = target.strip_prefix(path).and_then(|rest| rest.strip_prefix('?'));
    let (status, page) = if query.is_some() { ("200 OK", PAGE) } else { ("404 Not Found", "") };
    let reply = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{page}",
        page.len()
    );
    stream.write_all(reply.as_bytes()).ok();
    Some(url::form_urlencoded::parse(query?.as_bytes()).into_owned().collect())
}

/// Nothing of a redirect is believed or shown before its `state` and its issuer are known to be right.
fn code_in(
    mut redirect: Parameters,
    state: &CsrfToken,
    authority: &Authority,
) -> Result<String, Failure> {
    let code = redirect.remove("code").inspect(|code| secret::note(code));
    if redirect.get("state") != Some(state.secret()) {
        return Err(Failure::new(
            "the browser came back with a wrong `state`, so its answer is not from this sign-in; close older sign-in tabs, and try again",
        ));
    }
    match (redirect.get("iss"), &authority.issuer) {
        (Some(stated), Some(issuer)) if stated != issuer => {
            return Err(Failure::new(format!(
                "the browser came back from another issuer than {}, so its answer is not used",
                quote(issuer)
            )));
        }
        (None, _) if authority.promises_its_issuer => {
            return Err(Failure::new(
                "the browser came back without the issuer (`iss`) that the authorization server promises, so its answer is not used",
            ));
        }
        _ => {}
    }
    let words: Vec<_> =
        ["error", "error_description"].into_iter().filter_map(|key| redirect.remove(key)).collect();
    match code {
        Some(code) if words.is_empty() => Ok(code),
        _ if words.is_empty() => Err(Failure::new("the browser came back without a code")),
        _ => Err(Failure::at("the sign-in was refused", excerpt(words.join(": ").as_bytes()))),
    }
}
