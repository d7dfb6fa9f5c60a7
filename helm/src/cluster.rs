//! Answers `lookup` from manifests, in place of a cluster.

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};
use whelm_engine::{Map, Value};
use whelm_funcs::Cluster;
use whelm_yaml::Document;

use crate::Result;
use crate::record::Fault;

/// What the JSON values can be trusted to recurse through.
const DEEPEST: usize = 128;

/// Kubernetes objects, as `kubectl get -o yaml` prints them or as people write them.
#[derive(Debug, Default)]
pub struct Objects {
    /// By API version and kind, and then by namespace and name.
    by_type: BTreeMap<(String, String), BTreeMap<(String, String), Json>>,
}

impl Objects {
    /// Adds each document of a YAML or JSON text, and the items of any list. A later object replaces an earlier one.
    /// `path` is only for messages.
    pub fn add(&mut self, path: &Path, text: &[u8]) -> Result<()> {
        let invalid = |error: whelm_yaml::Error| Fault::from(error).in_file(path, text);
        let document = Document::all(text).map_err(invalid)?;
        for root in document.roots(text) {
            let mut object = whelm_yaml::to_json(root).map_err(invalid)?;
            let item_kind = object["kind"].as_str().and_then(|kind| kind.strip_suffix("List")).map(str::to_owned);
            let added = match (item_kind, object.get_mut("items").map(Json::take)) {
                // The API leaves out of each item what the list's own type says.
                (Some(kind), Some(Json::Array(items))) => {
                    items.into_iter().try_for_each(|item| self.insert(item, [&object["apiVersion"], &json!(kind)]))
                }
                (_, None) if object.is_null() => Some(()),
                (_, items) => {
                    items.into_iter().for_each(|items| object["items"] = items);
                    self.insert(object, [&Json::Null; 2])
                }
            };
            added.ok_or_else(|| {
                Fault::at(root, "an object needs apiVersion, kind and metadata.name").in_file(path, text)
            })?;
        }
        Ok(())
    }

    fn insert(&mut self, mut object: Json, [api_version, kind]: [&Json; 2]) -> Option<()> {
        let fields = object.as_object_mut()?;
        let mut text = |key, default: &Json| {
            Some(fields.entry(key).or_insert(default.clone()).as_str().filter(|text| !text.is_empty())?.to_owned())
        };
        let type_key = (text("apiVersion", api_version)?, text("kind", kind)?);
        // A cluster stores a Secret's `stringData` as `data`.
        if let (("v1", "Secret"), Some(Json::Object(plain))) =
            ((&*type_key.0, &*type_key.1), fields.get("stringData").cloned())
        {
            fields.remove("stringData");
            let data = fields.entry("data").or_insert(json!({})).as_object_mut()?;
            data.extend(
                plain.into_iter().filter_map(|(key, text)| Some((key, BASE64_STANDARD.encode(text.as_str()?).into()))),
            );
        }
        let (namespace, name) = (&object["metadata"]["namespace"], &object["metadata"]["name"]);
        let name_key = (namespace.as_str().unwrap_or_default().to_owned(), name.as_str()?.to_owned());
        self.by_type.entry(type_key).or_default().insert(name_key, object);
        Some(())
    }
}

impl Cluster for Objects {
    fn lookup(&self, api_version: &str, kind: &str, namespace: &str, name: &str) -> whelm_engine::Result<Option<Map>> {
        let none = BTreeMap::new();
        let objects = self.by_type.get(&(api_version.into(), kind.into())).unwrap_or(&none);
        // As for a cluster-scoped kind, an object without a namespace is found in any.
        let found = if name.is_empty() {
            let is_listed = |key: &(String, String)| namespace.is_empty() || key.0.is_empty() || key.0 == namespace;
            let items: Vec<_> = objects.iter().filter(|(key, _)| is_listed(key)).map(|(_, object)| object).collect();
            let metadata = json!({"resourceVersion": ""});
            &json!({"apiVersion": api_version, "kind": format!("{kind}List"), "metadata": metadata, "items": items})
        } else {
            [namespace, ""]
                .iter()
                .find_map(|&namespace| objects.get(&(namespace.into(), name.into())))
                .unwrap_or(&Json::Null)
        };
        Ok(value(found, 0)?.as_map().cloned())
    }
}

/// Unlike values files, the Kubernetes client reads whole numbers as `int64`.
fn value(json: &Json, depth: usize) -> whelm_engine::Result<Value> {
    if depth > DEEPEST {
        return Err(whelm_engine::Error::failed(format_args!("an object is nested more than {DEEPEST} levels deep")));
    }
    Ok(match json {
        Json::Null => Value::Nil,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Value::Int64)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(|item| value(item, depth + 1)).collect::<Result<Vec<_>, _>>()?.into(),
        Json::Object(fields) => {
            let entries = fields.iter().map(|(key, field)| Ok((key.as_str(), value(field, depth + 1)?)));
            entries.collect::<whelm_engine::Result<Map>>()?.into()
        }
    })
}
