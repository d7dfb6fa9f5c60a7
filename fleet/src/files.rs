//! The files that Fleet packs into a bundle.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;
use whelm_helm::wildcard;

use crate::fields::File;
use crate::{Bundle, Error, Result};

/// The bundle's files, by their paths within it. They are read when they are needed.
pub(crate) struct Files {
    pub folder: PathBuf,
    paths: BTreeMap<String, PathBuf>,
}

impl Files {
    /// Leaves out hidden files, what `.fleetignore` matches, `fleet.yaml` and the values files.
    pub(crate) fn list(bundle: &Bundle, warnings: &mut Vec<String>) -> Result<Self> {
        let mut files = Self::in_folder(&bundle.folder)?;
        for name in ["fleet.yaml", "fleet.yml", &bundle.path.file_name().unwrap_or_default().to_string_lossy()] {
            files.paths.remove(name);
        }
        let values_files = bundle.spec.all_options().flat_map(|options| &options.helm.values_files);
        let values_files = Vec::from_iter(values_files.map(|(name, _)| name.as_str()));
        let named: HashSet<_> = values_files.iter().map(|name| clean(name)).collect();
        for name in values_files {
            files.paths.remove(name);
            let base = base_name(name);
            if let Some(namesake) = files.paths.remove(base).filter(|_| !named.contains(base)) {
                let namesake = namesake.display();
                warnings.push(format!(
                    "Fleet leaves {namesake} out of the bundle, since the values file {name} has its name"
                ));
            }
        }
        Ok(files)
    }

    pub(crate) fn in_folder(folder: &Path) -> Result<Self> {
        let mut files = Self { folder: folder.into(), paths: BTreeMap::new() };
        files.add_folder(folder, "", &mut Vec::new()).map(|()| files)
    }

    /// The system's limit on a path's length bounds the recursion, since links to folders are not followed.
    fn add_folder(&mut self, folder: &Path, prefix: &str, rules: &mut Vec<Rule>) -> Result<()> {
        let (inherited, unreadable) = (rules.len(), |cause| Error::file(folder.display(), cause));
        rules.extend(Rule::read_all(&folder.join(".fleetignore"))?);
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (base, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            let file_type = entry.file_type().map_err(unreadable)?;
            if base.starts_with('.') || rules.iter().any(|rule| rule.matches(&base, file_type.is_dir())) {
                continue;
            }
            if file_type.is_dir() {
                self.add_folder(&path, &format!("{prefix}{base}/"), rules)?;
            } else if file_type.is_file() || path.is_file() {
                self.paths.insert([prefix, &base].concat(), path);
            } else {
                return Err(Error::file(path.display(), "Fleet reads only folders, files and links to files"));
            }
        }
        rules.truncate(inherited);
        Ok(())
    }

    /// Whether there is a file `base` in `folder`, which is as [`clean`] gives it.
    pub(crate) fn has(&self, folder: &str, base: &str) -> bool {
        self.paths.contains_key(&[&prefix_of(folder), base].concat())
    }

    /// The paths below `folder`, by their names from there.
    pub(crate) fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &Path)> {
        let prefix = prefix_of(folder);
        let from_there = self.paths.range(prefix.clone()..);
        from_there.map_while(move |(name, path)| Some((name.strip_prefix(&prefix)?, path.as_path())))
    }

    /// The contents of the files below `folder`.
    pub(crate) fn read_below(&self, folder: &str) -> Result<Vec<(&str, Vec<u8>)>> {
        self.below(folder).map(|(name, path)| Ok((name, File::read(path.into())?.text))).collect()
    }

    /// A copy of the bundle, for steps that write into it.
    pub(crate) fn scratch_copy(&self) -> Result<TempDir> {
        let copy = || -> io::Result<TempDir> {
            let scratch = TempDir::with_prefix("whelm-")?;
            for (name, path) in &self.paths {
                let to = scratch.path().join(name);
                fs::create_dir_all(to.parent().unwrap_or(scratch.path()))?;
                // Unlike a copy, this makes the file writable.
                fs::write(to, fs::read(path)?)?;
            }
            Ok(scratch)
        };
        copy()
            .map_err(|cause| Error::file(self.folder.display(), format!("cannot copy to a temporary folder: {cause}")))
    }
}

/// A path from `fleet.yaml` as a name within the bundle. The bundle's own folder is `.`.
pub(crate) fn clean(path: &str) -> String {
    whelm_helm::clean_path(path.trim_start_matches('/'))
}

pub(crate) fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn prefix_of(folder: &str) -> String {
    if folder == "." { String::new() } else { format!("{folder}/") }
}

/// A line of `.fleetignore`. It applies to base names, in its folder and all below.
enum Rule {
    /// `name/*`
    Folder(String),
    Pattern(String),
}

impl Rule {
    fn read_all(path: &Path) -> Result<Vec<Self>> {
        let text = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            read => read.map_err(|cause| Error::file(path.display(), cause))?,
        };
        let mut rules = Vec::new();
        for (index, line) in String::from_utf8_lossy(&text).lines().enumerate() {
            // A backslash keeps the space after it.
            let trimmed = line.trim_end();
            let line = line.get(..trimmed.len() + usize::from(trimmed.ends_with('\\'))).unwrap_or(trimmed);
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if let Err(cause) = wildcard::matches(line, "") {
                return Err(Error::File {
                    path: path.display().to_string(),
                    line: Some(index + 1),
                    cause: cause.to_string(),
                });
            }
            rules.push(
                line.strip_suffix("/*").map_or_else(|| Self::Pattern(line.into()), |name| Self::Folder(name.into())),
            );
        }
        Ok(rules)
    }

    fn matches(&self, base: &str, is_folder: bool) -> bool {
        match self {
            Self::Folder(name) => is_folder && name == base,
            Self::Pattern(pattern) => wildcard::matches(pattern, base) == Ok(true),
        }
    }
}
