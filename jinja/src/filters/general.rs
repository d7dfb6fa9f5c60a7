//! Filters for any value: defaults, choices and types.

use crate::error::Result;
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Undefined, Value, compare, methods, pprint};

pub const FILTERS: Table = table! {
    "default" | "d" => default,
    "mandatory" => mandatory,
    "ternary" => ternary,
    "bool" => to_bool,
    "attr" => attr,
    "string" => |value, args| args.none().and_then(|()| value.to_text()).map(Value::Str),
    "pprint" => |value, args| args.none().and_then(|()| pprint::pformat(value)).map(Value::from),
    "type_debug" => type_debug,
};

fn default(value: &Value, args: Args) -> Result<Value> {
    let [fallback, boolean] = args.optional(["default_value", "boolean"])?;
    let replace = value.is_undefined() || boolean.flag()? && !value.truthy()?;
    Ok(if replace { fallback.unwrap_or_else(|| "".into()) } else { value.clone() })
}

fn mandatory(value: &Value, args: Args) -> Result<Value> {
    let [message] = args.optional(["msg"])?;
    let Value::Undefined(undefined) = value else { return Ok(value.clone()) };
    let error = undefined.error().fatal();
    Err(match message.given() {
        Some(message) => error.with_help(message.to_text()?.to_string()),
        None => error,
    })
}

fn ternary(value: &Value, args: Args) -> Result<Value> {
    let ([if_true, if_false], [if_none]) = args.bind(["true_val", "false_val"], ["none_val"])?;
    Ok(match if_none.given() {
        Some(if_none) if value.is_none() => if_none.clone(),
        _ if value.truthy()? => if_true,
        _ => if_false,
    })
}

/// Anything unknown is false, and none stays none.
fn to_bool(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    Ok(match value {
        Value::None => Value::None,
        Value::Str(text) => matches!(text.to_lowercase().as_str(), "yes" | "on" | "1" | "true").into(),
        _ => compare::equal(value, &Value::Int(1))?.into(),
    })
}

/// Only attributes, never keys.
fn attr(value: &Value, args: Args) -> Result<Value> {
    let [name] = args.required(["name"])?;
    if value.is_undefined() {
        return Ok(value.clone());
    }
    Ok(methods::attribute(value, name.text()?)?.unwrap_or_else(|| Undefined::member(value.clone(), name).into()))
}

fn type_debug(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    Ok(if let Value::Str(text) = value { text.class_name() } else { value.type_name() }.into())
}
