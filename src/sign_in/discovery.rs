//! Finds the authorization server of an MCP server or an API.

use serde::Deserialize;
use url::Url;

use super::entra;
use super::web::{Web, endpoint};
use crate::diagnostic::Failure;
use crate::diagnostic::wording::quote;
use crate::live::Challenge;
use crate::schema::OAuthScheme;

/// Where and for what a token is asked.
pub struct Authority {
    /// An OpenAPI file names none.
    pub issuer: Option<String>,
    pub promises_its_issuer: bool,
    pub authorization_url: Option<Url>,
    pub token_url: Url,
    pub registration_url: Option<Url>,
    pub client_methods: Vec<String>,
    pub supports_pkce: bool,
    pub offers_offline_access: bool,
    /// It is the `resource` of RFC 8707.
    pub resource: Option<String>,
    /// The server asks for these, unless a challenge or the user names others.
    pub scopes: Vec<String>,
}

/// RFC 9728.
#[derive(Deserialize)]
struct ResourceMetadata {
    resource: String,
    authorization_servers: Vec<String>,
    scopes_supported: Option<Vec<String>>,
}

/// RFC 8414, or OpenID Connect Discovery.
#[derive(Deserialize)]
struct ServerMetadata {
    issuer: String,
    authorization_endpoint: Option<String>,
    token_endpoint: String,
    registration_endpoint: Option<String>,
    scopes_supported: Option<Vec<String>>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
    code_challenge_methods_supported: Option<Vec<String>>,
    authorization_response_iss_parameter_supported: Option<bool>,
}

impl Authority {
    pub fn of_an_api(scheme: &OAuthScheme, server: &Url, web: Web) -> Result<Self, Failure> {
        let authority = match (&scheme.metadata_url, &scheme.token_url) {
            (Some(written), _) => {
                let url = endpoint(written, server)?;
                let metadata = web.document(&url)?.ok_or_else(|| no_metadata(url.as_str()))?;
                Self { supports_pkce: true, ..Self::described_by(metadata, &url)? }
            }
            (None, Some(token_url)) => {
                let authorization_url =
                    scheme.authorization_url.as_ref().map(|it| endpoint(it, server)).transpose()?;
                Self::at(authorization_url, endpoint(token_url, server)?)
            }
            (None, None) => {
                return Err(Failure::new(
                    "the OpenAPI file's `securitySchemes` has no flow `authorizationCode` or `clientCredentials`",
                ));
            }
        };
        Ok(Self { scopes: scheme.scopes.clone(), ..authority })
    }

    pub fn of_an_mcp_server(
        server: &Url,
        challenge: Option<&Challenge>,
        web: Web,
    ) -> Result<Self, Failure> {
        let Some(protected) = resource_metadata(server, challenge, web)? else {
            return Self::without_resource_metadata(server, web);
        };
        let issuer = protected
            .authorization_servers
            .first()
            .ok_or(Failure::new("the server's metadata names no authorization server"))?;
        let url = endpoint(issuer, server)?;
        let metadata = server_metadata(&url, web)?.ok_or_else(|| no_metadata(issuer))?;
        if metadata.issuer.trim_end_matches('/') != issuer.trim_end_matches('/')
            && !entra::is_for_any_tenant(&metadata.issuer, issuer)
        {
            return Err(Failure::new(format!(
                "the metadata of the authorization server {} names another issuer, {}, so it is not used; \
                if that is the right one, write {} under `authorization_servers` in the MCP server's own metadata",
                quote(issuer),
                quote(&metadata.issuer),
                quote(
                    entra::authority_of_version_2(&metadata.token_endpoint)
                        .as_ref()
                        .unwrap_or(&metadata.issuer)
                )
            )));
        }

        let authority = Self::described_by(metadata, &url)?;
        let is_an_application_id = authority.is_entra() && protected.resource.starts_with("api://");
        if !covers(&protected.resource, server) && !is_an_application_id {
            return Err(Failure::new(format!(
                "the server's metadata is for another address, {}; use that address, or correct `resource` in the server",
                quote(&protected.resource)
            )));
        }
        Ok(Self {
            resource: Some(protected.resource),
            scopes: protected.scopes_supported.unwrap_or_default(),
            ..authority
        })
    }

    /// In that revision, the server's own origin is the authorization server, and may have no metadata.
    fn without_resource_metadata(server: &Url, web: Web) -> Result<Self, Failure> {
        let origin = endpoint("/", server)?;
        let authority = match server_metadata(&origin, web)? {
            Some(metadata) => {
                Self { supports_pkce: true, ..Self::described_by(metadata, &origin)? }
            }
            None => Self {
                registration_url: Some(endpoint("/register", server)?),
                ..Self::at(Some(endpoint("/authorize", server)?), endpoint("/token", server)?)
            },
        };
        Ok(Self { resource: Some(canonical(server)), ..authority })
    }

    fn at(authorization_url: Option<Url>, token_url: Url) -> Self {
        Self {
            issuer: None,
            promises_its_issuer: false,
            authorization_url,
            token_url,
            registration_url: None,
            client_methods: Vec::new(),
            supports_pkce: true,
            offers_offline_access: false,
            resource: None,
            scopes: Vec::new(),
        }
    }

    fn described_by(metadata: ServerMetadata, base: &Url) -> Result<Self, Failure> {
        let address = |written: Option<String>| written.map(|it| endpoint(&it, base)).transpose();
        let lists =
            |list: Option<Vec<String>>, wanted: &str| list.iter().flatten().any(|it| it == wanted);
        Ok(Self {
            issuer: Some(metadata.issuer),
            promises_its_issuer: metadata.authorization_response_iss_parameter_supported
                == Some(true),
            registration_url: address(metadata.registration_endpoint)?,
            client_methods: metadata.token_endpoint_auth_methods_supported.unwrap_or_default(),
            supports_pkce: lists(metadata.code_challenge_methods_supported, "S256"),
            offers_offline_access: lists(metadata.scopes_supported, "offline_access"),
            ..Self::at(
                address(metadata.authorization_endpoint)?,
                endpoint(&metadata.token_endpoint, base)?,
            )
        })
    }

    pub fn is_entra(&self) -> bool {
        entra::is_its_endpoint(&self.token_url)
    }

    /// Entra refuses the parameter, and takes the resource from the scopes.
    pub fn resource_parameter(&self) -> Option<String> {
        self.resource.clone().filter(|_| !self.is_entra())
    }
}

/// A server's address without its user, query and last slash. Tokens are kept under it.
pub fn canonical(server: &Url) -> String {
    server.origin().ascii_serialization() + server.path().trim_end_matches('/')
}

fn covers(resource: &str, server: &Url) -> bool {
    Url::parse(resource)
        .is_ok_and(|resource| (canonical(server) + "/").starts_with(&(canonical(&resource) + "/")))
}

fn resource_metadata(
    server: &Url,
    challenge: Option<&Challenge>,
    web: Web,
) -> Result<Option<ResourceMetadata>, Failure> {
    const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";
    let named = challenge.and_then(|it| it.parameter("resource_metadata")).map(str::to_owned);
    let guessed =
        [format!("{WELL_KNOWN}{}", server.path().trim_end_matches('/')), WELL_KNOWN.to_owned()];
    first_document(named.into_iter().chain(guessed), server, web)
}

fn server_metadata(issuer: &Url, web: Web) -> Result<Option<ServerMetadata>, Failure> {
    let path = issuer.path().trim_end_matches('/');
    let mut places = vec![
        format!("/.well-known/oauth-authorization-server{path}"),
        format!("/.well-known/openid-configuration{path}"),
        format!("{path}/.well-known/openid-configuration"),
    ];
    places.dedup();
    first_document(places, issuer, web)
}

fn first_document<T: serde::de::DeserializeOwned>(
    places: impl IntoIterator<Item = String>,
    base: &Url,
    web: Web,
) -> Result<Option<T>, Failure> {
    for place in places {
        let url = endpoint(&place, base)?;
        if let Some(document) = web.document(&url)? {
            return Ok(Some(document));
        }
    }
    Ok(None)
}

fn no_metadata(issuer: &str) -> Failure {
    Failure::new(format!(
        "the authorization server {} has no metadata that names its endpoints",
        quote(issuer)
    ))
}
