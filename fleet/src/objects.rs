//! Kubernetes objects, read and finished as Fleet's agent does.

use std::path::Path;

use whelm_engine::{Map, Str, Value};
use whelm_funcs::formats::from_yaml_node_exact;
use whelm_helm::record::{Fault, mismatch};
use whelm_yaml::Document;

use crate::{Error, Result, Target};

/// The kinds of Kubernetes itself that bundles commonly hold, and that have no namespace.
#[rustfmt::skip]
const CLUSTER_SCOPED: &[&str] = &[
    "APIService", "CSIDriver", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "FlowSchema",
    "IngressClass", "MutatingWebhookConfiguration", "Namespace", "PersistentVolume", "PriorityClass",
    "PriorityLevelConfiguration", "RuntimeClass", "StorageClass", "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
];

/// One object that reaches a cluster.
pub struct Object {
    /// The template or file that it came from.
    pub source: String,
    /// Its fields. Unlike in values, whole numbers are integers.
    pub fields: Map,
}

impl Object {
    /// The objects in a stream of documents, with lists taken apart. Some may lack a kind.
    pub(crate) fn parse_all(source: &str, text: &[u8]) -> Result<Vec<Self>, Fault> {
        let (document, mut objects) = (Document::all(text)?, Vec::new());
        let object = |fields| Self { source: source.into(), fields };
        for root in document.roots(text) {
            let whole = match from_yaml_node_exact(root)? {
                Value::Map(fields) if !fields.is_empty() => object(fields),
                Value::Map(_) | Value::Nil => continue,
                _ => return Err(mismatch("each document", root, "a Kubernetes object")),
            };
            let Some(Value::List(items)) = whole.fields.get("items").filter(|_| whole.has("kind")) else {
                objects.push(whole);
                continue;
            };
            for item in items.items().iter() {
                let item = object(item.as_map().cloned().ok_or_else(|| Fault::at(root, "each item must be a map"))?);
                // The items of a list such as a ConfigMapList need not repeat their kind.
                if !item.has("kind") && !item.has("apiVersion") {
                    let (kind, mut fields) = (whole.text("kind"), item.fields.entries_mut());
                    fields.insert("kind", kind.strip_suffix(b"List").unwrap_or(&kind));
                    fields.insert("apiVersion", whole.text("apiVersion"));
                }
                objects.push(item);
            }
        }
        Ok(objects)
    }

    /// The objects that a template or kustomize wrote, which must all have a kind.
    pub(crate) fn parse_output(source: &str, text: &[u8]) -> Result<Vec<Self>> {
        let objects = Self::parse_all(source, text).map_err(|fault| Error::file(source, fault.cause))?;
        if objects.iter().all(|object| object.has("kind")) {
            return Ok(objects);
        }
        Err(Error::file(source, "the output has a document without a kind, which Fleet refuses"))
    }

    /// The objects of a plain manifest. One document without a kind makes Fleet pass over the whole file.
    pub(crate) fn parse_raw(path: &Path, name: &str, text: &[u8], warnings: &mut Vec<String>) -> Result<Vec<Self>> {
        let mut objects = Self::parse_all(name, text).map_err(|fault| fault.in_file(path, text))?;
        let with_kind = objects.iter().filter(|object| object.has("kind")).count();
        if with_kind < objects.len() {
            let why = "Fleet skips the whole file, since one of its documents has no kind";
            warnings.extend((with_kind > 0).then(|| format!("{}: {why}", path.display())));
            return Ok(Vec::new());
        }
        objects.retain(|object| object.has("apiVersion"));
        if objects.len() < with_kind {
            warnings.push(format!("{}: Fleet skips an object that has no apiVersion", path.display()));
        }
        Ok(objects)
    }

    /// Applies `namespace`, and keeps a CRD from being deleted with its release.
    pub(crate) fn finish(&self, target: &Target, warnings: &mut Vec<String>) {
        let (kind, namespace) = (self.text("kind"), target.forced_namespace());
        if kind.as_bytes() == b"CustomResourceDefinition" && !target.bundle.spec.root.delete_crd_resources {
            let annotations = section(&section(&self.fields, "metadata"), "annotations");
            annotations.entries_mut().insert("helm.sh/resource-policy", "keep");
        }
        if namespace.is_empty() {
            return;
        }
        section(&self.fields, "metadata").entries_mut().insert("namespace", namespace);
        if CLUSTER_SCOPED.iter().any(|known| known.as_bytes() == kind.as_bytes()) {
            warnings.push(format!(
                "{}: Fleet's agent refuses a {kind} in a bundle with a forced namespace; use defaultNamespace instead",
                self.source
            ));
        }
    }

    fn text(&self, field: &str) -> Str {
        self.fields.get(field).as_ref().and_then(Value::as_str).cloned().unwrap_or_default()
    }

    fn has(&self, field: &str) -> bool {
        !self.text(field).is_empty()
    }
}

/// The map under `key`, which is made if there is none.
fn section(map: &Map, key: &str) -> Map {
    map.get(key).as_ref().and_then(Value::as_map).cloned().unwrap_or_else(|| {
        let fresh = Map::default();
        map.entries_mut().insert(key, fresh.clone());
        fresh
    })
}
