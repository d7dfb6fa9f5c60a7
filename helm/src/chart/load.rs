//! Sorts a flat list of files into a chart and its subcharts.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::archive::{self, Allowance};
use super::{Chart, ChartFile, HeadStart, LoadOptions, Lock, Metadata, Parser, Preparer, folder};
use crate::manifests::Known;
use crate::schema::Schema;
use crate::{Error, Result, ValuesFile};

/// An archive can hold itself.
const DEEPEST_SUBCHART: usize = 64;

pub(super) struct Loader<'a> {
    options: &'a LoadOptions,
    /// What the outermost archive at hand has left. Folders have no total.
    allowance: Option<Allowance>,
    depth: usize,
    /// Whether a chart above the one at hand can be switched off.
    may_be_unused: bool,
    warnings: Vec<String>,
    preparer: Arc<Preparer>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(options: &'a LoadOptions) -> Self {
        let preparer = Preparer::new(Parser::new(options.helm.behaviours().library), options.head_start);
        Self { preparer, options, allowance: None, depth: 0, may_be_unused: false, warnings: Vec::new() }
    }

    pub(super) fn list(&self, folder: &Path) -> Result<Vec<ChartFile>> {
        folder::list(folder, &|file| self.preparer.notice(file))
    }

    pub(super) fn unpack(&mut self, path: &Path, archive: impl BufRead) -> Result<Vec<ChartFile>> {
        let allowance = self.allowance.get_or_insert(Allowance::new(self.options.archive_size));
        archive::unpack(path, archive, allowance, &|file| self.preparer.notice(file))
    }

    pub(super) fn top_chart(mut self, path: &Path, files: Vec<ChartFile>) -> Result<Chart> {
        let chart = self.chart(path, files, &[])?;
        Ok(Chart { warnings: self.warnings, ..chart })
    }

    /// `optional` names the charts that the parent may switch off.
    fn chart(&mut self, path: &Path, files: Vec<ChartFile>, optional: &[&str]) -> Result<Chart> {
        let helm = self.options.helm;
        let metadata = self.metadata(path, &files)?;
        let parent_may_be_unused = self.may_be_unused;
        let may_be_unused = parent_may_be_unused || optional.contains(&metadata.name.as_str());
        let (mut values_files, mut schema, mut templates, mut others) = (Vec::new(), None, Vec::new(), Vec::new());
        let mut lock = None;
        let mut below = BTreeMap::<String, Vec<ChartFile>>::new();
        for mut file in files {
            let is_old_style = file.name.starts_with("requirements.");
            match file.name.as_str() {
                "Chart.yaml" => {}
                "values.yaml" => values_files.push(file),
                "values.schema.json" => {
                    file.check_size()?;
                    schema = Some(Arc::new(Schema::new(file, self.options)));
                }
                "Chart.lock" | "requirements.lock" | "requirements.yaml" => {
                    if file.name.ends_with(".lock") {
                        lock = Some(Lock::read(&file)?);
                    }
                    others.extend((is_old_style && metadata.api_version == "v1").then(|| Arc::new(file)));
                }
                name if name.starts_with("templates/") => templates.push(file),
                name if name.starts_with("charts/") && !name.ends_with(".prov") => {
                    let within = &name["charts/".len()..];
                    let (entry, rest) = within.split_once('/').unwrap_or((within, ""));
                    let (entry, rest) = (entry.to_owned(), rest.to_owned());
                    file.name = rest;
                    below.entry(entry).or_default().push(file);
                }
                _ => {
                    file.check_size()?;
                    others.push(Arc::new(file));
                }
            }
        }
        if let (Some(schema), HeadStart::TemplatesAndSchemas, false) = (&schema, self.options.head_start, may_be_unused)
        {
            self.preparer.compile(schema);
        }
        self.may_be_unused = may_be_unused;
        let subcharts = self.subcharts(path, &metadata, below)?;
        self.may_be_unused = parent_may_be_unused;
        let mut values = None;
        for file in values_files {
            let parsed = values.insert(ValuesFile::of_shared(&file.path, file.contents()?.clone(), helm)?);
            self.warnings.extend(parsed.warning().map(String::from));
        }
        let crds = others.iter().filter(|file| is_crd(&file.name)).cloned().collect();
        // Of an archive's entries with one name, the last counts.
        others.reverse();
        others.sort_by(|a, b| a.name.cmp(&b.name));
        others.dedup_by(|a, b| a.name == b.name);
        let (files, warnings, preparer) = (others.into(), Vec::new(), self.preparer.clone());
        Ok(Chart {
            metadata,
            lock,
            helm,
            values,
            subcharts,
            warnings,
            schema,
            templates,
            files,
            crds,
            preparer,
            sizes_checked: OnceLock::new(),
            known_documents: Arc::new(Known::new(helm.behaviours().splitter)),
        })
    }

    fn metadata(&mut self, path: &Path, files: &[ChartFile]) -> Result<Metadata> {
        let named = |name| files.iter().filter(move |file| file.name == name);
        let Some(chart_yaml) = named("Chart.yaml").next() else {
            let misnamed = files.iter().find(|file| matches!(&*file.name.to_lowercase(), "chart.yaml" | "chart.yml"));
            let hint = match misnamed {
                Some(file) => format!("; rename {}", file.name),
                None if path.join("Chart.yaml").exists() => "; the chart's .helmignore hides it".into(),
                None => String::new(),
            };
            return Err(Error::file(path.display(), format!("Chart.yaml file is missing{hint}")));
        };
        let mut metadata = Metadata::default();
        let checks_api_version = self.depth == 0 && self.options.helm.behaviours().checks_chart_api_version;
        for file in named("Chart.yaml") {
            // The check of `apiVersion` reads the file once more, with no other field known to be a string.
            metadata.read(file, checks_api_version)?;
            if metadata.api_version.is_empty() {
                metadata.api_version = "v1".into();
            }
        }
        if checks_api_version && !matches!(&*metadata.api_version, "v1" | "v2") {
            return Err(chart_yaml.error(format!("apiVersion must be v1 or v2, not {:?}", metadata.api_version)));
        }
        for file in named("requirements.yaml") {
            if metadata.api_version != "v1" {
                self.warnings.push(format!("{}: dependencies belong in Chart.yaml since v2", file.path.display()));
            }
            metadata.read(file, false)?;
        }
        metadata.validate(&self.options.helm.behaviours()).map_err(|cause| chart_yaml.error(cause))?;
        Ok(metadata)
    }

    fn subcharts(
        &mut self,
        parent: &Path,
        metadata: &Metadata,
        entries: BTreeMap<String, Vec<ChartFile>>,
    ) -> Result<Vec<Chart>> {
        let switchable =
            metadata.dependencies.iter().flatten().filter(|one| !one.condition.is_empty() || one.tags.is_some());
        let optional: Vec<_> = switchable.map(|dependency| dependency.name.as_str()).collect();
        let mut subcharts = Vec::new();
        for (entry, mut files) in entries {
            let path = parent.join("charts").join(&entry);
            if entry.starts_with(['_', '.']) {
                files.iter().try_for_each(|file| file.check_size())?;
                continue;
            }
            if self.depth == DEEPEST_SUBCHART {
                return Err(Error::file(entry, format!("subcharts nest deeper than the limit of {DEEPEST_SUBCHART}")));
            }
            let was_in_archive = self.allowance.is_some();
            match files.first().filter(|file| file.name.is_empty()) {
                Some(archive) if entry.ends_with(".tgz") => files = self.unpack(&path, &archive.contents()?[..])?,
                None if entry.ends_with(".tgz") => return Err(Error::file(path.display(), "expected an archive")),
                Some(stray) => {
                    return Err(stray.error("not a chart's folder or .tgz; move it or list it in .helmignore"));
                }
                None => {}
            }
            self.depth += 1;
            subcharts.push(self.chart(&path, files, &optional)?);
            self.depth -= 1;
            self.allowance.take_if(|_| !was_in_archive);
        }
        Ok(subcharts)
    }
}

fn is_crd(name: &str) -> bool {
    let is_manifest =
        |extension: &str| ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    name.starts_with("crds/") && name.rsplit_once('.').is_some_and(|(_, extension)| is_manifest(extension))
}
