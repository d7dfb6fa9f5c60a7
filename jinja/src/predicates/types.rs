//! Tests of what kind of thing a value is.

use super::answer;
use crate::error::Result;
use crate::plugins::{self, Kind, Table, table};
use crate::python::{Args, Flavor, Optional, Value};

pub const TESTS: Table = table! {
    "defined" => |value, args| answer(args, !value.is_undefined()),
    "undefined" => |value, args| answer(args, value.is_undefined()),
    "none" => |value, args| answer(args, value.is_none()),
    "boolean" => |value, args| answer(args, matches!(value, Value::Bool(_))),
    "true" => |value, args| answer(args, matches!(value, Value::Bool(true))),
    "false" => |value, args| answer(args, matches!(value, Value::Bool(false))),
    "integer" => |value, args| answer(args, matches!(value, Value::Int(_) | Value::BigInt(_))),
    "float" => |value, args| answer(args, matches!(value, Value::Float(_))),
    "number" => |value, args| answer(args, value.is_number()),
    "nan" | "isnan" => nan,
    "string" => |value, args| answer(args, matches!(value, Value::Str(_))),
    "mapping" => |value, args| answer(args, value.is_mapping()),
    "sequence" => |value, args| answer(args, value.len().is_ok() && !matches!(value, Value::View(..))),
    "iterable" => iterable,
    "callable" => callable,
    "escaped" => escaped,
    "vault_encrypted" => vault_encrypted,
    "filter" => |value, args| answer(args, exists(Kind::Filter, value)?),
    "test" => |value, args| answer(args, exists(Kind::Test, value)?),
    "truthy" => |value, args| truthy(value, args).map(Value::Bool),
    "falsy" => |value, args| truthy(value, args).map(|truthy| (!truthy).into()),
};

fn iterable(value: &Value, args: Args) -> Result<Value> {
    value.check_usable()?;
    answer(args, value.is_iterable() || value.is_undefined())
}

/// An undefined value has every attribute, so it passes this test and the next.
fn callable(value: &Value, args: Args) -> Result<Value> {
    answer(args, value.is_undefined() || matches!(value, Value::Object(object) if object.is_callable()))
}

fn escaped(value: &Value, args: Args) -> Result<Value> {
    answer(args, value.is_undefined() || matches!(value, Value::Str(text) if text.is_markup()))
}

fn nan(value: &Value, args: Args) -> Result<Value> {
    value.check_usable()?;
    answer(args, matches!(value, Value::Float(number) if number.is_nan()))
}

fn vault_encrypted(value: &Value, args: Args) -> Result<Value> {
    match value {
        Value::Undefined(_) => Ok(value.clone()),
        // Without a vault of its own, the filter's result gives no answer.
        Value::Vault(text) if text.flavor != Flavor::Yaml => answer(args, Value::None),
        _ => answer(args, matches!(value, Value::Vault(_))),
    }
}

/// Ansible fails for an unknown name, where Jinja answers false.
fn exists(kind: Kind, name: &Value) -> Result<bool> {
    plugins::find(kind, name.text()?).map(|_| true)
}

/// Ansible's `boolean`, for the values that it knows.
pub fn strict_bool(value: &Value) -> Option<bool> {
    match value.as_str().map(|text| text.trim().to_lowercase()).as_deref() {
        Some("y" | "yes" | "on" | "1" | "true" | "t") => Some(true),
        Some("n" | "no" | "off" | "0" | "false" | "f") => Some(false),
        _ => value.float().ok().filter(|number| *number == 0.0 || *number == 1.0).map(|number| number == 1.0),
    }
}

fn truthy(value: &Value, args: Args) -> Result<bool> {
    let converted = args.optional(["convert_bool"])?[0].flag()?.then(|| strict_bool(value)).flatten();
    converted.map_or_else(|| value.truthy(), Ok)
}
