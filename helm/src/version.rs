//! Which Helm to match. This is the only place that compares Helm's version numbers.

use std::fmt;
use std::str::FromStr;

use whelm_engine::Library;
use whelm_funcs::{HostRules, KeyIdHash};
use whelm_semver::{SizeLimits, Version};

use crate::Error;

/// A release of Helm, from 3.19 on. One that was never checked behaves like the nearest that was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HelmVersion(u64, u64, u64);

impl HelmVersion {
    /// The version unless told otherwise.
    pub const DEFAULT: Self = Self(4, 2, 0);
    const OLDEST: Self = Self(3, 19, 0);

    /// What this version does, wherever versions differ.
    pub fn behaviours(self) -> Behaviours {
        let since_4 = self >= Self(4, 0, 0);
        let since_4_1 = self >= Self(4, 1, 0);
        let since_4_1_2 = self >= Self(4, 1, 2);
        let since_4_2 = self >= Self(4, 2, 0);
        let late_3 = self >= Self(3, 21, 4) && !since_4;
        Behaviours {
            has_helm_4_flags: since_4,
            checks_chart_api_version: since_4,
            refuses_dot_names: since_4_2 || late_3,
            merges_values_documents: since_4,
            set_json_takes_objects: since_4,
            ignores_unclosed_set_index: since_4_1,
            drops_default_nulls: since_4_2,
            nested_null: match self {
                _ if since_4_1_2 => NestedNull::NeedsValue,
                _ if since_4 => NestedNull::Always,
                _ => NestedNull::NeedsKey,
            },
            aliases_copy_subcharts: since_4,
            accepts_unknown_urns: self >= Self(4, 0, 2) || late_3,
            has_helm_4_objects: since_4,
            keeps_vendor_suffix: since_4_1,
            kubernetes_minor: 34 + u8::from(since_4_1) + u8::from(since_4_2),
            lines_of_empty_file_fail: !late_3,
            library: match self {
                _ if since_4_2 => &whelm_funcs::HELM_4,
                _ if since_4_1 => &whelm_funcs::HELM_4_1,
                _ if since_4 => &whelm_funcs::HELM_4_0,
                _ => &whelm_funcs::HELM_3,
            },
            functions: whelm_funcs::Behaviours {
                semver_limits: if since_4_2 { SizeLimits::Enforced } else { SizeLimits::Ignored },
                key_ids: if since_4 { KeyIdHash::Sha256 } else { KeyIdHash::Sha1 },
                url_hosts: if since_4_2 {
                    HostRules::StrictForHttp
                } else if since_4 {
                    HostRules::StrictBrackets
                } else {
                    HostRules::Lax
                },
            },
            splitter: match self {
                _ if self >= Self(4, 2, 4) => Splitter::KeepsAllSpace,
                _ if since_4_2 => Splitter::KeepsFinalSpace,
                _ => Splitter::Trims,
            },
            orders_webhooks: since_4,
        }
    }
}

/// Everything in which Helm's versions differ, by name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Behaviours {
    /// Flags such as `--force-replace` and `--color` exist, `--dry-run=false` fails, and post-renderers are plugins.
    pub has_helm_4_flags: bool,
    /// The top chart's `apiVersion` must be `v1` or `v2`.
    pub checks_chart_api_version: bool,
    /// No chart may be called `.` or `..`.
    pub refuses_dot_names: bool,
    /// A values file is read line by line, and all its documents are merged. Otherwise only the first counts.
    pub merges_values_documents: bool,
    /// `--set-json` takes a whole object.
    pub set_json_takes_objects: bool,
    /// `--set 'a[0=1'` does nothing instead of failing.
    pub ignores_unclosed_set_index: bool,
    /// Nulls among a chart's defaults vanish, outside lists.
    pub drops_default_nulls: bool,
    /// When a null within a map that also has defaults vanishes.
    pub nested_null: NestedNull,
    /// Each alias of a chart has its own list of dependencies and its own subcharts, one level down.
    pub aliases_copy_subcharts: bool,
    /// A schema's unresolved `urn:` reference accepts anything.
    pub accepts_unknown_urns: bool,
    /// `.Chart` is a map, `.Capabilities` has more fields, and their types are in the Go package `common`.
    pub has_helm_4_objects: bool,
    /// `.Capabilities.KubeVersion.Version` keeps a suffix such as `-gke.1`.
    pub keeps_vendor_suffix: bool,
    /// The Kubernetes 1.x that gives `.Capabilities` its defaults.
    pub kubernetes_minor: u8,
    /// `.Files.Lines` fails on an empty file.
    pub lines_of_empty_file_fail: bool,
    /// The functions that templates can call.
    pub library: &'static Library,
    /// How those functions differ.
    pub functions: whelm_funcs::Behaviours,
    /// How output is cut into documents.
    pub splitter: Splitter,
    /// Webhook configurations sort after `APIService` instead of among the unknown kinds.
    pub orders_webhooks: bool,
}

/// When a null that overrides part of a map vanishes, together with any default beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NestedNull {
    /// Whatever the defaults hold.
    Always,
    /// If the defaults have that key.
    NeedsKey,
    /// If the defaults have that key, and it is not null.
    NeedsValue,
}

/// What becomes of the white space that ends a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Splitter {
    /// It is dropped.
    Trims,
    /// It is kept at the end of a file, and dropped before a `---`.
    KeepsFinalSpace,
    /// It is kept.
    KeepsAllSpace,
}

impl Default for HelmVersion {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Reads `X.Y` or `X.Y.Z`, also as `helm version --short` prints it.
impl FromStr for HelmVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some(parsed) = Version::parse(text).ok().filter(|_| text.contains('.')) else {
            return Err(Error::Usage(format!("{text:?} is not a Helm version such as {}", Self::DEFAULT)));
        };
        let version = Self(parsed.major(), parsed.minor(), parsed.patch());
        if version < Self::OLDEST {
            return Err(Error::Usage(format!("Helm {text} is too old: whelm matches {} and later", Self::OLDEST)));
        }
        Ok(version)
    }
}

impl fmt::Display for HelmVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_versions_as_people_and_helm_write_them() {
        assert_eq!("4.2".parse::<HelmVersion>().unwrap(), HelmVersion::DEFAULT);
        assert_eq!("v3.19.2+g8766e71".parse::<HelmVersion>().unwrap().to_string(), "3.19.2");
        assert!("3.18.6".parse::<HelmVersion>().unwrap_err().to_string().contains("too old"));
        assert!("4".parse::<HelmVersion>().unwrap_err().to_string().contains("not a Helm version"));
    }
}
