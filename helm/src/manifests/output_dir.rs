//! `--output-dir`, which never writes outside its folder.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path};

use super::print::not_shown;
use super::{Manifest, Manifests, Selection};
use crate::{Error, Result};

impl Manifests<'_> {
    /// Writes each manifest to the file named after its template, under `folder` or its subfolder `release_name`.
    /// What `helm template` would print meanwhile is added to `log`, also when this fails.
    ///
    /// As with Helm, a hook is appended to any file that exists, even from an earlier run.
    pub fn write_to(
        &self,
        folder: &str,
        release_name: Option<&str>,
        selection: &Selection,
        log: &mut Vec<u8>,
    ) -> Result<()> {
        let release_folder = release_name.map_or(folder.into(), |name| crate::clean_path(&format!("{folder}/{name}")));
        let mut write = |manifest: &Manifest, subfolder: Option<&str>, append: bool| {
            let shown = format!("{}/{}", subfolder.map_or(folder, |_| &release_folder), manifest.file.name);
            let below = Path::new(subfolder.unwrap_or_default()).join(&manifest.file.name);
            write_below(Path::new(folder), &below, manifest, append).map_err(|cause| Error::file(&shown, cause))?;
            log.extend_from_slice(format!("wrote {shown}\n").as_bytes());
            Ok::<_, Error>(())
        };
        let mut written = HashSet::new();
        self.crds.iter().try_for_each(|crd| write(crd, None, !written.insert(&crd.file.name)))?;
        // Output that was refused is printed, never written.
        let (resources, refused) = self.resources.split_at(if self.is_checked { self.resources.len() } else { 0 });
        resources.iter().try_for_each(|one| write(one, release_name, !written.insert(&one.file.name)))?;
        self.selected_hooks(selection).try_for_each(|hook| write(hook, release_name, true))?;
        // Nothing is printed, so Helm finds nothing to show.
        if let Some(pattern) = selection.show_only.first() {
            return Err(not_shown(pattern));
        }
        self.print_block(refused.iter(), log);
        Ok(())
    }
}

fn write_below(folder: &Path, below: &Path, manifest: &Manifest, append: bool) -> io::Result<()> {
    let outside = || io::Error::other("the path leads out of the output folder");
    if !below.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(outside());
    }
    let mut path = folder.to_path_buf();
    for part in below {
        path.push(part);
        if path.is_symlink() && !path.canonicalize()?.starts_with(folder.canonicalize()?) {
            return Err(outside());
        }
    }
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    let mut text = Vec::new();
    manifest.print(&mut text);
    fs::File::options().create(true).write(true).append(append).truncate(!append).open(path)?.write_all(&text)
}
