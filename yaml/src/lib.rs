//! Reads and writes YAML as go-yaml does.
//!
//! Parsing fills a [`Document`], a flat table of nodes that refer to the source by offset. A [`Node`] walks it, and
//! [`decode`] turns it into a caller's values by the rules of `sigs.k8s.io/yaml`. An [`Emitter`] writes.
//!
//! ```
//! use whelm_yaml::{Document, Scalar};
//!
//! let source = b"image:\n  tag: 1.10\n";
//! let document = Document::first(source)?;
//! let root = document.root(source).expect("the source is not empty");
//! let tag = root.get("image").and_then(|image| image.get("tag")).expect("the key is there");
//! assert_eq!(tag.span(), 14..18);
//! assert_eq!(tag.resolve()?, Scalar::Float(1.1));
//! # Ok::<(), whelm_yaml::Error>(())
//! ```

mod chars;
mod decode;
mod document;
mod emit;
mod error;
mod go_value;
mod input;
mod json;
mod lines;
mod node;
mod parse;
mod resolve;
mod scan;
mod timestamp;
mod unfold;

pub use decode::{Builder, check, decode};
pub use document::Document;
pub use emit::{Dialect, Emitter, Layout, reads_as_string, sort_keys};
pub use error::{Error, ErrorKind};
pub use json::to_json;
pub use lines::Lines;
pub use node::{Children, Kind, Node, Style};
pub use resolve::{Scalar, format_float, resolve_plain};

/// How deep collections may nest, in go-yaml and in Go's `encoding/json` alike.
pub const MAX_DEPTH: usize = 10_000;
