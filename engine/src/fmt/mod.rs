//! Go's `fmt`. Printing fails only at a limit; mistakes in a format show in the output, as in Go.

mod directive;
mod format;
mod printer;
mod scalar;

pub use format::printf;

use self::directive::Directive;
use self::printer::Printer;
use crate::{Context, Result, Str, Value};

/// Appends a value as `%v` prints it.
#[inline]
pub fn write_value(cx: &Context, out: &mut Vec<u8>, value: &Value) -> Result<()> {
    match *value {
        Value::Str(ref text) => out.extend_from_slice(text),
        Value::Int(n) | Value::Int64(n) => write_integer(out, n),
        // Most numbers in values files are small and whole.
        Value::Float(x) if (1.0..1e6).contains(&x) && f64::from(x as u32) == x => write_integer(out, x as i64),
        _ => return Printer { cx, out, directive: Directive::PLAIN }.argument(value),
    }
    Ok(())
}

fn write_integer(out: &mut Vec<u8>, n: i64) {
    out.extend_from_slice(itoa::Buffer::new().format(n).as_bytes());
}

/// A value as `%v` prints it.
pub fn to_str(cx: &Context, value: &Value) -> Result<Str> {
    if let Value::Str(text) = value {
        return Ok(text.clone());
    }
    let mut out = Vec::new();
    write_value(cx, &mut out, value)?;
    Ok(out.into())
}

/// Appends `fmt.Sprint(values...)`: a space goes between two values when neither is a string.
pub fn print(cx: &Context, out: &mut Vec<u8>, values: &[Value]) -> Result<()> {
    print_each(cx, out, values, write_value)
}

/// As [`print`], with `write` for each value.
pub(crate) fn print_each(
    cx: &Context,
    out: &mut Vec<u8>,
    values: &[Value],
    write: impl Fn(&Context, &mut Vec<u8>, &Value) -> Result<()>,
) -> Result<()> {
    let mut follows_string = true;
    for value in values {
        let is_string = value.kind() == "string";
        if !is_string && !follows_string {
            out.push(b' ');
        }
        cx.reserve(out.len() + value.as_str().map_or(0, |text| text.len()))?;
        write(cx, out, value)?;
        follows_string = is_string;
    }
    Ok(())
}

/// Appends a value as an action prints it.
#[inline]
pub(crate) fn write_action(cx: &Context, out: &mut Vec<u8>, value: &Value) -> Result<()> {
    match value {
        Value::Nil | Value::NoValue => out.extend_from_slice(b"<no value>"),
        Value::Object(object) => match object.printed() {
            Some(text) => out.extend_from_slice(&text),
            None => Printer { cx, out, directive: Directive::PLAIN }.struct_fields(&**object)?,
        },
        _ => write_value(cx, out, value)?,
    }
    Ok(())
}
