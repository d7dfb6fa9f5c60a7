//! A cursor over a parsed document.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use foldhash::HashSet;

use crate::chars::{count_chars, locate};
use crate::document::{Entry, Properties};
use crate::resolve::resolve_tagged;
use crate::{Document, Error, ErrorKind, Scalar, resolve_plain, unfold};

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Text, possibly empty.
    Scalar,
    /// `*name`.
    Alias,
    /// A list.
    Sequence,
    /// A map.
    Mapping,
}

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A scalar without quotes, or an alias.
    Plain,
    /// `'text'`.
    SingleQuoted,
    /// `"text"`.
    DoubleQuoted,
    /// `|`.
    Literal,
    /// `>`.
    Folded,
    /// A collection laid out by indentation.
    Block,
    /// A collection in brackets.
    Flow,
}

/// One node of a [`Document`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    source: &'a [u8],
    entry: &'a Entry,
    index: u32,
}

/// Nodes that follow one another. Each step skips a whole subtree at once.
#[derive(Clone)]
pub struct Children<'a> {
    document: &'a Document,
    source: &'a [u8],
    indices: Range<u32>,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let index = self.indices.clone().next()?;
        let entry = self.document.entries.get(index as usize)?;
        let node = Node { document: self.document, source: self.source, entry, index };
        self.indices.start = node.subtree_end();
        Some(node)
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn siblings(document: &'a Document, source: &'a [u8], indices: Range<u32>) -> Children<'a> {
        Children { document, source, indices }
    }

    /// What this is.
    #[inline]
    pub fn kind(self) -> Kind {
        self.entry.kind
    }

    /// How this is written.
    #[inline]
    pub fn style(self) -> Style {
        self.entry.style
    }

    /// Whether this stands between brackets. Walks back to its parent.
    pub fn is_in_flow(self) -> bool {
        let is_parent =
            |entry: &&Entry| matches!(entry.kind, Kind::Sequence | Kind::Mapping) && entry.link > self.index;
        self.document.entries[..self.id()].iter().rfind(is_parent).is_some_and(|parent| parent.style == Style::Flow)
    }

    /// A number that tells this node from the others of its [`Document`], and grows in source order.
    #[inline]
    pub fn id(self) -> usize {
        self.index as usize
    }

    /// Where this is written: with quotes, brackets or a block scalar's header, but without anchor and tag.
    /// An omitted value has an empty span, just after its `:` or `-`.
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.entry.start as usize..self.entry.end as usize
    }

    /// The text that spans refer to.
    pub fn source(self) -> &'a [u8] {
        self.source
    }

    /// The line and column where this starts, both from 1. Reads the source up to there.
    pub fn position(self) -> (usize, usize) {
        let start = self.span().start.min(self.source.len());
        let (line, line_start) = locate(self.source, start);
        (line + 1, count_chars(&self.source[line_start..start]) + 1)
    }

    /// The explicit tag, such as `!!str` or `!unsafe`.
    #[inline]
    pub fn tag(self) -> Option<&'a str> {
        if self.entry.tagged { self.properties()?.tag.as_deref() } else { None }
    }

    /// The name that `&` gives this node.
    pub fn anchor(self) -> Option<&'a str> {
        str::from_utf8(self.source.get(self.properties()?.anchor.clone()?)?).ok()
    }

    fn properties(self) -> Option<&'a Properties> {
        let all = &self.document.properties;
        all.get(all.binary_search_by_key(&self.index, |properties| properties.node).ok()?)
    }

    /// The node that an alias names, or else this node. The result is never an alias, but may contain this one.
    #[inline]
    pub fn target(self) -> Self {
        match self.document.entries.get(self.entry.link as usize) {
            Some(entry) if self.kind() == Kind::Alias => Self { entry, index: self.entry.link, ..self },
            _ => self,
        }
    }

    /// A scalar's value as UTF-8, or an alias's name; empty for a collection.
    /// Borrowed from the source unless escapes or line breaks change it.
    #[inline]
    pub fn bytes(self) -> Cow<'a, [u8]> {
        let written = self.source.get(self.span()).unwrap_or_default();
        let (style, verbatim) = (self.style(), self.entry.verbatim);
        let inner = match (style, written) {
            (Style::Plain, [b'*', name @ ..]) => name,
            (Style::Plain, _) => written,
            (Style::SingleQuoted | Style::DoubleQuoted, [_, inner @ .., _]) => inner,
            (Style::Literal | Style::Folded, [_, ..]) => {
                return Cow::Owned(unfold::block(written, style, self.entry.link as usize));
            }
            _ => b"",
        };
        if verbatim { Cow::Borrowed(inner) } else { Cow::Owned(unfold::flow(inner, style)) }
    }

    /// [`Self::bytes`] as a string.
    pub fn text(self) -> Cow<'a, str> {
        crate::resolve::into_text(self.bytes())
    }

    /// The value of a scalar, or of an alias to one, as go-yaml types it. A collection gives an empty string.
    #[inline(always)]
    pub fn resolve(self) -> Result<Scalar<'a>, Error> {
        let Entry { kind: Kind::Scalar, style: Style::Plain, verbatim: true, tagged: false, .. } = self.entry else {
            return self.resolve_any();
        };
        let text = self.source.get(self.span()).unwrap_or_default();
        Ok(resolve_plain(text).unwrap_or(Scalar::Str(text.into())))
    }

    fn resolve_any(self) -> Result<Scalar<'a>, Error> {
        let node = self.target();
        let text = node.bytes();
        match node.tag() {
            Some(tag) if node.kind() == Kind::Scalar => resolve_tagged(tag, text).map_err(|kind| node.error(kind)),
            None if node.style() == Style::Plain => Ok(resolve_plain(&text).unwrap_or(Scalar::Str(text))),
            _ => Ok(Scalar::Str(text)),
        }
    }

    /// A sequence's items, or a mapping's keys and values in turn. Other nodes have none.
    #[inline]
    pub fn children(self) -> Children<'a> {
        Self::siblings(self.document, self.source, self.index + 1..self.subtree_end())
    }

    /// A mapping's keys and values as written, `<<` and duplicates included. Other nodes have none.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> + Clone {
        let mut children = self.children();
        if self.kind() != Kind::Mapping {
            children.indices.end = 0;
        }
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The entries of a mapping, or of an alias to one, with each `<<` replaced by what it brings in.
    /// Of equal keys, the last one counts.
    pub fn merged_entries(self) -> Vec<(Node<'a>, Node<'a>)> {
        let mut pending: Vec<_> = self.target().entries().collect();
        if !pending.iter().any(|(key, _)| key.is_merge_key()) {
            return pending;
        }
        // Strongest first, so that a map met again has nothing left to add.
        let mut merged = Vec::new();
        let mut seen = HashSet::default();
        while let Some((key, value)) = pending.pop() {
            if !key.is_merge_key() {
                merged.push((key, value));
            } else if value.kind() == Kind::Sequence {
                pending.extend(value.children().collect::<Vec<_>>().into_iter().rev().map(|map| (key, map)));
            } else if seen.insert(value.target().index) {
                pending.extend(value.target().entries());
            }
        }
        merged.reverse();
        merged
    }

    /// The value that a mapping has for the key written `name`, through merges and aliases.
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        let mut entries = self.merged_entries().into_iter();
        entries.rfind(|(key, _)| *key.target().bytes() == *name.as_bytes()).map(|(_, value)| value.target())
    }

    /// Whether this is a `<<` that merges.
    #[inline]
    pub fn is_merge_key(self) -> bool {
        match self.tag() {
            None => self.span().len() == 2 && self.source.get(self.span()) == Some(b"<<"),
            Some(tag) => matches!(tag, "!" | "!!merge") && *self.bytes() == *b"<<",
        }
    }

    #[inline]
    fn subtree_end(self) -> u32 {
        if matches!(self.kind(), Kind::Sequence | Kind::Mapping) { self.entry.link } else { self.index + 1 }
    }

    #[cold]
    pub(crate) fn error(self, kind: ErrorKind) -> Error {
        Error::new(kind, self.source, self.span().start)
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {:?}", self.kind(), self.span())
    }
}
