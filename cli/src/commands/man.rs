//! `whelm man`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::flags::Globals;
use crate::{command_line, output};

/// Print the man page
#[derive(clap::Args)]
pub struct Args {
    /// Write whelm.1 and a page for each command into this folder instead
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

pub fn run(args: Args, _globals: &Globals) -> Result<ExitCode> {
    let program = command_line::definition().disable_help_subcommand(true);
    if let Some(folder) = args.output_dir {
        let written = fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(program, &folder));
        written.with_context(|| format!("cannot write to {}", folder.display()))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(program).render(&mut page)?;
        output::print(page)?;
    }
    Ok(ExitCode::SUCCESS)
}
