//! Base64 and base32. Bad input decodes to Go's error message, so its wording and position matter.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD, STANDARD};
use data_encoding::{BASE32, BASE32_NOPAD};
use whelm_engine::{Func, funcs};

pub(crate) static ENCODINGS: &[Func] = funcs! {
    "b64enc" => b64enc,
    "b64dec" => b64dec,
    "b32enc" => b32enc,
    "b32dec" => b32dec,
};

/// Go ignores the unused bits of the last character.
const LENIENT: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn without_line_breaks(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|&byte| !is_line_break(byte)).collect()
}

/// Encodes as base64.
///
/// `{{ b64enc "hi" }}` gives `aGk=`.
pub(crate) fn b64enc(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

/// Decodes base64, which may have line breaks and must be padded.
///
/// `{{ b64dec "aGk=" }}, {{ b64dec "aGk" }}` gives `hi, illegal base64 data at input byte 0`.
fn b64dec(text: &[u8]) -> Vec<u8> {
    decode_base64(text).unwrap_or_else(String::into_bytes)
}

/// Go's `base64.StdEncoding.DecodeString`, with its message on failure.
pub(crate) fn decode_base64(text: &[u8]) -> Result<Vec<u8>, String> {
    let decoded = LENIENT.decode(text).or_else(|_| LENIENT.decode(without_line_breaks(text)));
    decoded.map_err(|_| format!("illegal base64 data at input byte {}", base64_fault(text)))
}

/// The position that Go blames in a text that is not base64.
fn base64_fault(text: &[u8]) -> usize {
    let mut rest = text.iter().copied().enumerate().filter(|&(_, byte)| !is_line_break(byte)).peekable();
    let mut in_group = 0;
    while rest.next_if(|(_, byte)| byte.is_ascii_alphanumeric() || b"+/".contains(byte)).is_some() {
        in_group = (in_group + 1) % 4;
    }
    match (in_group, rest.next(), rest.next(), rest.next()) {
        (_, None, ..) => text.len() - in_group,
        (2, Some((_, b'=')), None, _) => text.len(),
        (2, Some((_, b'=')), Some((_, b'=')), Some((extra, _))) | (3, Some((_, b'=')), Some((extra, _)), _) => extra,
        (2, Some((_, b'=')), Some((other, _)), _) => other - 1,
        (_, Some((bad, _)), ..) => bad,
    }
}

/// Encodes as base32.
///
/// `{{ b32enc "hi" }}` gives `NBUQ====`.
fn b32enc(bytes: &[u8]) -> String {
    BASE32.encode(bytes)
}

/// Decodes base32, which may have line breaks and must be padded.
///
/// `{{ b32dec "NBUQ====" }}` gives `hi`.
fn b32dec(text: &[u8]) -> Vec<u8> {
    match base32_digits(&without_line_breaks(text)) {
        // Zero digits complete the last group, so that its unused bits do not matter.
        Ok(digits) => {
            let groups = [digits, &b"AAAAAAA"[..digits.len().next_multiple_of(8) - digits.len()]].concat();
            let mut bytes = BASE32_NOPAD.decode(&groups).unwrap_or_default();
            bytes.truncate(digits.len() * 5 / 8);
            bytes
        }
        Err(position) => format!("illegal base32 data at input byte {position}").into(),
    }
}

/// The part before the padding, or the position that Go blames. Go overlooks a few bytes after the padding.
fn base32_digits(text: &[u8]) -> Result<&[u8], usize> {
    let length = text.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7')).count();
    let ((digits, padding), in_group) = (text.split_at(length), length % 8);
    if padding.is_empty() {
        return if in_group == 0 { Ok(digits) } else { Err(length - in_group) };
    }
    if !padding.starts_with(b"=") || in_group < 2 || padding.len() > 8 {
        return Err(length);
    }
    match padding.get(..8 - in_group).ok_or(text.len())?.iter().position(|&byte| byte != b'=') {
        Some(other) => Err(length + other - 1),
        None if matches!(in_group, 3 | 6) => Err(length),
        None => Ok(digits),
    }
}
