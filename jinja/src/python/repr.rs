//! Python's `str` and `repr`.

use std::fmt::Write;

use super::{Value, codecs, number, text};
use crate::error::{Error, Result};
use crate::limits;

pub fn str(value: &Value) -> Result<String> {
    match value {
        Value::Str(text) => Ok(text.to_string()),
        Value::Undefined(_) => value.check_usable().map(|()| String::new()),
        Value::Time(time) => Ok(time.to_string()),
        Value::Object(object) => object.text(),
        _ => repr(value),
    }
}

pub fn repr(value: &Value) -> Result<String> {
    let mut out = String::new();
    write(&mut out, value)?;
    Ok(out)
}

fn write(out: &mut String, value: &Value) -> Result<()> {
    match value {
        // Ansible writes out the internals of an undefined value, so a `default` further out must not hide this error.
        Value::Undefined(_) | Value::Vault(_) => {
            value.check_usable().map_err(Error::fatal).map(|()| out.push_str("Undefined"))?
        }
        Value::None => out.push_str("None"),
        Value::Bool(flag) => out.push_str(if *flag { "True" } else { "False" }),
        Value::Int(number) => _ = write!(out, "{number}"),
        Value::BigInt(number) => _ = write!(out, "{number}"),
        Value::Float(number) => out.push_str(&number::float_repr(*number)),
        Value::Str(text) if text.is_markup() => _ = write!(out, "Markup({})", quote(text)),
        Value::Str(text) => out.push_str(&quote(text)),
        Value::Bytes(bytes) => {
            let latin1: String = bytes.iter().copied().map(char::from).collect();
            _ = write!(out, "b{}", escape_non_ascii(&quote(&latin1)));
        }
        Value::List(items) => write_all(out, "[", &items.to_vec(), "]", write)?,
        Value::Tuple(items) => write_all(out, "(", &items.to_vec(), if items.len() == 1 { ",)" } else { ")" }, write)?,
        Value::View(view, dict) => write_all(out, &format!("{}([", view.type_name()), &view.of(dict), "])", write)?,
        Value::Dict(_) | Value::Mapping(_) => write_all(out, "{", &value.dict()?.pairs(), "}", |out, (key, value)| {
            write(out, key)?;
            out.push_str(": ");
            write(out, value)
        })?,
        Value::Range(range) if range.step == 1 => _ = write!(out, "range({}, {})", range.start, range.stop),
        Value::Range(range) => _ = write!(out, "range({}, {}, {})", range.start, range.stop, range.step),
        Value::Time(time) => out.push_str(&time.repr()),
        Value::Object(object) => return Err(Error::unsupported(format!("printing a {}", object.type_name()))),
    }
    limits::check_text(out.len(), 1)
}

fn write_all<T>(
    out: &mut String,
    open: &str,
    items: &[T],
    close: &str,
    write_item: impl Fn(&mut String, &T) -> Result<()>,
) -> Result<()> {
    limits::nested(|| {
        out.push_str(open);
        for (index, item) in items.iter().enumerate() {
            out.push_str(if index > 0 { ", " } else { "" });
            write_item(out, item)?;
        }
        out.push_str(close);
        Ok(())
    })
}

/// The `repr` of a string.
pub fn quote(text: &str) -> String {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::with_capacity(text.len() + 2);
    out.push(mark);
    for c in text.chars() {
        match c {
            '\t' => out.push_str("\\t"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            _ if c == mark || c == '\\' => out.extend(['\\', c]),
            _ if text::is_printable(c) => out.push(c),
            _ => push_escape(&mut out, c),
        }
    }
    out.push(mark);
    out
}

/// What Python's `ascii` adds to `repr`.
pub fn escape_non_ascii(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        if c.is_ascii() { out.push(c) } else { push_escape(&mut out, c) }
    }
    out
}

fn push_escape(out: &mut String, c: char) {
    _ = match codecs::stray_byte(c).map_or(c.into(), |byte| 0xdc00 + u32::from(byte)) {
        code @ ..=0xff => write!(out, "\\x{code:02x}"),
        code @ ..=0xffff => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}
