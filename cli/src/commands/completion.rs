//! `whelm completion`.

use std::process::ExitCode;

use anyhow::Result;

use crate::flags::Globals;
use crate::{command_line, output};

/// Print the completion script for a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, _globals: &Globals) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command_line::definition(), "whelm", &mut script);
    output::print(script)?;
    Ok(ExitCode::SUCCESS)
}
