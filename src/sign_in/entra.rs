//! Where Microsoft Entra departs from what MCP asks of an authorization server.
//!
//! Microsoft documents the scopes and the issuer. Authors report that it refuses `resource`, and
//! that its metadata does not list PKCE, which it supports.

use url::Url;

/// Each national cloud has another host, and all have this path.
pub fn is_its_endpoint(token_url: &Url) -> bool {
    token_url.path().ends_with("/oauth2/v2.0/token")
}

/// The metadata of `common` and `organizations` has `{tenantid}` in the place of the tenant.
pub fn is_for_any_tenant(stated_issuer: &str, asked: &str) -> bool {
    ["common", "organizations"]
        .iter()
        .any(|tenant| stated_issuer.replace("{tenantid}", tenant) == asked)
}

/// A scope without its application's id would be taken for one of Microsoft Graph.
pub fn qualified(scope: &str, resource: Option<&str>) -> String {
    let is_bare =
        !scope.contains('/') && !matches!(scope, "openid" | "profile" | "email" | "offline_access");
    match resource.filter(|resource| is_bare && resource.starts_with("api://")) {
        Some(resource) => format!("{}/{scope}", resource.trim_end_matches('/')),
        None => scope.to_owned(),
    }
}

/// Client credentials take one scope, which stands for all that the application was granted.
pub fn default_scope(scopes: &[String], resource: Option<&str>) -> Option<String> {
    let of_a_scope = scopes.iter().find_map(|scope| Some(scope.rsplit_once('/')?.0));
    Some(format!("{}/.default", of_a_scope.or(resource)?.trim_end_matches('/')))
}
