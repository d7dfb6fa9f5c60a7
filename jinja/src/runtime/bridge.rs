//! Carries Python values, errors and output across minijinja.

use std::sync::Arc;

use minijinja::State;
use minijinja::value::{ObjectRepr, ValueKind};
use num_bigint::BigInt;

use super::context::Context;
use crate::error::{Error, Result};
use crate::python::{Object, Text, Undefined, Value, codecs};

/// A value as minijinja holds it.
pub type Foreign = minijinja::Value;

#[derive(Debug)]
struct Boxed(Value);

impl minijinja::value::Object for Boxed {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    /// The `usable` primitive has already raised any error.
    fn is_true(self: &Arc<Self>) -> bool {
        self.0.truthy().unwrap_or(false)
    }
}

impl From<Value> for Foreign {
    fn from(value: Value) -> Self {
        match value {
            Value::None => ().into(),
            Value::Bool(flag) => flag.into(),
            Value::Int(number) => number.into(),
            _ => Self::from_object(Boxed(value)),
        }
    }
}

impl From<&Foreign> for Value {
    fn from(foreign: &Foreign) -> Self {
        if let Some(Boxed(value)) = foreign.downcast_object_ref() {
            return value.clone();
        }
        match (foreign.kind(), foreign.as_str()) {
            (_, Some(text)) if foreign.is_safe() => Self::markup(text),
            (_, Some(text)) => text.into(),
            (ValueKind::None, _) => Self::None,
            (ValueKind::Bool, _) => foreign.is_true().into(),
            (ValueKind::Number, _) if !foreign.is_integer() => f64::try_from(foreign.clone()).ok().into(),
            (ValueKind::Number, _) => foreign
                .as_i64()
                .map_or_else(|| u128::try_from(foreign.clone()).ok().map(BigInt::from).into(), Self::Int),
            _ => Undefined::because("a name is used before the template assigns it").into(),
        }
    }
}

impl From<Error> for minijinja::Error {
    fn from(error: Error) -> Self {
        Self::from(minijinja::ErrorKind::InvalidOperation).with_source(error)
    }
}

/// One of the runtime's own objects, which the rewriter has put in this place.
pub fn object<T: Object>(foreign: &Foreign) -> Result<&T> {
    downcast(foreign).ok_or_else(|| Error::unsupported("this combination of tags"))
}

pub fn downcast<T: Object>(foreign: &Foreign) -> Option<&T> {
    foreign.downcast_object_ref().and_then(|Boxed(value)| value.downcast())
}

/// The items of a list that the rewriter wrote.
pub fn items(list: &Foreign) -> impl Iterator<Item = Foreign> + use<> {
    list.try_iter().into_iter().flatten()
}

/// The variables that a rewritten template starts with.
pub fn root(context: Context) -> Foreign {
    Foreign::from_pairs([("context", Foreign::from(Value::object(context)))])
}

/// The text for `{{ value }}`, by Ansible's `finalize`.
pub fn finalize(value: &Value) -> Result<Text> {
    match value {
        Value::None => Ok("".into()),
        Value::Bytes(bytes) => Ok(codecs::from_bytes(bytes).into()),
        Value::Range(_) | Value::View(..) => finalize(&Value::list(value.to_vec()?)),
        _ => value.to_text().or_else(|error| value.check_defined().and(Err(error))),
    }
}

/// What a template has printed outside of macros and other captures.
#[derive(Clone, Default)]
pub struct Printed {
    count: usize,
    /// The text, if there was just one.
    pub only: Option<Text>,
    pub has_unsafe: bool,
}

/// minijinja's formatter. Even under `autoescape`, Ansible does not escape here.
pub fn print(
    out: &mut minijinja::Output<'_>,
    state: &mut State<'_, '_>,
    foreign: &Foreign,
) -> Result<(), minijinja::Error> {
    if let Some(text) = foreign.as_str() {
        return Ok(out.write_str(text)?);
    }
    let value = Value::from(foreign);
    let text = finalize(&value)?;
    out.write_str(&text)?;
    let printed = state.get_or_insert_extension_with(Printed::default);
    printed.count += 1;
    printed.has_unsafe = printed.has_unsafe || value.has_unsafe()?;
    printed.only = (printed.count == 1).then_some(text);
    Ok(())
}
