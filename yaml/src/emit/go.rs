//! How go-yaml writes Go's strings and floats.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::survey::Survey;
use super::{Dialect, Emitter};
use crate::timestamp::is_timestamp;
use crate::{Style, format_float, resolve_plain};

impl Emitter {
    /// Writes a string so that it reads back as one, and invalid UTF-8 as `!!binary`.
    #[inline]
    pub fn string(&mut self, text: &[u8]) {
        let survey = Survey::of(text);
        if !survey.is_ordinary() && str::from_utf8(text).is_err() {
            return self.binary(text);
        }
        let style = if survey.has_newline() {
            Style::Literal
        } else if reads_as_string(text) && !(self.layout.dialect == Dialect::GoV3 && is_signed_octal(text)) {
            Style::Plain
        } else {
            Style::DoubleQuoted
        };
        self.surveyed_scalar(text, style, survey);
    }

    /// Writes a float as go-yaml does: `0.5`, `1e+06`, `.inf`.
    pub fn float(&mut self, number: f64) {
        self.word(yaml_spelling(&format_float(number)).as_bytes());
    }

    #[cold]
    fn binary(&mut self, bytes: &[u8]) {
        const LINE: usize = 70;
        let digits = BASE64_STANDARD.encode(bytes).into_bytes();
        self.tag("!!binary");
        if digits.len() < LINE {
            self.scalar(&digits, Style::Plain);
        } else {
            let lines: Vec<_> = digits.chunks(LINE).chain([&[][..]]).collect();
            self.scalar(&lines.join(&b'\n'), Style::Literal);
        }
    }
}

/// YAML's name for a float that Go printed.
pub fn yaml_spelling(float: &str) -> &str {
    match float {
        "+Inf" => ".inf",
        "-Inf" => "-.inf",
        "NaN" => ".nan",
        finite => finite,
    }
}

/// Whether YAML 1.1 readers take `text` for a string when it has no quotes, and not for a number, date or keyword.
#[inline]
pub fn reads_as_string(text: &[u8]) -> bool {
    let numeric = matches!(text.first(), Some(b'0'..=b'9' | b'+' | b'-'));
    resolve_plain(text).is_none() && !(numeric && (is_timestamp(text) || is_base_60(text)))
}

/// Such as `1:30` or `-2:05:00.5`, which go-yaml reads as a string but quotes for the sake of other readers.
fn is_base_60(text: &[u8]) -> bool {
    let is_digits = |part: &[u8]| part.iter().all(|&byte| byte.is_ascii_digit() || byte == b'_');
    let unsigned = if let [b'+' | b'-', rest @ ..] = text { rest } else { text };
    let mut halves = unsigned.splitn(2, |&byte| byte == b'.');
    let mut places = halves.next().unwrap_or_default().split(|&byte| byte == b':').peekable();
    places.next().is_some_and(|first| first.first().is_some_and(u8::is_ascii_digit) && is_digits(first))
        && places.peek().is_some()
        && places.all(|place| matches!(place, [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
        && halves.all(is_digits)
}

/// Such as `0o-7`, which only v3 reads as a number.
fn is_signed_octal(text: &[u8]) -> bool {
    text.starts_with(b"0")
        && (String::from_utf8_lossy(text).replace('_', "").strip_prefix("0o"))
            .is_some_and(|digits| i64::from_str_radix(digits, 8).is_ok())
}
