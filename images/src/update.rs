//! Sets the tag and digest of every use of an image, and proves that no other image changed.

use whelm_yaml::Document;

use crate::search::search;
use crate::splice::{self, Splice};
use crate::{Error, Image, Reference, describe, find};

/// A file after [`set`].
#[derive(Debug)]
pub struct Update {
    /// The whole file.
    pub text: Vec<u8>,
    /// How many uses of the image it has, counting those that were up to date.
    pub matches: usize,
}

/// Gives each image of `wanted`'s repository its tag and digest, or only the image at `path`.
///
/// If `wanted` has no digest, an old one is cleared, unless the tag stays the same.
pub fn set(source: &[u8], wanted: &Reference, path: Option<&str>) -> Result<Update, Error> {
    let tag = wanted.tag.as_deref().ok_or_else(|| Error::NoTag(wanted.to_string()))?;
    let document = Document::all(source).map_err(Error::Yaml)?;
    let found = search(&document, source)?;
    let is_chosen = |at: &str, old: &Reference| path.is_none_or(|path| path == at) && old.same_repository(wanted);
    let updated = |old: &Reference| {
        let digest = wanted.digest.as_ref().or(old.digest.as_ref().filter(|_| old.tag == wanted.tag));
        Reference { name: old.name.clone(), tag: wanted.tag.clone(), digest: digest.cloned() }
    };

    let chosen: Vec<_> = found.iter().filter(|image| is_chosen(&image.path, &image.reference)).collect();
    let changes =
        chosen.iter().flat_map(|image| image.fields.changes(tag, updated(&image.reference).digest.as_deref()));
    let splices: Vec<_> = changes.map(Splice::of).collect();
    let Some(first) = chosen.first().filter(|_| !splices.is_empty()) else {
        return Ok(Update { text: source.into(), matches: chosen.len() });
    };
    let mut text = splice::apply(first.fields.name.value().source(), splices);
    if document.is_transcoded() {
        text = encode_utf16(&text, source);
    }

    // Anchors and merges carry an edit to other places, and reading the result is the sure way to see where.
    let after = find(&text);
    let mut remaining = after.iter().flatten().peekable();
    for before in describe(&found) {
        let is_here = |image: &&Image| (image.doc, &image.path) == (before.doc, &before.path);
        let now = remaining.next_if(is_here).map(|image| &image.reference);
        if is_chosen(&before.path, &before.reference) {
            if now != Some(&updated(&before.reference)) {
                return Err(Error::Uneditable(before.into()));
            }
        } else if after.is_ok() && now != Some(&before.reference) {
            return Err(Error::Shared(before.into()));
        }
    }
    match remaining.next() {
        Some(new) => Err(Error::Shared(new.clone().into())),
        None => Ok(Update { text, matches: chosen.len() }),
    }
}

/// Encodes `text` in the byte order of `original`, with its mark.
fn encode_utf16(text: &[u8], original: &[u8]) -> Vec<u8> {
    let bytes = if original.starts_with(b"\xFF") { u16::to_le_bytes } else { u16::to_be_bytes };
    [0xFEFF].into_iter().chain(String::from_utf8_lossy(text).encode_utf16()).flat_map(bytes).collect()
}
