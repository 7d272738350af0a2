//! How a plugin's author can get a real response, which is the one thing that settles a verdict.

use crate::manifest::{Description, Plugin, Runtime};
use crate::project::ProjectFolders;
use crate::resolve::link;
use crate::rules::{is_unfilled_address, server_address};
use crate::schema::Security;
use crate::source::{is_a_tunnel, is_on_this_machine, secret};

pub enum Offer {
    /// The author must start this server first.
    Local(String),
    Public(String),
    /// It holds what is missing for a call.
    ByHand(&'static str),
}

impl Offer {
    /// `is_the_only_one` says that the project has no other plugin which its server could be for.
    pub fn of(plugin: &Plugin, runtime: &Runtime, is_the_only_one: bool) -> Self {
        if matches!(runtime.description, Description::Remote(_)) {
            return Self::ByHand(
                "put a copy of the remote OpenAPI file into the app package, and add `--server`",
            );
        }
        let unknown = Self::ByHand(if runtime.is_mcp {
            "start your server, and add `--server` with its address or `--stdio` with its command"
        } else {
            "start your server, and add `--server` with its address"
        });
        let Some(address) = server_address(runtime) else { return unknown };
        let folders = plugin.source().file().map(ProjectFolders::above);
        let local =
            folders.and_then(|it| it.local_address(&address, runtime.is_mcp, is_the_only_one));
        let Some(url) =
            [local.as_ref(), Some(&address.url)].into_iter().flatten().find(|it| can_be_called(it))
        else {
            return unknown;
        };
        let is_local = is_on_this_machine(url);
        if is_local { Self::Local(url.clone()) } else { Self::Public(url.clone()) }
    }
}

/// A tunnel's address is gone after a day, and `/sse` is a transport that citecheck does not speak.
fn can_be_called(address: &str) -> bool {
    let is_whole = !is_unfilled_address(address)
        && !address.contains("__")
        && secret::mask(address) == address;
    is_whole
        && link::parse(address).is_some_and(|url| {
            !is_a_tunnel(&url) && !url.path().trim_end_matches('/').ends_with("/sse")
        })
}

/// "The manifest asks for a sign-in; add --login".
pub fn credential(runtime: &Runtime) -> Option<String> {
    let security = Security::of(runtime.node, runtime.openapi());
    let step = match (security.vault?.as_str(), security.api_key) {
        ("ApiKeyPluginVault", Some(key)) if !key.is_in_the_query => {
            format!("an API key; add -H \"{}: KEY\"", key.name)
        }
        ("ApiKeyPluginVault", Some(key)) => {
            format!("an API key; add `{}` to the address", key.name)
        }
        ("ApiKeyPluginVault", None) => {
            "an API key; put it into the variable CITECHECK_TOKEN".to_owned()
        }
        _ => "a sign-in; add --login if the server refuses the call".to_owned(),
    };
    Some(format!("the manifest asks for {step}"))
}
