//! A command line and the files that it runs among.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use base64::prelude::{BASE64_STANDARD, Engine};

/// How the chart of a probe starts its output.
const PROBE_HEAD: &[u8] = b"---\n# Source: app/templates/out.yaml\nresult: \"";

/// A command line and the files that it runs among.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    /// The arguments, without the program's name.
    pub args: Vec<String>,
    /// What the program reads on standard input.
    pub stdin: Vec<u8>,
    /// What the working folder holds, by path.
    pub files: BTreeMap<String, Entry>,
    /// Whether this came from [`Case::probe`], so that its answer is the snippet's output alone.
    pub is_probe: bool,
}

/// One thing in a case's folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// A file with these bytes.
    File(Vec<u8>),
    /// A symbolic link to this target.
    Link(PathBuf),
}

impl Case {
    /// Runs `template rel chart` on a chart that so far has only a `Chart.yaml`.
    pub fn chart() -> Self {
        let mut case = Self { args: ["template", "rel", "chart"].map(String::from).into(), ..Self::default() };
        case.add_file("chart/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n");
        case
    }

    /// Runs `jinja main.j2`, where that file is yet to be added.
    pub fn jinja() -> Self {
        Self { args: ["jinja", "main.j2"].map(String::from).into(), ..Self::default() }
    }

    /// Runs a snippet of template, whose output need not be YAML or even text.
    pub fn probe(snippet: &[u8]) -> Self {
        let mut case = Self { is_probe: true, ..Self::chart() };
        case.add_file("chart/templates/_probe.tpl", [b"{{ define \"probe\" }}", snippet, b"{{ end }}"].concat());
        case.add_file("chart/templates/out.yaml", "result: {{ include \"probe\" . | b64enc | quote }}");
        case
    }

    /// Adds a file, or replaces it.
    pub fn add_file(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), Entry::File(contents.into()));
    }

    /// Writes the files under `folder`.
    pub fn lay_out(&self, folder: &Path) -> io::Result<()> {
        for (name, entry) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            match entry {
                Entry::File(contents) => fs::write(path, contents)?,
                #[cfg(unix)]
                Entry::Link(target) => std::os::unix::fs::symlink(target, path)?,
                #[cfg(windows)]
                Entry::Link(target) => std::os::windows::fs::symlink_file(target, path)?,
            }
        }
        Ok(())
    }

    /// The part of a run's standard output that this case is about.
    pub fn essence(&self, printed: Vec<u8>) -> Vec<u8> {
        let encoded = printed.strip_prefix(PROBE_HEAD).and_then(|rest| rest.strip_suffix(b"\"\n"));
        encoded.filter(|_| self.is_probe).and_then(|text| BASE64_STANDARD.decode(text).ok()).unwrap_or(printed)
    }
}
