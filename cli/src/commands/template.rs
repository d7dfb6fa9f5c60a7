//! `whelm template`.

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::flags::Globals;

/// Render a chart's templates, as `helm template` does
#[derive(clap::Args)]
pub struct Args {
    /// The release's name, which may be left out, and the chart
    #[arg(value_name = "[NAME] CHART", required = true)]
    words: Vec<String>,
}

pub fn run(args: Args, _globals: &Globals) -> Result<ExitCode> {
    bail!("cannot render {}: not built yet", args.words.join(" "))
}
