//! `whelm template`

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anyhow::Result;
use whelm_helm::{Error, Manifests, Selection};

use crate::flags::{ChartArgs, ChartSettings, Field, Globals, InstallFlags, SelectionFlags, Usual};
use crate::post_renderer::{Found, PostRendererFlags};
use crate::{output, real_helm};

/// Render a chart's templates, as `helm template` does
///
/// Helm's flags for installing, such as --wait and --timeout, are accepted and change nothing.
#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
pub struct Args {
    #[command(flatten)]
    chart: ChartArgs,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    post_renderer: PostRendererFlags,
    #[command(flatten)]
    install: InstallFlags,
}

#[derive(clap::Args, Default)]
#[cfg_attr(test, derive(PartialEq))]
#[command(next_help_heading = "Output", about = None, long_about = None)]
struct OutputFlags {
    /// Write one file per template under this folder instead of printing
    #[arg(long, value_name = "DIR")]
    output_dir: Option<String>,
    /// With --output-dir, write into a subfolder named after the release
    #[arg(long)]
    release_name: bool,
}

impl Usual for Args {
    fn field(&mut self, flag: &str) -> Option<Field<'_>> {
        Some(match flag {
            "--output-dir" => Field::One(&mut self.output.output_dir),
            _ => return self.chart.field(flag).or_else(|| self.selection.field(flag)),
        })
    }
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    if let Some(flag) = args.install.needs_real_helm() {
        return real_helm::hand_over(flag);
    }
    args.install.check(globals.helm()?)?;
    let mut post_renderer = match args.post_renderer.find(globals)? {
        Some(Found::NeedsHelm) => return real_helm::hand_over("a post-renderer that is not a program"),
        Some(Found::Program(program)) => Some(program),
        None => None,
    };

    // The process is about to end, which frees memory much faster than dropping does.
    let mut settings = ManuallyDrop::new(args.chart.load(globals)?);
    let selection = args.selection.apply(&mut settings.options);
    let mut release = ManuallyDrop::new(settings.release()?);
    let mut rendered = ManuallyDrop::new(release.render().map_err(|error| {
        // Helm goes on to print its empty list of manifests.
        let got_to_templates = matches!(error, Error::Template(_) | Error::KubeVersion { .. });
        if got_to_templates && globals.debug() && selection.show_only.is_empty() {
            let _ = output::print("\n");
        }
        settings.diagnosed(error, globals)
    })?);

    if let Some(post_renderer) = &mut post_renderer {
        post_renderer.before_sorting(&mut rendered)?;
    }
    match rendered.manifests() {
        Ok(mut manifests) => {
            if let Some(post_renderer) = &mut post_renderer {
                let is_printed = args.output.output_dir.as_deref().is_none_or(str::is_empty);
                post_renderer.after_sorting(&mut manifests, is_printed)?;
            }
            args.output.emit(&manifests, &selection, &settings).map(|()| ExitCode::SUCCESS)
        }
        Err(error) if globals.debug() => {
            // What is wrong with the output matters more than whether it could be shown.
            let _ = args.output.emit(&rendered.unchecked(), &selection, &settings);
            Err(settings.diagnosed(error, globals))
        }
        Err(error) => Err(settings.diagnosed(error, globals)),
    }
}

impl OutputFlags {
    fn emit(self, manifests: &Manifests, selection: &Selection, settings: &ChartSettings) -> Result<()> {
        output::warn(&manifests.warnings);
        let Some(folder) = self.output_dir.filter(|folder| !folder.is_empty()) else {
            return output::print(manifests.print(selection)?);
        };
        let (release_name, mut log) = (self.release_name.then_some(&*settings.options.name), Vec::new());
        let written = manifests.write_to(&folder, release_name, selection, &mut log);
        let logged = output::print(log);
        written.map_err(Into::into).and(logged)
    }
}
