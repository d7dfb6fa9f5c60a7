//! JMESPath's functions.

use super::parse::Query;
use super::{evaluate, is_number};
use crate::error::{Result, fail};
use crate::python::arithmetic::Operator;
use crate::python::json::Style;
use crate::python::{Dict, Value, compare, number, text};

pub fn call(name: &str, arguments: &[Query], current: &Value) -> Result<Value> {
    match (name, arguments) {
        ("map", [Query::Reference(each), list]) if let Value::List(items) = evaluate(list, current)? => {
            Value::try_list(items.to_vec().iter().map(|item| evaluate(each, item)))
        }
        ("sort_by" | "min_by" | "max_by", [list, Query::Reference(key)])
            if let Value::List(items) = evaluate(list, current)? =>
        {
            order(name, items.to_vec(), key)
        }
        _ => {
            on_values(name, &arguments.iter().map(|argument| evaluate(argument, current)).collect::<Result<Vec<_>>>()?)
        }
    }
}

fn order(name: &str, items: Vec<Value>, key: &Query) -> Result<Value> {
    let key = |item: &Value| match evaluate(key, item)? {
        key if is_number(&key) || key.as_str().is_some() => Ok(key),
        other => fail!("`{name}` orders numbers and strings, not {}", type_name(&other)),
    };
    match name {
        "sort" | "sort_by" => compare::sorted(items, false, key).map(Value::list),
        _ => compare::extreme(items, if name.starts_with("min") { "<" } else { ">" }, key).map(Value::from),
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Str(_) => "string",
        Value::Bool(_) => "boolean",
        Value::List(_) => "array",
        Value::Dict(_) => "object",
        Value::None => "null",
        _ if is_number(value) => "number",
        _ => value.type_name(),
    }
}

fn on_values(name: &str, arguments: &[Value]) -> Result<Value> {
    use Value::{Float, List, Str};
    Ok(match (name, arguments) {
        ("abs", [Float(number)]) => number.abs().into(),
        ("abs", [Value::Int(number)]) => number.saturating_abs().into(),
        ("ceil", [Float(number)]) => number::truncate(number.ceil())?,
        ("floor", [Float(number)]) => number::truncate(number.floor())?,
        ("ceil" | "floor", [whole]) if is_number(whole) => whole.clone(),
        ("avg", [List(items)]) if items.len() == 0 => Value::None,
        ("avg", [List(items)]) => Operator::Divide.apply(&on_values("sum", arguments)?, &items.len().into())?,
        ("sum", [List(items)]) if items.to_vec().iter().all(is_number) => {
            items.to_vec().iter().try_fold(Value::Int(0), |total, item| Operator::Add.apply(&total, item))?
        }
        ("sort" | "min" | "max", [List(items)]) => order(name, items.to_vec(), &Query::Current)?,
        ("contains", [subject @ (List(_) | Str(_)), wanted]) => compare::contains(subject, wanted)?.into(),
        ("starts_with", [Str(text), Str(prefix)]) => text.starts_with(&**prefix).into(),
        ("ends_with", [Str(text), Str(suffix)]) => text.ends_with(&**suffix).into(),
        ("join", [Str(separator), List(items)]) => {
            text::join(items.to_vec().iter().map(|item| item.text().cloned()), separator)?.into()
        }
        ("length", [sized @ (Str(_) | List(_) | Value::Dict(_))]) => sized.len()?.into(),
        ("reverse", [sequence @ (Str(_) | List(_))]) => sequence.slice(&Value::None, &Value::None, &Value::Int(-1))?,
        ("keys", [Value::Dict(dict)]) => Value::list(dict.keys()),
        ("values", [Value::Dict(dict)]) => Value::list(dict.values()),
        ("merge", [_, ..]) => {
            let merged = Dict::default();
            arguments.iter().try_for_each(|object| object.dict().map(|object| merged.update(&object)))?;
            merged.into()
        }
        ("not_null", [_, ..]) => arguments.iter().find(|value| !value.is_none()).cloned().into(),
        ("to_array", [value @ List(_)]) | ("to_string", [value @ Str(_)]) => value.clone(),
        ("to_array", [value]) => Value::list([value.clone()]),
        ("to_string", [value]) => {
            Style { item_separator: ",".into(), key_separator: ":".into(), ..Style::new(None)? }.dump(value)?.into()
        }
        ("to_number", [Str(text)]) => {
            number::parse_int(text, 10).or_else(|| number::parse_float(text).map(Float)).into()
        }
        ("to_number", [value]) => Some(value).filter(|value| is_number(value)).cloned().into(),
        ("type", [value]) => type_name(value).into(),
        _ => fail!("there is no function {name}({})", arguments.iter().map(type_name).collect::<Vec<_>>().join(", ")),
    })
}
