//! Addresses that Copilot cannot call.

use crate::diagnostic::Finding;
use crate::diagnostic::wording::quote;
use crate::manifest::{Description, Plugin, Runtime};
use crate::resolve::link;
use crate::rules::{Check, Rule, Sink};
use crate::schema::ApiAddress;
use crate::source::{Locality, placeholder};

pub static UNREACHABLE_SERVER: Rule = Rule {
    name: "unreachable-server",
    summary: "The server's address is not HTTPS, is local or private, or is not filled in",
    explanation: "Copilot calls a plugin from Microsoft's cloud, over HTTPS. It cannot reach \
        `localhost`, a private network or a text such as `<your-server>`. Write the public address, \
        or a placeholder such as `${{OPENAPI_SERVER_URL}}` that each environment fills in. The \
        release gate passes no function of such a plugin, unless the config ignores this rule or \
        turns it off. Of an OpenAPI file's `servers`, only the first is checked.",
    checks: &[Check::Plugin(check)],
    fails_the_gate: true,
    covers_connectors: true,
    ..Rule::WARNING
};

fn check(plugin: &Plugin, sink: &mut Sink) {
    for runtime in &plugin.runtimes.all {
        let address = match (runtime.description, runtime.address_node()) {
            (Description::Remote(url), Some(node)) => {
                Some(ApiAddress { url: url.to_owned(), node })
            }
            _ => server_address(runtime),
        };
        if let Some(ApiAddress { url, node }) = address
            && let Some(problem) = problem(&url)
        {
            let help = if node.has_a_placeholder() {
                "the environment fills in this address; change its variable, or name another environment with --env"
            } else {
                "write the server's public HTTPS address, or a placeholder such as `${{SERVER_URL}}`; until then, the release gate fails"
            };
            sink.report(Finding::new(
                format!("Copilot cannot reach {}: {problem}", quote(&url)),
                node.span(),
                help,
            ));
        }
    }
}

fn problem(address: &str) -> Option<&'static str> {
    // A malformed placeholder has a finding of its own, and `__NAME__` is one of the project's own build.
    let has_a_placeholder =
        placeholder::is_in(address) || placeholder::malformed(address).next().is_some();
    if has_a_placeholder || address.matches("__").count() >= 2 || address.contains("{{") {
        return None;
    }
    if is_unfilled_address(address) {
        return Some("it is not filled in");
    }
    let Some(url) = link::parse(address) else { return Some("it is not a whole HTTPS address") };
    match Locality::of(&url) {
        Locality::ThisMachine => Some("it is on your own machine"),
        Locality::PrivateAddress | Locality::InternalName => Some("it is in a private network"),
        Locality::Public => (url.scheme() != "https").then_some("it is not HTTPS"),
    }
}

/// Whether a text in it still asks its author for the real address, as `<your-server>` and `REPLACE-WITH-HOST` do.
pub fn is_unfilled_address(address: &str) -> bool {
    let host = address
        .split_once("//")
        .map_or(address, |(_, rest)| rest)
        .split('/')
        .next()
        .unwrap_or_default();
    let starts_with = |start: &str| host.to_lowercase().replace('_', "-").starts_with(start);
    address.contains(['<', '{'])
        || host.contains("REPLACE")
        || ["your-", "replace-with", "replace-me"].into_iter().any(starts_with)
}

/// Where Copilot sends the calls of a runtime.
pub fn server_address<'a>(runtime: &'a Runtime) -> Option<ApiAddress<'a>> {
    if !runtime.is_mcp {
        return ApiAddress::of(runtime.openapi()?);
    }
    let node = runtime.address_node()?;
    Some(ApiAddress { url: node.as_str()?.to_owned(), node })
}
