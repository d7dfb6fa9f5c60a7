//! Values into YAML.
//!
//! Helm's `toYaml` writes JSON, reads it back as YAML, and emits what it read. The same comes of one pass here; only
//! a string that the trip could change really makes it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use whelm_engine::{Context, Entries, Error, Map, Object, Result, Str, Value};
use whelm_yaml::{Dialect, Emitter, Layout, Style, sort_keys};

use super::parse_yaml;
use super::walk::{Form, Walk, duration_text};
use super::write_json::{self, JsonLayout, is_null};

/// A shorter key stays within YAML's 1,024 characters even if JSON spends six on each byte.
const SAFE_KEY_LEN: usize = 170;

/// `Marshal` of `sigs.k8s.io/yaml`, which ends with a newline.
pub fn encode_yaml(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    encode(cx, value, Layout::GO_V2)
}

/// go-yaml v3, with no JSON in between.
pub(super) fn encode_pretty_yaml(cx: &Context, value: &Value) -> Result<Vec<u8>> {
    encode(cx, value, Layout::GO_V3)
}

fn encode(cx: &Context, value: &Value, layout: Layout) -> Result<Vec<u8>> {
    let emitter = Emitter::new(layout, cx.memory_left());
    let mut writer = Writer { walk: &Walk::new(cx), emitter, dialect: layout.dialect };
    writer.value(value).map(|()| writer.emitter.finish())
}

struct Writer<'a> {
    walk: &'a Walk<'a>,
    emitter: Emitter,
    dialect: Dialect,
}

impl Writer<'_> {
    fn via_json(&self) -> bool {
        self.dialect == Dialect::GoV2
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        let (walk, via_json) = (self.walk, self.via_json());
        match value {
            Value::Str(text) if via_json && !survives_json(text) => self.emitter.string(&string_after_json(text)?),
            Value::Str(text) => self.emitter.string(text),
            Value::Nil | Value::NoValue => self.word("null"),
            _ if via_json && is_null(value) => self.word("null"),
            Value::Map(map) => walk.inside_map(map, || self.map(&map.entries()))?,
            Value::List(list) => walk.nested(|| self.list(&list.items()))?,
            Value::Bool(truth) => self.word(if *truth { "true" } else { "false" }),
            Value::Float(number) if via_json => self.float_after_json(*number)?,
            Value::Float(number) => self.emitter.float(*number),
            Value::Complex(..) if via_json => return Err(write_json::unsupported_complex()),
            Value::Complex(..) => return Err(Error::failed("cannot marshal type: complex128")),
            Value::Bytes(bytes) if via_json => self.value(&BASE64_STANDARD.encode(&**bytes).into())?,
            Value::Bytes(_) => self.value(&value.to_list().map_or(Value::Nil, Value::List))?,
            Value::Object(object) if via_json => match Form::in_json(&**object) {
                Form::Value(value) => self.value(&value)?,
                Form::Struct(fields) => {
                    self.value(&Map::from_iter(fields.into_iter().map(|field| (field.json_name, field.value))).into())?;
                }
            },
            Value::Object(object) => self.reflected_object(&**object)?,
            integer => self.word(itoa::Buffer::new().format(integer.as_integer().unwrap_or(0))),
        }
        if self.emitter.is_over_limit() { walk.cx.reserve(usize::MAX) } else { Ok(()) }
    }

    fn list(&mut self, items: &[Value]) -> Result<()> {
        self.check_depth()?;
        self.emitter.start_sequence(Style::Block);
        items.iter().try_for_each(|item| self.value(item))?;
        self.emitter.end();
        Ok(())
    }

    fn map(&mut self, entries: &Entries) -> Result<()> {
        self.check_depth()?;
        let is_safe = |key: &Str| key.len() <= SAFE_KEY_LEN && survives_json(key);
        if self.via_json() && !entries.pairs().iter().all(|(key, _)| is_safe(key)) {
            let mut changed = Entries::default();
            for (key, value) in entries.sorted() {
                changed.insert(key_after_json(key)?, value);
            }
            return self.entries(&changed);
        }
        self.entries(entries)
    }

    fn entries(&mut self, entries: &Entries) -> Result<()> {
        let mut pairs: Vec<_> = entries.pairs().iter().collect();
        sort_keys(&mut pairs, self.dialect, |pair| &pair.0);
        self.emitter.start_mapping(Style::Block);
        for (key, value) in pairs {
            self.emitter.string(key);
            self.value(value)?;
        }
        self.emitter.end();
        Ok(())
    }

    /// go-yaml v3 ignores JSON's tags. Without its own, it writes every field, in order, under its name in lower case.
    fn reflected_object(&mut self, object: &dyn Object) -> Result<()> {
        match (object.marshalled(), duration_text(object)) {
            (Some(Value::Str(time)), _) if object.type_name() == "time.Time" => self.word(&time.to_string()),
            (Some(text @ Value::Str(_)), _) => self.value(&text)?,
            (_, Some(text)) => self.value(&text.into())?,
            _ => match if object.has_yaml_tags() { Form::in_json(object) } else { Form::reflected(object) } {
                Form::Value(value) => self.value(&value)?,
                Form::Struct(fields) => {
                    self.emitter.start_mapping(Style::Block);
                    for field in fields {
                        let name = if object.has_yaml_tags() { field.json_name } else { field.name };
                        self.emitter.string(name.to_ascii_lowercase().as_bytes());
                        self.walk.nested(|| self.value(&field.value))?;
                    }
                    self.emitter.end();
                }
            },
        }
        Ok(())
    }

    /// A whole number comes back from JSON as an integer, if 64 bits hold it.
    fn float_after_json(&mut self, number: f64) -> Result<()> {
        if number as i32 as f64 == number {
            self.word(itoa::Buffer::new().format(number as i32));
            return Ok(());
        }
        let mut json = Vec::new();
        write_json::write_float(&mut json, number)?;
        match str::from_utf8(&json) {
            Ok(digits) if digits.parse::<i64>().is_ok() || digits.parse::<u64>().is_ok() => self.word(digits),
            _ => self.emitter.float(number),
        }
        Ok(())
    }

    #[inline]
    fn word(&mut self, word: &str) {
        self.emitter.word(word.as_bytes());
    }

    fn check_depth(&self) -> Result<()> {
        if self.via_json() { self.walk.check_readable_depth() } else { Ok(()) }
    }
}

/// JSON replaces bad bytes, and leaves some characters unescaped that YAML refuses or takes for a line break.
#[inline]
fn survives_json(text: &[u8]) -> bool {
    let is_harmless = |c| !matches!(c, '\x7F'..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}');
    text.iter().fold(true, |all, &byte| all & (byte < 0x7F))
        || str::from_utf8(text).is_ok_and(|text| text.chars().all(is_harmless))
}

#[cold]
fn string_after_json(text: &[u8]) -> Result<Str> {
    Ok(round_trip("", text, "")?.as_str().cloned().unwrap_or_default())
}

#[cold]
fn key_after_json(key: &[u8]) -> Result<Str> {
    let map = round_trip("{", key, ":0}")?;
    Ok(map.as_map().and_then(|map| map.snapshot().pop()).unwrap_or_default().0)
}

fn round_trip(before: &str, text: &[u8], after: &str) -> Result<Value> {
    let mut json = Vec::from(before);
    write_json::write_string(&mut json, text, JsonLayout::Compact);
    json.extend(after.as_bytes());
    parse_yaml(&json).map_err(|error| Error::failed(format!("error converting JSON to YAML: {error}")))
}
