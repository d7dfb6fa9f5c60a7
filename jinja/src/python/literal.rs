//! Python literals: string escapes, and `ast.literal_eval`.

use super::{Dict, Key, Value, arithmetic, number};
use crate::error::{Error, ErrorKind, Result, fail};
use crate::limits;

/// Resolves the backslash escapes in the body of a string literal.
pub fn unescape(body: &str) -> Result<String> {
    let (mut out, mut rest) = (String::new(), body);
    while let Some((before, after)) = rest.split_once('\\') {
        out.push_str(before);
        let mut chars = after.chars();
        let letter = chars.next();
        rest = chars.as_str();
        let code = match letter {
            Some('\n') => continue,
            Some(c @ ('\\' | '\'' | '"')) => c.into(),
            Some('a') => 7,
            Some('b') => 8,
            Some('t') => 9,
            Some('n') => 10,
            Some('v') => 11,
            Some('f') => 12,
            Some('r') => 13,
            Some('0'..='7') => {
                let digits;
                (digits, rest) =
                    after.split_at(after.bytes().take(3).take_while(|b| (b'0'..=b'7').contains(b)).count());
                u32::from_str_radix(digits, 8).unwrap_or(0)
            }
            Some(letter @ ('x' | 'u' | 'U')) => {
                let width = if letter == 'x' {
                    2
                } else if letter == 'u' {
                    4
                } else {
                    8
                };
                let split =
                    rest.split_at_checked(width).filter(|(digits, _)| digits.bytes().all(|b| b.is_ascii_hexdigit()));
                let Some((digits, after)) = split else { fail!("`\\{letter}` needs {width} hexadecimal digits") };
                rest = after;
                u32::from_str_radix(digits, 16).unwrap_or(0)
            }
            Some('N') => {
                let Some((name, after)) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
                    fail!("`\\N` needs a character's name in braces")
                };
                let Some(named) = unicode_names2::character(name) else { fail!("no character is called `{name}`") };
                rest = after;
                named.into()
            }
            _ => {
                rest = after;
                '\\'.into()
            }
        };
        out.push(char::from_u32(code).ok_or_else(|| Error::unsupported(format!("the code point U+{code:X}")))?);
    }
    Ok(out + rest)
}

/// Which words are constants.
#[derive(Clone, Copy, PartialEq)]
pub enum Words {
    Python,
    /// Also `true`, `false` and `null`.
    PythonAndJson,
}

/// The value of `text`, if it is a literal.
pub fn eval(text: &str, words: Words) -> Result<Option<Value>> {
    let mut parser = Parser { rest: text, words, depth: 0, unsupported: None };
    match parser.whole() {
        Ok(value) => parser.unsupported.map_or(Ok(Some(value)), |what| {
            Err(Error::unsupported(format!("Python {what}, and Ansible would read `{text}` as one")))
        }),
        Err(error) if error.kind() == ErrorKind::Unsupported => Err(error),
        Err(_) => Ok(None),
    }
}

struct Parser<'a> {
    rest: &'a str,
    words: Words,
    /// Open brackets, inside which lines continue.
    depth: usize,
    /// A literal that was valid, but has no [`Value`].
    unsupported: Option<&'static str>,
}

impl Parser<'_> {
    fn whole(&mut self) -> Result<Value> {
        let first = self.value()?;
        let value = if self.eat(",") { Value::tuple(std::iter::once(first).chain(self.items("")?)) } else { first };
        let ends_in_indent =
            self.rest.rsplit_once('\n').is_some_and(|(_, last)| !last.is_empty() && last.trim().is_empty());
        self.depth += 1;
        self.skip_space();
        if self.rest.is_empty() && !ends_in_indent { Ok(value) } else { fail!("text after a literal") }
    }

    fn skip_space(&mut self) {
        loop {
            let in_brackets = self.depth > 0;
            self.rest = self
                .rest
                .trim_start_matches(|c| matches!(c, ' ' | '\t' | '\x0c') || in_brackets && matches!(c, '\n' | '\r'));
            if !self.rest.starts_with('#') {
                return;
            }
            self.rest = self.rest.trim_start_matches(|c| c != '\n');
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.skip_space();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// Consumes `close`, where the empty string stands for the end of the line.
    fn closes(&mut self, close: &str) -> bool {
        self.eat(close) && (!close.is_empty() || self.rest.is_empty() || self.rest.starts_with(['\n', '\r']))
    }

    fn separated<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.closes(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                return if self.closes(close) { Ok(items) } else { fail!("expected a comma") };
            }
        }
        Ok(items)
    }

    fn items(&mut self, close: &str) -> Result<Vec<Value>> {
        self.separated(close, Self::value)
    }

    fn value(&mut self) -> Result<Value> {
        let Some(open) = ["[", "(", "{"].into_iter().find(|open| self.eat(open)) else { return self.scalar() };
        self.depth += 1;
        let value = limits::nested(|| match open {
            "[" => Ok(Value::list(self.items("]")?)),
            "{" => self.braces(),
            _ if self.eat(")") => Ok(Value::tuple([])),
            _ => match self.value()? {
                first if self.eat(",") => Ok(Value::tuple(std::iter::once(first).chain(self.items(")")?))),
                only if self.eat(")") => Ok(only),
                _ => fail!("expected `)`"),
            },
        });
        self.depth -= 1;
        value
    }

    fn braces(&mut self) -> Result<Value> {
        let entries = self.separated("}", |parser| {
            let key = parser.value()?;
            Ok((key, if parser.eat(":") { Some(parser.value()?) } else { None }))
        })?;
        if !entries.is_empty() && entries.iter().all(|(_, value)| value.is_none()) {
            entries.into_iter().try_for_each(|(member, _)| Key::new(member).map(drop))?;
            self.unsupported = Some("sets");
            // A stand-in that is unhashable too, so `{{ 1 }}` is no literal.
            return Ok(Value::list([]));
        }
        let pairs = entries.into_iter().map(|(key, value)| Ok((key, value.ok_or_else(|| Error::new("expected `:`"))?)));
        Ok(Dict::try_from_pairs(pairs)?.into())
    }

    fn scalar(&mut self) -> Result<Value> {
        if let Some(sign) = ["-", "+"].into_iter().find(|sign| self.eat(sign)) {
            self.skip_space();
            return arithmetic::signed(&self.number()?, if sign == "-" { -1 } else { 1 });
        }
        if self.eat("...") {
            self.unsupported = Some("ellipses");
            return Ok(Value::None);
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return self.number();
        }
        if let Some((mut text, is_bytes)) = self.string()? {
            while let Some((more, _)) = self.string()? {
                text.push_str(&more);
            }
            return Ok(if is_bytes { Value::Bytes(text.chars().map(|c| c as u8).collect()) } else { text.into() });
        }
        let word;
        (word, self.rest) =
            self.rest.split_at(self.rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(self.rest.len()));
        match (word, self.words) {
            ("True", _) | ("true", Words::PythonAndJson) => Ok(Value::Bool(true)),
            ("False", _) | ("false", Words::PythonAndJson) => Ok(Value::Bool(false)),
            ("None", _) | ("null", Words::PythonAndJson) => Ok(Value::None),
            _ => fail!("not a literal"),
        }
    }

    fn number(&mut self) -> Result<Value> {
        let mut previous = ' ';
        let end = self.rest.find(|c: char| {
            let is_exponent_sign = matches!((std::mem::replace(&mut previous, c), c), ('e' | 'E', '+' | '-'));
            !(c.is_ascii_alphanumeric() || c == '.' || c == '_' || is_exponent_sign)
        });
        let token;
        (token, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let float = || number::parse_float(token).filter(|_| token.contains(['.', 'e', 'E'])).map(Value::Float);
        number::parse_int(token, 0).or_else(float).ok_or_else(|| Error::new("not a number"))
    }

    /// The next string literal, if there is one, and whether it is bytes.
    fn string(&mut self) -> Result<Option<(String, bool)>> {
        self.skip_space();
        let quoted = self.rest.trim_start_matches(|c| "rRbBuU".contains(c));
        let prefix = self.rest[..self.rest.len() - quoted.len()].to_ascii_lowercase();
        let mark = ["'''", "\"\"\"", "'", "\""].into_iter().find(|mark| quoted.starts_with(mark));
        let (Some(mark), "" | "r" | "b" | "u" | "rb" | "br") = (mark, prefix.as_str()) else { return Ok(None) };
        let body = &quoted[mark.len()..];
        let mut chars = body.char_indices();
        while let Some((at, c)) = chars.next() {
            if let Some(rest) = body[at..].strip_prefix(mark) {
                self.rest = rest;
                let text = if prefix.contains('r') { body[..at].to_owned() } else { unescape(&body[..at])? };
                return Ok(Some((text, prefix.contains('b'))));
            } else if c == '\\' {
                chars.next();
            } else if matches!(c, '\n' | '\r') && mark.len() == 1 {
                break;
            }
        }
        fail!("unterminated string")
    }
}
