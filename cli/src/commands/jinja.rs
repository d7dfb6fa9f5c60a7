//! `whelm jinja`: renders one Ansible template.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use whelm_jinja::{Options, Template};

use crate::flags::Globals;
use crate::output;

/// Render a Jinja template as Ansible's template module does
#[derive(clap::Args)]
pub struct Args {
    /// The template, or - for standard input
    template: PathBuf,
    /// Set variables from @FILE, from inline YAML or JSON, or as KEY=VALUE; later ones win
    #[arg(short, long, value_name = "VARS")]
    extra_vars: Vec<String>,
    /// Take variables from a static YAML or INI inventory, with its group_vars/ and host_vars/
    #[arg(short, long, value_name = "PATH")]
    inventory: Vec<String>,
    /// Render for this host [default: the inventory's only host, or localhost]
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Take defaults/, vars/, files/ and templates/ from this role
    #[arg(long, value_name = "DIR")]
    role: Option<PathBuf>,
    /// Act as if the playbook were here [default: beside roles/ or templates/, or else beside the template]
    #[arg(long, value_name = "DIR")]
    playbook_dir: Option<PathBuf>,
    /// Replace this file in one step, and only on success, instead of printing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, _globals: &Globals) -> Result<ExitCode> {
    #[cfg(target_os = "linux")]
    crate::process::limit_memory(2 << 30);
    let Args { template, extra_vars, inventory, host, role, playbook_dir, output } = args;
    let template = if template.as_os_str() == "-" {
        let mut text = Vec::new();
        io::stdin().read_to_end(&mut text).context("cannot read standard input")?;
        Template::Text(text)
    } else {
        Template::File(template)
    };
    let options = Options { extra_vars, inventories: inventory, host, role, playbook_dir, destination: output };
    let text = whelm_jinja::render(template, &options)?;
    match &options.destination {
        Some(file) => whelm_repo::replace_file(file, &text)?,
        None => output::print(text)?,
    }
    Ok(ExitCode::SUCCESS)
}
