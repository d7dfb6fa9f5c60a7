//! Turns tokens into the entries of a document.

use foldhash::HashMap;
use whelm_support::stack;

use crate::document::{Entry, Properties};
use crate::scan::TokenKind::*;
use crate::scan::{Scanner, Token, TokenKind, split_tag, unescape_uri};
use crate::{Error, ErrorKind, Kind, Style};

type Parsed<T = ()> = Result<T, Error>;

/// Which collections may start where a node is expected.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Flow,
    Block,
    /// A block mapping's key or value, where a sequence need not be indented.
    BlockMapping,
}

pub struct Parser<'a> {
    source: &'a [u8],
    pub scanner: Scanner<'a>,
    entries: &'a mut Vec<Entry>,
    properties: &'a mut Vec<Properties>,
    anchors: HashMap<&'a [u8], u32>,
    tag_prefixes: HashMap<&'a [u8], &'a [u8]>,
    depth: usize,
    /// Where the collection that was closed last ends.
    collection_end: u32,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a [u8], entries: &'a mut Vec<Entry>, properties: &'a mut Vec<Properties>) -> Self {
        let (anchors, tag_prefixes) = Default::default();
        Self {
            source,
            scanner: Scanner::new(source),
            entries,
            properties,
            anchors,
            tag_prefixes,
            depth: 0,
            collection_end: 0,
        }
    }

    /// first ::= node | explicit-document | nothing
    pub fn first_document(&mut self) -> Parsed {
        match self.scanner.peek()?.kind {
            StreamEnd => return Ok(()),
            VersionDirective | TagDirective | DocumentStart => self.explicit_document()?,
            _ => self.node(Place::Block)?,
        }
        // go-yaml looks at one more token, and fails if it cannot be scanned.
        self.scanner.peek().map(drop)
    }

    /// stream ::= first ('...' | explicit-document)*
    pub fn all_documents(&mut self) -> Parsed {
        self.first_document()?;
        loop {
            match self.scanner.peek()?.kind {
                StreamEnd => return Ok(()),
                DocumentEnd => self.scanner.advance(),
                _ => self.explicit_document()?,
            }
        }
    }

    /// explicit-document ::= directive* '---' node?
    fn explicit_document(&mut self) -> Parsed {
        (self.anchors, self.tag_prefixes) = Default::default();
        self.directives()?;
        let marker = self.expect(DocumentStart, "did not find expected <document start>")?;
        let absent = [VersionDirective, TagDirective, DocumentStart, DocumentEnd, StreamEnd];
        self.node_unless(absent, Place::Block, marker.end)
    }

    fn directives(&mut self) -> Parsed {
        let mut has_version = false;
        loop {
            let token = self.scanner.peek()?;
            if !matches!(token.kind, VersionDirective | TagDirective) {
                return Ok(());
            }
            let mut words = self.text(token).split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).skip(1);
            let argument = words.next().unwrap_or_default();
            if let Some(prefix) = words.next() {
                if self.tag_prefixes.insert(argument, prefix).is_some() {
                    return Err(self.error(token, "found duplicate %TAG directive"));
                }
            } else if std::mem::replace(&mut has_version, true) {
                return Err(self.error(token, "found duplicate %YAML directive"));
            } else if !matches!(argument, b"1.1" | b"01.1" | b"1.01" | b"01.01") {
                return Err(self.error(token, "found incompatible YAML document"));
            }
            self.scanner.advance();
        }
    }

    /// A node, or an empty one at `position` if one of the `absent` tokens is next.
    #[inline(always)]
    fn node_unless<const N: usize>(&mut self, absent: [TokenKind; N], place: Place, position: u32) -> Parsed {
        let token = self.scanner.peek()?;
        if token.kind == Scalar {
            self.scalar(token);
        } else if absent.contains(&token.kind) {
            self.empty(position);
        } else {
            self.node(place)?;
        }
        Ok(())
    }

    /// node ::= alias | properties content? | content
    fn node(&mut self, place: Place) -> Parsed {
        let token = self.scanner.peek()?;
        match token.kind {
            Alias => self.alias(token),
            Anchor | Tag => self.node_with_properties(place),
            _ if self.content(token, place)? => Ok(()),
            _ => Err(self.error(token, "did not find expected node content")),
        }
    }

    /// Returns whether `token` starts a scalar or a collection.
    fn content(&mut self, token: Token, place: Place) -> Parsed<bool> {
        match token.kind {
            Scalar => self.scalar(token),
            BlockMappingStart if place != Place::Flow => self.collection(Kind::Mapping, token, Self::block_mapping)?,
            BlockSequenceStart if place != Place::Flow => {
                self.collection(Kind::Sequence, token, Self::block_sequence)?;
            }
            BlockEntry if place == Place::BlockMapping => {
                self.collection(Kind::Sequence, token, Self::unindented_sequence)?;
            }
            FlowMappingStart => self.collection(Kind::Mapping, token, Self::flow_mapping)?,
            FlowSequenceStart => self.collection(Kind::Sequence, token, Self::flow_sequence)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// properties ::= anchor tag? | tag anchor?
    #[cold]
    fn node_with_properties(&mut self, place: Place) -> Parsed {
        let (mut anchor, mut tag, mut end) = (None, None, 0);
        let next = loop {
            let token = self.scanner.peek()?;
            match token.kind {
                Anchor if anchor.is_none() => anchor = Some(token),
                Tag if tag.is_none() => tag = Some(token),
                _ => break token,
            }
            end = token.end;
            self.scanner.advance();
        };
        let node = self.entries.len();
        if let Some(anchor) = anchor {
            self.anchors.insert(&self.text(anchor)[1..], node as u32);
        }
        self.properties.push(Properties {
            node: node as u32,
            anchor: anchor.map(|anchor| anchor.start as usize + 1..anchor.end as usize),
            tag: tag.map(|tag| self.expand_tag(tag)).transpose()?,
        });
        if !self.content(next, place)? {
            self.empty(end);
        }
        self.entries[node].tagged = tag.is_some();
        Ok(())
    }

    /// The tag in full, except that YAML's own are written with `!!`.
    fn expand_tag(&self, token: Token) -> Parsed<String> {
        const STANDARD: &str = "tag:yaml.org,2002:";
        let (handle, suffix) = split_tag(self.text(token));
        let prefix: &[u8] = match (handle, handle.and_then(|handle| self.tag_prefixes.get(handle))) {
            (_, Some(prefix)) => prefix,
            (None, _) => b"",
            (Some(b"!"), _) => b"!",
            (Some(b"!!"), _) => STANDARD.as_bytes(),
            _ => return Err(self.error(token, "found undefined tag handle")),
        };
        let tag = unescape_uri(&[prefix, suffix].concat());
        Ok(tag.strip_prefix(STANDARD).map(|name| format!("!!{name}")).unwrap_or(tag))
    }

    fn alias(&mut self, token: Token) -> Parsed {
        let name = &self.text(token)[1..];
        let Some(&link) = self.anchors.get(name) else {
            let kind = ErrorKind::UnknownAnchor(String::from_utf8_lossy(name).into_owned());
            return Err(Error::new(kind, self.source, token.start as usize));
        };
        self.entries.push(Entry { link, ..Entry::new(Kind::Alias, token.start, token.end) });
        self.scanner.advance();
        Ok(())
    }

    #[inline(always)]
    fn scalar(&mut self, token: Token) {
        let Token { style, verbatim, start, end, detail, .. } = token;
        self.entries.push(Entry { style, verbatim, link: detail, ..Entry::new(Kind::Scalar, start, end) });
        self.scanner.advance();
    }

    fn empty(&mut self, position: u32) {
        self.entries.push(Entry::new(Kind::Scalar, position, position));
    }

    /// `children` returns where the closing bracket ends, if there is one.
    #[inline(always)]
    fn collection(&mut self, kind: Kind, first: Token, children: fn(&mut Self) -> Parsed<Option<u32>>) -> Parsed {
        let index = self.entries.len();
        let style =
            if matches!(first.kind, FlowMappingStart | FlowSequenceStart | Key) { Style::Flow } else { Style::Block };
        self.entries.push(Entry { style, ..Entry::new(kind, first.start, first.end) });
        self.depth += 1;
        let bracket = stack::grow(self.depth, || children(self))?;
        self.depth -= 1;
        self.collection_end = bracket.unwrap_or(self.last_node_end());
        self.entries[index].end = self.collection_end;
        self.entries[index].link = self.entries.len() as u32;
        Ok(())
    }

    fn last_node_end(&self) -> u32 {
        self.entries.last().map_or(0, |leaf| leaf.end).max(self.collection_end)
    }

    /// block-mapping ::= (plain-key node? | '?' node? (':' node?)?)*
    fn block_mapping(&mut self) -> Parsed<Option<u32>> {
        const ABSENT: [TokenKind; 4] = [PlainKey, Key, Value, BlockEnd];
        self.scanner.advance();
        loop {
            let token = self.scanner.peek()?;
            match token.kind {
                PlainKey => {
                    self.scalar(token);
                    self.node_unless(ABSENT, Place::BlockMapping, token.detail)?;
                }
                Key => {
                    self.scanner.advance();
                    self.node_unless(ABSENT, Place::BlockMapping, token.end)?;
                    self.value(ABSENT, Place::BlockMapping)?;
                }
                _ => return self.expect(BlockEnd, "did not find expected key").map(|_| None),
            }
        }
    }

    /// value ::= (':' node?)?
    fn value<const N: usize>(&mut self, absent: [TokenKind; N], place: Place) -> Parsed {
        match self.accept(Value)? {
            Some(colon) => self.node_unless(absent, place, colon.end)?,
            None => self.empty(self.last_node_end()),
        }
        Ok(())
    }

    /// block-sequence ::= ('-' node?)*
    fn block_sequence(&mut self) -> Parsed<Option<u32>> {
        self.scanner.advance();
        while let Some(dash) = self.accept(BlockEntry)? {
            self.node_unless([BlockEntry, BlockEnd], Place::Block, dash.end)?;
        }
        self.expect(BlockEnd, "did not find expected '-' indicator").map(|_| None)
    }

    /// A block sequence in its mapping's own column, which has no tokens for its start and end.
    fn unindented_sequence(&mut self) -> Parsed<Option<u32>> {
        while let Some(dash) = self.accept(BlockEntry)? {
            self.node_unless([PlainKey, BlockEntry, Key, Value, BlockEnd], Place::Block, dash.end)?;
        }
        Ok(None)
    }

    /// flow-sequence ::= '[' (node | pair) % ',' ']'
    fn flow_sequence(&mut self) -> Parsed<Option<u32>> {
        self.flow_items(FlowSequenceEnd, "did not find expected ',' or ']'", |parser, token| match token.kind {
            Key => parser.collection(Kind::Mapping, token, Self::flow_pair),
            _ => parser.node(Place::Flow),
        })
    }

    /// pair ::= '?' node? value
    fn flow_pair(&mut self) -> Parsed<Option<u32>> {
        self.scanner.advance();
        let token = self.scanner.peek()?;
        if matches!(token.kind, Value | FlowEntry | FlowSequenceEnd) {
            // go-yaml drops the token that follows an empty key.
            self.scanner.advance();
            self.empty(token.start);
        } else {
            self.node(Place::Flow)?;
        }
        self.value([FlowEntry, FlowSequenceEnd], Place::Flow).map(|()| None)
    }

    /// flow-mapping ::= '{' ('?' node? value | node) % ',' '}'
    fn flow_mapping(&mut self) -> Parsed<Option<u32>> {
        self.flow_items(FlowMappingEnd, "did not find expected ',' or '}'", |parser, token| {
            if token.kind == Key {
                parser.scanner.advance();
                parser.node_unless([Value, FlowEntry, FlowMappingEnd], Place::Flow, token.end)?;
                return parser.value([FlowEntry, FlowMappingEnd], Place::Flow);
            }
            parser.node(Place::Flow)?;
            parser.empty(parser.last_node_end());
            Ok(())
        })
    }

    fn flow_items(
        &mut self,
        close: TokenKind,
        no_comma: &'static str,
        item: impl Fn(&mut Self, Token) -> Parsed,
    ) -> Parsed<Option<u32>> {
        self.scanner.advance();
        loop {
            let token = self.scanner.peek()?;
            if token.kind != close {
                item(self, token)?;
                if self.accept(FlowEntry)?.is_some() {
                    continue;
                }
            }
            return self.expect(close, no_comma).map(|bracket| Some(bracket.end));
        }
    }

    #[inline(always)]
    fn accept(&mut self, kind: TokenKind) -> Parsed<Option<Token>> {
        let token = self.scanner.peek()?;
        if token.kind != kind {
            return Ok(None);
        }
        self.scanner.advance();
        Ok(Some(token))
    }

    #[inline(always)]
    fn expect(&mut self, kind: TokenKind, problem: &'static str) -> Parsed<Token> {
        let token = self.scanner.peek()?;
        self.accept(kind)?.ok_or_else(|| self.error(token, problem))
    }

    fn text(&self, token: Token) -> &'a [u8] {
        &self.source[token.start as usize..token.end as usize]
    }

    #[cold]
    fn error(&self, token: Token, problem: &'static str) -> Error {
        Error::new(ErrorKind::Grammar(problem), self.source, token.start as usize)
    }
}
