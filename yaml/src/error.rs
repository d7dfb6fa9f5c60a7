//! Why YAML was refused, in go-yaml's words.

use std::fmt;

use crate::chars::locate;

/// A problem and where it is. Displays as the Go libraries word it, since templates can print that text.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Inner>);

#[derive(Clone, Debug, PartialEq)]
struct Inner {
    kind: ErrorKind,
    offset: usize,
    /// Zero-based.
    line: usize,
}

/// What is wrong. Displays as the cause alone, without a prefix or a line.
#[derive(Clone, Debug, PartialEq)]
pub enum ErrorKind {
    /// The bytes are not text that YAML allows.
    Encoding(&'static str),
    /// The text does not split into tokens.
    Token(&'static str),
    /// The tokens do not form a document.
    Grammar(&'static str),
    /// An alias names no earlier anchor.
    UnknownAnchor(String),
    /// An alias is inside the node that it names.
    RecursiveAlias(String),
    /// Aliases expand to too much.
    ExcessiveAliasing,
    /// A scalar is not what its tag says.
    TagMismatch {
        /// The tag that the text has by itself.
        found: &'static str,
        /// The scalar.
        text: String,
        /// The tag that was written.
        wanted: String,
    },
    /// A `!!binary` scalar is not base64.
    InvalidBinary,
    /// `<<` has something other than maps for its value.
    InvalidMerge,
    /// A key is a collection, given here in Go's syntax.
    CollectionKey(String),
    /// A key is null or beyond `int64`. Each part is in Go's syntax.
    UnsupportedKey {
        /// The key's type.
        go_type: &'static str,
        /// The key.
        key: String,
        /// Its value.
        value: String,
    },
    /// A number is infinite or NaN, which JSON cannot hold.
    NotFinite(f64),
    /// Collections nest deeper than JSON may; holds the bracket that would open the one too many.
    TooDeep(char),
}

impl Error {
    /// An `offset` past the end stands for the line after an unfinished last line, where go-yaml ends the stream.
    #[cold]
    pub(crate) fn new(kind: ErrorKind, source: &[u8], offset: usize) -> Self {
        let line = locate(source, offset).0 + usize::from(offset > source.len());
        Self(Box::new(Inner { kind, offset: offset.min(source.len()), line }))
    }

    /// What is wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The byte offset at which the problem was noticed.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// The true line of the problem, from 1. The line in go-yaml's text is often missing or one less.
    pub fn line(&self) -> usize {
        self.0.line + 1
    }

    /// The text as `sigs.k8s.io/yaml`'s `Unmarshal` wraps it, which is what Helm shows.
    pub fn unmarshal_message(&self) -> String {
        match self.kind() {
            ErrorKind::TooDeep(_) => format!("error unmarshaling JSON: while decoding JSON: {self}"),
            _ => format!("error converting YAML to JSON: {self}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Inner { kind, line, .. } = &*self.0;
        match kind {
            // go-yaml counts from 0, leaves line 0 out, and corrects the count for scanner errors only.
            ErrorKind::Token(_) if *line > 0 => write!(f, "yaml: line {}: {kind}", line + 1),
            ErrorKind::Grammar(_) if *line > 0 => write!(f, "yaml: line {line}: {kind}"),
            ErrorKind::NotFinite(_) => write!(f, "json: {kind}"),
            ErrorKind::UnsupportedKey { .. } | ErrorKind::TooDeep(_) => kind.fmt(f),
            _ => write!(f, "yaml: {kind}"),
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Encoding(problem) | Self::Token(problem) | Self::Grammar(problem) => f.write_str(problem),
            Self::UnknownAnchor(name) => write!(f, "unknown anchor '{name}' referenced"),
            Self::RecursiveAlias(name) => write!(f, "anchor '{name}' value contains itself"),
            Self::ExcessiveAliasing => f.write_str("document contains excessive aliasing"),
            Self::TagMismatch { found, text, wanted } => write!(f, "cannot decode {found} `{text}` as a {wanted}"),
            Self::InvalidBinary => f.write_str("!!binary value contains invalid base64 data"),
            Self::InvalidMerge => f.write_str("map merge requires map or sequence of maps as the value"),
            Self::CollectionKey(key) => write!(f, "invalid map key: {key}"),
            Self::UnsupportedKey { go_type, key, value } => {
                write!(f, "unsupported map key of type: {go_type}, key: {key}, value: {value}")
            }
            Self::NotFinite(number) => write!(f, "unsupported value: {}", crate::format_float(*number)),
            Self::TooDeep(bracket) => write!(f, "invalid character '{bracket}' exceeded max depth"),
        }
    }
}

impl std::error::Error for Error {}
