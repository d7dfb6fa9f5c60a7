//! An IP address with a prefix length, as netaddr's `IPNetwork` has them.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::python::text;

/// What IANA lists as not globally reachable, and the exceptions to that.
const NOT_GLOBAL: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 \
    192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 \
    ::1 :: ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 fc00::/7 fe80::/10";
const GLOBAL_ANYWAY: &str =
    "192.0.0.9 192.0.0.10 2001:1::1 2001:1::2 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28";

#[derive(Clone, Copy, PartialEq)]
pub struct Network {
    /// May have host bits set.
    pub ip: u128,
    pub prefix: u32,
    /// 32 or 128.
    pub bits: u32,
}

fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

impl Network {
    /// The address with this number: IPv4 if it fits and `version` allows, or else IPv6.
    pub fn from_number(ip: u128, prefix: Option<u32>, version: Option<i64>) -> Option<Self> {
        let bits =
            if version != Some(6) && ip <= ones(32) && prefix.is_none_or(|prefix| prefix <= 32) { 32 } else { 128 };
        Some(Self { ip, prefix: prefix.unwrap_or(bits), bits }).filter(|network| network.prefix <= bits)
    }

    /// An address, with a prefix length, a netmask or a hostmask after a slash.
    pub fn parse(text: &str) -> Option<Self> {
        let (address, mask) = text.split_once('/').map_or((text, None), |(address, mask)| (address, Some(mask)));
        let (ip, bits) = match address.parse() {
            Ok(IpAddr::V4(ip)) => (ip.to_bits().into(), 32),
            Ok(IpAddr::V6(ip)) => (ip.to_bits(), 128),
            Err(_) => return Self::from_number(address.parse().ok()?, Some(mask?.parse().ok()?), None),
        };
        let prefix = match mask {
            None => bits,
            Some(length) if text::is_digits(length.trim()) => length.trim().parse().ok()?,
            Some(mask) => {
                Self::parse(mask).filter(|parsed| parsed.bits == bits && !mask.contains('/'))?.mask_length()?
            }
        };
        (prefix <= bits).then_some(Self { ip, prefix, bits })
    }

    /// The prefix length that this address stands for, if it is a netmask or a hostmask.
    pub fn mask_length(self) -> Option<u32> {
        let host = [self.ip ^ ones(self.bits), self.ip].into_iter().find(|host| *host == ones(host.count_ones()))?;
        Some(self.bits - host.count_ones())
    }

    pub fn version(self) -> i64 {
        if self.bits == 32 { 4 } else { 6 }
    }

    pub fn host_bits(self) -> u32 {
        self.bits - self.prefix
    }

    pub fn hostmask(self) -> u128 {
        ones(self.host_bits())
    }

    pub fn netmask(self) -> u128 {
        ones(self.bits) ^ self.hostmask()
    }

    pub fn first(self) -> u128 {
        self.ip & self.netmask()
    }

    pub fn last(self) -> u128 {
        self.ip | self.hostmask()
    }

    pub fn size(self) -> BigInt {
        BigInt::from(1) << self.host_bits()
    }

    /// The first and last address that a host can have.
    pub fn usable(self) -> Option<(u128, u128)> {
        let reserved = u128::from(self.host_bits() > 1);
        (self.host_bits() > 0).then(|| (self.first() + reserved, self.last() - reserved))
    }

    pub fn at(self, ip: u128) -> Self {
        Self { ip, ..self }
    }

    pub fn subnet(self) -> Self {
        self.at(self.first())
    }

    /// The address `distance` further on, if there is one.
    pub fn offset(self, distance: impl Into<BigInt>) -> Option<Self> {
        (distance.into() + self.ip).to_u128().filter(|ip| *ip <= ones(self.bits)).map(|ip| self.at(ip))
    }

    /// The address at `index` in the network, counting negative ones from the end.
    pub fn nth(self, index: i64) -> Option<Self> {
        let found = if index < 0 { self.at(self.last()).offset(index + 1) } else { self.subnet().offset(index) };
        found.filter(|found| found.first() == self.first())
    }

    pub fn contains(self, other: Self) -> bool {
        self.bits == other.bits && self.first() <= other.first() && other.last() <= self.last()
    }

    /// Whether the address is in one of the networks that `list` names.
    pub fn is_in(self, list: &str) -> bool {
        list.split_whitespace()
            .filter_map(Self::parse)
            .any(|network| network.contains(Self { prefix: self.bits, ..self }))
    }

    pub fn is_global(self) -> bool {
        !self.is_in(NOT_GLOBAL) || self.is_in(GLOBAL_ANYWAY)
    }

    pub fn address(self) -> String {
        let short = Ipv4Addr::from_bits(self.ip as u32);
        match (self.bits, self.ip >> 16) {
            (32, _) => short.to_string(),
            // The C library writes IPv4-compatible addresses with dots.
            (_, 1..=0xffff) => format!("::{short}"),
            _ => Ipv6Addr::from_bits(self.ip).to_string(),
        }
    }
}

impl fmt::Display for Network {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.address(), self.prefix)
    }
}
