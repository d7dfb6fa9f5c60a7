//! What templates learn of the release and the cluster.

use anyhow::Result;
use whelm_helm::{Limits, Options};

use super::{Globals, comma_separated};

#[derive(clap::Args)]
#[command(next_help_heading = "Release", about = None, long_about = None)]
pub struct ReleaseFlags {
    /// The Kubernetes version in .Capabilities.KubeVersion
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<String>,
    /// An API version to add to .Capabilities.APIVersions
    #[arg(short, long, value_name = "API")]
    api_versions: Vec<String>,
    /// Set .Release.IsUpgrade instead of .Release.IsInstall
    #[arg(long)]
    is_upgrade: bool,
    /// Let getHostByName look names up
    #[arg(long)]
    enable_dns: bool,
}

impl ReleaseFlags {
    /// The options of a release with the default name.
    pub fn options(&self, globals: &Globals, limits: Limits) -> Result<Options> {
        let kube_version = self.kube_version.as_deref().filter(|version| !version.is_empty());
        Ok(Options {
            namespace: globals.namespace(),
            is_upgrade: self.is_upgrade,
            kube_version: kube_version.map(str::parse).transpose()?,
            api_versions: comma_separated("--api-versions", &self.api_versions)?,
            limits,
            enable_dns: self.enable_dns,
            ..Options::default()
        })
    }
}
