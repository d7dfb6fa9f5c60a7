//! Go's `time.Duration`.

use std::fmt;

use super::NANOS_PER_SECOND;

/// A span of time in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Duration(pub i64);

impl Duration {
    pub(crate) const MICROSECOND: i64 = 1_000;
    pub(crate) const MILLISECOND: i64 = 1_000_000;
    pub(crate) const SECOND: i64 = NANOS_PER_SECOND;
    pub(crate) const MINUTE: i64 = 60 * Self::SECOND;
    pub(crate) const HOUR: i64 = 60 * Self::MINUTE;

    pub(super) fn saturating(nanos: i128) -> Self {
        Self(nanos.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    /// Reads a text such as `-1h30.5m`.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?;
        let mut rest = text.strip_prefix(['-', '+']).filter(|rest| !rest.is_empty()).unwrap_or(text);
        if rest == "0" {
            return Some(Self(0));
        }
        let in_number = |c: char| c == '.' || c.is_ascii_digit();
        let mut total = 0;
        loop {
            let (number, after) = rest.split_at(rest.find(|c| !in_number(c))?);
            let unit;
            (unit, rest) = after.split_at(after.find(in_number).unwrap_or(after.len()));
            total += nanos_of(number, unit)?;
            if rest.is_empty() {
                return i64::try_from(if text.starts_with('-') { -total } else { total }).ok().map(Self);
            }
        }
    }

    /// Rounds to the nearest multiple of `unit`, halves away from zero.
    pub(crate) fn round(self, unit: i64) -> Self {
        let (nanos, unit) = (i128::from(self.0), i128::from(unit.max(1)));
        Self::saturating((nanos.abs() * 2 + unit) / (unit * 2) * unit * nanos.signum())
    }
}

fn nanos_of(number: &str, unit: &str) -> Option<i128> {
    let unit = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => Duration::MICROSECOND,
        "ms" => Duration::MILLISECOND,
        "s" => Duration::SECOND,
        "m" => Duration::MINUTE,
        "h" => Duration::HOUR,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }
    let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
    // Go reads as many digits as fit in an integer, then scales them as floats.
    let (mut digits, mut scale) = (0i64, 1.0);
    for digit in fraction.bytes() {
        let Some(more) = digits.checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into())) else { break };
        (digits, scale) = (more, scale * 10.0);
    }
    let nanos = i128::from(whole) * i128::from(unit) + (digits as f64 * (unit as f64 / scale)) as i128;
    (nanos <= 1 << 63).then_some(nanos)
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let nanos = self.0.unsigned_abs();
        let (places, unit) = match nanos {
            1..1_000 => (0, "ns"),
            1_000..1_000_000 => (3, "µs"),
            1_000_000..1_000_000_000 => (6, "ms"),
            _ => (9, "s"),
        };
        let (mut whole, fraction) = (nanos / 10u64.pow(places), nanos % 10u64.pow(places));
        if self.0 < 0 {
            f.write_str("-")?;
        }
        if unit == "s" && whole >= 60 {
            if whole >= 3600 {
                write!(f, "{}h", whole / 3600)?;
            }
            write!(f, "{}m", whole / 60 % 60)?;
            whole %= 60;
        }
        let fraction = format!(".{fraction:0width$}", width = places as usize);
        write!(f, "{whole}{}{unit}", fraction.trim_end_matches('0').trim_end_matches('.'))
    }
}
