//! The clusters and their groups.

use std::collections::HashSet;
use std::path::Path;

use whelm_helm::record::{self, Fault};
use whelm_yaml::Node;

use crate::fields::{Labels, Notes, Strings, fleet_objects, node_at, written_at};
use crate::selector::{Selector, is_domain};
use crate::values::Frozen;
use crate::{Error, Result};

/// The workspace that Rancher puts downstream clusters in.
const DEFAULT_NAMESPACE: &str = "fleet-default";

/// Fleet's `Cluster` and `ClusterGroup` objects.
#[derive(Default)]
pub struct Inventory {
    /// In the order of their names, which is Fleet's.
    pub(crate) clusters: Vec<Cluster>,
    groups: Vec<Group>,
}

pub(crate) struct Cluster {
    /// The name, or `namespace/name` if another workspace has a cluster of that name.
    pub id: String,
    pub name: String,
    pub namespace: String,
    /// What Rancher shows in place of a generated name, or nothing.
    pub display_name: String,
    pub labels: Labels,
    pub annotations: Labels,
    /// `spec.templateValues`
    pub values: Frozen,
}

pub(crate) struct Group {
    pub name: String,
    pub labels: Labels,
    namespace: String,
    selector: Selector,
}

impl Inventory {
    /// Reads a stream of objects, or a list as `kubectl get` prints it. `path` is only for messages.
    pub fn parse(path: impl AsRef<Path>, text: &[u8], warnings: &mut Vec<String>) -> Result<Self> {
        let (path, mut inventory, mut seen) = (path.as_ref(), Self::default(), HashSet::new());
        let notes = &mut Notes::new(path, warnings);
        fleet_objects(text, &["Cluster", "ClusterGroup"], notes, |kind, object, notes| {
            let name = written_at(object, &["metadata", "name"])?;
            let namespace = Some(written_at(object, &["metadata", "namespace"])?).filter(|given| !given.is_empty());
            let namespace = namespace.unwrap_or_else(|| DEFAULT_NAMESPACE.into());
            for (field, text) in [("name", &name), ("namespace", &namespace)] {
                if !is_domain(text) {
                    let rule = "use lowercase letters, digits, hyphens and dots";
                    return Err(Fault::at(object, format!("invalid metadata.{field} {text:?} of a {kind}: {rule}")));
                }
            }
            if !seen.insert((kind.to_owned(), namespace.clone(), name.clone())) {
                return Err(Fault::at(object, format!("a second {kind} {name} in the namespace {namespace}")));
            }
            if kind == "Cluster" {
                inventory.clusters.push(Cluster::read(name, namespace, object)?);
            } else {
                inventory.groups.extend(Group::read(name, namespace, object, notes)?);
            }
            Ok(())
        })?;
        if inventory.clusters.is_empty() {
            let advice = "kubectl get clusters.fleet.cattle.io,clustergroups.fleet.cattle.io -A -o yaml";
            return Err(Error::file(path.display(), format!("no Cluster of fleet.cattle.io; `{advice}` lists them")));
        }
        inventory.clusters.sort_by(|a, b| (&a.name, &a.namespace).cmp(&(&b.name, &b.namespace)));
        for namesakes in inventory.clusters.chunk_by_mut(|a, b| a.name == b.name).filter(|run| run.len() > 1) {
            namesakes.iter_mut().for_each(|one| one.id = format!("{}/{}", one.namespace, one.name));
        }
        Ok(inventory)
    }

    /// Keeps the clusters with one of these names or display names, and fails if a name has none.
    pub fn keep_only(&mut self, names: &[String]) -> Result<()> {
        let is_called = |one: &Cluster, name| [&one.id, &one.name, &one.display_name].contains(&name);
        if let Some(unknown) =
            names.iter().find(|name| name.is_empty() || !self.clusters.iter().any(|one| is_called(one, name)))
        {
            return Err(Error::Usage(format!("no cluster is called {unknown:?}")));
        }
        self.clusters.retain(|one| names.iter().any(|name| is_called(one, name)));
        Ok(())
    }

    pub(crate) fn groups_of(&self, cluster: &Cluster) -> Vec<&Group> {
        let has_it = |group: &&Group| group.namespace == cluster.namespace && group.selector.matches(&cluster.labels);
        self.groups.iter().filter(has_it).collect()
    }
}

impl Cluster {
    fn read(name: String, namespace: String, object: Node) -> record::Result<Self> {
        let (labels, annotations) = (metadata_map(object, "labels")?, metadata_map(object, "annotations")?);
        let display_name = labels.get("management.cattle.io/cluster-display-name").cloned().unwrap_or_default();
        let values = node_at(object, &["spec", "templateValues"]).map(|node| Frozen::read("templateValues", node));
        let values = values.transpose()?.unwrap_or_default();
        Ok(Self { id: name.clone(), name, namespace, display_name, labels, annotations, values })
    }

    /// The labels that values can refer to. Selectors see the others too.
    pub(crate) fn visible_labels(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_excepted = |key: &str| key.starts_with("fleet.cattle.io/") || key.starts_with("management.cattle.io/");
        pairs(&self.labels).filter(move |(key, _)| !is_internal(key) || is_excepted(key))
    }

    pub(crate) fn visible_annotations(&self) -> impl Iterator<Item = (&str, &str)> {
        pairs(&self.annotations).filter(|(key, _)| !is_internal(key))
    }

    /// Fleet skips all preprocessing for such a cluster.
    pub(crate) fn is_unlabelled(&self) -> bool {
        self.visible_labels().next().is_none()
    }
}

impl Group {
    /// A group without a valid selector has no members, so it is left out.
    fn read(name: String, namespace: String, object: Node, notes: &mut Notes) -> record::Result<Option<Self>> {
        let Some(node) = node_at(object, &["spec", "selector"]) else { return Ok(None) };
        let labels = metadata_map(object, "labels")?;
        let selector = Selector::read("selector", node, Strings::Written, notes).unwrap_or_else(|fault| {
            notes.warn(node, format_args!("Fleet leaves the group {name} empty: {}", fault.cause));
            None
        });
        Ok(selector.map(|selector| Self { name, labels, namespace, selector }))
    }
}

fn metadata_map(object: Node, field: &str) -> record::Result<Labels> {
    node_at(object, &["metadata", field]).map_or(Ok(Labels::new()), |node| Strings::Written.map(field, node))
}

fn pairs(labels: &Labels) -> impl Iterator<Item = (&str, &str)> {
    labels.iter().map(|(key, value)| (key.as_str(), value.as_str()))
}

fn is_internal(key: &str) -> bool {
    key.starts_with("kubectl.kubernetes.io/") || key.contains("cattle.io/")
}
