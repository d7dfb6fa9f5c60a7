//! `conformance record`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use whelm_conformance::{Answer, Case, HELM_VERSIONS, Program, Topic};

/// Write real Helm's answers into the cases that have none
#[derive(clap::Args)]
pub struct Args {
    /// One Helm of each version that is checked
    #[arg(required = true)]
    helms: Vec<PathBuf>,
    /// Also record again the cases whose topic/name holds this text
    #[arg(long, value_name = "TEXT")]
    again: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let given: Vec<_> = args.helms.iter().map(|path| Program::helm(path)).collect::<Result<_>>()?;
    let find = |version| {
        given.iter().find(|helm| helm.version == version).with_context(|| format!("name a Helm {version} too"))
    };
    let helms: Vec<_> = HELM_VERSIONS.into_iter().map(find).collect::<Result<_>>()?;
    fill_in("helm", args.again.as_deref(), |case| ask(&helms, case))
}

/// Writes what `ask` answers into the tool's cases that have no answer, and into those whose name holds `again`.
pub fn fill_in(tool: &str, again: Option<&str>, ask: impl Fn(&Case) -> Result<Vec<Answer>> + Sync) -> Result<()> {
    let mut failures = 0;
    for mut topic in Topic::all(tool)? {
        let (topic_name, mut cases) = (topic.name(), topic.cases()?);
        let is_asked_for = |name| again.is_some_and(|text| format!("{topic_name}/{name}").contains(text));
        cases.retain(|recorded| recorded.answers.is_empty() || is_asked_for(recorded.name.clone()));
        if cases.is_empty() {
            continue;
        }
        let results: Vec<_> = cases.par_iter().map(|recorded| ask(&recorded.case)).collect();
        for (recorded, result) in cases.iter().zip(results) {
            match result {
                Ok(answers) => topic.set_answers(&recorded.name, &answers),
                Err(error) => {
                    failures += 1;
                    eprintln!("{topic_name}/{}: {error:#}", recorded.name);
                }
            }
        }
        topic.save()?;
        println!("{topic_name}: {} cases", cases.len());
    }
    ensure!(failures == 0, "{failures} cases could not be recorded");
    Ok(())
}

/// Each Helm's answer. One that is new among them must come twice, or it may be chance.
fn ask(helms: &[&Program], case: &Case) -> Result<Vec<Answer>> {
    let answers: Vec<_> = helms.iter().map(|helm| helm.run(case)).collect::<Result<_>>()?;
    for (helm, answer) in helms.iter().zip(&answers) {
        let is_alone = answers.iter().filter(|other| other.is_equivalent_to(answer)).count() == 1;
        ensure!(!is_alone || helm.run(case)?.is_equivalent_to(answer), "Helm {} differs from itself", helm.version);
    }
    Ok(answers)
}
