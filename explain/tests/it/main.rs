mod check;
mod corpus;
mod errors;
mod origins;
mod planted;

use whelm_explain::{Report, Resolved, Traced, diagnose};
use whelm_helm::{Chart, HelmVersion, LoadOptions, Options, Selection, UserValues, ValuesFile};

/// A small release: the chart `c`, and the user's `prod.yaml` and `--set`.
struct Fixture {
    chart: Chart,
    values: UserValues,
    options: Options,
}

impl Fixture {
    fn new(files: &[(&str, &str)], prod: &str, set: &[&str]) -> Self {
        let has_metadata = files.iter().any(|(name, _)| *name == "Chart.yaml");
        let metadata = (!has_metadata).then_some(("Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n"));
        let chart = Chart::from_files("c", files.iter().copied().chain(metadata), &LoadOptions::default()).unwrap();
        let files = vec![ValuesFile::parse("prod.yaml", prod, HelmVersion::DEFAULT).unwrap()];
        let values = UserValues { files, set: set.iter().map(|&one| one.into()).collect(), ..UserValues::default() };
        Self { chart, values, options: Options::default() }
    }

    fn resolved(&self) -> Resolved<'_> {
        Resolved::new(&self.chart, &self.values, &self.options).unwrap()
    }

    fn traced(&self) -> Traced<'_> {
        self.resolved().render().unwrap()
    }

    /// The report, if the release fails.
    fn failure(&self) -> Option<Report> {
        let error = self.chart.template(&self.values, &self.options, &Selection::default()).err()?;
        Some(diagnose(&self.chart, &self.values, &self.options, &error))
    }
}
