//! The object that tells Fleet to deploy a repository.

use std::path::Path;

use whelm_helm::record::Fault;

use crate::fields::{Notes, Strings, fleet_objects, node_at, written_at};
use crate::selector::Criteria;
use crate::{Error, Result};

/// What a `GitRepo` decides for its bundles.
#[derive(Clone)]
pub struct GitRepo {
    pub(crate) name: String,
    /// The workspace whose clusters it reaches. If empty, it reaches all.
    pub(crate) namespace: String,
    pub(crate) target_namespace: String,
    pub(crate) targets: Vec<Criteria>,
}

impl GitRepo {
    /// Reads the one `GitRepo` among the objects in `text`. `path` is only for messages.
    pub fn parse(path: impl AsRef<Path>, text: &[u8], warnings: &mut Vec<String>) -> Result<Self> {
        let (path, mut found) = (path.as_ref(), None);
        let notes = &mut Notes::new(path, warnings);
        fleet_objects(text, &["GitRepo"], notes, |_, object, notes| {
            let targets = node_at(object, &["spec", "targets"]);
            let targets =
                targets.map(|list| Criteria::read_list("targets", list, Strings::Written, notes)).transpose()?;
            let repo = Self {
                name: written_at(object, &["metadata", "name"])?,
                namespace: written_at(object, &["metadata", "namespace"])?,
                target_namespace: written_at(object, &["spec", "targetNamespace"])?,
                targets: targets.filter(|list| !list.is_empty()).unwrap_or_else(|| vec![Criteria::default_group()]),
            };
            found.replace(repo).map_or(Ok(()), |_| Err(Fault::at(object, "a second GitRepo; give only the bundle's")))
        })?;
        found.ok_or_else(|| Error::file(path.display(), "no GitRepo of fleet.cattle.io"))
    }
}

/// Stands in when no `GitRepo` is given, and targets every cluster.
impl Default for GitRepo {
    fn default() -> Self {
        let (name, namespace, target_namespace) = Default::default();
        Self { name, namespace, target_namespace, targets: vec![Criteria::every_cluster()] }
    }
}
