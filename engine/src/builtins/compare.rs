//! `eq` and its relatives. Integers of any type compare with each other, but not with floats.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::{Error, Object, Result, Value};

/// A value of a kind that Go calls basic.
#[derive(PartialEq)]
enum Basic<'a> {
    Bool(bool),
    Integer(i128),
    Float(f64),
    Complex(f64, f64),
    Str(&'a [u8]),
}

#[inline]
fn basic(value: &Value) -> Option<Basic<'_>> {
    match *value {
        Value::Str(ref text) => Some(Basic::Str(text)),
        Value::Bool(truth) => Some(Basic::Bool(truth)),
        Value::Float(x) => Some(Basic::Float(x)),
        Value::Complex(real, imaginary) => Some(Basic::Complex(real, imaginary)),
        _ => value.as_integer().map(Basic::Integer),
    }
}

fn incompatible(a: &Value, b: &Value) -> Error {
    Error::failed(format_args!("incompatible types for comparison: {} and {}", a.type_name(), b.type_name()))
}

fn equal(a: &Value, b: &Value) -> Result<bool> {
    match (basic(a), basic(b)) {
        (Some(a), Some(b)) if std::mem::discriminant(&a) == std::mem::discriminant(&b) => Ok(a == b),
        (None, None) => equal_composites(a, b),
        _ if a.is_nil() || b.is_nil() => Ok(false),
        _ => Err(incompatible(a, b)),
    }
}

fn equal_composites(a: &Value, b: &Value) -> Result<bool> {
    let is_nil = |value: &Value| match value {
        Value::Map(map) => map.is_nil(),
        Value::List(list) => list.is_nil(),
        _ => value.is_nil(),
    };
    match (a, b) {
        _ if a.kind() != b.kind() && !a.is_nil() && !b.is_nil() => Err(incompatible(a, b)),
        _ if is_nil(a) || is_nil(b) => Ok(is_nil(a) == is_nil(b)),
        (Value::Object(a), Value::Object(b)) if b.is_pointer() => Ok(Rc::ptr_eq(a, b)),
        (Value::Object(a), Value::Object(b)) if is_comparable(&**b) => Ok(equal_structs(&**a, &**b)),
        _ => Err(Error::failed(format_args!("non-comparable type {}", b.type_name()))),
    }
}

fn is_comparable(object: &dyn Object) -> bool {
    object.underlying().is_none() && object.fields().iter().all(|field| !matches!(field.value.kind(), "map" | "slice"))
}

fn equal_structs(a: &dyn Object, b: &dyn Object) -> bool {
    let mut pairs = a.fields().into_iter().zip(b.fields());
    a.type_name() == b.type_name()
        && a.string() == b.string()
        && pairs.all(|(a, b)| equal(&a.value, &b.value).unwrap_or(false))
}

/// Whether the first argument equals any of the others.
pub(super) fn eq(value: &Value, others: &[Value]) -> Result<bool> {
    if others.is_empty() {
        return Err(Error::failed("missing argument for comparison"));
    }
    others.iter().map(|other| equal(value, other)).find(|result| !matches!(result, Ok(false))).unwrap_or(Ok(false))
}

pub(super) fn ne(a: &Value, b: &Value) -> Result<bool> {
    equal(a, b).map(|is_equal| !is_equal)
}

fn order(a: &Value, b: &Value) -> Result<Option<Ordering>> {
    match (basic(a), basic(b)) {
        (Some(Basic::Integer(a)), Some(Basic::Integer(b))) => Ok(Some(a.cmp(&b))),
        (Some(Basic::Float(a)), Some(Basic::Float(b))) => Ok(a.partial_cmp(&b)),
        (Some(Basic::Str(a)), Some(Basic::Str(b))) => Ok(Some(a.cmp(b))),
        (Some(_), Some(_)) if a.kind() != b.kind() => Err(incompatible(a, b)),
        _ => Err(Error::failed("invalid type for comparison")),
    }
}

pub(super) fn lt(a: &Value, b: &Value) -> Result<bool> {
    Ok(order(a, b)?.is_some_and(Ordering::is_lt))
}

pub(super) fn le(a: &Value, b: &Value) -> Result<bool> {
    Ok(order(a, b)?.is_some_and(Ordering::is_le))
}

/// Go negates `le`, so NaN is greater than everything.
pub(super) fn gt(a: &Value, b: &Value) -> Result<bool> {
    Ok(!le(a, b)?)
}

pub(super) fn ge(a: &Value, b: &Value) -> Result<bool> {
    Ok(!lt(a, b)?)
}
