//! Image references, by the grammar of the OCI distribution tools.

use std::fmt;
use std::str::FromStr;

use crate::Error;

const MAX_NAME: usize = 255;
const MAX_TAG: usize = 128;

/// `[HOST[:PORT]/]PATH[:TAG][@DIGEST]`, as it was spelled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The host, if any, and the path.
    pub name: String,
    /// Without its `:`.
    pub tag: Option<String>,
    /// Without its `@`, such as `sha256:…`.
    pub digest: Option<String>,
}

impl Reference {
    /// Whether both name one repository. Docker Hub and its `library/` may be left out.
    pub fn same_repository(&self, other: &Self) -> bool {
        let ((host, path), (other_host, other_path)) = (self.canonical(), other.canonical());
        path == other_path && host.eq_ignore_ascii_case(other_host)
    }

    fn canonical(&self) -> (&str, &str) {
        match split_host(&self.name) {
            (None | Some("docker.io" | "index.docker.io" | "registry-1.docker.io"), path) => {
                ("docker.io", path.strip_prefix("library/").filter(|rest| !rest.contains('/')).unwrap_or(path))
            }
            (Some(host), path) => (host, path),
        }
    }
}

impl FromStr for Reference {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, tag, digest) = split(text);
        let (host, path) = split_host(name);
        let reason = if name.len() > MAX_NAME {
            "a name has at most 255 characters"
        } else if !host.is_none_or(is_host) {
            "the registry is not HOST or HOST:PORT"
        } else if !path.split('/').all(is_path_component) {
            "a name has lower-case letters and digits, joined by '/', '.', '_' or '-'"
        } else if !tag.is_none_or(is_tag) {
            "a tag has at most 128 letters, digits, '_', '.' and '-', and does not start with '.' or '-'"
        } else if !digest.is_none_or(is_digest) {
            "a digest is sha256: and 64 lower-case hexadecimal digits, or the like for another algorithm"
        } else {
            return Ok(Self { name: name.into(), tag: tag.map(Into::into), digest: digest.map(Into::into) });
        };
        Err(Error::Reference { text: text.into(), reason })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join(&self.name, self.tag.as_deref(), self.digest.as_deref()))
    }
}

/// The name, tag and digest, unchecked.
pub(crate) fn split(text: &str) -> (&str, Option<&str>, Option<&str>) {
    let (rest, digest) = split_digest(text);
    match rest.rsplit_once(':') {
        Some((name, tag)) if !tag.contains('/') => (name, Some(tag), digest),
        _ => (rest, None, digest),
    }
}

pub(crate) fn split_digest(text: &str) -> (&str, Option<&str>) {
    text.split_once('@').map_or((text, None), |(rest, digest)| (rest, Some(digest)))
}

pub(crate) fn join(name: &str, tag: Option<&str>, digest: Option<&str>) -> String {
    let mut text = String::from(name);
    text.extend(tag.into_iter().flat_map(|tag| [":", tag]));
    text.extend(digest.into_iter().flat_map(|digest| ["@", digest]));
    text
}

fn split_host(name: &str) -> (Option<&str>, &str) {
    match name.split_once('/') {
        Some((host, path)) if host == "localhost" || host.contains(|c: char| ".:".contains(c) || c.is_uppercase()) => {
            (Some(host), path)
        }
        _ => (None, name),
    }
}

fn is_host(authority: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let is_label = |label: &str| {
        let is_word = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        is_word && !label.is_empty() && !label.starts_with('-') && !label.ends_with('-')
    };
    let host = authority.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(authority, |(host, _)| host);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => address.parse::<std::net::Ipv6Addr>().is_ok(),
        None => host.split('.').all(is_label),
    }
}

fn is_path_component(component: &str) -> bool {
    let is_word = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_separator = |run: &str| matches!(run, "." | "_" | "__") || run.bytes().all(|byte| byte == b'-');
    component.starts_with(is_word) && component.ends_with(is_word) && component.split(is_word).all(is_separator)
}

fn is_tag(tag: &str) -> bool {
    (1..=MAX_TAG).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

pub(crate) fn is_digest(digest: &str) -> bool {
    let Some((algorithm, hex)) = digest.split_once(':') else { return false };
    let has_right_length = match algorithm {
        "sha256" => hex.len() == 64,
        "sha384" => hex.len() == 96,
        "sha512" => hex.len() == 128,
        _ => hex.len() >= 32 && is_path_component(algorithm),
    };
    has_right_length && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
