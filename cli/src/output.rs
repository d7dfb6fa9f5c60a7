//! Writing to standard output, standard error and files.

use std::fmt::Display;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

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

/// Replaces or creates a file in one step, so that no reader and no crash sees half of it.
/// An existing file keeps its mode, and a symbolic link keeps pointing at it.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let target = match fs::canonicalize(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => std::path::absolute(path)?,
            found => found?,
        };
        let kept_mode = fs::metadata(&target).ok().map(|existing| existing.permissions());
        let mut builder = tempfile::Builder::new();
        // Temporary files are private, but a new file should get what the umask allows.
        #[cfg(unix)]
        if kept_mode.is_none() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut draft = builder.prefix(".whelm-").tempfile_in(target.parent().unwrap_or(&target))?;
        draft.write_all(contents)?;
        if let Some(mode) = kept_mode {
            draft.as_file().set_permissions(mode)?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
