//! The values of scalars that differ from their source text. The scanner has already checked that text.

use crate::Style;
use crate::chars::{self, break_len, find_any, find_break, is_blank, line_end, skip_spaces, skip_while};
use crate::scan::{Escape, escape};

/// The value of a plain or quoted scalar, given without its quotes.
pub fn flow(text: &[u8], style: Style) -> Vec<u8> {
    let mark = match style {
        Style::SingleQuoted => b'\'',
        Style::DoubleQuoted => b'\\',
        _ => b'\n',
    };
    let mut value = Vec::with_capacity(text.len());
    let mut at = 0;
    while at < text.len() {
        let stop = find_any(text, at, [mark, b'\n', b'\r', 0xC2, 0xE2]);
        let run = &text[at..stop];
        let first_break = break_len(text, stop);
        if first_break > 0 {
            let kept = run.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1);
            value.extend_from_slice(&run[..kept]);
            let first_break = normalized(&text[stop..stop + first_break]);
            let folds = first_break == b"\n";
            if !folds {
                value.extend_from_slice(first_break);
            }
            let len = value.len();
            at = copy_empty_lines(text, stop, &mut value);
            if folds && value.len() == len {
                value.push(b' ');
            }
            continue;
        }
        value.extend_from_slice(run);
        at = match text.get(stop) {
            None => stop,
            Some(b'\\') => match escape(&text[stop..]) {
                Ok(Escape::Char(c, len)) => {
                    value.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
                    stop + len
                }
                _ => copy_empty_lines(text, stop + 1, &mut value),
            },
            Some(&byte) => {
                value.push(byte);
                stop + if byte == b'\'' { 2 } else { 1 }
            }
        };
    }
    value
}

/// Skips the break at `at` and all white space after it, copying the further breaks. Returns where text resumes.
fn copy_empty_lines(text: &[u8], mut at: usize, value: &mut Vec<u8>) -> usize {
    at += break_len(text, at);
    loop {
        at = skip_while(text, at, is_blank);
        let len = break_len(text, at);
        if len == 0 {
            return at;
        }
        value.extend_from_slice(normalized(&text[at..at + len]));
        at += len;
    }
}

/// The value of a literal or folded scalar, given with its header.
pub fn block(text: &[u8], style: Style, indent: usize) -> Vec<u8> {
    let indicators = &text[..skip_while(text, 1, |byte| matches!(byte, b'+' | b'-' | b'1'..=b'9'))];
    let mut value = Vec::with_capacity(text.len());
    // Where the last line of text ends in `value`, without and with its break.
    let (mut stripped, mut clipped) = (0, 0);
    let mut previous_folds = false;
    let newlines_only = memchr::memchr3(b'\r', 0xC2, 0xE2, text).is_none();
    let mut at = find_break(text, 0);
    at += break_len(text, at);
    while at < text.len() {
        let start = skip_spaces(text, at).min(at + indent);
        let end = line_end(text, start, newlines_only);
        at = end + break_len(text, end);
        let line_break = normalized(&text[end..at]);
        if start < end {
            let folds = style == Style::Folded && !is_blank(chars::byte(text, start));
            if folds && previous_folds {
                // Empty lines stand in for the break before them; without any, it becomes a space.
                if value.len() == clipped {
                    value[stripped] = b' ';
                } else {
                    value.remove(stripped);
                }
            }
            previous_folds = folds && line_break == b"\n";
            value.extend_from_slice(&text[start..end]);
            stripped = value.len();
            clipped = stripped + line_break.len();
        }
        value.extend_from_slice(line_break);
    }
    if !indicators.contains(&b'+') {
        value.truncate(if indicators.contains(&b'-') { stripped } else { clipped });
    }
    value
}

/// LS and PS stay as they are; every other break reads as `\n`.
fn normalized(line_break: &[u8]) -> &[u8] {
    if matches!(line_break.len(), 1 | 2) { b"\n" } else { line_break }
}
