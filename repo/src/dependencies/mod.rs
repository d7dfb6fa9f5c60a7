//! Filling a chart's `charts/` folder from its declared dependencies or its lock file.

mod lock;
mod source;
mod status;

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use whelm_helm::{Chart, Dependency, LoadOptions};
use whelm_semver::{Constraint, Version};

use self::source::{Source, expand_aliases};
pub use self::status::{dependency_status, stray_charts};
use crate::access::Access;
use crate::archive::Archive;
use crate::client::Client;
use crate::error::{Error, Result, invalid};
use crate::files;
use crate::http::redact;
use crate::repositories::Repository;

/// How to fetch dependencies.
#[derive(Clone, Default)]
pub struct DependencyOptions {
    /// Settings for registries. As in Helm, an HTTP repository has only those that it was added with.
    pub registry_access: Access,
    /// Use cached indexes as they are.
    pub skip_refresh: bool,
    /// Also report on `file://` dependencies.
    pub verbose: bool,
    /// How to load charts.
    pub load: LoadOptions,
}

impl Client {
    /// Fetches the newest versions that the chart in `folder` allows, and records them in its lock file.
    pub fn update_dependencies(&self, folder: &Path, options: &DependencyOptions) -> Result<()> {
        Job::start(self, folder, options)?.update()
    }

    /// Fetches the versions in the lock file of the chart in `folder`, or updates if it has none.
    pub fn build_dependencies(&self, folder: &Path, options: &DependencyOptions) -> Result<()> {
        Job::start(self, folder, options)?.build()
    }
}

/// Work on one chart.
struct Job<'a> {
    client: &'a Client,
    folder: &'a Path,
    options: &'a DependencyOptions,
    chart: Chart,
    added: Vec<Repository>,
    /// Makes runs on one chart take turns, where the system can lock a folder.
    _turn: Option<File>,
}

/// A dependency and where it comes from.
type Sourced<'a> = (&'a Dependency, Source);

impl<'a> Job<'a> {
    fn start(client: &'a Client, folder: &'a Path, options: &'a DependencyOptions) -> Result<Self> {
        if !fs::metadata(folder).map_err(Error::file("find", folder))?.is_dir() {
            return Err(invalid!("only unpacked charts can be updated"));
        }
        let turn = File::open(folder).ok().filter(|handle| handle.lock().is_ok());
        let chart = Chart::load(folder, &options.load)?;
        Ok(Self { client, folder, options, chart, added: client.repositories()?, _turn: turn })
    }

    fn update(&self) -> Result<()> {
        let Some(declared) = self.declared()? else { return Ok(()) };
        let mut sourced = self.sourced(&declared)?;
        self.refresh(&sourced)?;
        let locked = self.resolve(&sourced)?;
        sourced.iter_mut().zip(&locked).for_each(|((dependency, _), locked)| *dependency = locked);
        self.install(&sourced)?;
        lock::write(self.folder, &self.chart, &declared, &locked)
    }

    fn build(&self) -> Result<()> {
        let Some(lock) = self.chart.lock() else { return self.update() };
        lock::check(&self.chart, self.declared()?.as_deref(), lock)?;
        let sourced = self.sourced(lock.dependencies.as_deref().unwrap_or_default())?;
        let unknown: Vec<_> = unmanaged(&sourced).iter().map(|repository| redact(&repository.url)).collect();
        if !unknown.is_empty() {
            let unknown = unknown.join(", ");
            return Err(invalid!(
                "no repository definition for {unknown}. Please add the missing repos via 'helm repo add'"
            ));
        }
        self.refresh(&sourced)?;
        self.install(&sourced)
    }

    fn declared(&self) -> Result<Option<Vec<Dependency>>> {
        self.chart.metadata().dependencies.as_ref().map(|declared| expand_aliases(declared, &self.added)).transpose()
    }

    fn sourced<'d>(&self, dependencies: &'d [Dependency]) -> Result<Vec<Sourced<'d>>> {
        let mut sourced = Vec::new();
        let mut registries = HashSet::new();
        for dependency in dependencies {
            let source = Source::of(dependency, self.folder, &self.added)?;
            match &source {
                Source::Folder(_) => self.detail(format!("Repository from local path: {}", dependency.repository)),
                Source::Registry(reference) => drop(registries.insert(reference.host.clone())),
                _ => {}
            }
            sourced.push((dependency, source));
        }
        let access = &self.options.registry_access;
        if registries.len() > 1 && !access.password.is_empty() && !access.pass_credentials {
            return Err(invalid!(
                "--password would go to {} registries; use 'registry login' for each",
                registries.len()
            ));
        }
        Ok(sourced)
    }

    /// Like Helm, this updates every added repository, and carries on with the old index of one that fails.
    fn refresh(&self, sourced: &[Sourced]) -> Result<()> {
        let unmanaged = unmanaged(sourced);
        if !self.options.skip_refresh && !unmanaged.is_empty() {
            self.say("Getting updates for unmanaged Helm repositories...");
            self.client.refresh_all(&unmanaged);
        }
        if !self.options.skip_refresh && !self.added.is_empty() {
            self.client.update_repositories(&self.added, false)?;
        }
        Ok(())
    }

    /// The entries of a new lock file.
    fn resolve(&self, sourced: &[Sourced]) -> Result<Vec<Dependency>> {
        let (mut locked, mut missing) = (Vec::new(), Vec::new());
        for ((dependency, _), version) in sourced.iter().zip(crate::side_by_side(sourced, |one| self.newest(one))) {
            let (name, repository) = (dependency.name.clone(), dependency.repository.clone());
            match version? {
                Some(version) => locked.push(Dependency { name, version, repository, ..Dependency::default() }),
                None => missing.push(format!(
                    "{name:?} (repository {:?}, version {:?})",
                    redact(&repository),
                    dependency.version
                )),
            }
        }
        if missing.is_empty() {
            return Ok(locked);
        }
        Err(invalid!(
            "can't get a valid version for {} subchart(s): {}. \
             Make sure a matching chart version exists in the repo, or change the version constraint in Chart.yaml",
            missing.len(),
            missing.join(", ")
        ))
    }

    fn newest(&self, (dependency, source): &Sourced) -> Result<Option<String>> {
        let range = range_of(dependency)?;
        let address = redact(&dependency.repository);
        match source {
            Source::Vendored(_) => Ok(Some(dependency.version.clone())),
            Source::Folder(folder) => {
                let version = Chart::load(folder, &self.options.load)?.metadata().version.clone();
                Ok(Some(version).filter(|version| satisfies(version, &range)))
            }
            Source::Registry(reference) => {
                let version = self.client.oci_version(reference, &dependency.version, &self.options.registry_access);
                version
                    .map(Some)
                    .map_err(|error| error.during(format!("could not download {address}/{}", dependency.name)))
            }
            Source::Added(repository) | Source::Unmanaged(repository) => {
                let releases = self.client.cached_index(repository)?.releases(&dependency.name)?;
                let releases =
                    releases.ok_or_else(|| invalid!("{} chart not found in repo {address}", dependency.name))?;
                let newest = releases.iter().find(|release| release.url.is_some() && range.matches(&release.version));
                Ok(newest.map(|release| release.version.original().to_owned()))
            }
        }
    }

    /// Gets every archive before it touches `charts/`, so that a failure leaves the folder as it was.
    fn install(&self, sourced: &[Sourced]) -> Result<()> {
        self.say(&format!("Saving {} charts", sourced.len()));
        let mut seen = HashSet::new();
        let mut wanted = Vec::new();
        for one @ (Dependency { name, version, repository, .. }, source) in sourced {
            let is_new = seen.insert((name, version, repository.trim_end_matches('/')));
            let repository = redact(repository);
            match source {
                Source::Vendored(_) => self.say(&format!(
                    "Dependency {name} did not declare a repository. Assuming it exists in the charts directory"
                )),
                Source::Folder(_) => self.detail(format!("Archiving {name} from repo {repository}")),
                _ if is_new => self.say(&format!("Downloading {name} from repo {repository}")),
                _ => self.say(&format!("Already downloaded {name} from repo {repository}")),
            }
            wanted.extend(is_new.then_some(one));
        }
        let archives = crate::side_by_side(&wanted, |one| self.obtain(one)).into_iter().collect::<Result<Vec<_>>>()?;
        let charts = charts_folder(self.folder);
        let new: BTreeMap<_, _> =
            archives.iter().flatten().map(|a| (charts.join(&a.file_name), &a.bytes[..])).collect();

        self.say("Deleting outdated charts");
        let outdated = self.outdated(sourced, &new);
        let changed = new.into_iter().filter(|(path, bytes)| !fs::read(path).is_ok_and(|old| old == *bytes));
        files::place_files(changed)?;
        outdated.iter().try_for_each(|path| fs::remove_file(path).map_err(Error::file("remove", path)))
    }

    /// The archive for a locked dependency, or `None` for one that stays where it is.
    fn obtain(&self, (dependency, source): &Sourced) -> Result<Option<Archive>> {
        let Dependency { name, version, repository, .. } = dependency;
        let fetched = match source {
            Source::Vendored(folder) | Source::Folder(folder) => {
                let chart = Chart::load(folder, &self.options.load)?;
                let found = &chart.metadata().version;
                if !satisfies(found, &range_of(dependency)?) {
                    return Err(invalid!(
                        "dependency {name} at version {found} does not satisfy the constraint {version}"
                    ));
                }
                let is_packed = matches!(source, Source::Folder(_));
                return is_packed.then(|| Archive::pack(folder, chart.metadata(), &self.options.load)).transpose();
            }
            Source::Registry(reference) => self.client.fetch_oci(reference, version, &self.options.registry_access),
            Source::Added(home) | Source::Unmanaged(home) => {
                let release = self.client.cached_index(home).and_then(|index| index.choose(name, version)?);
                release.and_then(|release| self.client.fetch_release(home, &release))
            }
        };
        // A server's error page, saved in charts/, would make the chart unloadable, also for the next update.
        let checked = fetched.and_then(|archive| archive.files(&self.options.load).map(|_| archive));
        // Argo CD looks for these words.
        checked.map(Some).map_err(|error| error.during(format!("could not download {}/{name}", redact(repository))))
    }

    /// The chart archives in `charts/` that are neither new nor a dependency without a repository.
    fn outdated(&self, sourced: &[Sourced], new: &BTreeMap<PathBuf, &[u8]>) -> Vec<PathBuf> {
        let is_vendored = |name: &str| sourced.iter().any(|(one, _)| one.name == name && one.repository.is_empty());
        let mut others = status::entries(self.folder);
        others.retain(|path| path.is_file() && !new.contains_key(path));
        others.retain(|path| Chart::load(path, &self.options.load).is_ok_and(|old| !is_vendored(&old.metadata().name)));
        others
    }

    fn say(&self, line: &str) {
        self.client.observer.status(line);
    }

    fn detail(&self, line: String) {
        if self.options.verbose {
            self.say(&line);
        }
    }
}

/// The `charts/` folder of the chart in the folder `chart`.
pub fn charts_folder(chart: &Path) -> PathBuf {
    if chart == Path::new(".") { "charts".into() } else { chart.join("charts") }
}

/// The repositories that were never added, each once.
fn unmanaged(sourced: &[Sourced]) -> Vec<Repository> {
    let mut found: Vec<Repository> = Vec::new();
    for (_, source) in sourced {
        match source {
            Source::Unmanaged(repository) if !found.contains(repository) => found.push(repository.clone()),
            _ => {}
        }
    }
    found
}

fn range_of(dependency: &Dependency) -> Result<Constraint> {
    Constraint::parse(&dependency.version)
        .map_err(|error| invalid!("dependency {:?} has an invalid version/constraint format: {error}", dependency.name))
}

fn satisfies(version: &str, range: &Constraint) -> bool {
    Version::parse(version).is_ok_and(|version| range.matches(&version))
}
