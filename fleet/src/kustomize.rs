//! Runs `kustomize` from `PATH`.

use std::process::{Command, Stdio};
use std::{fs, io};

use whelm_engine::{Context, List, Map, Value};
use whelm_funcs::formats::{encode_yaml, from_yaml_node};
use whelm_helm::record::mismatch;

use crate::fields::File;
use crate::files::Files;
use crate::{Error, Result};

pub(crate) const KUSTOMIZATION: &str = "kustomization.yaml";

/// The name under which kustomize finds the chart's output.
const CHART_OUTPUT: &str = "fleet-manifests.yaml";

/// Builds the kustomization in the bundle's folder `dir`, with `chart_output` as its first resource.
///
/// It runs on a copy, so it sees only the files that Fleet would, and the user's stay as they are.
pub(crate) fn build(files: &Files, dir: &str, chart_output: &[u8]) -> Result<File> {
    let (scratch, path) =
        (files.scratch_copy()?, files.folder.join(whelm_helm::clean_path(&format!("{dir}/{KUSTOMIZATION}"))));
    let (folder, refuse) = (scratch.path().join(dir), |cause: String| Error::file(path.display(), cause));
    let write =
        |name, text: &[u8]| fs::write(folder.join(name), text).map_err(|cause| Error::file(folder.display(), cause));
    write(CHART_OUTPUT, chart_output)?;
    if !chart_output.is_empty() {
        write(KUSTOMIZATION, &with_chart_output(&File::read(path.clone())?)?)?;
    }
    let output = Command::new("kustomize").arg("build").arg(&folder).stdin(Stdio::null()).output();
    let output = output.map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => refuse("this needs the program kustomize, and none is on PATH".into()),
        _ => refuse(format!("cannot run kustomize: {cause}")),
    })?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let said = said.replace(&*scratch.path().to_string_lossy(), &files.folder.to_string_lossy());
        return Err(refuse(format!("kustomize failed: {}", said.trim().trim_start_matches("Error: "))));
    }
    Ok(File { path, text: output.stdout })
}

fn with_chart_output(kustomization: &File) -> Result<Vec<u8>> {
    let fields = kustomization.first_document(|root| match from_yaml_node(root)? {
        Value::Map(fields) => Ok(fields),
        Value::Nil => Ok(Map::default()),
        _ => Err(mismatch("a kustomization", root, "a map")),
    })?;
    let mut resources = match fields.get("resources") {
        Some(Value::List(list)) => list.items().to_vec(),
        other => other.into_iter().filter(|value| !value.is_nil()).collect(),
    };
    if !resources.iter().filter_map(Value::as_str).any(|name| name.as_bytes() == CHART_OUTPUT.as_bytes()) {
        resources.insert(0, CHART_OUTPUT.into());
    }
    fields.entries_mut().insert("resources", List::new(resources));
    Ok(encode_yaml(&Context::default(), &fields.into())?)
}
