//! What a bundle holds for a cluster: a chart, a kustomization or plain manifests.

use std::path::Path;

use whelm_helm::Chart;
use whelm_repo::{ChartRef, DependencyOptions};

use crate::fields::File;
use crate::files::{Files, clean};
use crate::kustomize::{self, KUSTOMIZATION};
use crate::{Bundle, Error, Result, Settings, Target, raw};

/// Clusters with equal sources share what is loaded from them.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Source<'a> {
    /// A folder of the bundle.
    LocalChart(String),
    RemoteChart {
        repo: &'a str,
        chart: &'a str,
        version: &'a str,
    },
    Kustomization(String),
    Manifests {
        overlays: Vec<&'a str>,
    },
}

/// A loaded source.
#[derive(Default)]
pub(crate) struct Content {
    pub chart: Option<Chart>,
    /// Manifests that are the same for every cluster, by their names within the bundle.
    pub manifests: Vec<(String, File)>,
    pub warnings: Vec<String>,
}

/// How Fleet deploys a target.
pub(crate) struct Plan<'a> {
    pub source: Source<'a>,
    /// The folder of the kustomization that a chart's output goes through.
    pub filter: Option<String>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(target: &Target<'a>, files: &Files, warnings: &mut Vec<String>) -> Self {
        let mut warn = |what: String| warnings.push(target.bundle.error(what).to_string());
        let (repo, chart) = (target.setting(|one| &one.helm.repo), target.setting(|one| &one.helm.chart));
        let source = if !repo.is_empty() || !files.folder.join(chart.trim_start_matches('/')).exists() {
            Some(Source::RemoteChart { repo, chart, version: target.setting(|one| &one.helm.version) })
        } else {
            Some(clean(chart)).filter(|folder| files.has(folder, "Chart.yaml")).map(Source::LocalChart)
        };
        if source.is_none() && !chart.is_empty() {
            warn(format!("Fleet ignores helm.chart, since the bundle's own files include no {chart}/Chart.yaml"));
        }

        let dir = target.setting(|one| &one.kustomize_dir);
        let kustomization = Some(clean(dir)).filter(|folder| files.has(folder, KUSTOMIZATION));
        if kustomization.is_none() && !dir.is_empty() {
            warn(format!("Fleet ignores kustomize.dir, since the bundle's own files include no {dir}/{KUSTOMIZATION}"));
        }

        let overlays: Vec<_> = target.options().flat_map(|one| &one.overlays).map(String::as_str).collect();
        if !overlays.is_empty() && (source.is_some() || kustomization.is_some()) {
            warn("Fleet ignores yaml.overlays in a bundle with a chart or a kustomization".into());
        }
        match source {
            Some(source) => Self { source, filter: kustomization },
            None => Self {
                source: kustomization.map_or(Source::Manifests { overlays }, Source::Kustomization),
                filter: None,
            },
        }
    }
}

impl Source<'_> {
    pub(crate) fn load(&self, bundle: &Bundle, files: &Files, settings: &Settings) -> Result<Content> {
        let mut content = Content::default();
        match self {
            Self::LocalChart(folder) => content.chart = Some(local_chart(folder, bundle, files, settings)?),
            Self::RemoteChart { repo, chart, version } => {
                let found = remote_chart(repo, chart, version, settings);
                content.chart =
                    Some(found.map_err(|cause| bundle.error(format_args!("cannot get the chart: {cause}")))?);
            }
            Self::Kustomization(dir) => {
                content.manifests.push((clean(&format!("{dir}/{KUSTOMIZATION}")), kustomize::build(files, dir, &[])?));
            }
            Self::Manifests { overlays } => {
                let all = raw::manifests(files, overlays, &mut content.warnings)?.into_iter();
                let templates: Vec<_>;
                (templates, content.manifests) = all.partition(|(name, _)| name.starts_with("templates/"));
                content.chart = (!templates.is_empty()).then(|| chart_of(templates, bundle, settings)).transpose()?;
            }
        }
        content.warnings.extend(content.chart.iter().flat_map(Chart::warnings).cloned());
        Ok(content)
    }
}

/// Fleet packs the chart from the bundle's files, so `.helmignore` has no say, and fetches the dependencies it lacks.
fn local_chart(folder: &str, bundle: &Bundle, files: &Files, settings: &Settings) -> Result<Chart> {
    let path = if folder == "." { files.folder.clone() } else { files.folder.join(folder) };
    let load = |files: &Files| Chart::from_files(&path, files.read_below(folder)?, &settings.load);
    let chart = load(files)?;
    if chart.missing_dependencies().is_empty() || bundle.spec.root.helm.disable_dependency_update {
        return Ok(chart);
    }
    let (scratch, options) =
        (files.scratch_copy()?, DependencyOptions { load: settings.load.clone(), ..Default::default() });
    let fetched = settings.client.update_dependencies(&scratch.path().join(folder), &options);
    fetched.map_err(|cause| Error::file(path.display(), format!("cannot fetch the dependencies: {cause}")))?;
    load(&Files::in_folder(scratch.path())?)
}

fn remote_chart(repo: &str, chart: &str, version: &str, settings: &Settings) -> Result<Chart, String> {
    let (repo, chart) = match (repo, chart) {
        // An OCI repository's address is the chart's own.
        (address, "") => ("", address),
        ("", path) if Path::new(path).is_absolute() => {
            return Chart::load(path, &settings.load).map_err(|error| error.to_string());
        }
        ("", other) if !["oci://", "http://", "https://"].iter().any(|scheme| other.starts_with(scheme)) => {
            return Err(format!(
                "the bundle has no folder {}, and helm.repo is not set; of other places, whelm knows only archives \
                 at http(s):// and oci:// addresses",
                whelm_repo::redact(other.split('?').next().unwrap_or(other))
            ));
        }
        both => both,
    };
    let wanted = ChartRef { chart: chart.into(), repo: repo.into(), version: version.into(), ..ChartRef::default() };
    let archive = settings.client.fetch(&wanted).map_err(|error| error.to_string())?;
    archive.load(&settings.load).map_err(|error| error.to_string())
}

/// Fleet makes a chart of every bundle, so `templates/` goes through Helm even without a `Chart.yaml`.
fn chart_of(templates: Vec<(String, File)>, bundle: &Bundle, settings: &Settings) -> Result<Chart> {
    let name = crate::files::base_name(&bundle.spec.name);
    let metadata = serde_json::json!({ "apiVersion": "v2", "name": name, "version": "v0.0.0" });
    let files = templates.into_iter().map(|(name, file)| (name, file.text));
    Chart::from_files(&bundle.folder, files.chain([("Chart.yaml".into(), metadata.to_string().into())]), &settings.load)
}
