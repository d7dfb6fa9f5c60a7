//! Anchors, aliases, tags and directives.

use super::{Scanned, Scanner, Token, TokenKind};
use crate::chars::{self, is_blank, is_separator, parse_hex, utf8_len};

const NO_SEPARATOR: &str = "did not find expected whitespace or line break";

impl Scanner<'_> {
    pub(super) fn anchor(&mut self, kind: TokenKind) -> Scanned {
        self.propose_key()?;
        let start = self.at;
        self.at += 1;
        let len = self.skip_while(is_word);
        if len == 0 || !(self.at_separator() || b"?:,]}%@`".contains(&self.byte())) {
            return Err("did not find expected alphabetic or numeric character");
        }
        self.tokens.push(Token::new(kind, start, self.at));
        Ok(())
    }

    pub(super) fn tag(&mut self) -> Scanned {
        self.propose_key()?;
        let start = self.at;
        if self.text[start..].starts_with(b"!<") {
            self.at += 2;
            self.uri(true)?;
            self.expect(b'>', "did not find the expected '>'")?;
        } else {
            let handle = handle_len(&self.text[start..]);
            self.at += handle;
            self.uri(handle > 1)?;
        }
        if !self.at_separator() {
            return Err(NO_SEPARATOR);
        }
        self.tokens.push(Token::new(TokenKind::Tag, start, self.at));
        Ok(())
    }

    /// Takes `%YAML 1.1` or `%TAG !handle! prefix`. The token covers all of it.
    pub(super) fn directive(&mut self) -> Scanned {
        self.close_document()?;
        let start = self.at;
        self.at += 1;
        if self.skip_while(is_word) == 0 {
            return Err("could not find expected directive name");
        }
        if !self.at_separator() {
            return Err("found unexpected non-alphabetical character");
        }
        let name = &self.text[start..self.at];
        self.skip_while(is_blank);
        let kind = match name {
            b"%YAML" => self.version().map(|()| TokenKind::VersionDirective)?,
            b"%TAG" => self.handle_and_prefix().map(|()| TokenKind::TagDirective)?,
            _ => return Err("found unknown directive name"),
        };
        self.tokens.push(Token::new(kind, start, self.at));
        self.finish_line()
    }

    fn version(&mut self) -> Scanned {
        self.version_number()?;
        self.expect(b'.', "did not find expected digit or '.' character")?;
        self.version_number()
    }

    fn version_number(&mut self) -> Scanned {
        match self.skip_while(|byte| byte.is_ascii_digit()) {
            0 => Err("did not find expected version number"),
            1 | 2 => Ok(()),
            _ => Err("found extremely long version number"),
        }
    }

    fn handle_and_prefix(&mut self) -> Scanned {
        const NO_BANG: &str = "did not find expected '!'";
        self.expect(b'!', NO_BANG)?;
        if self.skip_while(is_word) > 0 || self.byte() == b'!' {
            self.expect(b'!', NO_BANG)?;
        }
        if self.skip_while(is_blank) == 0 {
            return Err("did not find expected whitespace");
        }
        self.uri(true)?;
        if self.at_separator() { Ok(()) } else { Err(NO_SEPARATOR) }
    }

    fn uri(&mut self, required: bool) -> Scanned {
        let start = self.at;
        loop {
            self.skip_while(|byte| is_word(byte) || b";/?:@&=+$,.!~*'()[]".contains(&byte));
            if self.byte() != b'%' {
                break;
            }
            let len = utf8_len(self.escaped_octet()?);
            if len == 0 {
                return Err("found an incorrect leading UTF-8 octet");
            }
            for _ in 1..len {
                if self.escaped_octet()? & 0xC0 != 0x80 {
                    return Err("found an incorrect trailing UTF-8 octet");
                }
            }
        }
        if required && self.at == start { Err("did not find expected tag URI") } else { Ok(()) }
    }

    fn escaped_octet(&mut self) -> Scanned<u8> {
        let octet = percent_escape(&self.text[self.at..]).ok_or("did not find URI escaped octet")?;
        self.at += 3;
        Ok(octet)
    }

    fn expect(&mut self, byte: u8, problem: &'static str) -> Scanned {
        if self.byte() != byte {
            return Err(problem);
        }
        self.at += 1;
        Ok(())
    }

    fn at_separator(&self) -> bool {
        is_separator(self.text, self.at)
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// The length of the `!`, `!!` or `!name!` that starts a tag.
fn handle_len(tag: &[u8]) -> usize {
    let end = chars::skip_while(tag, 1, is_word);
    if chars::byte(tag, end) == b'!' { end + 1 } else { 1 }
}

/// A tag token's handle, if it needs looking up, and the rest.
pub fn split_tag(tag: &[u8]) -> (Option<&[u8]>, &[u8]) {
    match tag {
        [b'!'] => (None, tag),
        [b'!', b'<', uri @ .., b'>'] => (None, uri),
        _ => {
            let (handle, suffix) = tag.split_at(handle_len(tag));
            (Some(handle), suffix)
        }
    }
}

fn percent_escape(text: &[u8]) -> Option<u8> {
    text.strip_prefix(b"%")?.get(..2).and_then(parse_hex).map(|octet| octet as u8)
}

/// Replaces each `%XX` with its byte.
pub fn unescape_uri(mut uri: &[u8]) -> String {
    let mut bytes = Vec::with_capacity(uri.len());
    while let Some(&first) = uri.first() {
        let escaped = percent_escape(uri);
        bytes.push(escaped.unwrap_or(first));
        uri = &uri[if escaped.is_some() { 3 } else { 1 }..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
