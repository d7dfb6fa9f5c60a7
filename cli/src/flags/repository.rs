//! Where a chart comes from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use whelm_helm::{Chart, LoadOptions};

use super::Globals;

/// Helm's flags for remote charts. A local chart is not affected by them.
#[derive(clap::Args)]
#[command(next_help_heading = "Repository", about = None, long_about = None)]
pub struct RepositoryFlags {
    #[arg(long, hide = true)]
    repo: Option<String>,
    #[arg(long, hide = true)]
    version: Option<String>,
    #[arg(long, hide = true)]
    devel: bool,
    #[arg(long, hide = true)]
    dependency_update: bool,
    #[arg(long, hide = true)]
    username: Option<String>,
    #[arg(long, hide = true)]
    password: Option<String>,
    #[arg(long, hide = true)]
    pass_credentials: bool,
    #[arg(long, hide = true)]
    plain_http: bool,
    #[arg(long, hide = true)]
    insecure_skip_tls_verify: bool,
    #[arg(long, hide = true)]
    ca_file: Option<PathBuf>,
    #[arg(long, hide = true)]
    cert_file: Option<PathBuf>,
    #[arg(long, hide = true)]
    key_file: Option<PathBuf>,
}

impl RepositoryFlags {
    /// Finds and loads the chart that `argument` names.
    pub fn find_chart(&self, argument: &str, globals: &Globals, options: &LoadOptions) -> Result<Chart> {
        self.check_files(globals)?;
        ensure!(self.repo.as_deref().is_none_or(str::is_empty), "--repo is not supported: use a local chart");
        let chart = Chart::load(Path::new(argument.trim()), options)?;
        let needs_update = self.dependency_update && !chart.missing_dependencies().is_empty();
        ensure!(!needs_update, "--dependency-update is not supported: fetch the dependencies first");
        Ok(chart)
    }

    /// Helm opens these even for a local chart.
    fn check_files(&self, globals: &Globals) -> Result<()> {
        let identity = self.cert_file.iter().zip(&self.key_file).flat_map(|(certificate, key)| [certificate, key]);
        for path in self.ca_file.iter().chain(identity) {
            fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        }
        if let Some((path, Ok(text))) = globals.registry_config.as_ref().map(|path| (path, fs::read(path))) {
            let logins = serde_json::from_slice::<serde_json::Value>(&text);
            logins.with_context(|| format!("{} is not a registry configuration", path.display()))?;
        }
        Ok(())
    }
}
