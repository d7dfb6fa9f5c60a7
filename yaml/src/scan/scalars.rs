//! Finds where scalars end. Their values are worked out on demand, in `unfold`.

use super::keys::MAX_KEY_LEN;
use super::{Scanned, Scanner, Token, TokenKind};
use crate::Style;
use crate::chars::{self, break_len, find_any, is_blank, is_separator, skip_spaces};

const UNKNOWN_ESCAPE: &str = "found unknown escape character";

impl Scanner<'_> {
    #[inline(always)]
    pub(super) fn plain_scalar(&mut self) -> Scanned {
        let (start, column) = (self.at, self.column());
        let may_be_key = std::mem::take(&mut self.key_allowed);
        if may_be_key {
            self.drop_candidate()?;
        }
        let end = self.plain_line();
        if may_be_key && self.byte() == b':' && !self.in_flow() && self.at - start <= MAX_KEY_LEN {
            if self.indent_to(column)? {
                self.tokens.push(Token::new(TokenKind::BlockMappingStart, start, start));
            }
            self.at += 1;
            self.tokens.push(Token { detail: self.at as u32, ..Token::new(TokenKind::PlainKey, start, end) });
            return Ok(());
        }
        if may_be_key {
            self.set_candidate(start, column);
        }
        let mut token = Token::new(TokenKind::Scalar, start, end);
        while self.plain_continues()? {
            let line = self.at;
            let end = self.plain_line();
            if end == line {
                break;
            }
            token.end = end as u32;
            token.verbatim = false;
            self.key_allowed = false;
        }
        self.tokens.push(token);
        Ok(())
    }

    /// Moves to whatever ends a plain scalar on this line, and returns where its text ends, less blanks.
    #[inline(always)]
    fn plain_line(&mut self) -> usize {
        let (text, start) = (self.text, self.at);
        let mut at = start;
        loop {
            at = if self.in_flow() { self.find_flow_stop(at) } else { self.find_on_line(at, *b"\n:#") };
            match chars::byte(text, at) {
                b':' if !is_separator(text, at + 1) => at += 1,
                b'#' if at > start && !is_blank(text[at - 1]) => at += 1,
                _ => break,
            }
        }
        self.at = at;
        while at > start && is_blank(text[at - 1]) {
            at -= 1;
        }
        at
    }

    #[inline(never)]
    fn find_flow_stop(&self, at: usize) -> usize {
        if self.libyaml { self.find_on_line(at, *b"\n:#,[]{}") } else { self.find_on_line(at, *b"\n:#,?[]{}") }
    }

    /// The next of `needles`, which include `\n`, or any other line break before it.
    #[inline(always)]
    fn find_on_line<const N: usize>(&self, at: usize, needles: [u8; N]) -> usize {
        if self.rare_breaks { find_or_break(self.text, at, &needles) } else { find_any(self.text, at, needles) }
    }

    /// Takes line breaks and indentation, and returns whether what follows may belong to a plain scalar.
    #[inline(always)]
    fn plain_continues(&mut self) -> Scanned<bool> {
        if !self.take_break() {
            return Ok(false);
        }
        self.key_allowed = true;
        loop {
            self.at = skip_spaces(self.text, self.at);
            if self.byte() == b'\t' {
                if self.column() <= self.indent {
                    return Err("found a tab character that violates indentation");
                }
                self.at += 1;
            } else if !self.take_break() {
                break;
            }
        }
        Ok((self.in_flow() || self.column() > self.indent) && !self.at_document_marker())
    }

    pub(super) fn quoted_scalar(&mut self, style: Style) -> Scanned {
        self.propose_key()?;
        let (start, quote) = (self.at, self.byte());
        let escape_mark = if style == Style::DoubleQuoted { b'\\' } else { quote };
        let mut verbatim = true;
        self.at += 1;
        loop {
            self.at = self.find_on_line(self.at, [b'\n', quote, escape_mark]);
            match self.byte() {
                0 => return Err("found unexpected end of stream"),
                b'\'' if chars::byte(self.text, self.at + 1) == b'\'' => self.at += 2,
                b'\'' | b'"' => break,
                b'\\' if !self.libyaml && chars::byte(self.text, self.at + 1) == b'/' => return Err(UNKNOWN_ESCAPE),
                b'\\' => match escape(&self.text[self.at..])? {
                    Escape::Char(_, len) => self.at += len,
                    Escape::Break => self.at += 1,
                },
                _ => {
                    self.take_break();
                    if self.at_document_marker() {
                        return Err("found unexpected document indicator");
                    }
                }
            }
            verbatim = false;
        }
        self.at += 1;
        self.tokens.push(Token { style, verbatim, ..Token::new(TokenKind::Scalar, start, self.at) });
        Ok(())
    }

    pub(super) fn block_scalar(&mut self, style: Style) -> Scanned {
        self.drop_candidate()?;
        self.key_allowed = true;
        let start = self.at;
        let stated = self.block_header()?;
        let mut end = self.at;
        let deepest = self.skip_empty_lines(stated.unwrap_or(isize::MAX), &mut end)?;
        let indent = stated.unwrap_or(deepest.max(self.indent + 1).max(1));
        while self.column() == indent && self.byte() != 0 {
            self.skip_to_line_end();
            self.take_break();
            end = self.at;
            self.skip_empty_lines(indent, &mut end)?;
        }
        let token = Token::new(TokenKind::Scalar, start, end);
        self.tokens.push(Token { style, verbatim: false, detail: indent as u32, ..token });
        Ok(())
    }

    /// Takes a line such as `|2-`, and returns the indentation that it states.
    fn block_header(&mut self) -> Scanned<Option<isize>> {
        let (mut chomps, mut step) = (false, None);
        loop {
            self.at += 1;
            match self.byte() {
                b'+' | b'-' if !chomps => chomps = true,
                b'0' if step.is_none() => return Err("found an indentation indicator equal to 0"),
                digit @ b'1'..=b'9' if step.is_none() => step = Some(isize::from(digit - b'0')),
                _ => break,
            }
        }
        self.finish_line()?;
        Ok(step.map(|step| self.indent.max(0) + step))
    }

    /// Skips lines that hold at most `indent` spaces, then that much of the next. Returns the deepest column reached.
    #[inline(always)]
    fn skip_empty_lines(&mut self, indent: isize, end: &mut usize) -> Scanned<isize> {
        let mut deepest = 0;
        loop {
            self.at = skip_spaces(self.text, self.at).min(self.line_start + indent as usize).max(self.at);
            deepest = deepest.max(self.column());
            if self.byte() == b'\t' && self.column() < indent {
                return Err("found a tab character where an indentation space is expected");
            }
            if !self.take_break() {
                return Ok(deepest);
            }
            *end = self.at;
        }
    }
}

#[cold]
fn find_or_break(text: &[u8], start: usize, needles: &[u8]) -> usize {
    (start..text.len()).find(|&at| needles.contains(&text[at]) || break_len(text, at) > 0).unwrap_or(text.len())
}

/// What a backslash introduces in a double-quoted scalar.
pub enum Escape {
    /// A character, and the length of its escape.
    Char(char, usize),
    /// A line break that joins two lines.
    Break,
}

/// Reads the escape at the start of `text`.
pub fn escape(text: &[u8]) -> Scanned<Escape> {
    let c = match chars::byte(text, 1) {
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b't' | b'\t' => '\t',
        b'n' => '\n',
        b'v' => '\x0B',
        b'f' => '\x0C',
        b'r' => '\r',
        b'e' => '\x1B',
        same @ (b' ' | b'"' | b'\'' | b'\\' | b'/') => char::from(same),
        b'N' => '\u{85}',
        b'_' => '\u{A0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        b'x' => return hex_escape(text, 2),
        b'u' => return hex_escape(text, 4),
        b'U' => return hex_escape(text, 8),
        _ if break_len(text, 1) > 0 => return Ok(Escape::Break),
        _ => return Err(UNKNOWN_ESCAPE),
    };
    Ok(Escape::Char(c, 2))
}

fn hex_escape(text: &[u8], digits: usize) -> Scanned<Escape> {
    let code = text.get(2..2 + digits).and_then(chars::parse_hex).ok_or("did not find expected hexdecimal number")?;
    let c = char::from_u32(code).ok_or("found invalid Unicode character escape code")?;
    Ok(Escape::Char(c, 2 + digits))
}
