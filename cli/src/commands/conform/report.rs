//! The results, for people and for scripts.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use whelm_conformance::{Comparison, Verdict};

use crate::output::{self, Format};

/// A crash of Helm prints thousands.
const DETAIL_LINES: usize = 40;

/// One chart with one of its values files, or with none.
pub struct Row {
    pub chart: String,
    pub values: Option<PathBuf>,
    pub comparison: Comparison,
}

impl Row {
    pub fn agrees(&self) -> bool {
        !matches!(self.comparison.verdict, Verdict::Different(_))
    }

    /// The verdict's name, its detail, and how many lines were set aside.
    fn parts(&self) -> (&'static str, Option<&str>, usize) {
        match &self.comparison.verdict {
            Verdict::Identical { lines_set_aside } => ("identical", None, *lines_set_aside),
            Verdict::BothRefuse(message) => ("both-refuse", message.lines().find(|line| line.starts_with("Error")), 0),
            Verdict::Different(diff) => ("different", Some(diff), 0),
        }
    }

    fn to_json(&self) -> serde_json::Value {
        let (result, detail, lines_set_aside) = self.parts();
        json!({
            "chart": self.chart,
            "values": self.values.as_ref().map(|file| file.to_string_lossy()),
            "result": result,
            "detail": detail,
            "lines_set_aside": lines_set_aside,
            "helm_ms": milliseconds(self.comparison.helm_time),
            "whelm_ms": milliseconds(self.comparison.whelm_time),
        })
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (result, detail, lines_set_aside) = self.parts();
        let [helm, whelm] = [self.comparison.helm_time, self.comparison.whelm_time].map(milliseconds);
        write!(f, "{result:11}  helm {helm:6.1} ms  whelm {whelm:5.1} ms  {}", self.chart)?;
        if let Some(name) = self.values.as_ref().and_then(|file| file.file_name()) {
            write!(f, " with ci/{}", name.display())?;
        }
        if lines_set_aside > 0 {
            write!(f, " (lines that vary in Helm: {lines_set_aside})")?;
        }
        writeln!(f)?;
        detail.unwrap_or_default().lines().take(DETAIL_LINES).try_for_each(|line| writeln!(f, "    {line}"))
    }
}

/// Prints what follows the last case: the totals, or the whole of the JSON.
pub fn finish(format: Format, helm_version: &str, rows: &[Row]) -> Result<()> {
    let count = |result| rows.iter().filter(|row| row.parts().0 == result).count();
    let (identical, refused, different) = (count("identical"), count("both-refuse"), count("different"));
    match format {
        Format::Text => {
            let legend = if different > 0 { " (- is Helm, + is whelm)" } else { "" };
            output::print(format!(
                "Helm {helm_version}: {identical} identical, {refused} refused by both, {different} different{legend}\n"
            ))
        }
        Format::Json => {
            let cases: Vec<_> = rows.iter().map(Row::to_json).collect();
            output::print_json(&json!({ "helm_version": helm_version, "agree": different == 0, "cases": cases }))
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
