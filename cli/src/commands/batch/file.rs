//! Reads the list of releases.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Arg, ArgAction};
use whelm_engine::Context;
use whelm_funcs::formats::{encode_yaml, from_yaml_node};
use whelm_helm::UserValues;
use whelm_helm::record::{self, Entry, Fault, is_null, mismatch};
use whelm_yaml::{Document, Kind, Lines, Node};

use super::assignments;
use super::fields::{is_same_key, one_or_many, refuse_repeated_keys, text, unknown_key};
use super::settings::{Given, Parser, Settings};
use crate::flags::read_input;

/// The keys that are read here. Any other is a flag for [`Parser`].
#[rustfmt::skip]
const OWN_KEYS: &[&str] = &[
    "name", "name-template", "chart", "namespace", "output-dir",
    "values", "set", "set-string", "set-json", "set-file", "set-literal",
];

/// One entry of `releases`.
pub struct Release {
    pub name: String,
    pub namespace: String,
    /// The chart as `template` would be given it from the current folder.
    pub chart: String,
    pub values: Vec<ValuesSource>,
    /// The arguments of `set` and its relatives, except those that name files.
    pub assignments: UserValues,
    pub set_file: Vec<String>,
    /// Where its files go, if they are not printed.
    pub folder: Option<PathBuf>,
    pub settings: Arc<Settings>,
    pub origin: Arc<Origin>,
    pub line: usize,
}

impl Release {
    pub fn place(&self) -> String {
        format!("{}:{}", self.origin.path.display(), self.line)
    }
}

#[derive(PartialEq, Eq, Hash)]
pub enum ValuesSource {
    /// A file or an address.
    Named(String),
    /// A map from the list itself, as YAML.
    Inline(Vec<u8>),
}

/// The file that lists the releases.
pub struct Origin {
    path: PathBuf,
}

impl Origin {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A name from the file, as seen from the current folder. An address stays as it is.
    pub fn resolve(&self, name: &str) -> String {
        if name.contains("://") { name.into() } else { self.folder().join(name).to_string_lossy().into() }
    }

    /// `stable/redis` is a repository's chart unless there is such a path. What the current folder has does not count.
    fn resolve_chart(&self, name: &str, has_repo: bool) -> String {
        let path = self.resolve(name);
        let could_be_remote =
            name.matches('/').count() == 1 && !name.starts_with(['.', '/']) && !Path::new(name).exists();
        if has_repo || name.contains("://") || (could_be_remote && !Path::new(&path).exists()) {
            return name.into();
        }
        // One spelling for each folder loads each chart once, and the dot marks it as a path.
        Path::new(".").join(path).components().collect::<PathBuf>().to_string_lossy().into()
    }
}

/// Reads and checks the whole list. `defaults` are the flags of releases that do not have their own.
pub fn read(name: &str, defaults: &Given) -> Result<Vec<Release>> {
    let (text, origin) = (read_input(name)?, Arc::new(Origin { path: name.into() }));
    let document = Document::all(&text).map_err(|error| Fault::from(error).in_file(&origin.path, &text))?;
    let roots = Vec::from_iter(document.roots(&text).filter(|root| !is_null(*root)));
    let Some(source) = roots.first().map(|root| root.source()) else {
        bail!("{name}: expected a list under `releases:`")
    };

    let mut parser = Parser::new();
    // A mistake on the command line is not the file's.
    parser.settings(defaults.clone())?;
    let mut reader =
        Reader { origin: origin.clone(), lines: Lines::of(source), defaults, parser, releases: Vec::new() };
    roots
        .into_iter()
        .try_for_each(|root| reader.document(root))
        .map_err(|fault| fault.in_file(&origin.path, source))?;
    Ok(reader.releases)
}

struct Reader<'a> {
    origin: Arc<Origin>,
    lines: Lines,
    defaults: &'a Given,
    parser: Parser,
    releases: Vec<Release>,
}

impl Reader<'_> {
    fn document(&mut self, root: Node) -> record::Result {
        whelm_yaml::check(root)?;
        if root.kind() != Kind::Mapping {
            return Err(mismatch("the file", root, "a map with `releases:`"));
        }
        refuse_repeated_keys(root)?;
        // Keys that start with `x-` are there to hold anchors.
        let mut keys = root.merged_entries().into_iter().map(|(key, _)| key);
        if let Some(key) = keys.find(|key| key.text() != "releases" && !key.text().starts_with("x-")) {
            return Err(unknown_key(key, ["releases"]));
        }
        let list = root.get("releases").ok_or_else(|| Fault::at(root, "expected a list under `releases:`"))?;
        if list.kind() != Kind::Sequence && !is_null(list) {
            return Err(mismatch("releases", list, "a list"));
        }
        for item in list.children() {
            let release = self.release(item.target())?;
            self.releases.push(release);
        }
        Ok(())
    }

    fn release(&mut self, node: Node) -> record::Result<Release> {
        if node.kind() != Kind::Mapping {
            return Err(mismatch("each release", node, "a map"));
        }
        refuse_repeated_keys(node)?;
        let (mut given, mut own) = (self.defaults.clone(), [const { None }; OWN_KEYS.len()]);
        for (key, value) in node.merged_entries() {
            let entry = (key.text(), value.target());
            if let Some(index) = OWN_KEYS.iter().position(|own| is_same_key(own, &entry.0)) {
                own[index] = Some(entry).filter(|(_, value)| !is_null(*value));
            } else if let Some((long, arg)) = self.parser.flags().find(|(long, _)| is_same_key(long, &entry.0)) {
                given.0.insert(long.into(), self.arguments(arg, &entry)?);
            } else {
                return Err(unknown_key(
                    key,
                    OWN_KEYS.iter().copied().chain(self.parser.flags().map(|(long, _)| long)),
                ));
            }
        }
        let [
            name,
            name_template,
            chart,
            namespace,
            output_dir,
            values,
            set,
            set_string,
            set_json,
            set_file,
            set_literal,
        ] = &own;
        let optional = |entry: &Option<Entry>| entry.as_ref().map(|(key, node)| text(key, *node)).transpose();
        let refuse = |cause: &dyn std::fmt::Display| Fault::at(node, format!("{cause:#}"));

        let has_repo = given.0.get("repo").is_some_and(|repo| repo.iter().any(|url| !url.is_empty()));
        let chart =
            optional(chart)?.filter(|chart| !chart.is_empty()).ok_or_else(|| refuse(&"the release has no chart"))?;
        let settings = self.parser.settings(given).map_err(|error| refuse(&error))?;
        let name = match (optional(name)?, optional(name_template)?) {
            (Some(_), Some(_)) => return Err(refuse(&"a release cannot have both name and nameTemplate")),
            (None, Some(template)) => whelm_helm::render_name(&template, &settings.options, settings.load.helm)
                .map_err(|error| refuse(&error))?,
            (name, None) => name.unwrap_or_else(|| settings.options.name.clone()),
        };

        Ok(Release {
            name,
            namespace: optional(namespace)?
                .filter(|given| !given.is_empty())
                .unwrap_or_else(|| settings.options.namespace.clone()),
            chart: self.origin.resolve_chart(&chart, has_repo),
            values: values
                .iter()
                .flat_map(|(_, node)| one_or_many(*node))
                .map(|node| self.values_source(node))
                .collect::<Result<_, _>>()?,
            assignments: assignments::read([set, set_string, set_json, set_literal])?,
            set_file: assignments::read_plain(set_file)?,
            folder: optional(output_dir)?.map(PathBuf::from),
            settings,
            origin: self.origin.clone(),
            line: self.lines.line_at(node.span().start),
        })
    }

    /// The arguments that an entry gives to one of `template`'s flags.
    fn arguments(&self, arg: &Arg, entry @ (key, node): &Entry) -> record::Result<Vec<String>> {
        let arguments = match arg.get_action() {
            _ if is_null(*node) => return Ok(Vec::new()),
            ArgAction::Append => one_or_many(*node).map(|item| text(key, item)).collect::<Result<_, _>>()?,
            ArgAction::Set => vec![text(key, *node)?],
            _ => {
                let mut is_on = false;
                record::switch(entry, &mut is_on)?;
                vec![is_on.to_string()]
            }
        };
        let takes_paths = arg.get_value_names().into_iter().flatten().any(|name| name.contains("FILE"));
        let is_path = |word: &str| takes_paths || (arg.get_long() == Some("post-renderer") && word.contains('/'));
        Ok(arguments.into_iter().map(|word| if is_path(&word) { self.origin.resolve(&word) } else { word }).collect())
    }

    fn values_source(&self, node: Node) -> record::Result<ValuesSource> {
        match node.kind() {
            Kind::Mapping => match encode_yaml(&Context::default(), &from_yaml_node(node)?) {
                Ok(text) => Ok(ValuesSource::Inline(text)),
                Err(error) => Err(Fault::at(node, error.to_string())),
            },
            Kind::Scalar if !is_null(node) => Ok(ValuesSource::Named(self.origin.resolve(&node.text()))),
            _ => Err(mismatch("each item of values", node, "a file's name or a map")),
        }
    }
}
