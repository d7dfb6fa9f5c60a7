//! Errors with their source lines.

use std::{fmt, io};

use whelm_explain::Report;
use whelm_helm::Error;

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
