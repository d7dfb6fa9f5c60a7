//! The queries of `ipaddr`. A query that does not apply gives none, and text that is no address gives false.

use itertools::Itertools;
use num_bigint::BigInt;

use super::address::Network;
use crate::error::{Error, Result, fail};
use crate::python::{Value, text};

const LOOPBACK: &str = "127.0.0.0/8 ::1";
const MULTICAST: &str = "224.0.0.0/4 ff00::/8";
const MAPPED_PREFIX: u128 = 0xffff << 32;

/// An address as it was given.
pub struct Subject {
    pub network: Network,
    pub has_prefix: bool,
    written: Value,
}

impl Subject {
    pub fn parse(value: &Value, version: Option<i64>) -> Result<Option<Self>> {
        if !value.truthy()? || matches!(value, Value::Bool(_)) {
            return Ok(None);
        }
        if value.is_sequence() {
            return Err(Error::unsupported("a list in place of one address"));
        }
        let text = value.to_text()?;
        let is_number = text::is_digits(text.split('/').next().unwrap_or_default());
        let network = text.parse().map_or_else(|_| Network::parse(&text), |ip| Network::from_number(ip, None, version));
        Ok(network.filter(|network| version.is_none_or(|version| version == network.version())).map(|network| Self {
            network,
            has_prefix: text.contains('/'),
            written: if is_number { network.to_string().into() } else { value.clone() },
        }))
    }

    /// Whether this names a whole network, and not one host in it.
    pub fn is_network(&self) -> bool {
        self.network.host_bits() > 0 && self.network.ip == self.network.first()
    }

    pub fn query(&self, query: &str) -> Result<Value> {
        let net = self.network;
        let address = |ip| net.at(ip).address();
        let (host_bits, is_first) = (net.host_bits(), net.ip == net.first());
        let only_if = |condition: bool| Value::from(condition.then(|| self.written.clone()));
        let is_host = host_bits == 1 || host_bits > 1 && !is_first;
        Ok(match query {
            "" if self.has_prefix => net.to_string().into(),
            "" => net.address().into(),
            "bool" => true.into(),
            "address" | "ip" => (host_bits <= 1 || !is_first || net.version() == 6).then(|| net.address()).into(),
            "address/prefix" | "host/prefix" | "hostnet" | "gateway" | "gw" | "router" => {
                if host_bits > 1 && (is_first || net.ip == net.last()) { false.into() } else { net.to_string().into() }
            }
            "host" => (host_bits <= 1 || !is_first).then(|| net.to_string()).into(),
            "ip/prefix" => is_host.then(|| net.to_string()).into(),
            "ip_netmask" => is_host.then(|| format!("{} {}", net.address(), address(net.netmask()))).into(),
            "cidr" => net.to_string().into(),
            "net" => self.is_network().then(|| net.to_string()).into(),
            "subnet" | "network/prefix" => net.subnet().to_string().into(),
            "network" | "network_id" => address(net.first()).into(),
            "broadcast" => (host_bits > 1).then(|| address(net.last())).into(),
            "netmask" => address(net.netmask()).into(),
            "hostmask" | "wildcard" => address(net.hostmask()).into(),
            "network_netmask" => format!("{} {}", address(net.first()), address(net.netmask())).into(),
            "network_wildcard" => format!("{} {}", address(net.first()), address(net.hostmask())).into(),
            "prefix" => i64::from(net.prefix).into(),
            "version" => net.version().into(),
            "size" => net.size().into(),
            "size_usable" => net.usable().map_or(Value::Int(0), |(first, last)| BigInt::from(last - first + 1).into()),
            "type" => if self.is_network() { "network" } else { "address" }.into(),
            "int" if self.has_prefix => format!("{}/{}", net.ip, net.prefix).into(),
            "int" => BigInt::from(net.ip).into(),
            "revdns" => reverse_name(net).into(),
            "wrap" if net.version() == 6 && self.has_prefix => format!("[{}]/{}", net.address(), net.prefix).into(),
            "wrap" if net.version() == 6 => format!("[{}]", net.address()).into(),
            "ipv4" | "v4" if net.version() == 6 => match (net.ip & !0xffff_ffff, net.prefix.checked_sub(96)) {
                (0 | MAPPED_PREFIX, Some(prefix)) => {
                    Network { ip: net.ip & 0xffff_ffff, prefix, bits: 32 }.to_string().into()
                }
                _ => false.into(),
            },
            "ipv6" | "v6" if net.version() == 4 => {
                Network { ip: MAPPED_PREFIX | net.ip, prefix: net.prefix + 96, bits: 128 }.to_string().into()
            }
            "wrap" | "ipv4" | "v4" | "ipv6" | "v6" => self.written.clone(),
            "6to4" if self.is_network() => false.into(),
            "6to4" if net.version() == 4 => format!("2002:{:04x}:{:04x}::1/48", net.ip >> 16, net.ip & 0xffff).into(),
            "6to4" => {
                if net.is_in("2002::/16") {
                    self.written.clone()
                } else {
                    false.into()
                }
            }
            "loopback" | "lo" => only_if(net.is_in(LOOPBACK)),
            "link-local" => only_if(net.is_in("169.254.0.0/16 fe80::/10")),
            "multicast" => only_if(net.is_in(MULTICAST)),
            "unicast" => only_if(!net.is_in(MULTICAST)),
            "private" => only_if(!net.is_global()),
            "public" => only_if(net.is_global() && !net.is_in(MULTICAST) && net.mask_length().is_none()),
            "first_usable" | "last_usable" | "range_usable" | "next_usable" | "previous_usable" | "peer" => {
                self.neighbour(query)?
            }
            _ if let Ok(index) = query.parse() => match host_bits {
                0 => self.query("")?,
                _ => net.nth(index).map_or(false.into(), |found| found.to_string().into()),
            },
            _ => only_if(
                Network::parse(query).ok_or_else(|| Error::new(format!("unknown query `{query}`")))?.contains(net),
            ),
        })
    }

    fn neighbour(&self, query: &str) -> Result<Value> {
        let net = self.network;
        if !self.has_prefix {
            fail!("`{query}` needs a network, not an address");
        }
        let address = |ip| net.at(ip).address();
        Ok(match (query, net.host_bits(), net.ip % 4) {
            ("first_usable", ..) => net.usable().map(|(first, _)| address(first)).into(),
            ("last_usable", ..) => net.usable().map(|(_, last)| address(last)).into(),
            ("range_usable", ..) => {
                net.usable().map(|(first, last)| format!("{}-{}", address(first), address(last))).into()
            }
            ("next_usable", ..) => self.usable_at(1),
            ("previous_usable", ..) => self.usable_at(-1),
            (_, 1, _) => address(net.ip ^ 1).into(),
            (_, 2, 1 | 2) => address(net.ip ^ 3).into(),
            _ => fail!("`{net}` is not an end of a point-to-point link"),
        })
    }

    /// The address at a distance, if a host of this network can have it.
    pub fn usable_at(&self, distance: i64) -> Value {
        let is_usable =
            |found: &Network| self.network.usable().is_some_and(|(first, last)| (first..=last).contains(&found.ip));
        self.network.offset(distance).filter(is_usable).map(Network::address).into()
    }
}

fn reverse_name(net: Network) -> String {
    match net.version() {
        4 => format!("{}.in-addr.arpa.", (net.ip as u32).to_le_bytes().iter().join(".")),
        _ => format!("{}.ip6.arpa.", format!("{:032x}", net.ip).chars().rev().join(".")),
    }
}
