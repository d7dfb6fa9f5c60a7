//! Post-rendering: passing a release's output through another program.
//!
//! Helm 4 joins all templates' output into one stream, marks each object with its template's name, and afterwards
//! sorts the objects back by those marks. Both steps rewrite the YAML, so the final bytes depend on how.

mod comments;
mod tree;

use std::collections::BTreeMap;

use bstr::ByteSlice;
use whelm_yaml::{Document, Kind, Scalar};

use self::tree::{Item, Tree};
use crate::manifests::documents_of;
use crate::{Error, Rendered, RenderedFile, Result, Splitter};

const MARK: &str = "postrenderer.helm.sh/postrender-filename";
const SEPARATOR: &[u8] = b"---\n";

impl Rendered {
    /// The stream that Helm 4 gives a post-renderer.
    pub fn merged(&self) -> Result<Vec<u8>> {
        let mut documents = Vec::new();
        for RenderedFile { name, text } in &self.templates {
            let mut mark = |tree: &mut Tree| {
                tree.root.remove_empty_annotations();
                let annotations = tree.root.get_or_add("metadata").and_then(|found| found.get_or_add("annotations"));
                let mark = annotations.and_then(|found| found.get_or_add(MARK));
                *mark.ok_or("metadata and its annotations must be maps")? = Item::quoted(name);
                documents.push(tree.write());
                Ok(())
            };
            let marked = match self.behaviours.splitter {
                Splitter::Trims => each_object(&with_separators_unglued(text), &mut mark),
                // From Helm 4.2 on, the usual cutting comes first.
                splitter => {
                    documents_of(text, splitter).into_iter().try_for_each(|at| each_object(&text[at], &mut mark))
                }
            };
            marked.map_err(|cause| Error::Usage(format!("error merging manifests: parsing {name}: {cause}")))?;
        }
        Ok(documents.join(SEPARATOR))
    }

    /// Replaces the templates' output by what a Helm 4 post-renderer made of [`Self::merged`].
    pub fn replace_from_merged(&mut self, stream: &[u8]) -> Result<()> {
        let mut files = BTreeMap::<String, Vec<Vec<u8>>>::new();
        let mut count = 0;
        let sorted = each_object(stream, |tree| {
            let annotations = tree.root.get("metadata").and_then(|metadata| metadata.get("annotations"));
            let mark = annotations.and_then(|found| found.remove(MARK)).filter(|mark| !mark.text.is_empty());
            let name =
                mark.map_or(format!("generated-by-postrender-{count}.yaml"), |mark| mark.text.to_str_lossy().into());
            tree.root.remove_empty_annotations();
            files.entry(name).or_default().push(tree.write());
            count += 1;
            Ok(())
        });
        sorted.map_err(|cause| Error::Usage(format!("error while parsing post rendered output: {cause}")))?;
        self.templates =
            files.into_iter().map(|(name, texts)| RenderedFile { name, text: texts.join(SEPARATOR) }).collect();
        Ok(())
    }
}

impl Item<'_> {
    fn remove_empty_annotations(&mut self) {
        if let Some(metadata) = self.get("metadata") {
            metadata.remove_if_empty("annotations");
        }
        self.remove_if_empty("metadata");
    }
}

/// Breaks the line in `---kind: X`, which a `{{-` after a separator leaves.
fn with_separators_unglued(text: &[u8]) -> Vec<u8> {
    let parts = text.lines_with_terminator().flat_map(|line| match line.strip_prefix(b"---") {
        Some(rest @ [next, ..]) if !next.is_ascii_whitespace() => [SEPARATOR, rest],
        _ => [line, b""],
    });
    parts.flatten().copied().collect()
}

/// Visits each object in `text`. A `List` that stands alone gives its items.
fn each_object(text: &[u8], mut visit: impl FnMut(&mut Tree) -> Result<(), String>) -> Result<(), String> {
    let text = text.replace("\r\n", "\n");
    let pieces = pieces(&text)?;
    for &(first_line, piece) in &pieces {
        let at_line = |line: usize, cause: &dyn std::fmt::Display| format!("line {}: {cause}", first_line + line);
        let document = Document::first(piece).map_err(|error| at_line(error.line(), error.kind()))?;
        let Some(root) = document.root(piece).filter(|root| root.resolve() != Ok(Scalar::Null)) else { continue };
        if root.kind() != Kind::Mapping {
            return Err(at_line(root.position().0, &"expected a map"));
        }
        let mut tree = Tree::read(root)?;
        let is_list = tree.root.get("kind").is_some_and(|kind| matches!(&*kind.text, b"List" | b"ResourceList"));
        match (is_list && pieces.len() == 1).then(|| tree.root.remove("items")).flatten() {
            Some(items) => {
                for entry in items.entries {
                    tree.promote(entry);
                    visit(&mut tree)?;
                }
            }
            None => visit(&mut tree)?,
        }
    }
    Ok(())
}

/// Cuts at lines that start with `---`, and gives the number of lines before each piece.
/// A separator counts only with a line break of its own on both sides.
fn pieces(text: &[u8]) -> Result<Vec<(usize, &[u8])>, String> {
    let mut pieces = Vec::new();
    let (mut first_line, mut start, mut at) = (0, 0, 0);
    for (number, line) in text.lines_with_terminator().enumerate() {
        if let Some(rest) = line.strip_prefix(b"---").filter(|_| at > start && line.ends_with(b"\n")) {
            if !matches!(rest.trim_ascii(), [] | [b'#', ..]) {
                return Err(format!(
                    "line {}: invalid document separator: {}",
                    number + 1,
                    line.trim_ascii().as_bstr()
                ));
            }
            pieces.push((first_line, &text[start..at]));
            (first_line, start) = (number + 1, at + line.len());
        }
        at += line.len();
    }
    pieces.push((first_line, &text[start..]));
    Ok(pieces)
}
