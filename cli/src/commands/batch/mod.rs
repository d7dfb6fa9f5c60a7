//! `whelm batch`

mod assignments;
mod fields;
mod file;
mod folders;
pub mod runner;
mod settings;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use whelm_helm::batch::Shared;
use whelm_helm::{Chart, HelmVersion, Options, SetFile, UserValues, ValuesFile};

use self::file::{Release, ValuesSource};
use self::runner::{Job, RunnerFlags};
use self::settings::Given;
use crate::flags::{Globals, ValueFlags};
use crate::{diagnosis, output, remote};

/// Render a list of releases on all cores, parsing each chart once
///
/// FILE holds `releases:`, a list of {name, chart, namespace, values, set, ...} with the options of `template`.
/// Its paths are relative to it. Options given here apply to each release that does not have its own.
#[derive(clap::Args)]
pub struct Args {
    /// The list of releases, or - for standard input
    file: String,
    /// Write each release's files under DIR/NAME instead of printing
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    runner: RunnerFlags,
    #[command(flatten)]
    defaults: Given,
}

impl Job for Release {
    const NOUN: &'static str = "release";

    fn name(&self) -> String {
        format!("{} ({})", self.name, self.place())
    }

    fn is_like(&self, other: &Self) -> bool {
        self.chart == other.chart
    }
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    ensure!(
        !args.defaults.0.contains_key("password"),
        "--password would be sent to every repository in the list; use `whelm repo add` or `whelm registry login`"
    );
    remote::client_off_stdout(globals);
    let mut releases = file::read(&args.file, &args.defaults)?;
    // Folders are given out over the whole list, so that all shards agree on them.
    folders::assign(&mut releases, args.output_dir.as_deref())?;
    let releases = args.runner.share(&releases);
    let inputs = Inputs {
        charts: Shared::new(releases.iter().map(chart_key)),
        values_files: Shared::new(
            releases
                .iter()
                .flat_map(|release| release.values.iter().map(|source| (source, release.settings.load.helm))),
        ),
    };
    args.runner
        .run(releases, |release, warnings| inputs.render(release, warnings), |text| output::print(text))?
        .exit_code()
}

/// Releases with equal keys get the same chart.
type ChartKey<'a> = (&'a str, &'a Given);

fn chart_key(release: &Release) -> ChartKey<'_> {
    (&release.chart, &release.settings.for_loading)
}

/// The files that releases have in common.
struct Inputs<'a> {
    charts: Shared<ChartKey<'a>, Result<Chart>>,
    values_files: Shared<(&'a ValuesSource, HelmVersion), Result<ValuesFile>>,
}

impl<'a> Inputs<'a> {
    /// What `whelm template` prints for this release.
    fn render(&self, release: &'a Release, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
        let settings = &*release.settings;
        let chart = self.charts.take(&chart_key(release), || settings.find_chart(&release.chart));
        let values = self.values(release, warnings);
        let chart = (*chart).as_ref().map_err(copied)?;
        warnings.extend_from_slice(chart.warnings());

        let options =
            Options { name: release.name.clone(), namespace: release.namespace.clone(), ..settings.options.clone() };
        let mut post_renderer = settings.post_renderer()?;
        let values = values?;
        let diagnosed = |error| diagnosis::of(error, chart, &values, &options, &settings.globals);
        let mut resolved = whelm_helm::Release::new(chart, &options, values.build(chart.helm(), options.limits)?)?;
        warnings.extend_from_slice(resolved.warnings());
        let mut rendered = resolved.render().map_err(diagnosed)?;
        post_renderer.as_mut().map_or(Ok(()), |program| program.before_sorting(&mut rendered))?;
        let mut manifests = rendered.manifests().map_err(diagnosed)?;
        post_renderer
            .as_mut()
            .map_or(Ok(()), |program| program.after_sorting(&mut manifests, release.folder.is_none()))?;
        warnings.append(&mut manifests.warnings);

        let Some(folder) = &release.folder else { return Ok(manifests.print(&settings.selection)?) };
        let mut log = Vec::new();
        manifests.write_to(&folder.to_string_lossy(), None, &settings.selection, &mut log)?;
        Ok(log)
    }

    fn values(&self, release: &'a Release, warnings: &mut Vec<String>) -> Result<UserValues> {
        let helm = release.settings.load.helm;
        let take = |source: &'a ValuesSource| {
            self.values_files.take(&(source, helm), || match source {
                ValuesSource::Named(name) => ValueFlags::read_file(name, helm),
                ValuesSource::Inline(text) => Ok(ValuesFile::parse(release.place(), text.clone(), helm)?),
            })
        };
        // All are taken before any can fail, so that each is freed after its last release.
        let files = Vec::from_iter(release.values.iter().map(take));
        let files = files.iter().map(|file| (**file).as_ref().cloned().map_err(copied)).collect::<Result<Vec<_>>>()?;
        warnings.extend(files.iter().filter_map(ValuesFile::warning).map(String::from));

        let read = |name: &str| {
            ValueFlags::read_source(&release.origin.resolve(name), helm).map_err(|error| format!("{error:#}"))
        };
        let set_file =
            release.set_file.iter().map(|argument| SetFile::read(argument, read)).collect::<Result<_, _>>()?;
        Ok(UserValues { files, set_file, ..release.assignments.clone() })
    }
}

/// Each release that needs a broken file reports it.
fn copied(error: &anyhow::Error) -> anyhow::Error {
    match error.downcast_ref::<whelm_helm::Error>() {
        Some(error) => error.clone().into(),
        None => anyhow!("{error:#}"),
    }
}
