//! Splits text into tokens, a batch at a time.
//!
//! go-yaml scans one token at a time, holding back those that may yet turn out to start a key. Which of two mistakes
//! it reports, and whether it sees one after the first document at all, follows from that. So this scanner runs ahead
//! freely but counts the tokens that go-yaml would have *released*, and shows an error only once those are used up.

mod keys;
mod properties;
mod scalars;

pub use properties::{split_tag, unescape_uri};
pub use scalars::{Escape, escape};

use crate::chars::{self, break_len, is_separator};
use crate::input::{Flaw, survey};
use crate::{Error, ErrorKind, MAX_DEPTH, Style};
use keys::Candidate;

const BATCH: usize = 128;
const BOM: &[u8] = b"\xEF\xBB\xBF";
const TOO_DEEP: &str = "exceeded max depth of 10000";

/// A scanner's complaint about the text at its position.
type Scanned<T = ()> = Result<T, &'static str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A one-line plain scalar and its colon in a block mapping: `Key`, `Scalar` and `Value` in one.
    PlainKey,
    Scalar,
    Key,
    Value,
    BlockEntry,
    BlockEnd,
    BlockSequenceStart,
    BlockMappingStart,
    FlowSequenceStart,
    FlowSequenceEnd,
    FlowMappingStart,
    FlowMappingEnd,
    FlowEntry,
    Alias,
    Anchor,
    Tag,
    VersionDirective,
    TagDirective,
    DocumentStart,
    DocumentEnd,
    StreamEnd,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub style: Style,
    /// Whether a scalar's value is its source text, less any quotes.
    pub verbatim: bool,
    pub start: u32,
    pub end: u32,
    /// For a block scalar, the indentation of its lines; for a plain key, where its colon ends.
    pub detail: u32,
}

impl Token {
    #[inline(always)]
    fn new(kind: TokenKind, start: usize, end: usize) -> Self {
        Self { kind, style: Style::Plain, verbatim: true, start: start as u32, end: end as u32, detail: 0 }
    }
}

pub struct Scanner<'a> {
    /// The source, up to any flaw.
    text: &'a [u8],
    rare_breaks: bool,
    /// Whether to accept what libyaml has allowed since go-yaml was derived from it.
    pub libyaml: bool,
    flaw: Option<Flaw>,
    at: usize,
    line_start: usize,

    tokens: Vec<Token>,
    /// The next token for the parser.
    head: usize,
    /// How many of `tokens` the parser may see.
    released: usize,
    /// How many tokens were dropped from the front of `tokens`.
    dropped: usize,
    /// What awaits the parser after the released tokens.
    error: Option<Error>,
    finished: bool,

    /// The column of the innermost block collection, or -1.
    indent: isize,
    outer_indents: Vec<isize>,
    /// Whether a key without `?` may start here.
    key_allowed: bool,
    candidate: Candidate,
    /// The candidates outside each open flow collection.
    outer_candidates: Vec<Candidate>,
    /// How many of `outer_candidates` are known to hold back no token.
    settled: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let survey = survey(source);
        let text = survey.flaw.map_or(source, |flaw| &source[..flaw.offset]);
        let (at, line_start) = match text.strip_prefix(BOM) {
            // go-yaml skips a second mark too, but as a character of the first line.
            Some(rest) if rest.starts_with(BOM) => (6, 5),
            Some(_) => (3, 3),
            None => (0, 0),
        };
        Self {
            text,
            rare_breaks: survey.rare_breaks,
            libyaml: false,
            flaw: survey.flaw,
            at,
            line_start,
            tokens: Vec::with_capacity(BATCH + 16),
            head: 0,
            released: 0,
            dropped: 0,
            error: None,
            finished: false,
            indent: -1,
            outer_indents: Vec::with_capacity(16),
            key_allowed: true,
            candidate: Candidate::default(),
            outer_candidates: Vec::new(),
            settled: 0,
        }
    }

    /// The next token, which stays next until [`Self::advance`].
    #[inline(always)]
    pub fn peek(&mut self) -> Result<Token, Error> {
        if self.head >= self.released {
            self.refill()?;
        }
        Ok(self.tokens[self.head])
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.head += 1;
    }

    #[inline(never)]
    fn refill(&mut self) -> Result<(), Error> {
        self.tokens.drain(..self.head);
        self.dropped += self.head;
        self.head = 0;
        self.released = 0;
        let horizon = self.flaw.map_or(usize::MAX, |flaw| flaw.noticed_from);
        while self.released < BATCH && !self.finished {
            let scanned = self.scan_token();
            if self.at >= horizon {
                self.fail_on_flaw();
            } else if let Err(problem) = scanned.and_then(|()| self.release()) {
                self.fail(ErrorKind::Token(problem), self.at);
            }
        }
        if self.released == 0 {
            if let Some(error) = &self.error {
                return Err(error.clone());
            }
            self.tokens.push(Token::new(TokenKind::StreamEnd, self.at, self.at));
            self.released = 1;
        }
        Ok(())
    }

    #[cold]
    fn fail_on_flaw(&mut self) {
        if let Some(flaw) = self.flaw {
            self.fail(ErrorKind::Encoding(flaw.problem), flaw.offset);
        }
    }

    #[cold]
    fn fail(&mut self, kind: ErrorKind, offset: usize) {
        self.error = Some(Error::new(kind, self.text, offset));
        self.finished = true;
    }

    #[inline(always)]
    fn scan_token(&mut self) -> Scanned {
        let first = self.skip_to_token();
        if !self.in_flow() {
            self.close_blocks(self.column());
        }
        if first.is_ascii_alphanumeric() { self.plain_scalar() } else { self.scan_punctuated(first) }
    }

    fn scan_punctuated(&mut self, first: u8) -> Scanned {
        let alone = is_separator(self.text, self.at + 1);
        match first {
            0 => self.stream_end(),
            b'-' if alone => self.block_entry(),
            b'-' if self.at_document_marker() => self.document_marker(TokenKind::DocumentStart),
            b'.' if self.at_document_marker() => self.document_marker(TokenKind::DocumentEnd),
            b'%' if self.column() == 0 => self.directive(),
            b'[' => self.open_flow(TokenKind::FlowSequenceStart),
            b'{' => self.open_flow(TokenKind::FlowMappingStart),
            b']' => self.close_flow(TokenKind::FlowSequenceEnd),
            b'}' => self.close_flow(TokenKind::FlowMappingEnd),
            b',' => self.indicator(TokenKind::FlowEntry, true),
            b'?' if alone || self.in_flow() => self.explicit_key(),
            b':' if alone || self.in_flow() => self.value(),
            b'*' => self.anchor(TokenKind::Alias),
            b'&' => self.anchor(TokenKind::Anchor),
            b'!' => self.tag(),
            b'|' if !self.in_flow() => self.block_scalar(Style::Literal),
            b'>' if !self.in_flow() => self.block_scalar(Style::Folded),
            b'\'' => self.quoted_scalar(Style::SingleQuoted),
            b'"' => self.quoted_scalar(Style::DoubleQuoted),
            b'\t' | b'|' | b'>' | b'%' | b'@' | b'`' => Err("found character that cannot start any token"),
            _ => self.plain_scalar(),
        }
    }

    /// Skips blanks, comments and line breaks, and returns the byte after them.
    #[inline(always)]
    fn skip_to_token(&mut self) -> u8 {
        loop {
            match self.byte() {
                b' ' => self.at = chars::skip_spaces(self.text, self.at),
                b'#' => self.skip_to_line_end(),
                b'\t' if self.in_flow() || !self.key_allowed => self.at += 1,
                _ if self.take_break() => self.key_allowed |= !self.in_flow(),
                other => return other,
            }
        }
    }

    fn stream_end(&mut self) -> Scanned {
        if self.column() > 0 {
            self.at += 1;
            self.line_start = self.at;
        }
        self.close_document()?;
        self.tokens.push(Token::new(TokenKind::StreamEnd, self.at, self.at));
        self.finished = true;
        Ok(())
    }

    fn document_marker(&mut self, kind: TokenKind) -> Scanned {
        self.close_document()?;
        self.take(kind, 3);
        Ok(())
    }

    fn close_document(&mut self) -> Scanned {
        if !self.in_flow() {
            self.close_blocks(-1);
        }
        self.key_allowed = false;
        self.drop_candidate()
    }

    fn block_entry(&mut self) -> Scanned {
        self.open_block_here(TokenKind::BlockSequenceStart, "block sequence entries are not allowed in this context")?;
        self.indicator(TokenKind::BlockEntry, true)
    }

    fn explicit_key(&mut self) -> Scanned {
        self.open_block_here(TokenKind::BlockMappingStart, "mapping keys are not allowed in this context")?;
        self.indicator(TokenKind::Key, !self.in_flow())
    }

    /// Takes a one-character token that no key can reach across.
    fn indicator(&mut self, kind: TokenKind, key_may_follow: bool) -> Scanned {
        self.drop_candidate()?;
        self.key_allowed = key_may_follow;
        self.take(kind, 1);
        Ok(())
    }

    /// Starts a block collection at an indicator, unless one is open in this column.
    fn open_block_here(&mut self, kind: TokenKind, misplaced: &'static str) -> Scanned {
        if self.in_flow() {
            return Ok(());
        }
        if !self.key_allowed {
            return Err(misplaced);
        }
        if self.indent_to(self.column())? {
            self.take(kind, 0);
        }
        Ok(())
    }

    /// Returns whether `column` is deeper than the innermost block collection, and so starts a new one.
    #[inline(always)]
    fn indent_to(&mut self, column: isize) -> Scanned<bool> {
        if self.indent >= column {
            return Ok(false);
        }
        self.outer_indents.push(std::mem::replace(&mut self.indent, column));
        if self.outer_indents.len() > MAX_DEPTH { Err(TOO_DEEP) } else { Ok(true) }
    }

    #[inline(always)]
    fn close_blocks(&mut self, column: isize) {
        while self.indent > column {
            self.take(TokenKind::BlockEnd, 0);
            self.indent = self.outer_indents.pop().unwrap_or(-1);
        }
    }

    #[inline(always)]
    fn take(&mut self, kind: TokenKind, len: usize) {
        self.tokens.push(Token::new(kind, self.at, self.at + len));
        self.at += len;
    }

    /// Steps over a line break, if one is here.
    #[inline(always)]
    fn take_break(&mut self) -> bool {
        let len = break_len(self.text, self.at);
        if len > 0 {
            self.at += len;
            self.line_start = self.at;
        }
        len > 0
    }

    #[inline(always)]
    fn skip_to_line_end(&mut self) {
        self.at = chars::line_end(self.text, self.at, !self.rare_breaks);
    }

    /// Takes the blanks, comment and line break that end a directive or a block scalar's header.
    fn finish_line(&mut self) -> Scanned {
        self.skip_while(chars::is_blank);
        if self.byte() == b'#' {
            self.skip_to_line_end();
        }
        if self.take_break() || self.byte() == 0 { Ok(()) } else { Err("did not find expected comment or line break") }
    }

    /// Returns how many bytes passed the test.
    fn skip_while(&mut self, test: impl Fn(u8) -> bool) -> usize {
        let start = self.at;
        self.at = chars::skip_while(self.text, start, test);
        self.at - start
    }

    #[inline(always)]
    fn at_document_marker(&self) -> bool {
        self.at == self.line_start
            && matches!(self.text.get(self.at..self.at + 3), Some(b"---" | b"..."))
            && is_separator(self.text, self.at + 3)
    }

    #[inline(always)]
    fn byte(&self) -> u8 {
        chars::byte(self.text, self.at)
    }

    /// In bytes: only ASCII can precede a token whose column matters.
    #[inline(always)]
    fn column(&self) -> isize {
        (self.at - self.line_start) as isize
    }

    #[inline(always)]
    fn in_flow(&self) -> bool {
        !self.outer_candidates.is_empty()
    }
}
