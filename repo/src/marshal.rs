//! Writes Helm's structs as Go does. A lock file's digest depends on every byte.

use serde::Serialize;
use serde_json::{Value, json};
use whelm_engine::{Context, Limits};
use whelm_funcs::formats::{encode_yaml, parse_json};
use whelm_helm::{Dependency, Metadata};

use crate::error::{Result, invalid};

/// JSON as Go's `json.Marshal` writes it, which escapes what HTML and JavaScript treat specially.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string(value).map_err(|error| invalid!("cannot write JSON: {error}"))?;
    let escape = |text: String, c: char| text.replace(c, &format!("\\u{:04x}", u32::from(c)));
    Ok(['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(text, escape))
}

/// YAML as `sigs.k8s.io/yaml` writes it.
pub fn to_yaml(value: &impl Serialize) -> Result<Vec<u8>> {
    let value = parse_json(to_json(value)?.as_bytes()).map_err(|error| invalid!("cannot write YAML: {error}"))?;
    encode_yaml(&Context::new(Limits::DEFAULT), &value).map_err(|error| invalid!("cannot write YAML: {error}"))
}

/// `Chart.yaml` as `helm show chart` prints it.
pub fn chart_yaml(metadata: &Metadata) -> Result<Vec<u8>> {
    let maintainers = metadata.maintainers.iter().flatten();
    let maintainers =
        maintainers.map(|one| without_empty(json!({ "name": one.name, "email": one.email, "url": one.url })));
    to_yaml(&without_empty(json!({
        "name": metadata.name,
        "home": metadata.home,
        "sources": metadata.sources,
        "version": metadata.version,
        "description": metadata.description,
        "keywords": metadata.keywords,
        "maintainers": maintainers.collect::<Vec<_>>(),
        "icon": metadata.icon,
        "apiVersion": metadata.api_version,
        "condition": metadata.condition,
        "tags": metadata.tags,
        "appVersion": metadata.app_version,
        "deprecated": metadata.deprecated,
        "annotations": metadata.annotations,
        "kubeVersion": metadata.kube_version,
        "dependencies": metadata.dependencies.as_deref().map(records),
        "type": metadata.chart_type,
    })))
}

/// Go's `omitempty`, on every field of a struct.
fn without_empty(mut record: Value) -> Value {
    let empty = [Value::Null, json!(false), json!(""), json!([]), json!({})];
    if let Some(fields) = record.as_object_mut() {
        fields.retain(|_, value| !empty.contains(value));
    }
    record
}

/// A dependency with its fields in Go's order.
#[derive(Serialize)]
pub(crate) struct DependencyRecord<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    version: &'a str,
    repository: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    condition: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tags: &'a [String],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    enabled: bool,
    #[serde(rename = "import-values", skip_serializing_if = "Vec::is_empty")]
    import_values: Vec<Value>,
    #[serde(skip_serializing_if = "str::is_empty")]
    alias: &'a str,
}

pub(crate) fn records(dependencies: &[Dependency]) -> Vec<DependencyRecord<'_>> {
    let records = dependencies.iter().map(|dependency| {
        let Dependency { name, version, repository, condition, tags, enabled, import_values, alias } = dependency;
        let mut import_values = import_values.clone().unwrap_or_default();
        import_values.iter_mut().for_each(Value::sort_all_objects);
        let tags = tags.as_deref().unwrap_or_default();
        DependencyRecord { name, version, repository, condition, tags, enabled: *enabled, import_values, alias }
    });
    records.collect()
}
