//! Applying a directive to a boolean, number or string. Each method tells whether the verb suits the type.

use std::io::Write;

use super::directive::Directive;
use super::printer::Printer;
use crate::strconv::{self, Escaping};
use crate::{Value, utf8};

impl Printer<'_> {
    pub fn scalar(&mut self, value: &Value) -> bool {
        match *value {
            Value::Bool(truth) if matches!(self.directive.verb, 't' | 'v') => {
                self.padded(if truth { b"true" } else { b"false" });
                true
            }
            Value::Int(n) | Value::Int64(n) => self.integer(n.into(), true),
            Value::Uint8(n) => self.integer(n.into(), false),
            Value::Uint64(n) => self.integer(n.into(), false),
            Value::Float(x) => self.float(x),
            Value::Complex(real, imaginary) => self.complex(real, imaginary),
            Value::Str(ref text) => self.string(text),
            _ => false,
        }
    }

    /// Fills up what was written since `start` to the width, which counts characters.
    fn pad_from(&mut self, start: usize, with_zeros: bool) {
        let Some(width) = self.directive.width else { return };
        let missing = width.saturating_sub(utf8::chars(&self.out[start..]).count());
        let at = if self.directive.minus { self.out.len() } else { start };
        self.out.splice(at..at, std::iter::repeat_n(if with_zeros { b'0' } else { b' ' }, missing));
    }

    pub fn padded(&mut self, text: &[u8]) {
        let start = self.out.len();
        self.put(text);
        self.pad_from(start, self.directive.pads_with_zeros());
    }

    /// `%s`
    pub fn text(&mut self, text: &[u8]) {
        self.padded(self.truncated(text));
    }

    fn truncated<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        let Some(precision) = self.directive.precision else { return text };
        &text[..utf8::pieces(text).take(precision).map(|(_, piece)| piece.len()).sum()]
    }

    fn escaping(&self) -> Escaping {
        if self.directive.plus { Escaping::NonAscii } else { Escaping::Unprintable }
    }

    pub fn string(&mut self, text: &[u8]) -> bool {
        let Directive { verb, sharp, go_syntax, .. } = self.directive;
        let (start, shown, escaping) = (self.out.len(), self.truncated(text), self.escaping());
        match verb {
            's' | 'v' if !go_syntax => self.put(shown),
            'q' if sharp && strconv::can_backquote(shown) => self.put([b"`", shown, b"`"].concat()),
            'q' | 'v' => strconv::quote_with(self.out, shown, b'"', escaping),
            'x' | 'X' => self.hex_dump(text),
            _ => return false,
        }
        self.pad_from(start, self.directive.pads_with_zeros());
        true
    }

    fn hex_dump(&mut self, bytes: &[u8]) {
        let Directive { verb, sharp, space, precision, .. } = self.directive;
        for (position, byte) in bytes.iter().take(precision.unwrap_or(usize::MAX)).enumerate() {
            if space && position > 0 {
                self.put(" ");
            }
            if sharp && (space || position == 0) {
                self.put([b'0', verb as u8]);
            }
            let _ = if verb == 'x' { write!(self.out, "{byte:02x}") } else { write!(self.out, "{byte:02X}") };
        }
    }

    pub fn integer(&mut self, n: i128, is_signed: bool) -> bool {
        let magnitude = n.unsigned_abs();
        let sharp = self.directive.sharp;
        let prefix = |text| if sharp { text } else { "" };
        let character = u32::try_from(n).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        match self.directive.verb {
            'v' if self.directive.go_syntax && !is_signed => self.digits(n, "0x", format!("{magnitude:x}")),
            'v' | 'd' => self.digits(n, "", magnitude.to_string()),
            'b' => self.digits(n, prefix("0b"), format!("{magnitude:b}")),
            'o' => self.digits(n, "", format!("{magnitude:o}")),
            'O' => self.digits(n, "0o", format!("{magnitude:o}")),
            'x' => self.digits(n, prefix("0x"), format!("{magnitude:x}")),
            'X' => self.digits(n, prefix("0X"), format!("{magnitude:X}")),
            'c' => self.padded(character.to_string().as_bytes()),
            'q' => {
                let mut quoted = Vec::new();
                strconv::quote_with(&mut quoted, character.to_string().as_bytes(), b'\'', self.escaping());
                self.padded(&quoted);
            }
            'U' => self.code_point(n as u64),
            _ => return false,
        }
        true
    }

    fn digits(&mut self, n: i128, prefix: &str, digits: String) {
        let directive = self.directive;
        let (start, sign) = (self.out.len(), directive.sign(n < 0));
        if n != 0 || directive.precision != Some(0) {
            let zero_width = directive.width.filter(|_| directive.pads_with_zeros());
            let least = directive.precision.or(zero_width.map(|width| width.saturating_sub(sign.iter().len())));
            let marks_octal = directive.sharp && matches!(directive.verb, 'o' | 'O') && n != 0;
            let zeros = least.unwrap_or(0).saturating_sub(digits.len()).max(marks_octal.into());
            self.out.extend(sign);
            self.put(prefix);
            self.put("0".repeat(zeros));
            self.put(digits);
        }
        self.pad_from(start, false);
    }

    /// `U+0041`, and `U+0041 'A'` with `#`.
    fn code_point(&mut self, code: u64) {
        let (start, digits) = (self.out.len(), format!("{code:04X}"));
        let zeros = "0".repeat(self.directive.precision.unwrap_or(0).saturating_sub(digits.len()));
        self.put(format!("U+{zeros}{digits}"));
        let character = u32::try_from(code).ok().and_then(char::from_u32);
        if let Some(character) = character.filter(|&character| self.directive.sharp && strconv::is_print(character)) {
            self.put(format!(" '{character}'"));
        }
        self.pad_from(start, false);
    }

    fn float(&mut self, x: f64) -> bool {
        let directive = self.directive;
        let Some((verb, default_precision)) = float_verb(directive.verb) else { return false };
        let precision = directive.precision.or(default_precision);
        let mut digits = Vec::new();
        if x.is_finite() {
            strconv::write_float(&mut digits, x.abs(), verb, precision);
            if directive.sharp && verb != b'b' {
                keep_point_and_zeros(&mut digits, verb, precision);
            }
        } else {
            digits.extend_from_slice(if x.is_nan() { b"NaN" } else { b"Inf" });
        }
        let sign = directive.sign(x.is_sign_negative() && !x.is_nan()).or(x.is_infinite().then_some(b'+'));
        let start = self.out.len();
        self.out.extend(sign);
        if let Some(width) = directive.width.filter(|_| directive.pads_with_zeros() && x.is_finite()) {
            self.put("0".repeat(width.saturating_sub(sign.iter().len() + digits.len())));
        }
        self.put(digits);
        self.pad_from(start, false);
        true
    }

    fn complex(&mut self, real: f64, imaginary: f64) -> bool {
        if float_verb(self.directive.verb).is_none() {
            return false;
        }
        self.put("(");
        self.float(real);
        self.with(Directive { plus: true, ..self.directive }, |printer| printer.float(imaginary));
        self.put("i)");
        true
    }
}

/// The verb for `strconv`, and the precision unless one is given.
fn float_verb(verb: char) -> Option<(u8, Option<usize>)> {
    match verb {
        'v' => Some((b'g', None)),
        'b' | 'g' | 'G' | 'x' | 'X' => Some((verb as u8, None)),
        'e' | 'E' => Some((verb as u8, Some(6))),
        'f' | 'F' => Some((b'f', Some(6))),
        _ => None,
    }
}

/// The `#` flag: always a point, and for `%g` and `%x` as many digits as the precision.
fn keep_point_and_zeros(number: &mut Vec<u8>, verb: u8, precision: Option<usize>) {
    let exponent_letter = if verb.eq_ignore_ascii_case(&b'x') { b'p' } else { b'e' };
    let end = number.iter().position(|byte| byte.eq_ignore_ascii_case(&exponent_letter)).unwrap_or(number.len());
    let exponent = number.split_off(end);
    // Go counts the `x` of `0x` as a digit.
    let significant = number.iter().filter(|&&byte| byte != b'.').skip_while(|&&byte| byte == b'0').count();
    let present = significant + usize::from(number == b"0");
    let wanted = if matches!(verb, b'g' | b'G' | b'x') { precision.unwrap_or(6) } else { 0 };
    if !number.contains(&b'.') {
        number.push(b'.');
    }
    number.resize(number.len() + wanted.saturating_sub(present), b'0');
    number.extend(exponent);
}
