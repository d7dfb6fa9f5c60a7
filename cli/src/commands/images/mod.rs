//! `whelm images`

mod diff;
mod list;
mod set;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use whelm_images::Error;

use crate::flags::Globals;

/// Find and update container images in manifests, values files and charts
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    List(Box<list::Args>),
    Set(set::Args),
}

pub fn run(args: Args, globals: &Globals) -> Result<ExitCode> {
    match args.action {
        Action::List(args) => list::run(*args, globals),
        Action::Set(args) => set::run(args),
    }
}

/// The error, after the file and line that it is about.
fn in_file(file: &str, source: &[u8], error: Error) -> anyhow::Error {
    let Some(line) = error.line() else { return error.into() };
    let hint = if let Error::Yaml(error) = &error { whelm_helm::yaml_hint(source, error.offset()) } else { None };
    anyhow!("{}:{line}: {error}{}", shown(file), hint.map(|hint| format!(" ({hint})")).unwrap_or_default())
}

/// An input's name in messages.
fn shown(file: &str) -> &str {
    if file == "-" { "<stdin>" } else { file }
}
