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
        .any(|tenant| stated_issuer.replace("{tenantid}", tenant) == asked.trim_end_matches('/'))
}

/// An authority without `/v2.0` has Entra's older endpoints, and an issuer on another host that cannot be asked.
pub fn authority_of_version_2(token_endpoint: &str) -> Option<String> {
    Some(format!(
        "{}/v2.0",
        token_endpoint.strip_suffix("/oauth2/token").filter(|it| it.matches('/').count() == 3)?
    ))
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
    let of_a_scope = scopes.iter().find_map(|scope| {
        let (application, _) = scope.rsplit_once('/')?;
        // `api://1234` is the application itself, without the name of a scope.
        Some(if application.ends_with(":/") { scope.as_str() } else { application })
    });
    Some(format!("{}/.default", of_a_scope.or(resource)?.trim_end_matches('/')))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_authority_may_end_in_a_slash() {
        assert!(super::is_for_any_tenant(
            "https://a.example/{tenantid}/v2.0",
            "https://a.example/common/v2.0/"
        ));
    }

    #[test]
    fn the_default_scope_is_that_of_the_application() {
        for scope in ["api://1234", "api://1234/", "api://1234/Notes.Read", "api://1234/.default"] {
            assert_eq!(
                super::default_scope(&[scope.to_owned()], None).unwrap(),
                "api://1234/.default"
            );
        }
    }
}
