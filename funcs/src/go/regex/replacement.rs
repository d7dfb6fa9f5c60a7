//! Replacement texts, with Go's `$1`, `${name}` and `$$`.

use bstr::ByteSlice;
use whelm_engine::{unicode, utf8};

use super::{Groups, Regex};

enum Piece<'a> {
    Text(&'a [u8]),
    /// The first of these groups that took part in the match.
    Group(Vec<usize>),
}

/// What to put in place of each match.
pub(crate) struct Replacement<'a>(Vec<Piece<'a>>);

impl<'a> Replacement<'a> {
    pub(crate) fn literal(text: &'a [u8]) -> Self {
        Self(vec![Piece::Text(text)])
    }

    /// Reads the references to groups of `regex`. A `$` that starts none stands for itself.
    pub(crate) fn parse(mut template: &'a [u8], regex: &Regex) -> Self {
        let mut pieces = Vec::new();
        while let Some((text, after)) = template.split_once_str("$") {
            let (piece, rest) = match take_name(after) {
                Some((name, rest)) => (Piece::Group(groups_called(name, regex)), rest),
                None => (Piece::Text(b"$"), after.strip_prefix(b"$").unwrap_or(after)),
            };
            pieces.extend([Piece::Text(text), piece]);
            template = rest;
        }
        pieces.push(Piece::Text(template));
        Self(pieces)
    }

    /// The parts of the replacement for one match in `text`.
    pub(crate) fn expand(&self, text: &'a [u8], groups: &Groups) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter_map(move |piece| match piece {
            Piece::Text(literal) => Some(*literal),
            Piece::Group(candidates) => text.get(candidates.iter().find_map(|&index| groups.get(index)?.clone())?),
        })
    }
}

/// A name is as long as it can be: `$1x` refers to the group `1x`.
fn take_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (text, closer) = text.strip_prefix(b"{").map_or((text, ""), |inner| (inner, "}"));
    let in_name = |&c: &char| c == '_' || unicode::is_letter(c) || unicode::is_digit(c);
    let length = utf8::chars(text).take_while(in_name).map(char::len_utf8).sum();
    let (name, rest) = text.split_at(length);
    Some((name, rest.strip_prefix(closer.as_bytes()).filter(|_| length > 0)?))
}

fn groups_called(name: &[u8], regex: &Regex) -> Vec<usize> {
    match name.to_str().ok().and_then(|name| name.parse().ok()) {
        Some(number) if name == b"0" || !name.starts_with(b"0") => vec![number],
        _ => (1..).zip(&regex.names).filter(|(_, known)| known.as_bytes() == name).map(|(index, _)| index).collect(),
    }
}
