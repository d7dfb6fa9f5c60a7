//! Gives each release an output folder that no other one touches.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::file::Release;

/// Under `output_dir`, a release's folder is its own `outputDir`, or its name, or `NAME_NAMESPACE` if another has that
/// name too. Without `output_dir`, only a release with an `outputDir` has one, which is relative to the list.
pub fn assign(releases: &mut [Release], output_dir: Option<&Path>) -> Result<()> {
    let mut uses = HashMap::<String, usize>::new();
    for release in releases.iter().filter(|release| output_dir.is_some() && release.folder.is_none()) {
        *uses.entry(release.name.clone()).or_default() += 1;
    }
    for release in releases.iter_mut() {
        let own = release.folder.take();
        let Some(output_dir) = output_dir else {
            release.folder = own.map(|own| release.origin.folder().join(own));
            continue;
        };
        let below = own.unwrap_or_else(|| match uses.get(&release.name) {
            Some(2..) => format!("{}_{}", release.name, release.namespace).into(),
            _ => release.name.clone().into(),
        });
        let is_below = below.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(is_below, "{}: {} leads out of --output-dir", release.place(), below.display());
        let folder = output_dir.join(&below);
        let is_linked =
            folder.ancestors().take(below.components().count()).any(|part| part != output_dir && part.is_symlink());
        ensure!(!is_linked, "{}: {} is behind a symbolic link", release.place(), folder.display());
        release.folder = Some(folder);
    }
    refuse_overlaps(releases)
}

fn refuse_overlaps(releases: &[Release]) -> Result<()> {
    let mut folders = Vec::new();
    for (folder, release) in releases.iter().filter_map(|release| Some((release.folder.as_ref()?, release))) {
        // Some file systems do not tell capitals apart.
        let spelt = std::path::absolute(Path::new(".").join(folder))?.to_string_lossy().to_lowercase();
        folders.push((PathBuf::from(whelm_helm::clean_path(&spelt)), folder, release));
    }
    folders.sort_by(|a, b| a.0.cmp(&b.0));
    for pair in folders.windows(2) {
        if let [(outer, folder, first), (inner, _, second)] = pair
            && inner.starts_with(outer)
        {
            bail!(
                "{}: this release and the one on line {} would both write into {}; give each an outputDir of its own",
                second.place(),
                first.line,
                folder.display()
            );
        }
    }
    Ok(())
}
