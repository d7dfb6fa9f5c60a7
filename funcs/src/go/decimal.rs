//! Exact decimal arithmetic on floats, as shopspring/decimal does it for `addf` and its family.

use num_bigint::{BigInt, Sign};
use whelm_engine::strconv;

/// How many decimal places a quotient keeps.
const QUOTIENT_PLACES: i64 = 16;

/// `digits` times ten to the power of `exponent`.
pub(crate) struct Decimal {
    digits: BigInt,
    exponent: i64,
}

impl Decimal {
    /// The shortest decimal that reads back as `float`; none for infinities and NaN.
    pub(crate) fn from_float(float: f64) -> Option<Self> {
        let mut text = Vec::new();
        strconv::write_float(&mut text, float, b'e', None);
        let (mantissa, exponent) = str::from_utf8(&text).ok()?.split_once('e')?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = exponent.parse::<i64>().ok()? - fraction.len() as i64;
        Some(Self { digits: [whole, fraction].concat().parse().ok()?, exponent })
    }

    /// The nearest float.
    pub(crate) fn to_float(&self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN)
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        Self { digits: self.digits_at(exponent) + other.digits_at(exponent), exponent }
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.plus(Self { digits: -other.digits, ..other })
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self { digits: self.digits * other.digits, exponent: self.exponent + other.exponent }
    }

    /// Rounds halves away from zero. There is no result for a zero divisor.
    pub(crate) fn divided_by(self, divisor: Self) -> Option<Self> {
        if divisor.digits.sign() == Sign::NoSign {
            return None;
        }
        let dividend = Self { exponent: self.exponent + QUOTIENT_PLACES, ..self };
        let exponent = dividend.exponent.min(divisor.exponent);
        let (top_sign, top) = dividend.digits_at(exponent).into_parts();
        let (bottom_sign, bottom) = divisor.digits_at(exponent).into_parts();
        let rounded = (top * 2u8 + &bottom) / (bottom * 2u8);
        Some(Self { digits: BigInt::from_biguint(top_sign * bottom_sign, rounded), exponent: -QUOTIENT_PLACES })
    }

    /// The digits that give this number under a smaller exponent.
    fn digits_at(self, exponent: i64) -> BigInt {
        self.digits * BigInt::from(10).pow((self.exponent - exponent) as u32)
    }
}
