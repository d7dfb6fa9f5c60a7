//! Lines of a text, by byte offset.

use std::ops::Range;

/// The line that holds `offset`, without its line break.
pub fn around(text: &[u8], offset: usize) -> Range<usize> {
    let offset = offset.min(text.len());
    let start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |newline| newline + 1);
    start..memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |newline| offset + newline)
}

/// Each line, without its line break.
pub fn all(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text).chain((!text.ends_with(b"\n")).then_some(text.len()));
    ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
}

/// The number of the line that holds `offset`, from 1.
pub fn number(text: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count()
}

/// The number of spaces and tabs that a text starts with.
pub fn indentation(line: &[u8]) -> usize {
    line.iter().take_while(|byte| b" \t".contains(byte)).count()
}

/// A line of `text` without the white space at its ends.
pub fn trimmed(text: &[u8], line: Range<usize>) -> Range<usize> {
    let start = line.start + indentation(&text[line.clone()]);
    start..start + text[start..line.end].trim_ascii_end().len()
}
