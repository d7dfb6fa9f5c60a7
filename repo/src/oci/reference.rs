//! `oci://HOST/PATH[:TAG][@DIGEST]`.

use crate::digest::Digest;
use crate::error::{Result, invalid};
use crate::http::redact;

/// A chart's place in a registry.
#[derive(Debug, PartialEq)]
pub(crate) struct Reference {
    pub host: String,
    pub path: String,
    pub tag: Option<String>,
    pub digest: Option<Digest>,
}

/// Whether `text` starts with `oci://`.
pub(crate) fn is_oci(text: &str) -> bool {
    text.starts_with("oci://")
}

impl Reference {
    pub fn parse(text: &str) -> Result<Self> {
        let wrong = |part| invalid!("invalid reference: invalid {part} in {}", redact(text));
        let (host, rest) = text.trim_start_matches("oci://").split_once('/').ok_or_else(|| wrong("repository"))?;
        let (rest, digest) = rest.split_once('@').map_or((rest, None), |(rest, digest)| (rest, Some(digest)));
        let (path, tag) = rest.split_once(':').map_or((rest, None), |(path, tag)| (path, Some(tag)));
        if !is_host(host) {
            return Err(wrong("registry"));
        }
        if !path.split('/').all(is_path_segment) {
            return Err(wrong("repository"));
        }
        let digest = digest.map(|text| Digest::parse(text).ok_or_else(|| wrong("digest"))).transpose()?;
        Ok(Self { host: host.to_owned(), path: path.to_owned(), tag: tag.map(str::to_owned), digest })
    }

    /// The chart called `name` under the address `repository`.
    pub fn inside(repository: &str, name: &str) -> Result<Self> {
        Self::parse(&format!("{}/{name}", repository.trim_end_matches('/')))
    }

    /// The path's last segment.
    pub fn chart_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

pub(crate) fn is_host(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"-._:[]".contains(&b))
}

fn is_path_segment(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.starts_with(is_plain) && text.ends_with(is_plain) && text.chars().all(|c| is_plain(c) || "._-".contains(c))
}

/// The tag that holds `version`. Tags cannot have a plus sign, so Helm writes an underscore.
pub(crate) fn tag_of(version: &str) -> Result<String> {
    let tag = version.replace('+', "_");
    let is_valid = (1..=128).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-".contains(&b));
    if is_valid { Ok(tag) } else { Err(invalid!("invalid reference: invalid tag {version:?}")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_part() {
        let digest = Digest::sha256(b"");
        let found = Reference::parse(&format!("oci://h:5000/a/b:1.0.0@{digest}")).unwrap();
        let want =
            Reference { host: "h:5000".into(), path: "a/b".into(), tag: Some("1.0.0".into()), digest: Some(digest) };
        assert_eq!(found, want);
    }

    #[test]
    fn refuses_what_would_change_the_request() {
        for text in ["oci://h", "oci://h/a/../b", "oci://h/a?x", "oci://h/A", "oci://u:p@h/a", "oci://h/a@sha256:zz"] {
            assert!(Reference::parse(text).unwrap_err().to_string().starts_with("invalid reference"), "{text}");
        }
        assert!(tag_of("../x").is_err());
    }
}
