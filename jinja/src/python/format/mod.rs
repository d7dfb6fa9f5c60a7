//! String formatting: the `%` operator and `str.format`.

mod braces;
mod percent;
mod spec;

pub use braces::braces;
pub use percent::percent;

use super::{Text, Value, repr};
use crate::error::{Result, fail};

/// The conversions `s`, `r` and `a`, which both syntaxes have.
fn convert(value: &Value, conversion: char) -> Result<Text> {
    Ok(match conversion {
        's' => value.to_text()?,
        'r' => repr::repr(value)?.into(),
        'a' => repr::escape_non_ascii(&repr::repr(value)?).into(),
        _ => fail!("unknown conversion `{conversion}`"),
    })
}

/// Removes leading digits from `text`, and reads them as a width or a precision.
fn take_number(text: &mut &str) -> Option<usize> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    *text = rest;
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

/// Removes the first character of `text` if it is one of `choices`.
fn take_one_of(text: &mut &str, choices: &str) -> Option<char> {
    let first = text.chars().next().filter(|c| choices.contains(*c))?;
    *text = &text[first.len_utf8()..];
    Some(first)
}
