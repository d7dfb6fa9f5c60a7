//! Converting, rounding and printing numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::FromPrimitive;

use super::{Value, text};
use crate::error::{Error, Result, fail};

/// Python refuses to read or print longer integers.
const MAX_DIGITS: usize = 4300;

/// Removes underscores, which may only stand between two digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    let valid =
        text.match_indices('_').all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    valid.then(|| text.replace('_', ""))
}

/// Python's `int(text, base)`.
pub fn parse_int(text: &str, base: i64) -> Option<Value> {
    let text = text::strip(text);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let prefixed = match unsigned.get(..2) {
        Some("0x" | "0X") => Some(16),
        Some("0o" | "0O") => Some(8),
        Some("0b" | "0B") => Some(2),
        _ => None,
    };
    let (radix, digits) = match prefixed.filter(|radix| base == 0 || base == *radix) {
        Some(radix) => (radix, unsigned[2..].strip_prefix('_').unwrap_or(&unsigned[2..])),
        None if base == 0 && unsigned.starts_with('0') && unsigned.contains(|c| c != '0' && c != '_') => return None,
        None => (if base == 0 { 10 } else { base }, unsigned),
    };
    let radix = u32::try_from(radix).ok().filter(|radix| (2..=36).contains(radix))?;
    let digits = without_underscores(digits, radix)?;
    if digits.len() > MAX_DIGITS || !digits.chars().all(|c| c.is_digit(radix)) {
        return None;
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    match i64::from_str_radix(&digits, radix) {
        Ok(number) => Some(Value::Int(number * sign)),
        Err(_) => Some((BigInt::parse_bytes(digits.as_bytes(), radix)? * sign).into()),
    }
}

/// Python's `float(text)`.
pub fn parse_float(text: &str) -> Option<f64> {
    without_underscores(text::strip(text), 10)?.parse().ok()
}

/// Python's `int(value)`.
pub fn to_int(value: &Value) -> Result<Value> {
    match value {
        Value::Str(text) => parse_int(text, 10).ok_or_else(|| Error::new(format!("`{text}` is not an integer"))),
        Value::Float(number) => truncate(*number),
        Value::BigInt(_) => Ok(value.clone()),
        _ => value.int().map(Value::Int),
    }
}

/// Python's `float(value)`.
pub fn to_float(value: &Value) -> Result<f64> {
    match value {
        Value::Str(text) => parse_float(text).ok_or_else(|| Error::new(format!("`{text}` is not a number"))),
        _ => value.float(),
    }
}

pub fn truncate(number: f64) -> Result<Value> {
    BigInt::from_f64(number.trunc()).map(Value::from).ok_or_else(|| Error::new(format!("{number} is not an integer")))
}

/// Python's `round(value, digits)`: ties go to the even digit.
pub fn round(value: &Value, digits: i64) -> Result<Value> {
    if digits < -308 {
        fail!("cannot round to {digits} digits");
    }
    let to_multiple = |whole: &BigInt, has_fraction: bool| {
        let unit = BigInt::from(10).pow(digits.unsigned_abs() as u32);
        let (quotient, rest) = whole.div_mod_floor(&unit);
        let twice = rest * 2;
        let up = twice > unit || twice == unit && (has_fraction || quotient.is_odd());
        Value::from((quotient + u8::from(up)) * unit)
    };
    if let Some(whole) = value.as_big_int() {
        return Ok(if digits < 0 { to_multiple(&whole, false) } else { whole.into_owned().into() });
    }
    let number = value.float()?;
    Ok(Value::Float(match (usize::try_from(digits), BigInt::from_f64(number.floor())) {
        (_, None) => number,
        (Ok(digits), _) => format!("{number:.*}", digits.min(400)).parse().unwrap_or(number),
        (Err(_), Some(whole)) => to_multiple(&whole, number.fract() != 0.0).float()?.copysign(number),
    }))
}

/// Splits Rust's `{:e}` form.
pub fn split_exponent(scientific: &str) -> (&str, i32) {
    scientific.split_once('e').map_or((scientific, 0), |(digits, exponent)| (digits, exponent.parse().unwrap_or(0)))
}

/// Python's `repr` of a float.
pub fn float_repr(number: f64) -> String {
    if number.is_nan() {
        return "nan".to_owned();
    }
    match split_exponent(&format!("{number:e}")) {
        (_, -4..=15) if number.fract() == 0.0 => format!("{number}.0"),
        (_, -4..=15) => number.to_string(),
        (digits, exponent) => format!("{digits}e{exponent:+03}"),
    }
}
