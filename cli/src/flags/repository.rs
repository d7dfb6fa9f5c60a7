//! Where a chart comes from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use whelm_helm::{Chart, LoadOptions, RawFile};
use whelm_repo::{Archive, ChartRef, DependencyOptions};

use super::{ConnectionFlags, Globals};
use crate::{output, remote};

/// What `--devel` stands for.
pub const ANY_VERSION: &str = ">0.0.0-0";

/// Helm's flags for remote charts. A local chart is not affected by them.
#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(next_help_heading = "Repository", about = None, long_about = None)]
pub struct RepositoryFlags {
    /// Look for the chart in the repository at this address
    #[arg(long, value_name = "URL")]
    repo: Option<String>,
    /// The chart's version, or a range such as ^2.1 [default: the newest release]
    #[arg(long, value_name = "RANGE")]
    version: Option<String>,
    /// Without --version, also consider pre-releases
    #[arg(long)]
    devel: bool,
    #[command(flatten)]
    connection: ConnectionFlags,
}

/// A chart that was found.
pub enum Located {
    /// A folder or an archive.
    OnDisk(PathBuf),
    Fetched(Archive),
}

impl Located {
    pub fn load(&self, options: &LoadOptions) -> Result<Chart> {
        Ok(match self {
            Self::OnDisk(path) => Chart::load(path, options)?,
            Self::Fetched(archive) => archive.load(options)?,
        })
    }

    pub fn files(&self, options: &LoadOptions) -> Result<Vec<RawFile>> {
        Ok(match self {
            Self::OnDisk(path) => RawFile::list(path, options)?,
            Self::Fetched(archive) => archive.files(options)?,
        })
    }
}

impl RepositoryFlags {
    /// Finds and loads the chart that `argument` names. `update` allows fetching the dependencies that it lacks.
    pub fn find_chart(&self, argument: &str, update: bool, globals: &Globals, load: &LoadOptions) -> Result<Chart> {
        let located = self.locate(argument, globals)?;
        let chart = located.load(load)?;
        if !update || chart.missing_dependencies().is_empty() {
            return Ok(chart);
        }
        let Located::OnDisk(folder) = &located else { bail!("only unpacked charts can be updated") };
        let registry_access = self.connection.access();
        let options =
            DependencyOptions { registry_access, skip_refresh: false, verbose: globals.debug(), load: load.clone() };
        remote::client(globals).update_dependencies(folder, &options)?;
        located.load(load)
    }

    /// Takes `argument` for a path if something is there, and fetches it otherwise.
    pub fn locate(&self, argument: &str, globals: &Globals) -> Result<Located> {
        self.check_files(globals)?;
        let (name, path) = (argument.trim(), Path::new(argument.trim()));
        let has_repo = self.repo.as_deref().is_some_and(|repo| !repo.is_empty());
        // Helm 3 prefers a folder of the chart's name even to --repo.
        if path.exists() && !(has_repo && globals.helm()?.behaviours().has_helm_4_flags) {
            output::warn(has_repo.then(|| format!("--repo is ignored, as by Helm 3, since {name} exists here")));
            return Ok(Located::OnDisk(path.to_owned()));
        }
        ensure!(has_repo || !(path.is_absolute() || name.starts_with('.')), "path {name:?} not found");
        match remote::client(globals).fetch(&self.reference(name)) {
            Ok(archive) => Ok(Located::Fetched(archive)),
            Err(error @ whelm_repo::Error::NoRepository(_)) => {
                bail!("{error}\nThere is no file or folder {name:?} either.")
            }
            Err(error) => Err(error.into()),
        }
    }

    /// The remote chart that `argument` names together with these flags.
    pub fn reference(&self, argument: &str) -> ChartRef {
        let version = self.version.as_deref().map(str::trim).filter(|version| !version.is_empty());
        ChartRef {
            chart: argument.to_owned(),
            repo: self.repo.clone().unwrap_or_default(),
            version: version.or(self.devel.then_some(ANY_VERSION)).unwrap_or_default().to_owned(),
            access: self.connection.access(),
        }
    }

    /// Helm opens these even for a local chart.
    fn check_files(&self, globals: &Globals) -> Result<()> {
        let tls = self.connection.access().tls;
        let identity = tls.cert_file.iter().zip(&tls.key_file).flat_map(|(certificate, key)| [certificate, key]);
        for path in tls.ca_file.iter().chain(identity) {
            fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        }
        if let Some((path, Ok(text))) = globals.registry_config.as_ref().map(|path| (path, fs::read(path))) {
            let logins = serde_json::from_slice::<serde_json::Value>(&text);
            logins.with_context(|| format!("{} is not a registry configuration", path.display()))?;
        }
        Ok(())
    }
}
