//! TOML into values. Templates can print the errors, so they name the line and the last key as BurntSushi's do.

use std::fmt::Display;

use whelm_engine::{Context, Error, Map, Result, Str, Value};
use whelm_support::lines;

use super::scalars::{self, Scanned};
use super::tables::{Conflict, Tables};
use super::{Edition, write};
use crate::formats::read_json::quote_char;

pub fn parse(cx: &Context, bytes: &[u8], edition: Edition) -> Result<Value> {
    let (text, flaw) = readable_part(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes));
    let mut reader =
        Reader { cx, edition, text, flaw, at: 0, path: Vec::new(), header_len: 0, tables: Tables::default() };
    let root = Map::default();
    reader.document(&root)?;
    reader.tables.finish();
    Ok(root.into())
}

/// The text up to the first byte that TOML forbids everywhere, and what is wrong with that byte.
fn readable_part(bytes: &[u8]) -> (&str, Option<String>) {
    let Some(chunk) = bytes.utf8_chunks().next() else { return ("", None) };
    let text = chunk.valid();
    let is_forbidden = |&(at, byte): &(usize, u8)| {
        byte.is_ascii_control() && !matches!(bytes[at..], [b'\t' | b'\n', ..] | [b'\r', b'\n', ..])
    };
    match text.bytes().enumerate().find(is_forbidden) {
        Some((at, byte)) => (&text[..at], Some(format!("TOML files cannot contain control characters: '{byte:#04x}'"))),
        None => (text, chunk.invalid().first().map(|byte| format!("invalid UTF-8 byte: {byte:#04x}"))),
    }
}

struct Reader<'a> {
    cx: &'a Context,
    edition: Edition,
    text: &'a str,
    /// What stands where `text` ends, if not the end of the input.
    flaw: Option<String>,
    at: usize,
    /// The keys that lead to what is being read.
    path: Vec<Str>,
    /// How many of them are the current header's.
    header_len: usize,
    tables: Tables,
}

impl<'a> Reader<'a> {
    /// document ::= ((header | pair) end-of-line)*
    fn document(&mut self, root: &Map) -> Result<()> {
        let mut table = root.clone();
        loop {
            self.skip_blank_lines();
            if self.rest().is_empty() {
                return if self.flaw.is_some() { Err(self.error("")) } else { Ok(()) };
            }
            if self.take("[") {
                table = self.header(root)?;
                self.header_len = self.path.len();
            } else {
                self.pair(&table, self.header_len)?;
                self.path.truncate(self.header_len);
            }
            self.skip_blanks();
            if !self.rest().is_empty() && !self.rest().starts_with(['#', '\r', '\n']) {
                return Err(self.expected("a top-level item to end with a newline, comment, or EOF"));
            }
        }
    }

    /// header ::= '[' keys ']' | '[[' keys ']]'
    fn header(&mut self, root: &Map) -> Result<Map> {
        let is_item = self.take("[");
        let keys = self.keys(']')?;
        if !self.take("]") {
            return Err(self.expected_on_next_line("'.' or ']' to end table name"));
        }
        if is_item && !self.take("]") {
            return Err(self.expected_on_next_line("end of table array name delimiter ']'"));
        }
        let table = self.tables.open(root, &keys, is_item).map_err(|conflict| {
            let named = keys[..conflict.keys].to_vec();
            self.path.clone_from(&named);
            self.path.truncate(if conflict.keys < keys.len() { 0 } else { keys.len() - 1 });
            self.conflict(&named, &conflict)
        })?;
        self.path = keys;
        Ok(table)
    }

    /// pair ::= keys '=' value
    ///
    /// Leaves its keys on the path, after the `outer` ones that lead to `table`.
    fn pair(&mut self, table: &Map, outer: usize) -> Result<()> {
        let keys = self.keys('=')?;
        if self.rest().is_empty() {
            return Err(self.error("unexpected EOF; expected key separator '='"));
        }
        if !self.take("=") {
            return Err(self.expected("'.' or '='"));
        }
        self.path.truncate(outer);
        self.path.extend_from_slice(&keys);
        self.skip_blanks();
        let value = self.value()?;
        self.path.truncate(outer + keys.len());
        let assigned = self.tables.assign(table, &keys, value);
        assigned.map_err(|conflict| self.conflict(&self.path[..outer + conflict.keys], &conflict))
    }

    /// keys ::= key ('.' key)*
    fn keys(&mut self, closer: char) -> Result<Vec<Str>> {
        let mut keys = Vec::new();
        loop {
            self.skip_blanks();
            let rest = self.rest();
            keys.push(match rest.chars().next() {
                // A key has no triple quotes, so two make an empty one.
                _ if self.take("\"\"") || self.take("''") => Str::EMPTY,
                Some('"' | '\'') => self.scan(scalars::string)?.into(),
                None | Some(']') if closer == ']' => {
                    return Err(self.error("unexpected end of table name (table names cannot be empty)"));
                }
                Some('.') if closer == ']' => {
                    return Err(self.error("unexpected table separator (table names cannot be empty)"));
                }
                Some('=') if closer == '=' && keys.is_empty() => {
                    return Err(self.error("unexpected '=': key name appears blank"));
                }
                Some('.') if keys.is_empty() => return Err(self.error("unexpected '.': keys cannot start with a '.'")),
                Some('.') => return Err(self.error("unexpected '.'")),
                None | Some('=') if closer == '=' && !keys.is_empty() => return Err(self.error("unexpected '='")),
                _ => {
                    let len = rest.bytes().take_while(|&byte| write::is_bare(byte)).count();
                    self.at += len;
                    rest[..len].into()
                }
            });
            self.skip_blanks();
            if !self.take(".") {
                return Ok(keys);
            }
        }
    }

    fn value(&mut self) -> Result<Value> {
        match self.rest().chars().next() {
            None => Err(self.error("unexpected EOF; expected value")),
            Some('"' | '\'') => self.scan(scalars::string).map(Value::from),
            Some('[') => self.cx.descend(|| self.array()),
            Some('{') => self.cx.descend(|| self.inline_table()),
            _ => self.scan(scalars::unquoted),
        }
    }

    /// array ::= '[' value % ',' ']'
    fn array(&mut self) -> Result<Value> {
        let (mut items, outer) = (Vec::new(), self.path.len());
        self.at += 1;
        loop {
            self.skip_blank_lines();
            self.refuse_comma()?;
            if self.take("]") {
                return Ok(items.into());
            }
            items.push(self.value()?);
            self.path.truncate(outer);
            self.skip_blank_lines();
            if !self.take(",") && !self.rest().starts_with(']') {
                let found = self.next_shown();
                return Err(
                    self.error(format_args!("expected a comma (',') or array terminator (']'), but got {found}"))
                );
            }
        }
    }

    /// inline-table ::= '{' pair % ',' '}'
    fn inline_table(&mut self) -> Result<Value> {
        let (table, outer) = (Map::default(), self.path.len());
        self.at += 1;
        loop {
            self.skip_inside_braces()?;
            self.refuse_comma()?;
            if self.take("}") {
                return Ok(table.into());
            }
            self.pair(&table, outer)?;
            self.skip_inside_braces()?;
            if self.take(",") {
                self.skip_blanks();
                if self.edition == Edition::V1_5 && self.rest().starts_with('}') {
                    return Err(self.error("trailing comma not allowed in inline tables"));
                }
            } else if !self.rest().starts_with('}') {
                return Err(self.expected("a comma or an inline table terminator '}'"));
            }
        }
    }

    fn skip_inside_braces(&mut self) -> Result<()> {
        self.skip_blanks();
        if self.edition == Edition::V1_5 && self.rest().starts_with(['#', '\r', '\n']) {
            return Err(self.error("newlines not allowed within inline tables"));
        }
        self.skip_blank_lines();
        Ok(())
    }

    fn refuse_comma(&self) -> Result<()> {
        if self.rest().starts_with(',') { Err(self.error("unexpected comma")) } else { Ok(()) }
    }

    fn scan<T>(&mut self, scanner: fn(&str, Edition) -> Scanned<T>) -> Result<T> {
        let scanned = scanner(self.rest(), self.edition);
        let (Ok((_, len)) | Err((_, len))) = scanned;
        self.at += len;
        scanned.map(|(value, _)| value).map_err(|(complaint, _)| self.error(complaint))
    }

    fn skip_blanks(&mut self) {
        self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t']).len();
    }

    fn skip_blank_lines(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_ascii_start().len();
            if !self.take("#") {
                return;
            }
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn next_shown(&self) -> String {
        self.rest().chars().next().map_or("end of file".into(), quote_char)
    }

    fn expected(&self, what: &str) -> Error {
        self.error(format_args!("expected {what}, but got {} instead", self.next_shown()))
    }

    /// In a header, a line break is blamed on the line after it, and the end of the input shows as a zero.
    fn expected_on_next_line(&self, what: &str) -> Error {
        let found = self.rest().chars().next().unwrap_or('\0');
        self.error_on(
            self.line() + usize::from(found == '\n'),
            format_args!("expected {what}, but got {} instead", quote_char(found)),
        )
    }

    fn conflict(&self, keys: &[Str], conflict: &Conflict) -> Error {
        self.error_on(self.line(), format_args!("Key '{}' {}", dotted(keys), conflict.complaint))
    }

    fn error(&self, complaint: impl Display) -> Error {
        match &self.flaw {
            Some(flaw) if self.rest().is_empty() => self.error_on(self.line(), flaw),
            None if self.rest().is_empty() && self.text.ends_with('\n') => self.error_on(self.line() - 1, complaint),
            _ => self.error_on(self.line(), complaint),
        }
    }

    fn error_on(&self, line: usize, complaint: impl Display) -> Error {
        let key = match &self.path[..] {
            // The key of a pair is the one that is never quoted.
            [key] if self.header_len == 0 => key.to_string(),
            [outer @ .., key] if self.path.len() > self.header_len => format!("{}.{key}", dotted(outer)),
            keys => dotted(keys),
        };
        let key = if key.is_empty() { key } else { format!(" (last key {key:?})") };
        Error::failed(format_args!("toml: line {line}{key}: {complaint}"))
    }

    fn line(&self) -> usize {
        lines::number(self.text.as_bytes(), self.at)
    }
}

fn dotted(keys: &[Str]) -> String {
    let mut text = Vec::new();
    for key in keys {
        write::write_key(&mut text, key);
        text.push(b'.');
    }
    text.pop();
    String::from_utf8_lossy(&text).into_owned()
}
