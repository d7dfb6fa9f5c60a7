//! Compares whelm with Helm on a round of trials, in as few runs of Helm as possible.
//!
//! One failing template ends a run of `helm template`. So the trials that whelm renders share one such run, and those
//! that it refuses share a run of `helm lint`, which goes on to the next chart. Any in doubt then run alone.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};

use anyhow::Result;
use bstr::ByteSlice;
use whelm_conformance::{Answer, Case, Entry, Program};
use whelm_engine::ErrorKind;
use whelm_helm::{Chart, Error, Limits, LoadOptions, Options, Selection, UserValues};

use super::trial::{Kind, Trial};

/// A trial that needs more than this could hang Helm or crash it.
const MODEST: Limits = Limits { nesting: 200, steps: 100_000, memory: 2 << 20 };
/// Of the refusals that `helm lint` cannot confirm, this many of each round run alone.
const REFUSALS_ALONE: usize = 10;
const RERUNS: usize = 12;

#[derive(Default)]
pub struct Tally {
    pub rendered: usize,
    pub refused: usize,
    /// Runaway, not the same from one run of Helm to the next, or a refusal outside the sample.
    pub set_aside: usize,
    pub faults: Vec<String>,
}

pub struct Referee<'a> {
    pub helm: &'a Program,
    pub whelm: Program,
    pub tally: Tally,
}

enum Outlook {
    Renders,
    Refused,
    Runaway,
    Crashes,
}

impl Referee<'_> {
    pub fn judge(&mut self, kind: Kind, trials: &[Trial]) -> Result<()> {
        if kind == Kind::Chart {
            return trials.iter().try_for_each(|trial| self.alone(trial));
        }
        let (mut rendered, mut refused) = (Vec::new(), Vec::new());
        for trial in trials {
            match self.outlook(trial)? {
                Outlook::Renders => rendered.push(trial),
                Outlook::Refused => refused.push(trial),
                Outlook::Runaway => self.tally.set_aside += 1,
                Outlook::Crashes => self.alone(trial)?,
            }
        }
        self.together(&rendered)?;
        self.refusals(&refused)
    }

    /// Asks the library where it can, which spares a process for each trial.
    fn outlook(&self, trial: &Trial) -> Result<Outlook> {
        let case = trial.alone();
        if trial.has_flags() {
            let answer = self.whelm.run(&case);
            return Ok(
                answer.map_or(Outlook::Crashes, |answer| answer.error.map_or(Outlook::Renders, |_| Outlook::Refused))
            );
        }
        let load = LoadOptions { helm: self.helm.version.parse()?, ..LoadOptions::default() };
        let files = case.files.into_iter().filter_map(|(path, entry)| match entry {
            Entry::File(contents) => Some((path.strip_prefix("chart/")?.to_owned(), contents)),
            Entry::Link(_) => None,
        });
        let options = Options { limits: MODEST, ..Options::default() };
        let render = || {
            Chart::from_files("chart", files, &load)?.template(&UserValues::default(), &options, &Selection::default())
        };
        Ok(match panic::catch_unwind(AssertUnwindSafe(render)) {
            Ok(Ok(_)) => Outlook::Renders,
            Ok(Err(Error::Template(error))) if matches!(error.kind(), ErrorKind::Limit(_)) => Outlook::Runaway,
            Ok(Err(_)) => Outlook::Refused,
            Err(_) => Outlook::Crashes,
        })
    }

    fn together(&mut self, trials: &[&Trial]) -> Result<()> {
        if trials.len() <= 1 {
            return trials.iter().try_for_each(|trial| self.alone(trial));
        }
        let case = Trial::together(trials);
        let clues = match (self.helm.run(&case), self.whelm.run(&case)) {
            (Ok(theirs), Ok(ours)) if theirs == ours && ours.error.is_none() => {
                self.tally.rendered += trials.len();
                return Ok(());
            }
            (Ok(theirs), Ok(ours)) => clues(&theirs, &ours),
            _ => String::new(),
        };
        let (suspects, others): (Vec<&Trial>, Vec<_>) = trials.iter().partition(|trial| clues.contains(&trial.id));
        if suspects.is_empty() {
            let (left, right) = trials.split_at(trials.len() / 2);
            return self.together(left).and_then(|()| self.together(right));
        }
        suspects.iter().try_for_each(|trial| self.alone(trial))?;
        self.together(&others)
    }

    fn refusals(&mut self, trials: &[&Trial]) -> Result<()> {
        let mut lint = Case { args: vec!["lint".into()], ..Case::default() };
        for trial in trials.iter().filter(|trial| !trial.has_flags()) {
            lint.args.push(format!("{}/chart", trial.id));
            // Helm 4 renders nothing for a chart that lacks this folder.
            lint.add_file(format!("{}/chart/templates/_none.tpl", trial.id), "");
            lint.files
                .extend(trial.alone().files.into_iter().map(|(path, entry)| (format!("{}/{path}", trial.id), entry)));
        }
        let report = if lint.files.is_empty() { Answer::default() } else { self.helm.run(&lint).unwrap_or_default() };
        let failures =
            report.output.split_str("==> Linting ").filter(|section| section.contains_str("\n[ERROR] templates/: "));
        let confirmed: BTreeSet<_> = failures.filter_map(|section| section.split_str("/").next()).collect();

        let doubtful: Vec<_> = trials.iter().filter(|trial| !confirmed.contains(trial.id.as_bytes())).collect();
        self.tally.refused += trials.len() - doubtful.len();
        self.tally.set_aside += doubtful.len().saturating_sub(REFUSALS_ALONE);
        doubtful.iter().take(REFUSALS_ALONE).try_for_each(|trial| self.alone(trial))
    }

    fn alone(&mut self, trial: &Trial) -> Result<()> {
        let case = trial.alone();
        // Where Helm crashes, whelm should refuse.
        let ask_helm = || {
            self.helm.run(&case).unwrap_or_else(|crash| Answer { error: Some(crash.to_string()), ..Answer::default() })
        };
        let theirs = ask_helm();
        let fault =
            self.whelm.run(&case).map_or_else(|crash| Some(format!("{crash:#}")), |ours| theirs.fault_in(&ours));
        match fault {
            None if theirs.error.is_some() => self.tally.refused += 1,
            None => self.tally.rendered += 1,
            Some(_) if (0..RERUNS).any(|_| !ask_helm().is_equivalent_to(&theirs)) => self.tally.set_aside += 1,
            Some(fault) => self.tally.faults.push(format!("{trial}# {}", fault.replace('\n', "\n# "))),
        }
        Ok(())
    }
}

/// Text that names the trials at fault: an error, or the paths of the documents that differ.
fn clues(theirs: &Answer, ours: &Answer) -> String {
    if let Some(error) = theirs.error.as_ref().or(ours.error.as_ref()) {
        return error.clone();
    }
    let [theirs, ours] =
        [theirs, ours].map(|answer| answer.output.split_str("---\n# Source: ").collect::<BTreeSet<_>>());
    theirs
        .symmetric_difference(&ours)
        .filter_map(|document| document.lines().next())
        .map(<[u8]>::to_str_lossy)
        .collect()
}
