//! `whelm gotmpl`

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use whelm_engine::Source;

use crate::flags::{Globals, LimitFlags, ReleaseFlags, ValueFlags, read_input};
use crate::{diagnosis, output};

/// Render one Go template with Helm's functions, outside any chart
///
/// The template sees .Values, .Release and .Capabilities. Its output is printed as it is, and need not be YAML.
#[derive(clap::Args)]
pub struct Args {
    /// The template, or - for standard input
    file: String,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    release: ReleaseFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let (helm, options) = (globals.helm()?, args.release.options(globals, args.limits.limits())?);
    let name = if args.file == "-" { "stdin" } else { &args.file };
    let source = Source { name: name.into(), text: Arc::new(read_input(&args.file)?) };
    let values = args.values.read(helm)?.build(helm, options.limits)?;
    let diagnosed = |error| match &error {
        whelm_helm::Error::Template(cause) => {
            let report = whelm_explain::diagnose_template(cause);
            diagnosis::attach(error, &report, globals)
        }
        _ => error.into(),
    };
    output::print(whelm_helm::render_text(source, &values, &options, helm).map_err(diagnosed)?)?;
    Ok(ExitCode::SUCCESS)
}
