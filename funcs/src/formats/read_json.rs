//! JSON into values, as Go's `encoding/json` reads it. Templates can print its errors, so they are worded as there.

use whelm_engine::{Entries, Str, Value, strconv, utf8};
use whelm_yaml::MAX_DEPTH;

use super::write_json::verbatim_len;
use crate::lists::collected;

/// Why a text is not JSON.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct JsonError {
    message: String,
    /// Where in the text it was noticed.
    pub offset: usize,
}

/// The value of a JSON text. Every number is a `float64`.
pub fn parse_json(text: &[u8]) -> Result<Value, JsonError> {
    let (value, overflow) = parse_leniently(text)?;
    overflow.map_or(Ok(value), Err)
}

/// The value that `text` starts with, and the number of bytes that it takes.
pub fn parse_json_prefix(text: &[u8]) -> Result<(Value, usize), JsonError> {
    let mut reader = Reader { text, at: 0, overflow: None };
    let value = reader.value()?;
    reader.overflow.map_or(Ok((value, reader.at)), Err)
}

/// Go reads on past a number that is too large, leaving nil in its place, and reports the first one at the end.
pub(super) fn parse_leniently(text: &[u8]) -> Result<(Value, Option<JsonError>), JsonError> {
    let mut reader = Reader { text, at: 0, overflow: None };
    let value = reader.value()?;
    match reader.skip_space() {
        Some(_) => Err(reader.unexpected("after top-level value")),
        None => Ok((value, reader.overflow)),
    }
}

struct Reader<'a> {
    text: &'a [u8],
    at: usize,
    overflow: Option<JsonError>,
}

/// A collection that awaits its next value.
enum Open {
    Array(Vec<Value>),
    Object(Entries, Str),
}

impl Reader<'_> {
    fn value(&mut self) -> Result<Value, JsonError> {
        let mut open = Vec::new();
        loop {
            let Some(mut value) = self.start_value(&mut open)? else { continue };
            loop {
                let (closer, place) = match open.last_mut() {
                    None => return Ok(value),
                    Some(Open::Array(items)) => {
                        items.push(value);
                        (b']', "after array element")
                    }
                    Some(Open::Object(entries, key)) => {
                        entries.insert(std::mem::take(key), value);
                        (b'}', "after object key:value pair")
                    }
                };
                if self.accept(b',') {
                    break;
                }
                self.expect(closer, place)?;
                value = match open.pop() {
                    Some(Open::Array(items)) => collected(items).into(),
                    Some(Open::Object(entries, _)) => entries.into(),
                    None => Value::Nil,
                };
            }
        }
    }

    /// Reads a key if one is due, then a scalar or an empty collection. Any other collection is only opened.
    fn start_value(&mut self, open: &mut Vec<Open>) -> Result<Option<Value>, JsonError> {
        if let Some(Open::Object(_, key)) = open.last_mut() {
            self.expect(b'"', "looking for beginning of object key string")?;
            *key = self.string()?;
            self.expect(b':', "after object key")?;
        }
        Ok(Some(match self.skip_space() {
            Some(b'[' | b'{') if open.len() == MAX_DEPTH => return Err(self.unexpected("exceeded max depth")),
            Some(b'-' | b'0'..=b'9') => self.number()?,
            Some(b't') => self.keyword("true", true.into())?,
            Some(b'f') => self.keyword("false", false.into())?,
            Some(b'n') => self.keyword("null", Value::Nil)?,
            _ if self.accept(b'"') => self.string()?.into(),
            _ if self.accept(b'[') => {
                if !self.accept(b']') {
                    open.push(Open::Array(Vec::new()));
                    return Ok(None);
                }
                Vec::<Value>::new().into()
            }
            _ => {
                self.expect(b'{', "looking for beginning of value")?;
                if !self.accept(b'}') {
                    open.push(Open::Object(Entries::default(), Str::EMPTY));
                    return Ok(None);
                }
                Entries::default().into()
            }
        }))
    }

    fn keyword(&mut self, word: &str, value: Value) -> Result<Value, JsonError> {
        match word.chars().find(|&letter| !self.take(&[letter as u8])) {
            Some(letter) => Err(self.unexpected(&format!("in literal {word} (expecting '{letter}')"))),
            None => Ok(value),
        }
    }

    fn number(&mut self) -> Result<Value, JsonError> {
        let start = self.at;
        self.take(b"-");
        if !self.take(b"0") {
            self.digits("in numeric literal")?;
        }
        if self.take(b".") {
            self.digits("after decimal point in numeric literal")?;
        }
        if self.take(b"eE") {
            self.take(b"+-");
            self.digits("in exponent of numeric literal")?;
        }
        let written = String::from_utf8_lossy(&self.text[start..self.at]);
        Ok(written.parse().ok().filter(|number: &f64| number.is_finite()).map_or_else(
            || {
                let message = format!("json: cannot unmarshal number {written} into Go value of type float64");
                self.overflow.get_or_insert(JsonError { message, offset: start });
                Value::Nil
            },
            Value::Float,
        ))
    }

    fn digits(&mut self, place: &str) -> Result<(), JsonError> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        if count == 0 { Err(self.unexpected(place)) } else { Ok(()) }
    }

    /// Reads a string whose opening quote is taken. Bad bytes and lone surrogates become U+FFFD.
    fn string(&mut self) -> Result<Str, JsonError> {
        let mut value = Vec::new();
        loop {
            let len = verbatim_len(self.rest());
            let run = &self.text[self.at..self.at + len];
            self.at += len;
            let is_last = self.take(b"\"");
            if is_last && value.is_empty() {
                return Ok(run.into());
            }
            value.extend_from_slice(run);
            let character = match self.rest() {
                _ if is_last => return Ok(value.into()),
                [] => return Err(self.truncated()),
                [b'\\', ..] => self.escape()?,
                [..b' ', ..] => return Err(self.unexpected("in string literal")),
                rest => {
                    let (character, len) = utf8::decode(rest);
                    self.at += len;
                    character
                }
            };
            utf8::push(&mut value, character);
        }
    }

    fn escape(&mut self) -> Result<char, JsonError> {
        self.at += 1;
        if self.take(b"u") {
            let first = self.code_unit()?;
            let resume = self.at;
            if (0xD800..0xDC00).contains(&first)
                && self.take(b"\\")
                && self.take(b"u")
                && let Some(Ok(pair)) = char::decode_utf16([first, self.code_unit()?]).next()
            {
                return Ok(pair);
            }
            self.at = resume;
            return Ok(char::from_u32(first.into()).unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        let mut escapes = b"\"\\/bfnrt".iter().zip("\"\\/\x08\x0C\n\r\t".chars());
        let found = escapes.find(|&(&letter, _)| self.take(&[letter]));
        found.map(|(_, character)| character).ok_or_else(|| self.unexpected("in string escape code"))
    }

    fn code_unit(&mut self) -> Result<u16, JsonError> {
        (0..4).try_fold(0, |unit, _| {
            let digit = self.rest().first().and_then(|&byte| char::from(byte).to_digit(16));
            let digit = digit.ok_or_else(|| self.unexpected("in \\u hexadecimal character escape"))?;
            self.at += 1;
            Ok(unit << 4 | digit as u16)
        })
    }

    fn expect(&mut self, byte: u8, place: &str) -> Result<(), JsonError> {
        match self.accept(byte) {
            true => Ok(()),
            false if self.rest().is_empty() => Err(self.truncated()),
            false => Err(self.unexpected(place)),
        }
    }

    /// Takes `byte` if it is next after any white space.
    #[inline]
    fn accept(&mut self, byte: u8) -> bool {
        self.skip_space();
        self.take(&[byte])
    }

    #[inline]
    fn take(&mut self, any_of: &[u8]) -> bool {
        let found = self.text.get(self.at).is_some_and(|next| any_of.contains(next));
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn skip_space(&mut self) -> Option<u8> {
        while matches!(self.text.get(self.at), Some(b' ' | b'\t' | b'\r' | b'\n')) {
            self.at += 1;
        }
        self.text.get(self.at).copied()
    }

    fn rest(&self) -> &[u8] {
        &self.text[self.at..]
    }

    fn truncated(&self) -> JsonError {
        JsonError { message: "unexpected end of JSON input".into(), offset: self.at }
    }

    /// Go takes the byte for Latin-1, and the end of the text for a space.
    #[cold]
    fn unexpected(&self, place: &str) -> JsonError {
        let shown = quote_char(char::from(self.rest().first().copied().unwrap_or(b' ')));
        JsonError { message: format!("invalid character {shown} {place}"), offset: self.at }
    }
}

/// Go's `%q` of a character.
pub(super) fn quote_char(character: char) -> String {
    let mut quoted = Vec::new();
    strconv::quote(&mut quoted, character.to_string().as_bytes());
    match character {
        '\'' => r"'\''".into(),
        '"' => "'\"'".into(),
        _ => format!("'{}'", String::from_utf8_lossy(&quoted[1..quoted.len() - 1])),
    }
}
