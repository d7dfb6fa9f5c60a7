//! Times whelm beside Helm, as whole processes that take turns.

mod picture;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use whelm_conformance::helm_version;

/// Time whelm beside Helm on your own charts, with their default values
#[derive(clap::Args)]
pub struct Args {
    /// Chart folders or archives
    #[arg(required = true)]
    charts: Vec<PathBuf>,
    /// The real Helm
    #[arg(long, default_value = "helm")]
    helm: PathBuf,
    /// A release build of whelm
    #[arg(long, default_value = "target/release/whelm")]
    whelm: PathBuf,
    /// Runs of each program on each chart. The median counts
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Also time this many releases of the charts: one whelm batch, against Helm on all cores
    #[arg(long, value_name = "RELEASES")]
    batch: Option<usize>,
    /// Draw the times into this SVG file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

/// Times in milliseconds.
struct Row {
    name: String,
    helm: f64,
    whelm: f64,
}

impl Row {
    fn print(&self) {
        println!(
            "{:6.1}x  Helm {:8.1} ms  whelm {:6.1} ms  {}",
            self.helm / self.whelm,
            self.helm,
            self.whelm,
            self.name
        );
    }
}

pub fn run(args: &Args) -> Result<()> {
    let version = helm_version(&args.helm)?;
    let command = |program: &Path| {
        let mut command = Command::new(program);
        command.env("WHELM_HELM_VERSION", &version);
        command
    };
    let template =
        |program: &Path, name: &str, chart: &Path| time(command(program).args(["template", name]).arg(chart));

    let mut rows = Vec::new();
    for chart in &args.charts {
        let turn = |_| Ok((template(&args.helm, "bench", chart)?, template(&args.whelm, "bench", chart)?));
        let (helm, whelm) = (0..args.rounds).map(turn).collect::<Result<(Vec<_>, Vec<_>)>>()?;
        let name = chart.file_name().unwrap_or(chart.as_os_str()).to_string_lossy().into();
        rows.push_mut(Row { name, helm: median(helm), whelm: median(whelm) }).print();
    }
    let mean = rows.iter().map(|row| (row.helm / row.whelm).ln()).sum::<f64>() / rows.len() as f64;
    println!("{:6.1}x  geometric mean against Helm {version}", mean.exp());

    if let Some(count) = args.batch {
        let releases: Vec<_> = (0..count).map(|number| format!("r{number}")).zip(args.charts.iter().cycle()).collect();
        let list = batch_file(&releases)?;
        let start = Instant::now();
        releases.par_iter().try_for_each(|(name, chart)| template(&args.helm, name, chart).map(drop))?;
        let helm = start.elapsed().as_secs_f64() * 1e3;
        let whelm = (0..args.rounds).map(|_| time(command(&args.whelm).arg("batch").arg(list.path())));
        Row { name: format!("{count} releases"), helm, whelm: median(whelm.collect::<Result<_>>()?) }.print();
    }
    args.picture.iter().try_for_each(|path| Ok(fs::write(path, picture::draw(&rows, &version)?)?))
}

fn batch_file(releases: &[(String, &PathBuf)]) -> Result<tempfile::NamedTempFile> {
    let mut text = String::from("releases:\n");
    for (name, chart) in releases {
        let chart = std::path::absolute(chart)?.to_string_lossy().replace('\'', "''");
        text += &format!("- {{name: {name}, chart: '{chart}'}}\n");
    }
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, text)?;
    Ok(file)
}

fn time(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .with_context(|| format!("cannot run {command:?}"))?;
    let elapsed = start.elapsed();
    ensure!(status.success(), "{command:?} failed");
    Ok(elapsed.as_secs_f64() * 1e3)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
