//! Values into JSON, as Go's `encoding/json` writes them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use whelm_engine::{Context, Error, Result, Value, strconv, utf8};

use super::walk::{Form, Walk, write_integer};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JsonLayout {
    /// `json.Marshal`
    Compact,
    /// `json.MarshalIndent`, by two spaces.
    Indented,
    /// Compact, with `<`, `>` and `&` as they are.
    Raw,
}

/// Go's `json.Marshal`.
pub fn encode_json(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    encode(cx, value, JsonLayout::Compact)
}

pub(super) fn encode(cx: &Context, value: &Value, layout: JsonLayout) -> Result<Vec<u8>> {
    let mut writer = Writer { walk: &Walk::new(cx), layout, out: Vec::with_capacity(128) };
    writer.value(value).map(|()| writer.out)
}

struct Writer<'a> {
    walk: &'a Walk<'a>,
    layout: JsonLayout,
    out: Vec<u8>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        let walk = self.walk;
        match value {
            _ if is_null(value) => self.out.extend_from_slice(b"null"),
            Value::Str(text) => write_string(&mut self.out, text, self.layout),
            Value::Bool(truth) => self.out.extend_from_slice(if *truth { b"true" } else { b"false" }),
            Value::Float(number) => write_float(&mut self.out, *number)?,
            Value::Complex(..) => return Err(unsupported_complex()),
            Value::Bytes(bytes) => {
                write_string(&mut self.out, BASE64_STANDARD.encode(&**bytes).as_bytes(), self.layout)
            }
            Value::List(list) => walk.nested(|| self.members(b"[]", list.items().iter().map(|item| (None, item))))?,
            Value::Map(map) => walk.inside_map(map, || {
                self.members(b"{}", map.entries().sorted().into_iter().map(|(key, value)| (Some(&**key), value)))
            })?,
            Value::Object(object) => match Form::in_json(&**object) {
                Form::Value(value) => self.value(&value)?,
                Form::Struct(fields) => walk.nested(|| {
                    self.members(b"{}", fields.iter().map(|field| (Some(field.json_name.as_bytes()), &field.value)))
                })?,
            },
            integer => write_integer(&mut self.out, integer),
        }
        walk.cx.reserve(self.out.len())
    }

    fn members<'v>(
        &mut self,
        [opener, closer]: &[u8; 2],
        members: impl Iterator<Item = (Option<&'v [u8]>, &'v Value)>,
    ) -> Result<()> {
        let indented = self.layout == JsonLayout::Indented;
        if indented {
            self.walk.check_readable_depth()?;
        }
        self.out.push(*opener);
        for (key, value) in members {
            self.new_line(self.walk.depth());
            if let Some(key) = key {
                write_string(&mut self.out, key, self.layout);
                self.out.extend_from_slice(if indented { b": " } else { b":" });
            }
            self.value(value)?;
            self.out.push(b',');
        }
        if self.out.pop_if(|last| *last == b',').is_some() {
            self.new_line(self.walk.depth() - 1);
        }
        self.out.push(*closer);
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.layout == JsonLayout::Indented {
            self.out.push(b'\n');
            self.out.resize(self.out.len() + 2 * depth, b' ');
        }
    }
}

/// Whether JSON has `null` for this, as it does for nil maps and slices.
#[inline]
pub(super) fn is_null(value: &Value) -> bool {
    match value {
        Value::List(list) => list.is_nil(),
        Value::Map(map) => map.is_nil(),
        _ => value.is_nil(),
    }
}

pub(super) fn unsupported_complex() -> Error {
    Error::failed("json: unsupported type: complex128")
}

/// Lays a number out as JavaScript does.
pub(super) fn write_float(out: &mut Vec<u8>, number: f64) -> Result<()> {
    if !number.is_finite() {
        return Err(Error::failed(format!("json: unsupported value: {}", whelm_yaml::format_float(number))));
    }
    if number == 0.0 || (1e-6..1e21).contains(&number.abs()) {
        strconv::write_float(out, number, b'f', None);
    } else {
        strconv::write_float(out, number, b'e', None);
        if matches!(out[..], [.., b'e', b'-', b'0', _]) {
            out.remove(out.len() - 2);
        }
    }
    Ok(())
}

pub(super) fn write_string(out: &mut Vec<u8>, mut text: &[u8], layout: JsonLayout) {
    out.push(b'"');
    loop {
        let (run, rest) = text.split_at(verbatim_len(text));
        out.extend_from_slice(run);
        if rest.is_empty() {
            return out.push(b'"');
        }
        let (character, len) = utf8::decode(rest);
        match character {
            '"' | '\\' => out.extend([b'\\', rest[0]]),
            '\x08'..='\n' | '\x0C' | '\r' => out.extend([b'\\', b"btn fr"[usize::from(rest[0] - 8)]]),
            '<' | '>' | '&' if layout == JsonLayout::Raw => out.push(rest[0]),
            // What is left of a single byte is a control, a sign of HTML, or invalid.
            _ if len == 1 || matches!(character, '\u{2028}' | '\u{2029}') => {
                out.extend(b"\\u");
                out.extend([12, 8, 4, 0].map(|shift| b"0123456789abcdef"[character as usize >> shift & 15]));
            }
            _ => out.extend_from_slice(&rest[..len]),
        }
        text = &rest[len..];
    }
}

/// How many bytes at the start of `text` stand for themselves in any JSON string.
#[inline]
pub(super) fn verbatim_len(text: &[u8]) -> usize {
    static IS_VERBATIM: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b' ');
        while byte.is_ascii() {
            table[byte as usize] = !matches!(byte, b'"' | b'\\' | b'<' | b'>' | b'&');
            byte += 1;
        }
        table
    };
    text.iter().position(|&byte| !IS_VERBATIM[usize::from(byte)]).unwrap_or(text.len())
}
