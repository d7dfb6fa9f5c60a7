//! Text encodings, by their Python names.

use crate::error::{Error, Result};

/// Ansible keeps bytes that are not UTF-8 as lone surrogates, which Rust's strings cannot hold.
/// Here each is this private-use code point plus its value.
const STRAY_BYTES: u32 = 0x10_FE00;

/// The byte that `c` stands for, if it is not a real character.
pub fn stray_byte(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(STRAY_BYTES)?).ok().filter(|byte| !byte.is_ascii())
}

pub fn find_stray_byte(text: &str) -> Option<usize> {
    if text.is_ascii() { None } else { text.find(|c| stray_byte(c).is_some()) }
}

/// Decodes UTF-8 so that [`to_bytes`] gives back the same bytes, valid or not.
pub fn from_bytes(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().filter_map(|byte| char::from_u32(STRAY_BYTES + u32::from(*byte))));
    }
    text
}

pub fn to_bytes(text: &str) -> Vec<u8> {
    if text.is_ascii() {
        return text.into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match stray_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

enum Codec {
    Utf8,
    /// One byte a character, up to this one.
    Byte(char),
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
}

fn codec(name: &str) -> Result<Codec> {
    Ok(match name.to_ascii_lowercase().replace(['-', '_', ' '], "").as_str() {
        "utf8" => Codec::Utf8,
        "ascii" | "usascii" => Codec::Byte('\x7f'),
        "latin1" | "iso88591" => Codec::Byte('\u{ff}'),
        "utf16" => Codec::Utf16 { big_endian: false, marked: true },
        "utf16le" => Codec::Utf16 { big_endian: false, marked: false },
        "utf16be" => Codec::Utf16 { big_endian: true, marked: false },
        _ => return Err(Error::unsupported(format!("the encoding `{name}`"))),
    })
}

pub fn encode(text: &str, encoding: &str, errors: &str) -> Result<Vec<u8>> {
    match codec(encoding)? {
        Codec::Utf8 => Ok(to_bytes(text)),
        Codec::Byte(last) => text
            .chars()
            .filter(|c| *c <= last || errors != "ignore")
            .map(|c| match errors {
                _ if c <= last => Ok(c as u8),
                "replace" => Ok(b'?'),
                _ => Err(Error::new(format!("cannot encode `{c}` as {encoding}"))),
            })
            .collect(),
        Codec::Utf16 { big_endian, marked } => {
            let units = marked.then_some(0xfeff).into_iter().chain(text.encode_utf16());
            Ok(units.flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes }).collect())
        }
    }
}

pub fn decode(bytes: &[u8], encoding: &str) -> Result<String> {
    let text = match codec(encoding)? {
        Codec::Utf8 => Some(from_bytes(bytes)),
        Codec::Byte(last) => bytes.iter().map(|byte| Some(char::from(*byte)).filter(|c| *c <= last)).collect(),
        Codec::Utf16 { big_endian, marked } => {
            let (big_endian, bytes) = match bytes {
                [0xfe, 0xff, rest @ ..] if marked => (true, rest),
                [0xff, 0xfe, rest @ ..] if marked => (false, rest),
                _ => (big_endian, bytes),
            };
            let (pairs, rest) = bytes.as_chunks();
            let units = pairs.iter().copied().map(if big_endian { u16::from_be_bytes } else { u16::from_le_bytes });
            String::from_utf16(&units.collect::<Vec<_>>()).ok().filter(|_| rest.is_empty())
        }
    };
    text.ok_or_else(|| Error::unsupported(format!("text that is not valid {encoding}")))
}
