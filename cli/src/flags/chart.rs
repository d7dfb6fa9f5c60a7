//! The arguments of every command that renders one release of one chart.

use std::mem::ManuallyDrop;

use anyhow::{Result, bail};
use whelm_explain::{Resolved, Traced};
use whelm_helm::{Chart, Error, HeadStart, LoadOptions, Options, Release, UserValues};

use super::{Field, Globals, LimitFlags, POSITIONAL, ReleaseFlags, RepositoryFlags, Usual, ValueFlags};
use crate::{diagnosis, output};

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(about = None, long_about = None)]
pub struct ChartArgs {
    /// The release's name, which may be left out, and the chart: a folder, an archive, REPOSITORY/NAME or an address
    #[arg(value_name = "[NAME] CHART", required = true)]
    words: Vec<String>,
    /// A template that gives the release's name
    #[arg(long, value_name = "TEMPLATE")]
    name_template: Option<String>,
    /// Use the name release-name, as when NAME is left out
    #[arg(short, long)]
    generate_name: bool,
    /// Do not check values against values.schema.json
    #[arg(long)]
    skip_schema_validation: bool,
    /// Fetch the dependencies first if any is missing
    #[arg(long)]
    dependency_update: bool,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    release: ReleaseFlags,
    #[command(flatten)]
    repository: RepositoryFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

/// All that a release is made of.
pub struct ChartSettings {
    pub chart: Chart,
    pub values: UserValues,
    pub options: Options,
}

impl Usual for ChartArgs {
    fn field(&mut self, flag: &str) -> Option<Field<'_>> {
        Some(match flag {
            POSITIONAL => Field::Many(&mut self.words),
            "--name-template" => Field::One(&mut self.name_template),
            "--generate-name" => Field::Switch(&mut self.generate_name),
            "--skip-schema-validation" => Field::Switch(&mut self.skip_schema_validation),
            _ => return self.values.field(flag).or_else(|| self.release.field(flag)),
        })
    }
}

impl ChartArgs {
    /// Checks the flags, and loads the chart and the values files.
    pub fn load(self, globals: &Globals) -> Result<ChartSettings> {
        let head_start =
            if self.skip_schema_validation { HeadStart::Templates } else { HeadStart::TemplatesAndSchemas };
        let load_options = LoadOptions { head_start, ..self.limits.load_options(globals)? };
        let mut options = self.release.options(globals, self.limits.limits())?;
        options.skip_schema_validation = self.skip_schema_validation;
        let chart = match (&self.words[..], self.name_template.as_deref().filter(|template| !template.is_empty())) {
            ([chart], None) => chart,
            ([chart], Some(template)) => {
                options.name = whelm_helm::render_name(template, &options, load_options.helm)?;
                chart
            }
            ([_, _], _) if self.generate_name => bail!("cannot set --generate-name and also specify a name"),
            ([_, _], Some(_)) => bail!("cannot set --name-template and also specify a name"),
            ([name, chart], None) => {
                options.name.clone_from(name);
                chart
            }
            (words, _) => bail!("expected a name and a chart, but got {} arguments: {}", words.len(), words.join(", ")),
        };
        let chart = self.repository.find_chart(chart, self.dependency_update, globals, &load_options)?;
        output::warn(chart.warnings());
        Ok(ChartSettings { chart, values: self.values.read(load_options.helm)?, options })
    }
}

impl ChartSettings {
    /// An error of this release, with the source lines behind it.
    pub fn diagnosed(&self, error: Error, globals: &Globals) -> anyhow::Error {
        diagnosis::of(error, &self.chart, &self.values, &self.options, globals)
    }

    /// Renders with the tracer on, and asks a question of the result. That is never freed: the process is about to end.
    pub fn traced<T>(&self, globals: &Globals, ask: impl FnOnce(&Traced) -> whelm_helm::Result<T>) -> Result<T> {
        let resolved = Resolved::new(&self.chart, &self.values, &self.options)?;
        output::warn(resolved.release().warnings());
        resolved
            .render()
            .and_then(|traced| ask(&ManuallyDrop::new(traced)))
            .map_err(|error| self.diagnosed(error, globals))
    }

    /// Resolves the dependencies and the values, and reports any warnings.
    pub fn release(&self) -> Result<Release<'_>> {
        let values = self.values.build(self.chart.helm(), self.options.limits)?;
        let release = Release::new(&self.chart, &self.options, values)?;
        output::warn(release.warnings());
        Ok(release)
    }
}
