//! Reading a `printf` format.

use super::directive::Directive;
use super::printer::Printer;
use crate::{Context, Result, Value, utf8};

/// Go ignores larger widths and precisions.
const LARGEST_NUMBER: usize = 1_000_000;

/// Appends `fmt.Sprintf(format, arguments...)`.
pub fn printf(cx: &Context, out: &mut Vec<u8>, format: &[u8], arguments: &[Value]) -> Result<()> {
    let mut reader = Reader { rest: format, arguments, next: 0, is_reordered: false, has_bad_index: false };
    while let Some(percent) = reader.rest.iter().position(|&byte| byte == b'%') {
        out.extend_from_slice(&reader.rest[..percent]);
        reader.rest = &reader.rest[percent + 1..];
        if let ([b's' | b'v', rest @ ..], Some(Value::Str(text))) = (reader.rest, arguments.get(reader.next)) {
            (reader.rest, reader.next) = (rest, reader.next + 1);
            out.extend_from_slice(text);
        } else {
            reader.directive(cx, out)?;
        }
        cx.reserve(out.len())?;
    }
    out.extend_from_slice(reader.rest);
    if !reader.is_reordered && reader.next < arguments.len() {
        let mut printer = Printer { cx, out, directive: Directive::PLAIN };
        printer.put("%!(EXTRA ");
        printer.separated(&arguments[reader.next..], ", ", Printer::typed_argument)?;
        printer.put(")");
    }
    Ok(())
}

struct Reader<'a> {
    rest: &'a [u8],
    arguments: &'a [Value],
    next: usize,
    /// Whether any `[n]` was seen, which excuses unused arguments.
    is_reordered: bool,
    has_bad_index: bool,
}

impl Reader<'_> {
    /// `flags [index] width . [index] precision [index] verb`
    fn directive(&mut self, cx: &Context, out: &mut Vec<u8>) -> Result<()> {
        let mut directive = Directive::PLAIN;
        self.has_bad_index = false;
        while self.rest.first().is_some_and(|&byte| directive.set_flag(byte)) {
            self.rest = &self.rest[1..];
        }

        let mut follows_index = self.index();
        if self.eat(b'*') {
            let width = self.number_argument();
            if width.is_none() {
                out.extend_from_slice(b"%!(BADWIDTH)");
            }
            directive.minus |= width.is_some_and(isize::is_negative);
            directive.width = width.map(isize::unsigned_abs);
            follows_index = false;
        } else {
            directive.width = read_number(&mut self.rest);
            self.has_bad_index |= follows_index && directive.width.is_some();
        }

        if self.rest.len() > 1 && self.eat(b'.') {
            self.has_bad_index |= follows_index;
            follows_index = self.index();
            if self.eat(b'*') {
                directive.precision = self.number_argument().and_then(|precision| precision.try_into().ok());
                if directive.precision.is_none() {
                    out.extend_from_slice(b"%!(BADPREC)");
                }
                follows_index = false;
            } else {
                directive.precision = Some(read_number(&mut self.rest).unwrap_or(0));
            }
        }
        if !follows_index {
            self.index();
        }

        let (verb, len) = utf8::decode(self.rest);
        self.rest = &self.rest[len..];
        directive.set_verb(verb);
        let mut printer = Printer { cx, out, directive };
        match self.arguments.get(self.next) {
            _ if len == 0 => printer.put("%!(NOVERB)"),
            _ if verb == '%' => printer.put("%"),
            _ if self.has_bad_index => printer.put(format!("%!{verb}(BADINDEX)")),
            None => printer.put(format!("%!{verb}(MISSING)")),
            Some(argument) => {
                self.next += 1;
                printer.argument(argument)?;
            }
        }
        Ok(())
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// Reads `[n]`, which picks the next argument. Tells whether there was a well-formed one.
    fn index(&mut self) -> bool {
        if !self.eat(b'[') {
            return false;
        }
        self.is_reordered = true;
        let close = self.rest.iter().position(|&byte| byte == b']').filter(|_| self.rest.len() > 1);
        let number = close.and_then(|close| {
            let mut digits = &self.rest[..close];
            self.rest = &self.rest[close + 1..];
            read_number(&mut digits).filter(|_| digits.is_empty())
        });
        match number {
            Some(number) if (1..=self.arguments.len()).contains(&number) => self.next = number - 1,
            _ => self.has_bad_index = true,
        }
        number.is_some()
    }

    /// The argument that a `*` stands for.
    fn number_argument(&mut self) -> Option<isize> {
        let argument = self.arguments.get(self.next)?;
        self.next += 1;
        argument.as_integer().filter(|n| n.unsigned_abs() <= LARGEST_NUMBER as u128).map(|n| n as isize)
    }
}

/// Reads decimal digits. A number that is far too long swallows the rest of the text.
fn read_number(text: &mut &[u8]) -> Option<usize> {
    let mut number = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = *text {
        if number > Some(LARGEST_NUMBER) {
            *text = &[];
            return None;
        }
        number = Some(number.unwrap_or(0) * 10 + usize::from(digit - b'0'));
        *text = rest;
    }
    number
}
