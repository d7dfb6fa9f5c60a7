//! A bundle's `fleet.yaml`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use whelm_helm::record::{self, Fault, folded, is_null};
use whelm_yaml::Node;

use crate::fields::{File, Notes, Strings, items};
use crate::options::Options;
use crate::selector::Criteria;
use crate::values::Layer;
use crate::{Dialect, Error, GitRepo, Result, names};

const KEYS: &[&str] = &["targetCustomizations", "targetCustomizationMode", "overrideTargets"];

/// A folder that Fleet deploys as one release.
pub struct Bundle {
    pub(crate) folder: PathBuf,
    /// The path of `fleet.yaml`, whether or not there is one.
    pub(crate) path: PathBuf,
    pub(crate) repo: GitRepo,
    pub(crate) dialect: Dialect,
    pub(crate) spec: Spec,
}

#[derive(Default)]
pub(crate) struct Spec {
    pub name: String,
    pub root: Options,
    pub customizations: Vec<(Criteria, Options)>,
    pub applies_all_matches: bool,
    pub override_targets: Option<Vec<Criteria>>,
}

impl Bundle {
    /// Reads the bundle at `path`, which is its folder or its `fleet.yaml`, and the values files that it names.
    pub fn read(path: &Path, repo: GitRepo, dialect: Dialect, warnings: &mut Vec<String>) -> Result<Self> {
        let file = if path.is_dir() {
            match ["fleet.yaml", "fleet.yml"].iter().map(|name| path.join(name)).find(|path| path.exists()) {
                Some(path) => File::read(path)?,
                None => File { path: path.join("fleet.yaml"), text: Vec::new() },
            }
        } else {
            File::read(path.into())?
        };
        let folder = file.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let mut spec = file.first_document(|root| Spec::read(root, &mut Notes::new(&file.path, warnings)))?;
        if spec.name.is_empty() {
            spec.name = names::bundle_name(&repo.name, folder);
        }
        spec.read_values_files(folder, warnings)?;
        warnings.extend(spec.all_options().find_map(|options| dialect.advice(&options.helm)));
        Ok(Self { folder: folder.into(), path: file.path, repo, dialect, spec })
    }

    /// Something that is wrong with the bundle as a whole.
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::file(self.path.display(), cause)
    }
}

impl Spec {
    fn read(root: Node, notes: &mut Notes) -> record::Result<Self> {
        let entries = record::entries("fleet.yaml", root)?;
        let mut spec = Self { root: Options::read(&entries, notes)?, ..Self::default() };
        let (mut targets, mut customizations) = (Vec::new(), Vec::new());
        for entry @ (name, value) in &entries {
            match &*folded(entry) {
                "name" => spec.name = Strings::Strict.text(name, *value)?,
                "targets" => targets = read_customizations(name, *value, Strings::Strict, notes)?,
                "targetcustomizations" => {
                    customizations = read_customizations(name, *value, Strings::Converted, notes)?
                }
                "targetcustomizationmode" => match &*Strings::Strict.text(name, *value)? {
                    "" | "FirstMatch" => {}
                    "AllMatches" => spec.applies_all_matches = true,
                    other => {
                        return Err(Fault::at(*value, format!("{name} must be FirstMatch or AllMatches, not {other}")));
                    }
                },
                "overridetargets" if !is_null(*value) => {
                    spec.override_targets = Some(Criteria::read_list(name, *value, Strings::Converted, notes)?);
                }
                _ => notes.unread_key(entry, KEYS),
            }
        }
        spec.customizations = targets.into_iter().chain(customizations).collect();

        // With an empty list, nothing tells Fleet that the customizations are not the targets.
        if let Some(targets) = spec.override_targets.as_mut().filter(|targets| targets.is_empty()) {
            targets.extend(spec.customizations.iter().map(|(criteria, _)| criteria.clone()));
            targets.extend(targets.is_empty().then(Criteria::default_group));
            spec.applies_all_matches = false;
        }
        Ok(spec)
    }

    pub(crate) fn all_options(&self) -> impl Iterator<Item = &Options> {
        std::iter::once(&self.root).chain(self.customizations.iter().map(|(_, options)| options))
    }

    fn read_values_files(&mut self, folder: &Path, warnings: &mut Vec<String>) -> Result<()> {
        let root = &mut self.root.helm;
        let names_chart = !root.chart.is_empty() || !root.repo.is_empty();
        if let Some((_, place)) = root.values_files.first().filter(|_| !names_chart) {
            let cause = "Fleet ignores these valuesFiles, since neither helm.chart nor helm.repo is set; \
                         for a chart in this folder, add `chart: .`";
            warnings.push(place.error(cause).to_string());
        }
        let customized = self.customizations.iter_mut().map(|(_, options)| &mut options.helm);
        let mut known = HashMap::<String, Layer>::new();
        for helm in names_chart.then_some(root).into_iter().chain(customized) {
            for (name, place) in &helm.values_files {
                if !known.contains_key(name) {
                    let unreadable = |error| {
                        let hint = if name.contains("${") { " (file names are not templated)" } else { "" };
                        place.error(format_args!("cannot read {error}{hint}"))
                    };
                    let values = File::read(folder.join(name.trim_start_matches('/'))).map_err(unreadable)?;
                    let notes = &mut Notes::new(&values.path, warnings);
                    known.insert(name.clone(), values.first_document(|root| Layer::read("the values", root, notes))?);
                }
                helm.values.extend(known.get(name).cloned());
            }
        }
        Ok(())
    }
}

fn read_customizations(
    name: &str,
    list: Node,
    strings: Strings,
    notes: &mut Notes,
) -> record::Result<Vec<(Criteria, Options)>> {
    let read = |item| {
        let entries = record::entries(&format!("each item of {name}"), item)?;
        Ok((Criteria::read(&entries, strings, notes)?, Options::read(&entries, notes)?))
    };
    items(name, list)?.into_iter().map(read).collect()
}
