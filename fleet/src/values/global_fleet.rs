//! The `{{ .global.fleet.clusterLabels.env }}` dialect.

use bstr::ByteSlice;
use whelm_engine::{Context, Entries, Library, Map, MapType, MissingKey, Source, Str, Syntax, Value};

use super::LABEL_REFERENCE;
use crate::inventory::Cluster;
use crate::{Result, Target};

const ANNOTATION_REFERENCE: &str = "global.fleet.clusterAnnotations.";

static GO_BUILTINS: Library = Library::new(&[]);

/// Runs each string as a template of its own, and then adds the labels and annotations under `global.fleet`.
pub(super) fn preprocess(cx: &Context, target: &Target, values: Map, runs_templates: bool) -> Result<Map> {
    let cluster = target.cluster;
    let dot = Value::Map(globals(cluster, MapType::STRINGS));
    target.rewrite_strings(&values, &mut String::new(), 0, &mut |key, text| {
        let referenced = |name: &[u8], found: Option<(&str, &str)>, what| match found {
            Some((_, value)) => Ok(Some(Str::from(value))),
            None => Err(target.value_error(key, format_args!("the cluster has no {what} {:?}", name.as_bstr()))),
        };
        if let Some(name) = text.strip_prefix(LABEL_REFERENCE.as_bytes()) {
            referenced(name, cluster.visible_labels().find(|(key, _)| key.as_bytes() == name), "label")
        } else if let Some(name) = text.strip_prefix(ANNOTATION_REFERENCE.as_bytes()) {
            referenced(name, cluster.visible_annotations().find(|(key, _)| key.as_bytes() == name), "annotation")
        } else if runs_templates && text.contains_str("{{") {
            let (source, syntax) = (Source::new(key, text.as_bytes()), Syntax::new(&GO_BUILTINS));
            let output = whelm_engine::render(cx, &source, &syntax, MissingKey::Error, &dot);
            output.map(|text| Some(text.into())).map_err(|error| {
                let hint = if text.contains_str(".global.fleet") {
                    ""
                } else {
                    " (to leave it for Helm, write {{`{{ … }}`}})"
                };
                target.value_error(key, format_args!("{}{hint}", error.kind()))
            })
        } else {
            Ok(None)
        }
    })?;
    whelm_helm::overlay(cx, &values, &globals(cluster, MapType::ANY))?;
    Ok(values)
}

/// Templates see maps of strings. Helm sees the plain maps that JSON makes of them.
fn globals(cluster: &Cluster, map_type: &'static MapType) -> Map {
    let labels = Map::typed(map_type, Entries::from_iter(cluster.visible_labels()));
    let annotations = Map::typed(map_type, Entries::from_iter(cluster.visible_annotations()));
    let fleet = Map::from_iter([("clusterLabels", labels), ("clusterAnnotations", annotations)]);
    Map::from_iter([("global", Map::from_iter([("fleet", fleet)]))])
}
