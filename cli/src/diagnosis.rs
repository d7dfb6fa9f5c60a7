//! Errors with their source lines.

use std::{fmt, io};

use whelm_explain::Report;
use whelm_helm::{Chart, Error, Options, UserValues};

use crate::flags::Globals;
use crate::output;

/// The whole message for an error: Helm's first line, and then the report.
#[derive(Debug)]
struct Diagnosis(String);

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An error of the release that these make up, with the source lines behind it.
pub fn of(error: Error, chart: &Chart, values: &UserValues, options: &Options, globals: &Globals) -> anyhow::Error {
    let report = whelm_explain::diagnose(chart, values, options, &error);
    attach(error, &report, globals)
}

/// The error, with a report to print beneath it.
pub fn attach(error: Error, report: &Report, globals: &Globals) -> anyhow::Error {
    let headline = report.headline.clone().unwrap_or_else(|| error.headline());
    let report = report.render(output::wants_colour(globals, &io::stderr()));
    if report.is_empty() {
        return error.into();
    }
    let diagnosis = Diagnosis(format!("{headline}\n{report}"));
    anyhow::Error::new(error).context(diagnosis)
}

/// What to print for any error.
pub fn message(error: &anyhow::Error) -> String {
    error.downcast_ref::<Diagnosis>().map_or_else(|| format!("{error:#}"), Diagnosis::to_string)
}
