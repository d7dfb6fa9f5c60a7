//! Chooses a proxy by Go's rules, which differ from ureq's: one variable per scheme, no `ALL_PROXY`, never for
//! loopback, and a `NO_PROXY` that knows subdomains, ports and address ranges.

use std::env;
use std::net::IpAddr;

use ureq::Proxy;

use super::Url;
use crate::error::{Result, invalid};

/// The proxy that the environment names for `url`.
pub fn for_url(url: &Url) -> Result<Option<Proxy>> {
    let name = if url.is_https() { "HTTPS_PROXY" } else { "HTTP_PROXY" };
    let Some(address) = variable(name) else { return Ok(None) };
    if is_exempt(&url.host(), url.port(), &variable("NO_PROXY").unwrap_or_default()) {
        return Ok(None);
    }
    // Go lets a SOCKS proxy resolve names under either spelling.
    let proxy = Proxy::new(&address.replacen("socks5://", "socks5h://", 1));
    proxy.map(Some).map_err(|_| invalid!("{name} is not a valid proxy address"))
}

fn variable(name: &str) -> Option<String> {
    [name, &name.to_lowercase()].into_iter().filter_map(|name| env::var(name).ok()).find(|value| !value.is_empty())
}

fn is_exempt(host: &str, port: u16, no_proxy: &str) -> bool {
    let address = parse_address(host);
    if host == "localhost" || address.is_some_and(|address| address.is_loopback()) {
        return true;
    }
    no_proxy.to_lowercase().split(',').map(str::trim).filter(|rule| !rule.is_empty()).any(|rule| {
        if let Some((network, bits)) = rule.split_once('/') {
            return address.is_some_and(|address| is_in_network(address, network, bits).unwrap_or(false));
        }
        let (name, rule_port) = match rule.rsplit_once(':') {
            Some((name, port)) if parse_address(rule).is_none() => (name, Some(port)),
            _ => (rule, None),
        };
        let name_matches = match name.trim_start_matches('*') {
            "" => rule == "*",
            _ if address.is_some() => parse_address(name) == address,
            subdomains if subdomains.starts_with('.') => host.ends_with(subdomains),
            domain => host == domain || host.ends_with(&format!(".{domain}")),
        };
        name_matches && rule_port.is_none_or(|text| text.parse() == Ok(port))
    })
}

fn parse_address(text: &str) -> Option<IpAddr> {
    text.trim_matches(['[', ']']).parse().ok()
}

fn is_in_network(address: IpAddr, network: &str, bits: &str) -> Option<bool> {
    let shared_bits = match (address, parse_address(network)?) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(shared_bits >= bits.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::is_exempt;

    #[test]
    fn no_proxy_follows_go() {
        for (host, rules, exempt) in [
            ("localhost", "", true),
            ("127.0.0.2", "", true),
            ("[::1]", "", true),
            ("a.test", "", false),
            ("a.test", "*", true),
            ("a.test", "b.test, A.test", true),
            ("x.a.test", "a.test", true),
            ("xa.test", "a.test", false),
            ("a.test", ".a.test", false),
            ("x.a.test", "*.a.test", true),
            ("a.test", "a.test:443", true),
            ("a.test", "a.test:80", false),
            ("192.0.2.7", "192.0.2.0/24", true),
            ("192.0.2.200", "192.0.2.0/25", false),
            ("[2001:db8::1]", "2001:db8::1", true),
            ("[2001:db8::1]", "2001:db8::/32", true),
        ] {
            assert_eq!(is_exempt(host, 443, rules), exempt, "{host} under {rules:?}");
        }
    }
}
