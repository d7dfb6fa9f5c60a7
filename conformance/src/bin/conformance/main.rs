//! Records cases from real Helm and Ansible, and compares whelm with Helm on generated ones. See `docs/testing.md`.

mod ansible;
mod bench;
mod generate;
mod record;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(about = "Checks whelm against real Helm and Ansible")]
enum Command {
    Record(record::Args),
    RecordAnsible(ansible::Args),
    Generate(generate::Args),
    Bench(bench::Args),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Record(args) => record::run(&args),
        Command::RecordAnsible(args) => ansible::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Bench(args) => bench::run(&args),
    }
}
