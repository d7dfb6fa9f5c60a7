//! `whelm version`.

use std::process::ExitCode;

use anyhow::Result;

use crate::flags::Globals;
use crate::output;

/// Build metadata is the one place where kustomize and helmfile both tolerate another name.
const BUILD: &str = concat!("whelm.", env!("CARGO_PKG_VERSION"));

/// Print the version of Helm that whelm matches, in Helm's format
#[derive(clap::Args)]
pub struct Args {
    /// Print only the version
    #[arg(long)]
    short: bool,
    /// A Go template over .Version, .GitCommit, .GitTreeState and .GoVersion
    #[arg(long)]
    template: Option<String>,
    // Scripts written for Helm 2 still pass it.
    #[arg(short, long, hide = true)]
    client: bool,
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    let usual = if args.short { "{{ .Version }}\n" } else { "{{ printf \"%#v\" . }}\n" };
    let template = args.template.as_deref().filter(|template| !template.is_empty()).unwrap_or(usual);
    output::print(whelm_helm::render_version(template, globals.helm()?, BUILD)?)?;
    Ok(ExitCode::SUCCESS)
}
