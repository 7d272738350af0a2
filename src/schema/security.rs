//! What a runtime's `auth` and an OpenAPI file's `securitySchemes` say about credentials.

use std::collections::BTreeSet;

use crate::json::Node;

#[derive(Clone, Default)]
pub struct Security {
    /// It is the `type` of the runtime's `auth`, unless that is `None`.
    pub vault: Option<String>,
    pub is_of_an_api: bool,
    pub api_key: Option<ApiKey>,
    pub oauth: Option<OAuthScheme>,
    /// It is the `scheme` of an `http` scheme in lowercase, such as `bearer`.
    pub http_scheme: Option<String>,
}

#[derive(Clone)]
pub struct ApiKey {
    pub name: String,
    pub is_in_the_query: bool,
}

/// The addresses are as written, so they may be relative or hold a placeholder.
#[derive(Clone)]
pub struct OAuthScheme {
    pub authorization_url: Option<String>,
    pub token_url: Option<String>,
    /// An `openIdConnect` scheme has this in the place of the two addresses.
    pub metadata_url: Option<String>,
    pub scopes: Vec<String>,
}

impl Security {
    pub fn of(runtime: Node, description: Option<Node>) -> Self {
        let vault = runtime
            .non_null_member(&["auth", "authorization"])
            .and_then(|auth| auth.text_of("type"))
            .filter(|kind| *kind != "None");
        let mut security = Self {
            vault: vault.map(str::to_owned),
            is_of_an_api: description.is_some(),
            ..Self::default()
        };
        let Some(root) = description else { return security };

        let operations =
            root.get("paths").into_iter().flat_map(Node::children).flat_map(Node::children);
        let requirements: Vec<_> = [root]
            .into_iter()
            .chain(operations)
            .flat_map(|it| it.elements_of("security"))
            .collect();
        let schemes = root
            .get("components")
            .and_then(|it| it.get("securitySchemes"))
            .or(root.get("securityDefinitions"));
        // A description may define schemes that no operation uses.
        let is_used =
            |name: &str| requirements.is_empty() || requirements.iter().any(|it| it.has(name));
        for (name, scheme) in
            schemes.into_iter().flat_map(Node::members).filter(|(name, _)| is_used(name))
        {
            let text = |key| scheme.text_of(key).map(str::to_owned);
            match scheme.text_of("type") {
                Some("apiKey") if security.api_key.is_none() => {
                    security.api_key = text("name").map(|name| ApiKey {
                        name,
                        is_in_the_query: scheme.text_of("in") == Some("query"),
                    });
                }
                Some("oauth2" | "openIdConnect") if security.oauth.is_none() => {
                    let scopes = requirements
                        .iter()
                        .flat_map(|it| it.elements_of(name))
                        .filter_map(Node::as_str);
                    security.oauth = Some(OAuthScheme::of(scheme, scopes.collect()));
                }
                Some("http") => {
                    security.http_scheme = text("scheme").map(|scheme| scheme.to_lowercase())
                }
                Some("basic") => security.http_scheme = text("type"),
                _ => {}
            }
        }
        security
    }
}

impl OAuthScheme {
    fn of<'a>(scheme: Node<'a>, mut scopes: BTreeSet<&'a str>) -> Self {
        // Swagger 2.0 has its one flow in the scheme itself.
        let flow = scheme
            .get("flows")
            .and_then(|flows| flows.non_null_member(&["authorizationCode", "clientCredentials"]))
            .unwrap_or(scheme);
        if scopes.is_empty() {
            scopes.extend(flow.get("scopes").into_iter().flat_map(Node::keys));
        }
        let text = |key| flow.text_of(key).map(str::to_owned);
        Self {
            authorization_url: text("authorizationUrl"),
            token_url: text("tokenUrl"),
            metadata_url: text("openIdConnectUrl"),
            scopes: scopes.into_iter().map(str::to_owned).collect(),
        }
    }
}
