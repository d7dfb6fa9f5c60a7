//! Holds whelm to the recorded answers.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::{Answer, Case, HELM_VERSIONS, Recorded, Topic};

/// How many faults a failure explains.
const FAULTS_SHOWN: usize = 40;

/// Checks the cases in `conformance/cases/TOOL` against what `run` makes of a case and a version of Helm.
///
/// Each way of running whelm brings its own `run`, which gives `None` for a case that does not apply to it.
/// The variable `CASES` keeps only the cases whose `topic/name` holds its text.
pub fn replay(tool: &str, run: impl Fn(&Case, &str) -> Option<Result<Answer>> + Sync) -> Result<()> {
    let wanted = std::env::var("CASES").unwrap_or_default();
    let mut cases = Vec::new();
    for topic in Topic::all(tool)? {
        cases.extend(
            topic.cases()?.into_iter().map(|recorded| (format!("{}/{}", topic.name(), recorded.name), recorded)),
        );
    }
    ensure!(!cases.is_empty(), "there are no cases for {tool}");
    cases.retain(|(name, _)| name.contains(&wanted));

    let versions = if tool == "helm" { &HELM_VERSIONS[..] } else { &HELM_VERSIONS[..1] };
    let first_fault = |recorded: &Recorded| {
        if recorded.answers.is_empty() {
            return Some("has no recorded answer: see docs/testing.md".into());
        }
        versions.iter().zip(&recorded.answers).find_map(|(version, expected)| {
            let fault = match run(&recorded.case, version)? {
                Ok(answer) => expected.fault_in(&answer)?,
                Err(crash) => format!("{crash:#}"),
            };
            Some(if versions.len() > 1 { format!("as Helm {version}\n{fault}") } else { fault })
        })
    };
    let mut faults: Vec<_> =
        cases.par_iter().filter_map(|(name, recorded)| Some(format!("{name}: {}", first_fault(recorded)?))).collect();
    let count = faults.len();
    faults.truncate(FAULTS_SHOWN);
    ensure!(count == 0, "{count} of {} cases differ\n\n{}", cases.len(), faults.join("\n\n"));
    Ok(())
}
