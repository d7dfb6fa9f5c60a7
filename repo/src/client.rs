//! From a chart's reference to its archive.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::access::{Access, Observer};
use crate::archive::Archive;
use crate::digest::Digest;
use crate::error::{Error, Result, invalid};
use crate::files;
use crate::http::{Authorization, Http, Request, Url, redact};
use crate::index::{Index, Release};
use crate::locations::Locations;
use crate::oci::{Reference, is_oci};
use crate::repositories::{Repository, unreachable_repository};

const ARCHIVE_TYPES: &str = "application/gzip,application/octet-stream";

/// Fetches charts. Making one costs nothing, and threads may share it.
///
/// It keeps its connections, and reads each repository's index once, so it should not outlive one job.
pub struct Client {
    pub(crate) locations: Locations,
    pub(crate) observer: Arc<dyn Observer>,
    pools: Mutex<Vec<(Access, Http)>>,
    indexes: Mutex<HashMap<IndexSource, IndexSlot>>,
}

/// Where an index comes from. Credentials are part of it, since they may decide what a server lists.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum IndexSource {
    Cache(PathBuf),
    Server { url: String, access: Access },
}

type IndexSlot = Arc<Mutex<Option<Arc<Index>>>>;

/// Names a chart as Helm's command line does.
#[derive(Clone, Default)]
pub struct ChartRef {
    /// `repository/name`, `oci://host/path/name`, an archive's URL, or a bare name inside `repo`.
    pub chart: String,
    /// The `http(s)://` or `oci://` address of a repository, or empty.
    pub repo: String,
    /// A version or a range. Empty means the newest that is not a pre-release.
    pub version: String,
    /// Credentials and connection settings. What is left out comes from `repo add` or `registry login`.
    pub access: Access,
}

impl Client {
    /// A client that uses the configuration and caches at `locations`, and tells `observer` what it does.
    pub fn new(locations: Locations, observer: impl Observer + 'static) -> Self {
        Self { locations, observer: Arc::new(observer), pools: Mutex::default(), indexes: Mutex::default() }
    }

    /// Finds a chart and returns its archive, from the cache if that holds its digest.
    pub fn fetch(&self, wanted: &ChartRef) -> Result<Archive> {
        let ChartRef { chart, repo, version, access } = wanted;
        if is_oci(chart) {
            self.fetch_oci(&Reference::parse(chart)?, version, access)
        } else if is_oci(repo) {
            self.fetch_oci(&Reference::inside(repo, chart)?, version, access)
        } else if !repo.is_empty() {
            self.fetch_from_address(wanted)
        } else if chart.contains("://") {
            self.fetch_url(chart, access)
        } else {
            self.fetch_from_named(wanted)
        }
    }

    fn fetch_from_address(&self, wanted: &ChartRef) -> Result<Archive> {
        let ChartRef { chart, repo, version, access } = wanted;
        let added = self.repositories()?.into_iter().find(|added| added.is_at(repo));
        let access = added.map_or_else(|| access.clone(), |added| added.access_with(access));
        let repository = Repository { name: String::new(), url: repo.clone(), access };
        let choice = self.live_index(&repository).and_then(|index| index.choose(chart, version));
        let release = choice.map_err(|error| unreachable_repository(repo, error))?.map_err(|error| {
            let which = if version.is_empty() { String::new() } else { format!(" version {version:?}") };
            error.during(format!("chart {chart:?}{which} not found in {} repository", redact(repo)))
        })?;
        self.fetch_release(&repository, &release)
    }

    fn fetch_from_named(&self, wanted: &ChartRef) -> Result<Archive> {
        let ChartRef { chart, version, access, .. } = wanted;
        let (name, chart) = chart.split_once('/').ok_or_else(|| {
            Error::NoRepository(format!("non-absolute URLs should be in form of repo_name/path_to_chart, got: {chart}"))
        })?;
        let added = self.repositories()?.into_iter().find(|added| added.name == name);
        let added = added.ok_or_else(|| Error::NoRepository(format!("repo {name} not found")))?;
        let repository = Repository { access: added.access_with(access), ..added };
        let release = self.cached_index(&repository)?.choose(chart, version)?.map_err(|error| {
            error.during(format!(
                "chart {chart:?} matching {version} not found in {name} index. (try 'helm repo update')"
            ))
        })?;
        self.fetch_release(&repository, &release)
    }

    /// An archive inside an added repository's folder is fetched with that repository's settings.
    fn fetch_url(&self, address: &str, access: &Access) -> Result<Archive> {
        let url = Url::parse(address)?;
        let repositories = self.repositories()?;
        let owner = repositories.iter().filter(|added| added.contains(&url)).max_by_key(|added| added.url.len());
        let access = owner.map_or_else(|| access.clone(), |owner| owner.access_with(access));
        Ok(Archive { file_name: archive_name(&url)?, bytes: self.download_archive(&url, &url, &access)? })
    }

    pub(crate) fn fetch_release(&self, repository: &Repository, release: &Release) -> Result<Archive> {
        let address =
            release.url.as_ref().ok_or_else(|| invalid!("chart {:?} has no downloadable URLs", release.name))?;
        let home = Url::parse(&repository.url)?;
        if is_oci(address) {
            let reference = Reference::parse(address)?;
            let is_pinned = reference.tag.is_some() || reference.digest.is_some();
            let access = repository.access_to_registry(&home, &reference.host);
            return self.fetch_oci(&reference, if is_pinned { "" } else { release.version.original() }, &access);
        }
        let url = home.child(address)?;
        let download = || self.download_archive(&url, &home, &repository.access);
        let bytes = match Digest::parse(&release.digest) {
            Some(digest) => self.by_digest(&digest, &url, download)?,
            None => download()?,
        };
        Ok(Archive { file_name: archive_name(&url)?, bytes })
    }

    fn download_archive(&self, url: &Url, home: &Url, access: &Access) -> Result<Vec<u8>> {
        let header = access.basic().or(home.authorization().map(str::to_owned));
        let authorization =
            header.as_deref().map(|header| Authorization { header, home, pass: access.pass_credentials });
        let request = Request { accept: ARCHIVE_TYPES, ..Request::get(url, authorization) };
        Ok(self.http(access)?.send(&request)?.success()?.body)
    }

    /// The bytes with `digest`, from Helm 4's content cache or else from `download`. Both are checked.
    pub(crate) fn by_digest(
        &self,
        digest: &Digest,
        subject: impl std::fmt::Display,
        download: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let path = self.locations.content_cache.join(&digest.hex()[..2]).join(format!("{}.chart", digest.hex()));
        if let Some(cached) = fs::read(&path).ok().filter(|cached| digest.verify(cached, &subject).is_ok()) {
            return Ok(cached);
        }
        let bytes = download()?;
        digest.verify(&bytes, subject)?;
        // A read-only home folder costs only the next download.
        let _ = files::place_file(&path, &bytes);
        Ok(bytes)
    }

    pub(crate) fn http(&self, access: &Access) -> Result<Http> {
        let mut pools = self.pools.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, http)) = pools.iter().find(|(made, _)| made.tls == access.tls && made.timeout == access.timeout)
        {
            return Ok(http.clone());
        }
        let http = Http::new(access, self.observer.clone())?;
        pools.push((access.clone(), http.clone()));
        Ok(http)
    }

    /// Loads an index once, however many threads ask for it.
    pub(crate) fn index_once(&self, source: IndexSource, load: impl FnOnce() -> Result<Index>) -> Result<Arc<Index>> {
        let slot = self.indexes.lock().unwrap_or_else(PoisonError::into_inner).entry(source).or_default().clone();
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            Some(index) => Ok(index.clone()),
            None => Ok(slot.insert(Arc::new(load()?)).clone()),
        }
    }

    pub(crate) fn forget_index(&self, source: &IndexSource) {
        self.indexes.lock().unwrap_or_else(PoisonError::into_inner).remove(source);
    }
}

fn archive_name(url: &Url) -> Result<String> {
    // Go unescapes the path before it takes the last segment, which some repositories rely on.
    let name = url.file_name().rsplit('/').next().unwrap_or_default().to_owned();
    if files::is_plain_name(&name) { Ok(name) } else { Err(invalid!("{url} does not name a chart archive")) }
}
