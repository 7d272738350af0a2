//! Tokens for one server: from a person's sign-in, from client credentials, or from a command.
//!
//! During a call, a token is got or renewed only where that needs no person. A refusal under
//! `--login` ends the survey, and the front end asks for the sign-in and starts it again.

mod advice;
mod browser;
mod client;
mod discovery;
mod entra;
mod store;
mod web;

use std::sync::Mutex;
use std::time::Duration;

use url::Url;

pub use browser::Person;
pub use client::ClientSettings;

use crate::diagnostic::Failure;
use crate::live::{
    Authorizer, CallError, Challenge, Header, HttpServer, Reaction, ServerCommand, lock, output_of,
};
use crate::schema::Security;
use crate::source::secret;
use advice::Credential;
use client::OAuthClient;
use discovery::Authority;
use store::{Session, TokenStore};
use web::Web;

const MOST_SIGN_INS: usize = 3;

pub struct SignIn {
    server: Url,
    settings: ClientSettings,
    security: Security,
    web: Web,
    state: Mutex<SignInState>,
}

struct SignInState {
    token: TokenSource,
    /// A person must sign in before the survey can go on. A refusal may say how.
    request: Option<Option<Challenge>>,
    /// Each is the token endpoint and the scopes of a sign-in of this run.
    sign_ins: Vec<(Url, Vec<String>)>,
    may_ask_a_person: bool,
}

enum TokenSource {
    /// It holds the user's own credential, and why a stored sign-in could not be read.
    None(Credential, Option<Failure>),
    Command(Header),
    OfTheClient(Session),
    OfAPerson(Session),
}

pub fn log_out(server: &Url) -> Result<bool, Failure> {
    TokenStore::of(server)?.remove()
}

impl SignIn {
    pub fn new(
        server: &HttpServer,
        settings: ClientSettings,
        security: Security,
        timeout: Duration,
    ) -> Result<Self, Failure> {
        let names = server.headers.iter().map(Header::name);
        let is_the_key = |name: &str| {
            security.api_key.as_ref().is_some_and(|key| key.name.eq_ignore_ascii_case(name))
        };
        let names: Vec<_> = names
            .filter(|name| secret::is_a_credential(name) || is_the_key(name))
            .map(str::to_owned)
            .collect();
        let has_its_own_token = names.iter().any(|name| name == "authorization");
        let own = match server.url.query_pairs().find(|(name, _)| is_the_key(name)) {
            _ if !names.is_empty() => Credential::Headers(names),
            Some((name, _)) => Credential::Parameter(name.into_owned()),
            None => Credential::None,
        };

        let may_ask_a_person =
            settings.may_ask_a_person && !has_its_own_token && settings.token_command.is_none();
        let token = match &settings.token_command {
            _ if has_its_own_token => TokenSource::None(own, None),
            Some(command) => TokenSource::Command(token_of(command, timeout, settings.is_verbose)?),
            None if may_ask_a_person || settings.has_client_credentials() => {
                TokenSource::None(own, None)
            }
            None => match TokenStore::of(&server.url).map_or(Ok(None), |store| store.load()) {
                Ok(Some(session)) => TokenSource::OfAPerson(session),
                outcome => TokenSource::None(own, outcome.err()),
            },
        };
        // An API has no handshake at which to ask, and its description says all that a sign-in needs.
        let request = (may_ask_a_person && security.oauth.is_some()).then_some(None);
        let settings = if has_its_own_token { ClientSettings::default() } else { settings };
        let state =
            Mutex::new(SignInState { token, request, sign_ins: Vec::new(), may_ask_a_person });
        Ok(Self { server: server.url.clone(), settings, security, web: Web { timeout }, state })
    }

    pub fn waits_for_a_person(&self) -> bool {
        lock(&self.state).request.is_some()
    }

    pub fn was_asked_for(&self) -> bool {
        !lock(&self.state).sign_ins.is_empty()
    }

    /// If a new sign-in would be the same as the last, there is none, and refusals are reported from then on.
    pub fn ask(&self, person: &Person) -> Result<(), Failure> {
        let mut state = lock(&self.state);
        let challenge = state.request.take().flatten();
        let authority = self.authority(challenge.as_ref())?;
        let earlier = state.sign_ins.last().filter(|(url, _)| *url == authority.token_url);
        let mut scopes = self.scopes(&authority, challenge.as_ref());
        scopes.extend(earlier.into_iter().flat_map(|(_, scopes)| scopes.clone()));
        if authority.offers_offline_access || authority.is_entra() {
            scopes.push("offline_access".to_owned());
        }
        scopes.sort();
        scopes.dedup();

        let sign_in = (authority.token_url.clone(), scopes.clone());
        if state.sign_ins.contains(&sign_in) || state.sign_ins.len() == MOST_SIGN_INS {
            state.may_ask_a_person = false;
            return Ok(());
        }
        state.sign_ins.push(sign_in);
        let store = TokenStore::of(&self.server)?;
        let session = browser::sign_in(&authority, &self.settings, scopes, person, self.web)?;
        let _lock = store.lock()?;
        store.save(&session)?;
        (person.tell)(if session.tokens.refresh_token.is_some() {
            "signed in; later runs need no --login, and --logout removes the tokens"
        } else {
            "signed in; the server gave no refresh token, so you need --login again when this token ends"
        });
        state.token = TokenSource::OfAPerson(session);
        Ok(())
    }

    fn authority(&self, challenge: Option<&Challenge>) -> Result<Authority, Failure> {
        web::ensure_it_is_secure(&self.server)?;
        let names_its_metadata =
            challenge.is_some_and(|it| it.parameter("resource_metadata").is_some());
        match &self.security.oauth {
            Some(scheme) => Authority::of_an_api(scheme, &self.server, self.web),
            None if self.security.is_of_an_api && !names_its_metadata => Err(Failure::new(
                "the OpenAPI file has no `oauth2` scheme under `securitySchemes`, so there is no place to sign in",
            )),
            None => Authority::of_an_mcp_server(&self.server, challenge, self.web),
        }
    }

    /// The user's scopes take the place of the server's, except for one that a call has lacked.
    fn scopes(&self, authority: &Authority, challenge: Option<&Challenge>) -> Vec<String> {
        let is_needed =
            |challenge: &&Challenge| self.settings.scope.is_none() || challenge.lacks_a_scope();
        let challenged = challenge.filter(is_needed).and_then(|it| it.parameter("scope"));
        let mut scopes: Vec<_> = self
            .settings
            .scope
            .as_deref()
            .into_iter()
            .chain(challenged)
            .flat_map(str::split_whitespace)
            .collect();
        if scopes.is_empty() {
            scopes.extend(authority.scopes.iter().map(String::as_str));
        }
        let resource = authority.resource.as_deref().filter(|_| authority.is_entra());
        scopes.into_iter().map(|scope| entra::qualified(scope, resource)).collect()
    }

    fn sign_in_as_the_client(&self, challenge: Option<&Challenge>) -> Result<Session, Failure> {
        let authority = self.authority(challenge)?;
        let mut scopes = self.scopes(&authority, challenge);
        if authority.is_entra() {
            scopes = Vec::from_iter(entra::default_scope(&scopes, authority.resource.as_deref()));
        }
        let client = OAuthClient::new(
            self.settings.id.clone().unwrap_or_default(),
            self.settings.secret.clone(),
            &authority,
        );
        Ok(Session {
            tokens: client.request_client_credentials(scopes.clone(), self.web)?,
            client,
            scopes,
        })
    }

    /// Says whether there is a new token.
    fn renew(
        &self,
        token: &mut TokenSource,
        challenge: Option<&Challenge>,
    ) -> Result<bool, Failure> {
        match token {
            TokenSource::OfTheClient(session) => {
                session.tokens =
                    session.client.request_client_credentials(session.scopes.clone(), self.web)?
            }
            TokenSource::OfAPerson(session) => {
                let advise = |failure| {
                    Failure::new(format!(
                        "the stored sign-in cannot be renewed: {failure}; run again with --login"
                    ))
                };
                return self.refresh(session).map_err(advise);
            }
            TokenSource::None(..) if self.settings.has_client_credentials() => {
                *token = TokenSource::OfTheClient(self.sign_in_as_the_client(challenge)?)
            }
            TokenSource::None(..) | TokenSource::Command(_) => return Ok(false),
        }
        Ok(true)
    }

    fn refresh(&self, session: &mut Session) -> Result<bool, Failure> {
        let store = TokenStore::of(&self.server)?;
        let _lock = store.lock()?;
        let Some(stored) = store.load()? else { return Ok(false) };
        // Another run may have refreshed the tokens while this one waited.
        let is_new = stored.tokens.access_token != session.tokens.access_token;
        *session = stored;
        if is_new && !session.tokens.have_expired() {
            return Ok(true);
        }
        let Some(refresh_token) = &session.tokens.refresh_token else { return Ok(false) };
        // A refresh token may work only once, so it is not spent unless the new one can be stored.
        store.save(session)?;
        session.tokens = session.client.refresh(refresh_token, self.web)?;
        store.save(session).map(|()| true)
    }
}

impl Authorizer for SignIn {
    fn header(&self) -> Result<Option<Header>, CallError> {
        let token = &mut lock(&self.state).token;
        let is_due = match token {
            TokenSource::OfTheClient(session) | TokenSource::OfAPerson(session) => {
                session.tokens.have_expired()
            }
            TokenSource::None(..) => self.security.oauth.is_some(),
            TokenSource::Command(_) => false,
        };
        if is_due {
            self.renew(token, None).map_err(failed)?;
        }
        match token {
            TokenSource::None(..) => Ok(None),
            TokenSource::Command(header) => Ok(Some(header.clone())),
            TokenSource::OfTheClient(session) | TokenSource::OfAPerson(session) => {
                Header::bearer(&session.tokens.access_token).map(Some).map_err(failed)
            }
        }
    }

    fn after_refusal(&self, challenge: &Challenge, may_renew: bool) -> Result<Reaction, CallError> {
        let mut state = lock(&self.state);
        let has_no_token = matches!(state.token, TokenSource::None(..));
        if state.may_ask_a_person
            && (challenge.status == 401 || challenge.lacks_a_scope() || has_no_token)
        {
            state.request = Some(Some(challenge.clone()));
            return Err(failed("the server asks for a sign-in"));
        }
        if may_renew
            && (challenge.status == 401 || has_no_token)
            && self.renew(&mut state.token, Some(challenge)).map_err(failed)?
        {
            return Ok(Reaction::SendAgain);
        }
        let sent = match &state.token {
            TokenSource::None(_, Some(damage)) => {
                return Err(failed(format!("{damage}; run again with --login to replace it")));
            }
            TokenSource::None(own, None) => own.clone(),
            TokenSource::Command(_) => Credential::TokenCommand,
            TokenSource::OfTheClient(_) => Credential::OfTheClient,
            TokenSource::OfAPerson(_) => Credential::OfAPerson,
        };
        advice::of(challenge, &sent, &self.security)
            .map_or(Ok(Reaction::KeepTheAnswer), |advice| Err(CallError::Unauthorized(advice)))
    }
}

fn token_of(
    command: &ServerCommand,
    timeout: Duration,
    is_verbose: bool,
) -> Result<Header, Failure> {
    let output = output_of(command, timeout, is_verbose)
        .map_err(|cause| Failure::at("`token_command`", cause))?;
    let token = output.strip_prefix("Bearer ").unwrap_or(&output);
    let header = Header::bearer(token)
        .ok()
        .filter(|_| !token.is_empty() && !token.contains(char::is_whitespace));
    header.ok_or(Failure::new("`token_command` must print the token alone, on one line"))
}

fn failed(cause: impl ToString) -> CallError {
    CallError::SignInFailed(cause.to_string())
}
