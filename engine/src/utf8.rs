//! UTF-8 as Go reads it: each byte that is not part of a character counts as one U+FFFD.

/// The first character and its length in bytes, which is 0 only for empty text.
#[inline]
pub fn decode(text: &[u8]) -> (char, usize) {
    match bstr::decode_utf8(text) {
        (Some(character), len) => (character, len),
        (None, len) => (char::REPLACEMENT_CHARACTER, len.min(1)),
    }
}

/// Each character with the bytes that it was read from.
pub fn pieces(mut text: &[u8]) -> impl Iterator<Item = (char, &[u8])> + Clone {
    std::iter::from_fn(move || {
        let (character, len) = decode(text);
        let (piece, rest) = text.split_at(len);
        text = rest;
        (len > 0).then_some((character, piece))
    })
}

/// The characters, as Go's `range` over a string gives them.
pub fn chars(text: &[u8]) -> impl Iterator<Item = char> + Clone {
    pieces(text).map(|(character, _)| character)
}

/// Appends a character.
#[inline]
pub fn push(out: &mut Vec<u8>, character: char) {
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}
