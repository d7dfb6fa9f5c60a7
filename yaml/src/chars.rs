//! Character classes, and searches that look at eight bytes at a time.

const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// The byte at `at`, or zero past the end. Valid YAML holds no zero byte.
#[inline(always)]
pub fn byte(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

#[inline(always)]
pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// The length of the line break at `at`, or zero. YAML 1.1 counts NEL, LS and PS as breaks.
#[inline(always)]
pub fn break_len(text: &[u8], at: usize) -> usize {
    match byte(text, at) {
        b'\n' => 1,
        b'\r' | 0xC2 | 0xE2 => rare_break_len(&text[at..]),
        _ => 0,
    }
}

#[cold]
fn rare_break_len(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] | [0xC2, 0x85, ..] => 2,
        [b'\r', ..] => 1,
        [0xE2, 0x80, 0xA8 | 0xA9, ..] => 3,
        _ => 0,
    }
}

/// Whether a blank, a line break or the end of the text is at `at`.
#[inline(always)]
pub fn is_separator(text: &[u8], at: usize) -> bool {
    match byte(text, at) {
        0..=b' ' => true,
        0x80.. => rare_break_len(&text[at..]) > 0,
        _ => false,
    }
}

/// The first position from `at` that holds no space.
#[inline(always)]
pub fn skip_spaces(text: &[u8], mut at: usize) -> usize {
    while let Some(word) = word_at(text, at) {
        let others = word ^ (ONES * u64::from(b' '));
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    skip_while(text, at, |byte| byte == b' ')
}

/// The first position from `at` whose byte fails `test`.
#[inline(always)]
pub fn skip_while(text: &[u8], mut at: usize, test: impl Fn(u8) -> bool) -> usize {
    while text.get(at).is_some_and(|&byte| test(byte)) {
        at += 1;
    }
    at
}

/// The first position from `at` that holds one of `needles`, or the end. Beats `memchr` on runs as short as keys.
#[inline(always)]
pub fn find_any<const N: usize>(text: &[u8], mut at: usize, needles: [u8; N]) -> usize {
    while let Some(word) = word_at(text, at) {
        let mut found = 0;
        for needle in needles {
            let difference = word ^ (ONES * u64::from(needle));
            found |= difference.wrapping_sub(ONES) & !difference;
        }
        found &= ONES << 7;
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    skip_while(text, at, |byte| !needles.contains(&byte))
}

#[inline(always)]
fn word_at(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*text.get(at..)?.first_chunk()?))
}

/// The position of the next line break of any kind from `at`, or the end.
pub fn find_break(text: &[u8], mut at: usize) -> usize {
    loop {
        at = find_any(text, at, [b'\n', b'\r', 0xC2, 0xE2]);
        if at >= text.len() || break_len(text, at) > 0 {
            return at;
        }
        at += 1;
    }
}

/// As [`find_break`], and faster where the caller knows that every break is a lone `\n`.
#[inline(always)]
pub fn line_end(text: &[u8], at: usize, newlines_only: bool) -> usize {
    if newlines_only {
        memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |len| at + len)
    } else {
        find_break(text, at)
    }
}

/// The number of characters in valid UTF-8.
pub fn count_chars(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

/// The zero-based line of `offset`, and where that line starts.
pub fn locate(text: &[u8], offset: usize) -> (usize, usize) {
    let text = &text[..offset.min(text.len())];
    let (mut line, mut start) = (0, 0);
    loop {
        let end = find_break(text, start);
        if end == text.len() {
            return (line, start);
        }
        line += 1;
        start = end + break_len(text, end);
    }
}

/// The length of the UTF-8 sequence that starts with `lead`, or zero if none does.
pub fn utf8_len(lead: u8) -> usize {
    match lead.leading_ones() {
        0 => 1,
        len @ 2..=4 => len as usize,
        _ => 0,
    }
}

/// The value of up to eight hexadecimal digits.
pub fn parse_hex(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))
}
