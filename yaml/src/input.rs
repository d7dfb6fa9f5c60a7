//! Checks that bytes are text that YAML allows, before any of it is scanned.

use crate::chars::{break_len, utf8_len};
use crate::{Error, ErrorKind};

/// go-yaml decodes this many bytes at a time, and so meets a bad character that far ahead of its scanner.
const READ_AHEAD: usize = 512;

/// What one pass over the source found.
#[derive(Default)]
pub struct Survey {
    /// Whether any line ends in something other than a lone `\n`.
    pub rare_breaks: bool,
    /// The first character that is not allowed.
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy)]
pub struct Flaw {
    pub offset: usize,
    pub problem: &'static str,
    /// go-yaml reports the flaw once its scanner gets this far. A first document that ends sooner is accepted.
    pub noticed_from: usize,
}

pub fn survey(source: &[u8]) -> Survey {
    const BLOCK: usize = 64;
    let mut survey = Survey::default();
    let mut at = 0;
    while at < source.len() {
        // The last block overlaps the one before it, so that it too has a fixed size and compiles to vector code.
        let block = source[at..].first_chunk::<BLOCK>().or(source.last_chunk());
        let end = source.len().min(at + BLOCK);
        if block.is_some_and(|block| block.iter().fold(true, |all, &byte| all & is_ordinary(byte))) {
            at = end;
        }
        while at < end {
            if is_ordinary(source[at]) {
                at += 1;
                continue;
            }
            survey.rare_breaks |= break_len(source, at) > 0;
            match allowed_char_len(&source[at..]) {
                Ok(len) => at += len,
                Err(problem) => {
                    let noticed_from = (at - at % READ_AHEAD).saturating_sub(1);
                    survey.flaw = Some(Flaw { offset: at, problem, noticed_from });
                    return survey;
                }
            }
        }
    }
    survey
}

#[inline(always)]
fn is_ordinary(byte: u8) -> bool {
    (byte.wrapping_add(1) as i8 > 0x20) | (byte == b'\n')
}

fn allowed_char_len(text: &[u8]) -> Result<usize, &'static str> {
    let len = utf8_len(text[0]);
    if len == 0 {
        return Err("invalid leading UTF-8 octet");
    }
    let tail = text.get(1..len).ok_or("incomplete UTF-8 octet sequence")?;
    if tail.iter().any(|byte| byte & 0xC0 != 0x80) {
        return Err("invalid trailing UTF-8 octet");
    }
    let lead = if len == 1 { text[0] } else { text[0] & (0x7F >> len) };
    let code = tail.iter().fold(u32::from(lead), |code, byte| code << 6 | u32::from(byte & 0x3F));
    match code {
        _ if code < [0, 0x80, 0x800, 0x1_0000][len - 1] => Err("invalid length of a UTF-8 sequence"),
        0xD800..=0xDFFF | 0x11_0000.. => Err("invalid Unicode character"),
        0x09 | 0x0A | 0x0D | 0x20..=0x7E | 0x85 | 0xA0..=0xFFFD | 0x1_0000.. => Ok(len),
        _ => Err("control characters are not allowed"),
    }
}

/// The source as UTF-8, if it starts with a UTF-16 byte order mark.
pub fn transcode_utf16(source: &[u8]) -> Result<Option<Vec<u8>>, Error> {
    let (unit, body): (fn([u8; 2]) -> u16, _) = match source {
        [0xFF, 0xFE, body @ ..] => (u16::from_le_bytes, body),
        [0xFE, 0xFF, body @ ..] => (u16::from_be_bytes, body),
        _ => return Ok(None),
    };
    let (pairs, odd) = body.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let fail = |text: &str, problem| Err(Error::new(ErrorKind::Encoding(problem), text.as_bytes(), text.len()));
    let mut decoded = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)));
    while let Some(result) = decoded.next() {
        match result {
            Ok(c) => text.push(c),
            Err(error) if error.unpaired_surrogate() >= 0xDC00 => return fail(&text, "unexpected low surrogate area"),
            Err(_) if decoded.next().is_some() => return fail(&text, "invalid low surrogate area"),
            Err(_) => return fail(&text, "incomplete UTF-16 surrogate pair"),
        }
    }
    if odd.is_empty() { Ok(Some(text.into_bytes())) } else { fail(&text, "incomplete UTF-16 character") }
}
