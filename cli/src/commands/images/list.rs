//! `whelm images list`

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use whelm_helm::UserValues;
use whelm_images::{Image, find};

use super::{in_file, shown};
use crate::flags::{ChartSettings, Globals, LimitFlags, ReleaseFlags, RepositoryFlags, ValueFlags, read_input};
use crate::listing::{self, Format};
use crate::output;

/// List the images in YAML files, or those that a chart's render uses
#[derive(clap::Args)]
pub struct Args {
    /// A file of objects or values, a chart, or - for standard input
    #[arg(value_name = "FILE|CHART|-", required = true)]
    inputs: Vec<String>,
    /// How to print the list
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    release: ReleaseFlags,
    #[command(flatten)]
    repository: RepositoryFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Serialize)]
struct Row {
    file: String,
    doc: usize,
    path: String,
    image: String,
}

impl Row {
    fn new(file: &str, image: Image) -> Self {
        Self { file: file.into(), doc: image.doc, path: image.path, image: image.reference.to_string() }
    }
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let load_options = args.limits.load_options(globals)?;
    let mut values = args.values.read(load_options.helm)?;
    let has_chart = args.inputs.iter().any(|input| is_chart(input));
    ensure!(has_chart || is_empty(&values), "--values and --set apply to charts, and none of the inputs is one");

    let mut rows = Vec::new();
    for input in &args.inputs {
        if is_chart(input) {
            let chart = args.repository.find_chart(input, false, globals, &load_options)?;
            output::warn(chart.warnings());
            let settings =
                ChartSettings { chart, values, options: args.release.options(globals, args.limits.limits())? };
            list_chart(&settings, globals, &mut rows)?;
            values = settings.values;
        } else {
            list_file(input, &mut rows)?;
        }
    }
    args.output.print(&rows, || table(&rows)).map(|()| ExitCode::SUCCESS)
}

fn table(rows: &[Row]) -> String {
    let docs: Vec<_> = rows.iter().map(|row| row.doc.to_string()).collect();
    let cells = rows.iter().zip(&docs).map(|(row, doc)| [&*row.file, doc, &row.path, &row.image]);
    listing::table(&[["FILE", "DOC", "PATH", "IMAGE"]].into_iter().chain(cells).collect::<Vec<_>>(), 0)
}

/// A folder, an archive, or what is neither on disk nor named like YAML, and so may be in a repository.
fn is_chart(input: &str) -> bool {
    let ends_in = |suffixes: &[&str]| suffixes.iter().any(|suffix| input.ends_with(suffix));
    match Path::new(input).metadata() {
        _ if input == "-" => false,
        Ok(found) => found.is_dir() || ends_in(&[".tgz", ".tar.gz"]),
        Err(_) => !ends_in(&[".yaml", ".yml", ".json"]),
    }
}

fn is_empty(values: &UserValues) -> bool {
    let UserValues { files, set_json, set, set_string, set_file, set_literal } = values;
    files.is_empty() && set_file.is_empty() && [set_json, set, set_string, set_literal].into_iter().all(Vec::is_empty)
}

fn list_file(file: &str, rows: &mut Vec<Row>) -> Result<()> {
    let source = read_input(file)?;
    for image in find(&source).map_err(|error| in_file(file, &source, error))? {
        if let (Some(printed), Some(tag)) = (&image.retyped_tag, &image.reference.tag) {
            let (place, path) = (format!("{}:{}", shown(file), image.line), &image.path);
            output::warn([format!(
                "{place}: the tag {tag} of {path} is not a string, and Helm prints it as {printed}; quote it"
            )]);
        }
        rows.push(Row::new(file, image));
    }
    Ok(())
}

/// Lists each template's documents in the order in which it wrote them, hooks included.
fn list_chart(settings: &ChartSettings, globals: &Globals, rows: &mut Vec<Row>) -> Result<()> {
    let mut release = settings.release()?;
    let rendered = release.render().map_err(|error| settings.diagnosed(error, globals))?;
    let manifests = rendered.manifests().map_err(|error| settings.diagnosed(error, globals))?;
    output::warn(&manifests.warnings);
    let mut all: Vec<_> = manifests.resources.iter().chain(&manifests.hooks).collect();
    all.sort_by_key(|manifest| (&manifest.file.name, manifest.range.start));
    for of_template in all.chunk_by(|a, b| a.file.name == b.file.name) {
        for (doc, manifest) in of_template.iter().enumerate() {
            let name = &manifest.file.name;
            let images = find(manifest.text()).with_context(|| format!("document {doc} of {name}"))?;
            rows.extend(images.into_iter().map(|image| Row::new(name, Image { doc, ..image })));
        }
    }
    Ok(())
}
