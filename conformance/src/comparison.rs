//! Runs Helm and whelm side by side in the user's own environment, for `whelm conform`.

use std::io::{Seek, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::{Answer, Samples};

/// Before a difference counts, Helm runs again at least this often.
const FEWEST_RERUNS: usize = 12;
/// A Go map of two keys comes in its other order about one time in eight, so a quick chart gets more runs.
const MOST_RERUNS: usize = 60;
const TIME_FOR_RERUNS: Duration = Duration::from_secs(5);

/// How whelm's answer stands to Helm's.
#[derive(Debug)]
pub enum Verdict {
    /// The output is the same, but for lines on which Helm differs from itself.
    Identical {
        /// How many lines those are.
        lines_set_aside: usize,
    },
    /// Neither renders the chart. Holds Helm's message.
    BothRefuse(String),
    /// Holds a short diff, or what else differs.
    Different(String),
}

/// The result of [`compare`].
#[derive(Debug)]
pub struct Comparison {
    /// Whether the two agree.
    pub verdict: Verdict,
    /// How long Helm's first run took, as a whole process.
    pub helm_time: Duration,
    /// How long whelm's took.
    pub whelm_time: Duration,
}

/// Runs both commands with `stdin`, and Helm again as long as chance might explain a difference.
pub fn compare(helm: &mut Command, whelm: &mut Command, stdin: &[u8]) -> Result<Comparison> {
    let ((theirs, helm_time), (ours, whelm_time)) = (run(helm, stdin)?, run(whelm, stdin)?);
    let verdict = match (theirs.fault_in_outcome(&ours), theirs.error) {
        (Some(fault), _) => Verdict::Different(fault),
        (None, Some(message)) => Verdict::BothRefuse(message.trim().into()),
        (None, None) => compare_outputs(theirs.output, &ours.output, || run(helm, stdin))?,
    };
    Ok(Comparison { verdict, helm_time, whelm_time })
}

fn compare_outputs(
    first: Vec<u8>,
    ours: &[u8],
    mut rerun: impl FnMut() -> Result<(Answer, Duration)>,
) -> Result<Verdict> {
    let (mut samples, mut reruns, mut spent) = (Samples::new(first), 0, Duration::ZERO);
    while !samples.admit(ours) {
        if reruns == MOST_RERUNS || reruns >= FEWEST_RERUNS && spent > TIME_FOR_RERUNS {
            return Ok(Verdict::Different(samples.diff(ours)));
        }
        let (again, time) = rerun()?;
        ensure!(
            again.error.is_none(),
            "Helm rendered once and then failed: {}",
            again.error.unwrap_or_default().trim()
        );
        samples.add(&again.output);
        if again.output == ours {
            break;
        }
        (reruns, spent) = (reruns + 1, spent + time);
    }
    Ok(Verdict::Identical { lines_set_aside: samples.varying_lines() })
}

fn run(command: &mut Command, stdin: &[u8]) -> Result<(Answer, Duration)> {
    let mut input = tempfile::tempfile()?;
    input.write_all(stdin).and_then(|()| input.rewind())?;
    let start = Instant::now();
    let done =
        command.stdin(input).output().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let error = (!done.status.success()).then(|| String::from_utf8_lossy(&done.stderr).into_owned());
    Ok((Answer { output: done.stdout, error }, start.elapsed()))
}
