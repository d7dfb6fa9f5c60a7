//! Python's `json` module, which differs from the standard in `NaN`, big integers and its choice of escapes.

use std::fmt::Write;

use super::{Dict, Value, codecs, compare, number, repr, text};
use crate::error::{Error, Result, fail};
use crate::limits;

/// The options of `json.dumps`.
pub struct Style {
    pub indent: Option<String>,
    pub item_separator: String,
    pub key_separator: String,
    pub sort_keys: bool,
    pub ensure_ascii: bool,
    pub allow_nan: bool,
}

impl Style {
    pub fn new(indent: Option<&Value>) -> Result<Self> {
        let indent = match indent {
            None => None,
            Some(Value::Str(text)) => Some(text.to_string()),
            Some(width) => Some(text::repeat(" ", width.count()?)?),
        };
        let item_separator = if indent.is_some() { "," } else { ", " }.to_owned();
        Ok(Self {
            indent,
            item_separator,
            key_separator: ": ".to_owned(),
            sort_keys: false,
            ensure_ascii: true,
            allow_nan: true,
        })
    }

    pub fn dump(&self, value: &Value) -> Result<String> {
        let mut out = String::new();
        self.write(&mut out, value, 0)?;
        Ok(out)
    }

    fn write(&self, out: &mut String, value: &Value, level: usize) -> Result<()> {
        match value {
            Value::Str(text) => self.write_string(out, text),
            Value::List(items) | Value::Tuple(items) => {
                self.write_all(out, ['[', ']'], &items.to_vec(), level, |out, item| self.write(out, item, level + 1))?;
            }
            Value::Dict(_) | Value::Mapping(_) => {
                let mut pairs = value.dict()?.pairs();
                if self.sort_keys {
                    pairs = compare::sorted(pairs, false, |(key, _)| Ok(key.clone()))?;
                }
                self.write_all(out, ['{', '}'], &pairs, level, |out, (key, value)| {
                    match key {
                        Value::Str(text) => self.write_string(out, text),
                        _ => self.write_string(out, &self.scalar(key)?),
                    }
                    out.push_str(&self.key_separator);
                    self.write(out, value, level + 1)
                })?;
            }
            Value::Time(time) if time.civil().is_some() => self.write_string(out, &time.iso_format("T")),
            _ => out.push_str(&self.scalar(value)?),
        }
        limits::check_text(out.len(), 1)
    }

    fn scalar(&self, value: &Value) -> Result<String> {
        Ok(match value {
            Value::None => "null".to_owned(),
            Value::Bool(flag) => flag.to_string(),
            Value::Float(number) if !number.is_finite() && !self.allow_nan => fail!("{number} is not valid JSON"),
            Value::Float(number) => number::float_repr(*number).replace("nan", "NaN").replace("inf", "Infinity"),
            Value::Int(_) | Value::BigInt(_) => repr::repr(value)?,
            _ => return Err(value.expected("something that JSON can hold")),
        })
    }

    fn write_all<T>(
        &self,
        out: &mut String,
        [open, close]: [char; 2],
        items: &[T],
        level: usize,
        write_item: impl Fn(&mut String, &T) -> Result<()>,
    ) -> Result<()> {
        let break_line = |out: &mut String, level| {
            if let Some(indent) = self.indent.as_deref().filter(|_| !items.is_empty()) {
                out.push('\n');
                out.extend(std::iter::repeat_n(indent, level));
            }
        };
        out.push(open);
        for (index, item) in items.iter().enumerate() {
            out.push_str(if index > 0 { &self.item_separator } else { "" });
            break_line(out, level + 1);
            limits::nested(|| write_item(out, item))?;
        }
        break_line(out, level);
        out.push(close);
        Ok(())
    }

    fn write_string(&self, out: &mut String, text: &str) {
        out.push('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => out.extend(['\\', c]),
                '\n' => out.push_str("\\n"),
                '\r' => out.push_str("\\r"),
                '\t' => out.push_str("\\t"),
                '\x08' => out.push_str("\\b"),
                '\x0c' => out.push_str("\\f"),
                _ if let Some(byte) = codecs::stray_byte(c).filter(|_| self.ensure_ascii) => {
                    _ = write!(out, "\\udc{byte:02x}")
                }
                _ if c < ' ' || c > '~' && self.ensure_ascii => {
                    c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(out, "\\u{unit:04x}"));
                }
                _ => out.push(c),
            }
        }
        out.push('"');
    }
}

/// Python's `json.loads`.
pub fn load(text: &str) -> Result<Value> {
    let mut reader = Reader { rest: text };
    let value = reader.value().and_then(|value| {
        if reader.eat("") && reader.rest.is_empty() { Ok(value) } else { fail!("text after the value") }
    });
    value.map_err(|error| error.during(format!("invalid JSON at byte {}", text.len() - reader.rest.len())))
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\n', '\r']);
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { fail!("expected `{token}`") }
    }

    fn value(&mut self) -> Result<Value> {
        if self.eat("\"") {
            return self.string();
        } else if self.eat("[") {
            return Ok(Value::list(self.members("]", Self::value)?));
        } else if self.eat("{") {
            let pairs = self.members("}", |reader| {
                reader.expect("\"")?;
                let key = reader.string()?;
                reader.expect(":")?;
                Ok((key, reader.value()?))
            })?;
            return Ok(Dict::try_from_pairs(pairs.into_iter().map(Ok))?.into());
        }
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c)).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        let value = match word {
            "null" => Value::None,
            "true" | "false" => Value::Bool(word == "true"),
            "NaN" | "Infinity" | "-Infinity" => word.parse::<f64>().ok().into(),
            _ => parse_number(word).ok_or_else(|| Error::new("expected a value"))?,
        };
        self.rest = rest;
        Ok(value)
    }

    fn members<T>(&mut self, close: &str, member: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut members = Vec::new();
        while !self.eat(close) {
            if !members.is_empty() {
                self.expect(",")?;
            }
            members.push(limits::nested(|| member(self))?);
        }
        Ok(members)
    }

    /// The rest of a string whose opening quote was read.
    fn string(&mut self) -> Result<Value> {
        let mut out = String::new();
        loop {
            let plain;
            (plain, self.rest) = self.rest.split_at(self.rest.find(|c| c == '"' || c == '\\' || c < ' ').unwrap_or(0));
            out.push_str(plain);
            if let Some(rest) = self.rest.strip_prefix('"') {
                self.rest = rest;
                return Ok(out.into());
            }
            let mut units = Vec::new();
            while let Some(digits) = self.rest.strip_prefix("\\u") {
                let unit = digits.get(..4).and_then(|digits| u16::from_str_radix(digits, 16).ok());
                units.push(unit.ok_or_else(|| Error::new("invalid `\\u` escape"))?);
                self.rest = &digits[4..];
            }
            if !units.is_empty() {
                out.push_str(&String::from_utf16(&units).map_err(|_| Error::unsupported("lone surrogates"))?);
                continue;
            }
            out.push(match self.rest.as_bytes() {
                [b'\\', c @ (b'"' | b'\\' | b'/'), ..] => char::from(*c),
                [b'\\', b'b', ..] => '\x08',
                [b'\\', b'f', ..] => '\x0c',
                [b'\\', b'n', ..] => '\n',
                [b'\\', b'r', ..] => '\r',
                [b'\\', b't', ..] => '\t',
                _ => fail!("an unterminated string, a control character or an invalid escape"),
            });
            self.rest = &self.rest[2..];
        }
    }
}

pub fn parse_number(word: &str) -> Option<Value> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (whole, rest) = unsigned.split_at(unsigned.find(['.', 'e', 'E']).unwrap_or(unsigned.len()));
    let bare_point = rest.strip_prefix('.').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    if !text::is_digits(whole) || whole.len() > 1 && whole.starts_with('0') || bare_point {
        return None;
    }
    if rest.is_empty() { number::parse_int(word, 10) } else { word.parse().ok().map(Value::Float) }
}
