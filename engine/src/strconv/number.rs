//! Reading numbers.

/// Why text is not a number. Go also returns the nearest value with a range error, and some callers use it.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NumberError<T> {
    /// The text is malformed.
    #[error("invalid syntax")]
    Syntax,
    /// The number is too large; this is the nearest that fits.
    #[error("value out of range")]
    Range(T),
}

/// `strconv.ParseUint(text, base, 64)`. Base 0 reads a Go literal, with its prefix and underscores.
pub fn parse_uint(text: &[u8], base: u32) -> Result<u64, NumberError<u64>> {
    let (radix, digits) = match (base, text) {
        (_, []) => return Err(NumberError::Syntax),
        (0, [b'0', b'x' | b'X', rest @ ..]) if !rest.is_empty() => (16, rest),
        (0, [b'0', b'o' | b'O', rest @ ..]) if !rest.is_empty() => (8, rest),
        (0, [b'0', b'b' | b'B', rest @ ..]) if !rest.is_empty() => (2, rest),
        (0, [b'0', rest @ ..]) => (8, rest),
        (0, _) => (10, text),
        _ => (base.clamp(2, 36), text),
    };
    let mut number = 0_u64;
    for &byte in digits.iter().filter(|&&byte| base != 0 || byte != b'_') {
        let digit = char::from(byte).to_digit(radix).ok_or(NumberError::Syntax)?;
        let next = number.checked_mul(radix.into()).and_then(|shifted| shifted.checked_add(digit.into()));
        number = next.ok_or(NumberError::Range(u64::MAX))?;
    }
    if underscores_separate_digits(text) { Ok(number) } else { Err(NumberError::Syntax) }
}

/// `strconv.ParseInt(text, base, 64)`. Base 0 reads a Go literal, with its prefix and underscores.
pub fn parse_int(text: &[u8], base: u32) -> Result<i64, NumberError<i64>> {
    let (is_negative, unsigned) = split_sign(text);
    let magnitude = match parse_uint(unsigned, base) {
        Ok(magnitude) | Err(NumberError::Range(magnitude)) => i128::from(magnitude),
        Err(NumberError::Syntax) => return Err(NumberError::Syntax),
    };
    let (number, nearest) = if is_negative { (-magnitude, i64::MIN) } else { (magnitude, i64::MAX) };
    i64::try_from(number).map_err(|_| NumberError::Range(nearest))
}

/// `strconv.ParseFloat(text, 64)`, with hexadecimal, underscores, `Inf` and `NaN`.
pub fn parse_float(text: &[u8]) -> Result<f64, NumberError<f64>> {
    let (is_negative, unsigned) = split_sign(text);
    let sign = if is_negative { -1.0 } else { 1.0 };
    if text.eq_ignore_ascii_case(b"nan") {
        return Ok(f64::NAN);
    }
    if unsigned.eq_ignore_ascii_case(b"inf") || unsigned.eq_ignore_ascii_case(b"infinity") {
        return Ok(sign * f64::INFINITY);
    }
    if !matches!(unsigned.first(), Some(b'0'..=b'9' | b'.')) || !underscores_separate_digits(unsigned) {
        return Err(NumberError::Syntax);
    }
    let plain = str::from_utf8(unsigned).map_err(|_| NumberError::Syntax)?.replace('_', "");
    let magnitude = match plain.strip_prefix("0x").or(plain.strip_prefix("0X")) {
        Some(hexadecimal) => parse_hexadecimal(hexadecimal),
        None => plain.parse().ok(),
    };
    let x = sign * magnitude.ok_or(NumberError::Syntax)?;
    if x.is_finite() { Ok(x) } else { Err(NumberError::Range(x)) }
}

fn parse_hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let mut exponent = match parse_int(exponent.as_bytes(), 10) {
        Ok(exponent) | Err(NumberError::Range(exponent)) => exponent.clamp(-1 << 40, 1 << 40),
        Err(NumberError::Syntax) => return None,
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    exponent -= 4 * fraction.len() as i64;
    let mut mantissa = 0_u64;
    for character in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(character.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Digits beyond the precision only break ties in rounding.
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // In two steps, since the whole power may not be a float even when the product is.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    Some(mantissa as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2))
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// Each underscore must stand between two digits, or between a base prefix and a digit.
fn underscores_separate_digits(text: &[u8]) -> bool {
    let prefix = if let [b'0', letter, ..] = text { letter.to_ascii_lowercase() } else { 0 };
    let is_digit =
        |at: usize| text.get(at).is_some_and(|b| b.is_ascii_digit() || (prefix == b'x' && b.is_ascii_hexdigit()));
    let follows_digit = |at: usize| at > 0 && (is_digit(at - 1) || (at == 2 && b"box".contains(&prefix)));
    memchr::memchr_iter(b'_', text).all(|at| follows_digit(at) && is_digit(at + 1))
}
