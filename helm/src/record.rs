//! Reads YAML into typed records, as `sigs.k8s.io/yaml` reads it into Go structs.
//!
//! Field names match in any case, numbers and booleans pass for strings, and a record is read over what it held.

use std::borrow::Cow;
use std::path::Path;

use whelm_yaml::{Document, ErrorKind, Kind, Node, Scalar};

use crate::{Error, saved_as};

/// What is wrong with some YAML, and at which byte.
pub struct Fault {
    /// The byte at fault.
    pub offset: usize,
    /// What is wrong.
    pub cause: String,
}

/// The result of reading a record.
pub type Result<T = (), E = Fault> = std::result::Result<T, E>;

impl Fault {
    /// A fault at the start of `node`.
    pub fn at(node: Node, cause: impl Into<String>) -> Self {
        Self { offset: node.span().start, cause: cause.into() }
    }

    /// The cause, with advice if the way that `text` was saved is to blame.
    pub(crate) fn explained(&self, text: &[u8]) -> String {
        match saved_as::yaml_hint(text, self.offset) {
            Some(hint) => format!("{} ({hint})", self.cause),
            None => self.cause.clone(),
        }
    }

    /// The same fault, in a text that has `before` more bytes in front.
    pub(crate) fn after(self, before: usize) -> Self {
        Self { offset: before + self.offset, ..self }
    }

    /// The error for a file with this `text`.
    pub fn in_file(self, path: &Path, text: &[u8]) -> Error {
        Error::file_at(path.display(), text, self.offset, self.explained(text))
    }
}

impl From<whelm_yaml::Error> for Fault {
    fn from(error: whelm_yaml::Error) -> Self {
        Self { offset: error.offset(), cause: error.kind().to_string() }
    }
}

/// The name of a field or key, and its value.
pub type Entry<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Default)]
pub(crate) struct Reader {
    /// The infinite numbers that were read as text. JSON cannot hold any other.
    excused: Vec<usize>,
}

impl Reader {
    /// Parses the first document of `source` into `tape`, checks all of it, and has `read` pick from its top node.
    pub(crate) fn document(tape: &mut Document, source: &[u8], read: impl FnOnce(&mut Self, Node) -> Result) -> Result {
        tape.parse_first(source)?;
        let Some(root) = tape.root(source) else { return Ok(()) };
        let not_finite = match whelm_yaml::check(root) {
            Err(error) if !matches!(error.kind(), ErrorKind::NotFinite(_)) => return Err(error.into()),
            checked => checked.is_err(),
        };
        let mut reader = Self::default();
        read(&mut reader, root)?;
        reader.excused.sort_unstable();
        let mut pending = Vec::from_iter(not_finite.then_some(root));
        while let Some(node) = pending.pop() {
            if is_not_finite(node) && reader.excused.binary_search(&node.id()).is_err() {
                return Err(Fault::at(node, format!("unsupported value: {}", node.text())));
            }
            pending.extend(node.entries().map(|(_, value)| value));
            pending.extend(node.children().filter(|_| node.kind() == Kind::Sequence));
        }
        Ok(())
    }

    /// Takes back the excuse for the infinite numbers read so far.
    pub(crate) fn refuse_infinities(&mut self) {
        self.excused.clear();
    }

    /// Reads a string. Null leaves it as it was.
    pub(crate) fn text(&mut self, (name, node): &Entry, text: &mut String) -> Result {
        if let Some(found) = self.scalar_text(name, *node)? {
            *text = found.into_owned();
        }
        Ok(())
    }

    /// The text of a scalar, or `None` for null.
    pub(crate) fn scalar_text<'a>(&mut self, name: &str, node: Node<'a>) -> Result<Option<Cow<'a, str>>> {
        if node.kind() != Kind::Scalar {
            return Err(mismatch(name, node, "a string"));
        }
        Ok(match node.resolve()? {
            Scalar::Null => None,
            scalar => {
                self.excused.extend(is_infinite_or_nan(&scalar).then_some(node.id()));
                Some(scalar.into_text())
            }
        })
    }

    /// Reads a list, each item over the one that had its place. Null clears it.
    pub(crate) fn list<T: Default>(
        &mut self,
        (name, node): &Entry,
        list: &mut Option<Vec<T>>,
        mut read: impl FnMut(&mut Self, &Entry, &mut T) -> Result,
    ) -> Result {
        if is_null(*node) {
            *list = None;
            return Ok(());
        }
        if node.kind() != Kind::Sequence {
            return Err(mismatch(name, *node, "a list"));
        }
        let (items, name) = (list.get_or_insert_default(), format!("each item of {name}"));
        items.resize_with(node.children().count(), T::default);
        node.children().zip(items).try_for_each(|(child, item)| read(self, &(Cow::from(&name), child.target()), item))
    }
}

/// Reads a boolean. Null leaves it as it was.
pub fn switch((name, node): &Entry, switch: &mut bool) -> Result {
    match node.resolve()? {
        Scalar::Bool(found) => *switch = found,
        Scalar::Null => {}
        _ => return Err(mismatch(name, *node, "true or false")),
    }
    Ok(())
}

/// A map's entries in the order that Go reads them: by key, with only the last of equal keys. Null has none.
pub fn entries<'a>(name: &str, node: Node<'a>) -> Result<Vec<Entry<'a>>> {
    if node.kind() != Kind::Mapping && !is_null(node) {
        return Err(mismatch(name, node, "a map"));
    }
    let named = |(key, value): (Node<'a>, Node<'a>)| Ok((key.resolve()?.into_text(), value.target()));
    let mut entries = node.merged_entries().into_iter().rev().map(named).collect::<Result<Vec<Entry>>>()?;
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries.dedup_by(|a, b| a.0 == b.0);
    Ok(entries)
}

/// The name of an entry in lower case, as Go folds it to match a field.
pub fn folded<'e>((name, _): &'e Entry) -> Cow<'e, str> {
    if name.bytes().all(|byte| byte.is_ascii_lowercase()) { Cow::from(&**name) } else { name.to_lowercase().into() }
}

/// Whether this is null, in any spelling.
pub fn is_null(node: Node) -> bool {
    matches!(node.resolve(), Ok(Scalar::Null))
}

fn is_not_finite(node: Node) -> bool {
    node.kind() == Kind::Scalar && node.resolve().is_ok_and(|scalar| is_infinite_or_nan(&scalar))
}

fn is_infinite_or_nan(scalar: &Scalar) -> bool {
    matches!(scalar, Scalar::Float(number) if !number.is_finite())
}

/// Says that `name` must be what is `wanted`, and what it is instead.
pub fn mismatch(name: &str, node: Node, wanted: &str) -> Fault {
    let got = match node.kind() {
        Kind::Mapping => "a map",
        Kind::Sequence => "a list",
        _ if is_null(node) => "nothing",
        _ => "a plain value",
    };
    Fault::at(node, format!("{name} must be {wanted}, not {got}"))
}
