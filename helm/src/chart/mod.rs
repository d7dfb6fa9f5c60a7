//! A loaded chart.

mod archive;
mod file;
mod folder;
mod ignore;
mod load;
mod metadata;
mod preparer;
mod raw;
mod templates;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use whelm_engine::{Context, Map};

use file::StoredFile;
pub(crate) use file::{ChartFile, without_mark};
use load::Loader;
pub use metadata::{Dependency, Lock, Maintainer, Metadata, sanitized};
pub use preparer::HeadStart;
use preparer::Preparer;
pub use raw::RawFile;
use templates::Parser;

use crate::manifests::Known;
use crate::schema::Schema;
use crate::{Behaviours, Error, HelmVersion, Observer, Result, ValuesFile};

/// Gets the bytes at an `http` or `https` address, or says why not.
pub type Fetch = Arc<dyn Fn(&str) -> Result<Vec<u8>, String> + Send + Sync>;

/// What has to be known before a chart is read.
#[derive(Clone)]
pub struct LoadOptions {
    /// The Helm whose output every release of the chart will match.
    pub helm: HelmVersion,
    /// An archive must unpack to fewer bytes than this, together with the archives inside it.
    pub archive_size: u64,
    /// How to get what a schema's `$ref` names on the web. Without it, such a reference is an error.
    pub fetch: Option<Fetch>,
    /// What to begin on another core while loading. It changes no result.
    pub head_start: HeadStart,
}

impl LoadOptions {
    /// The size that Helm allows an archive.
    pub const ARCHIVE_SIZE: u64 = 100 << 20;
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            helm: HelmVersion::DEFAULT,
            archive_size: Self::ARCHIVE_SIZE,
            fetch: None,
            head_start: HeadStart::Nothing,
        }
    }
}

/// A chart with its subcharts. It never changes, so any number of threads can render releases from it.
///
/// Files are read, templates parsed and schemas compiled when a release first needs them, and only once.
pub struct Chart {
    metadata: Metadata,
    lock: Option<Lock>,
    helm: HelmVersion,
    values: Option<ValuesFile>,
    subcharts: Vec<Chart>,
    warnings: Vec<String>,
    pub(crate) schema: Option<Arc<Schema>>,
    pub(crate) templates: Vec<ChartFile>,
    /// What `.Files` holds, by name.
    pub(crate) files: Arc<[Arc<ChartFile>]>,
    /// In the order of the folder or the archive.
    pub(crate) crds: Vec<Arc<ChartFile>>,
    pub(crate) preparer: Arc<Preparer>,
    sizes_checked: OnceLock<Result<()>>,
    pub(crate) known_documents: Arc<Known>,
}

impl Chart {
    /// Loads a chart's folder or archive.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() {
            let loader = Loader::new(options);
            let files = loader.list(path)?;
            return loader.top_chart(path, files);
        }
        let archive = std::fs::File::open(path).map_err(|cause| Error::file(path.display(), cause))?;
        Self::from_archive(path, std::io::BufReader::new(archive), options)
    }

    /// Loads a gzipped tar archive. `path` is only for messages.
    pub fn from_archive(path: impl AsRef<Path>, archive: impl std::io::BufRead, options: &LoadOptions) -> Result<Self> {
        let mut loader = Loader::new(options);
        let files = loader.unpack(path.as_ref(), archive)?;
        loader.top_chart(path.as_ref(), files)
    }

    /// Makes a chart of names, such as `templates/service.yaml`, and their contents. No `.helmignore` applies.
    /// `path` is only for messages.
    pub fn from_files(
        path: impl AsRef<Path>,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
        options: &LoadOptions,
    ) -> Result<Self> {
        let files = files.into_iter().map(|(name, text)| ChartFile::in_memory(path.as_ref(), name.into(), text.into()));
        Loader::new(options).top_chart(path.as_ref(), files.collect())
    }

    /// The contents of `Chart.yaml`, with those of any `requirements.yaml`.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The contents of `Chart.lock` or `requirements.lock`.
    pub fn lock(&self) -> Option<&Lock> {
        self.lock.as_ref()
    }

    /// The charts in `charts/`, declared or not, in the order of their file names.
    pub fn subcharts(&self) -> &[Chart] {
        &self.subcharts
    }

    /// The chart's own `values.yaml`.
    pub fn values_file(&self) -> Option<&ValuesFile> {
        self.values.as_ref()
    }

    /// The Helm that this chart was loaded for.
    pub fn helm(&self) -> HelmVersion {
        self.helm
    }

    /// What loading this chart and its subcharts gave cause to mention.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The names of the declared dependencies that are not in `charts/`. With any, no release can be made.
    pub fn missing_dependencies(&self) -> Vec<String> {
        let declared = self.metadata.dependencies.iter().flatten().map(|dependency| &dependency.name);
        declared.filter(|name| !self.subcharts.iter().any(|chart| chart.metadata.name == **name)).cloned().collect()
    }

    /// Helm refuses an oversized template even in a disabled subchart. Call this once the others have been read,
    /// since reading checks them at no cost.
    pub(crate) fn check_template_sizes(&self) -> Result<()> {
        let check = || {
            self.templates.iter().try_for_each(|template| template.check_size())?;
            self.subcharts.iter().try_for_each(Self::check_template_sizes)
        };
        self.sizes_checked.get_or_init(check).clone()
    }

    pub(crate) fn behaviours(&self) -> Behaviours {
        self.helm.behaviours()
    }

    /// A fresh copy of the chart's own `values.yaml`.
    pub(crate) fn default_values(&self, cx: &Context, observer: &mut dyn Observer) -> Result<Map> {
        self.values.as_ref().map_or_else(|| Ok(Map::default()), |values| values.decode(cx, true, observer))
    }
}

impl fmt::Debug for Chart {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Chart").field("metadata", &self.metadata).finish_non_exhaustive()
    }
}
