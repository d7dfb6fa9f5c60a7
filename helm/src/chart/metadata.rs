//! `Chart.yaml`, and the files that stand beside it.

use std::collections::{BTreeMap, HashSet};

use whelm_semver::Version;
use whelm_yaml::{Document, Kind, Node};

use super::file::ChartFile;
use crate::record::{self, Entry, Fault, Reader, entries, folded};
use crate::{Behaviours, Result};

/// A chart's `Chart.yaml`. As in Go, an absent string is empty, and an absent list is not an empty one.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the fields are those that Helm documents")]
pub struct Metadata {
    pub name: String,
    pub home: String,
    pub sources: Option<Vec<String>>,
    pub version: String,
    pub description: String,
    pub keywords: Option<Vec<String>>,
    pub maintainers: Option<Vec<Maintainer>>,
    pub icon: String,
    pub api_version: String,
    pub condition: String,
    pub tags: String,
    pub app_version: String,
    pub deprecated: bool,
    pub annotations: Option<BTreeMap<String, String>>,
    pub kube_version: String,
    pub dependencies: Option<Vec<Dependency>>,
    pub chart_type: String,
}

/// One of a chart's `maintainers`.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the fields are those that Helm documents")]
pub struct Maintainer {
    pub name: String,
    pub email: String,
    pub url: String,
}

/// One of a chart's `dependencies`.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the fields are those that Helm documents")]
pub struct Dependency {
    pub name: String,
    pub version: String,
    pub repository: String,
    pub condition: String,
    pub tags: Option<Vec<String>>,
    pub enabled: bool,
    pub import_values: Option<Vec<serde_json::Value>>,
    pub alias: String,
}

/// Dotted paths from a subchart's values to its parent's, where `.` is the top.
pub(crate) struct Import {
    pub child: String,
    pub parent: String,
}

impl Metadata {
    /// Reads `Chart.yaml` or `requirements.yaml` over what is known so far.
    pub(super) fn read(&mut self, file: &ChartFile, finite_only: bool) -> Result<()> {
        read_fields(file, |reader, field| {
            self.read_field(reader, field)?;
            if finite_only {
                reader.refuse_infinities();
            }
            Ok(())
        })
    }

    fn read_field(&mut self, reader: &mut Reader, field: &Entry) -> record::Result {
        match &*folded(field) {
            "name" => reader.text(field, &mut self.name),
            "home" => reader.text(field, &mut self.home),
            "sources" => reader.list(field, &mut self.sources, Reader::text),
            "version" => reader.text(field, &mut self.version),
            "description" => reader.text(field, &mut self.description),
            "keywords" => reader.list(field, &mut self.keywords, Reader::text),
            "maintainers" => reader.list(field, &mut self.maintainers, Maintainer::read),
            "icon" => reader.text(field, &mut self.icon),
            "apiversion" => reader.text(field, &mut self.api_version),
            "condition" => reader.text(field, &mut self.condition),
            "tags" => reader.text(field, &mut self.tags),
            "appversion" => reader.text(field, &mut self.app_version),
            "deprecated" => record::switch(field, &mut self.deprecated),
            "annotations" => self.read_annotations(reader, field.1),
            "kubeversion" => reader.text(field, &mut self.kube_version),
            "dependencies" => reader.list(field, &mut self.dependencies, |reader, item, dependency| {
                filled_entries(item)?.iter().try_for_each(|field| dependency.read(reader, field))
            }),
            "type" => reader.text(field, &mut self.chart_type),
            _ => Ok(()),
        }
    }

    fn read_annotations(&mut self, reader: &mut Reader, node: Node) -> record::Result {
        self.annotations = if record::is_null(node) { None } else { Some(self.annotations.take().unwrap_or_default()) };
        for (key, value) in entries("annotations", node)? {
            let text = reader.scalar_text("an annotation", value)?.unwrap_or_default();
            self.annotations.get_or_insert_default().insert(key.into(), text.into());
        }
        Ok(())
    }

    /// Cleans the text fields as Helm does, and says what is wrong with the rest.
    pub(super) fn validate(&mut self, behaviours: &Behaviours) -> Result<(), String> {
        self.sanitize();
        let Self { name, version, .. } = &*self;
        if name.is_empty() || version.is_empty() {
            return Err(format!("chart.metadata.{} is required", if name.is_empty() { "name" } else { "version" }));
        }
        if (name.contains('/') && name != "/") || (behaviours.refuses_dot_names && matches!(&**name, "." | "..")) {
            return Err(format!("chart.metadata.name {name:?} is invalid"));
        }
        if let Err(cause) = Version::parse_with(version, behaviours.functions.semver_limits) {
            return Err(format!("chart.metadata.version {version:?} is invalid: {cause}"));
        }
        if !matches!(&*self.chart_type, "" | "application" | "library") {
            return Err("chart.metadata.type must be application or library".into());
        }
        let mut names = HashSet::new();
        for Dependency { name, alias, .. } in self.dependencies.iter().flatten() {
            if !alias.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')) {
                return Err(format!("dependency {name:?} has disallowed characters in the alias"));
            }
            let used = if alias.is_empty() { name } else { alias };
            if !names.insert(used) {
                return Err(format!("more than one dependency with name or alias {used:?}"));
            }
        }
        Ok(())
    }

    fn sanitize(&mut self) {
        let own = [&mut self.name, &mut self.description, &mut self.home, &mut self.icon, &mut self.condition];
        own.into_iter().chain([&mut self.tags, &mut self.app_version, &mut self.kube_version]).for_each(sanitize);
        self.sources.iter_mut().chain(&mut self.keywords).flatten().for_each(sanitize);
        for Maintainer { name, email, url } in self.maintainers.iter_mut().flatten() {
            [name, email, url].into_iter().for_each(sanitize);
        }
        for Dependency { name, version, repository, condition, tags, .. } in self.dependencies.iter_mut().flatten() {
            [name, version, repository, condition].into_iter().chain(tags.iter_mut().flatten()).for_each(sanitize);
        }
    }

    pub(crate) fn is_library(&self) -> bool {
        self.chart_type == "library"
    }
}

impl Maintainer {
    fn read(reader: &mut Reader, item: &Entry, maintainer: &mut Self) -> record::Result {
        filled_entries(item)?.iter().try_for_each(|field| match &*folded(field) {
            "name" => reader.text(field, &mut maintainer.name),
            "email" => reader.text(field, &mut maintainer.email),
            "url" => reader.text(field, &mut maintainer.url),
            _ => Ok(()),
        })
    }
}

impl Dependency {
    fn read(&mut self, reader: &mut Reader, field: &Entry) -> record::Result {
        match &*folded(field) {
            "name" => reader.text(field, &mut self.name),
            "version" => reader.text(field, &mut self.version),
            "repository" => reader.text(field, &mut self.repository),
            "condition" => reader.text(field, &mut self.condition),
            "tags" => reader.list(field, &mut self.tags, Reader::text),
            "enabled" => record::switch(field, &mut self.enabled),
            "import-values" => reader.list(field, &mut self.import_values, |_, (_, node), import| {
                *import = whelm_yaml::to_json(*node)?;
                Ok(())
            }),
            "alias" => reader.text(field, &mut self.alias),
            _ => Ok(()),
        }
    }

    /// The entries of `import-values` that mean something: names of exports, and pairs of paths.
    pub(crate) fn imports(&self) -> impl Iterator<Item = Import> {
        use serde_json::Value;
        let path = |value: &Value| match value {
            Value::String(path) => path.clone(),
            Value::Null => "<nil>".into(),
            other => other.to_string(),
        };
        self.import_values.iter().flatten().filter_map(move |entry| match entry {
            Value::String(export) => Some(Import { child: format!("exports.{export}"), parent: ".".into() }),
            Value::Object(_) => Some(Import { child: path(&entry["child"]), parent: path(&entry["parent"]) }),
            _ => None,
        })
    }
}

/// The versions that were chosen for a chart's dependencies. They play no part in rendering, but must be readable.
#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// A digest of the declared and the chosen dependencies together.
    pub digest: String,
    /// Each with one version.
    pub dependencies: Option<Vec<Dependency>>,
}

impl Lock {
    pub(super) fn read(file: &ChartFile) -> Result<Self> {
        let mut lock = Self::default();
        read_fields(file, |reader, field| match &*folded(field) {
            "digest" => reader.text(field, &mut lock.digest),
            "generated" => match reader.scalar_text("generated", field.1)? {
                Some(time) if !jsonschema::formats::is_valid_datetime(&time) => {
                    Err(Fault::at(field.1, "generated must be a time such as 2006-01-02T15:04:05Z"))
                }
                _ => Ok(()),
            },
            "dependencies" => {
                reader.list(field, &mut lock.dependencies, |reader, (name, item), dependency: &mut Dependency| {
                    entries(name, *item)?.iter().try_for_each(|field| dependency.read(reader, field))
                })
            }
            _ => Ok(()),
        })?;
        Ok(lock)
    }
}

fn read_fields(file: &ChartFile, mut read: impl FnMut(&mut Reader, &Entry) -> record::Result) -> Result<()> {
    let text = file.contents()?;
    let outcome = Reader::document(&mut Document::default(), text, |reader, root| {
        entries("the file", root)?.iter().try_for_each(|field| read(reader, field))
    });
    outcome.map_err(|fault| fault.in_file(&file.path, text))
}

/// The entries of a list's item, which may not be null.
fn filled_entries<'a>((name, node): &Entry<'a>) -> record::Result<Vec<Entry<'a>>> {
    if node.kind() == Kind::Mapping { entries(name, *node) } else { Err(record::mismatch(name, *node, "a map")) }
}

/// `text` as Helm keeps it in a chart's metadata: on one line, and without what cannot be printed.
pub fn sanitized(text: &str) -> String {
    let mut text = text.to_owned();
    sanitize(&mut text);
    text
}

fn sanitize(text: &mut String) {
    if !text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        let spaced = text.chars().map(|next| if next.is_whitespace() { ' ' } else { next });
        *text = spaced.filter(|&next| whelm_engine::strconv::is_print(next)).collect();
    }
}
