//! One generated case, which can run alone or share a run with others.

use std::collections::BTreeMap;
use std::fmt;

use bstr::ByteSlice;
use whelm_conformance::{Case, Entry, text_or_base64};

/// What the expansions of a top-level rule are, which the start of its name tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Template text.
    Snippet,
    /// Files and flags that stay within the trial's name, so that many fit in one chart.
    Part,
    /// A chart and its flags.
    Chart,
}

impl Kind {
    pub fn of_rule(name: &str) -> Option<Self> {
        match name.split_once('/')?.0 {
            "snippet" => Some(Self::Snippet),
            "part" => Some(Self::Part),
            "chart" => Some(Self::Chart),
            _ => None,
        }
    }

    pub fn trials_per_round(self) -> usize {
        match self {
            Self::Snippet => 500,
            Self::Part => 60,
            Self::Chart => 10,
        }
    }
}

pub struct Trial {
    /// A name that no other trial of the round has.
    pub id: String,
    snippet: Option<Vec<u8>>,
    files: BTreeMap<String, Vec<u8>>,
    flags: Vec<String>,
}

impl Trial {
    /// `text` is a series of `⟦path⟧contents`, `⟦folder/⟧` to set where later paths start, `⟦--flag⟧value`, and
    /// `⟦-f⟧contents`.
    pub fn new(id: String, snippet: Option<Vec<u8>>, text: &[u8]) -> Self {
        let (mut files, mut flags, mut folder) = (BTreeMap::new(), Vec::new(), "chart/".to_owned());
        for (name, contents) in text.split_str("⟦").filter_map(|section| section.split_once_str("⟧")) {
            let name = name.to_str_lossy().into_owned();
            if name == "-f" {
                let path = format!("{id}-{}.yaml", flags.len());
                flags.extend([name, path.clone()]);
                files.insert(path, contents.into());
            } else if name.starts_with('-') {
                flags.push(format!("{name}={}", contents.to_str_lossy()));
            } else if name.ends_with('/') {
                folder = name;
            } else {
                files.insert(format!("{folder}{name}"), contents.into());
            }
        }
        Self { id, snippet, files, flags }
    }

    pub fn has_flags(&self) -> bool {
        !self.flags.is_empty()
    }

    pub fn alone(&self) -> Case {
        let mut case = self.snippet.as_deref().map_or_else(Case::chart, Case::probe);
        self.join(&mut case);
        case
    }

    pub fn together(trials: &[&Self]) -> Case {
        let mut case = Case::chart();
        for trial @ Self { id, snippet, .. } in trials {
            trial.join(&mut case);
            if let Some(snippet) = snippet {
                let (open, close) = (
                    format!("{{{{ define {id:?} }}}}"),
                    format!("{{{{ end }}}}r: {{{{ include {id:?} . | b64enc }}}}"),
                );
                case.add_file(
                    format!("chart/templates/{id}.yaml"),
                    [open.as_bytes(), snippet, close.as_bytes()].concat(),
                );
            }
        }
        case
    }

    fn join(&self, case: &mut Case) {
        case.args.extend(self.flags.iter().cloned());
        for (path, contents) in &self.files {
            case.add_file(path, contents.clone());
        }
        // The conditions and aliases within a subchart count only if the chart above it declares dependencies.
        if self.files.contains_key(&format!("chart/charts/{}/Chart.yaml", self.id))
            && let Some(Entry::File(metadata)) = case.files.get_mut("chart/Chart.yaml")
        {
            let heading = if metadata.contains_str("dependencies:") { "" } else { "dependencies:\n" };
            metadata.extend(format!("{heading}- {{name: {}, version: '*'}}\n", self.id).bytes());
        }
    }
}

/// The body of a recorded case.
impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.has_flags() {
            writeln!(f, "flags = {}", toml_edit::Array::from_iter(&self.flags))?;
        }
        let implied = self.snippet.as_deref().map_or_else(Case::chart, Case::probe).files;
        for (path, entry) in self.alone().files.iter().filter(|(path, entry)| implied.get(*path) != Some(entry)) {
            if let Entry::File(contents) = entry {
                writeln!(f, "files.{} = {}", toml_edit::Key::new(path), text_or_base64(contents))?;
            }
        }
        self.snippet.iter().try_for_each(|snippet| writeln!(f, "template = {}", text_or_base64(snippet)))
    }
}
