//! Runs a program on a case, away from the user's configuration.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

use crate::{Answer, Case};

/// Helm hangs on some templates.
const PATIENCE: Duration = Duration::from_secs(120);

/// All that a program gets to see of its surroundings.
pub const ENVIRONMENT: [(&str, &str); 4] =
    [("PATH", "/usr/bin:/bin"), ("HOME", "/nonexistent"), ("TZ", "UTC"), ("LANG", "C.UTF-8")];

/// A real Helm, or whelm.
#[derive(Clone, Debug)]
pub struct Program {
    /// An absolute path, since each case has a working folder of its own.
    pub path: PathBuf,
    /// The version of Helm that it is, or is told to match.
    pub version: String,
}

impl Program {
    /// The real Helm at `path`.
    pub fn helm(path: &Path) -> Result<Self> {
        Ok(Self { path: std::path::absolute(path)?, version: helm_version(path)? })
    }

    /// Runs the case in a new folder. Ending with a status other than 0 or 1, or not at all, is an error.
    pub fn run(&self, case: &Case) -> Result<Answer> {
        let scratch = tempfile::tempdir()?;
        let [folder, stdin, stdout, stderr] =
            ["case", "stdin", "stdout", "stderr"].map(|name| scratch.path().join(name));
        fs::create_dir(&folder)?;
        case.lay_out(&folder)?;
        fs::write(&stdin, &case.stdin)?;

        let mut command = Command::new(&self.path);
        command.args(&case.args).current_dir(&folder);
        command.env_clear().envs(ENVIRONMENT).env("WHELM_HELM_VERSION", &self.version);
        command.stdin(File::open(stdin)?).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let mut child = command.spawn().with_context(|| format!("cannot run {}", self.path.display()))?;
        let Some(status) = child.wait_timeout(PATIENCE)? else {
            child.kill().and_then(|()| child.wait())?;
            bail!("{} gave no answer in {PATIENCE:?}", self.path.display());
        };

        let errors = String::from_utf8_lossy(&fs::read(stderr)?).replace(&format!("{}/", folder.display()), "");
        ensure!(matches!(status.code(), Some(0 | 1)), "{} ended with {status}: {errors:.500}", self.path.display());
        let mut output = case.essence(fs::read(stdout)?);
        append_written_files(&folder, &mut output)?;
        Ok(Answer { output, error: (!status.success()).then_some(errors) })
    }
}

fn append_written_files(folder: &Path, output: &mut Vec<u8>) -> Result<()> {
    let written = walkdir::WalkDir::new(folder.join("out")).sort_by_file_name().into_iter().flatten();
    for file in written.filter(|entry| entry.file_type().is_file()) {
        output.extend(format!("\n==> {}\n", file.path().strip_prefix(folder)?.display()).bytes());
        output.extend(fs::read(file.path())?);
    }
    Ok(())
}

/// Asks a Helm for its version, such as `4.2.0`.
pub fn helm_version(helm: &Path) -> Result<String> {
    let asked = Command::new(helm).args(["version", "--short"]).stdin(Stdio::null()).output();
    let said = asked.with_context(|| format!("cannot run {}", helm.display()))?.stdout;
    let said = String::from_utf8_lossy(&said);
    let version = said.split_whitespace().find_map(|word| word.strip_prefix('v')?.split(['+', '-']).next());
    let version = version.filter(|version| version.starts_with(|c: char| c.is_ascii_digit()));
    version.map(String::from).with_context(|| format!("'{} version --short' printed no version", helm.display()))
}
