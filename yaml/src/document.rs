//! The parsed form: a flat table of nodes in source order.

use std::ops::Range;

use crate::input::transcode_utf16;
use crate::parse::Parser;
use crate::{Error, ErrorKind, Kind, Node, Style};

/// Parsed YAML, one document or several. It holds offsets, so it is read together with the bytes it was parsed from.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Each collection is followed by its descendants, and each root by the next.
    pub(crate) entries: Vec<Entry>,
    /// Sorted by node.
    pub(crate) properties: Vec<Properties>,
    /// The source as UTF-8, if it came as UTF-16.
    transcoded: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub kind: Kind,
    pub style: Style,
    /// Whether a scalar's value is its source text, less any quotes.
    pub verbatim: bool,
    pub tagged: bool,
    pub start: u32,
    pub end: u32,
    /// For a collection, the entry after its last descendant; for an alias, its target; for a block scalar, its
    /// indentation.
    pub link: u32,
}

impl Entry {
    #[inline(always)]
    pub fn new(kind: Kind, start: u32, end: u32) -> Self {
        Self { kind, style: Style::Plain, verbatim: true, tagged: false, start, end, link: 0 }
    }
}

const _: () = assert!(size_of::<Entry>() == 16);

/// A node's anchor and tag, which few nodes have.
#[derive(Clone, Debug, Default)]
pub(crate) struct Properties {
    pub node: u32,
    pub anchor: Option<Range<usize>>,
    pub tag: Option<String>,
}

impl Document {
    /// Parses the first document, and reads no further than go-yaml's `Unmarshal` does.
    pub fn first(source: &[u8]) -> Result<Self, Error> {
        let mut document = Self::default();
        document.parse_first(source).map(|()| document)
    }

    /// Parses every document, as go-yaml's `Decoder` does.
    pub fn all(source: &[u8]) -> Result<Self, Error> {
        let mut document = Self::default();
        document.parse(source, |parser| parser.all_documents()).map(|()| document)
    }

    /// Like [`Self::all`], but as libyaml 0.2.5 reads: `?` may stand in a plain scalar in brackets, and `\/` is an escape.
    pub fn all_as_libyaml(source: &[u8]) -> Result<Self, Error> {
        let mut document = Self::default();
        let parse = |parser: &mut Parser| {
            parser.scanner.libyaml = true;
            parser.all_documents()
        };
        document.parse(source, parse).map(|()| document)
    }

    /// Like [`Self::first`], but reuses this value's memory. After an error it is empty.
    pub fn parse_first(&mut self, source: &[u8]) -> Result<(), Error> {
        self.parse(source, |parser| parser.first_document())
    }

    fn parse(&mut self, source: &[u8], run: fn(&mut Parser) -> Result<(), Error>) -> Result<(), Error> {
        self.entries.clear();
        self.properties.clear();
        self.transcoded = transcode_utf16(source)?;
        let source = self.transcoded.as_deref().unwrap_or(source);
        // No byte makes more than three nodes, so this keeps offsets and node numbers within 32 bits.
        if source.len() > 1 << 30 {
            return Err(Error::new(ErrorKind::Encoding("input is larger than 1 GiB"), source, 0));
        }
        self.entries.reserve((source.len() / 16).min(1024));
        let parsed = run(&mut Parser::new(source, &mut self.entries, &mut self.properties));
        parsed.inspect_err(|_| self.entries.clear())
    }

    /// The first document's top node, or `None` if the source has only comments and white space.
    pub fn root<'a>(&'a self, source: &'a [u8]) -> Option<Node<'a>> {
        self.roots(source).next()
    }

    /// Each document's top node. An empty document has an empty plain scalar.
    pub fn roots<'a>(&'a self, source: &'a [u8]) -> crate::Children<'a> {
        Node::siblings(self, self.transcoded.as_deref().unwrap_or(source), 0..self.entries.len() as u32)
    }

    /// Whether the source was UTF-16, so that spans refer to [`Node::source`] and not to the caller's bytes.
    pub fn is_transcoded(&self) -> bool {
        self.transcoded.is_some()
    }
}
