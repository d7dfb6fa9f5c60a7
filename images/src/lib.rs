//! Finds container images in Kubernetes objects and Helm values, and updates them in place.
//!
//! ```
//! use whelm_images::{find, set};
//!
//! let values = b"image:\n  repository: acme/web\n  tag: v1 # pinned\n";
//! assert_eq!(find(values)?[0].reference.to_string(), "acme/web:v1");
//!
//! let update = set(values, &"acme/web:1.10".parse()?, None)?;
//! assert_eq!(update.text, b"image:\n  repository: acme/web\n  tag: \"1.10\" # pinned\n");
//! # Ok::<(), whelm_images::Error>(())
//! ```

mod fields;
mod map;
mod reference;
mod search;
mod splice;
mod update;

pub use reference::Reference;
pub use update::{Update, set};

use whelm_yaml::{Document, Lines};

/// One use of an image in a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Which document of the file, from 0. Empty ones count.
    pub doc: usize,
    /// The reference string or image map, as `--set` would name it.
    pub path: String,
    /// The parts as they are written, joined.
    pub reference: Reference,
    /// The line of the tag, or of the name if the tag has no field of its own.
    pub line: usize,
    /// What Helm prints for a tag that lacks the quotes to be a string.
    pub retyped_tag: Option<String>,
}

/// Why images could not be found or updated.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text is not YAML that Helm or Kubernetes would read.
    #[error("invalid YAML: {}", .0.kind())]
    Yaml(whelm_yaml::Error),
    /// The text is not an image reference.
    #[error("{text:?} is not an image reference: {reason}")]
    Reference {
        /// The text.
        text: String,
        /// The rule that it breaks.
        reason: &'static str,
    },
    /// There is nothing to set.
    #[error("{0} has no tag; write NAME:TAG or NAME:TAG@DIGEST")]
    NoTag(String),
    /// An anchor ties the image to one that must not change.
    #[error("the update would also change {} at {}, which shares an anchor with it", .0.reference, .0.path)]
    Shared(Box<Image>),
    /// The image is written in a way that an edit of its tag would break.
    #[error("cannot update {} at {} as it is written; put its tag in quotes", .0.reference, .0.path)]
    Uneditable(Box<Image>),
}

impl Error {
    /// The line of the file that is at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Yaml(error) => Some(error.line()),
            Self::Shared(image) | Self::Uneditable(image) => Some(image.line),
            Self::Reference { .. } | Self::NoTag(_) => None,
        }
    }
}

/// Every image in a YAML file, in file order. An alias counts as another use.
pub fn find(source: &[u8]) -> Result<Vec<Image>, Error> {
    let document = Document::all(source).map_err(Error::Yaml)?;
    Ok(describe(&search::search(&document, source)?))
}

fn describe(found: &[search::Found]) -> Vec<Image> {
    let Some(first) = found.first() else { return Vec::new() };
    let lines = Lines::of(first.fields.name.value().source());
    let describe_one = |found: &search::Found| Image {
        doc: found.doc,
        path: found.path.clone(),
        reference: found.reference.clone(),
        line: lines.line_at(found.fields.tag.unwrap_or(found.fields.name).value().span().start),
        retyped_tag: found.fields.tag.and_then(fields::Field::retyped),
    };
    found.iter().map(describe_one).collect()
}
