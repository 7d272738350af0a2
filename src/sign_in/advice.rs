//! What a 401 or 403 means for this server, and the one thing to do.

use crate::diagnostic::wording::quote;
use crate::live::{CLIENT_SECRET_VARIABLE, Challenge, TOKEN_VARIABLE, excerpt};
use crate::schema::Security;
use crate::source::secret::MASK;

/// The credential of a request that was refused.
#[derive(Clone)]
pub enum Credential {
    None,
    /// It holds the names of the user's headers that may be credentials.
    Headers(Vec<String>),
    /// It holds the name of the parameter of the server's address that has the API key.
    Parameter(String),
    TokenCommand,
    OfTheClient,
    OfAPerson,
}

/// There is none for a 403 that does not seem to be about the sign-in.
pub fn of(challenge: &Challenge, sent: &Credential, security: &Security) -> Option<String> {
    let reason = challenge.parameter("error_description").or(challenge.parameter("error"));
    let status = format!(
        "HTTP {}{}",
        challenge.status,
        reason.map(|it| format!(", {}", excerpt(it.as_bytes()))).unwrap_or_default()
    );
    if challenge.lacks_a_scope() {
        let scope = challenge
            .parameter("scope")
            .map_or("a scope".to_owned(), |scope| format!("the scope {}", quote(scope)));
        let step = match (sent, challenge.parameter("scope")) {
            (Credential::OfAPerson | Credential::None, Some(_)) => {
                "run again with --login, which asks for it, or have an administrator grant it"
            }
            (Credential::OfAPerson | Credential::None, None) => {
                "run again with --login, and name it with --scope"
            }
            _ => "get a token that has it",
        };
        return Some(format!("the token lacks {scope} ({status}); {step}"));
    }

    let lacks_the_key = |names: &[String]| {
        security.oauth.is_none()
            && security.api_key.as_ref().is_some_and(|key| {
                !key.is_in_the_query && !names.contains(&key.name.to_lowercase())
            })
    };
    let (what, step) = match sent {
        Credential::None => {
            return wanted(challenge, security)
                .map(|(what, step)| format!("the server wants {what} ({status}); {step}"));
        }
        Credential::Headers(names) if lacks_the_key(names) => {
            return of(challenge, &Credential::None, security);
        }
        _ if challenge.status == 403 => return None,
        Credential::Headers(names) => (
            format!("the credential in the header {}", quote(names.join("`, `"))),
            "check that it has not expired, and that it is for this server",
        ),
        Credential::Parameter(name) => (
            format!("the API key in the parameter {}", quote(name)),
            "check that it has not expired, and that it is for this server",
        ),
        Credential::TokenCommand => (
            "the token of `token_command`".to_owned(),
            "check that the command asks for a token for this server",
        ),
        Credential::OfTheClient => (
            "the token of the client credentials".to_owned(),
            "check --scope, and what the client is allowed",
        ),
        Credential::OfAPerson => (
            "the token of your sign-in".to_owned(),
            "run again with --login; if that does not help, check the audience that the server expects",
        ),
    };
    Some(format!("{what} was sent, and the server refused it ({status}); {step}"))
}

fn wanted(challenge: &Challenge, security: &Security) -> Option<(String, String)> {
    let vault = security.vault.as_deref();
    let has_oauth = challenge.parameter("resource_metadata").is_some() || security.oauth.is_some();
    let a_token = format!("put it into the variable {TOKEN_VARIABLE}");
    let (what, step) = match &security.api_key {
        Some(key) if !has_oauth || vault == Some("ApiKeyPluginVault") => {
            let step = if key.is_in_the_query {
                "add it as a parameter to the server's address".to_owned()
            } else {
                format!("add -H \"{}: {MASK}\", with your key in place of the stars", key.name)
            };
            return Some((format!("an API key in {}", quote(&key.name)), step));
        }
        _ if has_oauth || !security.is_of_an_api && vault == Some("OAuthPluginVault") => (
            "a sign-in",
            format!(
                "add --login; in CI, use --client-id with {CLIENT_SECRET_VARIABLE}, or the config's `token_command`"
            ),
        ),
        _ if security.http_scheme.as_deref() == Some("basic")
            || challenge.has_scheme("basic") && !challenge.has_scheme("bearer") =>
        {
            (
                "a user name and a password",
                "add an Authorization header of the scheme Basic with -H".to_owned(),
            )
        }
        _ if vault == Some("ApiKeyPluginVault") => ("an API key as a bearer token", a_token),
        _ if challenge.status == 403
            && vault.is_none()
            && security.http_scheme.is_none()
            && challenge.text.is_empty() =>
        {
            return None;
        }
        _ if security.is_of_an_api => ("a bearer token", a_token),
        _ => ("a bearer token", format!("add --login if it offers a sign-in, or else {a_token}")),
    };
    Some((what.to_owned(), step))
}
