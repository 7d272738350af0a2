//! Who can reach a host.

use std::net::{IpAddr, Ipv4Addr};

use url::{Host, Url};

use super::secret;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locality {
    ThisMachine,
    PrivateAddress,
    /// Only a container or a private network knows its name.
    InternalName,
    Public,
}

impl Locality {
    pub fn of(url: &Url) -> Self {
        match url.host() {
            Some(Host::Domain(name)) => Self::of_name(name.trim_end_matches('.')),
            Some(Host::Ipv4(address)) => Self::of_address(address.into()),
            Some(Host::Ipv6(address)) => Self::of_address(address.to_canonical()),
            None => Self::Public,
        }
    }

    fn of_name(name: &str) -> Self {
        match name.rsplit('.').next() {
            Some("localhost") => Self::ThisMachine,
            Some("local" | "internal" | "svc" | "lan" | "localdomain" | "arpa") => {
                Self::InternalName
            }
            // In a recording, a mask may stand for the dots of a name.
            _ if !name.contains('.') && !secret::is_masked(name) => Self::InternalName,
            _ => Self::Public,
        }
    }

    pub fn of_address(address: IpAddr) -> Self {
        let is_private = match address {
            IpAddr::V4(address) => {
                address.is_private() || address.is_link_local() || is_shared(address)
            }
            IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local(),
        };
        if address.is_loopback() || address.is_unspecified() {
            Self::ThisMachine
        } else if is_private {
            Self::PrivateAddress
        } else {
            Self::Public
        }
    }
}

/// Carriers and private networks such as Tailscale share `100.64.0.0/10`.
fn is_shared(address: Ipv4Addr) -> bool {
    matches!(address.octets(), [100, 64..=127, ..])
}

pub fn is_on_this_machine(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| Locality::of(&url) == Locality::ThisMachine)
}

/// Whether it is the address of a tunnel to a developer's machine, which Copilot reaches while the tunnel runs.
pub fn is_a_tunnel(url: &Url) -> bool {
    const SERVICES: [&str; 11] = [
        ".devtunnels.ms",
        ".app.github.dev",
        ".ngrok.io",
        ".ngrok.app",
        ".ngrok.dev",
        ".ngrok-free.app",
        ".ngrok-free.dev",
        ".trycloudflare.com",
        ".loca.lt",
        ".lhr.life",
        ".serveo.net",
    ];
    url.domain().is_some_and(|host| SERVICES.iter().any(|service| host.ends_with(service)))
}
