//! Extra variables: the arguments of `-e`.

use std::path::Path;

use super::Variables;
use crate::error::{Error, Result, Source, fail};
use crate::files;
use crate::python::{Dict, literal, path, text};

pub fn read(arguments: &[String]) -> Result<Variables> {
    let variables = Variables::default();
    for argument in arguments {
        variables.update(&if let Some(file) = argument.strip_prefix('@') {
            Variables::parse(&files::read_data(Path::new(&path::expand_user(file)))?)?
        } else if argument.starts_with(['{', '[']) {
            Variables::parse(&Source::new("-e", argument))?
        } else {
            let (pairs, others) = parse_pairs(argument)?;
            // Ansible drops such words without a message.
            if let Some(word) = others.first() {
                let help =
                    "write @FILE to read a file, and put quotes around a value with spaces: -e \"key='two words'\"";
                return Err(Error::new(format!("`{word}` in -e is not key=value")).with_help(help));
            }
            Variables::new(pairs, "-e")?
        });
    }
    Ok(variables)
}

/// Ansible's `key=value` syntax, where every value is a string. Also returns the words that are not pairs.
pub fn parse_pairs(text: &str) -> Result<(Dict, Vec<String>)> {
    let (pairs, mut others) = (Dict::default(), Vec::new());
    for word in words(text)? {
        let decoded = decode_escapes(word)?;
        match decoded.match_indices('=').map(|(at, _)| at).find(|at| *at > 0 && !decoded[..*at].ends_with('\\')) {
            Some(at) => pairs.set(text::strip(&decoded[..at]), unquote(text::strip(&decoded[at + 1..])).into()),
            None if decoded.contains('=') => others.push(decoded.replace("\\=", "=")),
            None => others.push(word.to_owned()),
        }
    }
    Ok((pairs, others))
}

/// Splits at spaces that are outside quotes and Jinja tags.
fn words(text: &str) -> Result<Vec<&str>> {
    let (mut quote, mut previous, mut open_tags) = (None, ' ', [0_usize; 3]);
    let (mut words, mut start, mut end) = (Vec::new(), 0, 0);
    for piece in text.split_inclusive([' ', '\n']) {
        for c in piece.chars() {
            if std::mem::replace(&mut previous, c) != '\\'
                && matches!(c, '"' | '\'')
                && quote.is_none_or(|quote| quote == c)
            {
                quote = quote.xor(Some(c));
            }
        }
        for (depth, (open, close)) in open_tags.iter_mut().zip([("{{", "}}"), ("{%", "%}"), ("{#", "#}")]) {
            *depth = (*depth + piece.matches(open).count()).saturating_sub(piece.matches(close).count());
        }
        end += piece.len();
        if quote.is_none() && open_tags == [0; 3] {
            words.push(text[start..end].trim_end_matches([' ', '\n']));
            start = end;
        }
    }
    if start < end {
        fail!("`{text}` has an unbalanced quote or Jinja tag");
    }
    words.retain(|word| !matches!(*word, "" | "\\"));
    Ok(words)
}

/// Python's escapes, except octal ones. Those that are not well formed stay as they are.
fn decode_escapes(mut rest: &str) -> Result<String> {
    let mut out = String::new();
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let has_digits =
            |count: usize| escape.get(2..2 + count).is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()));
        let width = match escape.as_bytes().get(1) {
            Some(b'x') if has_digits(2) => 4,
            Some(b'u') if has_digits(4) => 6,
            Some(b'U') if has_digits(8) => 10,
            Some(b'N') if escape[2..].starts_with('{') => 2,
            Some(letter) if br#"\'"abfnrtv"#.contains(letter) => 2,
            _ => 1,
        };
        out.push_str(&literal::unescape(&rest[..at + width])?);
        rest = &escape[width..];
    }
    Ok(out + rest)
}

pub fn unquote(text: &str) -> &str {
    let inside = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inside.filter(|inside| !inside.ends_with('\\')).unwrap_or(text)
}
