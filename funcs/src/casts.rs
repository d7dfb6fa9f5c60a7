//! Conversions between types. What cannot be converted becomes zero.

use whelm_engine::strconv::{NumberError, parse_float, parse_int};
use whelm_engine::{Context, Func, Int, Int64, List, ListType, Result, Str, Value, fmt, funcs};

pub(crate) static CASTS: &[Func] = funcs! {
    "toString" => to_string,
    "toStrings" => to_strings,
    "atoi" => atoi,
    "int" => int,
    "int64" => int64,
    "float64" => float64,
    "toDecimal" => to_decimal,
};

/// A value as `%v` prints it, except that bytes are text.
///
/// `{{ toString nil }} {{ toString 1000000.0 }}` gives `<nil> 1e+06`.
pub(crate) fn to_string(cx: &Context, value: &Value) -> Result<Str> {
    match value {
        Value::Bytes(bytes) => Ok(bytes[..].into()),
        _ => fmt::to_str(cx, value),
    }
}

/// A `[]string` of the items that are not nil. Anything but a list counts as one item.
///
/// `{{ list 1 nil true | toStrings | toJson }}` gives `["1","true"]`.
pub(crate) fn to_strings(cx: &Context, value: &Value) -> Result<List> {
    let list = value.to_list().unwrap_or_else(|| List::new(vec![value.clone()]));
    if list.list_type() == ListType::STRINGS {
        return Ok(list);
    }
    cx.spend(list.len() as u64)?;
    let items = list.items();
    let strings = items.iter().filter(|item| !item.is_nil()).map(|item| {
        cx.reserve(0)?;
        to_string(cx, item).map(Value::Str)
    });
    Ok(List::typed(ListType::STRINGS, strings.collect::<Result<_>>()?))
}

/// Reads decimal digits as an `int`. A number out of range gives the nearest one in range.
///
/// `{{ atoi "010" }}` gives `10`.
pub(crate) fn atoi(text: &[u8]) -> Int {
    Int(match parse_int(text, 10) {
        Ok(number) | Err(NumberError::Range(number)) => number,
        Err(NumberError::Syntax) => 0,
    })
}

/// As `int64`, with the type `int`.
///
/// `{{ int "1.0" }} {{ int "1.5" }} {{ int 1.5 }}` gives `1 0 1`.
fn int(value: &Value) -> Int {
    Int(integer(value))
}

/// Cuts the fraction off a float, and reads a string as a Go literal.
///
/// `{{ int64 "010" }} {{ int64 true }}` gives `8 1`.
fn int64(value: &Value) -> Int64 {
    Int64(integer(value))
}

pub(crate) fn integer(value: &Value) -> i64 {
    match *value {
        Value::Int(n) | Value::Int64(n) => n,
        // Out of range, Go gives what the processor does. This is amd64's answer.
        Value::Float(x) if x < i64::MAX as f64 => x as i64,
        Value::Float(_) => i64::MIN,
        Value::Bool(truth) => truth.into(),
        Value::Str(ref text) => parse_int(without_zero_fraction(text), 0).unwrap_or(0),
        // Months and weekdays convert, and durations do not.
        Value::Object(_) if value.kind() != "int" => 0,
        _ => value.as_integer().unwrap_or(0) as i64,
    }
}

/// Drops an ending such as `.00`. Dots after it go too.
fn without_zero_fraction(text: &[u8]) -> &[u8] {
    let trim_end = |text: &[u8], byte| text.iter().rposition(|&other| other != byte).map_or(0, |last| last + 1);
    let number = &text[..trim_end(text, b'.')];
    text[..trim_end(number, b'0')].strip_suffix(b".").unwrap_or(text)
}

/// Converts a number, a boolean or a string to a float.
///
/// `{{ float64 "1e3" }}` gives `1000`.
pub(crate) fn float64(value: &Value) -> f64 {
    match *value {
        Value::Float(x) => x,
        Value::Uint64(n) => n as f64,
        Value::Str(ref text) => parse_float(text).unwrap_or(0.0),
        _ => integer(value) as f64,
    }
}

/// Reads a value's digits as octal.
///
/// `{{ toDecimal "0777" }}` gives `511`.
fn to_decimal(cx: &Context, value: &Value) -> Result<Int64> {
    Ok(Int64(parse_int(&fmt::to_str(cx, value)?, 8).unwrap_or(0)))
}
