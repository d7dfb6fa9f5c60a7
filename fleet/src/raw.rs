//! Bundles of plain manifests, and their overlays.

use std::collections::BTreeMap;
use std::path::Path;

use crate::fields::File;
use crate::files::{Files, base_name};
use crate::{Error, Result, patch};

/// The bundle's manifests after `overlays`, by their names within it.
pub(crate) fn manifests(
    files: &Files,
    overlays: &[&str],
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<String, File>> {
    let mut contents: BTreeMap<String, Content> = (files.below("."))
        .filter(|(name, _)| !name.starts_with("overlays/"))
        .map(|(name, path)| (name.into(), Content::OnDisk(path)))
        .collect();
    for overlay in overlays {
        let (patches, others): (Vec<_>, Vec<_>) =
            files.below(&format!("overlays/{overlay}")).partition(|(name, _)| patched_name(name).is_some());
        if patches.is_empty() && others.is_empty() {
            let folder = files.folder.join("overlays").join(overlay);
            warnings.push(format!("the overlay {overlay} changes nothing, since {} has no files", folder.display()));
        }
        // Fleet takes an overlay's files in random order. Only this one makes sense of a file together with its patch.
        contents.extend(others.into_iter().map(|(name, path)| (name.into(), Content::OnDisk(path))));
        for (name, path) in patches.into_iter().filter_map(|(name, path)| Some((patched_name(name)?, path))) {
            let base = contents
                .remove(&name)
                .ok_or_else(|| Error::file(path.display(), format!("no file {name} to patch")))?;
            let base = base.read()?;
            let text = patch::apply(&base, &File::read(path.into())?)?;
            contents.insert(name, Content::Patched(File { text, ..base }));
        }
    }

    let markers = ["/fleet.yaml", "/fleet.yml", "/Chart.yaml"];
    let nested = contents.keys().filter_map(|name| markers.iter().find_map(|marker| name.strip_suffix(marker)));
    let nested: Vec<_> = nested.map(|folder| format!("{folder}/")).collect();
    contents.retain(|name, _| {
        [".yaml", ".yml", ".json"].iter().any(|extension| name.ends_with(extension))
            && !["fleet.yaml", "fleet.yml"].contains(&name.as_str())
            && !nested.iter().any(|folder| name.starts_with(folder))
    });
    contents.into_iter().map(|(name, content)| Ok((name, content.read()?))).collect()
}

enum Content<'a> {
    OnDisk(&'a Path),
    Patched(File),
}

impl Content<'_> {
    fn read(self) -> Result<File> {
        match self {
            Self::OnDisk(path) => File::read(path.into()),
            Self::Patched(file) => Ok(file),
        }
    }
}

/// `app/web.yaml` for `app/web_patch.yaml`.
fn patched_name(name: &str) -> Option<String> {
    let base = base_name(name);
    let (stem, extension) = base.split_once("_patch.")?;
    Some(format!("{}{stem}.{extension}", name.strip_suffix(base)?))
}
