//! Python's binary and unary operators.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Seq, Text, Value, datetime, format, text};
use crate::error::{Error, Result, fail};
use crate::limits;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
}

impl Operator {
    fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Modulo => "%",
            Self::Power => "**",
        }
    }

    pub fn apply(self, left: &Value, right: &Value) -> Result<Value> {
        if let (Some(a), Some(b)) = (left.as_int(), right.as_int())
            && let Some(result) = self.on_small_ints(a, b)
        {
            return Ok(Value::Int(result));
        }
        if let (Some(a), Some(b)) = (left.as_big_int(), right.as_big_int()) {
            return self.on_ints(&a, &b);
        }
        if left.is_number() && right.is_number() {
            return self.on_floats(left.float()?, right.float()?).map(Value::Float);
        }
        self.on_others(left, right)?.ok_or_else(|| {
            left.unusable().or_else(|| right.unusable()).unwrap_or_else(|| {
                Error::new(format!(
                    "cannot apply `{}` to {} and {}",
                    self.symbol(),
                    left.type_name(),
                    right.type_name()
                ))
            })
        })
    }

    fn on_small_ints(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::FloorDivide if b > 0 => Some(a.div_euclid(b)),
            Self::Modulo if b > 0 => Some(a.rem_euclid(b)),
            _ => None,
        }
    }

    fn on_ints(self, a: &BigInt, b: &BigInt) -> Result<Value> {
        let too_wide = || Error::limit(format!("an integer would have more than {} bits", limits::MAX_INT_BITS));
        let result = match self {
            Self::Divide | Self::FloorDivide | Self::Modulo if b.is_zero() => fail!("division by zero"),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::FloorDivide => a.div_floor(b),
            Self::Modulo => a.mod_floor(b),
            Self::Divide => return divide(a, b).map(Value::Float),
            Self::Power if b.is_negative() => {
                return self.apply(&Value::Float(Value::from(a.clone()).float()?), &b.clone().into());
            }
            Self::Power => {
                let fits = |power: &u32| a.bits().saturating_sub(1) * u64::from(*power) <= limits::MAX_INT_BITS;
                a.pow(b.to_u32().filter(fits).ok_or_else(too_wide)?)
            }
        };
        if result.bits() > limits::MAX_INT_BITS { Err(too_wide()) } else { Ok(result.into()) }
    }

    pub fn on_floats(self, a: f64, b: f64) -> Result<f64> {
        let remainder = || match a % b {
            0.0 => 0.0_f64.copysign(b),
            rest if (rest < 0.0) != (b < 0.0) => rest + b,
            rest => rest,
        };
        Ok(match self {
            Self::Divide | Self::FloorDivide | Self::Modulo if b == 0.0 => fail!("division by zero"),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Modulo => remainder(),
            Self::FloorDivide => ((a - remainder()) / b).round().copysign(a / b),
            Self::Power => match a.powf(b) {
                result if !result.is_finite() && a.is_finite() && b.is_finite() => {
                    fail!("{a} to the power of {b} is not a finite real number")
                }
                result => result,
            },
        })
    }

    fn on_others(self, left: &Value, right: &Value) -> Result<Option<Value>> {
        use Value::*;
        Ok(Some(match (self, left, right) {
            (Self::Add, Str(a), Str(b)) => concatenate(a, b)?.into(),
            (Self::Add, Bytes(a), Bytes(b)) => {
                limits::check_text(a.len() + b.len(), 1)?;
                Bytes([&**a, &**b].concat().into())
            }
            (Self::Add, List(a), List(b)) => List(chain(a, b)?),
            (Self::Add, Tuple(a), Tuple(b)) => Tuple(chain(a, b)?),
            (Self::Multiply, Bool(_) | Int(_), Str(_) | List(_) | Tuple(_)) => return self.on_others(right, left),
            (Self::Multiply, Str(a), Bool(_) | Int(_)) => a.derive(text::repeat(a, right.count()?)?).into(),
            (Self::Multiply, List(a), Bool(_) | Int(_)) => List(repeat(a, right.count()?)?),
            (Self::Multiply, Tuple(a), Bool(_) | Int(_)) => Tuple(repeat(a, right.count()?)?),
            (Self::Modulo, Str(template), _) => format::percent(template, right)?.into(),
            _ => return datetime::apply(self, left, right),
        }))
    }
}

/// The nearest float to `a / b`, which converting both first would miss above 2^53.
fn divide(a: &BigInt, b: &BigInt) -> Result<f64> {
    let shift = (b.bits() + 64).saturating_sub(a.bits());
    let (quotient, rest) = (a.magnitude() << shift).div_rem(b.magnitude());
    let sticky = (quotient << 1_u8) + u8::from(!rest.is_zero());
    let magnitude = Value::from(BigInt::from(sticky)).float()? * 0.5_f64.powi(shift as i32 + 1);
    Ok(if a.is_negative() == b.is_negative() { magnitude } else { -magnitude })
}

fn concatenate(a: &Text, b: &Text) -> Result<Text> {
    limits::check_text(a.len() + b.len(), 1)?;
    let leader = if a.is_markup() || a.is_unsafe() { a } else { b };
    Ok(leader.derive([&*leader.admit(a), &*leader.admit(b)].concat()))
}

fn chain(a: &Seq, b: &Seq) -> Result<Seq> {
    limits::check_items(a.len() + b.len())?;
    let mut items = a.to_vec();
    items.extend(b.to_vec());
    Ok(Seq::new(items))
}

fn repeat(items: &Seq, count: usize) -> Result<Seq> {
    let total = items.len().saturating_mul(count);
    limits::check_items(total)?;
    Ok(Seq::new(items.to_vec().iter().cycle().take(total).cloned().collect()))
}

/// Unary minus, or with a `sign` of 1, unary plus.
pub fn signed(value: &Value, sign: i64) -> Result<Value> {
    match value {
        _ if value.is_number() || matches!(value, Value::Time(_)) => Operator::Multiply.apply(value, &Value::Int(sign)),
        _ => Err(value.expected("a number")),
    }
}
