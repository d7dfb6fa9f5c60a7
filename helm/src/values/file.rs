//! A parsed values file.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use whelm_engine::{Context, Map, Source, Value};
use whelm_yaml::{Document, Node};

use super::coalesce::overlay;
use crate::record::{self, Fault};
use crate::{HelmVersion, Observer, Result};

/// The size of the buffer through which Helm 4 reads lines.
const LINE_BUFFER: usize = 4096;

/// A chart's `values.yaml`, or a file given with `--values`. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct ValuesFile {
    path: PathBuf,
    text: Arc<Vec<u8>>,
    /// Each document that counts, with the part of `text` that it was parsed from.
    documents: Arc<[(Range<usize>, Document)]>,
    warning: Option<String>,
}

impl ValuesFile {
    /// Parses `text` as this version of Helm would. `path` is only for messages.
    pub fn parse(path: impl AsRef<Path>, text: impl Into<Vec<u8>>, helm: HelmVersion) -> Result<Self> {
        Self::of_shared(path.as_ref(), Arc::new(text.into()), helm)
    }

    pub(crate) fn of_shared(path: &Path, mut text: Arc<Vec<u8>>, helm: HelmVersion) -> Result<Self> {
        let mut warning = None;
        let ranges = if helm.behaviours().merges_values_documents {
            let unfinished = text.rsplit_str("\n").next().unwrap_or_default().len();
            if unfinished > 0 && unfinished.is_multiple_of(LINE_BUFFER) {
                warning = Some(format!(
                    "{}: Helm {helm} would drop the last line, which has {unfinished} bytes and no line break. \
                     whelm reads it; add a line break so that both do",
                    path.display()
                ));
            }
            if unfinished > 0 || text.contains_str("\r\n") {
                let mut lines = text.replace("\r\n", "\n");
                lines.extend((unfinished > 0).then_some(b'\n'));
                text = Arc::new(lines);
            }
            cut(&text)
        } else {
            Ok(std::iter::once(0..text.len()).collect())
        };
        let parse = |range: Range<usize>| match Document::first(&text[range.clone()]) {
            Ok(document) => Ok((range, document)),
            Err(error) => Err(Fault::from(error).after(range.start)),
        };
        let documents = ranges.and_then(|ranges| ranges.into_iter().map(parse).collect());
        let documents = documents.map_err(|fault| fault.in_file(path, &text))?;
        Ok(Self { path: path.into(), text, documents, warning })
    }

    /// Says so if the real Helm would lose part of this file.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The path and the text, with its line ends as they were parsed.
    pub fn source(&self) -> Source {
        Source { name: self.path.to_string_lossy().into(), text: self.text.clone() }
    }

    /// Each document that counts and is not empty, with the byte of the text at which it begins.
    pub fn roots(&self) -> impl Iterator<Item = (usize, Node<'_>)> {
        self.documents
            .iter()
            .filter_map(|(range, document)| Some((range.start, document.root(&self.text[range.clone()])?)))
    }

    /// A fresh copy of the values.
    pub(crate) fn decode(&self, cx: &Context, is_default: bool, observer: &mut dyn Observer) -> Result<Map> {
        let mut values = Map::default();
        for (start, root) in self.roots() {
            let refuse = |fault: Fault| fault.after(start).in_file(&self.path, &self.text);
            let decoded = whelm_funcs::formats::from_yaml_node(root).map_err(|error| refuse(error.into()))?;
            observer.decoded(self, is_default, start, root, &decoded);
            match decoded {
                Value::Map(map) if values.is_empty() => values = map,
                Value::Map(map) => overlay(cx, &values, &map)?,
                Value::Nil => {}
                _ => return Err(refuse(record::mismatch("the values", root, "a map"))),
            }
        }
        Ok(values)
    }
}

/// Cuts at each line that starts with `---`, before any YAML is read. Every line of `text` has its line break.
fn cut(text: &[u8]) -> record::Result<Vec<Range<usize>>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    for dashes in crate::manifests::separator_lines(text) {
        let line = text[dashes..].lines_with_terminator().next().unwrap_or_default();
        if !matches!(line[3..].trim_start_with(char::is_whitespace), [] | [b'#', ..]) {
            return Err(Fault { offset: dashes, cause: "only a comment may follow the document separator ---".into() });
        }
        if dashes > start {
            ranges.push(start..dashes);
            start = dashes + line.len();
        }
    }
    ranges.push(start..text.len());
    Ok(ranges)
}
