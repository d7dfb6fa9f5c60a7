//! Finds actions in text, and tokens in actions.

use super::syntax_error;
use crate::{Error, Result, Span, Syntax, utf8};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    /// The right delimiter.
    Close,
    Identifier,
    Keyword(Keyword),
    Bool(bool),
    Nil,
    Dot,
    /// One or more fields, such as `.a.b`.
    Fields,
    Variable,
    Number,
    Character,
    String {
        has_escapes: bool,
    },
    LeftParen,
    RightParen,
    Pipe,
    Comma,
    Declare,
    Assign,
    /// Any other punctuation, which no rule accepts.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    Block,
    Break,
    Continue,
    Define,
    Else,
    End,
    If,
    Range,
    Template,
    With,
}

/// Holds one token. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'t> {
    pub text: &'t [u8],
    left: &'t [u8],
    right: &'t [u8],
    position: usize,
    pub token: Token,
    pub span: Span,
    /// Whether white space came before the token.
    pub follows_space: bool,
    /// Where the token before this one ended.
    pub previous_end: u32,
}

#[inline]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

macro_rules! byte_set {
    ($members:pat) => {{
        let (mut set, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            set[byte as usize] = matches!(byte, $members);
            byte += 1;
        }
        set
    }};
}

static IS_ASCII_WORD: [bool; 256] = byte_set!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_');
/// Printable ASCII, but for the quote and the backslash.
static IS_PLAIN_IN_STRING: [bool; 256] = byte_set!(b' ' | b'!' | b'#'..=b'[' | b']'..=b'~');

/// The length of the letter or decimal digit that `text` starts with, or 0.
#[cold]
fn wide_word_character(text: &[u8]) -> usize {
    let (character, len) = utf8::decode(text);
    if crate::unicode::is_letter(character) || crate::unicode::is_digit(character) { len } else { 0 }
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8], syntax: &Syntax<'t>) -> Self {
        let or_default = |given: &'t str, default: &'t str| if given.is_empty() { default } else { given }.as_bytes();
        let (left, right) = (or_default(syntax.left, "{{"), or_default(syntax.right, "}}"));
        let span = Span::default();
        Self { text, left, right, position: 0, token: Token::Close, span, follows_space: false, previous_end: 0 }
    }

    /// The text of the token.
    #[inline]
    pub fn word(&self) -> &'t [u8] {
        &self.text[self.span.range()]
    }

    /// The byte at `at`, or 0 past the end.
    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    /// Delimiters are short, so this beats a call to `memcmp`.
    #[inline]
    fn has_at(&self, at: usize, delimiter: &[u8]) -> bool {
        match *delimiter {
            [first, second] => self.text.get(at..at + 2) == Some(&[first, second]),
            _ => self.text.get(at..).is_some_and(|rest| rest.starts_with(delimiter)),
        }
    }

    /// Reads the text up to the next action or the end, less what a trim marker removes.
    /// If an action follows, [`Lexer::span`] is its left delimiter.
    #[inline]
    pub fn text_run(&mut self) -> (Span, bool) {
        let start = self.position;
        let open = if self.has_at(start, self.left) {
            Some(start)
        } else {
            let candidates = memchr::memchr_iter(self.left[0], &self.text[start..]);
            candidates.map(|offset| start + offset).find(|&at| self.has_at(at, self.left))
        };
        let Some(open) = open else {
            self.position = self.text.len();
            self.span = Span::new(self.position, self.position);
            return (Span::new(start, self.position), false);
        };
        let mut end = open;
        self.position = open + self.left.len();
        self.span = Span::new(open, self.position);
        if self.byte(self.position) == b'-' && is_space(self.byte(self.position + 1)) {
            self.position += 2;
            while end > start && is_space(self.text[end - 1]) {
                end -= 1;
            }
        }
        (Span::new(start, end), true)
    }

    /// Skips the action just opened if it is a comment.
    #[inline]
    pub fn skip_comment(&mut self) -> Result<bool> {
        if !self.has_at(self.position, b"/*") {
            return Ok(false);
        }
        let inside = self.position + 2;
        let mut stars = memchr::memchr_iter(b'*', &self.text[inside..]).map(|offset| inside + offset);
        let end = stars.find(|&at| self.has_at(at, b"*/")).ok_or_else(|| syntax_error("unclosed comment"))? + 2;
        if self.close(end + 1, true) || self.close(end, false) {
            Ok(true)
        } else {
            Err(syntax_error("comment ends before closing delimiter"))
        }
    }

    /// Takes the right delimiter if it is at `at`, after a `-` that follows a space if `trims`.
    #[inline]
    fn close(&mut self, at: usize, trims: bool) -> bool {
        let delimiter = at + usize::from(trims);
        if (trims && !(self.byte(at) == b'-' && is_space(self.byte(at - 1)))) || !self.has_at(delimiter, self.right) {
            return false;
        }
        self.position = delimiter + self.right.len();
        (self.token, self.span) = (Token::Close, Span::new(at, self.position));
        while trims && is_space(self.byte(self.position)) {
            self.position += 1;
        }
        true
    }

    /// Moves to the next token of the action.
    pub fn advance(&mut self) -> Result<()> {
        let mut start = self.position;
        while is_space(self.byte(start)) {
            start += 1;
        }
        self.follows_space = start > self.position;
        self.previous_end = self.span.end;
        let first = self.byte(start);
        if (first == self.right[0] && self.close(start, false))
            || (first == b'-' && self.follows_space && self.close(start, true))
        {
            return Ok(());
        }
        self.span = Span::new(start, self.text.len().min(start + 1));
        let (token, end) = match first {
            b'.' if !self.byte(start + 1).is_ascii_digit() => self.fields(start)?,
            b'$' => (Token::Variable, self.terminated_word(start + 1)?),
            b'"' if let end = self.skip(start + 1, &IS_PLAIN_IN_STRING)
                && self.byte(end) == b'"' =>
            {
                (Token::String { has_escapes: false }, end + 1)
            }
            b'"' => self.quoted(start, "unterminated quoted string")?,
            b'\'' => (Token::Character, self.quoted(start, "unterminated character constant")?.1),
            b'`' => self.raw_string(start)?,
            b'(' => (Token::LeftParen, start + 1),
            b')' => (Token::RightParen, start + 1),
            b'|' => (Token::Pipe, start + 1),
            b',' => (Token::Comma, start + 1),
            b'=' => (Token::Assign, start + 1),
            b':' if self.byte(start + 1) == b'=' => (Token::Declare, start + 2),
            b':' => return Err(syntax_error("expected :=")),
            b'.' | b'+' | b'-' | b'0'..=b'9' => (Token::Number, self.number(start)?),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.identifier(start)?,
            b'!'..=b'~' => (Token::Other, start + 1),
            _ if start >= self.text.len() => return Err(syntax_error("unclosed action")),
            _ if self.word_end(start) > start => self.identifier(start)?,
            _ => return Err(self.bad_character("unrecognized character in action:", start)),
        };
        (self.token, self.span.end, self.position) = (token, end as u32, end);
        Ok(())
    }

    #[cold]
    fn bad_character(&self, complaint: &str, at: usize) -> Error {
        let (character, _) = utf8::decode(&self.text[at..]);
        syntax_error(format_args!("{complaint} U+{:04X} {character:?}", u32::from(character)))
    }

    /// The first byte from `at` on that is not in `set`.
    #[inline(always)]
    fn skip(&self, mut at: usize, set: &[bool; 256]) -> usize {
        while let Some(&byte) = self.text.get(at)
            && set[usize::from(byte)]
        {
            at += 1;
        }
        at
    }

    #[inline(always)]
    fn word_end(&self, mut at: usize) -> usize {
        loop {
            at = self.skip(at, &IS_ASCII_WORD);
            let wide = if self.byte(at).is_ascii() { 0 } else { wide_word_character(&self.text[at..]) };
            if wide == 0 {
                return at;
            }
            at += wide;
        }
    }

    /// The end of a word, which only certain characters may follow.
    #[inline(always)]
    fn terminated_word(&self, start: usize) -> Result<usize> {
        let end = self.word_end(start);
        let is_terminated =
            matches!(self.byte(end), b' ' | b'\t' | b'\r' | b'\n' | b'.' | b',' | b'|' | b':' | b')' | b'(');
        if is_terminated || end == self.text.len() || self.has_at(end, self.right) {
            Ok(end)
        } else {
            Err(self.bad_character("bad character", end))
        }
    }

    #[inline]
    fn fields(&self, start: usize) -> Result<(Token, usize)> {
        let mut end = start;
        while self.byte(end) == b'.' && !self.byte(end + 1).is_ascii_digit() {
            let field_end = self.terminated_word(end + 1)?;
            if field_end == end + 1 {
                break;
            }
            end = field_end;
        }
        Ok(if end == start { (Token::Dot, start + 1) } else { (Token::Fields, end) })
    }

    #[inline(always)]
    fn identifier(&self, start: usize) -> Result<(Token, usize)> {
        let end = self.terminated_word(start)?;
        let keyword = match &self.text[start..end] {
            b"block" => Keyword::Block,
            b"break" => Keyword::Break,
            b"continue" => Keyword::Continue,
            b"define" => Keyword::Define,
            b"else" => Keyword::Else,
            b"end" => Keyword::End,
            b"if" => Keyword::If,
            b"range" => Keyword::Range,
            b"template" => Keyword::Template,
            b"with" => Keyword::With,
            b"true" => return Ok((Token::Bool(true), end)),
            b"false" => return Ok((Token::Bool(false), end)),
            b"nil" => return Ok((Token::Nil, end)),
            _ => return Ok((Token::Identifier, end)),
        };
        Ok((Token::Keyword(keyword), end))
    }

    #[inline(never)]
    fn quoted(&self, start: usize, unterminated: &str) -> Result<(Token, usize)> {
        let (mark, mut at, mut has_escapes) = (self.text[start], start + 1, false);
        loop {
            match self.text.get(at) {
                Some(&byte) if byte == mark => break,
                Some(b'\\') if self.byte(at + 1) != b'\n' => (at, has_escapes) = (at + 2, true),
                None | Some(b'\n') => return Err(syntax_error(unterminated)),
                Some(_) => at += 1,
            }
        }
        // Decoding also turns invalid UTF-8 into U+FFFD.
        Ok((Token::String { has_escapes: has_escapes || !self.text[start..at].is_ascii() }, at + 1))
    }

    #[inline(never)]
    fn raw_string(&self, start: usize) -> Result<(Token, usize)> {
        let rest = &self.text[start + 1..];
        let length = memchr::memchr(b'`', rest).ok_or_else(|| syntax_error("unterminated raw quoted string"))?;
        Ok((Token::String { has_escapes: rest[..length].contains(&b'\r') }, start + length + 2))
    }

    /// Takes anything shaped like a number, or like `1+2i`. Its value is checked later.
    #[inline(never)]
    fn number(&self, start: usize) -> Result<usize> {
        let mut end = self.signed_number_end(start);
        let is_complex = matches!(self.byte(end), b'+' | b'-');
        if is_complex {
            end = self.signed_number_end(end);
        }
        if self.word_end(end) == end && (!is_complex || self.byte(end - 1) == b'i') {
            return Ok(end);
        }
        Err(syntax_error(format_args!(
            "bad number syntax: {:?}",
            bstr::BStr::new(&self.text[start..self.word_end(end)])
        )))
    }

    fn signed_number_end(&self, start: usize) -> usize {
        let one_of = |at: usize, set: &[u8]| at + usize::from(set.contains(&self.byte(at)));
        let digits = |at: usize, radix| {
            at + self.text[at..].iter().take_while(|&&byte| byte == b'_' || char::from(byte).is_digit(radix)).count()
        };
        let mut at = one_of(start, b"+-");
        let (radix, exponent_letters): (_, &[u8]) = match (self.byte(at), self.byte(at + 1).to_ascii_lowercase()) {
            (b'0', b'x') => (16, b"pP"),
            (b'0', b'o') => (8, b""),
            (b'0', b'b') => (2, b""),
            _ => (10, b"eE"),
        };
        at = digits(if radix == 10 { at } else { at + 2 }, radix);
        if self.byte(at) == b'.' {
            at = digits(at + 1, radix);
        }
        if exponent_letters.contains(&self.byte(at)) {
            at = digits(one_of(at + 1, b"+-"), 10);
        }
        one_of(at, b"i")
    }
}
