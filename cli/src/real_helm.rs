//! Hands what whelm does not do to a real Helm, with the same arguments, input, environment and exit code.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};

/// The programs that whelm has handed over to among this process's ancestors, as a list like `PATH`.
const TRAIL: &str = "WHELM_HANDED_TO";

/// A `helm` that keeps leading back here is a copy of whelm, or a script around it. A real Helm leads back too, when
/// its plugins call `helm`, but not this often.
const MOST_RETURNS: usize = 4;

/// Runs this process's command line with a real Helm. `what` names the thing that needs it.
/// Call this before reading standard input.
pub fn hand_over(what: &str) -> Result<ExitCode> {
    let (helm, mut trail) = (find(what, None)?, trail());
    trail.push(helm.clone());
    let mut command = Command::new(&helm);
    command.args(env::args_os().skip(1)).env(TRAIL, env::join_paths(trail).unwrap_or_default());
    become_process(&mut command).with_context(|| format!("cannot run {}", helm.display()))
}

/// The Helm that is `named`, or else the one in `WHELM_HELM`, or else the first on `PATH` that is not whelm.
pub fn find(what: &str, named: Option<OsString>) -> Result<PathBuf> {
    let trail = trail();
    let is_real = |path: &PathBuf| !is_whelm(path) && trail.iter().filter(|seen| *seen == path).count() < MOST_RETURNS;
    let source = if named.is_some() { "" } else { "WHELM_HELM=" };
    match named.or_else(|| env::var_os("WHELM_HELM").filter(|named| !named.is_empty())) {
        Some(named) => match which::which(&named) {
            Ok(path) if is_real(&path) => Ok(path),
            Ok(_) => bail!("{what} needs a real Helm, but {source}{} is whelm itself", named.display()),
            Err(_) => bail!("{what} needs a real Helm, but {source}{} is not a program", named.display()),
        },
        None => which::which_all("helm").into_iter().flatten().find(is_real).with_context(|| {
            format!("{what} needs a real Helm, and none is on PATH. Install Helm, or set WHELM_HELM to its path")
        }),
    }
}

fn trail() -> Vec<PathBuf> {
    env::var_os(TRAIL).map_or(Vec::new(), |list| env::split_paths(&list).collect())
}

fn is_whelm(path: &Path) -> bool {
    let own = env::current_exe().and_then(|own| own.canonicalize());
    own.is_ok_and(|own| path.canonicalize().is_ok_and(|path| path == own))
}

/// Replacing this process leaves signals and the terminal to Helm.
#[cfg(unix)]
fn become_process(command: &mut Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn become_process(command: &mut Command) -> std::io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}
