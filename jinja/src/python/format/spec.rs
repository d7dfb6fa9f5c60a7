//! Laying out one value to a format specification.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{take_number, take_one_of};
use crate::error::{Error, Result, fail};
use crate::limits;
use crate::python::{Value, number, strftime, text};

const MAX_PRECISION: usize = 10_000;

#[derive(Debug, Default, Clone, Copy)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub alternate: bool,
    pub zero: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// Python's `format(value, spec)`.
pub fn format(value: &Value, spec: &str) -> Result<String> {
    match value {
        _ if spec.is_empty() => Ok(value.to_text()?.to_string()),
        Value::Time(time) => strftime::format_time(time, spec),
        Value::Str(text) => Spec::parse(spec)?.string(text),
        Value::Float(number) => Spec::parse(spec)?.float(*number),
        _ => {
            let number = value.as_big_int().ok_or_else(|| value.expected("a string or a number to format"))?;
            match Spec::parse(spec)? {
                spec @ Spec { kind: Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'), .. } => spec.float(value.float()?),
                Spec { precision: Some(_), .. } => fail!("an integer cannot have a precision"),
                spec => spec.integer(&number),
            }
        }
    }
}

impl Spec {
    fn parse(whole: &str) -> Result<Self> {
        let mut rest = whole;
        let fill = rest.chars().next().filter(|_| rest.chars().nth(1).is_some_and(|c| "<>=^".contains(c)));
        rest = &rest[fill.map_or(0, char::len_utf8)..];
        let spec = Self {
            fill,
            align: take_one_of(&mut rest, "<>=^"),
            sign: take_one_of(&mut rest, "+- "),
            alternate: take_one_of(&mut rest, "#").is_some(),
            zero: take_one_of(&mut rest, "0").is_some(),
            width: take_number(&mut rest).unwrap_or(0),
            grouping: take_one_of(&mut rest, ",_"),
            precision: take_one_of(&mut rest, ".").and_then(|_| take_number(&mut rest)),
            kind: take_one_of(&mut rest, "bcdeEfFgGnosxX%"),
        };
        if !rest.is_empty() {
            fail!("invalid format specification `{whole}`");
        }
        Ok(spec)
    }

    pub fn string(&self, value: &str) -> Result<String> {
        if self.kind.is_some_and(|kind| kind != 's') || self.sign.is_some() || self.grouping.is_some() {
            fail!("that format needs a number, not a string");
        }
        self.pad("", text::substring(value, 0, self.precision.unwrap_or(usize::MAX)), '<')
    }

    /// The precision is the least number of digits, as `%d` has it.
    pub fn integer(&self, number: &BigInt) -> Result<String> {
        let (radix, prefix) = match self.kind {
            None | Some('d' | 'n') => (10, ""),
            Some('b') => (2, "0b"),
            Some('o') => (8, "0o"),
            Some('x' | 'X') => (16, "0x"),
            Some('c') => {
                let c = number.to_u32().and_then(char::from_u32).ok_or_else(|| Error::new("not a character code"))?;
                return self.pad("", &c.to_string(), '>');
            }
            Some(kind) => fail!("`{kind}` is not a format for integers"),
        };
        if radix != 10 && self.grouping == Some(',') {
            fail!("only decimal digits can be grouped with commas");
        }
        let digits = number.magnitude().to_str_radix(radix);
        let digits = text::repeat("0", self.precision.unwrap_or(0).saturating_sub(digits.len()))? + &digits;
        let group = if radix == 10 { 3 } else { 4 };
        self.number(number.is_negative(), if self.alternate { prefix } else { "" }, &digits, "", group)
    }

    pub fn float(&self, number: f64) -> Result<String> {
        let precision = self.precision.unwrap_or(6);
        if precision > MAX_PRECISION {
            return Err(Error::limit(format!("a precision above {MAX_PRECISION}")));
        }
        let size = number.abs();
        let suffix = if self.kind == Some('%') { "%" } else { "" };
        let mut body = match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            Some('b' | 'c' | 'd' | 'o' | 's' | 'x') => fail!("that format does not take a float"),
            _ if !size.is_finite() => number::float_repr(size),
            Some('f') => format!("{size:.precision$}"),
            Some('%') => format!("{:.precision$}", size * 100.0),
            Some('e') => scientific(size, precision, false),
            None if self.precision.is_none() => number::float_repr(size),
            _ => self.general(size, precision.max(1)),
        };
        if self.alternate && size.is_finite() && !body.contains('.') {
            body.insert(body.find('e').unwrap_or(body.len()), '.');
        }
        body.push_str(suffix);
        let (digits, rest) = body.split_at(body.find(|c: char| !c.is_ascii_digit()).unwrap_or(body.len()));
        self.number(number.is_sign_negative() && !number.is_nan(), "", digits, rest, 3)
    }

    /// The `g` format, and its variant without a letter that always looks like a float.
    fn general(&self, size: f64, precision: usize) -> String {
        let exponent = number::split_exponent(&format!("{size:.*e}", precision - 1)).1;
        let bare = self.kind.is_none();
        if exponent < -4 || exponent >= precision as i32 - i32::from(bare) {
            return scientific(size, precision - 1, !self.alternate);
        }
        let fixed = format!("{size:.*}", (precision as i32 - 1 - exponent) as usize);
        let fixed = if self.alternate { &fixed } else { trim_zeros(&fixed) };
        if bare && !fixed.contains('.') { format!("{fixed}.0") } else { fixed.to_owned() }
    }

    fn number(&self, negative: bool, prefix: &str, digits: &str, rest: &str, group: usize) -> Result<String> {
        limits::check_text(self.width, 1)?;
        let sign = if negative { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let head: String = sign.into_iter().chain(prefix.chars()).collect();
        let align = self.align.unwrap_or(if self.zero { '=' } else { '>' });
        let mut body = digits.to_owned();
        if let Some(separator) = self.grouping.filter(|_| !digits.is_empty()) {
            // Zeros that fill the width are grouped too.
            let filled = align == '=' && self.fill() == '0';
            let least = if filled { self.width.saturating_sub(head.len() + rest.len()) } else { 0 };
            let (mut remaining, mut reversed) = (digits.chars().rev(), String::new());
            for index in 0.. {
                let Some(digit) = remaining.next().or((reversed.len() < least).then_some('0')) else { break };
                reversed.extend((index > 0 && index % group == 0).then_some(separator));
                reversed.push(digit);
            }
            body = reversed.chars().rev().collect();
        }
        body.push_str(rest);
        if self.kind.is_some_and(|kind| kind.is_ascii_uppercase()) {
            return self.pad(&head.to_uppercase(), &body.to_uppercase(), align);
        }
        self.pad(&head, &body, align)
    }

    fn fill(&self) -> char {
        self.fill.unwrap_or(if self.zero { '0' } else { ' ' })
    }

    fn pad(&self, head: &str, body: &str, default_align: char) -> Result<String> {
        let missing = self.width.saturating_sub(head.len() + body.chars().count());
        let fill = |count| text::repeat(&self.fill().to_string(), count);
        Ok(match self.align.unwrap_or(default_align) {
            '<' => [head, body, &fill(missing)?].concat(),
            '^' => [&fill(missing / 2)?, head, body, &fill(missing.div_ceil(2))?].concat(),
            '=' => [head, &fill(missing)?, body].concat(),
            _ => [&fill(missing)?, head, body].concat(),
        })
    }
}

fn scientific(size: f64, precision: usize, trim: bool) -> String {
    let text = format!("{size:.precision$e}");
    let (digits, exponent) = number::split_exponent(&text);
    format!("{}e{exponent:+03}", if trim { trim_zeros(digits) } else { digits })
}

fn trim_zeros(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}
