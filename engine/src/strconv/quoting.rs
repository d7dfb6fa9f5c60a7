//! Go's string literals.

use std::io::Write;

use crate::{unicode, utf8};

/// The letters of the escapes for the control characters from 7 up.
const CONTROL_LETTERS: &[u8] = b"abtnvfr";

/// `unicode.IsPrint`: letters, marks, numbers, punctuation, symbols and the ASCII space.
pub fn is_print(character: char) -> bool {
    if character.is_ascii() {
        return matches!(character, ' '..='~');
    }
    !unicode::is_invisible(character)
}

/// Which characters a quoted string spells as escapes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Escaping {
    Unprintable,
    NonAscii,
}

/// Appends `strconv.Quote(text)`, which is also `%q`.
pub fn quote(out: &mut Vec<u8>, text: &[u8]) {
    quote_with(out, text, b'"', Escaping::Unprintable);
}

pub(crate) fn quote_with(out: &mut Vec<u8>, mut text: &[u8], mark: u8, escaping: Escaping) {
    let is_plain = |&byte: &u8| matches!(byte, b' '..=b'~') && byte != mark && byte != b'\\';
    out.reserve(text.len() + 2);
    out.push(mark);
    while let Some(plain) = text.iter().position(|byte| !is_plain(byte)) {
        out.extend_from_slice(&text[..plain]);
        let (character, len) = utf8::decode(&text[plain..]);
        let bytes = &text[plain..][..len];
        let _ = match *bytes {
            [byte @ b' '..=b'~'] => out.write_all(&[b'\\', byte]),
            [byte @ 7..=13] => out.write_all(&[b'\\', CONTROL_LETTERS[usize::from(byte - 7)]]),
            [byte] => write!(out, "\\x{byte:02x}"),
            _ if escaping == Escaping::Unprintable && is_print(character) => out.write_all(bytes),
            _ if character <= '\u{ffff}' => write!(out, "\\u{:04x}", u32::from(character)),
            _ => write!(out, "\\U{:08x}", u32::from(character)),
        };
        text = &text[plain + len..];
    }
    out.extend_from_slice(text);
    out.push(mark);
}

/// Whether the text can stand between backquotes on one line.
pub(crate) fn can_backquote(text: &[u8]) -> bool {
    let is_hidden = |character: char| (character.is_ascii_control() && character != '\t') || character == '\u{feff}';
    str::from_utf8(text).is_ok_and(|text| !text.contains(|character| character == '`' || is_hidden(character)))
}

/// The text that a double-quoted or backquoted literal stands for.
pub fn unquote(literal: &[u8]) -> Option<Vec<u8>> {
    match literal {
        [b'`', raw @ .., b'`'] if !raw.contains(&b'`') => Some(raw.iter().copied().filter(|&b| b != b'\r').collect()),
        [b'"', inner @ .., b'"'] => {
            let (mut out, mut rest) = (Vec::with_capacity(inner.len()), inner);
            while !rest.is_empty() {
                let is_byte = matches!(rest, [b'\\', b'x' | b'0'..=b'7', ..]);
                let (character, len) = unquote_char(rest, b'"')?;
                if is_byte {
                    out.push(character as u8);
                } else {
                    utf8::push(&mut out, character);
                }
                rest = &rest[len..];
            }
            Some(out)
        }
        _ => None,
    }
}

/// The first character or escape inside a literal quoted with `mark`, and its length.
pub(crate) fn unquote_char(text: &[u8], mark: u8) -> Option<(char, usize)> {
    let code = |start: usize, digits: usize, radix: u32| {
        let mut digit_values = text.get(start..start + digits)?.iter().map(|&byte| char::from(byte).to_digit(radix));
        let number = digit_values.try_fold(0, |number, digit| Some(number * radix + digit?))?;
        Some((char::from_u32(number)?, start + digits))
    };
    match *text {
        [b'\\', b'x', ..] => code(2, 2, 16),
        [b'\\', b'u', ..] => code(2, 4, 16),
        [b'\\', b'U', ..] => code(2, 8, 16),
        [b'\\', b'0'..=b'3', ..] => code(1, 3, 8),
        [b'\\', byte, ..] if byte == mark || byte == b'\\' => Some((byte.into(), 2)),
        [b'\\', letter, ..] => {
            CONTROL_LETTERS.iter().zip('\x07'..).find(|pair| *pair.0 == letter).map(|pair| (pair.1, 2))
        }
        [] | [b'\\'] | [b'\n', ..] => None,
        [byte, ..] => (byte != mark).then(|| utf8::decode(text)),
    }
}
