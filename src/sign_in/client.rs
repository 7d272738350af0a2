//! citecheck as an OAuth client: its registration, and its requests for tokens.

use chrono::Utc;
use oauth2::basic::{BasicClient, BasicErrorResponse, BasicTokenResponse};
use oauth2::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, EndpointNotSet, EndpointSet,
    PkceCodeVerifier, RedirectUrl, RefreshToken, RequestTokenError, Scope, TokenResponse, TokenUrl,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::http::header::{ACCEPT, CONTENT_TYPE};
use ureq::http::{HeaderMap, HeaderValue, Method};
use url::Url;

use super::discovery::Authority;
use super::web::Web;
use crate::diagnostic::Failure;
use crate::live::{HttpRequest, ServerCommand, excerpt};
use crate::source::secret;

const IN_THE_BODY: &str = "client_secret_post";
const IN_A_HEADER: &str = "client_secret_basic";

/// All that a request for a token needs. It is stored with the tokens, for their refresh.
#[derive(Clone, Deserialize, Serialize)]
pub struct OAuthClient {
    pub id: String,
    secret: Option<String>,
    sends_its_secret_in_the_body: bool,
    token_url: Url,
    resource: Option<String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Tokens {
    pub access_token: String,
    pub refresh_token: Option<String>,
    /// It counts the seconds since 1970.
    expires_at: Option<i64>,
}

/// RFC 7591.
#[derive(Deserialize)]
struct Registration {
    client_id: String,
    client_secret: Option<String>,
    token_endpoint_auth_method: Option<String>,
}

type TokenOutcome = Result<BasicTokenResponse, RequestTokenError<Failure, BasicErrorResponse>>;

impl OAuthClient {
    pub fn new(id: String, secret: Option<String>, authority: &Authority) -> Self {
        let lists = |method| authority.client_methods.iter().any(|it| it == method);
        let client = Self {
            id,
            secret,
            sends_its_secret_in_the_body: lists(IN_THE_BODY) && !lists(IN_A_HEADER)
                || authority.is_entra(),
            token_url: authority.token_url.clone(),
            resource: authority.resource_parameter(),
        };
        client.note_its_secret();
        client
    }

    pub fn register(
        authority: &Authority,
        redirect: &RedirectUrl,
        scopes: &[String],
        web: Web,
    ) -> Result<Self, Failure> {
        let advice = "register an app with the redirect address http://127.0.0.1/callback, and add --client-id with its id; \
            if the provider needs a fixed port, add --redirect-uri too";
        let Some(url) = authority.registration_url.clone() else {
            return Err(Failure::new(format!(
                "the authorization server does not let a client register itself; {advice}"
            )));
        };
        let is_offered = |method: &&str| authority.client_methods.iter().any(|it| it == method);
        let method =
            ["none", IN_A_HEADER, IN_THE_BODY].into_iter().find(is_offered).unwrap_or("none");
        let body = json!({
            "client_name": "citecheck",
            "application_type": "native",
            "redirect_uris": [redirect],
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": method,
        });
        let headers = HeaderMap::from_iter(
            [ACCEPT, CONTENT_TYPE].map(|name| (name, HeaderValue::from_static("application/json"))),
        );
        let send = |body: &Value| {
            let body = Some(body.to_string().into_bytes());
            web.send(&HttpRequest {
                method: Method::POST,
                url: url.clone(),
                headers: headers.clone(),
                body,
            })
        };
        let mut with_scopes = body.clone();
        with_scopes["scope"] = scopes.join(" ").into();
        // A server may allow a client only the scopes that it has registered, or refuse one that it does not know.
        let mut response = send(if scopes.is_empty() { &body } else { &with_scopes })?;
        if response.status().is_client_error() && !scopes.is_empty() {
            response = send(&body)?;
        }
        let Ok(registration) = serde_json::from_slice::<Registration>(response.body()) else {
            let refusal: Value = serde_json::from_slice(response.body()).unwrap_or_default();
            let words =
                ["error", "error_description"].into_iter().filter_map(|key| refusal[key].as_str());
            let reason: String =
                words.map(|words| format!(", {}", excerpt(words.as_bytes()))).collect();
            return Err(Failure::new(format!(
                "the authorization server did not register citecheck (HTTP {}{reason}); {advice}",
                response.status().as_u16()
            )));
        };

        let method = registration.token_endpoint_auth_method.as_deref().unwrap_or(method);
        // A server may give a secret to a client that is not to use one.
        let secret = registration
            .client_secret
            .filter(|_| method != "none" || registration.token_endpoint_auth_method.is_none());
        Ok(Self {
            sends_its_secret_in_the_body: method != IN_A_HEADER,
            ..Self::new(registration.client_id, secret, authority)
        })
    }

    pub fn note_its_secret(&self) {
        self.secret.iter().for_each(|it| secret::note(it));
    }

    pub fn exchange(
        &self,
        code: String,
        verifier: PkceCodeVerifier,
        redirect: &RedirectUrl,
        web: Web,
    ) -> Result<Tokens, Failure> {
        let client = self.for_tokens().set_redirect_uri(redirect.clone());
        let mut request =
            client.exchange_code(AuthorizationCode::new(code)).set_pkce_verifier(verifier);
        if let Some(resource) = &self.resource {
            request = request.add_extra_param("resource", resource);
        }
        Tokens::of(request.request(&|request| self.post(request, web)))
    }

    pub fn refresh(&self, refresh_token: &str, web: Web) -> Result<Tokens, Failure> {
        let (client, token) = (self.for_tokens(), RefreshToken::new(refresh_token.to_owned()));
        let mut request = client.exchange_refresh_token(&token);
        if let Some(resource) = &self.resource {
            request = request.add_extra_param("resource", resource);
        }
        let mut tokens = Tokens::of(request.request(&|request| self.post(request, web)))?;
        // A server that does not rotate its refresh tokens sends none.
        tokens.refresh_token.get_or_insert_with(|| refresh_token.to_owned());
        Ok(tokens)
    }

    pub fn request_client_credentials(
        &self,
        scopes: Vec<String>,
        web: Web,
    ) -> Result<Tokens, Failure> {
        let client = self.for_tokens();
        let mut request =
            client.exchange_client_credentials().add_scopes(scopes.into_iter().map(Scope::new));
        if let Some(resource) = &self.resource {
            request = request.add_extra_param("resource", resource);
        }
        Tokens::of(request.request(&|request| self.post(request, web)))
    }

    fn for_tokens(
        &self,
    ) -> BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>
    {
        let place = if self.sends_its_secret_in_the_body {
            AuthType::RequestBody
        } else {
            AuthType::BasicAuth
        };
        let client = BasicClient::new(ClientId::new(self.id.clone()))
            .set_auth_type(place)
            .set_token_uri(TokenUrl::from_url(self.token_url.clone()));
        match &self.secret {
            Some(secret) => client.set_client_secret(ClientSecret::new(secret.clone())),
            None => client,
        }
    }

    fn post(
        &self,
        request: oauth2::HttpRequest,
        web: Web,
    ) -> Result<oauth2::HttpResponse, Failure> {
        let (head, body) = request.into_parts();
        if let Some(credentials) = head.headers.get("authorization").and_then(|it| it.to_str().ok())
        {
            secret::note_header("authorization", credentials);
        }
        let request = HttpRequest {
            method: head.method,
            url: self.token_url.clone(),
            headers: head.headers,
            body: Some(body),
        };
        Ok(web.send(&request)?.map(with_a_numeric_lifetime))
    }
}

/// Some servers send `expires_in` as a string, which the OAuth library would refuse.
fn with_a_numeric_lifetime(body: Vec<u8>) -> Vec<u8> {
    let mut reply: Value = serde_json::from_slice(&body).unwrap_or_default();
    let Some(seconds) = reply["expires_in"].as_str().and_then(|text| text.parse::<u64>().ok())
    else {
        return body;
    };
    reply["expires_in"] = seconds.into();
    reply.to_string().into_bytes()
}

impl Tokens {
    /// A reply that does not parse is not quoted, since it may hold a token.
    fn of(outcome: TokenOutcome) -> Result<Self, Failure> {
        let response = outcome.map_err(|error| match error {
            RequestTokenError::Request(failure) => failure,
            RequestTokenError::ServerResponse(refusal) => Failure::new(format!(
                "the authorization server gave no token ({})",
                excerpt(refusal.to_string().as_bytes())
            )),
            RequestTokenError::Parse(..) | RequestTokenError::Other(_) => {
                Failure::new("the authorization server's reply is not a token in JSON")
            }
        })?;
        let seconds = response
            .expires_in()
            .map(|lifetime| i64::try_from(lifetime.as_secs()).unwrap_or(i64::MAX));
        let tokens = Self {
            access_token: response.access_token().secret().clone(),
            refresh_token: response.refresh_token().map(|token| token.secret().clone()),
            // A token is renewed a little early, so that it does not end on its way.
            expires_at: seconds.map(|seconds| {
                Utc::now().timestamp().saturating_add(seconds - (seconds / 10).min(60))
            }),
        };
        tokens.note_them();
        Ok(tokens)
    }

    pub fn note_them(&self) {
        [&self.access_token]
            .into_iter()
            .chain(&self.refresh_token)
            .for_each(|token| secret::note(token));
    }

    pub fn have_expired(&self) -> bool {
        self.expires_at.is_some_and(|end| Utc::now().timestamp() >= end)
    }
}

#[derive(Clone, Default)]
pub struct ClientSettings {
    pub id: Option<String>,
    pub secret: Option<String>,
    pub scope: Option<String>,
    pub redirect_uri: Option<String>,
    pub token_command: Option<ServerCommand>,
    pub may_ask_a_person: bool,
    pub is_verbose: bool,
}

impl ClientSettings {
    pub(super) fn has_client_credentials(&self) -> bool {
        self.id.is_some() && self.secret.is_some() && !self.may_ask_a_person
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_lifetime_in_quotes_is_rewritten() {
        let rewritten =
            |body: &str| String::from_utf8(super::with_a_numeric_lifetime(body.into())).unwrap();
        assert_eq!(rewritten(r#"{"expires_in": "3599"}"#), r#"{"expires_in":3599}"#);
        for body in [r#"{"expires_in": 3599}"#, r#"{"expires_in": "soon"}"#, "[1]", "<html>"] {
            assert_eq!(rewritten(body), body);
        }
    }
}
