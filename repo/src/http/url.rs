//! HTTP addresses that are safe to print.

use std::fmt;

use iri_string::types::{UriAbsoluteStr, UriReferenceStr};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use ureq::http::Uri;

use crate::access::basic;
use crate::error::{Error, Result, invalid};

/// What people and indexes write in addresses although RFC 3986 forbids it. Go escapes these too.
const FORBIDDEN: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

/// An absolute `http` or `https` address. It prints without its password and its query, which often holds a token.
#[derive(Clone, PartialEq)]
pub(crate) struct Url {
    uri: Uri,
    /// The `Authorization` header made of a `user:password@` in the address.
    authorization: Option<String>,
}

impl Url {
    pub fn parse(text: &str) -> Result<Self> {
        require_own_scheme(text)?;
        if !is_http(text) {
            return Err(invalid!("the address must start with https:// or http://"));
        }
        let (user_info, bare) = split_user_info(text);
        let uri = escape(&bare).parse::<Uri>().ok().filter(has_valid_authority);
        let authorization = user_info.map(|pair| {
            let (username, password) = pair.split_once(':').unwrap_or((pair, ""));
            basic(&unescape(username), &unescape(password))
        });
        Ok(Self { uri: uri.ok_or_else(|| invalid!("invalid URL: {}", redact(text)))?, authorization })
    }

    /// Resolves `reference` as a browser would on this page.
    pub fn join(&self, reference: &str) -> Result<Self> {
        self.resolve(self.uri.path(), reference)
    }

    /// Resolves `reference` inside this address taken as a folder. Like Helm, this carries the folder's query over to
    /// a relative reference, which is how signed addresses work.
    pub fn child(&self, reference: &str) -> Result<Self> {
        let child = self.resolve(&format!("{}/", self.uri.path().trim_end_matches('/')), reference)?;
        match self.uri.query() {
            Some(query) if !is_http(reference) && child.same_origin(self) => child.join(&format!("?{query}")),
            _ => Ok(child),
        }
    }

    fn resolve(&self, own_path: &str, reference: &str) -> Result<Self> {
        let mut resolved = if is_http(reference) {
            Self::parse(reference)?
        } else {
            let base = format!("{}{}", self.origin(), escape_brackets(own_path));
            match (UriAbsoluteStr::new(&base), UriReferenceStr::new(&escape_brackets(&escape(reference)))) {
                (Ok(base), Ok(reference)) => Self::parse(&reference.resolve_against(base).to_string())?,
                _ => return Err(invalid!("invalid URL: {}", redact(reference))),
            }
        };
        if resolved.authorization.is_none() && resolved.same_origin(self) {
            resolved.authorization.clone_from(&self.authorization);
        }
        Ok(resolved)
    }

    /// Adds parameters to the query.
    pub fn with_query(&self, parameters: &[(&str, &str)]) -> Result<Self> {
        let added = form_encode(parameters);
        let parts: Vec<&str> = self.uri.query().into_iter().chain([&*added]).filter(|part| !part.is_empty()).collect();
        self.join(&format!("?{}", parts.join("&")))
    }

    pub fn uri(&self) -> &Uri {
        &self.uri
    }

    pub fn authorization(&self) -> Option<&str> {
        self.authorization.as_deref()
    }

    pub fn is_https(&self) -> bool {
        self.uri.scheme_str() == Some("https")
    }

    pub fn host(&self) -> String {
        self.uri.host().unwrap_or_default().to_ascii_lowercase()
    }

    pub fn port(&self) -> u16 {
        self.uri.port_u16().unwrap_or(if self.is_https() { 443 } else { 80 })
    }

    pub fn same_origin(&self, other: &Self) -> bool {
        self.is_https() == other.is_https() && self.host() == other.host() && self.port() == other.port()
    }

    /// Whether credentials for this address may go to `other`: the same origin, or its HTTPS twin on standard ports.
    pub fn may_share_credentials(&self, other: &Self) -> bool {
        let is_upgrade = other.is_https() && (self.port(), other.port()) == (80, 443) && self.host() == other.host();
        self.same_origin(other) || is_upgrade
    }

    /// The path's last segment, unescaped.
    pub fn file_name(&self) -> String {
        unescape(self.uri.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default())
    }

    fn origin(&self) -> String {
        let authority = self.uri.authority().map_or("", |authority| authority.as_str());
        format!("{}://{authority}", self.uri.scheme_str().unwrap_or_default())
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.origin(), self.uri.path())
    }
}

/// `Uri` reads a port that is not a number as no port, which would send the request somewhere else.
fn has_valid_authority(uri: &Uri) -> bool {
    let (Some(authority), Some(host)) = (uri.authority(), uri.host()) else { return false };
    !host.is_empty() && (uri.port().is_some() || authority.as_str().trim_end_matches(':') == host)
}

/// Fails with [`Error::Scheme`] if only one of Helm's plugins could serve `address`.
pub fn require_own_scheme(address: &str) -> Result<()> {
    let is_scheme =
        |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    match address.split_once("://") {
        Some((scheme, _)) if is_scheme(scheme) && scheme != "oci" && !is_http(address) => {
            Err(Error::Scheme(scheme.into()))
        }
        _ => Ok(()),
    }
}

fn is_http(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| ["http", "https"].iter().any(|s| scheme.eq_ignore_ascii_case(s)))
}

/// An address as it may be shown, with `xxxxx` for its `user:password` and for its query.
pub fn redact(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://") else { return without_query(address) };
    // A password with an unescaped slash makes the address invalid, and must not show in the complaint.
    let authority = authority_in(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    let has_valid_port = host.rsplit_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_ok());
    match if has_valid_port { authority } else { rest }.rfind('@') {
        Some(at) => format!("{scheme}://xxxxx{}", without_query(&rest[at..])),
        None => without_query(address),
    }
}

fn without_query(address: &str) -> String {
    address.split_once('?').map_or(address.to_owned(), |(before, _)| format!("{before}?xxxxx"))
}

fn authority_in(after_scheme: &str) -> &str {
    after_scheme.split(['/', '?', '#']).next().unwrap_or(after_scheme)
}

fn split_user_info(text: &str) -> (Option<&str>, String) {
    let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
    match authority_in(rest).rfind('@') {
        Some(at) => (Some(&rest[..at]), format!("{scheme}://{}", &rest[at + 1..])),
        None => (None, text.to_owned()),
    }
}

fn escape(text: &str) -> String {
    utf8_percent_encode(text, FORBIDDEN).to_string()
}

fn escape_brackets(text: &str) -> String {
    text.replace('[', "%5B").replace(']', "%5D")
}

fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Encodes a query or a form's body.
pub(crate) fn form_encode(parameters: &[(&str, &str)]) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let pairs = parameters.iter().map(|(name, value)| format!("{name}={}", utf8_percent_encode(value, RESERVED)));
    pairs.collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn children_resolve_inside_the_repository() {
        for (base, reference, want) in [
            ("http://h/charts", "a-1.tgz", "http://h/charts/a-1.tgz"),
            ("http://h/charts/", "../a b+1.tgz", "http://h/a%20b+1.tgz"),
            ("http://h", "/x/a.tgz", "http://h/x/a.tgz"),
            ("http://h/a%2Fb?sig=1", "index.yaml", "http://h/a%2Fb/index.yaml?sig=1"),
            ("http://h/c?sig=1", "https://other/a.tgz", "https://other/a.tgz"),
            ("http://h/c?sig=1", "//other/a.tgz", "http://other/a.tgz"),
            ("http://[::1]:8/c", "a.tgz", "http://[::1]:8/c/a.tgz"),
        ] {
            assert_eq!(url(base).child(reference).unwrap().uri().to_string(), want);
        }
    }

    #[test]
    fn a_password_in_the_address_stays_on_its_origin() {
        let base = url("https://me:p%40ss@h/charts");
        assert_eq!(base.child("a.tgz").unwrap().authorization(), Some(&*basic("me", "p@ss")));
        assert_eq!(base.child("https://h:8443/a.tgz").unwrap().authorization(), None);
    }

    #[test]
    fn credentials_follow_only_an_upgrade() {
        assert!(url("http://h").may_share_credentials(&url("https://H:443/x")));
        for other in ["http://h", "https://h:444", "https://sub.h"] {
            assert!(!url("https://h").may_share_credentials(&url(other)), "{other}");
        }
    }

    #[test]
    fn secrets_are_not_printed() {
        assert_eq!(url("https://me:secret@h/a?token=secret").to_string(), "https://h/a");
        assert_eq!(redact("https://me:secret@h:1/a?token=secret"), "https://xxxxx@h:1/a?xxxxx");
        assert_eq!(redact("oci://h:1/a@sha256:00"), "oci://h:1/a@sha256:00");
        for unescaped in ["https://me:sec/ret@h/a", "https://me:sec?ret@h/a", "https://me:sec#ret@h/a"] {
            assert_eq!(Url::parse(unescaped).err().unwrap().to_string(), "invalid URL: https://xxxxx@h/a");
        }
    }
}
