//! `whelm conform`

mod flags;
mod report;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use whelm_conformance::{Verdict, compare, helm_version};
use whelm_helm::HelmVersion;

use self::flags::TemplateFlags;
use self::report::Row;
use crate::flags::{Globals, read_input};
use crate::output::{self, Format};
use crate::real_helm;

/// Check that whelm renders your charts exactly as your Helm does
///
/// Each chart is rendered with its defaults and with each of its ci/*.yaml, and always with the flags of
/// 'whelm template' that are given. Only lines on which Helm differs from itself, such as random passwords, are set
/// aside. The exit code is 0 only if every case agrees.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The real Helm, whose version whelm then matches [default: $WHELM_HELM, or helm on PATH]
    #[arg(long, value_name = "PATH")]
    helm: Option<OsString>,
    /// How to print the results
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    template: TemplateFlags,
}

pub fn run(args: Args, _: &Globals) -> Result<ExitCode> {
    let helm = real_helm::find("'whelm conform'", args.helm)?;
    let version = helm_version(&helm)?;
    version.parse::<HelmVersion>()?;
    let whelm = env::current_exe().context("cannot find whelm's own program")?;
    let stdin = if args.template.reads_stdin { read_input("-")? } else { Vec::new() };

    let mut cases = Vec::new();
    for chart in &args.template.charts {
        cases.push((chart, None));
        cases.extend(ci_values(Path::new(chart))?.into_iter().map(|file| (chart, Some(file))));
    }
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?;
    let (progress, mut rows) = (ProgressBar::new(cases.len() as u64).with_style(style), Vec::new());
    for (chart, values) in cases {
        progress.set_message(chart.clone());
        let command = |program: &Path, own_flags: &[String]| {
            let mut command = Command::new(program);
            // The name of a values file is read as CSV.
            let values =
                values.iter().map(|file| format!("--values=\"{}\"", file.display().to_string().replace('"', "\"\"")));
            command.arg("template").args(values).args(&args.template.shared).args(own_flags).args(["--", chart]);
            command
        };
        let mut ours = command(&whelm, &args.template.whelm_only);
        let comparison = compare(&mut command(&helm, &[]), ours.env("WHELM_HELM_VERSION", &version), &stdin)?;
        if let Verdict::BothRefuse(message) = &comparison.verdict
            && !Path::new(chart).exists()
        {
            bail!("{chart} is no file or folder, and Helm renders no chart of that name:\n{message}");
        }
        let row = Row { chart: chart.clone(), values, comparison };
        if let Format::Text = args.output {
            progress.suspend(|| output::print(row.to_string()))?;
        }
        progress.inc(1);
        rows.push(row);
    }
    progress.finish_and_clear();
    report::finish(args.output, &version, &rows)?;
    Ok(if rows.iter().all(Row::agrees) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The values that a chart's own tests use, by the convention of Helm's chart-testing tool.
fn ci_values(chart: &Path) -> Result<Vec<PathBuf>> {
    let folder = chart.join("ci");
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(&folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed.with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    Ok(files)
}
