//! Arithmetic. Arguments are converted as by `int64` or `float64`. Integers wrap, and floats add up as decimals.

use whelm_engine::{Context, Error, Func, Int, Int64, Result, Value, Variadic, funcs};

use crate::casts::{float64, integer};
use crate::go::decimal::Decimal;

pub(crate) static MATH: &[Func] = funcs! {
    "add" => add,
    "add1" => add1,
    "sub" => sub,
    "mul" => mul,
    "div" => div,
    "mod" => modulo,
    "max" => max,
    "biggest" => max,
    "min" => min,
    "addf" => addf,
    "add1f" => add1f,
    "subf" => subf,
    "mulf" => mulf,
    "divf" => divf,
    "maxf" => maxf,
    "minf" => minf,
    "ceil" => ceil,
    "floor" => floor,
    "round" => round,
};

fn fold_integers(first: i64, rest: &[Value], step: fn(i64, i64) -> i64) -> Int64 {
    Int64(rest.iter().map(integer).fold(first, step))
}

fn divisor(value: &Value) -> Result<i64> {
    Some(integer(value)).filter(|&n| n != 0).ok_or_else(|| Error::failed("integer divide by zero"))
}

/// The sum.
///
/// `{{ add 1 2.9 "3" }}` gives `6`.
fn add(terms: &[Value]) -> Int64 {
    fold_integers(0, terms, i64::wrapping_add)
}

/// One more.
///
/// `{{ add1 41 }}` gives `42`.
fn add1(value: &Value) -> Int64 {
    Int64(integer(value).wrapping_add(1))
}

/// The difference.
///
/// `{{ sub 3 5 }}` gives `-2`.
fn sub(from: &Value, amount: &Value) -> Int64 {
    Int64(integer(from).wrapping_sub(integer(amount)))
}

/// The product.
///
/// `{{ mul 2 3 4 }}` gives `24`.
fn mul(first: &Value, rest: &[Value]) -> Int64 {
    fold_integers(integer(first), rest, i64::wrapping_mul)
}

/// The quotient, rounded towards zero.
///
/// `{{ div -7 2 }}` gives `-3`.
fn div(dividend: &Value, by: &Value) -> Result<Int64> {
    Ok(Int64(integer(dividend).wrapping_div(divisor(by)?)))
}

/// The remainder, with the sign of the dividend.
///
/// `{{ mod -7 2 }}` gives `-1`.
fn modulo(dividend: &Value, by: &Value) -> Result<Int64> {
    Ok(Int64(integer(dividend).wrapping_rem(divisor(by)?)))
}

/// The largest integer.
///
/// `{{ max 1 2.9 }} {{ biggest 3 4 }}` gives `2 4`.
fn max(first: &Value, rest: &[Value]) -> Int64 {
    fold_integers(integer(first), rest, i64::max)
}

/// The smallest integer.
///
/// `{{ min 1 -2.9 }}` gives `-2`.
fn min(first: &Value, rest: &[Value]) -> Int64 {
    fold_integers(integer(first), rest, i64::min)
}

fn fold_decimals(
    cx: &Context,
    first: f64,
    rest: &[Value],
    step: fn(Decimal, Decimal) -> Option<Decimal>,
) -> Result<f64> {
    let decimal = |x| Decimal::from_float(x).ok_or_else(|| Error::failed(format!("cannot create a decimal from {x}")));
    // The digits can grow with each operand.
    cx.spend((rest.len() as u64).saturating_pow(2))?;
    let mut result = decimal(first)?;
    for operand in rest {
        result = step(result, decimal(float64(operand))?).ok_or_else(|| Error::failed("decimal division by 0"))?;
    }
    Ok(result.to_float())
}

/// The sum, as a float.
///
/// `{{ addf 0.1 0.2 }}` gives `0.3`.
fn addf(cx: &Context, terms: &[Value]) -> Result<f64> {
    fold_decimals(cx, 0.0, terms, |a, b| Some(a.plus(b)))
}

/// One more, as a float.
///
/// `{{ add1f 0.1 }}` gives `1.1`.
fn add1f(cx: &Context, value: &Value) -> Result<f64> {
    addf(cx, &[value.clone(), Value::Int(1)])
}

/// The first number less the others.
///
/// `{{ subf 0.3 0.1 }}` gives `0.2`.
fn subf(cx: &Context, first: &Value, rest: &[Value]) -> Result<f64> {
    fold_decimals(cx, float64(first), rest, |a, b| Some(a.minus(b)))
}

/// The product, as a float.
///
/// `{{ mulf 1.1 1.1 }}` gives `1.21`.
fn mulf(cx: &Context, first: &Value, rest: &[Value]) -> Result<f64> {
    fold_decimals(cx, float64(first), rest, |a, b| Some(a.times(b)))
}

/// The first number divided by the others, to 16 places each time.
///
/// `{{ divf 2 3 }}` gives `0.6666666666666667`.
fn divf(cx: &Context, first: &Value, rest: &[Value]) -> Result<f64> {
    fold_decimals(cx, float64(first), rest, Decimal::divided_by)
}

/// Go's `math.Max`: infinity beats NaN, which beats all else, and zero beats minus zero.
fn larger(a: f64, b: f64) -> f64 {
    if (a.is_nan() || b.is_nan()) && a != f64::INFINITY && b != f64::INFINITY {
        f64::NAN
    } else if b.is_nan() || (!a.is_nan() && a.total_cmp(&b).is_gt()) {
        a
    } else {
        b
    }
}

/// The largest float.
///
/// `{{ maxf 1 2.5 }}` gives `2.5`.
fn maxf(first: &Value, rest: &[Value]) -> f64 {
    rest.iter().map(float64).fold(float64(first), larger)
}

/// The smallest float.
///
/// `{{ minf 1.5 2 }}` gives `1.5`.
fn minf(first: &Value, rest: &[Value]) -> f64 {
    rest.iter().map(float64).fold(float64(first), |a, b| -larger(-a, -b))
}

/// Rounds up, to a float.
///
/// `{{ ceil 1.1 }}` gives `2`.
fn ceil(value: &Value) -> f64 {
    float64(value).ceil()
}

/// Rounds down, to a float.
///
/// `{{ floor -1.1 }}` gives `-2`.
fn floor(value: &Value) -> f64 {
    float64(value).floor()
}

/// Rounds to some places: up from a threshold, which is one half unless given. Negative numbers always go down.
///
/// `{{ round 123.456 2 }} {{ round -2.4 0 }}` gives `123.46 -3`.
fn round(value: &Value, Int(places): Int, Variadic(threshold): Variadic<f64>) -> f64 {
    let scale = power_of_ten(places);
    let scaled = float64(value) * scale;
    (if scaled.fract() >= threshold.first().copied().unwrap_or(0.5) { scaled.ceil() } else { scaled.floor() }) / scale
}

/// By repeated squaring, which past 1e22 rounds as Go's `math.Pow` does and the C library's does not.
fn power_of_ten(exponent: i64) -> f64 {
    let (mut power, mut square) = (1.0, 10.0);
    for bit in 0..u64::BITS {
        if exponent.unsigned_abs() >> bit & 1 == 1 {
            power *= square;
        }
        square *= square;
    }
    if exponent < 0 { 1.0 / power } else { power }
}
