//! The values of `format` that Helm checks, in all drafts up to 7 alike. Many are looser than their standards.

use std::net::{Ipv4Addr, Ipv6Addr};

use jsonschema::formats as standard;
use whelm_funcs::HostRules;
use whelm_funcs::go::regex::Regex;
use whelm_funcs::go::url::Url;

type Check = fn(&str) -> bool;

pub(super) const FORMATS: &[(&str, Check)] = &[
    ("date", standard::is_valid_date),
    ("date-time", standard::is_valid_datetime),
    ("duration", is_duration),
    ("email", is_email),
    ("hostname", is_hostname),
    ("idn-email", |_| true),
    ("idn-hostname", |_| true),
    ("ipv4", is_ipv4),
    ("ipv6", is_ipv6),
    ("iri", is_uri),
    ("iri-reference", is_uri_reference),
    ("json-pointer", standard::is_valid_json_pointer),
    ("period", is_period),
    ("regex", |text| Regex::new(text.as_bytes()).is_ok()),
    ("relative-json-pointer", standard::is_valid_relative_json_pointer),
    ("semver", |text| whelm_semver::Version::parse_strict(text).is_ok()),
    ("time", standard::is_valid_time),
    ("uri", is_uri),
    ("uri-reference", is_uri_reference),
    ("uri-template", is_uri_template),
    ("uuid", standard::is_valid_uuid),
];

fn is_ipv4(text: &str) -> bool {
    text.parse::<Ipv4Addr>().is_ok()
}

fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

fn is_hostname(text: &str) -> bool {
    let is_label = |label: &str| {
        let is_plain = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        is_plain && (1..=63).contains(&label.len()) && label.trim_matches('-') == label
    };
    let name = text.strip_suffix('.').unwrap_or(text);
    name.len() <= 253 && name.split('.').all(is_label)
}

fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else { return false };
    let is_atom = |atom: &str| {
        !atom.is_empty()
            && atom.chars().all(|next| next.is_ascii_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(next))
    };
    let local_fits = match local.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => !quoted.contains(['"', '\\']),
        None => local.is_empty() || local.split('.').all(is_atom),
    };
    let domain_fits = match domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => address.strip_prefix("IPv6:").map_or(is_ipv4(address), is_ipv6),
        None => is_hostname(domain),
    };
    text.len() <= 254 && local.len() <= 64 && local_fits && domain_fits
}

/// Unlike in RFC 3339, any unit may be left out.
fn is_duration(text: &str) -> bool {
    let has_units_in_order = |part: &str, units: &str| {
        let mut units = units.chars();
        part.split_inclusive(|next: char| !next.is_ascii_digit())
            .all(|amount| amount.len() > 1 && units.any(|unit| amount.ends_with(unit)))
    };
    match text.strip_prefix('P').map(|rest| (rest, rest.split_once('T'))) {
        None | Some(("", _) | (_, Some((_, "")))) => false,
        Some((_, Some((date, time)))) => has_units_in_order(date, "YMD") && has_units_in_order(time, "HMS"),
        Some((date, None)) => has_units_in_order(date, "YMD") || has_units_in_order(date, "W"),
    }
}

fn is_period(text: &str) -> bool {
    let is_time = standard::is_valid_datetime;
    text.split_once('/').is_some_and(|(start, end)| {
        (is_time(start) && (is_time(end) || is_duration(end))) || (is_duration(start) && is_time(end))
    })
}

fn is_uri(text: &str) -> bool {
    Url::parse(text.as_bytes(), HostRules::default()).is_ok_and(|url| !url.scheme.is_empty())
}

fn is_uri_reference(text: &str) -> bool {
    !text.contains('\\') && Url::parse(text.as_bytes(), HostRules::default()).is_ok()
}

fn is_uri_template(text: &str) -> bool {
    let pairs_up = |segment: &[u8]| {
        let braces: Vec<u8> = segment.iter().copied().filter(|byte| matches!(byte, b'{' | b'}')).collect();
        braces.chunks(2).all(|pair| pair == b"{}")
    };
    Url::parse(text.as_bytes(), HostRules::default())
        .is_ok_and(|url| url.path.split(|&byte| byte == b'/').all(pairs_up))
}
