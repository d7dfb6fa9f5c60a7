//! Writing to standard output and standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};

use crate::flags::Globals;

/// Writes to standard output. Unlike `print!`, this returns an error when the pipe is closed.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()).context("cannot write to standard output")
}

/// Writes one JSON value, and a line break, to standard output.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}

/// How a command prints its answer.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// Whether to use colour: as `--color` says, or else on a terminal unless `NO_COLOR` is set.
pub fn wants_colour(globals: &Globals, stream: &impl IsTerminal) -> bool {
    match globals.color.unwrap_or_default() {
        clap::ColorChoice::Auto => {
            stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty())
        }
        choice => choice == clap::ColorChoice::Always,
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn report(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Reports each warning on standard error.
pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    warnings.into_iter().for_each(|warning| report(format_args!("warning: {warning}")));
}
