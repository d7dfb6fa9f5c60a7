//! What templates learn of the release and the cluster.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use whelm_helm::{Limits, Objects, Options};

use super::{Field, Globals, Usual, comma_separated};

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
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
    /// Make random strings, keys and certificates repeatable. Whoever knows the seed knows those secrets
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// Stop the clock at this time, such as 2026-01-31T12:00:00Z, or at midnight UTC of a date
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    now: Option<SystemTime>,
    /// Answer lookup from the manifests in this file or folder, such as kubectl get -o yaml prints
    #[arg(long, value_name = "FILE|DIR")]
    lookup: Vec<PathBuf>,
}

impl Usual for ReleaseFlags {
    fn field(&mut self, flag: &str) -> Option<Field<'_>> {
        Some(match flag {
            "--kube-version" => Field::One(&mut self.kube_version),
            "--api-versions" | "-a" => Field::Many(&mut self.api_versions),
            _ => return None,
        })
    }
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
            seed: self.seed.clone(),
            now: self.now,
            cluster: if self.lookup.is_empty() { None } else { Some(Arc::new(read_objects(&self.lookup)?)) },
            ..Options::default()
        })
    }
}

fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    let time = text.parse::<jiff::Timestamp>().or_else(|_| format!("{text}T00:00:00Z").parse());
    time.ok()
        .and_then(|time| time.try_into().ok())
        .ok_or("expected a date, or a time with its zone, such as 2026-01-31T12:00:00Z")
}

/// Reads each file, and the YAML and JSON files at any depth in each folder.
fn read_objects(paths: &[PathBuf]) -> Result<Objects> {
    let mut objects = Objects::default();
    for entry in paths.iter().flat_map(|path| walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name()) {
        let entry = entry.map_err(|cause| anyhow::anyhow!("cannot read --lookup: {cause}"))?;
        let is_manifest =
            entry.path().extension().is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|known| ending == *known));
        if !entry.file_type().is_dir() && (is_manifest || entry.depth() == 0) {
            let text =
                std::fs::read(entry.path()).with_context(|| format!("cannot read {}", entry.path().display()))?;
            objects.add(entry.path(), &text)?;
        }
    }
    Ok(objects)
}
