//! The text that `helm template` prints.

use bstr::ByteSlice;

use super::{Manifest, Manifests, split};
use crate::{Error, Result, wildcard};

const SOURCE: &[u8] = b"# Source: ";

/// Which manifests to print.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// `--no-hooks`
    pub no_hooks: bool,
    /// `--skip-tests`
    pub skip_tests: bool,
    /// `--show-only`: patterns for paths below the top chart, such as `templates/*.yaml`.
    pub show_only: Vec<String>,
}

impl<'r> Manifests<'r> {
    /// What `helm template` prints.
    pub fn print(&self, selection: &Selection) -> Result<Vec<u8>> {
        let all = || self.crds.iter().chain(&self.resources).chain(&self.hooks);
        let mut text = Vec::with_capacity(all().map(|one| one.range.len() + one.file.name.len() + 16).sum());
        self.print_block(self.crds.iter().chain(&self.resources), &mut text);
        self.selected_hooks(selection).for_each(|hook| hook.print(&mut text));
        if selection.show_only.is_empty() { Ok(text) } else { self.show_only(&text, &selection.show_only) }
    }

    /// The CRDs and resources as Helm 3 gives them to a post-renderer.
    pub fn block(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.crds.iter().chain(&self.resources).for_each(|manifest| manifest.print(&mut text));
        text
    }

    /// Ends with exactly one line break, even when there are no manifests.
    pub(super) fn print_block<'m>(&self, manifests: impl Iterator<Item = &'m Manifest<'m>>, text: &mut Vec<u8>) {
        let start = text.len();
        match &self.post_rendered {
            Some(block) => text.extend_from_slice(split::trim_start(block)),
            None => manifests.for_each(|manifest| manifest.print(text)),
        }
        text.truncate(start + split::trim_end(&text[start..]).len());
        text.push(b'\n');
    }

    pub(super) fn selected_hooks(&self, selection: &Selection) -> impl Iterator<Item = &Manifest<'r>> {
        self.hooks.iter().filter(|hook| !(selection.no_hooks || (selection.skip_tests && hook.is_test)))
    }

    /// Helm cuts the printed text again, so this goes by its comments and not by the manifests.
    fn show_only(&self, text: &[u8], patterns: &[String]) -> Result<Vec<u8>> {
        let documents = split::documents(text, self.behaviours.splitter).into_iter().map(|range| &text[range]);
        let named: Vec<_> = documents.filter_map(|document| Some((source_path(document)?, document))).collect();
        let mut shown = Vec::new();
        for pattern in patterns {
            let pattern = pattern.replace(std::path::MAIN_SEPARATOR, "/");
            let before = shown.len();
            for (path, document) in &named {
                if wildcard::matches(&pattern, &path.to_str_lossy()) == Ok(true) {
                    shown.extend([b"---\n", *document, b"\n"].concat());
                }
            }
            if shown.len() == before {
                return Err(not_shown(&pattern));
            }
        }
        Ok(shown)
    }
}

pub(super) fn not_shown(pattern: &str) -> Error {
    Error::Usage(format!("could not find template {pattern} in chart"))
}

/// The path in a document's `# Source:` comment, without the top chart's name.
fn source_path(document: &[u8]) -> Option<&[u8]> {
    document.find_iter(SOURCE).find_map(|at| {
        let (chart, below) = document[at + SOURCE.len()..].split_once_str("/")?;
        below.split_str("\n").next().filter(|path| !chart.is_empty() && !path.is_empty())
    })
}

impl Manifest<'_> {
    pub(super) fn print(&self, text: &mut Vec<u8>) {
        for part in [b"---\n", SOURCE, self.file.name.as_bytes(), b"\n", self.text(), b"\n"] {
            text.extend_from_slice(part);
        }
    }
}
