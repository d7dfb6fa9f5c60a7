//! The options that `fleet.yaml` gives at its top and in each customization.

use std::collections::BTreeMap;

use whelm_helm::record::{self, Entry, Fault, Result, folded};
use whelm_yaml::Node;

use crate::fields::Strings::Strict;
use crate::fields::{Notes, Place, items};
use crate::values::Layer;

const KEYS: &[&str] = &["namespace", "defaultNamespace", "helm", "kustomize", "doNotDeploy"];
const HELM_KEYS: &[&str] =
    &["chart", "repo", "version", "releaseName", "values", "valuesFiles", "templateValues", "disablePreProcess"];

/// One set of options. Empty strings are unset.
#[derive(Default)]
pub(crate) struct Options {
    pub namespace: String,
    pub default_namespace: String,
    pub kustomize_dir: String,
    pub overlays: Vec<String>,
    pub do_not_deploy: bool,
    pub delete_crd_resources: bool,
    pub helm: HelmOptions,
}

#[derive(Default)]
pub(crate) struct HelmOptions {
    pub chart: String,
    pub repo: String,
    pub version: String,
    pub release_name: String,
    /// The inline values, followed by those of `values_files` once they are read.
    pub values: Vec<Layer>,
    /// Each path, with the line that names it.
    pub values_files: Vec<(String, Place)>,
    pub template_values: BTreeMap<String, ValueTemplate>,
    pub has_values_from: bool,
    pub disable_pre_process: bool,
    pub disable_dependency_update: bool,
    pub skip_schema_validation: bool,
}

/// One entry of `helm.templateValues`.
pub(crate) struct ValueTemplate {
    pub place: Place,
    pub text: String,
}

impl Options {
    pub(crate) fn read(entries: &[Entry], notes: &mut Notes) -> Result<Self> {
        let mut options = Self::default();
        for entry @ (name, value) in entries {
            match &*folded(entry) {
                "namespace" => options.namespace = Strict.text(name, *value)?,
                "defaultnamespace" => options.default_namespace = Strict.text(name, *value)?,
                "donotdeploy" => record::switch(entry, &mut options.do_not_deploy)?,
                "deletecrdresources" => record::switch(entry, &mut options.delete_crd_resources)?,
                "helm" => options.helm = HelmOptions::read(*value, notes)?,
                "kustomize" => {
                    options.kustomize_dir = only_field(entry, "dir", notes, |node| Strict.text("dir", node))?
                }
                "yaml" => {
                    options.overlays = only_field(entry, "overlays", notes, |node| Strict.list("overlays", node))?
                }
                _ if HELM_KEYS.contains(&&**name) => {
                    notes.warn(*value, format_args!("Fleet ignores {name} here; it belongs under helm"))
                }
                _ => notes.unread_key(entry, KEYS),
            }
        }
        Ok(options)
    }
}

impl HelmOptions {
    fn read(node: Node, notes: &mut Notes) -> Result<Self> {
        let mut helm = Self::default();
        for entry @ (name, value) in &record::entries("helm", node)? {
            match &*folded(entry) {
                "chart" => helm.chart = Strict.text(name, *value)?,
                "repo" => helm.repo = Strict.text(name, *value)?,
                "version" => helm.version = Strict.text(name, *value)?,
                "releasename" => helm.release_name = release_name(*value)?,
                "values" => helm.values = vec![Layer::read("helm.values", *value, notes)?],
                "valuesfiles" => {
                    let read = |item: Node| Ok((Strict.text("each item of valuesFiles", item)?, notes.place(item)));
                    helm.values_files = items(name, *value)?.into_iter().map(read).collect::<Result<_>>()?;
                }
                "templatevalues" => {
                    for (key, node) in record::entries(name, *value)? {
                        let text = Strict.text(&format!("templateValues.{key}"), node)?;
                        helm.template_values.insert(key.into(), ValueTemplate { place: notes.place(node), text });
                    }
                }
                "valuesfrom" => helm.has_values_from = !items(name, *value)?.is_empty(),
                "disablepreprocess" => record::switch(entry, &mut helm.disable_pre_process)?,
                "disabledependencyupdate" => record::switch(entry, &mut helm.disable_dependency_update)?,
                "skipschemavalidation" => record::switch(entry, &mut helm.skip_schema_validation)?,
                _ => notes.unread_key(entry, HELM_KEYS),
            }
        }
        Ok(helm)
    }
}

/// Reads the one field that matters of a section such as `kustomize`.
fn only_field<T: Default>(
    (section, node): &Entry,
    field: &str,
    notes: &mut Notes,
    read: impl Fn(Node) -> Result<T>,
) -> Result<T> {
    let mut found = T::default();
    for entry in record::entries(section, *node)? {
        if folded(&entry) == field { found = read(entry.1)? } else { notes.unread_key(&entry, &[field]) }
    }
    Ok(found)
}

/// The Bundle's schema refuses a bad name, whether or not any cluster would get it.
fn release_name(node: Node) -> Result<String> {
    let name = Strict.text("releaseName", node)?;
    match whelm_helm::check_release_name(&name) {
        Err(error) if name.contains("${") => Err(Fault::at(node, format!("releaseName is not templated: {error}"))),
        Err(error) if !name.is_empty() => Err(Fault::at(node, error.to_string())),
        _ => Ok(name),
    }
}
