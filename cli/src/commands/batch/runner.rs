//! Runs the releases of `batch` and the clusters of `fleet`, and reports on them.

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use whelm_helm::batch::{Shard, in_order};

use crate::flags::limit_advice;
use crate::{diagnosis, output};

/// How many of the jobs that share a warning are named.
const NAMES_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct RunnerFlags {
    /// How many to render at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Do only the Ith of N consecutive parts of the list, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

/// One item of a list.
pub trait Job: Sync {
    /// What messages call such an item.
    const NOUN: &str;

    /// What messages call this one.
    fn name(&self) -> String;

    /// Whether the two render the same chart.
    fn is_like(&self, _other: &Self) -> bool {
        true
    }
}

impl RunnerFlags {
    /// The jobs that fall to this machine.
    pub fn share<'j, J>(&self, jobs: &'j [J]) -> &'j [J] {
        self.shard.map_or(jobs, |shard| shard.of(jobs))
    }

    /// Does `work` for each job, and gives what it made to `print` in the jobs' order. One that fails is reported at
    /// once, and stops no other. The warnings come at the end, each once.
    pub fn run<'j, J: Job>(
        &self,
        jobs: &'j [J],
        work: impl Fn(&'j J, &mut Vec<String>) -> Result<Vec<u8>> + Sync,
        mut print: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<Tally> {
        let (progress, mut warnings) = (progress_bar(jobs.len(), J::NOUN), Warnings::default());
        let mut tally = Tally { noun: J::NOUN, total: jobs.len(), failed: 0 };
        let work = |job: &'j J| {
            let mut warnings = Vec::new();
            (work(job, &mut warnings), warnings)
        };
        let outcome = in_order(jobs, self.jobs, J::is_like, work, |job, (outcome, warned)| {
            progress.inc(1);
            warnings.add(job, warned);
            match outcome {
                Ok(text) if io::stdout().is_terminal() => progress.suspend(|| print(&text)),
                Ok(text) => print(&text),
                Err(error) => {
                    let advice = limit_advice(&error).map(|advice| format!("\n{advice}")).unwrap_or_default();
                    progress.suspend(|| {
                        output::report(format_args!(
                            "Error: {} {}: {}{advice}",
                            J::NOUN,
                            job.name(),
                            diagnosis::message(&error)
                        ))
                    });
                    tally.failed += 1;
                    Ok(())
                }
            }
        });
        drop(progress);
        output::warn(warnings.into_lines(J::NOUN));
        // A reader that leaves early does not make up for a failure that was seen.
        outcome.or_else(|error| tally.exit_code().and(Err(error)).map(|_: ExitCode| ()))?;
        Ok(tally)
    }
}

/// How a run went.
pub struct Tally {
    noun: &'static str,
    total: usize,
    failed: usize,
}

impl Tally {
    /// Fails if any job did.
    pub fn exit_code(&self) -> Result<ExitCode> {
        let Self { noun, total, failed } = self;
        ensure!(*failed == 0, "{failed} of {total} {noun}{} failed", if *total == 1 { "" } else { "s" });
        Ok(ExitCode::SUCCESS)
    }
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(length: usize, noun: &str) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {noun}s, {{eta}} left"));
    let bar = ProgressBar::new(length as u64).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// The jobs behind each warning. One mistake in a bundle would otherwise be reported for a thousand clusters.
#[derive(Default)]
struct Warnings(HashMap<String, Warned>);

struct Warned {
    rank: usize,
    names: Vec<String>,
    unnamed: usize,
}

impl Warnings {
    fn add(&mut self, job: &impl Job, mut texts: Vec<String>) {
        texts.sort_unstable();
        texts.dedup();
        for text in texts {
            let rank = self.0.len();
            let warned = self.0.entry(text).or_insert(Warned { rank, names: Vec::new(), unnamed: 0 });
            if warned.names.len() < NAMES_SHOWN { warned.names.push(job.name()) } else { warned.unnamed += 1 }
        }
    }

    fn into_lines(self, noun: &str) -> impl Iterator<Item = String> {
        let mut all = Vec::from_iter(self.0);
        all.sort_unstable_by_key(|(_, warned)| warned.rank);
        all.into_iter().map(move |(text, Warned { names, unnamed, .. })| match (names.len(), names.join(", ")) {
            (1, name) => format!("{noun} {name}: {text}"),
            (_, names) if unnamed == 0 => format!("{noun}s {names}: {text}"),
            (_, names) => format!("{noun}s {names} and {unnamed} more: {text}"),
        })
    }
}
