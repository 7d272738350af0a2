//! Which proxy an address goes through, by the variables that curl reads.

use std::net::IpAddr;

use url::Url;

use crate::source::Locality;

/// `variable` gives the value of a variable of the environment.
pub fn address_for(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let first =
        |names: &[&str]| names.iter().find_map(|name| variable(name).filter(|it| !it.is_empty()));
    let exceptions = first(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    let host = url.host_str()?.trim_matches(['[', ']', '.']);
    // To a proxy, a loopback address would mean its own machine.
    let is_direct = Locality::of(url) == Locality::ThisMachine
        || exceptions.trim() == "*"
        || exceptions.split([',', ' ', '\t']).any(|entry| covers(entry, host));
    let own: &[&str] =
        if url.scheme() == "https" { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    first(own).or_else(|| first(&["all_proxy", "ALL_PROXY"])).filter(|_| !is_direct)
}

/// An entry is a domain with all that is under it, an address, or a network such as `10.0.0.0/8`.
fn covers(entry: &str, host: &str) -> bool {
    let Ok(address) = host.parse() else {
        let domain = entry.trim_matches('.').to_lowercase();
        return !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}")));
    };
    let (network, bits) = entry.split_once('/').unwrap_or((entry, "128"));
    let (shared_bits, length) = match (address, network.parse()) {
        (IpAddr::V4(address), Ok(IpAddr::V4(network))) => {
            ((address.to_bits() ^ network.to_bits()).leading_zeros(), 32)
        }
        (IpAddr::V6(address), Ok(IpAddr::V6(network))) => {
            ((address.to_bits() ^ network.to_bits()).leading_zeros(), 128)
        }
        _ => return false,
    };
    bits.parse().is_ok_and(|bits: u32| shared_bits >= bits.min(length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variables_are_read_as_curl_reads_them() {
        for (url, variables, expected) in [
            ("https://a.example", "HTTPS_PROXY=s;http_proxy=h;ALL_PROXY=all", Some("s")),
            ("http://a.example", "HTTPS_PROXY=s;HTTP_PROXY=h", None),
            ("http://a.example", "http_proxy=h;all_proxy=all", Some("h")),
            ("https://a.example", "https_proxy=lower;HTTPS_PROXY=upper", Some("lower")),
            ("https://a.example", "https_proxy=;ALL_PROXY=all", Some("all")),
            ("https://www.b.example", "ALL_PROXY=all;NO_PROXY=a.example, B.example", None),
            ("https://b.example", "ALL_PROXY=all;NO_PROXY=.b.example", None),
            ("https://ab.example", "ALL_PROXY=all;NO_PROXY=b.example,", Some("all")),
            ("https://a.example", "ALL_PROXY=all;no_proxy=*", None),
            ("https://10.1.2.3", "ALL_PROXY=all;NO_PROXY=10.0.0.0/8", None),
            ("https://10.1.2.3", "ALL_PROXY=all;NO_PROXY=10.1.2.4,2.3", Some("all")),
            ("https://[fd00::1]", "ALL_PROXY=all;NO_PROXY=fd00::1", None),
            ("http://localhost", "ALL_PROXY=all", None),
        ] {
            let variable = |name: &str| {
                let mut entries = variables.split(';');
                entries.find_map(|it| it.strip_prefix(&format!("{name}="))).map(str::to_owned)
            };
            assert_eq!(
                address_for(&url.parse().unwrap(), variable).as_deref(),
                expected,
                "{url} {variables}"
            );
        }
    }
}
