//! Cuts output into documents, as Helm's regular expressions do.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use memchr::memmem::Finder;

use crate::Splitter;

/// The documents of `text`. Any line that starts with `---` cuts, whatever follows and even inside a scalar.
pub(crate) fn documents(text: &[u8], splitter: Splitter) -> Vec<Range<usize>> {
    let is_space = |byte: &&u8| byte.is_ascii_whitespace();
    let keeps_all = splitter == Splitter::KeepsAllSpace;
    let end = if splitter == Splitter::Trims { trim_end(text).len() } else { text.len() };
    let text = &text[..end];
    let first = end - trim_start(text).len();

    let mut documents = Vec::new();
    let mut add = |piece: Range<usize>| {
        let kept = trim_start(&text[piece.clone()]);
        let start = piece.end - kept.len();
        match splitter {
            Splitter::Trims if !piece.is_empty() => documents.push(start..start + trim_end(kept).len()),
            _ if !kept.is_empty() => documents.push(start..piece.end),
            _ => {}
        }
    };
    let mut start = first;
    for dashes in separator_lines(&text[first..]).map(|at| first + at) {
        let after = dashes + 3;
        if keeps_all {
            add(start..dashes);
            start = after;
        } else if dashes > start || dashes == first {
            // Otherwise the last separator took this one's line break, and these dashes stay in the document.
            add(start..dashes - text[start..dashes].iter().rev().take_while(is_space).count());
            start = after + text[after..].iter().take_while(is_space).count();
        }
    }
    add(start..end);
    documents
}

/// The start of each line that begins with `---`.
pub(crate) fn separator_lines(text: &[u8]) -> impl Iterator<Item = usize> {
    static LATER_LINE: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\n---"));
    text.starts_with(b"---").then_some(0).into_iter().chain(LATER_LINE.find_iter(text).map(|newline| newline + 1))
}

pub(super) fn trim_start(text: &[u8]) -> &[u8] {
    text.trim_start_with(char::is_whitespace)
}

pub(super) fn trim_end(text: &[u8]) -> &[u8] {
    text.trim_end_with(char::is_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, splitter: Splitter) -> Vec<&str> {
        documents(text.as_bytes(), splitter).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn each_version_keeps_its_own_white_space() {
        let text = "\n ---\na: 1\n\n---\n---\nb: 2\n---c: 3\n\n";
        assert_eq!(split(text, Splitter::Trims), ["a: 1", "---\nb: 2", "c: 3"]);
        assert_eq!(split(text, Splitter::KeepsFinalSpace), ["a: 1", "---\nb: 2", "c: 3\n\n"]);
        assert_eq!(split(text, Splitter::KeepsAllSpace), ["a: 1\n\n", "b: 2\n", "c: 3\n\n"]);
    }
}
