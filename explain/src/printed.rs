//! Finds manifests again in the text that `helm template` prints.

use std::collections::VecDeque;

use bstr::ByteSlice;
use foldhash::HashMap;
use whelm_helm::{Manifest, Manifests};

const HEADER: &[u8] = b"---\n# Source: ";

/// A manifest in the printed text.
pub(crate) struct Printed<'m> {
    /// Where Helm's `---` line begins.
    pub header: usize,
    /// Where the manifest's own text begins.
    pub start: usize,
    pub manifest: &'m Manifest<'m>,
}

/// Goes by the text, since `--show-only` picks and reorders pieces of what would have been printed.
pub(crate) fn locate<'m>(manifests: &'m Manifests<'m>, text: &[u8]) -> Vec<Printed<'m>> {
    let mut by_name: HashMap<&[u8], VecDeque<&Manifest>> = HashMap::default();
    for manifest in manifests.crds.iter().chain(&manifests.resources).chain(&manifests.hooks) {
        by_name.entry(manifest.file.name.as_bytes()).or_default().push_back(manifest);
    }
    let (mut printed, mut position) = (Vec::new(), 0);
    while let Some(header) = text[position..].find(HEADER).map(|offset| position + offset) {
        position = header + HEADER.len();
        let Some((name, rest)) = text[position..].split_once_str("\n") else { break };
        let Some(candidates) = by_name.get_mut(name) else { continue };
        let whole = candidates.iter().position(|manifest| rest.starts_with(manifest.text().trim_ascii_end()));
        let Some(manifest) = candidates.remove(whole.unwrap_or(0)) else { continue };
        // A pattern may be given twice.
        candidates.push_back(manifest);
        let start = text.len() - rest.len();
        printed.push(Printed { header, start, manifest });
        position = start + whole.map_or(0, |_| manifest.text().trim_ascii_end().len());
    }
    printed
}
