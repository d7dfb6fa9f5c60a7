//! Where a dependency's `repository` points.

use std::path::{Path, PathBuf};

use whelm_helm::Dependency;

use crate::access::Access;
use crate::digest::Digest;
use crate::error::{Result, invalid};
use crate::http::{Url, redact};
use crate::oci::{Reference, is_oci};
use crate::repositories::{Repository, UNMANAGED_PREFIX};

pub enum Source {
    /// No repository: the chart is kept in this folder of `charts/`.
    Vendored(PathBuf),
    /// `file://`.
    Folder(PathBuf),
    Registry(Reference),
    /// An HTTP repository that was added.
    Added(Repository),
    /// One that was not.
    Unmanaged(Repository),
}

/// Replaces `@name` and `alias:name` by the repository's address, as Helm does before it takes a lock's digest.
pub fn expand_aliases(dependencies: &[Dependency], added: &[Repository]) -> Result<Vec<Dependency>> {
    let mut dependencies = dependencies.to_vec();
    let mut unknown = Vec::new();
    for Dependency { repository, .. } in &mut dependencies {
        let alias = repository.strip_prefix('@').or(repository.strip_prefix("alias:"));
        match added.iter().find(|added| Some(&*added.name) == alias) {
            Some(added) => repository.clone_from(&added.url),
            None if repository.is_empty() || repository.contains("://") => {}
            None => unknown.push(repository.clone()),
        }
    }
    if unknown.is_empty() {
        return Ok(dependencies);
    }
    Err(invalid!(
        "no repository definition for {}. Please add them via 'helm repo add'\n\
         A repository is a URL, or \"@NAME\" for one that was added.",
        unknown.join(", ")
    ))
}

impl Source {
    pub fn of(dependency: &Dependency, chart: &Path, added: &[Repository]) -> Result<Self> {
        let Dependency { name, repository, .. } = dependency;
        if repository.is_empty() {
            existing(chart.join("charts").join(name)).map(Self::Vendored)
        } else if let Some(path) = repository.strip_prefix("file://") {
            existing(chart.join(path)).map(Self::Folder)
        } else if is_oci(repository) {
            Reference::inside(repository, name).map(Self::Registry)
        } else {
            Url::parse(repository).map_err(|error| error.during(redact(repository)))?;
            let unmanaged = || {
                let name = format!("{UNMANAGED_PREFIX}{}", Digest::sha256(repository.as_bytes()).hex());
                Self::Unmanaged(Repository { name, url: repository.clone(), access: Access::default() })
            };
            Ok(added.iter().find(|added| added.is_at(repository)).cloned().map_or_else(unmanaged, Self::Added))
        }
    }
}

fn existing(folder: PathBuf) -> Result<PathBuf> {
    if folder.is_dir() { Ok(folder) } else { Err(invalid!("directory {} not found", folder.display())) }
}
