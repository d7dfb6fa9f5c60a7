//! Gives scalars their types, by go-yaml v2's reading of YAML 1.1.

use std::borrow::Cow;
use std::fmt::{Display, LowerExp};
use std::str::FromStr;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use crate::ErrorKind;
use crate::timestamp::is_timestamp;

/// A typed scalar. Timestamps stay strings.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar<'a> {
    /// `null`, `~` or nothing.
    Null,
    /// `true`, `yes`, `on`, `y` and their opposites.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A whole number too large for `Int`.
    Uint(u64),
    /// Any other number.
    Float(f64),
    /// Valid UTF-8. As in JSON, U+FFFD replaces each other byte of a `!!binary`.
    Str(Cow<'a, [u8]>),
}

impl<'a> Scalar<'a> {
    /// What `sigs.k8s.io/yaml` makes of this where a string is wanted. Floats pass through 32 bits; null is empty.
    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Null => "".into(),
            Self::Bool(flag) => if flag { "true" } else { "false" }.into(),
            Self::Int(number) => number.to_string().into(),
            Self::Uint(number) => number.to_string().into(),
            Self::Float(number) => format_float(number as f32).into(),
            Self::Str(bytes) => into_text(bytes),
        }
    }
}

pub fn into_text(bytes: Cow<'_, [u8]>) -> Cow<'_, str> {
    match bytes {
        Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
        Cow::Owned(bytes) => String::from_utf8(bytes).unwrap_or_default().into(),
    }
}

/// The value of an unquoted, untagged scalar, or `None` if it is a string.
#[inline(always)]
pub fn resolve_plain(text: &[u8]) -> Option<Scalar<'static>> {
    match text.first() {
        None => Some(Scalar::Null),
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => number(text),
        Some(_) if text.len() > 5 => None,
        Some(_) => keyword(text),
    }
}

fn keyword(text: &[u8]) -> Option<Scalar<'static>> {
    match text {
        b"true" | b"True" | b"TRUE" | b"y" | b"Y" | b"yes" | b"Yes" | b"YES" | b"on" | b"On" | b"ON" => {
            Some(Scalar::Bool(true))
        }
        b"false" | b"False" | b"FALSE" | b"n" | b"N" | b"no" | b"No" | b"NO" | b"off" | b"Off" | b"OFF" => {
            Some(Scalar::Bool(false))
        }
        b"~" | b"null" | b"Null" | b"NULL" => Some(Scalar::Null),
        _ => None,
    }
}

fn number(text: &[u8]) -> Option<Scalar<'static>> {
    if text.len() < 19 && (text[0] != b'0' || text.len() == 1) && text.iter().all(u8::is_ascii_digit) {
        return Some(Scalar::Int(text.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'))));
    }
    match text {
        b".nan" | b".NaN" | b".NAN" => return Some(Scalar::Float(f64::NAN)),
        b".inf" | b".Inf" | b".INF" | b"+.inf" | b"+.Inf" | b"+.INF" => return Some(Scalar::Float(f64::INFINITY)),
        b"-.inf" | b"-.Inf" | b"-.INF" => return Some(Scalar::Float(f64::NEG_INFINITY)),
        _ => {}
    }
    if !text
        .iter()
        .all(|byte| byte.is_ascii_hexdigit() || matches!(byte, b'+' | b'-' | b'.' | b'_' | b'x' | b'X' | b'o' | b'O'))
    {
        return None;
    }
    let mut digits = Cow::Borrowed(str::from_utf8(text).ok()?);
    if text.contains(&b'_') {
        // After a leading point, Go's own rule applies: an underscore stands between two digits.
        let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
        if text[0] == b'.' && (1..text.len()).any(|at| text[at] == b'_' && !(is_digit(at - 1) && is_digit(at + 1))) {
            return None;
        }
        digits = digits.replace('_', "").into();
    }
    integer(&digits).or_else(|| digits.parse().ok().filter(|float: &f64| float.is_finite()).map(Scalar::Float))
}

/// Reads a Go integer literal with an optional sign.
fn integer(text: &str) -> Option<Scalar<'static>> {
    // go-yaml also lets the sign come after `0b`.
    if let Some(number) = text.strip_prefix("0b").and_then(|digits| i64::from_str_radix(digits, 2).ok()) {
        return Some(Scalar::Int(number));
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    match text.as_bytes()[0] {
        b'-' => 0i64.checked_sub_unsigned(magnitude).map(Scalar::Int),
        b'+' => i64::try_from(magnitude).ok().map(Scalar::Int),
        _ => Some(i64::try_from(magnitude).map_or(Scalar::Uint(magnitude), Scalar::Int)),
    }
}

#[cold]
pub fn resolve_tagged<'a>(tag: &str, text: Cow<'a, [u8]>) -> Result<Scalar<'a>, ErrorKind> {
    let found = match tag {
        "!!binary" => return binary(&text),
        "!!timestamp" if is_timestamp(&text) => return Ok(Scalar::Str(text)),
        "!!null" | "!!bool" | "!!int" | "!!float" | "!!timestamp" => resolve_plain(&text),
        _ => return Ok(Scalar::Str(text)),
    };
    let natural = match found {
        Some(Scalar::Int(number)) if tag == "!!float" => return Ok(Scalar::Float(number as f64)),
        Some(Scalar::Null) => "!!null",
        Some(Scalar::Bool(_)) => "!!bool",
        Some(Scalar::Int(_) | Scalar::Uint(_)) => "!!int",
        Some(Scalar::Float(_)) => "!!float",
        _ => "!!str",
    };
    let mismatch = || ErrorKind::TagMismatch { found: natural, text: into_text(text).into(), wanted: tag.into() };
    found.filter(|_| natural == tag).ok_or_else(mismatch)
}

fn binary(text: &[u8]) -> Result<Scalar<'static>, ErrorKind> {
    const GO_BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    let digits: Vec<u8> = text.iter().copied().filter(|byte| !matches!(byte, b'\r' | b'\n')).collect();
    let bytes = GO_BASE64.decode(digits).map_err(|_| ErrorKind::InvalidBinary)?;
    let mut valid = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        valid.push_str(chunk.valid());
        valid.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    Ok(Scalar::Str(valid.into_bytes().into()))
}

/// The shortest digits that read back as `number`, laid out as Go's `%g` does: `0.5`, `1e+06`, `+Inf`.
pub fn format_float<F: LowerExp + Display + FromStr + PartialEq>(number: F) -> String {
    let scientific = format!("{number:e}");
    let Some((digits, Ok(exponent))) = scientific.split_once('e').map(|(digits, power)| (digits, power.parse::<i32>()))
    else {
        return if scientific == "inf" { "+Inf".into() } else { scientific.replace("inf", "Inf") };
    };
    // Of two that are equally near, Go takes the even one and Rust the larger, unless it is given a precision.
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let reads_back = |text: &String| text.parse().is_ok_and(|read: F| read == number);
    if (-4..6).contains(&exponent) {
        let places = places.saturating_add_signed(-exponent as isize);
        return Some(format!("{number:.places$}")).filter(reads_back).unwrap_or_else(|| number.to_string());
    }
    let even = Some(format!("{number:.places$e}")).filter(reads_back);
    let digits = even.as_deref().and_then(|text| text.split('e').next()).unwrap_or(digits);
    format!("{digits}e{exponent:+03}")
}
