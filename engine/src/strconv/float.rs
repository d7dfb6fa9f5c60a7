//! Writing floats.

use std::fmt::{Display, LowerExp};
use std::io::Write;
use std::str::FromStr;

/// The most decimal places that any float has. Rust refuses precisions far beyond it.
const MOST_PLACES: usize = 1100;

/// Appends `strconv.FormatFloat(x, verb, precision, 64)`, for the verbs `b e E f g G x X`.
///
/// Without a precision, it writes the fewest digits that read back as `x`.
pub fn write_float(out: &mut Vec<u8>, x: f64, verb: u8, precision: Option<usize>) {
    write_any(out, x.abs(), x, verb, precision);
}

/// As [`write_float`], for the decimal verbs and 32 bits.
pub fn write_float32(out: &mut Vec<u8>, x: f32, verb: u8, precision: Option<usize>) {
    write_any(out, x.abs(), x.into(), verb, precision);
}

fn write_any(out: &mut Vec<u8>, magnitude: impl Float, x: f64, verb: u8, precision: Option<usize>) {
    if !x.is_finite() {
        return out.extend_from_slice(if x.is_nan() {
            b"NaN"
        } else if x > 0.0 {
            b"+Inf"
        } else {
            b"-Inf"
        });
    }
    if x.is_sign_negative() {
        out.push(b'-');
    }
    let letter = if verb.is_ascii_uppercase() { b'E' } else { b'e' };
    match (verb.to_ascii_lowercase(), precision) {
        (b'b', _) => write_binary(out, x),
        (b'x', _) => write_hexadecimal(out, x, verb, precision),
        (b'f', None) if x.fract() == 0.0 && x.abs() < 1e7 => drop(write!(out, "{magnitude}")),
        (b'f', None) => Decimal::new(magnitude, None).write_positional(out),
        (b'f', Some(places)) => {
            let _ = write!(out, "{magnitude:.*}", places.min(MOST_PLACES));
            out.resize(out.len() + places.saturating_sub(MOST_PLACES), b'0');
        }
        (b'e', _) => Decimal::new(magnitude, precision).write_scientific(out, letter),
        _ => {
            let significant = precision.map(|digits| digits.clamp(1, MOST_PLACES));
            let mut decimal = Decimal::new(magnitude, significant.map(|digits| digits - 1));
            while decimal.digits.len() > 1 && decimal.digits.last() == Some(&b'0') {
                decimal.digits.pop();
            }
            if decimal.exponent < -4 || decimal.exponent >= significant.unwrap_or(6) as i32 {
                decimal.write_scientific(out, letter);
            } else {
                decimal.write_positional(out);
            }
        }
    }
}

trait Float: LowerExp + Display + FromStr + PartialEq + Copy {}

impl Float for f32 {}
impl Float for f64 {}

/// The fewest digits that read back as `x`. Of two that are equally near, Go takes the even one and Rust the larger.
fn shortest<F: Float>(x: F) -> String {
    let text = format!("{x:e}");
    let Some(places @ 6..) = text.find('e').map(|end| end.saturating_sub(2)) else { return text };
    let rounded = format!("{x:.places$e}");
    if rounded.parse().ok() == Some(x) { rounded } else { text }
}

/// `d.ddd` times ten to the `exponent`.
struct Decimal {
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    fn new(magnitude: impl Float, places: Option<usize>) -> Self {
        let text = match places {
            Some(places) => format!("{magnitude:.*e}", places.min(MOST_PLACES)),
            None => shortest(magnitude),
        };
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let mut digits: Vec<u8> = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        digits.resize(places.map_or(digits.len(), |places| places + 1), b'0');
        Self { digits, exponent: exponent.parse().unwrap_or(0) }
    }

    fn write_scientific(&self, out: &mut Vec<u8>, letter: u8) {
        write_with_point(out, &self.digits, 1);
        write_exponent(out, letter, self.exponent);
    }

    fn write_positional(&self, out: &mut Vec<u8>) {
        if let Ok(exponent) = usize::try_from(self.exponent) {
            write_with_point(out, &self.digits, exponent + 1);
        } else {
            out.extend_from_slice(b"0.");
            out.resize(out.len() + self.exponent.unsigned_abs() as usize - 1, b'0');
            out.extend_from_slice(&self.digits);
        }
    }
}

fn write_with_point(out: &mut Vec<u8>, digits: &[u8], whole_digits: usize) {
    let (whole, fraction) = digits.split_at(whole_digits.min(digits.len()));
    out.extend_from_slice(whole);
    out.resize(out.len() + whole_digits - whole.len(), b'0');
    if !fraction.is_empty() {
        out.push(b'.');
        out.extend_from_slice(fraction);
    }
}

fn write_exponent(out: &mut Vec<u8>, letter: u8, exponent: i32) {
    out.push(letter);
    let _ = write!(out, "{exponent:+03}");
}

const FRACTION_BITS: u32 = 52;

/// The integer and the power of two whose product is the magnitude of `x`.
fn mantissa_and_exponent(x: f64) -> (u64, i32) {
    let bits = x.abs().to_bits();
    let (fraction, biased) = (bits & ((1 << FRACTION_BITS) - 1), (bits >> FRACTION_BITS) as i32);
    if biased == 0 { (fraction, -1074) } else { (fraction | 1 << FRACTION_BITS, biased - 1075) }
}

fn write_binary(out: &mut Vec<u8>, x: f64) {
    let (mantissa, exponent) = mantissa_and_exponent(x);
    let _ = write!(out, "{mantissa}p{exponent:+}");
}

fn write_hexadecimal(out: &mut Vec<u8>, x: f64, verb: u8, precision: Option<usize>) {
    const PLACES: usize = FRACTION_BITS as usize / 4;
    let (mut mantissa, mut exponent) = mantissa_and_exponent(x);
    if mantissa == 0 {
        exponent = 0;
    } else {
        let shift = mantissa.leading_zeros() - (63 - FRACTION_BITS);
        mantissa <<= shift;
        exponent += FRACTION_BITS as i32 - shift as i32;
    }
    if let Some(places @ ..PLACES) = precision {
        let unit = 1_u64 << (4 * (PLACES - places));
        let is_odd = u64::from(mantissa & unit != 0);
        mantissa = (mantissa + unit / 2 - 1 + is_odd) & !(unit - 1);
        if mantissa >> FRACTION_BITS > 1 {
            (mantissa, exponent) = (mantissa >> 1, exponent + 1);
        }
    }
    let mut digits = format!("{mantissa:014x}").into_bytes();
    let shortest = digits.iter().rposition(|&digit| digit != b'0').unwrap_or(0);
    digits.resize(1 + precision.unwrap_or(shortest), b'0');
    let start = out.len();
    out.extend_from_slice(b"0x");
    write_with_point(out, &digits, 1);
    write_exponent(out, b'p', exponent);
    if verb == b'X' {
        out[start..].make_ascii_uppercase();
    }
}
