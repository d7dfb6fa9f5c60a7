//! Records cases from real Helm, and compares whelm with it on generated ones. See `docs/testing.md`.

mod generate;
mod record;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(about = "Checks whelm against real Helm")]
enum Command {
    Record(record::Args),
    Generate(generate::Args),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Record(args) => record::run(&args),
        Command::Generate(args) => generate::run(&args),
    }
}
