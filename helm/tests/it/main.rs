//! What the library promises beyond matching Helm, which the conformance cases cover.

mod archives;
mod folders;
mod messages;
mod stages;

use whelm_helm::{Chart, LoadOptions, Options, Result, Selection, UserValues};

const CHART_YAML: (&str, &str) = ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n");

/// A chart called `app`, unless `files` say otherwise.
fn chart(files: &[(&str, &str)]) -> Result<Chart> {
    Chart::from_files("app", [CHART_YAML].iter().chain(files).copied(), &LoadOptions::default())
}

fn template(chart: &Chart, set: &str) -> Result<String> {
    let values = UserValues { set: vec![set.into()], ..UserValues::default() };
    let output = chart.template(&values, &Options::default(), &Selection::default())?;
    Ok(String::from_utf8(output.text).unwrap())
}
