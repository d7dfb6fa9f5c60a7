//! Values into TOML.

use whelm_engine::{Context, Error, Field, List, Map, Result, Str, Value, strconv};

use super::{Edition, LOCAL_ZONES, OFFSET_LAYOUT};
use crate::formats::walk::{Form, Walk, duration_text, write_integer};
use crate::formats::write_json::is_null;
use crate::go::time::{Time, Zone};

pub fn encode(cx: &Context, value: &Value, edition: Edition) -> Result<Vec<u8>> {
    if value.is_nil() {
        return Err(Error::failed("reflect: call of reflect.Value.Interface on zero Value"));
    }
    let mut writer = Writer { walk: &Walk::new(cx), edition, path: Vec::new(), out: Vec::new() };
    match Shape::of(value) {
        Shape::Table(table) => writer.table(table)?,
        Shape::Array(list) if is_list_of_tables(&list) => {
            return Err(Error::failed("toml: top-level values must be Go maps or structs"));
        }
        Shape::Scalar(Value::Complex(..)) => return Err(Error::failed("unsupported type for key '': complex128")),
        shape => writer.inline(shape)?,
    }
    Ok(writer.out)
}

/// What a value is to TOML.
enum Shape {
    Scalar(Value),
    Array(List),
    Table(Table),
}

enum Table {
    Map(Map),
    Struct(Vec<Field>),
}

impl Table {
    /// Calls `write` with the members in order, except that those with headers go last.
    fn with_members(self, walk: &Walk, write: impl FnOnce(Vec<(Str, Value)>) -> Result<()>) -> Result<()> {
        let in_order = |mut members: Vec<(Str, Value)>| {
            members.sort_by_cached_key(|(_, value)| has_header(value));
            write(members)
        };
        match self {
            Self::Map(map) => walk.inside_map(&map, || in_order(map.snapshot())),
            Self::Struct(fields) => {
                walk.nested(|| in_order(fields.into_iter().map(|field| (field.name.into(), field.value)).collect()))
            }
        }
    }
}

impl Shape {
    fn of(value: &Value) -> Self {
        match value {
            Value::Map(map) => Self::Table(Table::Map(map.clone())),
            Value::Object(object) if value.downcast::<Time>().is_none() => {
                let stand_in = duration_text(&**object).map(Value::from).or_else(|| object.marshalled());
                match stand_in.map_or_else(|| Form::reflected(&**object), Form::Value) {
                    Form::Value(value) => Self::of(&value),
                    Form::Struct(fields) => Self::Table(Table::Struct(fields)),
                }
            }
            _ => value.to_list().map_or_else(|| Self::Scalar(value.clone()), Self::Array),
        }
    }
}

fn is_table(value: &Value) -> bool {
    match value {
        Value::Map(map) => !map.is_nil(),
        _ => matches!(value, Value::Object(_)) && matches!(Shape::of(value), Shape::Table(_)),
    }
}

fn is_list_of_tables(list: &List) -> bool {
    !list.is_empty() && list.items().iter().all(is_table)
}

fn has_header(value: &Value) -> bool {
    is_table(value) || value.as_list().is_some_and(is_list_of_tables)
}

struct Writer<'a> {
    walk: &'a Walk<'a>,
    edition: Edition,
    /// The keys of the table being written.
    path: Vec<Str>,
    out: Vec<u8>,
}

impl Writer<'_> {
    fn table(&mut self, table: Table) -> Result<()> {
        table.with_members(self.walk, |members| self.members(members))
    }

    fn members(&mut self, members: Vec<(Str, Value)>) -> Result<()> {
        for (key, value) in members.into_iter().filter(|(_, value)| !is_null(value)) {
            self.path.push(key.clone());
            match Shape::of(&value) {
                Shape::Table(table) => self.section(table, false)?,
                Shape::Array(list) if is_list_of_tables(&list) => {
                    for item in list.items().iter() {
                        let Shape::Table(table) = Shape::of(item) else { continue };
                        self.section(table, true)?;
                    }
                }
                shape => {
                    self.indent();
                    self.pair(&key, shape)?;
                    self.out.push(b'\n');
                }
            }
            self.path.pop();
        }
        Ok(())
    }

    fn section(&mut self, table: Table, is_item: bool) -> Result<()> {
        if !self.out.is_empty() && (is_item || self.path.len() == 1) {
            self.out.push(b'\n');
        }
        self.indent();
        self.out.extend(if is_item { "[[" } else { "[" }.bytes());
        for key in &self.path {
            write_key(&mut self.out, key);
            self.out.push(b'.');
        }
        self.out.pop();
        self.out.extend(if is_item { "]]\n" } else { "]\n" }.bytes());
        self.walk.cx.reserve(self.out.len())?;
        self.table(table)
    }

    fn pair(&mut self, key: &[u8], value: Shape) -> Result<()> {
        write_key(&mut self.out, key);
        self.out.extend(b" = ");
        self.inline(value)
    }

    fn inline(&mut self, value: Shape) -> Result<()> {
        match value {
            Shape::Scalar(scalar) => self.scalar(&scalar)?,
            Shape::Array(list) => {
                if list.items().iter().any(is_null) {
                    return Err(Error::failed("toml: cannot encode array with nil element"));
                }
                self.out.push(b'[');
                for (index, item) in list.items().iter().enumerate() {
                    self.out.extend(if index > 0 { ", " } else { "" }.bytes());
                    self.walk.nested(|| self.inline(Shape::of(item)))?;
                }
                self.out.push(b']');
            }
            Shape::Table(table) => table.with_members(self.walk, |members| self.inline_members(&members))?,
        }
        self.walk.cx.reserve(self.out.len())
    }

    fn inline_members(&mut self, members: &[(Str, Value)]) -> Result<()> {
        self.out.push(b'{');
        // Nil members are left out, but still count when commas are placed.
        for (index, (key, value)) in members.iter().enumerate().filter(|(_, (_, value))| !is_null(value)) {
            self.pair(key, Shape::of(value))?;
            self.out.extend(if index + 1 < members.len() { ", " } else { "" }.bytes());
        }
        self.out.push(b'}');
        Ok(())
    }

    fn scalar(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Str(text) => write_string(&mut self.out, text),
            Value::Bool(truth) => self.out.extend(truth.to_string().bytes()),
            Value::Float(number) if number.is_finite() => {
                let start = self.out.len();
                let verb = if self.edition == Edition::V1_5 { b'f' } else { b'g' };
                strconv::write_float(&mut self.out, *number, verb, None);
                if !self.out[start..].iter().any(|byte| b".e".contains(byte)) {
                    self.out.extend(b".0");
                }
            }
            Value::Float(number) => self.out.extend(number.to_string().to_lowercase().bytes()),
            Value::Complex(..) => return Err(Error::failed("unsupported type: complex128")),
            _ => match value.downcast::<Time>() {
                Some(time) => self.out.extend(match LOCAL_ZONES.iter().find(|(zone, _)| *zone == time.zone.name()) {
                    Some((_, layout)) => time.in_zone(Zone::Utc).format(layout.as_bytes()),
                    None => time.format(OFFSET_LAYOUT.as_bytes()),
                }),
                None => write_integer(&mut self.out, value),
            },
        }
        Ok(())
    }

    fn indent(&mut self) {
        self.out.resize(self.out.len() + 2 * (self.path.len() - 1), b' ');
    }
}

pub fn is_bare(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

pub fn write_key(out: &mut Vec<u8>, key: &[u8]) {
    if !key.is_empty() && key.iter().copied().all(is_bare) { out.extend(key) } else { write_string(out, key) }
}

fn write_string(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([b'\\', byte]),
            8..=10 | 12 | 13 => out.extend([b'\\', b"btn fr"[usize::from(byte - 8)]]),
            ..b' ' | 0x7F => out.extend(format!("\\u{byte:04x}").bytes()),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}
