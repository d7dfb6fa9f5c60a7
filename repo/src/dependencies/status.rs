//! How a chart's `charts/` folder compares with its declared dependencies.

use std::fs;
use std::path::{Path, PathBuf};

use whelm_helm::{Chart, Dependency, LoadOptions};
use whelm_semver::{Constraint, Version};

/// The word in the last column of `helm dependency list`, for the chart that was loaded from `path`.
pub fn dependency_status(path: &Path, chart: &Chart, dependency: &Dependency, options: &LoadOptions) -> &'static str {
    let version_in_name = |archive: &PathBuf| {
        let name = archive.file_name()?.to_str()?;
        Some(name.strip_prefix(&dependency.name)?.strip_prefix('-')?.strip_suffix(".tgz")?.to_owned())
    };
    let mut archives: Vec<_> = entries(path).into_iter().filter(|entry| version_in_name(entry).is_some()).collect();
    if archives.len() > 1 {
        // `app-extra-1.0.0.tgz` is another chart than `app`.
        archives.retain(|archive| version_in_name(archive).is_some_and(|text| Version::parse_strict(&text).is_ok()));
    }
    match &archives[..] {
        [] => match chart.subcharts().iter().rfind(|subchart| subchart.metadata().name == dependency.name) {
            Some(subchart) => version_fault(subchart, dependency).unwrap_or("unpacked"),
            None => "missing",
        },
        [archive] => match Chart::load(archive, options) {
            Ok(subchart) if subchart.metadata().name != dependency.name => "misnamed",
            Ok(subchart) => version_fault(&subchart, dependency).unwrap_or("ok"),
            Err(_) => "corrupt",
        },
        _ => "too many matches",
    }
}

fn version_fault(subchart: &Chart, dependency: &Dependency) -> Option<&'static str> {
    let version = &subchart.metadata().version;
    match (Constraint::parse(&dependency.version), Version::parse(version)) {
        _ if *version == dependency.version => None,
        (Ok(range), Ok(version)) => (!range.matches(&version)).then_some("wrong version"),
        _ => Some("invalid version"),
    }
}

/// A warning for each folder or archive in `charts/` that is no declared dependency.
pub fn stray_charts(path: &Path, declared: &[Dependency], options: &LoadOptions) -> Vec<String> {
    let candidates = entries(path).into_iter().filter(|e| e.is_dir() || e.extension().is_some_and(|end| end == "tgz"));
    let warnings = candidates.filter_map(|entry| match Chart::load(&entry, options) {
        Ok(chart) if declared.iter().any(|dependency| dependency.name == chart.metadata().name) => None,
        Ok(_) => Some(format!("WARNING: {entry:?} is not in Chart.yaml.")),
        Err(_) => Some(format!("WARNING: {entry:?} is not a chart.")),
    });
    warnings.collect()
}

/// What a chart's `charts/` folder holds, by name.
pub(super) fn entries(chart: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(super::charts_folder(chart)).into_iter().flatten();
    let mut paths: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
