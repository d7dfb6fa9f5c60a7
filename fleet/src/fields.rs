//! Reads the fields of Fleet's YAML files, and says where they are wrong.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use whelm_helm::record::{self, Entry, Fault, Result, is_null, mismatch};
use whelm_support::near::nearest_within;
use whelm_yaml::{Document, Kind, Lines, Node, Scalar};

use crate::Error;

/// One file may serve for both the clusters and the GitRepo.
const FLEET_KINDS: &[&str] = &["Cluster", "ClusterGroup", "GitRepo"];

/// Labels, annotations or any other map of strings.
pub(crate) type Labels = BTreeMap<String, String>;

/// A YAML file's text, under the path that messages give it.
pub(crate) struct File {
    pub path: PathBuf,
    pub text: Vec<u8>,
}

impl File {
    pub(crate) fn read(path: PathBuf) -> crate::Result<Self> {
        let text = std::fs::read(&path).map_err(|cause| Error::file(path.display(), cause))?;
        Ok(Self { path, text })
    }

    /// Checks the first document, and has `read` pick from it. A file without one gives the default.
    pub(crate) fn first_document<T: Default>(&self, read: impl FnOnce(Node) -> Result<T>) -> crate::Result<T> {
        let document =
            Document::first(&self.text).map_err(|error| Fault::from(error).in_file(&self.path, &self.text))?;
        let Some(root) = document.root(&self.text) else { return Ok(T::default()) };
        checked(root).and_then(read).map_err(|fault| fault.in_file(&self.path, root.source()))
    }
}

/// Calls `read` with each object of one of Fleet's `kinds` in a stream of documents, or in the lists among them.
pub(crate) fn fleet_objects(
    text: &[u8],
    kinds: &[&str],
    notes: &mut Notes,
    mut read: impl FnMut(&str, Node, &mut Notes) -> Result,
) -> crate::Result<()> {
    let path = notes.path;
    let document = Document::all(text).map_err(|error| Fault::from(error).in_file(path, text))?;
    let mut visit = |root: Node| {
        if root.kind() != Kind::Mapping && !is_null(root) {
            return Err(mismatch("each document", root, "a Kubernetes object"));
        }
        let objects = checked(root)?.get("items").map_or(Ok(vec![root]), |list| items("items", list))?;
        for object in objects.into_iter().filter(|object| !is_null(*object)) {
            let (kind, api_version) = (written_at(object, &["kind"])?, written_at(object, &["apiVersion"])?);
            if kind.is_empty() {
                return Err(Fault::at(object, format!("the object has no kind; expected {}", kinds.join(" or "))));
            }
            // Rancher and Cluster API have kinds of the same names.
            let is_fleets = api_version.is_empty() || api_version.starts_with("fleet.cattle.io/");
            match (kinds.contains(&&*kind), is_fleets) {
                (true, true) => read(&kind, object, notes)?,
                (true, false) => {
                    notes.warn(object, format_args!("skipping a {kind} of {api_version}, which is not Fleet's"))
                }
                (false, true) if !FLEET_KINDS.contains(&&*kind) => {
                    notes.warn(object, format_args!("skipping the kind {kind:?}; expected {}", kinds.join(" or ")));
                }
                (false, _) => {}
            }
        }
        Ok(())
    };
    document.roots(text).try_for_each(|root| visit(root).map_err(|fault| fault.in_file(path, root.source())))
}

/// Refuses runaway aliases before anything follows them.
fn checked(root: Node<'_>) -> Result<Node<'_>> {
    Ok(whelm_yaml::check(root).map(|()| root)?)
}

/// What a number or a boolean means where a string belongs.
#[derive(Clone, Copy)]
pub(crate) enum Strings {
    /// An error. Fleet's YAML library converts nothing inside embedded structs, which is where the options are.
    Strict,
    /// Its value, printed again: `1.10` is `1.1`, and `yes` is `true`.
    Converted,
    /// The text in the file.
    Written,
}

impl Strings {
    /// Reads a string. Null is empty.
    pub(crate) fn text(self, name: &str, node: Node) -> Result<String> {
        if node.kind() != Kind::Scalar {
            return Err(mismatch(name, node, "a string"));
        }
        match (node.resolve()?, self) {
            (scalar @ (Scalar::Null | Scalar::Str(_)), _) | (scalar, Self::Converted) => Ok(scalar.into_text().into()),
            (_, Self::Written) => Ok(node.text().into()),
            (_, Self::Strict) => Err(Fault::at(node, format!("{name} must be a string: write \"{}\"", node.text()))),
        }
    }

    pub(crate) fn list(self, name: &str, node: Node) -> Result<Vec<String>> {
        items(name, node)?.into_iter().map(|item| self.text(&format!("each item of {name}"), item)).collect()
    }

    pub(crate) fn map(self, name: &str, node: Node) -> Result<Labels> {
        let read = |(key, value): Entry| self.text(&key, value).map(|text| (key.into_owned(), text));
        record::entries(name, node)?.into_iter().map(read).collect()
    }
}

/// The items of a list. Null has none.
pub(crate) fn items<'a>(name: &str, node: Node<'a>) -> Result<Vec<Node<'a>>> {
    if node.kind() != Kind::Sequence && !is_null(node) {
        return Err(mismatch(name, node, "a list"));
    }
    Ok(node.children().map(Node::target).collect())
}

/// The node at the end of a path of keys, unless it is missing or null.
pub(crate) fn node_at<'a>(node: Node<'a>, path: &[&str]) -> Option<Node<'a>> {
    path.iter().try_fold(node, |node, key| node.get(key)).filter(|node| !is_null(*node))
}

/// The string at the end of a path of keys, or an empty one.
pub(crate) fn written_at(node: Node, path: &[&str]) -> Result<String> {
    node_at(node, path).map_or(Ok(String::new()), |found| Strings::Written.text(&path.join("."), found))
}

/// A line of a file.
#[derive(Clone)]
pub(crate) struct Place {
    path: PathBuf,
    line: usize,
}

impl Place {
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        Error::File { path: self.path.display().to_string(), line: Some(self.line), cause: cause.to_string() }
    }
}

/// Finds places in one file, and collects the warnings about it.
pub(crate) struct Notes<'a> {
    path: &'a Path,
    warnings: &'a mut Vec<String>,
    lines: Option<Lines>,
}

impl<'a> Notes<'a> {
    pub(crate) fn new(path: &'a Path, warnings: &'a mut Vec<String>) -> Self {
        Self { path, warnings, lines: None }
    }

    pub(crate) fn place(&mut self, node: Node) -> Place {
        let lines = self.lines.get_or_insert_with(|| Lines::of(node.source()));
        Place { path: self.path.into(), line: lines.line_at(node.span().start) }
    }

    pub(crate) fn warn(&mut self, node: Node, what: impl Display) {
        let place = self.place(node);
        self.warnings.push(place.error(what).to_string());
    }

    /// Fleet passes over keys that it does not know, so mention one that is nearly among the `known`.
    pub(crate) fn unread_key(&mut self, (key, value): &Entry, known: &[&str]) {
        let is_known = known.iter().any(|one| one.eq_ignore_ascii_case(key));
        if let Some(meant) = nearest_within(key.len().div_ceil(8), key, known).filter(|_| !is_known) {
            self.warn(*value, format_args!("Fleet ignores the unknown key {key}; did you mean {meant}?"));
        }
    }
}
